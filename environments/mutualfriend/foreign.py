"""Finding the values that the listener's table lacks, with no vocabulary to go by."""

from collections.abc import Iterator, Sequence

from . import english
from .evidence import Term
from .linking import Lexicon, Span, cue, names_something
from .spelling import Word, mended

MAX_WORDS = 12
_FRAMES = frozenset().union(
    english.HAVE, english.ANY, english.NEGATIONS, english.NUMBERS, english.SHARES,
    ("about", "friend", "friends", "someone", "mine"),
)  # fmt: skip


def foreign(
    known: Lexicon, text: str, words: Sequence[Word], linked: Sequence[Span], heard: Sequence[Term]
) -> list[Span]:
    """The names among the words that `linked` leaves over. Those `heard` before keep their column."""
    taken = {at for span in linked for at in range(span.start, span.end)}
    chunks = list(_chunks(text, words, taken))
    framed = bool(linked) or any(mended(word.text) in _FRAMES for word in words)
    bare = sum(not word.mark for word in words) <= 2 + sum(end - start for start, end in chunks)
    spans = []
    for start, end in chunks:
        inside = words[start:end]
        typed = text[inside[0].start : inside[-1].end]
        term = Term(typed, None, (typed,), own=False)
        earlier = next((old for old in heard if old.key == term.key and not old.own), None)
        cued = cue(words, start, end)
        rare = any(w.capital or w.text not in english.EVERYDAY for w in inside if not w.mark)
        dull = all(word.text in english.GENERIC | english.GLUE for word in inside)
        wanted = cued in known.kinds if cued else rare and (framed or bare or inside[0].capital)
        if not earlier and (dull or end - start > MAX_WORDS or not (wanted or (rare and cued))):
            continue
        column = earlier.column if earlier else _column(known, words, start, end, cued)
        spans.append(Span(start, end, Term(typed, column, (typed,), own=False, sure=0.8)))
    return _by_elimination(known, spans, linked)


def _chunks(text: str, words: Sequence[Word], taken: set[int]) -> Iterator[tuple[int, int]]:
    def free(at: int) -> bool:
        return at < len(words) and at not in taken and names_something(words[at])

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
    if end == len(words):
        return 0
    if here or (words[end].text == "studies" and not after):
        return 1
    if not after:
        return 0
    joint, following = text[words[end].start : words[end].end], words[end + 1]
    school = any(english.SHAPES.get(word.text) == "school" for word in words[start:end])
    joins = (
        joint in ("-", "&", "of", "/")
        or (school and joint in ("at", "and", ",", "in") and following.capital)
        or (joint == "," and following.text in ("inc", "llc", "ltd"))
    )
    return 2 if joins else 0


def _column(
    known: Lexicon, words: Sequence[Word], start: int, end: int, cued: str | None
) -> int | None:
    shapes = [english.SHAPES.get(word.text) for word in words[start:end]]
    before = words[start - 1].text if start else ""
    last = words[end - 1].text
    guesses = [cued, *shapes]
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


def _by_elimination(known: Lexicon, spans: list[Span], linked: Sequence[Span]) -> list[Span]:
    """Gives a column to names that can only belong to one."""
    wide = {column for column, kind in enumerate(known.kinds) if kind not in english.CLOSED}
    unplaced = [span for span in spans if span.term.column is None]
    if len(wide) > 1 and len(unplaced) == 1:
        wide -= {span.term.column for span in (*spans, *linked)}
    if len(wide) != 1:
        return spans
    (column,) = wide
    return [
        Span(s.start, s.end, Term(s.term.words, column, s.term.values, own=False, sure=0.6))
        if s in unplaced
        else s
        for s in spans
    ]
