"""Concurrency, back-off, budgets and the checking of specs."""

import asyncio
import sys
from types import SimpleNamespace

import pytest

from minddial.agents.models.pool import Budget, ModelPool, Spent, check
from minddial.agents.models.protocol import BudgetSpent, ModelSpec, Reply
from minddial.environments import InputError
from support.calls import Ear, ask, question, served, with_pool
from support.server import Fail, FakeServer, Hang, Say, last_message

pytestmark = pytest.mark.usefixtures("no_retry_waits")


async def many(pool, spec, count):
    calls = [pool.model(spec).complete(question(str(n), f"game-{n}"), Ear()) for n in range(count)]
    return await asyncio.gather(*calls, return_exceptions=True)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def test_concurrency_is_the_most_calls_in_flight_across_servers():
    async def job(pool):
        calls = asyncio.gather(many(pool, served(one), 5), many(pool, served(two), 5))
        await until(lambda: one.in_flight + two.in_flight >= 3)
        await asyncio.sleep(0.05)
        counts = [pool.in_flight, one.in_flight + two.in_flight]
        calls.cancel()
        await asyncio.gather(calls, return_exceptions=True)
        return [*counts, pool.in_flight]

    with FakeServer(Hang()) as one, FakeServer(Hang()) as two:
        assert with_pool(job, concurrency=3) == [3, 3, 0]


def test_cancelled_calls_give_their_places_back():
    async def job(pool):
        calls = asyncio.create_task(many(pool, served(server), 6))
        await until(lambda: server.in_flight == 2)
        calls.cancel()
        await until(lambda: server.in_flight == 0)
        calls = asyncio.create_task(many(pool, served(server), 6))
        await until(lambda: server.in_flight == 2)
        calls.cancel()
        await asyncio.gather(calls, return_exceptions=True)

    with FakeServer(Hang()) as server:
        with_pool(job, concurrency=2)
    assert len(server.requests) == 4


@pytest.mark.parametrize("streams", [False, True])
def test_models_on_one_server_share_a_connection(streams):
    async def job(pool):
        assert pool.model(served(server)) is pool.model(served(server))
        for name in "abcabc":
            await pool.model(served(server, name)).complete(question(), Ear(streams))

    with FakeServer() as server:
        with_pool(job)
    assert server.connections == 1


def test_rate_limits_shrink_the_calls_in_flight_and_answers_restore_them():
    rejected = []

    def room_for_two(body):
        if server.in_flight > 2:
            rejected.append(body)
            return Fail(429)
        return Say(last_message(body), delay=0.02)

    async def job(pool):
        replies = await many(pool, served(server), 40)
        server.handler = "Hi"
        await many(pool, served(server), 60)
        server.handler = Hang()
        calls = asyncio.create_task(many(pool, served(server), 16))
        await until(lambda: server.in_flight == 16)
        calls.cancel()
        await asyncio.gather(calls, return_exceptions=True)
        return replies

    with FakeServer(room_for_two) as server:
        replies = with_pool(job, concurrency=16)
    # With no back-off, most of these would use up their seven tries at once.
    assert [reply.text for reply in replies] == [str(n) for n in range(40)]
    assert len(rejected) < 60


@pytest.mark.parametrize(
    "budget", [Budget(tokens=3000), Budget(money=0.01, prices={"tiny": (2.0, 10.0)})]
)
def test_a_spent_budget_stops_the_next_call_and_a_rerun_goes_on(budget, tmp_path):
    async def job(pool):
        return await many(pool, served(server), 5), pool.spent

    # Each call is 1,000 tokens, and costs 0.0016 + 0.002.
    with FakeServer(Say(usage=(800, 200))) as server:
        first, spent = with_pool(job, concurrency=1, budget=budget, cache=tmp_path / "cache")
        second, more = with_pool(job, concurrency=1, budget=budget, cache=tmp_path / "cache")
    assert [type(result) for result in first] == [Reply] * 3 + [BudgetSpent] * 2
    assert "budget" in str(first[-1])
    assert (spent.calls, spent.input_tokens, spent.output_tokens) == (3, 2400, 600)
    assert spent.money == pytest.approx(0.0108 if budget.prices else 0)
    assert [reply.cached for reply in second] == [True] * 3 + [False] * 2
    assert (more.cached_calls, more.tokens, len(server.requests)) == (3, 2000, 5)


def test_calls_in_flight_are_cached_before_anybody_hears_of_the_stop(tmp_path):
    async def job(pool):
        model = pool.model(served(server))
        with pytest.raises(ExceptionGroup, match="TaskGroup"):
            async with asyncio.TaskGroup() as group:
                for text in ("slow", "quick", "too late"):
                    group.create_task(model.complete(question(text), Ear()))

    with FakeServer(lambda body: Say(delay=0.2 * (last_message(body) == "slow"))) as server:
        with_pool(job, concurrency=2, budget=Budget(tokens=1), cache=tmp_path / "cache")
    assert len(server.requests) == 2
    assert ask(served(server), question("slow"), cache=tmp_path / "cache").cached


@pytest.mark.parametrize("usage", [None, (0, 0)])
def test_tokens_that_a_server_does_not_count_are_estimated(usage):
    async def job(pool):
        await pool.model(served(server)).complete(question("word " * 1000), Ear())
        return pool.spent

    with FakeServer(Say("word " * 100, usage=usage)) as server:
        spent = with_pool(job)
    assert 1000 <= spent.input_tokens <= 2000 and 100 <= spent.output_tokens <= 200
    assert spent.estimated_calls == 1


def test_a_money_budget_needs_every_models_price():
    pool = ModelPool(budget=Budget(money=5, prices={"tiny": (1, 2)}))
    with pytest.raises(InputError, match="price for the model 'big'"):
        pool.model(ModelSpec("hf", "big"))


@pytest.mark.parametrize(
    "fields",
    [{"tokens": -1}, {"money": float("nan")}, {"prices": {"a": (1,)}}, {"prices": {"a": (1, -1)}}],
)
def test_a_senseless_budget_is_refused(fields):
    with pytest.raises(InputError, match="from 0 up"):
        Budget(**fields)


def test_what_was_spent_adds_up():
    assert Spent(1, 2, 0, 30, 4, 0.5) + Spent(1, 0, 1, 10, 1, 0.25) == Spent(2, 2, 1, 40, 5, 0.75)


def test_a_local_model_is_opened_once_on_a_miss_and_closed_with_the_pool(monkeypatch, tmp_path):
    events = []

    class Local:
        def __init__(self, spec):
            events.append("open")

        async def complete(self, request, listener):
            return Reply("Hi", input_tokens=3, output_tokens=1)

        async def close(self):
            events.append("close")

    async def job(pool):
        await many(pool, ModelSpec("hf", "tiny"), 3)
        return pool.spent.tokens

    local = SimpleNamespace(open_model=Local)
    monkeypatch.setitem(sys.modules, "minddial.agents.models.local", local)
    assert [with_pool(job, cache=tmp_path / "cache") for _ in range(2)] == [12, 0]
    assert events == ["open", "close"]


@pytest.mark.parametrize(
    ("backend", "settings", "message"),
    [
        ("openai", {"device": "cuda"}, "device= is not a setting"),
        ("hf", {"base_url": "http://localhost/v1"}, "base_url= is not a setting"),
        ("openai", {"name": " "}, "no name"),
        ("openai", {"temperature": float("nan")}, "temperature=nan"),
        ("openai", {"top_p": 1.5}, "at most 1"),
        ("openai", {"max_tokens": 0}, "1 or more"),
        ("openai", {"timeout": 0}, "above 0"),
        ("openai", {"retries": -1}, "0 or more"),
        *[
            ("openai", {"base_url": url}, "base_url is not a server's URL")
            for url in ("", "localhost:8000", "ftp://x", "http://", "http://x:y", "http://a b")
        ],
    ],
)
def test_a_bad_setting_is_refused_by_name(backend, settings, message):
    with pytest.raises(InputError, match=message):
        check(ModelSpec(backend, **{"name": "tiny"} | settings))


@pytest.mark.parametrize("variable", ["OPENAI_BASE_URL", "MINDDIAL_RETRY_WAIT_SCALE"])
def test_a_bad_variable_is_refused_by_name(variable, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://localhost/v1")
    monkeypatch.setenv(variable, "localhost")
    with pytest.raises(InputError, match=variable):
        check(ModelSpec("openai", "tiny"))
