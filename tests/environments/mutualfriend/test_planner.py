from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.environments import Belief, Beliefs, Estimate, Level, Move, Played
from minddial.environments.mutualfriend.disclosure import named
from minddial.environments.mutualfriend.planner.wording import REMARKS
from minddial.environments.mutualfriend.scenarios import Scenario

OMAR = ("Omar", "Glenrock State University", "Swimming", "evening")
ASKED = "A: Do you know Omar, who went to Glenrock State, likes Swimming and prefers evening?"
DESCRIBED = "do you have omar gsu swimming night?"


@pytest.fixture
def answer(task, after):
    def move(*lines, level=Level.BOTH, seed=0):
        view = after(*lines)
        return task.strategy().move(view, task.tracker().beliefs(view, level), Random(seed))

    return move


@pytest.fixture
def reply(task):
    """Bob makes a move, and the planner makes Alice's."""

    def exchange(state, text="", row=None):
        action = row and task.view(state, 1).form("select").pick(row)
        state = task.step(state, Move(text, action))
        if state.reason:
            return state
        view = task.view(state, 0)
        beliefs = task.tracker().beliefs(view, Level.BOTH)
        return task.step(state, task.strategy().move(view, beliefs, Random(0)))

    return exchange


@pytest.fixture
def opened(task, scenario):
    return lambda line="Hi": task.step(task.start(scenario), Move(line.removeprefix("A: ")))


def selection(move):
    return move.action and tuple(move.action.values.values())


def test_two_planners_win_quickly_without_reading_their_tables_aloud(task, play):
    games = [play(task.generate(Random(seed)))[-1][0] for seed in range(60)]
    for state in games:
        score = task.score(state)
        assert score.success
        assert score.measures["max_new_values"] <= len(state.scenario.columns)
    assert sum(state.turns for state in games) / len(games) <= 5.5


def test_without_beliefs_it_still_plays_but_takes_longer(task, play):
    scenarios = [task.generate(Random(seed)) for seed in range(40)]
    none, both = ([play(s, level)[-1][0] for s in scenarios] for level in (Level.NONE, Level.BOTH))
    assert sum(task.score(state).success for state in none) > 30
    assert sum(state.turns for state in none) > 1.15 * sum(state.turns for state in both)


def test_only_beliefs_carry_anything_from_before_the_last_exchange(answer):
    last = ("A: Any Chess?", "no")
    talks = [("A: Hi", f"all of mine are called {name}", *last) for name in ("omar", "mark")]
    for seed in range(5):
        assert len({answer(*talk, level=Level.NONE, seed=seed).utterance for talk in talks}) == 1
    assert "Omar" in answer(*talks[0], level=Level.FIRST).utterance
    assert "Mark" in answer(*talks[1], level=Level.FIRST).utterance


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("any priyas?", ["2 named Priya"]),
        ("anyone into zumba", ["zumba"]),
        ("morning or afternoon?", ["3 who prefer the morning", "no afternoon"]),
        ("does your priya play chess", ["1 like that"]),
        ("does your omar play chess", ["No, not"]),
        ("how many friends do you have?", ["6 long"]),
        ("where did your julie go to school?", ["Kestrel University"]),
        ("what schools do u have", ["Kestrel University", "Glenrock State University"]),
        ("are you a bot?", ["program"]),
    ],
)
def test_at_every_level_it_answers_what_it_was_asked(answer, level, question, words):
    utterance = answer("A: Hi", question, level=level).utterance
    assert [word for word in words if word not in utterance] == []


@pytest.mark.parametrize("level", Level)
@pytest.mark.parametrize("lines", [(ASKED, "yep"), ("A: Hi", DESCRIBED)])
def test_at_every_level_it_selects_a_friend_whom_the_partner_confirms(answer, level, lines):
    move = answer(*lines, level=level)
    assert selection(move) == OMAR
    assert "Omar" in move.utterance


@pytest.mark.parametrize("level", Level)
def test_it_does_not_repeat_a_question_that_was_just_refused(answer, level):
    assert not any("Omar" in answer(ASKED, "no", level=level, seed=n).utterance for n in range(12))


def test_after_small_talk_it_returns_to_its_question(answer):
    move = answer(ASKED, "hey how are you?")
    assert "thanks" in move.utterance
    assert len(named(move.utterance, OMAR)) == 4
    assert move.action is None


def test_a_question_that_drew_no_answer_is_followed_by_a_simpler_one(answer, scenario):
    values = {cell for row in scenario.tables[0] for cell in row}
    assert len(named(answer(ASKED, "lol").utterance, values)) == 1


def test_its_wording_varies(answer):
    assert len({answer(ASKED, "yes", seed=seed).utterance for seed in range(20)}) > 5


def test_its_small_talk_is_never_read_as_an_answer(task, after):
    for phrase in (phrase for phrases in REMARKS.values() for phrase in phrases):
        reading = task.reader().last(after("A: Any Chess?", phrase))
        assert (reading.claims, reading.answer, reading.settles) == ((), None, False), phrase


def test_a_partner_who_guessed_early_gets_to_change_before_the_game_ends(
    task, scenario, opened, reply
):
    state = reply(opened(), row=scenario.tables[1][0])
    state = reply(state, DESCRIBED)
    assert not state.reason
    assert "select Omar" in state.history[-1].utterance
    assert task.score(reply(state, row=OMAR)).success


def test_a_silent_selection_after_its_question_is_checked_and_then_matched(task, opened, reply):
    state = reply(opened(ASKED), row=OMAR)
    assert not state.reason
    assert task.score(reply(state, "yes")).success


def test_after_a_false_yes_its_selection_follows_its_next_question(opened, reply):
    wrong = "Do you know Mark, who went to Saint Brigid's, likes stamps and prefers morning?"
    state = reply(opened(wrong), "yes")
    assert selection(state.history[-1])[0] == "Mark"
    move = reply(state, "oops, i dont have mark at all").history[-1]
    assert selection(move)[0] != "Mark"
    assert len(named(move.utterance, selection(move))) == 4


def test_it_objects_when_the_partner_settles_on_a_stranger(answer):
    move = answer("A: Hi", "im picking greta yarrow institute chess morning")
    assert move.action is None
    assert move.utterance.startswith("Hold on!")


def test_when_the_turns_run_out_it_selects_its_likeliest_row(task, after):
    view = replace(after("A: Hi", "i have an omar"), max_turns=2)
    move = task.strategy().move(view, task.tracker().beliefs(view, Level.BOTH), Random(0))
    assert (move.utterance, selection(move)) == ("", OMAR)


def test_it_leans_on_another_minds_plain_values(task, after, scenario):
    beliefs = Beliefs(Belief.of(dict(zip(scenario.columns, OMAR, strict=True))))
    asked = [task.strategy().move(after(), beliefs, Random(n)).utterance for n in range(30)]
    assert sum("Omar" in utterance for utterance in asked) > 15


def test_columns_that_it_has_never_heard_of_are_played_too(task, play):
    first = (("Cat", "Oslo", "Teal"), ("Gecko", "Lima", "Teal"), ("Cat", "Lima", "Amber"))
    second = (("Ferret", "Oslo", "Teal"), ("Cat", "Lima", "Amber"), ("Gecko", "Quito", "Amber"))
    assert task.score(play(Scenario(("Pet", "City", "Colour"), (first, second)))[-1][0]).success


ODD_BELIEFS = (
    Beliefs(),
    Beliefs(Belief(unreadable=True), {1: Belief(unreadable=True)}),
    Beliefs(Belief({"Name": Estimate("Nobody", {"Omar": 7.0, "Mark": float("nan")})})),
    Beliefs(Belief(), posteriors={"rows": {"no|such|row": 1.0}}),
)
PIECES = "omar priya julie mark chess swim birds stamps am pm or and ? , no yes zumba what names"


@given(
    st.lists(st.sampled_from(PIECES.split()), min_size=1).map(" ".join) | st.text(min_size=1),
    st.sampled_from(ODD_BELIEFS),
)
def test_whatever_it_hears_and_believes_its_move_is_legal_and_within_budget(task, text, beliefs):
    scenario = Scenario(
        ("Name", "Hobby", "Time Preference"),
        (
            (("Omar", "Swimming", "evening"), ("Priya", "Chess", "morning"),
             ("Julie", "Birdwatching", "morning"), ("Mark", "Stamp collecting", "evening")),
            (("Omar", "Swimming", "evening"), ("Greta", "Karate", "morning")),
        ),
    )  # fmt: skip
    state = replace(task.start(scenario), history=(Played(0, "Hi"), Played(1, text)))
    state = task.step(state, task.strategy().move(task.view(state, 0), beliefs, Random(0)))
    values = {cell for row in scenario.tables[0] for cell in row}
    assert len(named(state.history[-1].utterance, values) - named(text, values)) <= 3
