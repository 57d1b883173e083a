"""A participant's way through a study: consent, games, ratings and the completion code."""

import asyncio
import re
import secrets
from dataclasses import replace
from itertools import chain

from minddial.environments import MindDialError

from ..game.referee import ReadyGame
from ..records.run import Run
from ..web.log import tell
from ..web.pages import Click, Page, SiteOptions
from ..web.screens import verdict
from .folder import EXPIRED, FORMAT, AssignedGame, Participant, read_participants, write_participant
from .games import GameHost, LiveGame
from .opening import Study
from .recruiting import completion_address, identify
from .schedule import orders, position

# No letter that looks like a digit, and no code that a spreadsheet reads as a number.
_LETTERS = "ABCDFGHJKMNPQRSTUVWXYZ"
_FULL = Page("closed", "This study is full", ["Thank you for your interest."])
_UNNAMED = Page(
    "closed",
    "This link does not say who you are",
    ["Please go back to the site where you signed up, and open the study from there."],
)
_TROUBLE = Page(
    "closed",
    "Sorry, the game cannot start",
    ["There is a technical problem on our side. Please reload this page in a few minutes."],
)


class StudySite:
    """The study's `Site`. It awaits nothing between a check and a write, so clicks cannot race."""

    def __init__(self, study: Study, games: GameHost) -> None:
        design = study.design
        origins = [origin.rstrip("/") for origin in design.frame_origins]
        self.options = SiteOptions(
            design.title, "study", design.participant_parameter or "", origins
        )
        self._study = study
        self._design = design
        self._games = games
        self._live: dict[str, LiveGame] = {}
        self.participants = {p.key_hash: p for p in read_participants(study.folder)}

    def resume(self, run: Run) -> None:
        waiting = {p.open_game.id: p for p in self.participants.values() if p.open_game}
        for game in chain(run.games(), run.unfinished()) if waiting else ():
            if participant := waiting.pop(game.id, None):
                self._live[participant.id] = self._games.recall(participant.games[-1], game)
        for participant in waiting.values():
            self._start(participant, *self._games.set_up(participant, participant.games[-1]))

    async def answer(self, click: Click) -> Page:
        if (who := identify(click, by_link=bool(self.options.parameter))) is None:
            return _UNNAMED
        if who not in self.participants:
            if len(self.participants) >= self._design.max_participants:
                return _FULL
            if click.do != "join":
                return Page("consent", "Consent", _paragraphs(self._design.consent), "Continue")
            self._join(who, click.recruit if self.options.parameter else "")
        participant = self.participants[who]
        live = self._live.get(participant.id)
        if live and click.active:
            live.seat.keep_alive()
        if click.game == len(participant.games):
            if click.do == "begin" and not live and not self._is_through(participant):
                if not self._begin(participant):
                    return _TROUBLE
            elif click.do == "move" and live:
                await live.seat.take(click)
            elif click.do == "rate" and live and live.outcome:
                self._rate(participant, click, scored=live.outcome.score is not None)
        while live := self._live.get(participant.id):
            await live.seat.settled()
            if live.job and live.seat.outcome and not live.outcome:
                await asyncio.wait([live.job])
            # Another tab of the same participant may have moved on meanwhile.
            if live is self._live.get(participant.id):
                return self._game_page(self.participants[who], live)
        return self._between_games(self.participants[who])

    def _join(self, who: str, recruit: str) -> None:
        number = max((p.number for p in self.participants.values()), default=-1) + 1
        code = "".join(secrets.choice(_LETTERS) for _ in range(8))
        self._save(
            Participant(FORMAT, f"p{secrets.token_hex(5)}", number, who, code, recruit=recruit)
        )
        tell(f"A participant joined: {len(self.participants)} so far.")

    def _begin(self, participant: Participant) -> bool:
        conditions = self._study.stored.conditions
        rows, place = orders(len(conditions)), self._position(participant)
        condition = conditions[rows[participant.number % len(rows)][place]]
        entry = AssignedGame(f"{participant.id}-{len(participant.games) + 1}", condition, place + 1)
        participant = replace(participant, games=(*participant.games, entry))
        try:
            ready, live = self._games.set_up(participant, entry)
        except MindDialError as error:
            tell(str(error))
            return False
        self._save(participant)
        self._start(participant, ready, live)
        return True

    def _start(self, participant: Participant, ready: ReadyGame, live: LiveGame) -> None:
        self._live[participant.id] = live
        self._games.start(ready, live, lambda past: self._save(replace(participant, past=past)))

    def _rate(self, participant: Participant, click: Click, scored: bool) -> None:
        questions = list(self._study.stored.questions) if scored else []
        if len(click.ratings) != len(questions):
            return
        ratings = dict(zip(questions, click.ratings, strict=True))
        *earlier, last = participant.games
        participant = replace(
            participant, games=(*earlier, replace(last, ratings=ratings)), past=()
        )
        if self._is_through(participant) and participant.has_rated:
            code = self._design.completion_code or participant.code
            participant = replace(participant, completed=True, code=code)
        self._save(participant)
        del self._live[participant.id]
        if participant.completed:
            done = sum(p.completed for p in self.participants.values())
            tell(f"A participant finished: {done} so far.")

    def _save(self, participant: Participant) -> None:
        write_participant(self._study.folder, participant)
        self.participants[participant.key_hash] = participant

    def _position(self, participant: Participant) -> int:
        return position(participant.games, self._design.spare_games)

    def _is_through(self, participant: Participant) -> bool:
        return self._position(participant) == len(self._design.conditions)

    def _progress(self, participant: Participant) -> str:
        return f"Game {self._position(participant) + 1} of {len(self._design.conditions)}"

    def _game_page(self, participant: Participant, live: LiveGame) -> Page:
        page = Page(
            "playing",
            progress=self._progress(participant),
            game=len(participant.games),
            screen=live.seat.screen(),
            pause=self._design.reply_seconds,
        )
        if (outcome := live.outcome) is None:
            return page
        heading, sentences = verdict(live.seat.view, outcome)
        if outcome.reason == EXPIRED:
            heading = "This game has expired"
            sentences = [f"Nothing was typed or clicked for {self._design.idle_minutes:g} minutes."]
        return replace(
            page,
            stage="over",
            heading=heading,
            paragraphs=sentences,
            questions=list(self._study.stored.questions.values()) if outcome.score else [],
            button="Send my ratings" if outcome.score else "Continue",
        )

    def _between_games(self, participant: Participant) -> Page:
        if participant.completed:
            words = "You have finished, and your answers are saved. This is your completion code:"
            redirect = completion_address(self._design.completion_url or "", participant)
            return Page("done", "Thank you", [words], code=participant.code, redirect=redirect)
        if self._is_through(participant):
            why = "None of your games was played to its end, so there is no completion code."
            appeal = f"If that was not your doing, tell the researchers. Quote {participant.id}."
            return Page("done", "There are no more games", [why, appeal])
        saved = bool(participant.games and participant.games[-1].ratings)
        return Page(
            "ready",
            "Your next game" if participant.games else "Instructions",
            [*["Your ratings are saved."] * saved, *_paragraphs(self._design.instructions)],
            button=f"Start {self._progress(participant).lower()}",
            game=len(participant.games),
        )


def _paragraphs(text: str) -> list[str]:
    """A blank line parts paragraphs. Lines run on, unless one starts an item of a list."""
    return [
        re.sub(r"\n(?!(?:[-*•]|\d+\.) )", " ", re.sub(r"[ \t]*\n[ \t]*", "\n", part.strip()))
        for part in re.split(r"\n\s*\n", text)
    ]
