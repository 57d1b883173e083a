"""The games of a scorecard: three runs that are played in turn, on one budget."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from minddial.agents.models.budget import Budget
from minddial.agents.seating import Seating
from minddial.agents.specs import MODEL_SETTINGS, SeatSpec
from minddial.environments import InputError, Level, World, load_task

from ..experiments.experiment import Experiment, require_playable
from ..experiments.grid import spec_label
from ..game.arguments import CellArguments
from ..game.loaded_cell import LoadedCell
from ..game.paths import placed_spec
from ..records.cell import Cell
from ..records.events import Observer
from ..running.batch import Keep
from ..running.evaluation import Evaluation, Resources
from ..running.playing import store_for
from . import suite as names
from .edits import ForkCell
from .oracle import OracleCell
from .suite import Suite, label_of, require_same_suite, shipped_suite, store_suite

_MOVES_OF_A_FORK = 4


class StagedEvaluation(Evaluation):
    """Evaluations that share a pool of models, played one after another and counted as one."""

    def __init__(self, stages: Sequence[Evaluation]) -> None:
        self._stages = stages
        self.pool, self.folder = stages[0].pool, stages[0].folder
        self.summaries = {label: one for stage in stages for label, one in stage.summaries.items()}
        self.total = sum(stage.total for stage in stages)
        self.resumed = sum(stage.resumed for stage in stages)
        self.last_error = ""

    def counts(self, label: str | None = None) -> dict[str, int]:
        counts = Counter[str]()
        for stage in self._stages:
            if label is None or label in stage.summaries:
                counts.update(stage.counts(label))
        return dict(counts)

    async def play(
        self, resources: Resources, observers: Sequence[Observer] = (), on_game: Keep | None = None
    ) -> None:
        for stage in self._stages:
            await stage.play(resources, observers, on_game)
            self.last_error = stage.last_error or self.last_error
            # No worker can set up an oracle or a fork.
            resources = Resources(resources.concurrency)


@dataclass(frozen=True, kw_only=True)
class ScorecardExperiment(Experiment):
    suite: Suite
    stages: Sequence[Experiment]

    @property
    def parts(self) -> Sequence[Experiment]:
        return self.stages

    @contextmanager
    def open(self, resources: Resources) -> Iterator[Evaluation]:
        with ExitStack() as stack:
            stages = [first := stack.enter_context(self.stages[0].open(resources))]
            store_suite(first.folder, self.suite)
            for part in self.stages[1:]:
                store = stack.enter_context(store_for(part.cells, part.folder, part.games))
                stages.append(Evaluation(part.cells, part.games, store, first.pool))
            yield StagedEvaluation(stages)

    def result(self, evaluation: Evaluation) -> dict[str, Any]:
        from .report import Scorecard  # It brings SciPy, which is slow to import.

        return super().result(evaluation) | {"scorecard": Scorecard(evaluation.folder).as_json()}


def prepare_scorecard(
    arguments: CellArguments, games: int | None, out: str | Path | None, budget: Budget
) -> Experiment:
    """Loads the suite's cells for one agent, as `prepare` does for a grid. It writes nothing."""
    suite = shipped_suite()
    _require_only_an_agent(arguments)
    agent = placed_spec(Path(), arguments.agent_spec or names.PLANNER)
    folder = Path(out or Path("runs", f"{suite.name}-{spec_label(agent)}")).expanduser()
    require_same_suite(folder, suite)
    games = suite.games if games is None else int(games)
    played, oracles, forks = list[LoadedCell](), list[LoadedCell](), list[LoadedCell]()
    for name, entry in suite.tasks.items():
        task = load_task(name)
        rotates = not (isinstance(task, World) and task.fixed_roles)
        common = Cell(name, agent=names.PLANNER, seed=suite.seed, balanced=rotates)
        seating = Seating(task, agent.text(), objects=arguments.objects)
        cells: dict[str, LoadedCell] = {}
        for condition, spec in _conditions(seating).items():
            cell = replace(common, seats=(spec.text(),), label=label_of(name, condition))
            kind = OracleCell if condition == names.ORACLE else LoadedCell
            cells[condition] = kind(cell, task, None, arguments.objects)
            (oracles if kind is OracleCell else played).append(cells[condition])
        if entry.forked and seating.level.has_first and names.ORACLE in cells:
            forks += [ForkCell(cells[names.AGENT], folder, edited) for edited in (False, True)]
    main = Experiment(played, games, budget, folder, is_grid=True)
    stages = [
        main,
        replace(main, cells=oracles, folder=folder / names.ORACLE_FOLDER),
        replace(main, cells=forks, folder=folder / names.FORKS_FOLDER, moves=_MOVES_OF_A_FORK),
    ]
    stages = [stage for stage in stages if stage.cells]
    experiment = ScorecardExperiment(
        [*played, *oracles, *forks], games, budget, folder, True, suite=suite, stages=stages
    )
    require_playable(experiment)
    return experiment


def _require_only_an_agent(arguments: CellArguments) -> None:
    given = {
        "--seat": arguments.seat_specs or None,
        "--seed": arguments.seed,
        "--max-turns": arguments.max_turns,
        "--data": arguments.data,
        "--option": arguments.options or None,
    }
    for flag, value in given.items():
        if value is not None:
            raise InputError(
                f"The scorecard takes no {flag}, since its games are fixed. Name the player with "
                "--agent, or write a grid of your own."
            )


def _conditions(seating: Seating) -> Mapping[str, SeatSpec]:
    """The first player of each of a task's cells. The oracle later replaces its cell's mind."""
    spec, thinks = seating.spec, seating.level is not Level.NONE
    conditions = {names.AGENT: spec}
    if thinks:
        conditions[names.NO_BELIEFS] = SeatSpec(spec.speaker, {**spec.keys, "level": "none"})
    conditions[names.PLANNER] = SeatSpec(names.PLANNER)
    # With calls=one, no belief can be put between the mind and the speaker.
    if seating.settings.get("calls") != "one":
        backends = {model.backend for role, model in seating.models.items() if role != "mind"}
        keys = {
            key: value
            for key, value in spec.keys.items()
            if not key.startswith("mind.")
            if key not in MODEL_SETTINGS or backends.intersection(MODEL_SETTINGS[key].backends)
        }
        keys |= {"mind": "bayes", "level": str(seating.level if thinks else Level.BOTH)}
        conditions[names.ORACLE] = SeatSpec(spec.speaker, keys)
    return conditions
