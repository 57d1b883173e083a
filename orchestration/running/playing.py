"""Playing one game into a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from minddial.agents.models.pool import ModelPool
from minddial.environments import InputError

from ..game.loaded_cell import LoadedCell
from ..game.referee import ReadyGame, referee_game
from ..records.events import Observer, Setup
from ..records.game import Game
from ..records.run import CACHE
from ..records.store import Store, new_folder, open_store


@contextmanager
def store_for(cells: Sequence[LoadedCell], out: str | Path | None) -> Iterator[Store]:
    """The run in `out`, or a new one under `runs/`."""
    for loaded in cells:
        loaded.check_models()
    stored = {loaded.cell.label: loaded.stored() for loaded in cells}
    folder = new_folder(cells[0].task.name) if out is None else Path(out).expanduser()
    with open_store(folder, stored) as store:
        yield store


def next_setup(loaded: LoadedCell, store: Store) -> Setup:
    """The first game that the run lacks. In a corpus file, the seed says where to begin."""
    done = {result.id for result in store.run.results()}
    size = loaded.available
    order = count() if size is None else ((loaded.cell.seed + step) % size for step in range(size))
    for index in order:
        if (setup := loaded.setup(index)).id not in done:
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
