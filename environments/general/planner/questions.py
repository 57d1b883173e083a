"""Choosing the question whose answer would most change the asker's belief."""

from collections import defaultdict
from collections.abc import Sequence

from ...claims import Claim
from ...view import View
from ..reader.schema import Schema
from ..tracker.pool import Imagined

_MOST_SCENARIOS = 400


def best_question(
    view: View, schema: Schema, worlds: Sequence[tuple[Imagined, float]], asked: Sequence[Claim]
) -> Claim:
    """A question about one row of another seat's, or else the open one: "What do you have?"."""
    worlds = worlds[:: 1 + len(worlds) // _MOST_SCENARIOS]
    total = sum(weight for _, weight in worlds)
    prior: defaultdict[str, float] = defaultdict(float)
    # By question and reply, the chance of that reply together with each solution.
    joint: dict[Claim, dict[object, defaultdict[str, float]]] = {}
    for world, weight in worlds:
        solution = repr(world.solutions[view.seat])
        prior[solution] += weight / total
        for seat in view.others:
            table, to = world.tables[seat], seat if len(view.others) > 1 else None
            for row in table.rows:
                values = {c: v for c, v in zip(table.columns, row, strict=True) if v}
                question = Claim("asks", values, to=to)
                if len(values) > 1 or (values and len(table.rows) == 1):
                    *key, last = values
                    columns = () if len(key) == 1 and not schema.keys(last) else (last,)
                    question = Claim("asks", {c: values[c] for c in key}, columns, to=to)
                replies = joint.setdefault(question, {})
                replies.setdefault(row, defaultdict(float))[solution] += weight / total

    def gain(question: Claim) -> float:
        return sum(
            abs(chances[solution] - sum(chances.values()) * chance)
            for chances in joint[question].values()
            for solution, chance in prior.items()
        )

    best = max((question for question in joint if question not in asked), key=gain, default=None)
    return best if best and gain(best) > 1e-6 else Claim("asks")
