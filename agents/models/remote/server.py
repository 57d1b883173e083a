"""One OpenAI-compatible server: its connections, and single attempts at a call."""

import asyncio
import json
import logging
import os
from collections.abc import Callable, Mapping
from urllib.parse import urlsplit

import httpx2
import openai

from ..gate import Throttle
from ..protocol import Reply
from .endpoint import Endpoint
from .failures import FailedAttempt, FailureKind, diagnose
from .wire import read_stream, read_whole

_CONNECT_SECONDS = 10.0


class Server:
    """Shared by all of a pool's models at one endpoint."""

    def __init__(self, endpoint: Endpoint, concurrency: int) -> None:
        self.endpoint = endpoint
        self.throttle = Throttle(concurrency)
        self.has_answered = False
        url = urlsplit(endpoint.url)
        loopback = url.scheme == "http" and url.hostname in ("localhost", "127.0.0.1", "::1")
        self._client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            # The library insists on a key. Each request sets or omits the header for itself.
            api_key="unused",
            default_query=dict(endpoint.query),
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=concurrency),
                # A redirect would take the prompts to a server that nobody named.
                follow_redirects=False,
                # A proxy cannot reach this machine's own servers.
                trust_env=not loopback,
            ),
        )
        logging.getLogger("httpx2").addFilter(self._redact_log)

    async def attempt(
        self, body: Mapping[str, object], timeout: float, partial: Callable[[str], None]
    ) -> Reply:
        """One request, with no retry. Raises `FailedAttempt`."""
        try:
            async with asyncio.timeout(timeout):
                return await self._exchange(body, partial)
        except TimeoutError:
            raise FailedAttempt(
                FailureKind.TRANSIENT, f"no complete answer within {timeout:g} s"
            ) from None
        except openai.APIStatusError as error:
            self.has_answered = True
            raise diagnose(error.status_code, error.response.text, error.response.headers) from None
        except (openai.APIConnectionError, httpx2.RequestError, OSError) as error:
            raise _broken(error) from None

    async def close(self) -> None:
        logging.getLogger("httpx2").removeFilter(self._redact_log)
        await self._client.close()

    async def _exchange(self, body: Mapping[str, object], partial: Callable[[str], None]) -> Reply:
        # The typed `chat.completions.create` costs more CPU, and hides the [DONE] that tells a
        # finished stream from a cut one.
        response = await self._client.post(
            "/chat/completions",
            cast_to=httpx2.Response,
            content=json.dumps(body, default=dict).encode(),
            options={"headers": {"Authorization": self.endpoint.authorization or openai.omit}},
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        assert isinstance(response, httpx2.Response)
        self.has_answered = True
        try:
            # Go by what came: a server may stream unasked, or answer a stream in one piece.
            if "event-stream" in response.headers.get("content-type", ""):
                return await read_stream(response.aiter_bytes(), partial)
            reply = await read_whole(response.aiter_bytes())
            partial(reply.text)
            return reply
        finally:
            await response.aclose()

    def _redact_log(self, record: logging.LogRecord) -> bool:
        """The HTTP library logs each URL, whose query may hold a key."""
        record.msg, record.args = self.endpoint.redact(record.getMessage()), ()
        return True


def _broken(error: BaseException) -> FailedAttempt:
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    unconnected = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
    if not any(isinstance(link, unconnected) for link in chain):
        return FailedAttempt(FailureKind.TRANSIENT, "a broken connection")
    if any(isinstance(link, httpx2.ConnectTimeout) for link in chain):
        return FailedAttempt(FailureKind.UNREACHABLE, "no connection", "timed out")
    root = chain[-1]
    while isinstance(root, BaseExceptionGroup):
        root = root.exceptions[0]
    detail = os.strerror(root.errno) if isinstance(root, ConnectionError) and root.errno else root
    return FailedAttempt(FailureKind.UNREACHABLE, "no connection", str(detail))
