"""Playing one game into a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from minddial.agents.models.pool import ModelPool
from minddial.environments import InputError

from ..game.arena import Arena
from ..game.referee import ReadyGame, referee_game
from ..records.events import Observer, Setup
from ..records.game import Game
from ..records.run import CACHE
from ..records.store import Store, new_folder, open_store


@contextmanager
def store_for(arenas: Sequence[Arena], out: str | Path | None) -> Iterator[Store]:
    """The run in `out`, or a new one under `runs/`."""
    for arena in arenas:
        arena.check_models()
    cells = {arena.cell.label: arena.stored() for arena in arenas}
    folder = new_folder(arenas[0].task.name) if out is None else Path(out).expanduser()
    with open_store(folder, cells) as store:
        yield store


def next_setup(arena: Arena, store: Store) -> Setup:
    """The first game that the run lacks. In a corpus file, the seed says where to begin."""
    done = {result.id for result in store.run.results()}
    size = arena.available
    order = count() if size is None else ((arena.cell.seed + step) % size for step in range(size))
    for index in order:
        if (setup := arena.setup(index)).id not in done:
            return setup
    raise InputError(f"{store.folder} holds a game on every scenario. Choose another folder.")


async def play_one(
    ready: ReadyGame,
    store: Store,
    observers: Sequence[Observer] = (),
    streams: bool = False,
    concurrency: int = 8,
) -> Game:
    async with ModelPool(concurrency, store.folder / CACHE) as pool:
        return await referee_game(ready, pool, observers, store.keep, streams)
