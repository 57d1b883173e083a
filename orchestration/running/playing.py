"""Playing one game into a run."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from minddial.agents.models.pool import ModelPool
from minddial.agents.objects import UNKNOWABLE
from minddial.environments import InputError

from ..game.loaded_cell import LoadedCell
from ..game.referee import ReadyGame, referee_game
from ..records.events import Observer, Setup
from ..records.game import Game
from ..records.run import CACHE
from ..records.store import Store, new_folder, open_store


@contextmanager
def store_for(
    cells: Sequence[LoadedCell], out: str | Path | None, games: int | None = 1
) -> Iterator[Store]:
    """Opens the run in `out`, or a new one under `runs/`, and notes the games asked for."""
    stored = {}
    for loaded in cells:
        loaded.check_models()
        stored[loaded.cell.label] = replace(loaded.stored(), games=loaded.asked(games))
    folder = new_folder(cells[0].task.name) if out is None else Path(out).expanduser()
    with ExitStack() as stack:
        try:
            store = stack.enter_context(open_store(folder, stored))
        except InputError as error:
            if UNKNOWABLE not in str(error):
                raise
            raise InputError(
                f"{folder} cannot be resumed, since nothing shows that its players are unchanged. "
                "That is so for a lambda, a class from a notebook or a function's body, and an "
                "object that cannot be pickled. Choose another folder. To resume next time, define "
                "the player at the top level of a file."
            ) from None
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
