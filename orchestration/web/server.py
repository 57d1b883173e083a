"""The Gradio app, and the server that runs it in the games' own event loop."""

import asyncio
import errno
import ipaddress
import os
import socket
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from minddial.environments import InputError, MindDialError
from minddial.environments.errors import missing_extra
from minddial.environments.plugins import describe_fault

from ..display.text import printable
from ..records.secrets import without_keys
from .pages import UNKNOWN_LINK, Click, Site

if TYPE_CHECKING:
    from starlette.types import ASGIApp

PASSWORD = "MINDDIAL_PASSWORD"
KeyHome = Literal["link", "browser"]
"""Where a visitor's key is kept: in a link that we hand out, or in a browser that made it up."""

_SCRIPTS = ("elements.js", "controls.js", "game.js", "page.js")


@contextmanager
def listening(host: str | None, port: int | None) -> Iterator[socket.socket]:
    """The server's socket. It comes first, so that a busy port is told before anything is made."""
    if find_spec("gradio") is None:
        raise missing_extra("web", "Playing in the browser")
    host, port = host or "127.0.0.1", 7860 if port is None else port
    if not 0 <= port <= 65535:
        raise InputError(f"There is no port {port}. Choose from 1 to 65535, or 0 for any free one.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. Stop the program that has it, or choose another with "
                "--port N (0 takes any free one)."
            ) from None
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None
    with listener:
        yield listener


@asynccontextmanager
async def serving(
    site: Site, listener: socket.socket, title: str, keys: KeyHome
) -> AsyncIterator[str]:
    """Serves `site` until the block ends, and yields its address."""
    import uvicorn

    from .guard import Guard

    class Server(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield  # Ctrl-C is for the caller, which has games to put away first.

    password = os.environ.get(PASSWORD)
    config = uvicorn.Config(
        Guard(_gradio_app(site, title, keys), password),
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=2,
    )
    host, port = listener.getsockname()[:2]
    bound = ipaddress.ip_address(host)
    if not bound.is_loopback and not password:
        tell(f"Anyone who can reach this machine can open the page. Set {PASSWORD} to guard it.")
    name = socket.gethostname() if bound.is_unspecified else f"[{host}]" if ":" in host else host
    server = Server(config)
    running = asyncio.ensure_future(server.serve([listener]))
    try:
        yield f"http://{name}:{port}/"
    finally:
        server.should_exit = True
        await running


def tell(words: str) -> None:
    """A line for whoever runs the server, which no visitor sees."""
    print(printable(without_keys(words)), file=sys.stderr, flush=True)


def _gradio_app(site: Site, title: str, keys: KeyHome) -> "ASGIApp":
    import gradio
    from fastapi import FastAPI, HTTPException

    async def answer(data: object) -> object:
        try:
            click = Click.model_validate(data)
        except ValidationError as error:
            if error.errors()[0]["loc"] == ("key",):
                return to_jsonable_python(UNKNOWN_LINK)
            raise HTTPException(400, "That is no click of this page.") from None
        try:
            return to_jsonable_python(await site.answer(click))
        except Exception as error:
            tell(str(error) if isinstance(error, MindDialError) else describe_fault(error))
            raise HTTPException(503, "Try again.") from None

    home = files(__package__)
    script = "\n".join(home.joinpath(name).read_text("utf-8") for name in _SCRIPTS)
    # One component whose every click carries its key. Gradio's own sessions end with a reload
    # or a restart, so they hold nothing, and the config is the same for every visitor.
    with gradio.Blocks(title=title, analytics_enabled=False, fill_width=True) as blocks:
        gradio.HTML(
            html_template='<div class="md"></div>',
            js_on_load=f"{script}\nopen({keys!r});",
            server_functions=[answer],
            apply_default_css=False,
        )
    blocks.state_session_capacity = 100
    app: ASGIApp = gradio.mount_gradio_app(
        FastAPI(openapi_url=None),
        blocks,
        "/",
        theme=gradio.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css=home.joinpath("page.css").read_text("utf-8"),
        footer_links=[],
        run_history=False,
        show_error=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        pwa=False,
    )
    return app
