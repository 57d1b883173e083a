"""A scriptable OpenAI-compatible server on loopback, for provoking faults.

    with FakeServer(lambda body: "Hello") as server:
        spec = ModelSpec("openai", "any-name", base_url=server.url)
        ...                            # or run a subprocess with env=os.environ | server.env
    server.requests                    # every request's JSON body, in order of arrival

The handler takes a request's body, and returns what to do:

    "words"                            a normal reply, streamed if the request asks for that
    Say(...)                           a reply with a finish reason, refusal, reasoning or no usage
    Fail(429, retry_after=2)           an error; status 200 gives an error body under 200
    Raw(b"...")                        exactly these bytes as the body
    Cut("wor")                         starts to answer, then drops the connection
    Hang()                             never answers; Hang("wor") falls silent mid-answer

In place of a handler, give one of those to have it every time, or a list to have them in turn
with the last repeated. A handler may be async. `server.handler` can be replaced at any time.
`last_message(body)` is the text that the model is asked to answer.

The server has its own thread and event loop, so plain `with` works in async tests as well, and
handlers run one at a time. Like some chat templates, it answers 400 unless the roles alternate
from the user's to the user's. `server.env` also removes the client's retry waits; in-process tests
get that from the `no_retry_waits` fixture.
"""

import asyncio
import inspect
import json
import re
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field


@dataclass
class Say:
    text: str | None = "Hello"
    finish: str | None = "stop"
    usage: tuple[int, int] | None = (10, 5)
    """Input and output tokens."""
    fields: dict = field(default_factory=dict)
    """More of the message, such as `refusal` or `reasoning_content`."""
    delay: float = 0


@dataclass
class Fail:
    status: int = 500
    message: str = "Something broke"
    code: str | int | None = None
    retry_after: float | str | None = None


@dataclass
class Raw:
    body: bytes
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)


@dataclass
class Cut:
    text: str = "Hel"
    cleanly: bool = False
    """End a stream as valid HTTP, as a proxy does when the server behind it dies."""


@dataclass
class Hang:
    text: str | None = None


def last_message(body):
    return body["messages"][-1]["content"]


def dead_url():
    """The URL of a server that has just stopped."""
    with FakeServer() as server:
        return server.url


class FakeServer:
    def __init__(self, handler="Hello", *, delay=0.0, port=0):
        """`delay` is the seconds before each answer. `port` restarts a server where one was."""
        self.handler = handler
        self.delay = delay
        self.port = port
        self.requests = []
        self.headers = []
        """Each request's headers, by lower-case name, with its path and query as `:path`."""
        self.in_flight = 0
        self.most_in_flight = 0
        self.connections = 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    @property
    def env(self):
        return {"OPENAI_BASE_URL": self.url, "MINDDIAL_RETRY_WAIT_SCALE": "0"}

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", self.port), backlog=1024)
        self.port = listener.getsockname()[1]
        self._errors = []
        ready = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(listener, ready)), daemon=True
        )
        self._thread.start()
        ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        if self._errors:
            raise self._errors[0]

    async def __aenter__(self):
        return self.__enter__()

    async def __aexit__(self, *_):
        self.__exit__()

    async def _serve(self, listener, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connection, sock=listener, backlog=1024)
        ready.set()
        await self._stop.wait()
        server.close()

    async def _connection(self, reader, writer):
        self.connections += 1
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
                while await self._exchange(reader, writer):
                    await writer.drain()
        except Exception as error:  # A broken handler fails its test, when the server stops.
            self._errors.append(error)
        finally:
            writer.close()

    async def _exchange(self, reader, writer):
        """Answers one request, and says whether the connection stays open."""
        start, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, _, value in (x.partition(": ") for x in lines)}
        headers[":path"] = start.split()[1]
        data = await reader.readexactly(int(headers.get("content-length", 0)))
        if not headers[":path"].partition("?")[0].endswith("/v1/chat/completions"):
            writer.write(_whole(Raw(b'{"detail": "Not Found"}', 404)))
            return True
        body = json.loads(data)
        self.requests.append(body)
        self.headers.append(headers)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            action = await self._decide(body)
            if delay := self.delay + getattr(action, "delay", 0):
                await asyncio.sleep(delay)
            writer.write(_encode(action, body))
            if isinstance(action, Hang):
                await reader.read()
        finally:
            self.in_flight -= 1
        # After valid HTTP the client may reuse the connection, and closing it would race with that.
        is_valid_http = body.get("stream") and getattr(action, "cleanly", False)
        return is_valid_http or not isinstance(action, Cut | Hang)

    async def _decide(self, body):
        roles = [message["role"] for message in body["messages"] if message["role"] != "system"]
        if roles != ["user", "assistant"] * (len(roles) // 2) + ["user"]:
            return Fail(400, "Conversation roles must alternate user/assistant/user/assistant/...")
        action = self.handler
        if isinstance(action, list):
            action, self.handler = action[0], action[1:] or action
        if callable(action):
            action = action(body)
        if inspect.isawaitable(action):
            action = await action
        return Say(action) if isinstance(action, str) else action


def _encode(action, body):
    if isinstance(action, Raw):
        return _whole(action)
    if isinstance(action, Fail):
        error = json.dumps({"error": {"message": action.message, "code": action.code}})
        headers = {} if action.retry_after is None else {"Retry-After": action.retry_after}
        return _whole(Raw(error.encode(), action.status, headers=headers))
    if isinstance(action, Say):
        return _streamed(action, body) if body.get("stream") else _completion(action, body)
    if action.text is None:
        return b""
    if not body.get("stream"):
        return _completion(Say(action.text), body)[:-20]
    end = _chunk(b"") if getattr(action, "cleanly", False) else b""
    return _STREAM_HEAD + _event(body, {"content": action.text}) + end


_STREAM_HEAD = (
    b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
)


def _whole(raw):
    headers = {"Content-Type": raw.content_type, "Content-Length": len(raw.body)} | raw.headers
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {raw.status} Status\r\n{head}\r\n".encode() + raw.body


def _envelope(body, kind, choices, usage=None):
    counts = usage and {
        "prompt_tokens": usage[0],
        "completion_tokens": usage[1],
        "total_tokens": sum(usage),
    }
    fixed = {"id": "chatcmpl-0", "object": kind, "created": 0, "model": body["model"]}
    return json.dumps(fixed | {"choices": choices, "usage": counts}).encode()


def _completion(say, body):
    message = {"role": "assistant", "content": say.text} | say.fields
    choice = {"index": 0, "message": message, "finish_reason": say.finish}
    return _whole(Raw(_envelope(body, "chat.completion", [choice], say.usage)))


def _streamed(say, body):
    events = [_event(body, {"role": "assistant"} | say.fields)]
    events += [
        _event(body, {"content": word}) for word in re.findall(r"\S+\s*|\s+", say.text or "")
    ]
    events.append(_event(body, {}, say.finish))
    if body.get("stream_options", {}).get("include_usage"):
        events.append(_data(_envelope(body, "chat.completion.chunk", [], say.usage)))
    return _STREAM_HEAD + b"".join(events) + _data(b"[DONE]") + _chunk(b"")


def _event(body, delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return _data(_envelope(body, "chat.completion.chunk", [choice]))


def _data(payload):
    return _chunk(b"data: " + payload + b"\n\n")


def _chunk(payload):
    return b"%x\r\n%b\r\n" % (len(payload), payload)
