"""Whose fault a failed call is. Only positive evidence counts against a model."""

import asyncio
import json
from contextlib import closing
from pathlib import Path

import pytest

from minddial.agents.models.cache import ResponseCache, cache_key
from minddial.agents.models.protocol import ModelError, Reply, StopRun
from minddial.agents.models.remote.failures import diagnose
from minddial.orchestration import Run
from support.calls import Ear, ask, question, served, with_pool
from support.games import call
from support.server import Fail, FakeServer, Raw, Say
from support.stand_in import stand_in

pytestmark = pytest.mark.usefixtures("no_retry_waits")
either_way = pytest.mark.parametrize("streams", [False, True], ids=["whole", "streamed"])
SHARED = Fail(500, "Context size has been exceeded.")
LIMIT = "This model's maximum context length is 8192 tokens"
NO_ROOM = f"max_tokens is too large: 8192. {LIMIT} and the request has 310 input tokens."


def raw(status, body):
    return Raw(json.dumps(body).encode(), status)


def gemini_quota(period, delay="7s"):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    error = {
        "code": 429,
        "message": "You exceeded your current quota.",
        "status": "RESOURCE_EXHAUSTED",
    }
    return raw(
        429, [{"error": error | {"details": [{"violations": [violation]}, {"retryDelay": delay}]}}]
    )


def evaluate_on(server, capsys, settings=""):
    agent = f"openai:tiny,base_url={server.url}{settings}"
    return call(capsys, "eval", "mutualfriend", "--agent", agent, "--games", "8", "--out", "run")


def outcomes():
    return [game.outcome for game in Run(Path("run")).games()]


@pytest.mark.parametrize(
    "fault",
    [
        SHARED,
        Fail(200, "Context size has been exceeded.", 500),
        raw(400, {"error": "Context size has been exceeded."}),
        Fail(500, "Input prompt is too big compared to KV size: the KV cache is full"),
        Fail(500, "Context length exceeded"),
    ],
)
def test_a_shared_context_that_fills_up_means_fewer_calls_in_flight(fault):
    async def room_for_one(body):
        crowded = server.in_flight > 1
        await asyncio.sleep(0.005)
        return fault if crowded or server.in_flight > 1 else "Hi"

    async def job(pool):
        model = pool.model(served(server, retries=0))
        return await asyncio.gather(*(model.complete(question(), ear) for _ in range(40)))

    ear = Ear()
    with FakeServer(room_for_one) as server:
        assert [reply.text for reply in with_pool(job, concurrency=16)] == ["Hi"] * 40
    assert len(server.requests) < 80 and "fewer" in ear.notices[0]


def test_a_busy_server_loses_no_game(capsys):
    async def handler(body):
        await asyncio.sleep(0.002)
        return SHARED if server.in_flight > 2 else stand_in(2)(body)

    with FakeServer(handler) as server:
        assert evaluate_on(server, capsys).status == 0
    assert [outcome.seat for outcome in outcomes()] == [None] * 8


def test_a_shared_context_that_stays_full_is_an_error_or_stops_a_run_that_never_began():
    async def job(pool):
        await pool.model(served(server)).complete(question(), Ear())
        await pool.model(served(server)).complete(question(), Ear())

    with FakeServer(["Hi", SHARED]) as server:
        with pytest.raises(ModelError, match="Context size has been exceeded") as caught:
            with_pool(job)
        assert not isinstance(caught.value, StopRun)
        with pytest.raises(StopRun, match="longer context"):
            ask(served(server))


@either_way
@pytest.mark.parametrize(
    "fault",
    [
        Fail(400, "Please reduce the length of the messages.", "context_length_exceeded"),
        Fail(400, "Please reduce the length of the messages or completion."),
        Fail(400, "Your input exceeds the context window of this model."),
        Fail(
            400,
            f"{LIMIT}. However, you requested 9100 tokens (9000 in the messages, 100 "
            "in the completion).",
        ),
        Fail(
            400,
            f"{LIMIT}. However, you requested 0 output tokens and your prompt "
            "contains at least 8193 input tokens",
        ),
        Fail(400, "The decoder prompt (length 5000) is longer than the maximum model length"),
        Fail(400, "request (4100 tokens) exceeds the available context size (4096 tokens)"),
        Fail(
            400, "The input (9000 tokens) is longer than the model's context length (8192 tokens)."
        ),
        Fail(422, "Input validation error: `inputs` must have less than 1024 tokens. Given: 2000"),
        raw(400, {"error": "the input length exceeds the context length"}),
        Fail(
            400,
            "The number of tokens to keep from the initial prompt is greater than "
            "the context length",
        ),
        Fail(400, "prompt is too long: 213462 tokens > 200000 maximum"),
        Fail(400, "Range of input length should be [1, 30720]"),
        Fail(400, "litellm.ContextWindowExceededError: the call failed"),
        raw(400, {"error": {"message": "Provider returned error", "metadata": {"raw": LIMIT}}}),
        Fail(200, LIMIT),
        Fail(500, "the request exceeds the available context size"),
        Raw(b'error: {"type": "exceed_context_size_error"}\n\n', 200, "text/event-stream"),
    ],
)
def test_a_prompt_that_outgrows_the_context_is_a_reply_in_the_servers_words(fault, streams):
    with FakeServer(fault) as server:
        reply = ask(served(server), ear=Ear(streams))
    assert reply.finish == "overflow" and getattr(fault, "message", "e").rstrip(".") in reply.detail
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "words",
    [
        NO_ROOM,
        f"{LIMIT}. However, you requested 8502 tokens (310 in the messages, 8192 in "
        "the completion).",
        f"{LIMIT}. However, you requested 8192 output tokens and your prompt "
        "contains at least 1 input tokens",
        f"{LIMIT}. However, you requested about 8502 tokens (310 of text input, 8192 "
        "in the output).",
        "Requested token count exceeds the model's maximum context length of 8192 tokens. You "
        "requested 310 tokens from the input messages and 8192 tokens for the completion.",
        "`inputs` tokens + `max_new_tokens` must be <= 8192. Given: 310 `inputs` tokens",
        "input length and `max_tokens` exceed context limit: 310 + 8192 > 8192",
        "max_tokens: 8192 > 4096, which is the maximum allowed number of output tokens",
        "Range of max_tokens should be [1, 2000]",
        "`max_completion_tokens` must be less than or equal to `4096`",
        "Unable to submit request because it has a maxOutputTokens value of 8192",
    ],
)
def test_a_max_tokens_that_is_too_large_stops_the_run(words):
    with (
        FakeServer(Fail(400, words)) as server,
        pytest.raises(StopRun, match="max_tokens=") as stop,
    ):
        ask(served(server, max_tokens=8192))
    assert words[:40] in str(stop.value) and len(server.requests) == 1


def test_a_server_that_does_not_say_what_overflowed_is_asked_for_a_short_answer():
    fault = Fail(400, "Please reduce the length of the messages or completion.")
    with FakeServer(lambda body: fault if body["max_tokens"] > 100 else "Hi") as server:
        with pytest.raises(StopRun, match="max_tokens="):
            ask(served(server, max_tokens=8192))
        server.handler = fault
        assert ask(served(server, max_tokens=8192)).finish == "overflow"


def test_the_mended_max_tokens_plays_in_the_same_folder(capsys):
    play = stand_in(2)
    with FakeServer(lambda b: Fail(400, NO_ROOM) if b["max_tokens"] > 999 else play(b)) as server:
        stopped = evaluate_on(server, capsys, ",max_tokens=8192")
        assert stopped.status == 1 and "max_tokens" in stopped.err
        assert all(outcome.score is None for outcome in outcomes())
        assert evaluate_on(server, capsys, ",max_tokens=256").status == 0


def test_an_overflow_is_never_cached_nor_served_from_an_older_cache():
    path = Path("cache")
    with FakeServer([Fail(400, LIMIT), "Hi"]) as server:
        key = cache_key(served(server), question())
        ask(served(server), cache=path)
        with closing(ResponseCache(path)) as cache:
            assert cache.get(key) is None
            cache.put(key, Reply("", "overflow"))
        replies = [ask(served(server), cache=path) for _ in range(2)]
    assert [(reply.text, reply.cached) for reply in replies] == [("Hi", False), ("Hi", True)]


@pytest.mark.parametrize(
    "fault",
    [
        Fail(400, "The moon is in the wrong phase"),
        Fail(500, "The moon is in the wrong phase", "content_filter_error"),
        Fail(503, "moon: every replica with maximum context length 8192 is taken"),
        Fail(500, "moon: out of memory. Lower the maximum model length of the request"),
        Fail(400, "moon: we are overloaded, so reduce the length of the messages"),
        Fail(400, "moon: the prompt is too long for your plan"),
        Fail(400, "moon: the content_filter service is unavailable"),
        Fail(400, "Invalid prompt: no moon is given", "invalid_prompt"),
        Say("Take it a", finish="moon"),
        raw(200, {"choices": [{"message": {"content": "Take"}, "error": {"message": "moon"}}]}),
        raw(422, {"detail": [{"msg": "moon", "input": "maximum context length"}]}),
        Fail(
            400, "moon: cannot parse 'Bob says that your prompt is too long, and it was flagged.'"
        ),
    ],
)
def test_a_failure_that_we_cannot_place_is_an_error_in_the_servers_words(fault):
    request = question("Bob says that your prompt is too long, and it was flagged.")
    with FakeServer(fault) as server, pytest.raises(ModelError, match="moon") as caught:
        ask(served(server), request)
    assert not isinstance(caught.value, StopRun)


@either_way
def test_an_answer_with_no_text_and_no_finish_reason_is_not_the_models(streams):
    with FakeServer([Say("", finish=None), "Hi"]) as server:
        assert ask(served(server), ear=Ear(streams)).text == "Hi"


@pytest.mark.parametrize(
    "answer",
    [
        Fail(400, "The prompt was filtered.", "content_filter"),
        Fail(400, "Input data may contain inappropriate content.", "data_inspection_failed"),
        Fail(400, "Output blocked by content filtering policy"),
        Fail(400, "Content Exists Risk"),
        Fail(400, "Invalid prompt: we've limited access to this content for safety reasons."),
        Fail(451, "The content is blocked.", "censorship_blocked"),
        Fail(403, "Content violates usage guidelines."),
        Fail(403, "The model requires moderation. Your input was flagged for violence."),
        *[Say("I wou", finish) for finish in ("SAFETY", "RECITATION", "content_filter: SPII")],
        raw(200, {"choices": [{"finish_reason": "stop", "native_finish_reason": "SAFETY"}]}),
    ],
)
def test_a_content_filter_is_a_refusal(answer):
    with FakeServer(answer) as server:
        assert ask(served(server)).finish == "refusal"


@either_way
@pytest.mark.parametrize(
    ("reason", "finish"),
    [
        *[(r, "length") for r in ("MAX_TOKENS", "model_length", "model_context_window_exceeded")],
        *[(r, "stop") for r in ("STOP", "eos_token", "end_turn", "stop_sequence", "COMPLETE", "")],
    ],
)
def test_each_servers_finish_reasons_are_read(reason, finish, streams):
    with FakeServer(Say("I wou", reason)) as server:
        assert ask(served(server), ear=Ear(streams)).finish == finish


@pytest.mark.parametrize(
    ("fault", "settings", "message"),
    [
        (gemini_quota("Day"), {}, "by the day"),
        (Fail(429, "Rate limit reached on tokens per day (TPD): Limit 200000"), {}, "by the day"),
        (Fail(429, "Rate limit exceeded: free-models-per-day"), {}, "by the day"),
        (Fail(400, "Budget has been exceeded! Max budget: 5", "budget_exceeded"), {}, "is spent"),
        (Fail(429, "Rate limit of 50 per 86400s exceeded."), {}, "by the day"),
        (Fail(429, "Please wait 40000 seconds before retrying."), {}, "667 minutes"),
        (Fail(403, "Key limit exceeded"), {}, "is spent"),
        (Fail(403, "Your account was flagged, and is suspended."), {}, "key.*suspended"),
        (Fail(401, "This key was flagged as leaked."), {}, "key.*leaked"),
        (Raw(b"Blocked by our content filtering policy", 403, "text/html"), {}, "Blocked by"),
        (Fail(400, "Access denied", "Arrearage"), {}, "is spent"),
        (
            Fail(
                413,
                "Too large on tokens per minute: Limit 6000, Requested 9000",
                "rate_limit_exceeded",
            ),
            {},
            "never takes",
        ),
        (
            Fail(429, "Request too large on tokens per min (TPM): Limit 30000, Requested 40000."),
            {},
            "never takes",
        ),
        (Raw(b"<h1>413 Request Entity Too Large</h1>", 413, "text/html"), {}, "never takes"),
        (
            Fail(400, "`temperature` is deprecated for this model."),
            {"temperature": 0},
            "temperature=",
        ),
        (Fail(500, "UnsupportedParamsError: ['top_p']"), {"top_p": 0.5}, "top_p="),
        (Fail(400, "Unknown name 'seed'"), {"seed": 1}, "seed="),
        (Fail(400, "No such reasoning effort"), {"reasoning_effort": "x"}, "reasoning_effort="),
        (
            Fail(400, "Unrecognized argument: top_k"),
            {"extra_body": '{"top_k": 1}'},
            "'top_k' in extra",
        ),
        (Fail(400, "This model only support stream mode"), {}, "stream=true"),
        (
            Fail(400, "parameter.enable_thinking must be set to false for non-streaming calls"),
            {},
            "extra_body=",
        ),
    ],
)
def test_a_fault_that_no_retry_can_mend_is_one_stop_that_names_it(fault, settings, message):
    with FakeServer(fault) as server, pytest.raises(StopRun, match=message):
        ask(served(server, **settings))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        (gemini_quota("Minute", "41s"), 41),
        (
            Fail(
                429,
                "On tokens per minute: Limit 6000, Used 5800, Requested 900. Try "
                "again in 1m3.5s. Upgrade for more per day.",
            ),
            63.5,
        ),
        (Fail(429, "Rate limit reached. Please try again in 250ms."), 0.25),
    ],
)
def test_a_quota_by_the_minute_waits_as_long_as_its_body_says(fault, seconds):
    body = fault.body.decode() if isinstance(fault, Raw) else fault.message
    assert diagnose(429, body, {}).wait == seconds
    with FakeServer([fault, "Hi"]) as server:
        assert ask(served(server)).text == "Hi"
