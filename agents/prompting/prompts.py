"""Prompt templates: the general ones, replaced first by a task's and then by a user's."""

import hashlib
from collections.abc import Collection, Mapping, MutableMapping
from pathlib import Path
from typing import Any, ClassVar

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from minddial.environments import Beliefs, InputError
from minddial.environments.errors import unknown_name
from minddial.environments.files import read_text

from ..models.protocol import Message
from ..turn import Turn
from .roles import role, split_messages
from .variables import FILTERS, variables

GENERAL = Path(__file__).parent / "templates"
FIRST_RELEASE = GENERAL.with_name("templates_v1")
"""The general templates of the first release, with which its runs go on. Never edit them."""
MAX_TEMPLATE_BYTES = 2**20
_OPTIONAL = ("audience.jinja", "claims.jinja", "slots.jinja")


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox, with the same verdicts for less CPU time."""

    _verdicts: ClassVar[dict[tuple[type, str], bool]] = {}

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}  # Jinja's own ChainMap is slow to copy.

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if isinstance(obj, type):  # The verdict on a class depends on which class it is.
            return super().is_safe_attribute(obj, attr, value)
        key = (type(obj), attr)
        if key not in self._verdicts:
            self._verdicts[key] = super().is_safe_attribute(obj, attr, value)
        return self._verdicts[key]


class Prompts:
    """The templates of one seat.

    Args:
        folders: Each replaces the templates of the same name in those before it.
        extra: The questions that only some seats are asked, and this one is: `audience`, `claims`.
    """

    def __init__(self, *folders: Path | None, extra: Collection[str] = ()) -> None:
        self._paths = {path.name: path for path in sorted(GENERAL.glob("*.jinja"))}
        for folder in filter(None, folders):
            self._paths |= self._replacements(folder)
        sources = {name: read_text(path, MAX_TEMPLATE_BYTES) for name, path in self._paths.items()}
        self.fingerprint = _fingerprint(sources, extra)
        self._jinja = _Sandbox(
            loader=DictLoader(sources),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._jinja.filters |= FILTERS
        self._jinja.globals["role"] = role
        for name, path in self._paths.items():
            try:
                if path.parent != GENERAL:
                    self._jinja.get_template(name)
            except (TemplateSyntaxError, RecursionError) as error:
                line = f", line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
                raise InputError(f"The template {path}{line} is broken: {error}") from None

    def messages(
        self, name: str, turn: Turn, beliefs: Beliefs | None = None, **more: object
    ) -> tuple[Message, ...]:
        """The chat that the template `name` writes. Without roles, it is one user message."""
        given = variables(turn, beliefs or Beliefs()) | more
        try:
            return split_messages(self._jinja.get_template(f"{name}.jinja").render(given))
        except (TemplateError, RecursionError, TypeError, ArithmeticError, AttributeError) as error:
            raise InputError(
                f"The template {self._paths[f'{name}.jinja']}, or one that it includes, failed: "
                f"{error}. It may use: {', '.join(given)}."
            ) from None

    def _replacements(self, folder: Path) -> dict[str, Path]:
        if not folder.is_dir():
            raise InputError(f"There is no folder of prompts at {folder}. Check the path.")
        found = {
            path.name.lower(): path
            for path in sorted(folder.iterdir())
            if path.suffix.lower() == ".jinja" and not path.name.startswith(".")
        }
        if not found:
            raise InputError(f"{folder} has no .jinja file. Copy one from {GENERAL} and edit it.")
        for name in found.keys() - self._paths.keys():
            raise unknown_name(f"template in {folder}:", name, self._paths)
        return found


def _fingerprint(sources: Mapping[str, str], extra: Collection[str]) -> str:
    """A hash of the templates, less any optional one that is not in use.

    A run whose folder replaces all the others can then be resumed when an optional one is added.
    """
    used = {name for name in sources if name not in _OPTIONAL} | {f"{name}.jinja" for name in extra}
    used |= {name for name in _OPTIONAL if any(name in sources[other] for other in used)}
    kept = {name: source for name, source in sources.items() if name in used}
    return hashlib.sha256(repr(kept).encode()).hexdigest()[:16]
