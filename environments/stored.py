"""How the fields that only some games use are stored, as metadata for `dataclasses.field`."""

from operator import not_


def _is_none(value: object) -> bool:
    return value is None


IF_SET = {"exclude_if": not_}
"""A record leaves the field out when it is empty or false."""
UNLESS_NONE = {"exclude_if": _is_none}
NEVER = {"exclude": True}
