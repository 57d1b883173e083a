"""A seat's table in persuasion: writing it, and reading it and claims about it as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .. import Claim, Heard, Table
from .scenario import (
    ATTITUDES,
    EFFECTS,
    FACTS,
    PERSUADER,
    PROPOSALS,
    Decision,
    Fact,
    Likes,
    Target,
    best_proposals,
    facts_of,
)

COLUMNS = ("proposal", "attribute", "effect", "attitude")
SIGNS = {word: sign for words in (EFFECTS, ATTITUDES) for sign, word in words.items()}
_REVEALED_LIKES = {1: "likes it", -1: "dislikes it", 0: "does not care"}
_LIKELY = 0.5
_SEES, _MISSES = "sees it", "does not see it"


def write_table(decision: Decision, seat: int, revealed: bool) -> Table:
    """A row for each effect that the seat sees, and then one for its attitude to each attribute.

    If the target's mind is `revealed`, the persuader has one more column, which shows it.
    """
    story, target = decision.story, decision.target
    persuades = seat == PERSUADER
    known = facts_of(decision.effects, () if persuades else target.hidden)
    likes = decision.likes if persuades else target.likes
    rows = [
        (
            PROPOSALS[p],
            story.attributes[a],
            EFFECTS[effect],
            "",
            _MISSES if (p, a) in target.hidden else _SEES,
        )
        for (p, a), effect in known.items()
    ]
    rows += [
        ("", name, "", ATTITUDES[own], _REVEALED_LIKES[theirs])
        for name, own, theirs in zip(story.attributes, likes, target.likes, strict=True)
    ]
    columns = (*COLUMNS, "the other player") if revealed and persuades else COLUMNS
    own, other = (story.persuader, story.target) if persuades else (story.target, story.persuader)
    caption = f"{story.text} You are the {own}, talking to the {other}.".strip()
    return Table(columns, [row[: len(columns)] for row in rows], caption)


@dataclass(frozen=True, slots=True)
class Briefing:
    """What one seat's table says, in numbers."""

    attributes: tuple[str, ...]
    known: Mapping[Fact, int]
    likes: Likes
    target: Target | None
    """The target's mind, where it is revealed."""

    @classmethod
    def of(cls, table: Table) -> "Briefing":
        facts, attitudes = [r for r in table.rows if r[0]], [r for r in table.rows if not r[0]]
        attributes = tuple(row[1] for row in attitudes)
        rows = {(PROPOSALS.index(row[0]), attributes.index(row[1])): row for row in facts}
        target = None
        if len(table.columns) > len(COLUMNS):
            signs = {words: sign for sign, words in _REVEALED_LIKES.items()}
            hidden = tuple(fact for fact, row in rows.items() if row[-1] == _MISSES)
            target = Target(tuple(signs[row[-1]] for row in attitudes), hidden)
        known = {fact: SIGNS[row[2]] for fact, row in rows.items()}
        return cls(attributes, known, tuple(SIGNS[row[3]] for row in attitudes), target)

    @property
    def persuades(self) -> bool:
        """Only the persuader sees every effect."""
        return len(self.known) == len(FACTS)

    @property
    def favourite(self) -> int:
        """The best proposal by this table alone. For the persuader, that is its goal."""
        return best_proposals(self.known, self.likes)[0]

    def claim(self, fact: Fact) -> Claim:
        """The claim that states an effect."""
        cells = PROPOSALS[fact[0]], self.attributes[fact[1]], EFFECTS[self.known[fact]]
        return Claim("has", dict(zip(COLUMNS, cells, strict=False)))

    def attitude_claims(self) -> list[Claim]:
        """The claims that state this seat's attitudes."""
        pairs = zip(self.attributes, self.likes, strict=True)
        return [Claim("has", {"attribute": a, "attitude": ATTITUDES[like]}) for a, like in pairs]

    def messages(self, heard: Sequence[Heard], sure: float = _LIKELY) -> list[dict[Fact, int]]:
        """The effects that each message of the persuader's has stated."""
        messages: dict[int, dict[Fact, int]] = {}
        for one in heard:
            proposal, attribute, effect = (one.claim.values.get(c, "") for c in COLUMNS[:3])
            known = (
                proposal in PROPOSALS
                and attribute in self.attributes
                and effect in EFFECTS.values()
            )
            if (
                known
                and (one.seat, one.claim.kind) == (PERSUADER, "has")
                and one.claim.confidence >= sure
            ):
                fact = PROPOSALS.index(proposal), self.attributes.index(attribute)
                messages.setdefault(one.move, {})[fact] = SIGNS[effect]
        return list(messages.values())

    def attitudes(self, heard: Sequence[Heard], seat: int) -> dict[int, int]:
        """By attribute, the attitude that `seat` has last claimed."""
        stated: dict[str, str] = {}
        for claim in (one.claim for one in heard if one.seat == seat):
            if claim.kind == "has" and "attitude" in claim.values and claim.confidence >= _LIKELY:
                stated[claim.values.get("attribute", "")] = claim.values["attitude"]
            elif claim.kind == "proposes":
                stated |= claim.values
        named = ((a, stated.get(name)) for a, name in enumerate(self.attributes))
        return {a: SIGNS[word] for a, word in named if word in ATTITUDES.values() and word}

    def values(self, proposal: int, likes: Likes) -> dict[str, str]:
        """A proposal and some likes, as the values of the slots."""
        attitudes = zip(self.attributes, likes, strict=True)
        return {"proposal": PROPOSALS[proposal]} | {a: ATTITUDES[like] for a, like in attitudes}
