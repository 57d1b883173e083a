"""The web app: one page, its scripts and styles, and one route that takes every click."""

import base64
from hmac import compare_digest
from html import escape
from importlib.resources import files
from string import Template

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from minddial.environments import MindDialError
from minddial.environments.plugins import describe_fault

from .log import tell
from .pages import UNKNOWN_LINK, Click, Site

MAX_BODY = 64 * 2**10
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors "
)
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def make_app(site: Site, password: str | None) -> ASGIApp:
    """Builds the app that serves `site`. With a password, every route asks for it."""
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    options = site.options
    page = template.substitute(
        title=escape(options.title), kind=options.kind, parameter=escape(options.parameter)
    )
    policy = _POLICY + (" ".join(options.frame_origins) or "'none'")

    async def answer(request: Request) -> Response:
        # A form on another site cannot send this type, so it cannot click for a visitor.
        if request.headers.get("content-type") != "application/json":
            return PlainTextResponse("Send JSON.", 415)
        try:
            click = Click.model_validate_json(await request.body())
        except ClientDisconnect:
            return Response(status_code=400)
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("key",):
                return Response(to_json(UNKNOWN_LINK), media_type="application/json")
            return PlainTextResponse("That is no click of this page.", 400)
        try:
            return Response(to_json(await site.answer(click)), media_type="application/json")
        except Exception as error:
            tell(str(error) if isinstance(error, MindDialError) else describe_fault(error))
            return PlainTextResponse("Try again.", 503)

    routes = [
        Route("/", HTMLResponse(page), methods=["GET"]),
        Route("/click", answer, methods=["POST"]),
        # Some installers put links in place of the package's files.
        Mount("/static", StaticFiles(packages=[(__package__, "static")], follow_symlink=True)),
    ]
    app = Starlette(routes=routes, max_body_size=MAX_BODY)
    return _guarded(app, password, _HEADERS | {"Content-Security-Policy": policy})


def _guarded(app: ASGIApp, password: str | None, headers: dict[str, str]) -> ASGIApp:
    """Checks the password before `app` sees a request, and adds `headers` to every response."""
    challenge = {"WWW-Authenticate": 'Basic realm="MindDial", charset="UTF-8"'}

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        handler = app
        if password and not _has_password(Headers(scope=scope), password):
            handler = PlainTextResponse("Give the password, with any user name.", 401, challenge)
        await handler(scope, receive, send_with_headers)

    return guarded


def _has_password(headers: Headers, password: str) -> bool:
    try:
        login = base64.b64decode(headers.get("authorization", "").partition(" ")[2])
    except ValueError:
        return False
    return compare_digest(login.partition(b":")[2], password.encode())
