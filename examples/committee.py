"""A hidden profile: what all three members know favours one office, and the rest another."""

from dataclasses import dataclass

from minddial.environments import ActionForm, Score, Slot, Table, World

OFFICES = ("north", "south", "west")
MERITS = ("cheap", "quiet", "roomy", "central", "bright")


@dataclass(frozen=True)
class Dossier:
    best: str
    common: tuple[tuple[str, str], ...]
    private: tuple[tuple[str, str], ...]  # Two for each seat.


class Committee(World):
    name = "committee"
    seats = 3
    max_turns = 9
    max_words = 20
    whispers = True

    def generate(self, rng) -> Dossier:
        offices = zip(rng.sample(OFFICES, 3), (4, 3, 2), strict=True)
        best, favourite, last = ([(o, m) for m in rng.sample(MERITS, n)] for o, n in offices)
        return Dossier(best[0][0], tuple(favourite), tuple(rng.sample(best + last, 6)))

    def table(self, dossier, seat):
        return Table(["office", "merit"], sorted(dossier.common + dossier.private[seat::3]))

    def rules(self, table):
        return (
            f"You three choose an office: {', '.join(OFFICES)}. The best has the most merits, "
            "and each of you knows only some. After two rounds of talk, you vote in secret."
        )

    def slots(self, table):
        return [Slot("office", OFFICES, question="Which office has the most merits?")]

    def actions(self, table):
        return [ActionForm("vote", "vote for an office", self.slots(table), hidden=True)]

    def demands(self, view):
        talked = sum(played.seat == view.seat for played in view.history) >= 2
        return "It is time to vote." if talked else None

    def forbids(self, view, name):
        return None if self.demands(view) else "The vote comes after two rounds of talk."

    def next_seat(self, state):
        return range(3) if len(state.history) == 6 else super().next_seat(state)

    def ending(self, state):
        return "voted" if state.latest("vote") else None

    def score(self, state):
        votes = [vote["office"] for vote in state.latest("vote").values()]
        best = state.scenario.best
        return Score(votes.count(best) >= 2, f"The votes: {', '.join(votes)}.", f"It was {best}.")

    def solution(self, dossier, seat):
        return {"office": dossier.best}

    def redraw(self, dossier, seat, rng):
        facts, office = list(dossier.private), dossier.private[seat][0]
        facts[seat] = office, rng.choice([m for m in MERITS if (office, m) not in facts])
        return Dossier(dossier.best, dossier.common, tuple(facts))
