"""One OpenAI-compatible server: its connections, and single attempts at a call."""

import json
import os
from collections.abc import Callable
from urllib.parse import urlencode

import aiohttp

from ..gate import Throttle
from ..protocol import Reply
from .body import Body, prompt_in
from .endpoint import Endpoint
from .failures import FailedAttempt, FailureKind, diagnose
from .wire import ErrorBody, read_bytes, read_stream, read_whole

_CONNECT_SECONDS = 10.0
# Uvicorn and llama.cpp close an idle connection after five seconds.
_KEEP_ALIVE_SECONDS = 4.0


class Server:
    """It is shared by all of a pool's models at one endpoint.

    It uses aiohttp, because the `openai` package took two thirds of all the CPU time of a run.
    """

    def __init__(self, endpoint: Endpoint, throttle: Throttle) -> None:
        self.endpoint = endpoint
        self.throttle = throttle
        self.has_answered = False
        query = f"?{urlencode(endpoint.query)}" if endpoint.query else ""
        self._url = f"{endpoint.url}/chat/completions{query}"
        self._headers = {"content-type": "application/json", **dict(endpoint.headers)}
        self._session = aiohttp.ClientSession(
            connector=_connector(endpoint),
            timeout=aiohttp.ClientTimeout(total=None, connect=_CONNECT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            max_field_size=2**16,
        )

    async def attempt(self, body: Body, partial: Callable[[str], None]) -> Reply:
        try:
            async with self._session.post(
                self._url,
                data=json.dumps(body, default=dict).encode(),
                headers=self._headers,
                proxy=self.endpoint.proxy,
                # A redirect would take the prompts to a server that nobody named.
                allow_redirects=False,
            ) as response:
                self.has_answered = True
                return await _read(response, body, partial)
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError) as error:
            raise _connection_failure(error) from None

    async def close(self) -> None:
        await self._session.close()


def _connector(endpoint: Endpoint) -> aiohttp.TCPConnector:
    if not endpoint.url.startswith("https"):
        return aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS)
    import httpx2

    # This trusts the system's certificates, which Python's own default does not find on macOS.
    certificates = httpx2.create_ssl_context()
    return aiohttp.TCPConnector(limit=0, keepalive_timeout=_KEEP_ALIVE_SECONDS, ssl=certificates)


async def _read(
    response: aiohttp.ClientResponse, body: Body, partial: Callable[[str], None]
) -> Reply:
    pieces = response.content.iter_any()
    if not 200 <= response.status < 300:
        text = (await read_bytes(pieces)).decode("utf-8-sig", errors="replace")
        raise diagnose(response.status, text, response.headers, prompt_in(body))
    try:
        # Go by what came: a server may stream unasked, or answer a stream in one piece.
        if "event-stream" in response.headers.get("content-type", ""):
            return await read_stream(pieces, partial, body["model"])
        reply = await read_whole(pieces, body["model"])
    except ErrorBody as error:
        raise diagnose(200, str(error), {}, prompt_in(body)) from None
    partial(reply.text)
    return reply


def _connection_failure(error: Exception) -> FailedAttempt:
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        detail = "timed out"
    elif isinstance(error, aiohttp.ClientHttpProxyError):
        detail = f"the proxy answered with status {error.status}"
    elif isinstance(error, aiohttp.ClientConnectorError):
        cause = error.os_error
        refused = isinstance(cause, ConnectionError) and cause.errno
        detail = os.strerror(cause.errno or 0) if refused else str(cause)
    else:
        return FailedAttempt(FailureKind.TRANSIENT, "a broken connection")
    return FailedAttempt(FailureKind.UNREACHABLE, "no connection", detail)
