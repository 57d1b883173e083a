"""The words that matter in talk about friends. General English is in `environments.english`."""

import tomllib
from functools import lru_cache
from pathlib import Path

from rapidfuzz.distance import Prefix

from ... import english
from ...english.lists import CHAT, EVERYDAY, GRAMMAR, SHORT_FOR, UNITS, by_word


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _groups(**groups: str) -> dict[str, str]:
    return by_word(groups)


# What is said of friends

NEGATIONS = english.word_class("negations") | _set("zero 0 hate hates dislike dislikes")
"""A count of nought denies a value here, and so does a dislike."""
HAVE = _set("have has had got know see")
SETTLE = _set(
    "select selected selecting pick picked picking choose chose chosen choosing click clicked "
    "clicking submit submitted submitting locking locked"
)
PERSONAL = _set("he she his her him")
PRONOUNS = PERSONAL | _set("they their it its")
SPEAKER = _set("i mine my we there")
LISTENER = _set("you your yours")
GROUP = _set("friends people guys ones folks buddies pals")
ANY = english.word_class("anyone")
GREETINGS = english.word_class("greetings")
CONTRASTS = english.word_class("contrasts", "exceptions") | _set("just only instead")
NUMBERS = {
    word: int(count)
    for word in (
        *UNITS[1:13],
        *map(str, range(1, 13)),
        "single",
        "couple",
        "pair",
        "few",
        "several",
    )
    if (count := english.number(word, rough=True))
}
"""The counts that a table of friends can have."""
SHARES = {
    **dict.fromkeys(_set("all every everyone everybody everyones everybodys everything"), 1.0),
    **dict.fromkeys(_set("most mostly majority mainly"), 0.7),
    **dict.fromkeys(_set("half many lot lots alot plenty bunch tons loads"), 0.5),
}

# Attributes

KINDS = ("name", "school", "major", "company", "hobby", "time", "location")
"""A column is of the kind whose word its name holds."""
TOPICS = _groups(
    name="name names named called",
    school="school schools college colleges university universities unis attend attended",
    major="major majors study studied subject subjects degree degrees",
    company="company companies work works employer employers job jobs workplace workplaces",
    hobby="hobby hobbies interest interests activities activity pastime pastimes",
    time="time times when",
    location="location locations place places",
)
CUES_BEFORE = _groups(
    name="name names named called",
    school="school schools went attend attends attended attending graduated goes go gone from",
    major="major majors majored majoring maj study studies studied studying degree",
    company="company companies work works worked working employed employer job",
    hobby="hobby hobbies like likes liked liking enjoy enjoys love loves into play plays",
)
CUES_AFTER = _groups(
    school="grad grads graduate graduates alum alums alumni student students",
    major="major majors degree degrees",
    company="employee employees worker workers",
    hobby="hobby fan fans lover lovers player players enthusiast enthusiasts",
)
SHAPES = by_word(tomllib.loads(Path(__file__).with_name("value_words.toml").read_text("utf-8")))
"""Words that show the kind of the value that they are part of."""
NAME_PARTS = _set(
    "new table first best fair great day word double hard fast little long lady good big "
    "making playing board side"
)
"""Words of the talk that belong to a name when they touch one, as in "table tennis"."""
CLOSED = {"time": ("morning", "afternoon", "evening"), "location": ("indoor", "outdoor")}
SYNONYMS = {
    "morning": _set("am ams early mornin"),
    "afternoon": _set("pm pms noon noons midday arvo aft"),
    "evening": _set("pm pms night nights nite nighttime eve eves"),
    "indoor": _set("inside insides indoorsy"),
    "outdoor": _set("outside outsides outdoorsy"),
}
PLEASANT = _set("good nice great lovely this last fine beautiful happy tomorrow yesterday")
"""Before a time of day, these make it small talk."""
COUNTING = frozenset().union(
    NUMBERS, SHARES, HAVE, SPEAKER, CUES_BEFORE,
    _set("a of them those these that do does did are is only just like too also here friend"),
    _set("friends people actually about fact in quite on list with such oh ok well and am"),
    _set("who someone somebody so me they guy girl person it prefers prefer at to named yes lol"),
)  # fmt: skip
"""The words of a bare count, like "only two of mine do"."""

# Where values stand

GLUE = _set("of at and the in for de")
GENERIC = _set(
    "university college state institute school academy inc incorporated corp corporation co "
    "company companies group llc ltd holdings international industries enterprises"
)
"""Parts of names that people leave out, and that name nothing by themselves."""
BEFORE_VALUE = frozenset().union(
    HAVE, ANY, NEGATIONS, NUMBERS, SHARES, CONTRASTS,
    _set("about at in for from with or and , : / prefer prefers maybe try some also are is yes"),
)  # fmt: skip
AFTER_VALUE = frozenset().union(
    CUES_AFTER, CUES_BEFORE, NEGATIONS, NUMBERS, GROUP,
    _set("or and but here friend person guy either too on who is are yes at in as with though for"),
)  # fmt: skip
"""Words that often stand just before a value in talk about friends, and just after one."""
TALK = frozenset().union(
    CHAT, NEGATIONS, SETTLE, NUMBERS, SHARES, TOPICS, CUES_BEFORE, CUES_AFTER, GROUP,
    _set("prefer prefers preferred preferring preference preferences pref prefs interested"),
    _set("together separately separate combo combination combined mhm alice bob alumnus b n w x y"),
    _set("correction betcha ding ditto incorrect jackpot likewise zip exact frequent frequently"),
    _set("row entry differ differs"),
) - _set("college university inside")  # fmt: skip
"""Words of the talk itself. They are a value only where they spell a whole one."""
NEVER_NAMES = frozenset().union(
    GRAMMAR, HAVE, SHARES, SETTLE, CUES_BEFORE, GREETINGS, CONTRASTS, TOPICS,
    _set("sorry friend friends thanks lol bob alice two row entry"),
) - _set("will may college university")  # fmt: skip
"""These are no names, even with a capital."""
_OFTEN_MISTYPED = (
    "friends", "friend", "work", "likes", "like", "prefers", "majored", "major", "studied", "went",
    "named", "hobby", "hobbies", "school", "company", "enjoys", "attended",
)  # fmt: skip


def kind_of(column: str) -> str | None:
    """Which of the official attributes a column is, if any."""
    return next((kind for kind in KINDS if kind in column.casefold().split()), None)


def kind_shown(word: str) -> str | None:
    """The kind of value that an ordinary word, or its plural, belongs to."""
    return SHAPES.get(word) or SHAPES.get(word.removesuffix("s"))


def stands_apart(typed: str, word: str) -> bool:
    """Whether `typed` is a word in its own right, and so no typo for the similar `word`."""
    if not (kind := kind_shown(typed)) or word in SHORT_FOR.get(typed, ()):
        return False
    if kind == "name":
        short = word.startswith(typed) and len(word) > len(typed) + 2
        return not (short or typed in (word, word + "s", word + "es"))
    shared = Prefix.similarity(typed, word)
    return english.likeness(typed, word) < 0.9 and shared < min(5, len(typed))


@lru_cache(maxsize=4096)
def meant(typed: str) -> str:
    """The word of the talk that `typed` spells, or else `typed`. A contraction gives its last."""
    if kind_shown(typed) or (typed in EVERYDAY and typed not in CHAT):
        return typed
    plain = [word.text for word in english.words(typed)]
    if plain != [typed] and plain and not (typed in ("n", "y", "ya") or typed[0].isdigit()):
        return plain[-1]
    if typed in TALK:
        return {"n": "and", "y": "yes", "ya": "yes"}.get(typed, typed)
    return english.typo_for(typed, _OFTEN_MISTYPED) or typed
