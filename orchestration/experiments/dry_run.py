"""`--dry-run`: the calls, tokens and money that an experiment's missing games would take."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field
from typing import Any

from minddial.agents.models.budget import Spent
from minddial.environments import World

from ..records.events import Called
from ..records.run import MANIFEST, Run
from ..records.settings import require_same
from ..reports.spending import Prices, cost, priced_as, unpriced_notes, usage
from ..reports.tables import ReportTable
from .experiment import Experiment, called_models
from .sample_prompts import Usage, has_own_code, sample_usage

_SAMPLE_GAMES = 4
_ENOUGH_TO_MEASURE = 5


@dataclass(frozen=True)
class Cost:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    money: float | None = 0.0
    """None if a model has no price."""

    def entries(self) -> list[str]:
        tokens = (_roughly(self.input_tokens), _roughly(self.output_tokens))
        return [f"{self.calls:,}", *tokens, "n/a" if self.money is None else f"{self.money:,.2f}"]

    def __add__(self, other: "Cost") -> "Cost":
        pairs = zip(astuple(self), astuple(other), strict=True)
        sums: list[Any] = [None if None in pair else sum(pair) for pair in pairs]
        return Cost(*sums)


@dataclass(frozen=True)
class Forecast:
    games: int
    """Those still to play."""
    expected: Cost
    at_turn_limit: Cost
    measured: bool = False
    """`expected` comes from games that the run already holds."""


@dataclass(frozen=True)
class DryRun:
    cells: Mapping[str, Forecast]
    notes: Sequence[str]

    @property
    def total(self) -> Forecast:
        cells = self.cells.values()
        return Forecast(
            sum(cell.games for cell in cells),
            sum((cell.expected for cell in cells), Cost()),
            sum((cell.at_turn_limit for cell in cells), Cost()),
            all(cell.measured for cell in cells),
        )

    def as_json(self) -> dict[str, Any]:
        cells = {label: asdict(cell) for label, cell in self.cells.items()}
        return asdict(self.total) | {"cells": cells, "notes": list(self.notes)}

    def table(self) -> ReportTable:
        total = self.total
        lines = [(label, cell.games, cell.expected) for label, cell in self.cells.items()]
        lines += [("All", total.games, total.expected)] * (len(lines) > 1)
        lines.append(("All, at the turn limit", total.games, total.at_turn_limit))
        rows = [[label, f"{games:,}", *cost.entries()] for label, games, cost in lines]
        headings = ["Cell", "Games to play", "Calls", "Input tokens", "Output tokens", "Cost"]
        return ReportTable("Dry run: no model was called", headings, rows, self.notes)


@dataclass
class _Stored:
    games: int = 0
    """Those of the games asked for."""
    usage: defaultdict[str, Spent] = field(default_factory=lambda: defaultdict(Spent))


async def estimate(experiment: Experiment) -> DryRun:
    cells: dict[str, Forecast] = {}
    for part in experiment.parts:
        cells |= await _forecasts(part)
    return DryRun(cells, _notes(experiment, cells))


async def _forecasts(experiment: Experiment) -> dict[str, Forecast]:
    stored, cells = _stored(experiment), {}
    prices = experiment.budget.prices
    for loaded in experiment.cells:
        held, scenarios = stored[loaded.cell.label], loaded.count(experiment.games)
        missing = loaded.asked(experiment.games) - held.games
        games = [
            await sample_usage(loaded, index) for index in range(min(_SAMPLE_GAMES, scenarios))
        ]
        # One move more than the turns, for the action that closes a game.
        usual = None if isinstance(loaded.task, World) else (loaded.cell.max_turns or 0) // 2 + 1
        usual = experiment.moves or usual
        expected = _cost((move for g in games for move in g[:usual]), missing / len(games), prices)
        longest = _cost((move for g in games for move in g), missing / len(games), prices)
        if measured := held.games >= _ENOUGH_TO_MEASURE:
            expected = _cost([held.usage], missing / held.games, prices)
        cells[loaded.cell.label] = Forecast(missing, expected, longest, measured)
    return cells


def _stored(experiment: Experiment) -> dict[str, _Stored]:
    loaded_cells = {loaded.cell.label: loaded for loaded in experiment.cells}
    stored = {label: _Stored() for label in loaded_cells}
    if experiment.folder is None or not (experiment.folder / MANIFEST).is_file():
        return stored
    run = Run(experiment.folder)
    for game in run.games():
        setup, loaded = game.setup, loaded_cells.get(game.setup.cell)
        if loaded and loaded.includes(setup, experiment.games):
            stored[setup.cell].games += 1
            for event in game.events:
                if isinstance(event, Called):
                    stored[setup.cell].usage[priced_as(event.model)] += usage(event)
    for label, held in stored.items():
        if held.games:
            old, new = run.manifest.cells[label].settings, loaded_cells[label].settings()
            require_same(run.folder, f"games of {label}", old, new)
    return stored


def _cost(usages: Iterable[Usage], scale: float, prices: Prices) -> Cost:
    by_model = defaultdict[str, Spent](Spent)
    for model, spent in (item for one in usages for item in one.items()):
        by_model[model] += spent
    total, money = sum(by_model.values(), Spent()), cost(by_model, prices)
    counts = (round(scale * n) for n in (total.calls, total.input_tokens, total.output_tokens))
    calls, input_tokens, output_tokens = counts
    return Cost(calls, input_tokens, output_tokens, money and scale * money)


def _roughly(count: int) -> str:
    for size, letter in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if count >= size:
            return f"{count / size:.1f}{letter}"
    return str(count)


def _notes(experiment: Experiment, cells: Mapping[str, Forecast]) -> list[str]:
    seatings = [seating for loaded in experiment.cells for seating in loaded.seatings]
    models = dict.fromkeys(model.name for seating in seatings for model in called_models(seating))
    notes = []
    if measured := sum(cell.measured for cell in cells.values()):
        notes.append(f"{measured} of {len(cells)} cells go by the games in {experiment.folder}.")
    if models:
        notes.append(
            "A cell with too few games to go by is taken to use half its turn limit, or all of it "
            "in a changing world. That figure, and the one at the limit, count a token for every "
            "three bytes of the real prompts, with no second tries and no reasoning tokens. For a "
            f"closer one, play {_ENOUGH_TO_MEASURE} games or more into the same folder first."
        )
    notes += unpriced_notes(models, experiment.budget.prices)
    if any(has_own_code(seating, role) for seating in seatings for role in ("mind", "speaker")):
        notes.append("Calls that your own minds, speakers or agents make are not foreseen.")
    return notes
