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
from .games import Games
from .host import Host
from .opening import Study, opened, prepare


def run_study(
    file: str | Path,
    *,
    out: str | Path | None = None,
    host: str | None = None,
    port: int | None = None,
    concurrency: int = 8,
) -> dict[str, Any]:
    """Serves the study in a TOML file until interrupted. Returns what `study --json` prints."""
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
        games = Games(study, store, pool)
        host = Host(study, games)
        try:
            host.resume(store.run)
            async with serving(host, listener, study.design.title, "browser") as address:
                joined = len(host.participants)
                state = f"Resuming, with {joined} joined," if joined else "A new study"
                print(f"{state} in {study.folder}. Ctrl-C stops it, and loses nothing.")
                print(f"Participants open: {address}", flush=True)
                await asyncio.Event().wait()
        finally:
            await games.close()
