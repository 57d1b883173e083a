"""The web server, which runs in the same event loop as the games."""

import asyncio
import errno
import ipaddress
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib.util import find_spec

from minddial.environments import InputError
from minddial.environments.errors import missing_extra

from .log import tell
from .pages import Site

PASSWORD = "MINDDIAL_PASSWORD"


@contextmanager
def listening(host: str | None, port: int | None) -> Iterator[socket.socket]:
    """Opens the server's socket. Do this first, so that a busy port leaves no folder behind."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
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
async def serving(site: Site, listener: socket.socket) -> AsyncIterator[str]:
    """Serves `site` until the block ends, and yields its address."""
    import uvicorn

    from .app import make_app

    class SignalFreeServer(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield  # The caller handles Ctrl-C, because it has games to save first.

    password = os.environ.get(PASSWORD)
    config = uvicorn.Config(
        make_app(site, password),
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
    server = SignalFreeServer(config)
    running = asyncio.ensure_future(server.serve([listener]))
    try:
        yield f"http://{name}:{port}/"
    finally:
        server.should_exit = True
        await running
