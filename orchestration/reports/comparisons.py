"""Which cell is compared with which, and how they differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from minddial.environments import InputError, Level
from minddial.environments.errors import unknown_name

from ..records.statistics import Difference, difference, holm
from .cell_results import CellResults, Column


@dataclass(frozen=True)
class Comparison:
    cell: CellResults
    baseline: CellResults
    column: Column
    difference: Difference
    adjusted_p: float | None


def pairs(
    cells: Sequence[CellResults], baseline: str | None
) -> list[tuple[CellResults, CellResults]]:
    """Each of one task's cells with the named baseline, or else with itself without a mind."""
    if baseline is None:
        return [(cell, twin) for cell in cells for twin in mindless_twins(cell, cells)]
    named = [cell for cell in cells if baseline.casefold() == cell.name.casefold()]
    named = named or [cell for cell in cells if baseline.casefold().rstrip("/") in _aliases(cell)]
    if len(named) > 1:
        names = ", ".join(cell.name for cell in named)
        raise InputError(f"The baseline '{baseline}' fits several cells. Choose from: {names}.")
    return [(cell, base) for base in named for cell in cells if cell is not base]


def require_known(baseline: str | None, cells: Sequence[CellResults]) -> None:
    if baseline is None:
        return
    if not any(baseline.casefold().rstrip("/") in _aliases(cell) for cell in cells):
        raise unknown_name("baseline", baseline, dict.fromkeys(cell.name for cell in cells))


def compare(paired: Sequence[tuple[CellResults, CellResults]]) -> list[Comparison]:
    """Every metric of every pair, with the p-values adjusted as one family."""
    found = []
    for cell, baseline in paired:
        for column in cell.columns:
            ours, theirs = cell.sample(column), baseline.sample(column)
            if ours and theirs and (gap := difference(ours, theirs)):
                found.append((cell, baseline, column, gap))
    adjusted = iter(holm([gap.p for *_, gap in found if gap.p is not None]))
    return [Comparison(*one, None if one[3].p is None else next(adjusted)) for one in found]


def mindless_twins(cell: CellResults, cells: Sequence[CellResults]) -> list[CellResults]:
    """The cells that differ only in that their first player has no mind, or all who are like it."""
    twins = [
        other
        for other in cells
        if cell.level != Level.NONE == other.level and other.conditions == cell.conditions
        if all(
            ours == theirs or (ours == cell.players[0] and _without_mind(ours, theirs))
            for ours, theirs in zip(cell.players, other.players, strict=False)
        )
    ]
    return [twin for twin in twins if twin.run == cell.run] or twins


def _without_mind(player: Mapping[str, JsonValue], twin: Mapping[str, JsonValue]) -> bool:
    # Settings that only the mind brought are gone too, such as prompts or the general player
    # version. They are known by their first word. A planner keeps its own player version.
    brought = {"prompts", "reader", "general"}
    brought |= set() if twin.get("speaker") == "planner" else {"player"}
    lost = {"level", "mind"} | (brought - {name.split()[0] for name in twin})
    kept = {name: value for name, value in player.items() if name.split()[0] not in lost}
    return kept | {"level": Level.NONE.value} == twin


def _aliases(cell: CellResults) -> set[str]:
    label = cell.stored.cell.label
    names = (cell.name, label, label.removeprefix(f"{cell.task}_"), cell.run)
    return {name.casefold() for name in names}
