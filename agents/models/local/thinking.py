"""How a local reasoning model opens and closes a thought."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class ThoughtMarkers:
    opens: str
    closes: str
    before_answer: str = ""
    """What the model's template has between the closed thought and the answer."""


_FAMILIES = (
    ThoughtMarkers("<think>", "</think>", "\n\n"),
    ThoughtMarkers("<seed:think>", "</seed:think>"),
    ThoughtMarkers("<thought>", "</thought>", "\n\n"),
    ThoughtMarkers("<thinking>", "</thinking>", "\n\n"),
    ThoughtMarkers("[THINK]", "[/THINK]"),
    ThoughtMarkers("◁think▷", "◁/think▷"),
    ThoughtMarkers("<|channel>thought\n", "<channel|>"),
    ThoughtMarkers("<|START_THINKING|>", "<|END_THINKING|>", "<|START_RESPONSE|>"),
    ThoughtMarkers("<|inner_prefix|>", "<|inner_suffix|>"),
    ThoughtMarkers(
        "<|channel|>analysis<|message|>", "<|end|>", "<|start|>assistant<|channel|>final<|message|>"
    ),
)


def thought_markers(tokenizer: Any) -> ThoughtMarkers | None:
    """Returns the markers that a model's chat template or its added tokens show, if any."""
    for source in (str(tokenizer.chat_template), " ".join(tokenizer.get_added_vocab())):
        for markers in _FAMILIES:
            # Templates write the first token of an opening apart from the channel's name.
            first = "".join(markers.opens.partition(">")[:2])
            if first in source or (markers.closes in source and markers.closes != "<|end|>"):
                return markers
    return None
