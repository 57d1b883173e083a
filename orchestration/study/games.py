"""The games under way in a study. Each move is on the disk before anybody is shown it."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import StopRun
from minddial.environments import MindDialError

from ..game.referee import ReadyGame, referee_game
from ..records.events import Believed, Called, Counted, Event, Moved, Outcome, Refused, Stored
from ..records.game import Game
from ..records.store import Store
from ..web.log import tell
from ..web.seat import BrowserSeat
from .folder import EXPIRED, AssignedGame, Participant
from .opening import Study
from .schedule import orders, scenario_number


@dataclass
class LiveGame:
    """A participant's game, from its beginning until the participant moves on."""

    seat: BrowserSeat
    outcome: Outcome | None = None
    """Set once the record is on the disk, which is a little after the seat has heard the end."""
    job: asyncio.Task[None] | None = None


class GameHost:
    def __init__(self, study: Study, store: Store, pool: ModelPool) -> None:
        self._study = study
        self._store = store
        self._pool = pool
        self._jobs: set[asyncio.Task[None]] = set()
        self._closing = False

    def set_up(self, participant: Participant, entry: AssignedGame) -> tuple[ReadyGame, LiveGame]:
        """The participant's last game, as far as it has come."""
        design, loaded = self._study.design, self._study.loaded_cells[entry.condition]
        index = scenario_number(participant, design.max_games, loaded.available, loaded.cell.seed)
        # The first move changes sides once every order of conditions has been taken.
        block = participant.number // len(orders(len(design.conditions)))
        setup = replace(loaded.setup(index), id=entry.id, opener=block % loaded.task.seats)
        seat = self._seat(entry)
        return replace(loaded.ready_game(setup, seat), past=participant.past), LiveGame(seat)

    def recall(self, entry: AssignedGame, game: Game) -> LiveGame:
        """A game that had ended before the server was started."""
        seat = self._seat(entry)
        for event in game.stream():
            seat(event)
        return LiveGame(seat, game.outcome)

    def start(
        self, ready: ReadyGame, live: LiveGame, save: Callable[[tuple[Stored, ...]], None]
    ) -> None:
        live.job = asyncio.create_task(self._play(ready, live, save))
        self._jobs.add(live.job)
        live.job.add_done_callback(self._jobs.discard)

    async def close(self) -> None:
        """Stops every game without ending it, so that the next start takes it up."""
        self._closing = True
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)

    async def _play(
        self, ready: ReadyGame, live: LiveGame, save: Callable[[tuple[Stored, ...]], None]
    ) -> None:
        events: list[Stored] = []

        def journal(event: Event) -> None:
            if isinstance(event, Moved | Believed | Called | Counted | Refused):
                events.append(event)
            if isinstance(event, Moved) and len(events) > len(ready.past):
                save(tuple(events))

        def keep(game: Game) -> None:
            if game.outcome.status == "abandoned" and self._closing:
                return
            if game.outcome.status == "abandoned" and live.seat.expired:
                game = replace(game, outcome=replace(game.outcome, reason=EXPIRED))
            self._store.keep(game)
            live.outcome = game.outcome

        try:
            await referee_game(ready, self._pool, [journal, live.seat], keep)
        except MindDialError as error:
            live.outcome = live.outcome or Outcome("error", "error", 0, str(error))
            if isinstance(error, StopRun):
                # The study goes on, and a model that is back must not fail every later game.
                self._pool.try_again()
        if live.outcome and live.outcome.status == "error":
            tell(f"The game {ready.setup.id} broke off: {live.outcome.detail}")

    def _seat(self, entry: AssignedGame) -> BrowserSeat:
        design, task = self._study.design, self._study.loaded_cells[entry.condition].task
        return BrowserSeat(task, 0, design.max_message, design.idle_minutes * 60)
