"""What a run does when its server fails, and how it uses one that works."""

import asyncio
from pathlib import Path

import pytest

from minddial.orchestration import Run
from support.games import call, events, question_in, whole_prompt
from support.runs import CALLS, Metered, evaluation, ids, lines
from support.server import Fail, FakeServer, Say
from support.stand_in import stand_in

pytestmark = pytest.mark.usefixtures("no_retry_waits")


def test_429_and_then_503_for_ever_end_in_errors_that_a_rerun_plays_again(capsys):
    faults = iter([Fail(429, retry_after=1)])
    model = Metered(2 * CALLS + 3, then=lambda body: next(faults, Fail(503)))
    with FakeServer(model) as server:
        down = call(capsys, *evaluation(server, 4))
        assert (down.status, down.json["games"], down.json["errors"]) == (1, 2, 2)
        assert "status 429. Retry 1 of 6 in" in down.err
        assert server.url in down.json["error"] and "503" in down.json["error"]
        assert down.json["turns"] == 2
        assert [game.outcome.score for game in Run("run").unfinished()] == [None, None]
        model.allowed = float("inf")
        up = call(capsys, *evaluation(server, 4))
    assert (up.status, up.json["games"], up.json["errors"]) == (0, 4, 0)
    assert not list(Run("run").unfinished())
    assert model.answered == 4 * CALLS


def test_games_that_always_fail_do_not_hold_up_the_others(capsys):
    with FakeServer(Fail(400, "No.")) as server:
        stopped = call(capsys, *evaluation(server, 13))
        assert "10 games in a row ended in an error" in stopped.err
        cursed, model = {whole_prompt(body) for body in server.requests}, Metered()
        server.handler = lambda b: Fail(400, "No.") if whole_prompt(b) in cursed else model(b)
        again = call(capsys, *evaluation(server, 13))
    assert (again.status, again.json["games"], again.json["errors"]) == (1, 3, 10)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Fail(429, "You exceeded your current quota", "insufficient_quota"), "quota is spent"),
        (Fail(401, "Incorrect API key provided", "invalid_api_key"), "refused the key"),
    ],
)
def test_spent_quota_or_a_bad_key_stops_the_run_at_once(capsys, monkeypatch, fault, said):
    monkeypatch.setenv("OPENAI_API_KEY", "a-key-for-this-test")
    with FakeServer(model := Metered(10 * CALLS, then=fault)) as server:
        stopped = call(capsys, *evaluation(server, 100, concurrency=4))
    assert stopped.status == 1
    assert said in stopped.err and "Retry" not in stopped.err
    assert 0 < stopped.json["games"] == len(ids())
    assert len(server.requests) - model.answered <= 4


def test_a_budget_stops_with_no_errors_and_the_same_command_finishes_the_run(capsys):
    with FakeServer(Metered()) as server:
        call(capsys, *evaluation(server, 4, out="clean"))
        model = server.handler = Metered()
        # Each call is 15 tokens, so this is 20 of the 32.
        words = evaluation(server, 4, "--budget-tokens", 300, concurrency=2)
        stopped = call(capsys, *words)
        assert (stopped.status, stopped.json["errors"]) == (1, 0)
        assert "budget of 300 tokens is spent" in stopped.err
        assert 20 <= model.answered <= 22
        assert call(capsys, *words).status == 0
    assert lines() == lines("clean")
    assert model.answered == 4 * CALLS


def test_a_dialogue_that_outgrows_the_context_has_its_own_reason(capsys):
    overflow = Fail(400, "This model's maximum context length is 512", "context_length_exceeded")
    with FakeServer(Metered(CALLS + 4, then=overflow)) as server:
        result = call(capsys, *evaluation(server, 2))
    assert (result.status, result.json["games"], result.json["errors"]) == (0, 2, 0)
    assert result.json["reasons"] == {"context_overflow": 1, "selected": 1}
    assert len(server.requests) == CALLS + 4 + 2


def test_the_opening_and_a_second_try_suit_a_server_that_wants_roles_to_alternate(capsys):
    empty, model = iter([""]), Metered()

    def stammers(body):
        silent = question_in(body) == "utterance" and next(empty, None) is not None
        return "" if silent else model(body)

    with FakeServer(stammers) as server:
        result = call(capsys, *evaluation(server, 1))
    assert result.json["reasons"] == {"selected": 1}
    assert [refusal.reason for refusal in events(Run("run").game(), "refused")] == ["empty"]
    assert len(server.requests) == CALLS + 1


@pytest.mark.parametrize("place", ["variable", "login", "query"])
def test_no_key_reaches_a_file_of_the_run_or_the_screen(capsys, monkeypatch, place):
    key, answer = "Zq81-very-private-0042", stand_in(turns=2)

    def echoes(body):
        if len(server.requests) > CALLS:
            return Fail(500, f"You sent {key} in {server.headers[-1]}")
        return Say(answer(body), fields={"reasoning_content": f"The key is {key}"})

    with FakeServer(echoes) as server:
        url = {
            "login": server.url.replace("//", f"//user:{key}@"),
            "query": f"{server.url}?key={key}",
        }.get(place, server.url)
        if place == "variable":
            monkeypatch.setenv("OPENAI_API_KEY", key)
        result = call(capsys, *(word.replace(server.url, url) for word in evaluation(server, 2)))
    assert (result.json["games"], result.json["errors"]) == (1, 1)
    written = b"".join(path.read_bytes() for path in Path("run").iterdir()).decode(errors="replace")
    assert "The key is [hidden]" in written and "You sent [hidden]" in written
    for secret in (key, server.headers[0].get("authorization", key).split()[-1]):
        assert secret not in written + result.out + result.err


def test_the_two_belief_questions_are_in_flight_together(capsys):
    answer, both = stand_in(turns=2), asyncio.Barrier(2)

    async def answers_only_pairs(body):
        if question_in(body).endswith("belief"):
            await both.wait()
        return answer(body)

    with FakeServer(answers_only_pairs) as server:
        result = call(capsys, *evaluation(server, 1, keys=",timeout=60,retries=0", concurrency=2))
    assert (result.status, result.json["games"]) == (0, 1)
