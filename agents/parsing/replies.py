"""From a model's reply to the words that it meant for others."""

import re
from collections.abc import Sequence

from ..models.markers import split_reasoning
from ..models.protocol import Reply
from ..turn import Unusable

_QUOTES = {'"': '"', "“": "”"}
_HTML = (
    r"a|b|i|u|s|p|br|em|strong|code|pre|script|style|span|div|ul|ol|li|h\d|svg|img|sub|sup|del"
    r"|iframe|textarea|title|table|t[rdh]|body|html"
)
# Tags that a model made up, such as <plan>...</plan>, may hold what it meant to hide.
_UNKNOWN_TAG = re.compile(
    rf"(?:</|\A<)(?!(?i:{_HTML})>)[^\W\d][\w: -]{{0,40}}>|\[/(?!INST\])[A-Z_]{{3,40}}\]"
)
_HALF_A_MARKER = re.compile(r"[<◁\[][^\s>▷\]]{0,40}$")


def without_thoughts(text: str) -> str:
    """Returns what may be shown of an answer that is still arriving."""
    parts = split_reasoning(text)
    return "" if parts.unknown_marker else _HALF_A_MARKER.sub("", parts.answer)


def reasoning_in(reply: Reply) -> str:
    """Returns a reply's private reasoning, whether it came apart from the text or within it."""
    return "\n".join(filter(None, (reply.reasoning, split_reasoning(reply.text).reasoning)))


def answer_in(reply: Reply) -> str:
    """Returns a reply's answer, without reasoning or markers, or raises `Unusable`."""
    if reply.finish == "overflow":
        said = f" ({reply.detail})" if reply.detail else ""
        raise Unusable(
            "context_overflow", f"The dialogue no longer fits the model's context{said}."
        )
    if reply.finish == "refusal":
        raise Unusable("refusal", "That was a refusal. This is a harmless game: please answer.")
    if reply.finish == "length":
        raise Unusable("cut_off", "That answer was cut off at the length limit. Be briefer.")
    parts = split_reasoning(reply.text)
    if parts.unknown_marker:
        raise Unusable("unreadable", "That answer held a control marker. Write plain text.")
    if not parts.answer:
        raise Unusable("empty", "That answer was empty. Give one.")
    return parts.answer


def own_words(text: str, name: str, names: Sequence[str]) -> str:
    """Returns what `name` says in a model's text, which may be a script with others' lines too.

    A text with tags that we do not know gives no words, since any part of it may be private.
    """
    if _UNKNOWN_TAG.search(text):
        return ""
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
    """Returns `own_words`, or raises `Unusable` if there are none."""
    if words := own_words(text, name, names):
        return words
    rule = "Use no tags" if _UNKNOWN_TAG.search(text) else "Speak for nobody else"
    raise Unusable("unreadable", f"Write only what you, {name}, say next. {rule}.")
