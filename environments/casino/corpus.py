"""The official CaSiNo files (Chawla et al. 2021, CC BY 4.0). Demographics are never read."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from .. import Action, Dialogue, Download, IllegalMove, InputError, Played, Slot, read_json
from .scenario import ITEMS, PRIORITIES, Camper, Campsite

T = TypeVar("T")

_SOURCE = (
    "https://raw.githubusercontent.com/kushalchawla/CaSiNo/"
    "2f6ed4a6a55110152a7699fbaa8150d6036314be/data/split"
)
DOWNLOADS = tuple(
    Download(f"casino_{split}.json", f"{_SOURCE}/casino_{split}.json", sha256)
    for split, sha256 in (
        ("train", "6b953d153fc8c78f27e911c1439b93b9b3519357e3ba825091b2e567845ba3a7"),
        ("valid", "91f2d1f09accedf98667ac081fd5083752738390734e991601b036643da077e0"),
        ("test", "bf6da2d7c105396300d85a65819c04d99304ac9abb8a590ba342fd0c86b4dd12"),
    )
)
_SEATS = ("mturk_agent_1", "mturk_agent_2")
_ANSWERS = {"accept-deal": "accept", "reject-deal": "reject", "walk-away": "walk"}
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


class _DialogueError(Exception):
    """Something is wrong inside one dialogue. The message starts with the field."""


def read_dialogues(path: Path) -> list[Dialogue[Campsite]]:
    entries = read_json(path)
    if not isinstance(entries, list) or not entries:
        raise InputError(
            f"{path} is not a CaSiNo file: it should hold a list of one or more dialogues. "
            "`minddial data fetch` gets the official files."
        )
    dialogues = []
    for number, entry in enumerate(entries, start=1):
        given = entry.get("dialogue_id") if isinstance(entry, dict) else None
        name = given if isinstance(given, int | str) else None
        try:
            campsite = Campsite((_camper(entry, _SEATS[0]), _camper(entry, _SEATS[1])))
            history = tuple(_moves(entry))
            if name is None:
                raise _DialogueError("dialogue_id should be a number or text")
        except _DialogueError as fault:
            which = f"entry {number}" + ("" if name is None else f" (dialogue {name!s:.40})")
            raise InputError(
                f"{path}, {which}: {fault}. Mend it, or get the official file with "
                "`minddial data fetch`."
            ) from None
        dialogues.append(Dialogue(name, campsite, history))
    return dialogues


def _field(value: object, kind: type[T], *keys: str, at: str = "") -> T:
    """The value under `keys`, whatever their letter case."""
    for key in keys:
        if not isinstance(value, dict):
            raise _DialogueError(f"{at or 'the dialogue'} should be an object")
        at = f"{at}.{key}" if at else key
        found = key if key in value else next((k for k in value if k.lower() == key.lower()), None)
        if found is None:
            raise _DialogueError(f"{at} is missing")
        value = value[found]
    if not isinstance(value, kind):
        raise _DialogueError(f"{at} should be {_KINDS[kind]}")
    return value


def _camper(entry: object, seat: str) -> Camper:
    def by_priority(name: str) -> tuple[str, ...]:
        texts = (_field(entry, str, "participant_info", seat, name, p) for p in PRIORITIES)
        return tuple(_tidy(text) for text in texts)

    ranking = tuple(item.lower() for item in by_priority("value2issue"))
    if sorted(ranking) != sorted(ITEMS):
        raise _DialogueError(
            f"participant_info.{seat}.value2issue should name each of Food, Water and Firewood once"
        )
    return Camper(ranking, by_priority("value2reason"))


def _moves(entry: object) -> Iterator[Played]:
    proposer = None
    for index, line in enumerate(_field(entry, list, "chat_logs")):
        at = f"chat_logs[{index}]"
        speaker = _field(line, str, "id", at=at).strip().lower()
        if speaker not in _SEATS:
            raise _DialogueError(f"{at}.id should be {' or '.join(_SEATS)}")
        seat, text = _SEATS.index(speaker), _tidy(_field(line, str, "text", at=at))
        if text.lower() == "submit-deal":
            proposer = seat
            yield Played(seat, action=Action("propose", {i: _share(line, i, at) for i in ITEMS}))
        elif answer := _ANSWERS.get(text.lower()):
            if answer != "walk" and proposer != 1 - seat:
                raise _DialogueError(
                    f"{at}.text is {text}, but the other side has submitted no deal"
                )
            proposer = None
            yield Played(seat, action=Action(answer))
        elif text:
            yield Played(seat, text)


def _share(line: object, item: str, at: str) -> str:
    own, other = (
        _field(line, object, "task_data", side, item.title(), at=at)
        for side in ("issue2youget", "issue2theyget")
    )
    try:
        return Slot.share(item, 3).read(f"{own}/{other}")
    except IllegalMove:
        raise _DialogueError(
            f"{at}.task_data should give {item.title()} as two whole numbers that add up to at "
            f"most 3, not {own!r:.20} and {other!r:.20}"
        ) from None


def _tidy(text: str) -> str:
    # A lone surrogate, from half an emoji, could be neither printed nor saved.
    return " ".join(text.split()).encode(errors="replace").decode()
