"""What stands before Gradio: a password, and a list of the few routes that the page needs.

Gradio also has routes that serve files, take uploads and fetch addresses. None is let through.
"""

import base64
import re
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

CLICKS = "/gradio_api/component_server/"
MAX_BODY = 64 * 2**10
_READABLE = re.compile(
    r"/(config|theme\.css|manifest\.json|favicon\.ico|(assets|static)(/[\w-][\w.-]*)+)?"
)
_HEADERS = {
    # Gradio's page has inline scripts, and evaluates ours. No other host can be reached from it.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, password: str | None) -> None:
        self._app = app
        self._password = password

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._refusal(scope) or self._app
        # Without the visitor's address, nothing further in can log it.
        await app({**scope, "client": None, "query_string": b""}, receive, with_headers)

    def _refusal(self, scope: Scope) -> ASGIApp | None:
        headers = Headers(scope=scope)
        if self._password and not _gives(headers.get("authorization", ""), self._password):
            challenge = {"WWW-Authenticate": 'Basic realm="MindDial", charset="UTF-8"'}
            return PlainTextResponse("Give the password, with any user name.", 401, challenge)
        if scope["method"] == "GET" and _READABLE.fullmatch(scope["path"]):
            return None
        if scope["method"] != "POST" or scope["path"] != CLICKS:
            return PlainTextResponse("There is no such page.", 404)
        if headers.get("content-type") != "application/json":
            return PlainTextResponse("Send JSON.", 415)
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY:
            return PlainTextResponse(f"Send at most {MAX_BODY} bytes, and say how many.", 413)
        return None


def _gives(authorization: str, password: str) -> bool:
    try:
        login = base64.b64decode(authorization.partition(" ")[2])
    except ValueError:
        return False
    return compare_digest(login.partition(b":")[2], password.encode())
