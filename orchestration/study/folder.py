"""A study's folder: a run, with `study.json` and a file for each participant."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import JsonValue, TypeAdapter

from minddial.environments import InputError, MindDialError
from minddial.environments.files import atomic_write, read_versioned
from minddial.environments.stored import IF_SET

from ..records.events import Stored

FORMAT = 1
STUDY = "study.json"
PARTICIPANTS = "participants"
EXPIRED = "expired"
"""The reason in the outcome of a game whose participant was idle for too long."""


@dataclass(frozen=True)
class StoredStudy:
    format: int
    title: str
    seed: int
    conditions: tuple[str, ...]
    questions: Mapping[str, str]
    settings: Mapping[str, JsonValue]
    """All that must stay the same once somebody has joined."""


@dataclass(frozen=True)
class AssignedGame:
    """A game that a participant has begun."""

    id: str
    condition: str
    position: int
    """The condition's place in the participant's order, from 1."""
    ratings: Mapping[str, int] | None = None
    """None until the participant moves on, and then empty if the game broke off."""


@dataclass(frozen=True)
class Participant:
    format: int
    id: str
    number: int
    """The order of joining, from 0. It decides the order of conditions, and the scenarios."""
    key_hash: str
    """A hash of the browser's secret key, or of the recruit's id if the link has one."""
    code: str
    completed: bool = False
    """They reached the end, and rated at least one game on the way."""
    games: tuple[AssignedGame, ...] = ()
    past: tuple[Stored, ...] = ()
    """The events of the last game, until the participant moves on."""
    recruit: str = field(default="", metadata=IF_SET)
    """The id that a recruiting site put in the link, if the study asks for one."""

    @property
    def has_rated(self) -> bool:
        return any(game.ratings for game in self.games)

    @property
    def open_game(self) -> AssignedGame | None:
        return self.games[-1] if self.games and self.games[-1].ratings is None else None


_STUDY, _PARTICIPANT = TypeAdapter(StoredStudy), TypeAdapter(Participant)


def is_study(folder: str | Path) -> bool:
    return (Path(folder).expanduser() / STUDY).is_file()


def read_study(folder: Path) -> StoredStudy:
    return read_versioned(folder / STUDY, StoredStudy, FORMAT)


def read_participants(folder: Path) -> list[Participant]:
    """In the order of joining."""
    participants = []
    for path in (folder / PARTICIPANTS).glob("[!.]*.json"):
        participant = read_versioned(path, Participant, FORMAT)
        if participant.id != path.stem:
            raise InputError(f"{path} is a copy of participant {participant.id}. Move it away.")
        # Version 0.1.0 also stored as completed those who had let every game expire.
        completed = participant.completed and participant.has_rated
        participants.append(replace(participant, completed=completed))
    return sorted(participants, key=lambda participant: participant.number)


def write_study(folder: Path, study: StoredStudy) -> None:
    _write(folder / STUDY, _STUDY.dump_json(study, indent=2))


def write_participant(folder: Path, participant: Participant) -> None:
    _write(folder / PARTICIPANTS / f"{participant.id}.json", _PARTICIPANT.dump_json(participant))


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        with atomic_write(path) as draft:
            draft.write_bytes(content + b"\n")
    except OSError as error:
        raise MindDialError(f"Cannot write {path}: {error.strerror}. Make room there.") from None
