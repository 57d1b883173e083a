"""JSON objects in a model's answer: the schema that asks for one, and finding it in the text."""

import json
from collections.abc import Collection, Mapping

_MAX_STARTS = 200


def object_schema(properties: Mapping[str, object]) -> dict[str, object]:
    """The strict JSON schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def last_object(text: str, keys: Collection[str]) -> dict[str, object] | None:
    """The last JSON object in `text` that has one of `keys`, with its own keys in lower case."""
    starts = [index for index, character in enumerate(text) if character == "{"]
    for start in reversed(starts[-_MAX_STARTS:]):
        try:
            found = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            continue
        answer = {key.lower(): value for key, value in found.items()}
        if any(key in answer for key in keys):
            return answer
    return None
