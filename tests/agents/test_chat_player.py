"""A player in a stock AgentChat team."""

import asyncio
import json
import logging
import runpy
from random import Random

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_core import CancellationToken
from autogen_ext.models.replay import ReplayChatCompletionClient

from minddial.agents import ChatPlayer
from minddial.environments import Beliefs, InputError, MindDialError, load_task
from minddial.orchestration import play
from support.data import ROOT
from support.games import model_at, script, whole_prompt
from support.server import Fail, FakeServer, Hang


def seated(name, spec=None):
    """The players of the scenario that `play` has at seed 0. The first one has `spec`."""
    task = load_task(name)
    scenario = task.generate(Random("0/0"))
    players = [
        ChatPlayer(task, task.table(scenario, seat), seat, None if seat else spec)
        for seat in range(task.seats)
    ]
    return task, scenario, players


def said(result):
    return [message.content for message in result.messages]


def reply(player, text, source="Bob", token=None):
    message = TextMessage(source=source, content=text)
    return player.on_messages([message], token or CancellationToken())


@pytest.mark.parametrize(
    "name", ["mutualfriend", "casino", "dealornodeal", "meeting", "reviewers", "persuasion"]
)
def test_a_team_plays_the_very_game_that_the_referee_would(name):
    task, scenario, players = seated(name)
    states = [task.start(scenario)]

    def is_over(messages):
        states.append(task.step(states[-1], players[states[-1].seat].moves[-1]))
        return states[-1].reason is not None

    team = RoundRobinGroupChat(players, termination_condition=FunctionalTermination(is_over))
    asyncio.run(team.run())
    assert states[-1].history == play(name).history


def test_beliefs_and_hidden_actions_reach_neither_the_team_nor_its_logs(caplog):
    caplog.set_level(logging.DEBUG)
    task = load_task("mutualfriend")
    table = task.table(task.generate(Random("0/0")), 0)
    row, secret = table.rows[0], "|".join(["Zanzibar"] * len(table.columns))
    with FakeServer(script(first_belief=secret, finished="|".join(row))) as server:
        alice = ChatPlayer(task, table, spec=model_at(server))
        partner = AssistantAgent("partner", ReplayChatCompletionClient(["Who do you know?"]))
        team = RoundRobinGroupChat([partner, alice], max_turns=2)
        result = asyncio.run(team.run(task="Find your mutual friend."))
    assert said(result)[1:] == ["Who do you know?", "Hi"]
    assert set(alice.beliefs.first.values.values()) == {"Zanzibar"}
    assert tuple(alice.moves[0].action.values.values()) == row
    assert "Who do you know?" in whole_prompt(server.requests[0])
    assert "Who do you know?" in caplog.text
    public = caplog.text + result.model_dump_json()
    assert not [value for value in ("Zanzibar", *row) if value in public]


def test_a_saved_team_goes_on_as_it_would_have_and_a_reset_one_begins_again():
    async def main():
        players, twins = seated("casino")[2], seated("casino")[2]
        team, twin = (RoundRobinGroupChat(agents, max_turns=3) for agents in (players, twins))
        opening = said(await team.run())
        await twin.load_state(json.loads(json.dumps(await team.save_state(), default=str)))
        assert twins[0].beliefs == players[0].beliefs != Beliefs()
        assert said(await twin.run()) == said(await team.run()) != opening
        await team.reset()
        assert (players[0].beliefs, players[0].moves) == (Beliefs(), ())
        assert said(await team.run()) == opening
        with pytest.raises(InputError, match="another seat or table"):
            await players[0].load_state(await players[1].save_state())

    asyncio.run(main())


@pytest.mark.parametrize("command", ["/select 2", "/select nonsense", "/selct 2"])
def test_another_agents_hidden_action_is_not_heard(command):
    alice = seated("mutualfriend")[2][0]
    asyncio.run(reply(alice, f"Hello. {command}"))
    heard = asyncio.run(alice.save_state())["history"][0]
    assert (heard["utterance"], heard["action"]) == ("Hello.", None)


def test_a_failed_or_cancelled_turn_leaves_no_trace_and_tells_no_secret():
    async def cancelled(player):
        token = CancellationToken()
        asyncio.get_running_loop().call_later(0.05, token.cancel)
        await reply(player, "Hello.", token=token)

    with FakeServer(script(finished="Zanzibar|Zanzibar")) as server:
        alice = seated("mutualfriend", model_at(server))[2][0]
        with pytest.raises(MindDialError, match="no legal move") as raised:
            asyncio.run(reply(alice, "Hello."))
        server.handler = Fail(400, "prompt is too long")
        with pytest.raises(MindDialError, match="does not fit the context"):
            asyncio.run(reply(alice, "Hello."))
        server.handler = Hang()
        with pytest.raises(asyncio.CancelledError):
            asyncio.run(cancelled(alice))
    assert "Zanzibar" not in str(raised.value)
    assert asyncio.run(alice.save_state())["history"] == []


def test_what_cannot_work_is_refused_with_advice():
    task, scenario, players = seated("meeting")
    table = task.table(scenario, 0)
    for message, attempt in {
        "names=": lambda: asyncio.run(reply(players[0], "Hello.", "stranger")),
        "not a Table": lambda: ChatPlayer(task, scenario),
        "seats 0 to 2": lambda: ChatPlayer(task, table, 3),
        "3 different names": lambda: ChatPlayer(task, table, names=["a", "b"]),
        "letters, digits": lambda: ChatPlayer(task, table, names=["a b", "c", "d"]),
        "a referee must tell": lambda: seated("house"),
    }.items():
        with pytest.raises(InputError, match=message):
            attempt()


def test_the_example_finds_the_mutual_friend(capsys):
    asyncio.run(runpy.run_path(ROOT / "examples" / "autogen_team.py")["main"]())
    assert capsys.readouterr().out.endswith("Both selected the mutual friend.\n")
