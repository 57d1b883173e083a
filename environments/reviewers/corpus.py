"""DialOp's games between people (Lin et al. 2023, CDLA-Permissive-2.0)."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from .. import Action, Dialogue, Download, Played, Published, fold, read_json_lines
from .scenario import SIZE, UNSEEN, Chair, Conference, write_matching

DOWNLOADS = (
    Download(
        "data.zip",
        "https://raw.githubusercontent.com/jlin816/dialop/"
        "04a095add0bd66e21405e9430929cc76d1173eea/dialop/data.zip",
        "043dc52d4629f95659bf9010c4fac01c6f1bdbecbc9daf7e0775047f04269452",
        member="data/optimization.jsonl",
    ),
)
PUBLISHED = (
    Published("People", "Lin et al. 2023, 89 of their 134 games", {"share": 91.88, "turns": 12.0}),
)

_EIGHT = Field(min_length=SIZE, max_length=SIZE)
_Bit = Annotated[int, Field(ge=0, le=1)]
_Mask = Annotated[tuple[Annotated[tuple[_Bit, ...], _EIGHT], ...], _EIGHT]
_Affinity = Annotated[int, Field(ge=0, le=100)]
_Scale = Annotated[float, Field(gt=0, le=1000)]


class _Text(BaseModel):
    data: str


class _Verdict(BaseModel):
    accept: bool


class _MessageEntry(BaseModel):
    type: Literal["message"]
    player: _Bit
    message: _Text


class _ProposalEntry(BaseModel):
    type: Literal["proposal"]
    player: _Bit
    proposal_ids: list[tuple[int, int]]

    @field_validator("proposal_ids")
    @classmethod
    def _is_a_matching(cls, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        if any(sorted(pair[side] for pair in pairs) != list(range(SIZE)) for side in (0, 1)):
            raise ValueError(f"it should pair each reviewer and each paper, 0 to {SIZE - 1}, once")
        return pairs


class _ResponseEntry(BaseModel):
    type: Literal["proposal_response"]
    player: _Bit
    response: _Verdict


class _MatchingGame(BaseModel):
    """A line of the file. Its own `result` is not read, since the rules give the score."""

    table: Annotated[tuple[Annotated[tuple[_Affinity, ...], _EIGHT], ...], _EIGHT]
    mask1: _Mask
    mask2: _Mask
    scale1: _Scale
    scale2: _Scale
    action_log: list[
        Annotated[_MessageEntry | _ProposalEntry | _ResponseEntry, Field(discriminator="type")]
    ]

    @field_validator("action_log", mode="before")
    @classmethod
    def _types_in_any_case(cls, log: object) -> object:
        if not isinstance(log, list):
            return log
        return [e | {"type": fold(str(e.get("type")))} if isinstance(e, dict) else e for e in log]

    @model_validator(mode="after")
    def _answers_follow_proposals(self) -> Self:
        proposers = set()
        for index, entry in enumerate(self.action_log):
            if isinstance(entry, _ProposalEntry):
                proposers.add(entry.player)
            elif isinstance(entry, _ResponseEntry) and 1 - entry.player not in proposers:
                raise ValueError(f"action_log[{index}] answers, but the other has not proposed")
        return self


def read_dialogues(path: Path) -> list[Dialogue[Conference]]:
    """The games of a file like `optimization.jsonl`. A game's id is its position, from 0."""
    games = (game for _, game in read_json_lines(path, _MatchingGame))
    return [Dialogue(at, _conference(game), tuple(_moves(game))) for at, game in enumerate(games)]


def _conference(game: _MatchingGame) -> Conference:
    affinities = tuple(
        tuple(value if any(seen) else UNSEEN for value, *seen in zip(*rows, strict=True))
        for rows in zip(game.table, game.mask1, game.mask2, strict=True)
    )
    return Conference(affinities, (Chair(game.mask1, game.scale1), Chair(game.mask2, game.scale2)))


def _moves(game: _MatchingGame) -> Iterator[Played]:
    for entry in game.action_log:
        if isinstance(entry, _ProposalEntry):
            by_paper = sorted(entry.proposal_ids, key=lambda pair: pair[1])
            values = write_matching(tuple(reviewer for reviewer, _ in by_paper))
            yield Played(entry.player, action=Action("propose", values))
        elif isinstance(entry, _ResponseEntry):
            yield Played(
                entry.player, action=Action("accept" if entry.response.accept else "reject")
            )
        elif text := " ".join(entry.message.data.split()):
            # The file joins a message's lines with " / ". Here each line becomes a sentence.
            text = re.sub(r"([.!?]?) / ", lambda end: f"{end[1] or '.'} ", text)
            # A lone surrogate, from half an emoji, could be neither printed nor saved.
            yield Played(entry.player, text.encode(errors="replace").decode())
