"""From a model's reply to the words that it meant for others."""

import re
from collections.abc import Sequence

from ..models.protocol import Reply
from ..turn import Unusable

_TAGS = r"think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis"
_THOUGHT_MARK = re.compile(
    rf"(?P<open><\s*(?:{_TAGS})(?:\s[^<>]{{0,80}})?>|\[THINK\]|<\|begin_of_thought\|>)"
    rf"|<\s*/\s*(?:{_TAGS})\s*>|\[/THINK\]|<\|end_of_thought\|>",
    re.IGNORECASE,
)
_FINAL_CHANNEL = "<|channel|>final<|message|>"
_QUOTES = {'"': '"', "“": "”"}


def without_thoughts(text: str) -> str:
    """The text outside think tags.

    A tag that never closes hides all that follows it. One that never opened hides all before it,
    because some chat templates put the opening tag in the prompt.
    """
    if "<|channel|>analysis" in text:
        text = text.partition(_FINAL_CHANNEL)[2]
    kept: list[str] = []
    depth = position = 0
    for mark in _THOUGHT_MARK.finditer(text):
        if depth == 0:
            kept = [*kept, text[position : mark.start()]] if mark["open"] else []
        depth = depth + 1 if mark["open"] else max(depth - 1, 0)
        position = mark.end()
    if depth == 0:
        kept.append(text[position:])
    return " ".join(part.strip() for part in kept).strip()


def answer_in(reply: Reply) -> str:
    """The answer that a reply holds. Raises `Unusable` if it holds none."""
    if reply.finish == "overflow":
        raise Unusable("context_overflow", "The dialogue no longer fits the model's context.")
    if reply.finish == "refusal":
        raise Unusable("refusal", "That was a refusal. This is a harmless game: please answer.")
    if reply.finish == "length":
        raise Unusable("cut_off", "That answer was cut off at the length limit. Be briefer.")
    if not (text := without_thoughts(reply.text)):
        raise Unusable("empty", "That answer was empty. Give one.")
    return text


def own_words(text: str, name: str, names: Sequence[str]) -> str:
    """What `name` says in `text`, which may be written as a script with lines for others too."""
    anyone = "|".join(map(re.escape, names))
    label = re.compile(
        rf"(?:^[ \t>*_\[-]{{0,8}}|(?<=[.!?\"”] )[*_]{{0,2}})({anyone})"
        rf"(?: \([^()\n]{{0,30}}\))?[*_\]]{{0,3}} ?:[*_]{{0,2}}",
        re.IGNORECASE | re.MULTILINE,
    )
    opening, *script = label.split(text)
    lines = [(name, opening), *zip(script[::2], script[1::2], strict=True)]
    # An opening that ends in a colon only introduces the script: "Here is my reply:".
    if script and opening.strip().endswith(":"):
        del lines[0]
    said: list[str] = []
    for speaker, words in lines:
        if speaker.lower() == name.lower():
            said += words.split()
        elif said:
            break
    spoken = " ".join(said)
    if len(spoken) > 1 and _QUOTES.get(spoken[0]) == spoken[-1] and spoken[0] not in spoken[1:-1]:
        return spoken[1:-1].strip()
    return spoken


def utterance_in(text: str, name: str, names: Sequence[str]) -> str:
    """As `own_words`, but there must be some."""
    if words := own_words(text, name, names):
        return words
    raise Unusable("unreadable", f"Write only what you, {name}, say next. Speak for nobody else.")
