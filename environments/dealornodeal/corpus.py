"""The official Deal or No Deal files (Lewis et al. 2017, CC BY-NC 4.0)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import Action, Dialogue, Download, InputError, Played, read_text
from ..bargaining.task.splits import Counts, Split, Stock, Values, worth
from .scenario import ITEMS, TOTAL, Pool

_SOURCE = (
    "https://raw.githubusercontent.com/facebookresearch/end-to-end-negotiator/"
    "bbb93bbf00f69fced75d5c0d22e855bda07c9b78/src/data/negotiate"
)
DOWNLOADS = tuple(
    Download(name, f"{_SOURCE}/{name}", sha256)
    for name, sha256 in (
        ("val.txt", "5ad7df00b8bc4b1fff565cb4dc38b23afc7874c496b0ed2e1c58c232326ff996"),
        ("test.txt", "37be3150bf656195b61a7547b45cf307acce929f2a8140036890a561c3597c83"),
        ("selfplay.txt", "05b7d66c309617f0f1a5562ab8c1d2de933e712a4c8419fd924f4a2c899ab3aa"),
    )
)
MAX_COUNT = 10
_NO_DEAL = {"<disagree>", "<no_agreement>", "<disconnect>"}


class _LineError(Exception):
    """Something is wrong with one line."""


def read_dialogues(path: Path) -> list[Dialogue[Pool]]:
    """A game for each line. The line's own side is seat 0, and its number is the game's id."""
    lines = _lines(path)
    if _holds_scenarios(lines):
        raise InputError(f"{path} holds scenarios but no dialogues. Give val.txt or test.txt.")
    return _dialogues(path, lines)


def read_scenarios(path: Path) -> list[Pool]:
    """A scenario for each pair of lines of selfplay.txt, or for each line of dialogue."""
    lines = _lines(path)
    if not _holds_scenarios(lines):
        return [dialogue.scenario for dialogue in _dialogues(path, lines)]
    sides = []
    for number, line in lines:
        with _at(path, number):
            sides.append(_side(line, "the line"))
    if len(lines) % 2:
        with _at(path, lines[-1][0]):
            raise _LineError("a scenario is a pair of lines, and this one has no partner")
    pools = []
    for own, other, (number, _) in zip(sides[::2], sides[1::2], lines[1::2], strict=True):
        with _at(path, number):
            pools.append(_pool(own, other))
    return pools


def _lines(path: Path) -> list[tuple[int, str]]:
    numbered = enumerate(read_text(path).split("\n"), start=1)
    lines = [(number, " ".join(line.split())) for number, line in numbered if line.strip()]
    if not lines:
        raise InputError(f"{path} is empty. `minddial data fetch` gets the official files.")
    return lines


def _holds_scenarios(lines: list[tuple[int, str]]) -> bool:
    return lines[0][1][0].isdigit()


@contextmanager
def _at(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except _LineError as fault:
        raise InputError(
            f"{path}, line {number}: {fault}. Mend it, or get the official Deal or No Deal file "
            "with `minddial data fetch`."
        ) from None


def _dialogues(path: Path, lines: list[tuple[int, str]]) -> list[Dialogue[Pool]]:
    dialogues = []
    for number, line in lines:
        with _at(path, number):
            pool = _pool(
                *(_side(_tag(line, tag), f"<{tag}>") for tag in ("input", "partner_input"))
            )
            history = (*_talk(_tag(line, "dialogue")), *_selections(_tag(line, "output"), pool))
            dialogues.append(Dialogue(number, pool, history))
    return dialogues


def _tag(line: str, name: str) -> str:
    start, end = (re.search(tag, line, re.IGNORECASE) for tag in (f"<{name}>", f"</{name}>"))
    if not start or not end or end.start() < start.end():
        raise _LineError(f"<{name}> … </{name}> is missing")
    return line[start.end() : end.start()].strip()


def _side(text: str, what: str) -> tuple[Counts, Values]:
    if not re.fullmatch(r"[0-9]{1,4}(?: [0-9]{1,4}){5}", text):
        raise _LineError(f"{what} should hold a count and a value for books, hats and balls")
    numbers = tuple(map(int, text.split()))
    counts, values = numbers[::2], numbers[1::2]
    if not all(1 <= count <= MAX_COUNT for count in counts):
        raise _LineError(f"each count in {what} should be from 1 to {MAX_COUNT}")
    if worth(counts, values) != TOTAL:
        raise _LineError(f"{what} makes the pool worth {worth(counts, values)} points, not {TOTAL}")
    return counts, values


def _pool(own: tuple[Counts, Values], other: tuple[Counts, Values]) -> Pool:
    if own[0] != other[0]:
        raise _LineError("the two sides should have the same counts")
    return Pool(own[0], (own[1], other[1]))


def _talk(text: str) -> Iterator[Played]:
    for turn in filter(str.strip, re.split("<eos>", text, flags=re.IGNORECASE)):
        speaker, _, words = (part.strip() for part in turn.partition(":"))
        if speaker.upper() not in ("YOU", "THEM"):
            raise _LineError("each turn of <dialogue> should start with YOU: or THEM:")
        if words and words.lower() != "<selection>":
            yield Played(int(speaker.upper() == "THEM"), words)


def _selections(text: str, pool: Pool) -> Iterator[Played]:
    """What each side entered. Where they made no deal, the file does not tell."""
    if text and set(text.lower().split()) <= _NO_DEAL:
        return
    match = re.fullmatch(" ".join([r"item0=(\d\d?) item1=(\d\d?) item2=(\d\d?)"] * 2), text.lower())
    numbers = tuple(map(int, match.groups())) if match else ()
    if not match or any(n > count for n, count in zip(numbers, pool.counts * 2, strict=True)):
        raise _LineError(
            "<output> should give both sides' shares of the pool, or say why there are none"
        )
    stock = Stock(ITEMS, pool.counts)
    for seat, share in enumerate(Split(numbers[:3], numbers[3:])):
        yield Played(seat, action=Action("select", stock.write(stock.taking(share))), hidden=True)
