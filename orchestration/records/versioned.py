"""Reading stored files that state the version of their format."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from minddial.environments import InputError
from minddial.environments.files import read_json

T = TypeVar("T")


def read_versioned(path: Path, kind: TypeAdapter[T], newest: int) -> T:
    data = read_json(path)
    require_known_format(data, newest, str(path))
    try:
        return kind.validate_python(data)
    except ValidationError as error:
        raise InputError(f"{path} is damaged ({first_problem(error)}). Restore it.") from None


def require_known_format(data: object, newest: int, place: str) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > newest:
        raise InputError(
            f"{place} has format {version}, and this MindDial reads up to {newest}. Upgrade it."
        )


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
