"""Keys go to their server, and nowhere else."""

import logging
import traceback
from base64 import b64encode

import pytest

from minddial.agents.models.pool import check, resolved
from minddial.agents.models.protocol import ModelError, ModelSpec, StopRun
from minddial.environments import InputError
from support.calls import Ear, ask, served
from support.server import Fail, FakeServer

pytestmark = pytest.mark.usefixtures("no_retry_waits")
KEY = "gsk_Zq81madeUpForTests"


def test_a_server_of_ones_own_needs_no_key():
    with FakeServer() as server:
        check(served(server))
        ask(served(server))
    assert "authorization" not in server.headers[0]


def test_a_server_that_wants_a_key_says_which_variable_to_set():
    with FakeServer(Fail(401)) as server, pytest.raises(StopRun, match="Set OPENAI_API_KEY"):
        ask(served(server))


@pytest.mark.parametrize("url", [None, "https://api.openai.com/v1/"])
def test_checking_a_spec_for_openais_own_server_needs_a_key(url, monkeypatch):
    spec = ModelSpec("openai", "gpt-4", base_url=url)
    with pytest.raises(InputError, match="Set OPENAI_API_KEY"):
        check(spec)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    check(spec)
    assert resolved(spec).base_url is None


def test_each_spec_sends_its_own_key_without_stray_white_space(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "first\r\n")
    monkeypatch.setenv("OTHER_KEY", " second")
    with FakeServer() as server:
        ask(served(server))
        ask(served(server, api_key_env="OTHER_KEY"))
    assert [sent["authorization"] for sent in server.headers] == ["Bearer first", "Bearer second"]


@pytest.mark.parametrize(
    ("settings", "key", "message"),
    [
        ({"api_key_env": "NO_SUCH_KEY"}, "", "NO_SUCH_KEY"),
        ({"api_key_env": KEY}, "", "variable's name"),
        ({}, f"“{KEY}”", "Copy the key again"),
        ({"base_url": f"me:{KEY}@127.0.0.1/v1"}, "", "not a server's URL"),
        ({"base_url": f"http://me:12/{KEY}@127.0.0.1/v1"}, "", "not a server's URL"),
    ],
)
def test_a_misplaced_key_is_explained_and_not_repeated(settings, key, message, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(InputError, match=message) as caught:
        check(ModelSpec("openai", "tiny", **{"base_url": "http://127.0.0.1/v1"} | settings))
    assert KEY not in str(caught.value)


@pytest.mark.parametrize("place", ["variable", "login", "query"])
def test_an_echoed_key_reaches_no_message_reply_cache_or_log(place, monkeypatch, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    login = b64encode(f"me:{KEY}".encode()).decode()
    echo = f"You sent {KEY}" + (f" as {login}" if place == "login" else "")
    ear = Ear(streams=True)
    # The second echo straddles the point where a long message is shortened.
    with FakeServer(
        [Fail(500, echo), Fail(500, "x" * 280 + echo), echo, Fail(401, echo)]
    ) as server:
        url = {
            "variable": server.url,
            "login": server.url.replace("//", f"//me:{KEY}@"),
            "query": f"{server.url}?key={KEY}",
        }[place]
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY if place == "variable" else "")
        spec = resolved(ModelSpec("openai", "tiny"))
        reply = ask(spec, ear=ear, cache=tmp_path / "cache")
        with pytest.raises(ModelError) as caught:
            ask(spec)
    assert spec.base_url == server.url
    assert (login if place == "login" else KEY) in str(server.headers[0])
    assert reply.text.startswith("You sent [hidden]")
    stored = (tmp_path / "cache").read_bytes()
    seen = str([vars(ear), reply, traceback.format_exception(caught.value), caplog.text, stored])
    assert KEY[:8] not in seen and login not in seen


def test_a_stand_in_key_does_not_censor_the_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "anything")
    with FakeServer("I would give anything for water") as server:
        assert ask(served(server)).text == "I would give anything for water"


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("http://LocalHost:8000/v1/", "http://localhost:8000/v1"),
        (" http://localhost/v1/chat/completions\n", "http://localhost/v1"),
        ("http://me:pw@[::1]:80/v1?api-version=2&token=t#x", "http://[::1]:80/v1?api-version=2"),
        (f"http://localhost/{KEY}/v1", "http://localhost/[hidden]/v1"),
    ],
)
def test_a_resolved_spec_names_its_server_and_no_secret(written, stored, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert resolved(ModelSpec("openai", "tiny", base_url=written)).base_url == stored
    monkeypatch.setenv("OPENAI_BASE_URL", written)
    once = resolved(ModelSpec("openai", "tiny"))
    assert once.base_url == stored and resolved(once) == once
    assert resolved(ModelSpec("hf", "tiny")).base_url is None
