"""Loading other people's code: from a file, a module or an installed package's entry point."""

import hashlib
import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from .errors import InputError

_ROOT = Path(__file__).parents[1]
_PACKAGES = ("agents", "environments", "orchestration")


def installed(group: str) -> dict[str, EntryPoint]:
    """The entry points of `minddial.<group>` by name. Nothing is imported yet."""
    return {point.name.lower(): point for point in entry_points(group=f"minddial.{group}")}


def load_entry(point: EntryPoint) -> object:
    package = point.dist.name if point.dist else point.value
    with blamed_on(f"The plug-in '{point.name}' from the package {package}"):
        return point.load()


def load_module(name: str) -> ModuleType:
    """A `.py` file by its path, or a module by its name, which may be in the working folder."""
    local = Path(*name.split(".")).with_suffix(".py") if name.strip(".") else Path(name)
    if name.lower().endswith(".py") and not local.is_file():
        return _load_file(Path(name))
    if local.is_file():
        return _load_file(local)
    with blamed_on(f"The module '{name}'"):
        return importlib.import_module(name)


def load_attribute(reference: str) -> object:
    """What `MODULE:NAME` or `FILE.py:NAME` points to."""
    module, _, name = reference.rpartition(":")
    if not module or not name:
        raise InputError(f"'{reference}' should be MODULE:NAME or FILE.py:NAME.")
    loaded = load_module(module)
    if not hasattr(loaded, name):
        raise InputError(f"'{module}' defines no '{name}'. Check the name after the last colon.")
    return getattr(loaded, name)


def describe_fault(error: BaseException) -> str:
    """An exception in one line, with the place that its reader can most likely mend."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith("<")
    ]
    if isinstance(error, SyntaxError | ImportError) or not frames:
        return f"{type(error).__name__}: {error}"
    frame = min(reversed(frames), key=lambda frame: _distance(Path(frame.filename)))
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}, line {frame.lineno})"


def _distance(file: Path) -> int:
    """0 for the user's own code, 1 for an installed package's, and 2 for ours and Python's."""
    if file.is_relative_to(_ROOT) and file.relative_to(_ROOT).parts[0] in _PACKAGES:
        return 2
    if {"site-packages", "dist-packages"} & set(file.parts):
        return 1
    return 2 * file.is_relative_to(sysconfig.get_path("stdlib"))


@contextmanager
def blamed_on(culprit: str) -> Iterator[None]:
    """Turns a fault in other people's code into a message that names it."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{culprit} failed to load. {describe_fault(error)}") from error


def _load_file(path: Path) -> ModuleType:
    path = path.expanduser().resolve()
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check the path.")
    with blamed_on(f"The file {path}"):
        source = path.read_bytes()
        # Named by content: an edited file loads afresh, and no real module is shadowed.
        name = f"minddial_file_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
        if name in sys.modules:
            return sys.modules[name]
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        # As for a script, its neighbours can be imported; but they never win over a package.
        sys.path.append(str(path.parent))
        try:
            exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
        except BaseException:
            del sys.modules[name]
            raise
        finally:
            sys.path.pop(len(sys.path) - 1 - sys.path[::-1].index(str(path.parent)))
        return module
