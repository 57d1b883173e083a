"""The program of a worker process. It answers each message on its input with one on its output."""

import asyncio
import os
import pickle
import sys
from contextlib import suppress
from typing import IO

from minddial.agents.models.protocol import Model, ModelSpec
from minddial.environments import MindDialError

from ..game.loaded_cell import LoadedCell
from ..game.referee import referee_game
from ..records.events import Setup
from ..records.store import EncodedGame, encode


def serve() -> None:
    """Reads an assignment, and answers with what is wrong with it. Then it plays each setup."""
    pipes = os.dup(0), os.dup(1)
    # What a plug-in reads or prints must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with (
        suppress(EOFError, OSError, pickle.UnpicklingError),  # The command has gone.
        os.fdopen(pipes[0], "rb") as inbox,
        os.fdopen(pipes[1], "wb") as outbox,
    ):
        _answer(inbox, outbox)


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _answer(inbox: IO[bytes], outbox: IO[bytes]) -> None:
    assignment = pickle.load(inbox)
    try:
        cells = pickle.loads(assignment).cells()
    except (Exception, SystemExit) as error:
        send(f"{type(error).__name__}: {error}", outbox)
        return
    send("", outbox)
    with asyncio.Runner() as runner:
        while True:
            setup = pickle.load(inbox)
            send(runner.run(_play(cells[setup.cell], setup)), outbox)


async def _play(loaded: LoadedCell, setup: Setup) -> EncodedGame | None:
    """None unless the game is scored. The command then plays it itself, and reports the fault."""
    with suppress(MindDialError):
        game = await referee_game(loaded.ready_game(setup), _NoModels())
        if game.outcome.score:
            return encode(game)
    return None


class _NoModels:
    def model(self, spec: ModelSpec) -> Model:
        raise MindDialError("Only the command calls models, since it has the cache and the budget.")
