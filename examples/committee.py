"""A hidden profile: what all three members know favours one candidate, and the rest another."""

from dataclasses import dataclass

from minddial.environments import ActionForm, Score, Slot, Table, World

CANDIDATES = ("north", "south", "west")
MERITS = ("cheap", "quiet", "roomy", "central", "bright")


@dataclass(frozen=True)
class Dossier:
    best: str
    common: tuple[tuple[str, str], ...]
    private: tuple[tuple[str, str], ...]


class Committee(World):
    name = "committee"
    seats = 3
    max_turns = 9
    max_words = 20
    whispers = True

    def generate(self, rng) -> Dossier:
        best, favourite = rng.sample(CANDIDATES, 2)
        common = tuple((favourite, merit) for merit in rng.sample(MERITS, 2))
        return Dossier(best, common, tuple((best, merit) for merit in rng.sample(MERITS, 3)))

    def table(self, dossier, seat):
        return Table(["office", "merit"], sorted([*dossier.common, dossier.private[seat]]))

    def rules(self, table):
        return (
            f"You three choose an office: {', '.join(CANDIDATES)}. The best has the most merits, "
            "and each of you knows only some. After two rounds of talk, you vote in secret."
        )

    def slots(self, table):
        return [Slot("office", CANDIDATES, question="Which office has the most merits?")]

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
        merit = rng.choice([m for m in MERITS if (dossier.best, m) not in dossier.private])
        private = (*dossier.private[:seat], (dossier.best, merit), *dossier.private[seat + 1 :])
        return Dossier(dossier.best, dossier.common, private)
