"""How long an input may be. Training and play count its tokens alike."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from minddial.environments import InputError
from minddial.environments.files import read_text


@dataclass(frozen=True)
class InputBudget:
    """`tokenizer` is of the `tokenizers` library, which needs no torch."""

    tokenizer: Any
    max_length: int

    @classmethod
    def of(cls, tokenizer_json: str, max_length: int) -> "InputBudget":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(tokenizer_json)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        return cls(tokenizer, max_length)

    def fits(self, text: str) -> bool:
        data = text.encode(errors="replace")
        # A token covers at least a byte, but for the few that a tokenizer adds at the start.
        if len(data) + 4 <= self.max_length:
            return True
        return len(self.tokenizer.encode(data.decode())) <= self.max_length


def saved_budget(folder: Path, max_length: int) -> InputBudget:
    path = folder.expanduser() / "tokenizer.json"
    return _read(path.resolve(), path.stat().st_mtime_ns if path.exists() else 0, max_length)


@lru_cache(maxsize=8)
def _read(path: Path, modified: int, max_length: int) -> InputBudget:
    text = read_text(path)
    try:
        return InputBudget.of(text, max_length)
    except Exception as error:  # The library raises nothing more specific.
        raise InputError(f"{path} is broken: {error}. Copy the model's folder again.") from None
