"""Every game that is asked for is scored, or counted as an error or as abandoned."""

import asyncio
import json
import signal
from itertools import count, cycle
from pathlib import Path

import pytest
from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import TextMessage
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from minddial.environments import MindDialError
from minddial.orchestration import Run, beliefs, evaluate
from support.games import Friends, call, model_at, script
from support.runs import CALLS, Metered, evaluation, running, wait_for
from support.server import Cut, Fail, FakeServer, Raw

pytestmark = pytest.mark.usefixtures("no_retry_waits")

GAMES = 5
OVERFLOW = Fail(400, "This model's maximum context length is 512", "context_length_exceeded")
SERVER_FAULTS = {
    "busy": Fail(503),
    "limited": Fail(429),
    "shared context": Fail(500, "Context size has been exceeded."),
    "unknown": Fail(418, "Something nobody foresaw"),
    "bad key": Fail(401, "Incorrect API key provided", "invalid_api_key"),
    "not JSON": Raw(b"<html>", content_type="text/html"),
    "cut": Cut(),
}
PLUG_INS = """
import asyncio, itertools, sys
from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import TextMessage
from minddial.agents.turn import Left
from minddial.environments import Beliefs, InputError, Move
from minddial.environments.mutualfriend.task import MutualFriend

class Timeout(BaseException):
    pass

RAISED = {{
    "error": ValueError(), "base": Timeout(), "cancelled": asyncio.CancelledError(),
    "exit": SystemExit(0), "interrupt": KeyboardInterrupt(), "left": Left(),
    "input": InputError("No."), "group": BaseExceptionGroup("", [asyncio.CancelledError()]),
}}
FAULTS = itertools.cycle({faults!r})

def misbehave(place):
    if place == {place!r} and (fault := next(FAULTS)):
        if fault == "cancels itself":
            return asyncio.current_task().cancel()
        raise RAISED[fault]

class Agent(BaseChatAgent):
    produced_message_types = (TextMessage,)

    async def on_messages(self, messages, token):
        misbehave("agent")
        await asyncio.sleep(0)
        words = "/select 1" if hasattr(self, "spoke") else "Hi"
        self.spoke = True
        return Response(chat_message=TextMessage(source=self.name, content=words))

    async def on_reset(self, token):
        pass

def agent(view):
    misbehave("factory")
    return Agent(view.name, "A player")

class Mind:
    def __init__(self, task):
        pass

    async def believe(self, turn, level):
        misbehave("mind")
        await asyncio.sleep(0)
        return Beliefs()

class Faulty(MutualFriend):
    def ending(self, state):
        misbehave("task")
        return super().ending(state)
"""
FAULTS = ["error", "base", "cancelled", "exit", "interrupt", "left", "input", "group"]
FAULTS.append("cancels itself")
quick = settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
folders = map("run-{}".format, count())


def assert_all_accounted_for(result, folder, endings):
    counts, run = result.json, Run(folder)
    scored = list(run.results())
    failed = [game for game in run.unfinished() if game.outcome.status == "error"]
    assert (counts["games"], counts["errors"]) == (len(scored), len(failed))
    assert counts["games"] + counts["errors"] + counts["abandoned"] == counts["asked"] == GAMES
    assert (result.status == 0) == (len(scored) == GAMES) == ("error" not in counts)
    assert result.status == 0 or f"{len(scored)} of {GAMES} games are kept" in result.err
    # No fault of the plumbing is a forfeit.
    assert {game.outcome.reason for game in scored} <= endings
    assert "Traceback" not in result.err


@quick
@given(
    st.dictionaries(st.integers(0, GAMES * CALLS), st.sampled_from(sorted(SERVER_FAULTS))),
    st.sampled_from([1, 3]),
)
def test_no_fault_of_a_server_loses_or_scores_a_game(capsys, faults, concurrency):
    model, calls, out = Metered(), count(), next(folders)
    with FakeServer(
        lambda body: SERVER_FAULTS.get(faults.get(next(calls))) or model(body)
    ) as server:
        words = evaluation(server, GAMES, out=out, keys=",retries=1", concurrency=concurrency)
        assert_all_accounted_for(call(capsys, *words), out, {"selected"})
        server.handler = model
        assert call(capsys, *words).json["games"] == GAMES


@settings(quick, max_examples=40)
@given(
    st.sampled_from(["agent", "mind", "factory", "task"]),
    st.lists(st.sampled_from(FAULTS), min_size=1, max_size=2),
    st.integers(3, 12),
    st.sampled_from([1, 3]),
)
@example("task", ["cancels itself"], 5, 3)
@example("factory", ["cancels itself"], 5, 3)
@example("task", ["exit"], 5, 1)
def test_no_fault_of_a_plug_in_loses_or_scores_a_game(capsys, place, faults, calm, concurrency):
    out = next(folders)
    Path(f"{out}.py").write_text(PLUG_INS.format(place=place, faults=[None] * calm + faults))
    seat = f"py:{out}.py:agent,mind={out}.py:Mind"
    words = ["eval", f"{out}.py", "--agent", seat, "--games", GAMES, "--out", out, "--json"]
    result = call(capsys, *words, "--concurrency", concurrency)
    assert_all_accounted_for(result, out, {"selected"})


def test_an_agent_that_enforces_its_own_time_limit_makes_errors():

    hurries = cycle([True, False])

    class Hasty(BaseChatAgent):
        produced_message_types = (TextMessage,)

        def __init__(self, view):
            super().__init__(view.name, "Gives up in every other game.")
            self.gives_up = next(hurries)

        async def on_messages(self, messages, token):
            if self.gives_up:
                asyncio.get_running_loop().call_soon(token.cancel)
                await token.link_future(asyncio.ensure_future(asyncio.sleep(60)))
            return Response(chat_message=TextMessage(source=self.name, content="/select 1 Hi"))

        async def on_reset(self, token):
            pass

    result = evaluate(Friends(), [Hasty], games=6, max_turns=2, out="run")
    assert (result["games"], result["errors"], result["abandoned"]) == (3, 3, 0)
    assert all("cancelled its own move" in game.outcome.detail for game in Run("run").unfinished())


@pytest.mark.parametrize("partner_opens", [False, True])
def test_a_context_too_small_for_an_opening_stops_the_run_until_it_is_mended(capsys, partner_opens):
    with FakeServer(OVERFLOW) as server:
        words = evaluation(server, 4, *["--seat", "planner"] * partner_opens, "--max-turns", 2)
        stopped = call(capsys, *words)
        assert (stopped.status, stopped.json["games"], stopped.json["abandoned"]) == (1, 0, 3)
        assert "maximum context length is 512" in stopped.err
        server.handler = Metered()  # The same server, started again with a longer context.
        mended = call(capsys, *words)
    assert (mended.status, mended.json["games"]) == (0, 4)
    assert "context_overflow" not in mended.json["reasons"]


def test_a_max_tokens_that_leaves_no_room_can_be_lowered_in_the_same_folder(capsys):
    model = Metered()
    too_large = Fail(
        400,
        "max_tokens is too large: 8192. This model's maximum context length is 8192 tokens and "
        "the request has 310 input tokens.",
    )
    with FakeServer(lambda body: too_large if 8192 in body.values() else model(body)) as server:
        stopped = call(capsys, *evaluation(server, 4, keys=",max_tokens=8192"))
        mended = call(capsys, *evaluation(server, 4, keys=",max_tokens=512"))
    assert (stopped.status, stopped.json["games"]) == (1, 0) and "max_tokens" in stopped.err
    assert (mended.status, mended.json["reasons"]) == (0, {"selected": 4})


def test_a_mind_that_has_no_room_for_one_utterance_is_not_marked():
    evaluate("mutualfriend", games=1, out="run")
    with FakeServer(OVERFLOW) as server, pytest.raises(MindDialError, match="too small"):
        beliefs("mutualfriend", "run", model_at(server))


def test_many_forfeits_are_named_beside_the_result(capsys):
    with FakeServer(script(utterance="")) as server:
        words = ["eval", "mutualfriend", "--seat", "planner", "--games", 3, "--out", "run"]
        words += ["--seat", model_at(server, "level=none")]
        shown, (warning,) = call(capsys, *words), call(capsys, *words, "--json").json["warnings"]
    assert "Player 2" in warning and "3 of 3" in warning and "empty" in warning
    assert shown.out.index("Success") < shown.out.index(warning) < shown.out.index("Saved in")


SLEEPER = """
import asyncio, time
from pathlib import Path

def block():
    Path("blocked").touch()
    time.sleep(600)

class Sleeper:
    def __init__(self, task):
        {factory}

    async def speak(self, turn, beliefs):
        {speak}
"""


@pytest.mark.parametrize(
    ("factory", "speak"),
    [
        ("pass", "block()"),
        ("pass", "await asyncio.sleep(0.01); block()"),
        ("pass", "await asyncio.to_thread(block)"),
        ("block()", "pass"),
    ],
)
def test_the_second_ctrl_c_stops_a_plug_in_that_blocks(factory, speak):
    Path("sleeper.py").write_text(SLEEPER.format(factory=factory, speak=speak))
    words = ["eval", "casino", "--agent", "sleeper.py:Sleeper,level=none", "--games", "20"]
    with running([*words, "--json"]) as process:
        wait_for(Path("blocked").exists, process)
        process.send_signal(signal.SIGINT)
        assert "press Ctrl-C again" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "Interrupted" in err and "Traceback" not in err
    assert (json.loads(out)["errors"], json.loads(out)["abandoned"]) == (0, 20)
