"""AutoGen model clients as a seat's model."""

import asyncio
import json
from pathlib import Path

import pytest
from autogen_ext.models.openai import OpenAIChatCompletionClient
from autogen_ext.models.replay import ReplayChatCompletionClient

from minddial.agents.models.clients import register
from minddial.agents.models.protocol import BudgetSpent, Message, ModelError, Request, StopRun
from minddial.agents.seating import Seating
from minddial.agents.specs import SeatSpec
from minddial.environments import InputError
from minddial.orchestration import Run, evaluate, play
from support.calls import ask, question
from support.games import Friends, events
from support.server import Fail, FakeServer, Say
from support.stand_in import stand_in

pytestmark = pytest.mark.usefixtures("no_retry_waits")
KEY = "madeUpKeyForTests"
INFO = dict.fromkeys(("vision", "function_calling", "json_output", "structured_output"), False)


def config_for(server, **changes):
    config = {"model": "tiny", "base_url": server.url, "api_key": KEY, "max_retries": 0}
    return config | {"model_info": INFO | {"family": "unknown"}} | changes


def from_file(config):
    provider = "autogen_ext.models.openai.OpenAIChatCompletionClient"
    Path("client.json").write_text(json.dumps({"provider": provider, "config": config}))
    return "autogen:client.json"


def from_factory(config):
    Path("lab.py").write_text(
        "from autogen_ext.models.openai import OpenAIChatCompletionClient\n"
        f"def client(): return OpenAIChatCompletionClient(**{config!r})\n"
    )
    return "autogen:lab.py:client"


def from_object(config):
    return register(OpenAIChatCompletionClient(**config))


def model_of(name):
    return SeatSpec(name).model("speaker", name)


@pytest.mark.parametrize("seat", [from_file, from_factory, from_object])
def test_a_client_plays_and_is_recorded_without_its_key(seat):
    def run(games, **changes):
        evaluate("mutualfriend", agent=seat(config_for(server, **changes)), games=games, out="run")

    with FakeServer(stand_in(2)) as server:
        run(1)
        run(2, api_key="anotherKeyForTests")
        with pytest.raises(InputError, match="other settings"):
            run(3, temperature=0.5)
    games = list(Run(Path("run")).games())
    assert [game.outcome.status for game in games] == ["finished"] * 2
    called = events(games[0], "called", 0)[0]
    assert (called.model, called.input_tokens, called.output_tokens) == ("autogen:tiny", 10, 5)
    assert KEY in server.headers[0]["authorization"]
    assert not any(b"KeyForTests" in p.read_bytes() for p in Path("run").iterdir() if p.is_file())


def test_a_budget_stops_a_client_and_the_cache_spares_its_calls():
    options = {"games": 1, "out": "run", "prices": {"tiny": (1e6, 0)}}
    with FakeServer(stand_in(2)) as server:
        agent = from_file(config_for(server))
        with pytest.raises(BudgetSpent):
            evaluate("mutualfriend", agent=agent, budget_money=15, **options)
        evaluate("mutualfriend", agent=agent, **options)
    (game,) = Run(Path("run")).games()
    assert len(server.requests) == sum(event.kind == "called" for event in game.events)


def test_roles_reach_the_client_and_a_schema_is_recorded_as_dropped():
    turns = [("system", "Rules"), ("user", "Hi"), ("assistant", "Hello"), ("user", "Go")]
    request = Request(tuple(Message(*turn) for turn in turns), "game", schema={"type": "object"})
    with FakeServer(Say("I wou", "length")) as server:
        reply = ask(model_of(from_file(config_for(server))), request)
    assert [(m["role"], m["content"]) for m in server.requests[0]["messages"]] == turns
    assert (reply.finish, reply.dropped) == ("length", ("schema",))


def test_a_clients_failures_are_judged_as_a_servers_are():
    with FakeServer([Fail(503), "Hi"]) as server:
        spec = model_of(from_file(config_for(server)))
        assert ask(spec).text == "Hi"
        server.handler = Fail(400, "prompt is too long")
        assert ask(spec).finish == "overflow"
        server.handler = Fail(401, f"{KEY} is wrong")
        with pytest.raises(StopRun, match=r"refused the key.*\[hidden\] is wrong"):
            ask(spec)


def test_a_client_that_crashes_is_an_error_in_its_own_words():
    spec = model_of(register(ReplayChatCompletionClient(["Hi"])))
    assert ask(spec).text == "Hi"
    with pytest.raises(ModelError, match="No more mock responses"):
        ask(spec)


def test_two_clients_of_one_class_share_no_cached_reply():
    specs = [model_of(register(ReplayChatCompletionClient([word]))) for word in ("one", "two")]
    assert [ask(spec, question(), cache=Path("cache")).text for spec in specs] == ["one", "two"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("autogen:claude", "FILE.json"),
        ("autogen:gone.json", "no file"),
        ("autogen:builtins:dict", "gave a dict"),
        ("autogen:client.json", "failed to load.*model"),
    ],
)
def test_a_bad_client_is_refused_with_its_cause_and_without_its_key(spec, message):
    from_file({"api_key": KEY})
    with pytest.raises(InputError, match=message) as caught:
        Seating(Friends(), spec)
    assert KEY not in str(caught.value)


def test_one_client_serves_one_play_after_another_on_the_connection_that_it_has():
    with FakeServer(stand_in()) as server:
        client = OpenAIChatCompletionClient(**config_for(server))
        seat = {"speaker": client, "level": "none", "retries": 0}
        games = [play("mutualfriend", agent=seat) for _ in range(2)]
        asyncio.run(client.close())
    assert [game.outcome.reason for game in games] == ["selected"] * 2
    assert server.connections == 1


def test_an_empty_answer_that_a_client_cannot_explain_is_not_the_models():
    with FakeServer([Say("", "aborted"), "Hi"]) as server:
        assert ask(model_of(from_file(config_for(server)))).text == "Hi"
