"""What the benchmarks of reviewers and persuasion share: a timed run, and a figure's interval."""

from tempfile import TemporaryDirectory
from time import process_time

from minddial.orchestration import Run, evaluate, play
from minddial.orchestration.records.statistics import interval, simple_sample


def timed_games(task, seats, **settings):
    """The games of a run in this process, in order, and their CPU time a move in words."""
    play(task, seats)  # Imports and caches are not a cost of each turn.
    with TemporaryDirectory() as folder:
        start = process_time()
        result = evaluate(task, seats, out=f"{folder}/run", workers=1, **settings)
        seconds = process_time() - start
        games = sorted(Run(f"{folder}/run").games(), key=lambda game: game.setup.index)
    assert not result["errors"]
    return (
        games,
        f"{1000 * seconds / sum(len(game.history) for game in games):.0f} ms of CPU a move",
    )


def figure(values, bounds=(0, 100)):
    """A mean with its 95% interval."""
    sample = simple_sample(values, bounds)
    low, high = interval(sample)
    return f"{sample.value:.1f} [{low:.1f}, {high:.1f}]"
