"""Reads short answers, which name no value and lean on what was just said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...claims import Claim, ClaimKind
from ...english import Clause, answer, ordinal, small_talk
from .cues import cued
from .echoes import STATEMENTS


@dataclass(frozen=True, slots=True)
class ClaimContext:
    """What an utterance is read against."""

    seat: int
    names: tuple[str, ...]
    heard: tuple[Claim, ...] = ()
    """The claims of other seats that a short answer would be about."""
    own: tuple[Claim, ...] = ()
    """The speaker's own last claims, which a correction would be about."""
    topic: tuple[tuple[str, str], ...] = ()
    """The last value that was named for each column, by the speaker or else by anybody."""

    def of_kind(self, *kinds: str) -> list[Claim]:
        """The claims of some kinds that were just heard."""
        return [claim for claim in self.heard if claim.kind in kinds]


def short_answers(
    said: Sequence[Clause], claims: Sequence[Claim], context: ClaimContext
) -> Iterator[Claim]:
    """The claims that "yes", "same here" or "only the first" make about what was just heard."""
    asked = [claim for claim in context.of_kind("asks") if claim.values and not claim.columns]
    offered = context.of_kind("proposes", "accepts")
    stated = context.of_kind(*STATEMENTS)
    bare = [c for c in said if not (c.mentions or c.question or cued(c, "completes"))]
    spoken = [claim for claim in claims if claim.kind != "asks"]
    reply = answer(said)
    listed = asked or [claim for claim in stated if claim.kind == "has"]
    points = [clause for clause in bare if cued(clause, "those") and not small_talk([clause])]
    bare_no = reply.refuses and any(clause.typed == reply.words for clause in bare)
    if picked := list(_picked(bare, listed)):
        yield from picked
    elif reply.echoes and stated and not asked:
        for claim in stated:
            if not spoken and (reply.yes or claim.kind == "lacks"):
                yield replace(
                    claim, count=None, confidence=0.8 / len(stated) ** 0.5, words=reply.words
                )
    elif asked or (listed and (points or (bare_no and not offered))):
        yes, sure, words = reply.yes, reply.confidence, reply.words
        if points and (yes is None or not asked):
            owned = cued(points[0], "owns") or points[0].negated or len(points[0].words) < 4
            yes, sure, words = not points[0].negated if owned else None, 0.9, points[0].typed
        each = not yes or len(listed) == 1 or any(c.holds(("both", "all")) for c in points)
        each |= all(Claim("has", claim.values) in context.own for claim in listed)
        for claim in listed if yes is not None and sure > 0.5 else ():
            values = claim.values.items()
            if not any(values <= one.values.items() for one in spoken) and (each or not spoken):
                confidence = sure * (1.0 if asked or points else 0.6) / (1 if each else len(listed))
                yield Claim(
                    "has" if yes else "lacks", claim.values, confidence=confidence, words=words
                )
    elif offered and not any(claim.kind in ("accepts", "refuses") for claim in claims):
        last = offered[-1]
        proposed = [claim for claim in claims if claim.kind == "proposes"]
        same = all(claim.values.items() <= last.values.items() for claim in proposed)
        reply = answer(said, offer=True, restates=same)
        if reply.yes is False or (reply.yes and same):
            kind: ClaimKind = "accepts" if reply.yes else "refuses"
            yield Claim(kind, last.values, confidence=reply.confidence, words=reply.words)


def _picked(bare: Sequence[Clause], listed: Sequence[Claim]) -> Iterator[Claim]:
    """Reads "only the first" and "not the last one" against a list."""
    for clause in bare if len(listed) > 1 else ():
        places = [
            place % len(listed)
            for before, word in zip(clause.plain, clause.plain[1:], strict=False)
            if before == "the" and (place := ordinal(word)) is not None and place < len(listed)
        ]
        if places and {"two", "2"} & set(clause.plain[2:4]):
            places.append(places[0] + 1 if places[0] == 0 else places[0] - 1)
        if not places or len(clause.words) > 8:
            continue
        for index, claim in enumerate(listed):
            if index in places or (clause.holds(("only", "just")) and not clause.negated):
                has = index in places and not clause.negated
                yield Claim(
                    "has" if has else "lacks", claim.values, confidence=0.9, words=clause.typed
                )
