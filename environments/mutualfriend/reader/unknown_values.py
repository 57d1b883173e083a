"""Finding the values that the listener's table lacks, with no vocabulary to go by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...english import Word, likeness, split, word_class
from ...english.lists import EVERYDAY
from . import game_words as game
from .evidence import GUESSED, NamedValue
from .game_words import kind_shown, meant
from .lexicon import Lexicon
from .linking import Span, cue, names_something

MAX_WORDS = 12
_OPENERS = (game.BEFORE_VALUE - {"is", "are"}).union(
    game.GREETINGS,
    game.SETTLE,
    ("a", "an", "to", "on", "ok", "okay", "so", "then", "hmm", "sorry", "someone", "friend"),
    ("does",),
)
_CLOSERS = game.AFTER_VALUE.union(
    game.HAVE, game.SPEAKER, word_class("auxiliaries"), game.ANY, game.LISTENER,
    ("then", "maybe", "sorry", "lol", "how", "what", "also", "only", "just", "from", "prefers"),
)  # fmt: skip
_OF_FRIENDS = frozenset().union(
    game.SHARES, game.NUMBERS, game.TOPICS, game.HAVE,
    ("friend", "friends", "mine", "yours", "he", "she", "they", "who", "rest"),
)  # fmt: skip
_COMMENTS = ("was", "such", "what", "thats")
_NO_NOUN = re.compile(r"\w{4,}ly|\w{5,}(?:ive|ful|ous|[ai]ble|ish|less)|\w{6,}ed")
_SELF = frozenset(("i", "am", "we", "you"))


def find_unknown(
    known: Lexicon,
    text: str,
    words: Sequence[Word],
    linked: Sequence[Span],
    heard: Sequence[NamedValue],
    topic: int | None,
) -> list[Span]:
    """The names among the words that `linked` leaves over.

    Those `heard` before keep their column, and `topic` is the column that was just asked for.
    """
    taken = {at for span in linked for at in range(span.start, span.end)}
    spans = []
    for start, end in _chunks(text, words, taken):
        typed = text[words[start].start : words[end - 1].end]
        last = words[end - 1].text
        plural = end - start == 1 and last not in game.SHAPES and kind_shown(last) == "name"
        term = NamedValue(typed, None, (typed[:-1].rstrip("'’") if plural else typed,), False, 0.8)
        if earlier := _heard_before(term, heard):
            spans.append(
                Span(start, end, replace(term, column=earlier.column, values=earlier.values))
            )
        elif _is_value(known, words, start, end, taken) or (
            topic is not None and _item(words, start, end)
        ):
            column = _column(known, words, start, end)
            spans.append(
                Span(start, end, replace(term, column=topic if column is None else column))
            )
    return _by_elimination(known, words, spans, linked)


def _heard_before(term: NamedValue, heard: Sequence[NamedValue]) -> NamedValue | None:
    """The unknown value of the last exchange that a term repeats, or types more casually."""
    unknown = [old for old in heard if not old.own]
    if same := next((old for old in unknown if old.key == term.key), None):
        return replace(same, values=term.values)
    typed = [word.text for word in split(term.words) if not word.mark]
    if not term.words.islower() or (game.GENERIC | game.GLUE).issuperset(typed):
        return None
    fitting = {
        old.key: old
        for old in unknown
        if not old.values[0].islower()
        and all(any(likeness(t, w.text) >= 0.7 for w in split(old.values[0])) for t in typed)
    }
    return fitting.popitem()[1] if len(fitting) == 1 else None


def _item(words: Sequence[Word], start: int, end: int) -> bool:
    """Whether words stand between the commas of a list."""
    return 0 < start < end < len(words) and words[start - 1].text == words[end].text == ","


def _is_value(known: Lexicon, words: Sequence[Word], start: int, end: int, taken: set[int]) -> bool:
    """Whether unknown words stand where a value would, and are not just talk."""
    inside = [word for word in words[start:end] if not word.mark]
    if inside[0].text in game.NAME_PARTS and inside[-1].text in game.CLOSED["time"]:
        return False
    if len(inside) == 1 and len(inside[0].text) == 1:
        return False
    if len(inside) > MAX_WORDS or all(w.text in game.GENERIC | game.GLUE for w in inside):
        return False
    plain = EVERYDAY | game.NAME_PARTS | game.GLUE
    rare = any(
        w.capital or kind_shown(w.text) or not {w.text, w.text.removesuffix("s")} & plain
        for w in inside
    )
    earlier = [meant(word.text) for word in words[max(0, start - 3) : start]]
    if cued := cue(words, start, end):
        # "I like turtles" is about no friend.
        personal = any(a in _SELF and b in game.CUES_BEFORE for a, b in pairwise(earlier))
        return not personal and (rare or (cued in known.kinds and not _inflected(inside[-1].text)))
    if not rare or inside[0].capital or inside[0].text.endswith(("ologist", "ologists")):
        return rare
    comments = earlier[-1:] == ["a"] and words[max(0, start - 2)].text in _COMMENTS
    if _exclaimed(words, start, end) or (comments and not kind_shown(inside[0].text)):
        return False
    if all(not kind_shown(word.text) and _inflected(word.text) for word in inside):
        return False
    opened = not start or words[start - 1].mark or start - 1 in taken or earlier[-1] in _OPENERS
    if not opened and earlier[-1] in ("is", "are", "the", "my", "your", "be"):
        opened = bool(taken) or any(word.text in _OF_FRIENDS for word in words)
    opened |= end in taken or (len(inside) == 1 and kind_shown(inside[0].text) == "name")
    closed = end == len(words) or words[end].mark or end in taken
    return opened and (closed or meant(words[end].text) in _CLOSERS)


def _exclaimed(words: Sequence[Word], start: int, end: int) -> bool:
    """Whether unknown words only colour a yes or a greeting, as in "duh yes" and "hi matey"."""
    if any(kind_shown(word.text) for word in words[start:end]):
        return False
    before = [meant(word.text) for word in words[:start]]
    after = [meant(word.text) for word in words[end:]]
    cry = game.GREETINGS | {"yes"}
    # A lone word that opens a longer message is a greeting, whatever it is.
    if not before and end == 1 and after[:1] in (["."], ["!"]) and len(after) > 2:
        return True
    if before[-1:] and before[-1] in cry | {"nope"} and after[:1] != ["?"]:
        return not after or after[0] in (",", ".", "!", "is", "lol")
    beside = {*before[-1:], *after[:1]}
    return not cry.isdisjoint(beside) and {*before, *after} <= cry | {"!", ".", ",", "lol"}


def _inflected(word: str) -> bool:
    """Whether a word is a form of some word of the talk, like "guessed" or "sadly".

    Long adverbs, adjectives and participles count too, as values are nouns.
    """
    if _NO_NOUN.fullmatch(word):
        return True
    roots = {word.removesuffix(ending) for ending in ("ed", "d", "ly", "ing", "s")}
    base = word.removesuffix("est")
    superlative = base != word and {base, base[:-1], base + "e"} & EVERYDAY
    return bool(superlative) or any(len(root) > 4 and root in game.TALK for root in roots)


def _chunks(text: str, words: Sequence[Word], taken: set[int]) -> Iterator[tuple[int, int]]:
    def named(at: int) -> bool:
        return 0 <= at < len(words) and at not in taken and names_something(words[at])

    def free(at: int) -> bool:
        if at >= len(words) or at in taken:
            return False
        word = words[at].text
        if word in game.NAME_PARTS:
            return named(at) or named(at + 1) or (word.endswith("ing") and named(at - 1))
        introduced = at > 0 and words[at - 1].text in ("named", "called")
        return named(at) or (introduced and word in ("bob", "alice", "will", "guy", "hope"))

    start = 0
    while start < len(words):
        end = start + 1
        if free(start):
            while step := _continues(text, words, start, end, free(end), free(end + 1)):
                end += step
            yield start, end
        start = end


def _continues(
    text: str, words: Sequence[Word], start: int, end: int, here: bool, after: bool
) -> int:
    """How many more words belong to the name in `words[start:end]`."""
    # A first name is a whole value, so "kathryn footbag" holds two.
    alone = end - start == 1 and kind_shown(words[start].text) == "name"
    if end == len(words) or (alone and here and not _institution(words, end)):
        return 0
    if here or (words[end].text == "studies" and not after):
        return 1
    if not after:
        return 0
    joint, following = text[words[end].start : words[end].end], words[end + 1]
    school = any(game.SHAPES.get(word.text) == "school" for word in words[start:end])
    # "University of Texas, Austin" is one name, and "Elm College, Data Science" is two.
    campus = not kind_shown(words[end - 1].text) or words[max(start, end - 2)].text == "state"
    campus &= not {kind_shown(word.text) for word in words[end + 1 : end + 3]} - {None, "name"}
    joins = (
        joint in ("-", "&", "of", "/")
        or (
            school
            and following.capital
            and (joint in ("at", "in") or (campus and joint in ("and", ",")))
        )
        or (joint == "," and following.text in ("inc", "llc", "ltd"))
    )
    return 2 if joins else 0


def _institution(words: Sequence[Word], at: int) -> bool:
    """Whether the words from `at` on make a school or a company of the first name before."""
    ahead = {kind_shown(word.text) for word in words[at : at + 2]}
    return words[at].capital or bool(ahead & {"school", "company"} or cue(words, at - 1, at))


def _column(known: Lexicon, words: Sequence[Word], start: int, end: int) -> int | None:
    shapes = [kind_shown(word.text) for word in reversed(words[start:end])]
    shapes = [kind for kind in shapes if kind != "name" or end - start == 1]
    before = words[start - 1].text if start else ""
    last = words[end - 1].text
    guesses = [cue(words, start, end), *shapes]
    if before == "at":
        guesses += ["company", "school"]
    if before == "in" or last.endswith(("ology", "ics")):
        guesses.append("major")
    if last.endswith("ing"):
        guesses.append("hobby")
    following = [word.text for word in words[end : end + 2]]
    if end - start == 1 and (before in ("know", "a") or following == [",", "who"]):
        guesses.append("name")
    return next((known.kinds.index(k) for k in guesses if k and k in known.kinds), None)


def _by_elimination(
    known: Lexicon, words: Sequence[Word], spans: list[Span], linked: Sequence[Span]
) -> list[Span]:
    """Gives a column to names that can only belong to one, or that are listed with its values."""
    wide = {column for column, kind in enumerate(known.kinds) if kind not in game.CLOSED}
    unplaced = [span for span in spans if span.term.column is None]
    placed = [span.term.column for span in (*spans, *linked) if span.term.column in wide]
    listed = len(placed) + len(unplaced) > len(wide) or any(word.text == "or" for word in words)
    if listed and len(set(placed)) == 1:
        wide &= set(placed)
    elif len(wide) > 1 and len(unplaced) == 1:
        wide -= set(placed)
    if len(wide) != 1:
        return spans
    (column,) = wide
    return [
        replace(span, term=replace(span.term, column=column, sure=GUESSED))
        if span in unplaced
        else span
        for span in spans
    ]
