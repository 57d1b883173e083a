"""What a seat's settings send and store, and how calls adapt to what a server takes."""

import asyncio
import json
import time
from dataclasses import replace
from pathlib import Path

import pytest

from minddial.agents.models.budget import Budget
from minddial.agents.models.cache import cache_key
from minddial.agents.models.pool import check
from minddial.agents.models.protocol import Message, ModelSpec, Request
from minddial.agents.models.remote.endpoint import find_endpoint
from minddial.agents.specs import SeatSpec
from minddial.environments import InputError
from minddial.orchestration import Run, evaluate
from support.calls import Ear, ask, question, served, with_pool
from support.server import Fail, FakeServer, Raw
from support.stand_in import stand_in

pytestmark = pytest.mark.usefixtures("no_retry_waits")
SCHEMA = {"type": "object"}
SECRET = "madeUpSecretForTests"
BODY = {"chat_template_kwargs": {"enable_thinking": False, "note": "a,b=c"}, "top_k": 20}
SETTINGS = (
    f'reasoning_effort=low,seed=7,stop=["a,b", "\\n\\n"],extra_body={json.dumps(BODY)},stream=true,'
    f'headers={{"X-Team": "{SECRET}", "api-key": "$LAB_KEY"}},requests_per_minute=60000'
)


def in_turn(spec, request, calls, ear=None, **options):
    async def job(pool):
        return [await pool.model(spec).complete(request, ear or Ear()) for _ in range(calls)]

    return with_pool(job, **options)


@pytest.mark.parametrize("where", ["python", "grid"])
def test_every_setting_is_sent_and_stored_but_for_secrets(where, monkeypatch):
    def run(settings, games):
        spec = f"openai:tiny,base_url={server.url},{settings}"
        if where == "python":
            return evaluate("mutualfriend", agent=spec, games=games, out="run")
        Path("grid.toml").write_text(f"tasks = 'mutualfriend'\nspeakers = ['{spec}']")
        return evaluate("grid.toml", games=games, out="run")

    monkeypatch.setenv("LAB_KEY", SECRET[::-1])
    with FakeServer(stand_in(2)) as server:
        run(SETTINGS, 1)
        run(SETTINGS.replace(SECRET, "rotated"), 2)
        with pytest.raises(InputError, match="seed was 7 and is now 8"):
            run(SETTINGS.replace("seed=7", "seed=8"), 3)
    expected = {
        "reasoning_effort": "low",
        "seed": 7,
        "stop": ["a,b", "\n\n"],
        "stream": True,
    } | BODY
    assert all(expected.items() <= body.items() for body in server.requests)
    assert (server.headers[0]["x-team"], server.headers[0]["api-key"]) == (SECRET, SECRET[::-1])
    (cell,) = Run(Path("run")).manifest.cells.values()
    assert cell.settings["seat 1 speaker extra_body"] == BODY
    stored = str([(path, path.read_bytes()) for path in Path("run").iterdir() if path.is_file()])
    assert SECRET not in stored and SECRET[::-1] not in stored and "rotated" not in stored


def test_only_settings_that_change_answers_join_the_cache_key():
    spec = ModelSpec("openai", "tiny")
    changes = [{}, {"seed": 0}, {"seed": 1}, {"reasoning_effort": "low"}, {"stop": '["a"]'}]
    changes += [{"extra_body": '{"a": 1}'}, {"system_role": False}, {"revision": "v1"}]
    changes += [{"thinking": True}, {"thinking": False}, {"quantization_config": '{"a": 1}'}]
    assert len({cache_key(replace(spec, **c), question()) for c in changes}) == len(changes)
    same = replace(
        spec, stream=True, headers='{"a": "b"}', requests_per_minute=5, device_map='"auto"'
    )
    assert cache_key(same, question()) == cache_key(spec, question())


@pytest.mark.parametrize(
    "text",
    [
        f"openai:m,{SETTINGS}",
        'openai:m,stop="[END], ",mind=openai:n,mind.extra_body={"a": "}"},level=first',
        '"hf:my models, old/a",prompts="b, c",device_map=auto',
        "openai:m,stop=END",
    ],
)
def test_a_spec_with_commas_and_json_reads_back_the_same(text):
    spec = SeatSpec.parse(text)
    again = SeatSpec.parse(spec.text())
    assert again == spec and again.model("mind", spec.speaker) == spec.model("mind", spec.speaker)
    assert SECRET not in str(spec) and SeatSpec.parse(str(spec)).keys.keys() == spec.keys.keys()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (f'headers={{"a": "{SECRET}", "b": 1', "not valid JSON"),
        (f"headers={{a: {SECRET}, b: 1}}", "single quotes"),
        (f"headers=Authorization: {SECRET}", "must be a JSON object"),
        (f'headers={{"a": "{SECRET}\\n: x"}}', "no HTTP header may have"),
        ('headers={"a": "$NOT_SET"}', r"\$NOT_SET"),
        ('headers={"a": "[hidden]"}', "were not stored"),
        (f'extra_body={{"provider": {{"api_key": "{SECRET}"}}}}', "cannot hold a key"),
        (f'extra_body={{"api_base": "https://me:{SECRET}@host/v1"}}', "cannot hold a key"),
        (f'extra_body={{"user_token": "{SECRET}"}}', "cannot hold a key"),
        ('extra_body={"messages": []}', "MindDial sets"),
        ('extra_body={"a": ' + "[" * 5000 + "]" * 5000 + "}", "JSON"),
        ("stop=[1]", "JSON list"),
        ("stream=perhaps", "true or false"),
        ("requests_per_minute=0", "above 0"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_setting_is_explained_without_repeating_a_secret(settings, message):
    with pytest.raises(InputError, match=message) as caught:
        spec = SeatSpec.parse(f"openai:m,base_url=http://127.0.0.1/v1,{settings}")
        check(spec.model("speaker", spec.speaker))
    assert SECRET not in str(caught.value)


def test_headers_do_not_follow_a_mind_to_another_server():
    spec = SeatSpec.parse('openai:m,headers={"a": "b"},mind.base_url=http://127.0.0.1/v1')
    assert spec.model("speaker", "openai:m").headers and not spec.model("mind", "openai:m").headers


def test_requests_are_spaced_to_the_limit_a_minute():
    async def job(pool):
        model, start = pool.model(served(server, requests_per_minute=1200)), time.monotonic()
        await asyncio.gather(*(model.complete(question(), Ear()) for _ in range(6)))
        return time.monotonic() - start

    with FakeServer() as server:
        assert with_pool(job) >= 5 * 0.05


def test_streaming_can_be_switched_off():
    with FakeServer() as server:
        ask(served(server, stream=False), ear=Ear(streams=True))
    assert "stream" not in server.requests[0]


def test_openais_variables_do_not_go_to_another_provider(monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OTHER_KEY"):
        monkeypatch.setenv(name, name.lower())
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: openai_gateway")
    with FakeServer() as own, FakeServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", own.url)
        ask(ModelSpec("openai", "tiny"))
        ask(served(other, api_key_env="OTHER_KEY"))
        ask(served(other))
    assert str(own.headers).count("openai_") == 3 and "openai_" not in str(other.headers)


def test_a_socks_proxy_is_one_message_that_names_its_variable(monkeypatch):
    # Nothing here opens a connection to the proxy or to the host.
    monkeypatch.setattr("os.environ", {"ALL_PROXY": f"socks5://me:{SECRET}@127.0.0.1:1"})
    spec = ModelSpec("openai", "tiny", base_url="https://provider.example/v1")
    with pytest.raises(InputError, match="ALL_PROXY") as caught:
        check(spec)
    assert SECRET not in str(caught.value)
    assert find_endpoint(replace(spec, base_url="https://127.0.0.1/v1")).proxy is None


def test_an_http_proxy_carries_the_call(monkeypatch):
    with FakeServer("Hi") as proxy:
        monkeypatch.setattr("os.environ", {"HTTP_PROXY": f"http://127.0.0.1:{proxy.port}"})
        assert ask(ModelSpec("openai", "tiny", base_url="http://provider.example/v1")).text == "Hi"
    assert proxy.headers[0][":path"] == "http://provider.example/v1/chat/completions"


@pytest.mark.parametrize(
    "fault", [Fail(400, "Failed to generate JSON.", "json_validate_failed"), Fail(400, "Bad luck")]
)
def test_one_failed_answer_does_not_cost_the_schema(fault):
    with FakeServer([fault, "{}"]) as server:
        replies = in_turn(served(server), question(schema=SCHEMA), 2)
    assert ["response_format" in body for body in server.requests] == [True] * 3
    assert [reply.dropped for reply in replies] == [(), ()]


@pytest.mark.parametrize("fault", [Fail(400, "json_schema is not supported"), Fail(422, "Bad")])
def test_dropping_a_schema_is_shown_once_and_recorded_for_each_call(fault):
    ear = Ear()
    with FakeServer(lambda body: fault if "response_format" in body else "{}") as server:
        replies = in_turn(served(server), question(schema=SCHEMA), 2, ear, cache=Path("cache"))
    assert [(reply.dropped, reply.cached) for reply in replies] == [
        (("schema",), False),
        (("schema",), True),
    ]
    assert ["schema" in notice for notice in ear.notices] == [True]


@pytest.mark.parametrize(
    "fault",
    [
        Fail(400, "System role not supported"),
        Fail(500, "Error: Jinja Exception: System role not supported"),
        Fail(400, "Conversation roles must alternate user/assistant/user/assistant/..."),
        Fail(400, "Developer instruction is not enabled for models/gemma-3-27b-it"),
        Fail(
            400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."
        ),
    ],
)
def test_a_server_with_no_system_role_gets_the_briefing_from_the_user(fault):
    request = Request((Message("system", "Rules"), Message("user", "Hi")), "game")
    with FakeServer(lambda b: fault if b["messages"][0]["role"] == "system" else "Hi") as server:
        replies = in_turn(served(server, retries=0), request, 2)
        ask(served(server, system_role=False), request)
    assert [reply.dropped for reply in replies] == [("system_role",)] * 2
    folded = [{"role": "user", "content": "Rules\n\nHi"}]
    assert [body["messages"] for body in server.requests[1:]] == [folded] * 3


@pytest.mark.parametrize("roles", ["sau", "suuaau", "suasu", "ua", "s", "a"])
def test_any_order_of_roles_is_made_to_alternate_with_nothing_lost(roles):
    names = {"s": "system", "u": "user", "a": "assistant"}
    messages = tuple(Message(names[role], str(n)) for n, role in enumerate(roles))
    with FakeServer() as server:
        ask(served(server), Request(messages, "game"))
    sent = "".join(message["content"] for message in server.requests[0]["messages"])
    assert "".join(filter(str.isdigit, sent)) == "012345"[: len(roles)]


@pytest.mark.parametrize(
    "cached", [{"prompt_tokens_details": {"cached_tokens": 900}}, {"prompt_cache_hit_tokens": 900}]
)
def test_cached_input_the_served_model_and_its_fingerprint_are_kept_and_priced(cached):
    async def job(pool):
        return await pool.model(served(server)).complete(question(), Ear()), pool.spent

    body = {"choices": [{"message": {"content": "Hi"}}], "model": "tiny-0613"}
    body |= {
        "system_fingerprint": "fp_1",
        "usage": {"prompt_tokens": 1000, "completion_tokens": 10} | cached,
    }
    with FakeServer(Raw(json.dumps(body).encode())) as server:
        reply, spent = with_pool(job, budget=Budget(prices={"tiny": (10, 20, 1)}))
    assert (reply.cached_input_tokens, reply.served_model, reply.fingerprint) == (
        900,
        "tiny-0613",
        "fp_1",
    )
    assert spent.money == pytest.approx((100 * 10 + 900 * 1 + 10 * 20) / 1e6)
