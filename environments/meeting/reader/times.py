"""Finds the phrases that refer to times: "Tue 10am", "weds morning", "mon-thu after lunch"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...english import VALUE, Mention, Word, is_ordinary, likeness, number, split, word_class, words
from ..week import DAYS, HOURS

_DAYS = dict(zip(("monday", "tuesday", "wednesday", "thursday", "friday"), DAYS, strict=True))
_PARTS = {"morning": range(12), "afternoon": range(12, 18), "evening": range(18, 24)}
_ALIASES = {"weds": "wednesday", "morn": "morning", "am": "morning", "pm": "afternoon"}
_ALIASES |= {"arvo": "afternoon", "aft": "afternoon", "tu": "tuesday", "th": "thursday"}
_NOON = ("noon", "lunch", "midday")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{2}))?")
_ITEM_NUMBER = re.compile(r"(?<![^\s*])\(?([0-9])[.)](?=\s+\S)")
_CLOCK_AHEAD = re.compile(r"\s*(?:1[01]|[0-9]+(?::00)? ?[ap]m)", re.IGNORECASE)
_SUM = re.compile(r"\b[0-3](?: ?\+ ?[0-3])+ ?=|\b[0-3](?: ?\+ ?[0-3]\b){2,}")
_SUFFIXES = ("am", "pm", "oclock", "ish", "h", "ams", "pms")
_COUNTED = re.compile(
    r"points?|pts?|slots?|times?|options?|people|days?|of|out|vs|total|each|picks?"
)
_BEFORE_COUNT = (
    "those", "these", "all", "vs", "top", "other", "total", "first", "last", "latter", "your", "my",
    "you", "u", "ur",
)  # fmt: skip
_BEFORE_RATING = ("a", "an", "worth", "rated", "rate", "score", "scores", "+", "me")
# Over tokens: D a day, H an hour, P a part of a day, & "and" or "or", - a range, < and > before
# and after. Hours go with the days before them, unless days of their own follow.
_DAY = "D(?:-D)?"
_DAYS_LISTED = f"{_DAY}(?:,{_DAY})*(?:,?&{_DAY})+"
_HOUR = "(?:P?[<>]?H(?:-H)?P?|P)"
_PHRASE = re.compile(
    f"[<>]D(?![HP<>])|(?:{_DAYS_LISTED}|{_DAY}){_HOUR}(?:,?&?{_HOUR}(?!D(?![HP<>])))*|{_DAY}"
    f"|{_HOUR}(?:&{_HOUR})*(?:{_DAYS_LISTED}(?![HP<>])|{_DAY})?"
)
_MARKS = dict.fromkeys(("and", "or", "nor", "/", "+"), "&") | {",": ","}
_MARKS |= dict.fromkeys(("-", "to", "through", "thru"), "-")
_MARKS |= {"before": "<", "until": "<", "till": "<", "til": "<", "after": ">"}
_FILLERS = (
    "at",
    "on",
    "in",
    "the",
    "around",
    "both",
    "either",
    "o",
    "clock",
    "*",
    "from",
    "|",
    "early",
    "late",
    "every",
)


@dataclass(frozen=True, slots=True)
class TimePhrase:
    """Some words that refer to times."""

    start: int
    end: int
    times: tuple[str, ...]
    """Empty for a time that the week does not have, like "tue 9"."""
    exact: bool
    """It names each hour, and does not sweep over a day or a part of one."""
    parts: str = "both"
    """Whether the words give only the "day", only the "hour", or "both"."""


@dataclass(frozen=True, slots=True)
class _Token:
    kind: str
    start: int
    end: int
    day: str = ""
    hours: Sequence[float] = ()
    vague: bool = False
    """It is a time only if a day is in the air: "3" is, in "tue 2 is out but 3 works"."""


@lru_cache(maxsize=4096)
def find_times(text: str, day: str | None = None) -> tuple[TimePhrase, ...]:
    """The phrases of `text`, in order. An hour alone belongs to the last day named, or `day`."""
    tokens = list(_tokens(without_numbering(text)))
    kinds = "".join(token.kind for token in tokens)
    for pair in re.finditer("(?<![,&])D&D(?=H)", kinds):
        # "Mon or tue at 10" gives the hour to both days, but "mon or tue 10" need not.
        if "at" not in text[tokens[pair.end() - 1].end : tokens[pair.end()].start].lower():
            kinds = f"{kinds[: pair.start()]}D D{kinds[pair.end() :]}"
    phrases, days = [], [day] if day else []
    for match in _PHRASE.finditer(kinds):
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
        times = tuple(f"{d} {name}" for d in days or DAYS for name in _hours(part))
        exact = bool(days) and "H" in match[0] and not set(match[0]) & set("<>")
        parts = "hour" if not named else "both" if set(match[0]) & set("HP") else "day"
        phrases.append(TimePhrase(start, end, times, exact, parts))
    return tuple(phrases)


def without_numbering(text: str) -> str:
    """The text with commas for the numbers of a list, so that "1. Mon 2. Tue" has no Mon 2pm."""
    marks = list(_ITEM_NUMBER.finditer(text))
    for place, mark in enumerate(marks if len(marks) > 1 else (), 1):
        if int(mark[1]) != place:
            break
        text = text[: mark.start()] + ",".ljust(len(mark[0])) + text[mark.end() :]
    return text


def parse_time(text: str) -> str | None:
    """The one time that a value spells, in any way that talk accepts: "tue 2" is "Tue 2pm"."""
    phrases = find_times(text)
    if len(phrases) != 1 or len(phrases[0].times) != 1:
        return None
    around = words(text, (Mention(phrases[0].start, phrases[0].end, ()),))
    idle = word_class("prepositions") | {VALUE, "the", "please", "time", "this", "next"}
    return phrases[0].times[0] if all(w.mark or w.text in idle for w in around) else None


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


def _tokens(text: str) -> Iterator[_Token]:
    typed = split(text)
    plain = [word.text for word in typed]
    sums = [range(*match.span()) for match in _SUM.finditer(text)]
    last = ""
    for at, word in enumerate(typed):
        before, after = ("", *plain[at - 1 : at])[-1], (*plain[at + 1 : at + 2], "")[0]
        dash = text[word.start : word.end] in "-–"
        # In "mon: 2" and "tue - 10", the mark only joins a day to its hour.
        joins = last == "D" and (word.text == ":" or (dash and after[:1].isdigit()))
        joins |= last == "D" and word.text == "(" and bool(_CLOCK_AHEAD.match(text, word.end))
        if word.text in _FILLERS or joins or (word.text in _SUFFIXES and last == "H"):
            continue
        # "We'd" is not Wednesday, and "good morning" is no time.
        idle = text[word.start : word.end].lower() in ("we'd", "we’d") or (
            before == "good" and word.text in _PARTS
        )
        name = "" if idle else _spelled(word.text)
        if name in _DAYS:
            token = _Token("D", word.start, word.end, day=_DAYS[name])
        elif name in _PARTS and (word.text != "am" or last == "D"):
            hours = [hour for hour in HOURS.values() if hour in _PARTS[name]]
            hours = hours[:1] if before == "early" else hours[-1:] if before == "late" else hours
            token = _Token("P", word.start, word.end, hours=hours)
        elif (before, word.text) == ("first", "thing"):
            token = _Token("P", typed[at - 1].start, word.end, hours=[min(HOURS.values())])
        elif any(word.start in span for span in sums):
            token = _Token(" ", word.start, word.end)
        else:
            mark = "-" if dash else _MARKS.get(word.text, " ")
            token = _hour(typed, at, last) or _Token(mark, word.start, word.end)
        last = token.kind
        yield token


def _hour(typed: Sequence[Word], at: int, last: str) -> _Token | None:
    """The hour that a word gives, unless it is a count or a rating. `last` is the token before."""
    word = typed[at]
    before = typed[at - 1].text if at else ""
    after = typed[at + 1] if at + 1 < len(typed) else word._replace(text="")
    clock = _CLOCK.fullmatch(word.text)
    value = 12 if word.text in _NOON else number(clock[1] if clock else word.text)
    if value is None or word.text in ("one", "zero") or not 0 <= value < 24:
        return None
    # "The 10s" are each day's 10am, where "my 3s" are ratings.
    plural = after.text == "s" and value > 3
    half = after.text if after.text in _SUFFIXES or plural else ""
    earlier = typed[at - 2].text if at > 1 else ""
    rated = before in ("=", "(", ":", "is") and (earlier[-1:].isdigit() or earlier in _SUFFIXES)
    rates = value <= 3 and (rated or after.text == "s" or before in _BEFORE_RATING)
    rates |= value <= 3 and (before, after.text) == ("(", ")")
    counts = (_COUNTED.fullmatch(after.text) and last != "D") or before in _BEFORE_COUNT
    # "My #1" and "total: 8" are no hours, nor is the sum in "that makes 7".
    counts |= before == "the" and word.text.isalpha() and _spelled(after.text or " ") in _DAYS
    counts |= before == "#" or (before == "me" and word.text == "three")
    counts |= value in (1, *range(4, 10)) and last != "D" and before != "at"
    if not half and (rates or counts):
        return None
    hour = value + int(clock[2] or 0) / 60 if clock else value
    hour += 12 * (hour < 12 and (half == "pm" or (hour < 7 and half != "am")))
    vague = not (half or (clock and clock[2]) or before == "at")
    end = (after if half else word).end
    ahead = [one.text for one in typed[at + 1 + bool(half) :][:2]]
    if ahead[:1] in (["onward"], ["onwards"]) or ahead in (["or", "later"], ["and", "later"]):
        return _Token("H", word.start, end, hours=range(int(hour), 24))
    return _Token("H", word.start, end, hours=(hour,), vague=vague)


@lru_cache(maxsize=4096)
def _spelled(word: str) -> str:
    """The day or part of a day that `word` abbreviates, misspells or is the plural of, if any."""
    names = [name for name in (*_DAYS, *_PARTS) if name[0] == word[0]]
    name = max(names, key=lambda name: likeness(word, name), default="")
    short = (
        name in _DAYS
        and len(word) >= 3
        and name.startswith(word.removesuffix("s") if len(word) > 3 else word)
    )
    typo = len(word) >= 5 and not is_ordinary(word) and likeness(word, name) >= 0.6
    return name if short or typo or word.removesuffix("s") == name else _ALIASES.get(word, "")
