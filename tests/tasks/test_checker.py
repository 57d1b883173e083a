"""Each check is proved by a task that is broken in just that way."""

import asyncio
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from minddial.environments import (
    Belief,
    Beliefs,
    IllegalMove,
    InputError,
    Metric,
    Move,
    Score,
    Slot,
    Table,
    Task,
    load_task,
)
from minddial.orchestration.checking import check_task, run_checks
from support.data import ROOT

SOUND = ROOT / "examples" / "whodunit.py"
Sound = type(load_task(str(SOUND)))


def result(kind, name):
    return next(check for check in run_checks(kind(), games=6) if check.name == name)


def failure(kind, name, pattern):
    check = result(kind, name)
    assert check.status == "failed", check
    assert re.search(pattern, check.detail), check.detail
    assert f"seed {check.seed}, turn {check.turn}" in str(check)
    return check


class Remembers(Sound):
    """It keeps the scenario on itself, which is how a hook that gets only a view can leak."""

    def start(self, case, *arguments, **options):
        self.case = case
        return super().start(case, *arguments, **options)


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


def test_a_table_that_holds_the_partners_secret():
    class Leaks(Sound):
        def table(self, case, seat):
            return Table(["mine", "theirs"], zip(*case.alibis, strict=True))

    failure(Leaks, "private secrets", "Alice's secret, and Bob can tell from the table")


def test_rules_that_name_the_secret():
    class Leaks(Remembers):
        def rules(self, table):
            return f"Watch the {self.case.culprit}."

    failure(Leaks, "private secrets", "rules text: «Watch the")


def test_slots_whose_order_gives_the_secret_away():
    class Leaks(Remembers):
        def slots(self, table):
            return [Slot("thief", [self.case.culprit, *super().slots(table)[0].values])]

    failure(Leaks, "private secrets", "from the slots")


def test_legal_actions_that_depend_on_the_secret_late_in_a_game():
    class Leaks(Remembers):
        def forbids(self, view, name):
            return "Wait." if view.turns == 4 and self.case.culprit < "h" else None

    assert failure(Leaks, "private secrets", "legal actions").turn == 4


def test_an_error_message_that_gives_the_secret_away():
    class Leaks(Remembers):
        def objects(self, view, action):
            cleared = action.values["thief"] in self.case.alibis[1 - view.seat]
            return "Your partner knows of an alibi." if cleared else None

    failure(Leaks, "private secrets", "error message for /accuse.*Your partner knows")


def test_a_tracker_that_peeks():
    class Leaks(Remembers):
        def tracker(self):
            return self

        def beliefs(self, view, level):
            return Beliefs(Belief.of({"thief": self.case.culprit}))

    failure(Leaks, "private secrets", "from the beliefs")


def test_feedback_may_depend_on_a_secret_but_only_its_seat_may_hear_it():
    class Tells(Sound):
        def feedback(self, state):
            return f"It was the {state.scenario.culprit}."

    class Overheard(Tells):
        def view(self, state, seat):
            view = super().view(state, seat)
            pairs = zip(view.history, state.history, strict=True)
            return replace(view, history=tuple(replace(a, feedback=b.feedback) for a, b in pairs))

    assert result(Tells, "private secrets").status == "passed"
    failure(Overheard, "private secrets", "from the feedback")


def test_a_hidden_action_that_shows_in_the_history():
    class Leaks(Sound):
        def view(self, state, seat):
            return replace(super().view(state, seat), history=state.history)

    failure(Leaks, "hidden actions", "hidden action was changed.*from the history")


def test_a_hidden_action_that_shows_in_the_legal_actions():
    class Leaks(Sound):
        def view(self, state, seat):
            return replace(super().view(state, seat), must_act=1 - seat in state.latest("accuse"))

    failure(Leaks, "hidden actions", "hidden action was dropped.*legal actions")


def test_a_seat_that_knows_nothing_needs_no_redraw():
    class OneSided(Sound):
        def table(self, case, seat):
            return Table(["thief"], [] if seat else [[case.culprit]])

        def redraw(self, case, seat, rng):
            return None if seat else self.generate(rng)

    assert result(OneSided, "private secrets").status == "passed"


@pytest.mark.parametrize(
    "redraw",
    [
        Task.redraw,
        lambda self, case, seat, rng: case,
        lambda self, case, seat, rng: replace(case, culprit="cat"),
    ],
)
def test_without_a_redraw_privacy_is_said_to_be_unchecked(redraw):
    class Bare(Sound):
        solution = Task.solution

    Bare.redraw = redraw
    with pytest.warns(UserWarning) as caught:
        check_task(Bare(), games=2)
    said = [str(warning.message) for warning in caught]
    assert any(re.match(r"private secrets: unchecked.*redraw\(\)", line) for line in said)
    assert any(line.startswith("solution: unchecked") for line in said)
