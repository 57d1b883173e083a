"""Finds the phrases that refer to times: "Tue 10am", "weds morning", "mon-thu after lunch"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA

from ..week import DAYS, HOURS

_DAYS = dict(zip(("monday", "tuesday", "wednesday", "thursday", "friday"), DAYS, strict=True))
_PARTS = {"morning": range(12), "afternoon": range(12, 18), "evening": range(18, 24)}
_ALIASES = {"weds": "wednesday", "morn": "morning", "am": "morning", "pm": "afternoon"}
_ALIASES |= {"arvo": "afternoon", "aft": "afternoon", "tu": "tuesday", "th": "thursday"}
_NUMBERS = {"nine": 9, "ten": 10, "eleven": 11, "noon": 12, "lunch": 12, "two": 2, "three": 3}
_TOKEN = re.compile(
    r"(?<!\d)(?P<hour>\d\d?)(?!\d)(?:[:.](?P<minute>\d\d))?"
    r"(?: ?(?P<half>[ap](?:\.m\.|m\b)|o['’ ]?clock|ish\b|h\b))?|[a-z]+(?:['’][a-z]+)?|[^\w\s]",
    re.IGNORECASE,
)
_COUNTS = re.compile(r"\s*(points?|pts?|slots?|times?|options?|people|days?|of|out)\b", re.I)
_RATES = re.compile(
    r"(\b(an?|worth|rated?|scores?|rate it)\s+|[\dm]\s*[=(]\s*|(\d|[ap]m):\s+|(\d|[ap]m) is |^\+)$",
    re.IGNORECASE,
)
# Over tokens: D a day, H an hour, P a part of a day, & "and" or "or", - a range, < and > before
# and after. Hours go with the day before them, unless a day of their own follows.
_DAY = "D(?:-D)?"
_HOUR = "(?:P?[<>]?H(?:-H)?P?|P)"
_PHRASE = re.compile(
    f"[<>]D(?![HP<>])|{_DAY}(?:&{_DAY})+P|{_DAY}(?:{_HOUR}(?:[&,]?{_HOUR}(?!D(?![HP<>])))*)?"
    f"|{_HOUR}(?:&{_HOUR})*(?:{_DAY}(?:&{_DAY}(?![HP<>]))*)?"
)
_MARKS = dict.fromkeys(("and", "or", "nor", "&", "/", "+"), "&") | {",": ","}
_MARKS |= dict.fromkeys(("-", "–", "to", "through", "thru"), "-")
_MARKS |= {"before": "<", "until": "<", "till": "<", "til": "<", "after": ">"}
_FILLERS = ("at", "on", "in", "the", "@", "around")


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    times: tuple[str, ...]
    """Empty for a time that the week does not have, like "tue 9"."""
    exact: bool
    """It names each hour, and does not sweep over a day or a part of one."""


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    start: int
    end: int
    day: str = ""
    hours: Sequence[float] = ()
    vague: bool = False
    """It is a time only if a day is in the air: "3" is, in "tue 2 is out but 3 works"."""


def find_phrases(text: str, day: str | None = None) -> list[Phrase]:
    """The phrases of `text`, in order. An hour alone belongs to the last day named, or `day`."""
    tokens = _tokens(text)
    phrases, days = [], [day] if day else []
    for match in _PHRASE.finditer("".join(token.kind for token in tokens)):
        part = tokens[match.start() : match.end()]
        start, end = part[0].start, part[-1].end
        if named := _days(part):
            days = named
        elif "D" in match[0]:
            continue
        elif text[start:end].lower().endswith("s"):
            days = []
        elif not days and all(token.vague or token.kind in "&-" for token in part):
            continue
        hours = _hours(part)
        times = tuple(f"{d} {name}" for d in days or DAYS for name in hours)
        exact = bool(days) and "H" in match[0] and not set(match[0]) & set("<>")
        phrases.append(Phrase(start, end, times, exact))
    return phrases


def _days(tokens: Sequence[_Token]) -> list[str]:
    if [token.kind for token in tokens] in (["<", "D"], [">", "D"]):
        index = DAYS.index(tokens[1].day)
        return list(DAYS[:index] if tokens[0].kind == "<" else DAYS[index + 1 :])
    days: list[str] = []
    for index, token in enumerate(tokens):
        if token.kind == "D" and days and tokens[index - 1].kind == "-":
            days += DAYS[DAYS.index(days[-1]) + 1 : DAYS.index(token.day) + 1]
        elif token.kind == "D":
            days.append(token.day)
    return days


def _hours(tokens: Sequence[_Token]) -> list[str]:
    kinds = "".join(token.kind for token in tokens)
    if "H" not in kinds and "P" not in kinds:
        return list(HOURS)
    hours: set[float] = set()
    for index, token in enumerate(tokens):
        before = kinds[index - 1] if index else ""
        if token.kind == "P" and "H" not in kinds[max(index - 1, 0) : index + 2]:
            hours.update(token.hours)
        elif token.kind == "H" and before == "<":
            hours.update(h for h in range(24) if h < token.hours[0])
        elif token.kind == "H" and before == ">":
            hours.update(h for h in range(24) if h > token.hours[0])
        elif token.kind == "H" and before == "-":
            hours.update(h for h in range(24) if tokens[index - 2].hours[0] <= h <= token.hours[0])
        elif token.kind == "H":
            hours.update(token.hours)
    return [name for name, hour in HOURS.items() if hour in hours]


def _tokens(text: str) -> list[_Token]:
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        word, (start, end) = match[0].lower(), match.span()
        last = tokens[-1].kind if tokens else ""
        if word in _FILLERS or (word, last) == (":", "D"):
            continue
        if match["hour"] or word in _NUMBERS:
            before, half = text[max(start - 12, 0) : start], (match["half"] or "").lower()
            rates = word in ("0", "1", "2", "3", "two", "three") and _RATES.search(before)
            if not half and (rates or _COUNTS.match(text, end)):
                tokens.append(_Token(" ", start, end))
                continue
            hour = int(match["hour"] or _NUMBERS[word]) + int(match["minute"] or 0) / 60
            hour += 12 * (hour < 12 and (half[:1] == "p" or (hour < 7 and half[:1] != "a")))
            vague = not (half or match["minute"] or before.lower().endswith("at "))
            if last == "-" and [token.kind for token in tokens[-2:]] == ["D", "-"]:
                tokens.pop()
            tokens.append(_Token("H", start, end, hours=(hour,), vague=vague))
        elif (name := _spelled(word)) in _DAYS:
            tokens.append(_Token("D", start, end, day=_DAYS[name]))
        elif name in _PARTS and (word != "am" or last == "D"):
            tokens.append(_Token("P", start, end, hours=_PARTS[name]))
        else:
            tokens.append(_Token(_MARKS.get(word, " "), start, end))
    return tokens


def _spelled(word: str) -> str:
    """The day or part of a day that `word` abbreviates, misspells or is the plural of, if any."""
    word = re.sub(r"['’]s$", "", word)
    for name in (*_DAYS, *_PARTS):
        if name in _DAYS and len(word) >= 3 and name.startswith(word):
            return name
        slips = 2 if len(name) > 7 else 1
        close = OSA.distance(word.removesuffix("s"), name) <= slips
        if close and len(word) >= 5 and word[0] == name[0]:
            return name
    return _ALIASES.get(word, "")
