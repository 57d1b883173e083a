"""Keeping API keys out of messages that other people's code wrote."""

import os
import re

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_KEY_LIKE = re.compile(r"\b(?:sk|hf)[-_][\w*-]{8,}|(?<=Bearer )\S+|(?<=://)[^/\s@]+(?=@)")


def without_keys(text: str) -> str:
    for name, value in os.environ.items():
        if len(value) >= 8 and _SECRET_NAME.search(name):
            text = text.replace(value, "***")
    return _KEY_LIKE.sub("***", text)
