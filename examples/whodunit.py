"""Two detectives pool their alibis to find the one suspect who has none."""

from dataclasses import dataclass

from minddial.environments import ActionForm, Score, Slot, Table, Task

SUSPECTS = ("butler", "chef", "doctor", "gardener", "maid", "pilot", "tutor")


@dataclass(frozen=True)
class Case:
    culprit: str
    alibis: tuple[tuple[str, ...], ...]


class Whodunit(Task):
    name = "whodunit"
    max_turns = 6

    def generate(self, rng) -> Case:
        culprit, *innocent = rng.sample(SUSPECTS, 7)
        return Case(culprit, (tuple(innocent[:3]), tuple(innocent[3:])))

    def table(self, case, seat):
        return Table(["has an alibi"], [[suspect] for suspect in case.alibis[seat]])

    def rules(self, table):
        return (
            f"One of these is the thief: {', '.join(SUSPECTS)}. You and your partner "
            "each know three alibis. You win if you both accuse the thief."
        )

    def slots(self, table):
        return [Slot("thief", SUSPECTS)]

    def actions(self, table):
        return [ActionForm("accuse", "name the thief", self.slots(table), hidden=True)]

    def ending(self, state):
        return "accused" if len(state.latest("accuse")) == 2 else None

    def score(self, state):
        culprit = state.scenario.culprit
        accused = [values["thief"] for values in state.latest("accuse").values()]
        return Score(accused == [culprit, culprit], best=f"It was the {culprit}.")

    def solution(self, case, seat):
        return {"thief": case.culprit}

    def redraw(self, case, seat, rng):
        kept = case.alibis[1 - seat]
        culprit, *new = rng.sample([name for name in SUSPECTS if name not in kept], 4)
        return Case(culprit, (kept, tuple(new)) if seat else (tuple(new), kept))
