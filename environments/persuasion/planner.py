"""The general planner's hooks for both roles of persuasion."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from .. import Action, Belief, Beliefs, Claim, Estimate, GeneralPlanner, Move, View
from ..english import asks_for_gaps
from .scenario import PERSUADER, PROPOSALS, TARGET, Effects, Fact, effects_of, favourable
from .tables import SIGNS, Briefing

_PATIENCE = 3
"""How often the persuader asks what the target likes, before it goes by its best guess."""
_MOST_PLEAS = 2
_HINT, _HINT_TURN = "Just say like, dislike or don't care.", 4
_DECLINES = "Some of that I would rather keep to myself."
_REFUSES = "I would rather keep that to myself."
_CAN_BE_ASKED = {
    PERSUADER: "You can ask what a proposal does.",
    TARGET: "You can ask about my likes or my choice or the effects that I see.",
}
RULE_OF_THUMB: Mapping[tuple[bool, int, int], int] = {
    (True, -1, 1): 1,
    (False, -1, -1): 1,
    (True, 0, 1): 2,
    (False, -1, 0): 2,
    (False, 1, 1): 2,
    (True, -1, 0): 3,
    (False, 0, 0): 3,
    (False, 0, 1): 3,
}
"""With no picture of the target: in which message to tell an effect, by its `contrast`.

It is the best such rule that `benchmarks/persuasion.py --fit` finds.
"""


class PersuasionPlanner(GeneralPlanner):
    """The persuader asks what the target likes, and tells what suits it. The target answers."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        move = super().move(view, beliefs, rng)
        if view.seat == PERSUADER and view.may_speak and self._withholds(view):
            tells = self._english.read(view, move.utterance)
            return replace(move, utterance=f"{_DECLINES} {move.utterance}" if tells else _REFUSES)
        # After two answers that it could not use, it says what it can read.
        if view.seat == PERSUADER and view.turns >= _HINT_TURN and move.utterance.endswith("?"):
            return replace(move, utterance=f"{move.utterance} {_HINT}")
        if move.utterance or move.action or not view.may_speak:
            return move
        # The target lets on whether it was understood, as the published one did by echoing.
        latest = [one for one in self.heard(view) if one.move == len(view.history) - 1]
        understood = Briefing.of(view.table).messages(latest)
        return replace(move, utterance="Noted." if understood else "I heard no fact in that.")

    def act(self, view: View, beliefs: Beliefs, rng: Random) -> Action | None:
        if "choose" in view.legal:
            return Action("choose", {"proposal": self._choice(view, beliefs)})
        idle = view.seat == PERSUADER and not self.tell(view, beliefs, rng)
        idle = idle and not any(claim.kind == "asks" for claim in self._just_said(view))
        return Action("rest") if idle and not self._doubts(view) else None

    def ask(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        own, picture = Briefing.of(view.table), beliefs.second.get(TARGET)
        if (
            picture is None
            or own.target
            or view.turns >= min(2 * _PATIENCE, (view.max_turns or 99) - 2)
        ):
            return []
        stated = own.attitudes(self.heard(view), TARGET)
        missing = [name for a, name in enumerate(own.attributes) if a not in stated]
        if not view.turns:
            return [Claim("asks", columns=("attitude",))]
        return [Claim("asks", {"attribute": name}, ("attitude",)) for name in missing]

    def tell(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        own, heard = Briefing.of(view.table), self.heard(view)
        latest = self._just_said(view)
        asked = any(_asks_for_choice(view, claim) for claim in latest)
        if view.seat == TARGET:
            # A plea with no fact in it gets the choice that it has not changed.
            asked |= {claim.kind for claim in latest} == {"proposes"}
            return [Claim("proposes", {"proposal": self._choice(view, beliefs)})] * asked
        wish = Claim("proposes", {"proposal": PROPOSALS[own.favourite]})
        if questions := self.ask(view, beliefs, rng):
            return [
                wish
            ] * asked + questions  # After half an answer, the rest will not come unasked.
        if view.turns < (view.max_turns or 99) - 2 and self._doubts(view).questions:
            return []  # A fact cannot be untold, so it waits for the answer.
        told = {fact for message in own.messages(heard) for fact in message}
        case = _case(own, beliefs.second.get(TARGET))
        for facts in case:
            if claims := [own.claim(fact) for fact in facts if fact not in told]:
                return [*claims, wish]
        # To a target who still holds out, it puts its case once more.
        objects = any(c.kind == "proposes" and c != wish for c in latest)
        objects |= replace(wish, kind="refuses") in latest
        pleas = sum(wish in self.reader.claims(view, at) for at in _moves_of(view, PERSUADER))
        if objects and pleas < _MOST_PLEAS:
            return [*(own.claim(fact) for facts in case for fact in facts), wish]
        return [wish] * asked

    def answer(self, view: View, question: Claim) -> list[Claim]:
        """The target answers from its table. The persuader keeps back what may count against it."""
        own = Briefing.of(view.table)
        about = {c: v for c, v in question.values.items() if c in ("proposal", "attribute")}
        topics = {*question.columns, *question.values}
        if "attitude" in topics or topics & set(own.attributes) or topics == {"attribute"}:
            names = {*topics, about.get("attribute")} & {*own.attributes} or own.attributes
            return [c for c in own.attitude_claims() if c.values["attribute"] in names]
        if not ("effect" in topics or "proposal" in about or not topics):
            return []
        if view.seat == TARGET and "proposal" not in about and asks_for_gaps(question.words):
            every = ({"proposal": p, "attribute": a} for p in PROPOSALS for a in own.attributes)
            return [Claim("lacks", one) for one in every if not view.table.matching(one)]
        seen = [c for c in map(own.claim, own.known) if about.items() <= c.values.items()]
        if view.seat == PERSUADER:
            harmless = list(map(own.claim, self._harmless(view, own)))
            return [claim for claim in seen if claim in harmless]
        # An attribute alone always has a row, that of its attitude, so it is never lacking.
        return seen or [Claim("lacks", about)] * ("proposal" in about)

    def phrase(self, claim: Claim) -> Sequence[str]:
        values = {"attribute": "", "effect": "", "attitude": "", **claim.values}
        key = " ".join(
            filter(None, (claim.kind, *claim.columns, values["effect"], values["attitude"]))
        )
        key += " of" * (claim.kind == "asks" and bool(claim.values))
        return [
            one.format_map(values)
            for one in _PHRASES.get(key, ())
            if "{proposal}" not in one or "proposal" in values
        ]

    def _put_back(self, view: View, question: Claim) -> list[Claim]:
        """The persuader asks back about likes, and the target about effects that it cannot see."""
        values, own = question.values, Briefing.of(view.table)
        if "attribute" not in values or ("proposal" in values) == own.persuades:
            return []
        if own.persuades:
            return [Claim("asks", {"attribute": values["attribute"]}, ("attitude",))]
        about = {column: values[column] for column in ("proposal", "attribute")}
        if view.table.matching(about):
            return []
        if "effect" in values:
            return [Claim("asks", {**about, "effect": values["effect"]})]
        return [Claim("asks", about, ("effect",))]

    def _can_be_asked(self, view: View, rng: Random) -> str:
        return _CAN_BE_ASKED[view.seat]

    def _last_word(self, view: View, beliefs: Beliefs) -> list[Claim]:
        return [] if view.seat == TARGET else super()._last_word(view, beliefs)

    def _just_said(self, view: View) -> list[Claim]:
        return [one.claim for one in self.heard(view) if one.move == len(view.history) - 1]

    def _harmless(self, view: View, own: Briefing) -> list[Fact]:
        """The effects that cannot turn the target from the goal, by the likes that it has told."""
        likes = own.attitudes(self.heard(view), TARGET)
        return [
            (p, a)
            for (p, a), effect in own.known.items()
            if not effect
            or (a in likes and effect * likes[a] * (1 if p == own.favourite else -1) >= 0)
        ]

    def _withholds(self, view: View) -> bool:
        """Whether the persuader was asked for effects, and will not give them all."""
        for claim in self._just_said(view):
            about = {c: v for c, v in claim.values.items() if c in ("proposal", "attribute")}
            if claim.kind == "asks" and ("proposal" in about or "effect" in claim.columns):
                effects = [row for row in view.table.matching(about) if row[0]]
                if sum("effect" in c.values for c in self.answer(view, claim)) < len(effects):
                    return True
        return False

    def _choice(self, view: View, beliefs: Beliefs) -> str:
        """The rules fix the target's choice, so it has one at any level."""
        believed = beliefs.first.values.get("proposal") if beliefs.first else None
        return believed or str(
            self.tracker.conclude(view.table, TARGET, self.heard(view))["proposal"]
        )


def _moves_of(view: View, seat: int) -> list[int]:
    return [at for at, played in enumerate(view.history) if played.seat == seat]


def _asks_for_choice(view: View, claim: Claim) -> bool:
    """Whether a claim asks which proposal the listener prefers, as "So, B?" does too."""
    if claim.kind == "proposes":
        after = view.history[-1].utterance.partition(claim.words)[2] if claim.words else ""
        return "?" in after
    asks = claim.kind == "asks" and "proposal" in claim.columns
    return asks and not claim.values and "effect" not in claim.columns


_PHRASES = {
    "asks increase of": ("Does proposal {proposal} increase {attribute}?",),
    "asks decrease of": ("Does proposal {proposal} decrease {attribute}?",),
    "asks none of": ("Is it true that proposal {proposal} has no effect on {attribute}?",),
    "asks effect of": ("What does proposal {proposal} do to {attribute}?",),
    "asks like of": ("Do you like {attribute}?",),
    "asks dislike of": ("Do you dislike {attribute}?",),
    "asks indifferent of": ("Are you indifferent to {attribute}?",),
    "has increase": (
        "Proposal {proposal} will increase {attribute}.",
        "{proposal} raises {attribute}.",
    ),
    "has decrease": (
        "Proposal {proposal} will decrease {attribute}.",
        "Proposal {proposal} reduces {attribute}.",
    ),
    "has none": ("Proposal {proposal} has no effect on {attribute}.",),
    "has like": ("I like {attribute}.",),
    "has dislike": ("I dislike {attribute}.",),
    "has indifferent": ("I am indifferent to {attribute}.", "I don't care about {attribute}."),
    "lacks": (
        "I haven't seen the effect of proposal {proposal} on {attribute}.",
        "I don't know the effect of proposal {proposal} on {attribute}.",
    ),
    "asks attitude": ("What do you like and dislike?", "What matters to you?"),
    "asks attitude of": ("How do you feel about {attribute}?",),
    "proposes": ("I prefer proposal {proposal}.", "I think proposal {proposal} is best."),
}


def contrast(effects: Effects, goal: int, fact: Fact) -> tuple[bool, int, int]:
    """Whether an effect is the goal's, and how the two other proposals compare, the goal first.

    Each of those has the same effect (1), the opposite one (-1) or none (0).
    """
    p, a = fact
    others = sorted((q for q in range(3) if q != p), key=lambda q: q != goal)
    signs = [effects[p][a] * effects[q][a] for q in others]
    first, second = sorted(signs) if p == goal else signs
    return p == goal, first, second


def _case(own: Briefing, picture: Belief | None) -> list[list[Fact]]:
    """The facts to tell, message by message."""
    effects, goal = effects_of(own.known), own.favourite
    if picture is None or picture.unreadable:
        place = {fact: RULE_OF_THUMB.get(contrast(effects, goal, fact)) for fact in own.known}
        return [[fact for fact in place if place[fact] == message] for message in (1, 2, 3)]
    likes = []
    for name in own.attributes:
        estimate = picture.slots.get(name, Estimate())
        likeliest = max(estimate.probabilities, key=estimate.probabilities.__getitem__, default="")
        likes.append(SIGNS.get(estimate.value or likeliest, 0))
    facts = favourable(effects, goal, tuple(likes))
    return [[fact for fact in facts if not own.target or fact in own.target.hidden]]
