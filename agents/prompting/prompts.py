"""Prompt templates: the general ones, replaced first by a task's and then by a user's."""

import hashlib
from pathlib import Path

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from minddial.environments import Beliefs, InputError, View
from minddial.environments.errors import unknown_name
from minddial.environments.files import read_text
from minddial.environments.slots import labelled

from ..turn import Turn
from . import transcript
from .grammar import placeholders

GENERAL = Path(__file__).parent / "templates"
MAX_TEMPLATE_BYTES = 2**20


class Prompts:
    """The templates of one seat. Later folders replace files of the same name in earlier ones."""

    def __init__(self, *folders: Path | None) -> None:
        self._paths = {path.name: path for path in sorted(GENERAL.glob("*.jinja"))}
        for folder in filter(None, folders):
            self._paths |= self._replacements(folder)
        sources = {name: read_text(path, MAX_TEMPLATE_BYTES) for name, path in self._paths.items()}
        self.fingerprint = hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
        self._jinja = ImmutableSandboxedEnvironment(
            loader=DictLoader(sources),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        self._jinja.filters |= {"placeholders": placeholders, "labelled": labelled}
        for name, path in self._paths.items():
            try:
                if path.parent != GENERAL:
                    self._jinja.get_template(name)
            except (TemplateSyntaxError, RecursionError) as error:
                line = f", line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
                raise InputError(f"The template {path}{line} is broken: {error}") from None

    def render(self, name: str, turn: Turn, beliefs: Beliefs | None = None, **more: object) -> str:
        """The prompt called `name`. Templates are given nothing that the view does not hold."""
        variables = _variables(turn.view, beliefs or Beliefs()) | {"objection": turn.objection}
        try:
            return self._jinja.get_template(f"{name}.jinja").render(variables | more).strip()
        except (TemplateError, RecursionError, TypeError, ArithmeticError) as error:
            raise InputError(
                f"The template {self._paths[f'{name}.jinja']}, or one that it includes, failed: "
                f"{error}. It may use: {', '.join([*variables, *more])}."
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


def _variables(view: View, beliefs: Beliefs) -> dict[str, object]:
    second = {view.names[s]: transcript.belief_words(view, b) for s, b in beliefs.second.items()}
    return {
        "view": view,
        "partners": " and ".join(view.names[seat] for seat in view.others),
        "dialogue": transcript.lines(view),
        "first": transcript.belief_words(view, beliefs.first),
        "second": {name: words for name, words in second.items() if words},
    }
