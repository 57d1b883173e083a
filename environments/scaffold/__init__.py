"""The files that `minddial task new` writes."""

import keyword
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from string import Template

from ..errors import InputError
from ..registry import task_names

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


def write_task(name: str, folder: Path) -> list[Path]:
    """Writes `NAME.py` and `test_NAME.py`, or neither: no file is ever overwritten."""
    name = name.removesuffix(".py")
    _require_usable(name)
    paths = {"task": folder / f"{name}.py", "test": folder / f"test_{name}.py"}
    for path in paths.values():
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists already. Choose another name, or move that file.")
    # A file called random.py would break every script beside it.
    if name in sys.stdlib_module_names or find_spec(name):
        raise InputError(f"{name}.py would hide the Python module '{name}'. Choose another name.")
    words = {"name": name, "Name": name.title().replace("_", "") + "Task"}
    written: list[Path] = []
    try:
        for kind, path in paths.items():
            template = Path(__file__).with_name(f"{kind}.py.txt").read_text(encoding="utf-8")
            with path.open("x", encoding="utf-8") as file:
                written.append(path)
                file.write(Template(template).substitute(words))
    except OSError as error:
        for path in written:
            path.unlink()
        raise InputError(f"Cannot write in {folder.resolve()}: {error.strerror}.") from None
    return written


def _require_usable(name: str) -> None:
    if not _NAME.fullmatch(name) or keyword.iskeyword(name) or name.startswith("test_"):
        raise InputError(
            f"'{name[:60]}' cannot name a task. Use up to 40 lower-case letters, digits and "
            "underscores, starting with a letter, and neither a Python keyword nor test_…: "
            "my_task, for example."
        )
    if name in task_names():
        raise InputError(f"A task called '{name}' is installed already. Choose another name.")
