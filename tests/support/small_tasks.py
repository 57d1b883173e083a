"""Small cooperative tasks of different shapes, on which the general mind was developed."""

from dataclasses import replace

from minddial.environments import ActionForm, Perception, Score, Slot, Table, Task, World


class Agreeing(Task):
    """Everybody enters the answer in secret."""

    def rules(self, table):
        return "Find the answer together. You win if you all enter it."

    def actions(self, table):
        return [ActionForm("enter", "enter the answer", self.slots(table), hidden=True)]

    def ending(self, state):
        return "entered" if len(state.latest("enter")) == self.seats else None

    def score(self, state):
        truths = [self.solution(state.scenario, seat) for seat in range(self.seats)]
        entered = state.latest("enter")
        texts = [{name: str(value) for name, value in truth.items()} for truth in truths]
        return Score([entered.get(seat) for seat in range(self.seats)] == texts)


class Purse(Agreeing):
    """Too many scenarios for a pool: the total of three numbers up to 60."""

    name, seats, max_turns = "purse", 3, 9

    def generate(self, rng) -> tuple[int, ...]:
        return tuple(rng.randint(1, 60) for _ in range(3))

    def table(self, coins, seat):
        return Table(["coins"], [[coins[seat]]])

    def slots(self, table):
        return [Slot("total", range(3, 181))]

    def solution(self, coins, seat):
        return {"total": sum(coins)}


class Dinner(Agreeing):
    """Keyed numbers, from a generator that draws again until one dish is best."""

    name, max_turns = "dinner", 8
    DISHES = ("curry", "pizza", "salad", "stew", "tacos")

    def generate(self, rng) -> tuple[tuple[int, ...], ...]:
        while True:
            scores = tuple(tuple(rng.randint(1, 9) for _ in self.DISHES) for _ in range(2))
            totals = list(map(sum, zip(*scores, strict=True)))
            if totals.count(max(totals)) == 1:
                return scores

    def table(self, scores, seat):
        return Table(["dish", "score"], list(zip(self.DISHES, scores[seat], strict=True)))

    def slots(self, table):
        return [Slot("dish", self.DISHES)]

    def solution(self, scores, seat):
        totals = dict(zip(self.DISHES, map(sum, zip(*scores, strict=True)), strict=True))
        return {"dish": max(totals, key=totals.get)}


class Cards(Agreeing):
    """Two slots by elimination, from hands of uneven size."""

    name, max_turns = "cards", 8
    TOOLS, ROOMS = ("rope", "spade", "wrench", "lamp"), ("study", "porch", "pantry", "loft")

    def generate(self, rng) -> tuple[tuple[str, ...], ...]:
        tool, room = rng.choice(self.TOOLS), rng.choice(self.ROOMS)
        rest = [card for card in self.TOOLS + self.ROOMS if card not in (tool, room)]
        rng.shuffle(rest)
        cut = rng.randint(1, 5)
        return (tool, room), tuple(rest[:cut]), tuple(rest[cut:])

    def table(self, deal, seat):
        return Table(["card"], [[card] for card in deal[seat + 1]])

    def slots(self, table):
        return [Slot("tool", self.TOOLS), Slot("room", self.ROOMS)]

    def solution(self, deal, seat):
        return {"tool": deal[0][0], "room": deal[0][1]}


class Swap(Agreeing):
    """Each seat looks for an answer of its own: the other's colour."""

    name = "swap"
    COLOURS = ("red", "green", "blue", "black")

    def generate(self, rng) -> tuple[str, str]:
        return rng.choice(self.COLOURS), rng.choice(self.COLOURS)

    def table(self, colours, seat):
        return Table(["hat"], [[colours[seat]]])

    def slots(self, table):
        return [Slot("other hat", self.COLOURS)]

    def solution(self, colours, seat):
        return {"other hat": colours[1 - seat]}


class Signed(Cards):
    """One seat proposes in the open, and the other must accept. A rejection loses."""

    name = "signed"

    def actions(self, table):
        return [
            ActionForm("propose", "propose the answer", self.slots(table)),
            ActionForm("reject", "reject the proposal", ends=True),
            ActionForm("accept", "accept the proposal", ends=True),
        ]

    def forbids(self, view, name):
        proposed = view.history and view.history[-1].action
        return None if name == "propose" or proposed else "Nothing is proposed."

    def ending(self, state):
        return "answered" if state.latest("accept") or state.latest("reject") else None

    def score(self, state):
        proposal = state.latest("accept") and state.history[-2].action.values
        return Score(proposal == self.solution(state.scenario, 0))


class Shell(World):
    """A world whose slot has no row: Bob shifts a pea, and Alice may be looking away."""

    name, max_turns = "shell", 4
    CUPS = ("left", "middle", "right")

    def generate(self, rng) -> tuple[int, bool]:
        return rng.randrange(3), rng.random() < 0.5

    def table(self, world, seat):
        return Table(["cup", "role"], [[self.CUPS[world[0]], ("finder", "shifter")[seat]]])

    def rules(self, table):
        return "The pea starts under your table's cup. You win if the finder lifts the right one."

    def slots(self, table):
        return [Slot("pea", self.CUPS)]

    def actions(self, table):
        if table.column("role")[0] == "finder":
            return [ActionForm("lift", "lift a cup", self.slots(table))]
        return [ActionForm("shift", "shift the pea", [Slot("steps", (0, 1, 2))])]

    def demands(self, view):
        return "Shift the pea." if view.seat == 1 and not view.history else None

    def forbids(self, view, name):
        return "Once only." if name == "shift" and view.history else None

    def next_seat(self, state):
        return 1 if len(state.history) < 2 else 1 - state.history[-1].seat

    def change(self, world, played):
        if played.action and played.action.name == "shift":
            return (world[0] + int(played.action.values["steps"])) % 3, world[1]
        return world

    def perceive(self, before, played, after, seat):
        seen = Perception()
        if played.action and played.action.name == "shift":
            watched = "Alice watches." if after[1] else "Alice looks away."
            return replace(seen, note=watched) if seat == 1 or after[1] else None
        return seen

    def ending(self, state):
        return "lifted" if state.latest("lift") else None

    def score(self, state):
        return Score(state.latest("lift").get(0) == self.solution(state.world, 0))

    def solution(self, world, seat):
        return {"pea": self.CUPS[world[0]]}
