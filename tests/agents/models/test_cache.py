"""The response cache: what counts as the same call, and what the file survives."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from minddial.agents.models.cache import ResponseCache, cache_key
from minddial.agents.models.protocol import Message, ModelError, ModelSpec, Reply, StopRun
from support.calls import Ear, ask, question, served, with_pool
from support.data import ROOT
from support.server import Fail, FakeServer, Say

TESTS = ROOT / "tests"
SPEC = ModelSpec("openai", "tiny", temperature=1, base_url="http://127.0.0.1:8000/v1")


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "new folder" / "cache.sqlite"


def python(code, *arguments):
    prelude = f"import sys; sys.path.insert(0, {str(TESTS)!r})\n"
    return subprocess.Popen(
        [sys.executable, "-c", prelude + code, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
    )


def test_a_reply_comes_back_whole_with_the_server_gone(cache):
    with FakeServer(Say("Hi 🏕\0", "length", (7, 3), {"reasoning": "Hm"})) as server:
        ask(served(server), cache=cache)
    ear = Ear(streams=True)
    assert ask(served(server), ear=ear, cache=cache) == Reply("Hi 🏕\0", "length", "Hm", 7, 3, True)
    assert ear.partials == ["Hi 🏕\0"]


def test_a_hit_loads_no_model_library(cache):
    with FakeServer() as server:
        ask(served(server), cache=cache)
    code = """
from pathlib import Path
from support.calls import *
reply = ask(ModelSpec("openai", "tiny", base_url=sys.argv[1]), cache=Path(sys.argv[2]))
print(reply.cached, {"openai", "torch", "transformers"} & set(sys.modules))
"""
    assert python(code, server.url, cache).communicate()[0] == "True set()\n"


def test_three_repeats_at_temperature_1_are_three_calls(cache):
    with FakeServer(["a", "b", "c", "d"]) as server:
        spec = served(server, temperature=1)
        texts = [ask(spec, question(key=f"repeat-{n % 3}"), cache=cache).text for n in range(6)]
    assert texts == list("abcabc")


def test_the_server_in_the_environment_is_part_of_the_key(cache, monkeypatch):
    with FakeServer("one") as one, FakeServer("two") as two:
        for server, text in ((one, "one"), (two, "two")):
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            assert ask(ModelSpec("openai", "tiny"), cache=cache).text == text


def test_all_that_decides_a_reply_changes_the_key_and_nothing_else_does():
    settings = [{"backend": "hf"}, {"name": "big"}, {"base_url": None}, {"dtype": "bfloat16"}]
    settings += [{"temperature": 0}, {"temperature": None}, {"top_p": 1}, {"max_tokens": 9}]
    fields = [{"key": "game-1"}, {"max_tokens": 9}, {"pattern": "a"}, {"raw": True}]
    fields += [{"schema": {"a": 1, "b": 2}}, {"schema": {"b": 2, "a": 1}}]
    fields += [{"messages": (Message("user", "hi"),)}, {}]
    keys = [cache_key(replace(SPEC, **change), question()) for change in settings]
    keys += [cache_key(SPEC, replace(question(), **change)) for change in fields]
    assert len(set(keys)) == len(keys)
    same = replace(SPEC, temperature=1.0, timeout=5, retries=0, api_key_env="K", device="cpu")
    assert cache_key(same, question()) == cache_key(SPEC, question())


def test_an_error_is_never_cached(cache):
    with FakeServer([Fail(500), "Hi"]) as server:
        with pytest.raises(ModelError):
            ask(served(server, retries=0), cache=cache)
        assert ask(served(server), cache=cache) == Reply("Hi", "stop", "", 10, 5, cached=False)


def test_the_stored_sample_of_format_1_still_reads(tmp_path):
    path = shutil.copy(TESTS / "samples" / "cache-v1.sqlite", tmp_path / "cache")
    with closing(ResponseCache(path)) as store:
        reply = store.get(cache_key(SPEC, question()))
    assert reply == Reply("I need water.", "stop", "It is dry.", 12, 4, cached=True)


def test_killed_writers_lose_no_reply_and_others_read_meanwhile(cache):
    code = """
from pathlib import Path
from minddial.agents.models.cache import *
store = ResponseCache(Path(sys.argv[1]))
for n in range(10**5):
    key = f"{sys.argv[2]}-{n}"
    store.put(key.encode(), Reply(key * 300))
    print(key, flush=True)
"""
    writers = [python(code, cache, name) for name in "ab"]
    try:
        keys = [writer.stdout.readline().strip() for _ in range(300) for writer in writers]
        with closing(ResponseCache(cache)) as reader:
            assert reader.get(b"a-299").text == "a-299" * 300
    finally:
        for writer in writers:
            writer.kill()
    for writer in writers:
        with writer:
            keys += writer.stdout.read().split("\n")[:-1]
    with closing(ResponseCache(cache)) as store:
        assert all(store.get(key.encode()).text == key * 300 for key in keys)


def test_a_full_disk_keeps_old_replies_delivers_the_paid_one_and_stops_the_next_call(cache):
    pytest.importorskip("resource")
    code = """
import resource
from pathlib import Path
from support.calls import *

async def job(pool):
    model = pool.model(ModelSpec("openai", "tiny", base_url=sys.argv[1]))
    print(len((await model.complete(question("long"), Ear())).text))
    await model.complete(question("next"), Ear())

resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    with_pool(job, cache=Path(sys.argv[2]))
except Exception as error:
    print(type(error).__name__, error)
"""
    with FakeServer(["Kept", "x" * 200_000]) as server:
        ask(served(server), cache=cache)
        delivered, error = python(code, server.url, cache).communicate()[0].splitlines()
    assert delivered == "200000" and len(server.requests) == 2
    assert error.startswith("StopRun") and "disk has room" in error and str(cache) in error
    assert ask(served(server), cache=cache).text == "Kept"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"Some notes of mine. " * 20,
        lambda data: data[:5000],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"I accept", b"I reject"),
        lambda data: data.replace(b"I accept", b"I \xff\xfecept"),
    ],
)
def test_a_damaged_file_is_reported_and_left_alone(damage, cache):
    with FakeServer("I accept") as server:
        ask(served(server), cache=cache)
        cache.write_bytes(broken := damage(cache.read_bytes()))
        with pytest.raises(StopRun, match=r"cache\.sqlite is damaged\. Move it away"):
            ask(served(server), cache=cache)
    assert cache.read_bytes() == broken and len(server.requests) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [("PRAGMA user_version = 2", "has format 2"), ("PRAGMA application_id = 0", "not a response")],
)
def test_another_format_is_refused(change, message, cache):
    with FakeServer() as server:
        ask(served(server), cache=cache)
        with closing(sqlite3.connect(cache)) as connection:
            connection.execute(change)
        with pytest.raises(StopRun, match=message):
            ask(served(server), cache=cache)


def test_a_cache_that_cannot_be_opened_stops_the_run_before_any_call(tmp_path):
    with FakeServer() as server, pytest.raises(StopRun, match="Cannot use the response cache"):
        ask(served(server), cache=tmp_path)
    assert server.requests == []


def test_a_run_with_no_calls_makes_no_file(cache):
    async def job(pool):
        pool.model(SPEC)

    with_pool(job, cache=cache)
    assert not cache.parent.exists()
