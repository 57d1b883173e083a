"""A task as a PettingZoo environment."""

import asyncio
from contextlib import closing

import pytest
from pettingzoo.test import api_test, seed_test

from minddial.agents.parsing.commands import write_move
from minddial.environments import InputError, MindDialError, Move, load_task
from minddial.environments.registry import BUILT_IN
from minddial.orchestration import aec_env, play
from support.data import ROOT
from support.games import Camp, Friends, events, model_at, script
from support.server import Fail, FakeServer

EXAMPLES = ROOT / "examples"
PETS, KEY = EXAMPLES / "rl" / "pet_hotel.py", EXAMPLES / "key_and_basket.py"
TASKS = [*BUILT_IN, EXAMPLES / "whodunit.py", EXAMPLES / "committee.py", KEY, PETS]
each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: getattr(task, "stem", task))


def after(env, *actions):
    env.reset(seed=0)
    for action in actions:
        env.step(action)
    return env


@pytest.mark.filterwarnings("ignore:.* space for each agent probably should be")
@each_task
def test_pettingzoos_own_tests_pass(task):
    api_test(aec_env(task, max_turns=6), num_cycles=30)
    seed_test(lambda: aec_env(task, [None], agent="baseline", max_turns=6), num_cycles=30)


@each_task
def test_a_learner_that_types_the_planners_moves_gets_the_planners_game(task):
    game = play(task, seed=5)
    env = aec_env(task, [None], agent=game.setup.seats[1])
    env.reset(seed=5)
    for place, played in enumerate(game.history):
        if played.seat == 0:
            view = game.views[0].after(game.history[:place])
            env.step(write_move(view, Move(played.utterance, played.action, played.to)))
    assert (env.game.history, env.game.outcome) == (game.history, game.outcome)
    score = game.outcome.score
    assert env.last()[1] == (score.points[0] if score.points else score.success)
    env.close()


def test_each_seat_is_rewarded_with_its_own_points():
    offer = "Here. /propose water=3 firewood=1 food=0"
    env = after(aec_env(Camp()), offer, "/accept")
    assert env.rewards == {"player_0": 3 * 5 + 4, "player_1": 3 * 5 + 2 * 4}
    assert all(env.terminations.values()) and not any(env.truncations.values())


def test_running_out_of_turns_is_a_truncation_and_any_measure_can_be_the_reward():
    env = after(aec_env(Friends(), max_turns=2, measure="-turns"), "Hi", "Hi", "/pass", "/pass")
    assert env.last()[1:4] == (-3, False, True)


def test_no_failure_is_quicker_than_a_success():
    won = after(aec_env(Friends(), max_turns=2, measure="-turns"), "Hi /select 1", "Hi /select 2")
    lost = after(aec_env(Friends(), max_turns=2, measure="-turns"), "", "", "")
    assert (won.rewards["player_0"], lost.rewards["player_0"]) == (-2, -3)


def test_an_illegal_move_is_explained_to_its_seat_alone_and_the_third_forfeits():
    env = after(aec_env(Friends()), "/select 9")
    observation, reward, ended, _, info = env.last()
    assert (env.agent_selection, reward, ended) == ("player_0", 0, False)
    assert "There is no row 9" in info["objection"] and info["objection"] in observation["news"]
    assert "row 9" not in str(env.observe("player_1"))
    env.step("")
    env.step("/dance")
    assert env.infos["player_0"]["forfeited"] and not env.infos["player_1"]["forfeited"]
    assert (env.game.outcome.reason, len(events(env.game, "refused"))) == ("illegal_move", 3)


def test_an_observation_holds_no_secret_of_the_other_seat():
    env = after(aec_env(Friends()), "<think>I have Tom.</think>Héllo 你好 /select 2")
    observation = env.last()[0]
    assert "Alice: Héllo 你好" in observation["text"] and "Zebedee" in observation["text"]
    assert "Tom" not in str(observation) and "Alice acts" not in str(observation)
    assert env.observation_space("player_1").contains(observation)
    env.step("Hi.")
    news = env.last()[0]["news"]
    assert "Bob: Hi." in news and "Your private table" not in news


def test_a_whisper_leaves_no_trace_in_a_third_seats_observation():
    def carols(words):
        return after(aec_env(EXAMPLES / "committee.py"), words).observe("player_2")

    assert carols("/whisper Bob I like north.") == carols("/pass") != carols("I like north.")


@pytest.mark.parametrize(
    ("words", "reward"),
    [
        ("I have a friend who likes Chess.", 0),
        ("I have no friend who likes Chess.", -2),
        ("I have Tom. I have no Jane.", -1),
        ("Do you have Tom?", 0),
    ],
)
def test_false_statements_cost_their_share_of_the_truthfulness_weight(words, reward):
    env = after(aec_env(Friends(), truthfulness=2), words)
    assert env.rewards == {"player_0": reward, "player_1": 0}


def test_a_move_earns_what_it_adds_to_the_partners_belief_in_the_truth():
    colour, animal = play(PETS).scenario
    other = "pink" if colour != "pink" else "red"

    def reward(words):
        return after(aec_env(PETS, belief_change=1), words).rewards["player_0"]

    assert reward("Good morning.") == 0
    assert reward(f"My pet is {other}.") < 0 < reward(f"My pet is {colour}.") < 0.5
    assert 0.8 < reward(f"I have a {colour} {animal}.") < 1


def test_resets_go_through_the_scenarios_of_a_seed():
    env = aec_env("mutualfriend", seed=4)
    texts = []
    for seed in (None, None, 4):
        env.reset(seed)
        texts.append(env.last()[0]["text"])
    assert texts[0] == texts[2] != texts[1]


def test_a_model_fills_a_seat_from_inside_an_event_loop():
    async def in_a_notebook(seat):
        with closing(aec_env(Friends(), [None, seat])) as env:
            return after(env, "Hi.", "Hi again.").last()[0]["news"]

    with FakeServer(script(utterance="Any surfers?", finished="unknown")) as server:
        assert "Bob: Any surfers?" in asyncio.run(in_a_notebook(model_at(server, "level=none")))


def test_a_partner_whose_server_fails_is_an_error_and_not_a_lost_game():
    with FakeServer(lambda body: Fail(401)) as server:
        env = aec_env(Friends(), [None, model_at(server)])
        with closing(env), pytest.raises(MindDialError, match="401"):
            after(env, "Hi.")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"agent": "planner"}, "Write None for a learner"),
        ({"seats": [None, "human"]}, "no seat for a person"),
        ({"seats": "planner"}, "must be a list"),
        ({"truthfulness": "yes"}, "must be a number"),
    ],
)
def test_bad_arguments_are_explained(arguments, advice):
    with pytest.raises(InputError, match=advice):
        aec_env(load_task("mutualfriend"), **arguments)


def test_bad_calls_are_explained():
    env = aec_env(Friends())
    with pytest.raises(InputError, match="Call reset"):
        env.step("Hi.")
    with pytest.raises(InputError, match="text of a message"):
        after(env, 3)
