"""What is sent to a server, and how its answers are read."""

import asyncio
import json

import pytest

from minddial.agents.models.protocol import Message, ModelError, Reply, Request, StopRun
from minddial.agents.models.remote import wire
from support.calls import Ear, ask, question, served, with_pool
from support.server import Fail, FakeServer, Raw, Say

pytestmark = pytest.mark.usefixtures("no_retry_waits")
either_way = pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}


def ask_twice(spec, request, streams=False):
    async def job(pool):
        return [await pool.model(spec).complete(request, Ear(streams)) for _ in range(2)]

    return with_pool(job)


@either_way
@pytest.mark.parametrize(
    ("say", "reply"),
    [
        (Say("Hi 🏕\u2028there", usage=(7, 3)), Reply("Hi 🏕\u2028there", "stop", "", 7, 3)),
        (Say("Hi", usage=None), Reply("Hi")),
        (Say(None, usage=None), Reply("")),
        (Say("Hi", finish=None, usage=None), Reply("Hi")),
        (Say("I wou", "length", None), Reply("I wou", "length")),
        (Say(None, usage=None, fields={"refusal": "No."}), Reply("No.", "refusal")),
        (Say(None, "content_filter", None), Reply("", "refusal")),
        (Say("Hi", usage=None, fields={"reasoning": "Hm"}), Reply("Hi", reasoning="Hm")),
        (Say("Hi", usage=None, fields={"reasoning_content": "Hm"}), Reply("Hi", reasoning="Hm")),
        (
            Say(None, "length", None, {"reasoning": "Hm", "reasoning_content": "Hm"}),
            Reply("", "length", "Hm"),
        ),
        (
            Say("Hi", usage=None, fields={"reasoning_details": [{"text": "Hm"}, {"data": "x"}]}),
            Reply("Hi", reasoning="Hm"),
        ),
        (Say("<think>5</think>Hi", usage=None), Reply("<think>5</think>Hi")),
        (Say("half \ud83d", usage=None), Reply("half \ufffd")),
    ],
)
def test_an_answer_is_read_as_it_came(say, reply, streams):
    with FakeServer(say) as server:
        assert ask(served(server), ear=Ear(streams)) == reply
    assert len(server.requests) == 1


def test_thinking_parts_stay_out_of_the_text_and_hidden_reasoning_is_counted():
    parts = [{"type": "thinking", "text": "water is worth 5"}, {"type": "text", "text": "Hi"}]
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 112}
    body = {"choices": [{"message": {"content": parts}}], "usage": usage}
    with FakeServer(Raw(json.dumps(body).encode())) as server:
        assert ask(served(server)) == Reply("Hi", "stop", "water is worth 5", 10, 102)


def test_a_listener_hears_the_answer_grow_without_the_reasoning():
    ear = Ear(streams=True)
    with FakeServer(Say("I need water", fields={"reasoning": "Secret"})) as server:
        ask(served(server), ear=ear)
    assert ear.partials == ["I ", "I need ", "I need water"]


def test_a_stream_reads_the_same_however_it_is_split():
    stream = (
        ': ping\r\n\r\ndata:{"choices":[{"delta":{"content":"é\u2028\\ud83d"}}]}\r\n\r\n'
        'data: {"choices":[{"delta":{"content":"\\ude00"},"finish_reason":"stop"}]}'
    ).encode()

    async def pieces(size):
        for start in range(0, len(stream), size):
            yield stream[start : start + size]

    for size in (1, 2, 7, 1000):
        assert asyncio.run(wire.read_stream(pieces(size), Ear().partial, "tiny")) == Reply(
            "é\u2028😀"
        )


def test_a_server_may_answer_a_stream_in_one_piece():
    ear = Ear(streams=True)
    with FakeServer(Raw(b'{"choices": [{"message": {"content": "Hi"}}]}')) as server:
        assert ask(served(server), ear=ear).text == "Hi"
    assert ear.partials == ["Hi"]


def test_an_oversized_answer_is_an_error(monkeypatch):
    monkeypatch.setattr(wire, "MAX_BYTES", 2**20)
    with FakeServer("x" * 2**20) as server, pytest.raises(ModelError, match="over 1 MiB"):
        ask(served(server, retries=0))


def test_only_the_model_and_the_messages_are_sent_unless_more_is_asked():
    turns = [("user", "Rules"), ("assistant", "Bad move"), ("user", "Try again")]
    request = Request(tuple(Message(*turn) for turn in turns), "game-7", 16, pattern="yes|no")
    with FakeServer() as server:
        ask(served(server), request)
    messages = [{"role": role, "content": content} for role, content in turns]
    assert server.requests == [{"model": "tiny", "messages": messages}]
    assert "game-7" not in str(server.headers)


def test_settings_are_sent_when_asked_even_at_zero():
    with FakeServer() as server:
        ask(served(server, temperature=0, top_p=0.9, max_tokens=50))
    sent = {name: value for name, value in server.requests[0].items() if name != "messages"}
    assert sent == {"model": "tiny", "temperature": 0, "top_p": 0.9, "max_tokens": 50}


def test_openai_itself_gets_max_completion_tokens(monkeypatch):
    monkeypatch.setattr("minddial.agents.models.remote.endpoint.Endpoint.is_openai", True)
    with FakeServer() as server:
        ask(served(server, max_tokens=50))
    assert server.requests[0]["max_completion_tokens"] == 50
    assert "max_tokens" not in server.requests[0]


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("max_tokens", Fail(400, "'max_tokens' is not supported. Use 'max_completion_tokens'.")),
        ("stream_options", Fail(422, "Extra inputs are not permitted: stream_options")),
        ("stream", Fail(400, "Your organization must be verified to stream this model.")),
        ("response_format", Fail(400, "response_format of type json_schema is not supported")),
        ("response_format", Fail(500, "Failed to parse the grammar")),
    ],
)
def test_a_field_that_a_server_rejects_is_left_out_from_then_on(name, fault):
    with FakeServer(lambda body: fault if name in body else "Hi") as server:
        spec = served(server, max_tokens=50, retries=0)
        replies = ask_twice(spec, question(schema=SCHEMA), streams=True)
    assert [reply.text for reply in replies] == ["Hi", "Hi"]
    assert [name in body for body in server.requests] == [True, False, False]
    last = server.requests[-1]
    assert last.get("max_tokens", last.get("max_completion_tokens")) == 50


def test_a_schema_is_kept_when_dropping_it_did_not_help():
    async def job(pool):
        model = pool.model(served(server))
        with pytest.raises(ModelError, match="rejected a request"):
            await model.complete(question(schema=SCHEMA), Ear())
        await model.complete(question(schema=SCHEMA), Ear())

    with FakeServer([Fail(400), Fail(400), Fail(400), "{}"]) as server:
        with_pool(job)
    assert server.requests[-1]["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA},
    }


def test_a_refused_temperature_stops_the_run_and_is_never_dropped_quietly():
    fault = Fail(400, "Unsupported value: 'temperature' does not support 0.2 with this model.")
    with FakeServer(fault) as server, pytest.raises(StopRun, match="refused temperature="):
        ask(served(server, temperature=0.2))
    assert len(server.requests) == 1
