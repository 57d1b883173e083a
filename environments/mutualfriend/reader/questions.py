"""Reads open questions: which values of a column, and of which friends."""

from collections.abc import Iterator, Sequence

from ... import english
from . import game_words as game
from .clauses import FriendClause

_WANTS_VALUES = english.any_of(
    "what(?! about)|which|where|when|list|tell|give|name (?:some|them|your)|share|describe",
    "^(?:and |ok )?who",
)
_BY_PHRASE = {
    "hobby": english.any_of(r"for fun|(?:free|spare) time|(?:are|is) .* into"),
    "company": english.any_of("for a living"),
    "school": english.any_of(r"where .*(?:study|studied|go|went|graduate\w*|from)"),
    "name": english.any_of("^(?:and |ok )?who(?! else)"),
    "time": english.any_of("time of day"),
}
COMMONEST = english.any_of(
    r"most|commonest|common(?<!in common)|popular|frequent\w*|repeat(?:s|ed)",
    "duplicates?|a ?lot|often|more than once|twice",
)


def wants_values(clause: FriendClause) -> bool:
    """Whether a clause asks the listener to name values, and not for a yes, a no or a count."""
    relative = clause.plain[0] in ("who", "which") and not clause.inquires and not clause.opens
    requests = clause.plain[0] in ("list", "tell", "give", "name", "describe")
    whether = clause.holds(("if", "whether")) or clause.says("what about", "how about", "my list")
    wanted = _WANTS_VALUES.search(clause.text)
    possessed = (
        wanted and wanted[0] == "list" and not requests and clause.holds(game.ANY | game.HAVE)
    )
    asks = clause.asks or requests or (not clause.terms and not clause.holds(game.SPEAKER))
    return bool(wanted and asks and not (relative or possessed or (whether and clause.terms)))


def topics(clause: FriendClause, kinds: Sequence[str | None]) -> Iterator[int]:
    """The columns that a clause asks the listener to name values of."""
    wanted = wants_values(clause)
    proposes = clause.says("let us", "start with", "go by")
    # "Do those names ring a bell?" asks about the names that were just given.
    invites = (clause.asks or proposes) and not (clause.terms or clause.holds(("those", "these")))
    if not (wanted or invites):
        return
    named = {kinds[term.column] for term in clause.terms if term.column is not None}
    found = [kind for kind, phrase in _BY_PHRASE.items() if wanted and phrase.search(clause.text)]
    if found == ["name"] and not clause.terms and not clause.holds(game.PRONOUNS):
        return
    nouns = [word for word in clause.plain if wanted or word != "when"]
    found = found or [game.TOPICS[word] for word in nouns if word in game.TOPICS]
    if wanted and named.issuperset(found):
        found = [game.CUES_BEFORE.get(word, "") for word in clause.plain[2:]]
    yield from (kinds.index(kind) for kind in found if kind in kinds and kind not in named)
