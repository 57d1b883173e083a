"""A MutualFriend teacher whose every word a small model can find in its input, and its partners.

The planner weighs each question by what its answer would teach, and has many phrases. A small
student cannot see why it chose one, and learns to make things up. Seat these as `plain.py:Plain`.
"""

from minddial.environments import Move

PHRASES = {
    "Name": "is called {}",
    "School": "attended {}",
    "Major": "studied {}",
    "Company": "works at {}",
    "Hobby": "likes {}",
    "Time Preference": "prefers the {}",
    "Location Preference": "prefers {} places",
}


class Plain:
    """Answers the partner from its table, and then asks about its mind's likeliest row."""

    def __init__(self, task):
        self.reader = task.reader()

    async def speak(self, turn, beliefs):
        view = turn.view
        select, chances = view.form("select"), beliefs.posteriors["rows"]
        likeliest = max(chances, key=chances.get).split("|")
        raised = self.raised(view)
        found = [rows[0] for values in raised if (rows := whole_rows(view.table, values))]
        if not view.may_speak:
            return Move(action=select.pick(found[0] if found else likeliest))
        if found:
            return Move(f"Yes! I pick {', '.join(found[0])}.", select.pick(found[0]))
        answers = [answer(view.table, values) for values in raised]
        return Move(" ".join([*answers, self.question(turn, likeliest)]))

    def raised(self, view):
        """The values of each question in the last utterance, or else of each statement."""
        if not (view.history and view.history[-1].utterance):
            return []
        claims = [c for c in self.reader.claims(view, len(view.history) - 1) if c.values]
        asked = [c for c in claims if c.kind == "asks"]
        named = asked or [c for c in claims if c.kind in ("has", "proposes", "accepts")]
        return list({frozenset(c.values.items()): c.values for c in named}.values())

    def question(self, turn, row):
        # A bare list is copied whole. In a sentence, the student drops or mislabels a value.
        return f"Do you know this one: {', '.join(row)}?"


class Curious(Plain):
    """A partner who often asks about only one or two values, as people do."""

    def question(self, turn, row):
        rng, table = turn.rng, turn.view.table
        if rng.random() < 0.4:
            return f"Do you know {described(table, row)}?"
        cells = list(zip(table.columns, rng.choice(table.rows), strict=True))
        asked = [PHRASES[name].format(v) for name, v in rng.sample(cells, rng.choice((1, 1, 2)))]
        opening = rng.choice(("Do you have anyone who", "Anybody who", "How about a friend who"))
        return f"{opening} {' and '.join(asked)}?"


def whole_rows(table, values):
    return table.matching(values) if len(values) == len(table.columns) else ()


def described(table, row):
    *most, last = (PHRASES[name].format(v) for name, v in zip(table.columns, row, strict=True))
    return f"someone who {', '.join(most)} and {last}"


def answer(table, values):
    if rows := table.matching(values):
        return f"I have {len(rows)} like that."
    named = [(values[name], table.column(name)) for name in table.columns if name in values]
    has = " and ".join(value for value, column in named if value in column)
    lacks = " or ".join(value for value, column in named if value not in column)
    if not lacks:
        return "Not that combination."
    return f"I have {has}, but no {lacks}." if has else f"No {lacks} here."
