"""Each check is proved by a task that is broken in just that way."""

import asyncio
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from minddial.environments import (
    IllegalMove,
    InputError,
    Metric,
    Move,
    Score,
    Slot,
    load_task,
)
from minddial.orchestration.checking import check_task, run_checks
from support.checking import SOUND, Sound, failure


def test_a_sound_task_passes_every_check_even_inside_an_event_loop():
    async def notebook():
        return check_task(SOUND, games=6)

    assert {check.status for check in asyncio.run(notebook())} == {"passed"}


def test_a_failure_is_an_assertion_with_the_seed_the_turn_and_the_place():
    class Crashes(Sound):
        def ending(self, state):
            return {}["oops"] if state.turns == 2 else None

    with pytest.raises(AssertionError, match=r"seed 5, turn 1\. .*KeyError.*test_checker.py, line"):
        check_task(Crashes(), seed=5)


def test_no_games_is_not_a_pass():
    with pytest.raises(InputError, match="from 1"):
        check_task(SOUND, games=0)


def test_a_game_that_never_ends():
    class Endless(Sound):
        def step(self, state, move):
            return replace(super().step(state, move), reason=None)

    failure(Endless, "games end", "not over after")


def test_a_seat_with_no_legal_move():
    class Stuck(Sound):
        def demands(self, view):
            return "Accuse!" if view.turns == 3 else None

        def forbids(self, view, name):
            return "Never."

    assert failure(Stuck, "games end", "no legal move.*Accuse!").turn == 3


def test_an_action_that_promises_an_end_and_brings_none():
    class Promises(Sound):
        def actions(self, table):
            return [replace(form, ends=True) for form in super().actions(table)]

    failure(Promises, "games end", "'accuse' has ends=True")


def test_a_strategy_that_makes_an_illegal_move():
    class Mute(Sound):
        def strategy(self):
            return self

        def move(self, view, beliefs, rng):
            return Move()

    failure(Mute, "games end", "needs an utterance")


def test_a_misspelled_hook():
    class Typo(Sound):
        def forbid(self, view, name):
            return "Not yet."

    failure(Typo, "declarations", "'forbid'. Did you mean 'forbids'")


@pytest.mark.parametrize("value", ["Unknown", "cook|chef"])
def test_a_value_that_no_model_could_answer(value):
    class Unsayable(Sound):
        def slots(self, table):
            return [Slot("thief", [value, *super().slots(table)[0].values])]

    failure(Unsayable, "declarations", re.escape(f"'{value}'"))


def test_a_turn_limit_that_is_ignored():
    class Lenient(Sound):
        def start(self, case, max_turns=None, opener=0):
            return super().start(case, None, opener)

    failure(Lenient, "turn limit", "limit of 1 turns.*after 6")


def test_a_score_that_expects_everybody_to_have_acted():
    class Hasty(Sound):
        def score(self, state):
            return Score(state.latest("accuse")[0]["thief"] == state.scenario.culprit)

    failure(Hasty, "scores", "KeyError")


def test_a_score_that_rewards_doing_nothing():
    class Vacuous(Sound):
        def score(self, state):
            accused = state.latest("accuse").values()
            return Score(all(values["thief"] == state.scenario.culprit for values in accused))

    failure(Vacuous, "scores", "forfeit would count as a success")


@pytest.mark.parametrize(
    ("measures", "pattern"),
    [
        ({"gain": float("nan")}, "is nan"),
        ({"gain": (1, 2, 3)}, "each seat"),
        ({}, "needs"),
        ({"turns": 1}, "cannot be called"),
    ],
)
def test_measures_that_cannot_be_added_up(measures, pattern):
    class Measured(Sound):
        metrics = (Metric("gain", "Gain"),)

        def score(self, state):
            return Score(False, measures=measures)

    failure(Measured, "scores", pattern)


def test_a_scenario_from_the_global_generator():
    class Unseeded(Sound):
        def generate(self, rng):
            return super().generate(random)

    failure(Unseeded, "determinism", "unequal scenarios")


def test_chance_in_the_middle_of_a_game():
    class Noisy(Sound):
        def feedback(self, state):
            return f"You hear {random.random()}."

    failure(Noisy, "determinism", "feedback")


def test_a_score_from_the_last_scenario_generated():
    class Forgetful(Sound):
        def generate(self, rng):
            self.case = super().generate(rng)
            return self.case

        def score(self, state):
            return super().score(replace(state, scenario=self.case))

    failure(Forgetful, "determinism", "the score")


def test_a_scenario_that_is_changed_by_play():
    class Shuffles(Sound):
        def generate(self, rng):
            case = super().generate(rng)
            return replace(case, alibis=[list(alibis) for alibis in case.alibis])

        def ending(self, state):
            if state.turns == 2:
                state.scenario.alibis[0].append("cat")
            return super().ending(state)

    assert failure(Shuffles, "determinism", "Playing changed the scenario.*cat").turn == 2


def test_a_draw_from_a_set_differs_between_processes():
    source = SOUND.read_text().replace("sample(SUSPECTS, 7)", "sample(list(set(SUSPECTS)), 7)")
    Path("hashed.py").write_text(source)
    checks = run_checks(load_task("hashed.py"), games=3)
    assert [check.name for check in checks if check.status != "passed"] == ["other processes"]
    assert "Sort a set" in next(check.detail for check in checks if check.status == "failed")


def test_an_illegal_move_that_is_accepted():
    class Forgiving(Sound):
        def step(self, state, move):
            unknown = move.action and move.action.name != "accuse"
            return super().step(state, Move(move.utterance) if unknown else move)

    failure(Forgiving, "illegal moves", "no such action.*was accepted")


def test_an_illegal_move_that_leaves_a_mark():
    class Strikes(Sound):
        def start(self, *arguments, **options):
            self.struck = False
            return super().start(*arguments, **options)

        def step(self, state, move):
            try:
                return super().step(state, move)
            except IllegalMove:
                self.struck = True
                raise

        def forbids(self, view, name):
            return "You had your chance." if self.struck else None

    failure(Strikes, "illegal moves", "changed Alice's legal actions")


def test_a_scenario_that_comes_back_changed():
    @dataclass(frozen=True)
    class Loose:
        culprit: str
        alibis: object

    class Untyped(Sound):
        def generate(self, rng):
            return Loose(**vars(super().generate(rng)))

    failure(Untyped, "saved scenarios", "Saving changed the scenario")


def test_a_record_that_does_not_load():
    class Numeric(Sound):
        def score(self, state):
            return Score(False, summary=7)

    failure(Numeric, "saved records", "summary is 7")


@pytest.mark.parametrize(
    ("truth", "pattern"), [({"thief": "cat"}, "'cat', which Alice cannot"), ({"who": "x"}, "who")]
)
def test_a_solution_that_does_not_fit_the_slots(truth, pattern):
    class Misfit(Sound):
        def solution(self, case, seat):
            return truth

    failure(Misfit, "solution", pattern)


def test_a_solution_that_never_wins():
    class Unwinnable(Sound):
        def score(self, state):
            return Score(state.latest("accuse").get(0) == state.scenario.culprit)

    failure(Unwinnable, "solution", "entered the solution.*no success")
