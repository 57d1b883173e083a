"""Serving a study."""

import asyncio
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from minddial.agents.models.pool import ModelPool

from ..game.blocking import run_blocking
from ..records.run import CACHE
from ..records.store import Store
from ..web.server import listening, serving
from .folder import read_participants
from .games import GameHost
from .opening import Study, opened, prepare
from .recruiting import invitation
from .site import StudySite


def run_study(
    file: str | Path,
    *,
    out: str | Path | None = None,
    host: str | None = None,
    port: int | None = None,
    concurrency: int = 8,
) -> dict[str, Any]:
    """Serves a human study in the browser until Ctrl-C. Calling it again resumes the study.

    Args:
        file: The study's TOML file, with its task, consent text and conditions.
        out: The folder for the data. For `NAME.toml` the default is `runs/NAME`.
        host: The address to listen on. The default, 127.0.0.1, is for this machine only.
        port: The port to listen on: 7860 by default, or 0 for any free one.
        concurrency: The most model calls under way at once.

    Returns:
        What `minddial study --json` prints: the folder as `run`, and the numbers of
        `participants` who joined and who `completed`.

    Example:
        >>> run_study("examples/studies/casino.toml", out="runs/pilot")
        {'run': 'runs/pilot', 'participants': 12, 'completed': 11}
    """
    study = prepare(file, out)
    with listening(host, port) as listener, opened(study) as store, suppress(KeyboardInterrupt):
        run_blocking(_serve(study, store, listener, concurrency))
    participants = read_participants(study.folder)
    return {
        "run": str(study.folder),
        "participants": len(participants),
        "completed": sum(participant.completed for participant in participants),
    }


async def _serve(study: Study, store: Store, listener: socket.socket, concurrency: int) -> None:
    async with ModelPool(concurrency, study.folder / CACHE) as pool:
        games = GameHost(study, store, pool)
        site = StudySite(study, games)
        try:
            site.resume(store.run)
            async with serving(site, listener) as address:
                joined = len(site.participants)
                state = f"Resuming, with {joined} joined," if joined else "A new study"
                print(f"{state} in {study.folder}. Ctrl-C stops it, and loses nothing.")
                print(invitation(address, site.options.parameter), flush=True)
                await asyncio.Event().wait()
        finally:
            await games.close()
