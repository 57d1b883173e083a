"""The general mind and planner in self-play: wins, calibration, CPU, and the second order's gain.

    python benchmarks/general_mind.py [TASK …] [--games 200] [--levels both first]

With no task, it plays the tutorial's tasks, the scaffold's, the examples, and those of
`unseen_tasks.py`. A task may have options, as in house,seats=3. CPU is for one move's mind and
planner together. The calibration error is that of the report: over every slot's likeliest value.
"""

import argparse
import runpy
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np

from minddial.environments import Level, Task, load_task
from minddial.environments.general.defaults import strategy_of, tracker_of
from minddial.environments.scaffold import write_task
from minddial.orchestration import Run, build_report, evaluate
from minddial.orchestration.records.statistics import difference, interval, mean_sample

HERE = Path(__file__).resolve().parent
TIMED_GAMES = 20


def default_tasks(folder):
    examples = [
        HERE.parent / "examples" / f"{n}.py" for n in ("whodunit", "key_and_basket", "committee")
    ]
    yield from (load_task(str(path)) for path in (*examples, write_task("scaffold", folder)[0]))
    for kind in runpy.run_path(str(HERE / "unseen_tasks.py")).values():
        if isinstance(kind, type) and issubclass(kind, Task) and hasattr(kind, "name"):
            yield load_task(f"{HERE / 'unseen_tasks.py'}:{kind.__name__}")


def named_task(text):
    name, *options = text.split(",")
    return load_task(name, dict(option.split("=") for option in options))


def cpu(task):
    """The seconds before the first move can be made, and the milliseconds of each later one."""
    start, times = time.process_time(), []
    strategy, tracker = strategy_of(task), tracker_of(task)
    for seed in range(TIMED_GAMES):
        rng = Random(f"timing {seed}")
        state = task.start(task.generate(rng))
        while not state.reason:
            view = task.view(state, state.seat)
            move = strategy.move(view, tracker.beliefs(view, Level.BOTH), rng)
            times.append(time.process_time() - start)
            state = task.step(state, move)
            start = time.process_time()
    return times[0], 1000 * np.mean(times[1:])


def shown(value, limits):
    return f"{value:.1f} ({limits[0]:.1f} to {limits[1]:.1f})"


def measure(task, games, levels, folder):
    before, each = cpu(task)
    print(f"{task.name}, {task.seats} seats: {before:.1f} s to start, {each:.1f} ms a move")
    samples = {}
    for level in levels:
        out = tempfile.mkdtemp(dir=folder)
        result = evaluate(task, agent=f"planner,level={level}", games=games, out=out, workers=1)
        won = sorted((g.setup.index, 100.0 * g.outcome.score.success) for g in Run(out).games())
        samples[level] = mean_sample(*map(np.array, zip(*won, strict=True)), (0, 100))
        marks = build_report([out]).as_json()["cells"][0]["marks"]
        errors = {n: m["value"] for n, m in marks.items() if "calibration" in n and m}
        print(
            f"  {level}: won {shown(result['success'], interval(samples[level]))}, "
            f"{result['turns']:.1f} turns, {', '.join(f'{n} {e:.3f}' for n, e in errors.items())}"
        )
    for level in levels[1:]:
        gain = difference(samples[levels[0]], samples[level])
        print(f"  {levels[0]} over {level}: {shown(gain.value, gain.interval)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--levels", nargs="+", default=["both"], choices=list(Level))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for task in map(named_task, args.tasks) if args.tasks else default_tasks(Path(folder)):
            measure(task, args.games, args.levels, folder)


if __name__ == "__main__":
    main()
