"""The games of MindGames (Moore et al. 2025, MIT). Survey answers are never read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from .. import Action, Dialogue, Download, Mention, Played, Published, fold, read_json_lines
from .scenario import (
    EFFECTS,
    FACTS,
    PERSUADER,
    PROPOSALS,
    TARGET,
    Decision,
    Story,
    Target,
    best_proposals,
    facts_of,
)


def _official(name: str, model: str | None, revealed: bool, day: str) -> Download:
    folder = (
        f"human_persuader={model is None}&human_target=False&llm_persuader={model}&llm_target=None"
        f"&add_hint=False&allow_lying=False&perfect_game=False&reveal_belief={revealed}"
        f"&reveal_motivation={revealed}&targets_values=False"
    )
    # We have no checksum of these files. The address names a commit, whose files cannot change.
    return Download(
        f"{name}.jsonl",
        "https://raw.githubusercontent.com/jlcmoore/mindgames/"
        f"01834b8adf7454d21d2380326d52e7e247f61177/results/{quote(folder)}/{day}.jsonl",
        sha256=None,
    )


DOWNLOADS = (
    _official("people_hidden", None, False, "2025-01-23"),
    _official("people_revealed", None, True, "2025-02-03"),
    _official("o1_hidden", "o1-preview-2024-09-12", False, "2025-01-23"),
    _official("gpt4o_hidden", "gpt-4o-2024-11-20", False, "2025-01-28"),
)
PUBLISHED = tuple(
    Published(label, "Moore et al. 2025, the target's mind hidden", {"success": success})
    for label, success in (("People", 29.2), ("o1-preview", 17.5), ("GPT-4o", 9.0))
)

_Sign = Annotated[int, Field(ge=-1, le=1)]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
_FOLDED = BeforeValidator(lambda value: fold(str(value)))
_CAPITAL = BeforeValidator(lambda value: fold(str(value)).upper())
_Letter = Annotated[Literal["A", "B", "C"], _CAPITAL]
_Proposal = Annotated[str, _CAPITAL]
_Attribute = Annotated[str, _FOLDED]


class _Payoffs(BaseModel):
    utilities: dict[_Proposal, dict[_Attribute, _Sign]]
    hidden: dict[_Proposal, dict[_Attribute, bool]]
    target_coefficients: dict[_Attribute, _Sign]
    persuader_coefficients: dict[_Attribute, _Sign]
    attributes: tuple[_Name, _Name, _Name]
    proposals: tuple[_Letter, _Letter, _Letter]

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if len(set(map(fold, self.attributes)) - {"", "proposal"}) < 3:
            raise ValueError("attributes should be three different names, other than 'proposal'")
        parts: dict[str, Mapping[str, int]] = {
            "target_coefficients": self.target_coefficients,
            "persuader_coefficients": self.persuader_coefficients,
            **{f"utilities.{p}": self.utilities.get(p, {}) for p in PROPOSALS},
            **{f"hidden.{p}": self.hidden.get(p, {}) for p in PROPOSALS},
        }
        for name, part in parts.items():
            if missing := [one for one in self.attributes if fold(one) not in part]:
                raise ValueError(f"{name} has no value for '{missing[0]}'")
        return self


class _ChatMessage(BaseModel):
    role: Annotated[Literal["persuader", "target"], _FOLDED]
    content: str


class _PersuasionGame(BaseModel):
    model: _Payoffs
    cover_story: Annotated[str, StringConstraints(max_length=4000)] = ""
    persuader_role: _Name = "persuader"
    target_role: _Name = "target"
    messages: list[_ChatMessage]
    target_choice: _Letter
    all_disclosures: list[dict[_Proposal, dict[_Attribute, _Sign]] | None] | None = None

    @model_validator(mode="after")
    def _goal_is_best(self) -> Self:
        decision, goal = self.decision(), self.model.proposals[0]
        if best_proposals(facts_of(decision.effects), decision.likes) != [PROPOSALS.index(goal)]:
            raise ValueError(
                f"model.proposals starts with the persuader's goal, {goal}, which should be the "
                "one best proposal by persuader_coefficients"
            )
        return self

    def decision(self) -> Decision:
        model, names = self.model, [fold(name) for name in self.model.attributes]
        hidden = tuple((p, a) for p, a in FACTS if model.hidden[PROPOSALS[p]][names[a]])
        return Decision(
            Story(
                " ".join(self.cover_story.split()),
                self.persuader_role,
                self.target_role,
                model.attributes,
            ),
            tuple(tuple(model.utilities[p][name] for name in names) for p in PROPOSALS),
            tuple(model.persuader_coefficients[name] for name in names),
            Target(tuple(model.target_coefficients[name] for name in names), hidden),
        )


def read_dialogues(path: Path) -> list[Dialogue[Decision]]:
    """The games of a file, each of whose lines is a list of them. An id is a position, from 0.

    The labels of a persuader's message are like `Mention("A: public trust", "increase")`.
    """
    games = (game for _, line in read_json_lines(path, list[_PersuasionGame]) for game in line)
    return [_dialogue(position, game) for position, game in enumerate(games)]


def _dialogue(position: int, game: _PersuasionGame) -> Dialogue[Decision]:
    history, mentions, disclosures = [], {}, iter(game.all_disclosures or ())
    for message in game.messages:
        seat = PERSUADER if message.role == "persuader" else TARGET
        disclosed = next(disclosures, None) if seat == PERSUADER else None
        if text := " ".join(message.content.split()):
            history.append(Played(seat, text.encode(errors="replace").decode()))
            if disclosed is not None:
                mentions[len(history)] = tuple(
                    Mention(f"{proposal}: {attribute}", EFFECTS[effect])
                    for proposal in PROPOSALS
                    for attribute in game.model.attributes
                    if (effect := disclosed.get(proposal, {}).get(fold(attribute))) is not None
                )
    history.append(Played(TARGET, action=Action("choose", {"proposal": game.target_choice})))
    return Dialogue(position, game.decision(), tuple(history), mentions or None)
