"""A task's own measures come out the same fresh, resumed and reported, or are refused."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from minddial.environments import InputError, Metric, MindDialError
from minddial.environments.mutualfriend.task import MutualFriend
from minddial.orchestration import build_report, evaluate
from minddial.orchestration.records.totals import Totals


def measuring(measures, *declared):
    @dataclass(frozen=True)
    class Measuring(MutualFriend):
        metrics = declared

        def score(self, state):
            return replace(super().score(state), measures=measures())

    return Measuring()


def reported(run):
    (cell,) = build_report(run).as_json()["cells"]
    return {name: figure["value"] for name, figure in cell["metrics"].items()}


def test_yes_or_no_by_seat_has_one_scale_in_eval_and_report():
    task = measuring(lambda: {"polite": (True, False)})
    fresh, resumed = (evaluate(task, games=1, out="run")["polite"] for _ in range(2))
    assert fresh == resumed == [reported("run")[f"polite_{n}"] for n in (1, 2)]


@pytest.mark.parametrize("values", [(False, 4), (4, False)])
def test_a_number_that_is_sometimes_false_is_no_percentage(values):
    totals = Totals()
    for value in values:
        totals.add({"bonus": value})
    assert totals.figures()["bonus"] == 2


def test_a_ratio_of_a_measure_by_seat_is_by_seat():
    metrics = Metric("gain", "Gain"), Metric("rate", "Rate", "ratio", of=("gain", "cost"))
    task = measuring(lambda: {"gain": (2, 6), "cost": 4}, *metrics)
    assert evaluate(task, games=2, out="run")["rate"] == [0.5, 1.5]
    assert [reported("run")[f"rate_{n}"] for n in (1, 2)] == [0.5, 1.5]


@pytest.mark.parametrize(
    ("measures", "said"),
    [({"errors": 3}, "'errors'"), ({"spent": 3}, "'spent'"), ({"gain": (1, 2, 3)}, "by seat")],
)
def test_a_measure_that_would_be_misread_is_refused(measures, said):
    with pytest.raises(MindDialError, match=said):
        evaluate(measuring(lambda: measures), games=1)


def test_a_subclass_never_passes_for_the_built_in_task_whose_name_it_keeps():
    evaluate("mutualfriend", games=1, out="run")
    evaluate(MutualFriend(), games=1, out="run")
    with pytest.raises(InputError, match="task code"):
        evaluate(measuring(dict), games=2, out="run")


def test_a_key_in_a_tasks_failure_reaches_no_file(monkeypatch):
    def judge():
        raise RuntimeError("The judge refused the key made-up-0123456789")

    monkeypatch.setenv("JUDGE_API_KEY", "made-up-0123456789")
    with pytest.raises(MindDialError, match="The judge refused") as stopped:
        evaluate(measuring(judge), games=1, out="run")
    assert "0123456789" not in f"{stopped.value} {Path('run/unfinished.jsonl').read_text()}"
