"""Text as tokens. Special tokens come from the chat template, never from a player."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..protocol import Message, StopRun

TUNED_MARK = "minddial_tuned"
"""The key in config.json that marks a fine-tuned speaker, which reads raw input only."""

# A lone surrogate cannot occur in text that has been through `_valid`.
_BREAK = "\ud800"
# Templates that print today's date get this one, which Llama 3's template falls back on.
_DATE = datetime(2024, 7, 26)
# transformers passes a template only data, so its clock is shadowed from within the template.
_FIXED_CLOCK = (
    "{% macro strftime_now(format) %}{{ format | replace('%-', '%') | replace('%F', '%Y-%m-%d')"
    + "".join(f" | replace('%{code}', '{_DATE:%{code}}')" for code in "aAbBdHIjmMpSwyYzZ")
    + " }}{% endmacro %}{{ '' }}"
)


def encode_raw(tokenizer: Any, text: str) -> list[int]:
    """The whole input of a fine-tuned model."""
    return list(tokenizer(_valid(text), split_special_tokens=True)["input_ids"])


def takes_system_role(tokenizer: Any) -> bool:
    """Tells whether a chat template shows a system message. Some refuse one, and some drop it."""
    roles = ("system", "user", "assistant", "user")
    chat = [{"role": role, "content": f"Words of the {role}."} for role in roles]
    try:
        return chat[0]["content"] in _render(tokenizer, chat)
    except Exception:  # A template can fail in any way, and `encode_chat` reports other faults.
        return False


def encode_chat(tokenizer: Any, messages: Sequence[Message], thinking: bool = False) -> list[int]:
    """Returns a conversation in the model's chat template, up to the start of its answer."""
    if not tokenizer.chat_template:
        raise StopRun(
            f"The model '{tokenizer.name_or_path}' has no chat template, so it cannot be "
            "prompted. Choose its chat or instruct version, or fine-tune it."
        )
    specials = {t.content: i for i, t in tokenizer.added_tokens_decoder.items() if t.special}
    longest_first = sorted(specials, key=len, reverse=True)
    special = re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")
    chat = [
        {"role": m.role, "content": special.sub(lambda s: _BREAK.join(s[0]), _valid(m.content))}
        for m in messages
    ]
    text = _render(tokenizer, chat, thinking)
    if _BREAK not in text:
        return list(tokenizer(text, add_special_tokens=False)["input_ids"])
    tokens: list[int] = []
    for index, piece in enumerate(special.split(text)):
        if index % 2:
            tokens.append(specials[piece])
        else:
            plain = piece.replace(_BREAK, "")
            tokens += tokenizer(
                plain, add_special_tokens=False, split_special_tokens=True
            ).input_ids
    return tokens


def shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    """How many tokens two sequences have in common at their start."""
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _render(tokenizer: Any, chat: list[dict[str, str]], thinking: bool = False) -> str:
    template = tokenizer.get_chat_template()
    text: str = tokenizer.apply_chat_template(
        chat,
        chat_template=_FIXED_CLOCK + template if "strftime_now" in template else template,
        tokenize=False,
        add_generation_prompt=True,
        # Families of models have different names for this switch.
        enable_thinking=thinking,
        thinking=thinking,
    )
    return text


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
