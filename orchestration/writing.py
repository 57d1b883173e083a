"""Writing a file that a user asked for."""

from pathlib import Path

from minddial.environments import InputError, MindDialError

_RUN_FILES = ("run.json", "games.jsonl", "unfinished.jsonl", "cache.sqlite")


def write_output(path: Path, content: str | bytes) -> None:
    """The file appears whole or not at all, and never replaces a part of a run."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if _is_part_of_a_run(path.resolve()):
        raise InputError(f"{path} is part of a run. Choose another name.")
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe, which must not be replaced.
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.part")
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise MindDialError(f"Cannot write {path}: {error.strerror}. Choose another.") from None


def _is_part_of_a_run(path: Path) -> bool:
    if path.parent.name == "participants":
        return path.suffix == ".json" and (path.parent.parent / "study.json").exists()
    if path.name == "study.json":
        return path.with_name("run.json").exists()
    return path.name in _RUN_FILES and path.exists()
