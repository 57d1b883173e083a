"""Retries, waits and stops."""

import asyncio
import time

import pytest

from minddial.agents.models.protocol import ModelError, ModelSpec, StopRun
from support.calls import Ear, ask, question, served, with_pool
from support.server import Cut, Fail, FakeServer, Hang, Raw, Say, dead_url

pytestmark = pytest.mark.usefixtures("no_retry_waits")


@pytest.fixture
def waits(monkeypatch):
    """The client's waits at their true length, on a clock that skips them."""
    monkeypatch.delenv("MINDDIAL_RETRY_WAIT_SCALE")
    seconds = []
    sleep = asyncio.sleep

    async def skip(delay):
        if delay:
            seconds.append(delay)
        await sleep(0)

    monkeypatch.setattr(asyncio, "sleep", skip)
    monkeypatch.setattr(
        "minddial.agents.models.gate.monotonic", lambda: time.monotonic() + sum(seconds)
    )
    return seconds


@pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize(
    "fault",
    [
        Fail(408),
        Fail(429),
        Fail(429, "Request too large: the limit is 30000 tokens per min"),
        Fail(429, "You exceeded your current quota. Retry in 7s.", "RESOURCE_EXHAUSTED"),
        Fail(500),
        Fail(503, "Loading model"),
        Fail(200, "The provider failed", 502),
        Raw(b"<html>Bad gateway</html>", 502, "text/html"),
        Raw(b"<html>Sign in</html>", 200, "text/html"),
        Raw(b""),
        Raw(b"null"),
        Raw(b'{"choices": []}'),
        Raw(b'{"choices": [{"message": {"content": 7}}]}'),
        Raw(b"[" * 5000),
        Raw(b'data: {"error": {"message": "Overloaded"}}\n\n', 200, "text/event-stream"),
        Say("Take it a", finish="error"),
        Cut(None),
        Cut("Take it a"),
        Cut("Take it a", cleanly=True),
    ],
    ids=lambda fault: repr(fault)[:50],
)
def test_a_passing_fault_is_retried_in_sight(fault, streams):
    ear = Ear(streams)
    with FakeServer([fault, "No deal"]) as server:
        assert ask(served(server), ear=ear).text == "No deal"
    assert server.requests[0] == server.requests[1]
    (notice,) = ear.notices
    assert server.url in notice and "Retry 1 of 6" in notice
    assert ear.partials[-3:] == (["", "No ", "No deal"] if streams else [])


@pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("hang", [Hang(), Hang("Take it a")])
def test_a_server_that_falls_silent_is_timed_out_and_retried(hang, streams):
    ear = Ear(streams)
    with FakeServer(hang) as server, pytest.raises(ModelError, match=r"2 tries.*within 0\.1 s"):
        ask(served(server, timeout=0.1, retries=1), ear=ear)
    assert len(ear.notices) == 1


def test_429_then_503_for_ever_is_a_growing_wait_then_an_error_that_names_the_server(waits):
    ear = Ear()
    with FakeServer([Fail(429), Fail(503, "Down")]) as server, pytest.raises(ModelError) as caught:
        ask(served(server), ear=ear)
    assert not isinstance(caught.value, StopRun)
    assert server.url in str(caught.value) and "503: Down" in str(caught.value)
    assert len(server.requests) == 7 and len(ear.notices) == 6
    assert waits == pytest.approx([0.5, 1, 2, 4, 8, 16], rel=0.25)


@pytest.mark.parametrize("status", [429, 503])
@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "20"},
        {"retry-after-ms": "20000"},
        {"Retry-After": "Mon, 01 Jan 2024 10:00:20 GMT", "Date": "Mon, 01 Jan 2024 10:00:00 GMT"},
    ],
)
def test_retry_after_is_honoured_in_each_form(headers, status, waits):
    ear = Ear()
    with FakeServer([Raw(b"{}", status, headers=headers), "Hi"]) as server:
        ask(served(server), ear=ear)
    assert waits == [20] and "in 20.0 s" in ear.notices[0]


@pytest.mark.parametrize("header", ["soon", "-5", "nan", "inf", "Mon, 01 Jan 2001 10:00:00 GMT"])
def test_a_senseless_retry_after_gives_the_usual_wait(header, waits):
    with FakeServer([Fail(429, retry_after=header), "Hi"]) as server:
        ask(served(server))
    assert waits == pytest.approx([0.5], rel=0.25)


def test_retry_after_holds_back_the_other_calls_to_that_server(waits):
    async def job(pool):
        with pytest.raises(ModelError):
            await pool.model(served(server, retries=0)).complete(question(), Ear())
        await pool.model(served(server, "other")).complete(question(), ear)

    ear = Ear()
    with FakeServer([Fail(429, retry_after=50), "Hi"]) as server:
        with_pool(job)
    assert sum(waits) == pytest.approx(50, abs=10) and "rate limit" in ear.notices[0]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Fail(401, "Unauthorized"), "refused the key.*Check OPENAI_API_KEY"),
        (Fail(403, "Forbidden"), "refused the key"),
        (Fail(400, "API key not valid."), "refused the key"),
        (Fail(200, "No auth credentials found", 401), "refused the key"),
        (Fail(429, "Check your plan.", "insufficient_quota"), "quota is spent"),
        (Fail(402, "Payment required"), "quota is spent"),
        (Fail(404, "The model `tiny` does not exist."), "has no model 'tiny'"),
        (Fail(404, "model 'tiny' not found, try pulling it first"), "has no model 'tiny'"),
        (Raw(b'{"detail": "Server is pinned to \'big\'"}', 400), "has no model 'tiny'"),
        (Raw(b"404 page not found", 404), "usually ends in /v1"),
        (Raw(b"", 307, headers={"Location": "/other/v1/chat/completions"}), "base URL"),
        (Fail(429, retry_after=7200), "wait of 120 minutes"),
    ],
)
def test_a_hopeless_fault_stops_every_call_after_one_request(fault, message, monkeypatch):
    async def job(pool):
        calls = [pool.model(served(server)).complete(question(), Ear()) for _ in range(5)]
        return await asyncio.gather(*calls, return_exceptions=True)

    monkeypatch.setenv("OPENAI_API_KEY", "a-key-that-is-wrong")
    with FakeServer(fault) as server:
        errors = with_pool(job, concurrency=1)
    assert len(server.requests) == 1 and len(set(map(str, errors))) == 1
    with pytest.raises(StopRun, match=message):
        raise errors[-1]
    assert server.url in str(errors[-1])


def test_a_server_that_never_answered_stops_the_run_with_no_retry():
    url, ear = dead_url(), Ear()
    with pytest.raises(StopRun, match=f"Cannot reach the server at {url}.*refused"):
        ask(ModelSpec("openai", "tiny", base_url=url), ear=ear)
    assert ear.notices == []


def test_a_server_that_restarts_mid_run_is_waited_for():
    async def job(pool):
        with FakeServer() as first:
            model = pool.model(served(first, retries=50))
            await model.complete(question(), Ear())
        ear = Ear()
        call = asyncio.create_task(model.complete(question(), ear))
        while not (call.done() or any("refused" in notice for notice in ear.notices)):
            await asyncio.sleep(0)
        with FakeServer("Back again", port=first.port):
            return await call

    assert with_pool(job).text == "Back again"


def test_a_server_that_fails_32_calls_in_a_row_stops_the_run():
    async def job(pool):
        model, kinds = pool.model(served(server, retries=0)), []
        for _ in range(45):
            (result,) = await asyncio.gather(
                model.complete(question(), Ear()), return_exceptions=True
            )
            kinds.append(type(result))
        return kinds

    with FakeServer([Fail(500)] * 9 + ["Hi", Fail(500)]) as server:
        kinds = with_pool(job)
    assert kinds[10:] == [ModelError] * 31 + [StopRun] * 4


def test_a_servers_words_reach_a_message_as_one_short_plain_line():
    with (
        FakeServer(Fail(400, "\x1b[2Jbad\nrequest " + "x" * 9000)) as server,
        pytest.raises(ModelError, match="bad request") as caught,
    ):
        ask(served(server))
    assert str(caught.value).isprintable() and len(str(caught.value)) < 500
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "fault", [Fail(500, "Failed on: water is High"), Raw(b'{"choices": "water is High')]
)
def test_a_retry_notice_repeats_nothing_of_the_prompt_or_the_answer(fault):
    ear = Ear()
    with FakeServer([fault, "Hi"]) as server:
        ask(served(server), question("water is High"), ear)
    assert len(ear.notices) == 1 and "water" not in ear.notices[0]
