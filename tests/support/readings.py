"""Tables of utterances and the claims that they make, for the tests of readers."""

import pytest


def shown(claim):
    """A claim in brief: its kind and values, then any columns, count, grade and addressee."""
    parts = [claim.kind, *sorted(claim.values.values()), *(f"?{name}" for name in claim.columns)]
    parts += [f"x{claim.count}"] * (claim.count is not None)
    parts += [f"~{claim.grade:g}" for _ in range(claim.grade is not None)]
    return " ".join(parts + [f">{claim.to}"] * (claim.to is not None))


def cases(table):
    """Each line is a shape, the lines of a dialogue, and after `=>` the claims of the last."""
    rows = [line.strip().rpartition("=>") for line in table.strip().splitlines()]
    return [
        pytest.param(said.strip().split(" | "), meant.strip(), id=said) for said, _, meant in rows
    ]
