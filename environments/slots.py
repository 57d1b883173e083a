"""Slots: the named blanks that beliefs and actions fill in."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from .errors import IllegalMove
from .stored import NEVER

_SHARES = re.compile(r"(-?\d{1,6}(?:\.\d+)?)(?:\s*/\s*(-?\d{1,6}(?:\.\d+)?))?")
_DECORATION = " \t*_`\"'“”‘’.,;:!?<>[]"


@lru_cache(maxsize=4096)  # Every answer is compared with the same few values.
def fold(text: str) -> str:
    """The spelling under which values are compared: no case, markup or outer punctuation."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(_DECORATION)


@dataclass(frozen=True, slots=True)
class Slot:
    """One part of a task's solution, or one argument of an action.

    `values` are those that the seat knows of. An `open` slot takes any other text too, because
    a player can think that its partner believes a value that its own table lacks.
    """

    name: str
    values: Sequence[str] = ()
    open: bool = False
    total: int | None = None
    """Set by `Slot.share`."""
    # What follows only helps to ask for a value and to read it, so records do without it.
    question: str = field(default="", compare=False, metadata=NEVER)
    """What the slot asks, like "Who is the thief?". Prompts use it."""
    written: str = field(default="", compare=False, metadata=NEVER)
    """How a value is written, like "a day and an hour"."""
    synonyms: Mapping[str, Sequence[str]] = field(
        default_factory=dict, compare=False, metadata=NEVER
    )
    """By value, other words for it, like {"chef": ["cook"]}."""
    parse: Callable[[str], str | None] | None = field(
        default=None, compare=False, repr=False, metadata=NEVER
    )
    """A function that gives the value that some text spells, or None."""

    def __post_init__(self) -> None:
        if isinstance(self.values, str) and self.values:
            raise TypeError(f"The slot '{self.name}' takes a list of values, not one string.")
        object.__setattr__(self, "values", tuple(dict.fromkeys(map(str, self.values))))
        if self.synonyms and any(isinstance(words, str) for words in self.synonyms.values()):
            raise TypeError(f"The slot '{self.name}' takes a list of synonyms for each value.")

    @property
    def listing(self) -> str:
        """The values in words, with a long run of whole numbers cut short."""
        values = self.values
        if len(values) > 12 and re.fullmatch(r"-?\d{1,18}", values[0]):
            first = int(values[0])
            if values == tuple(map(str, range(first, first + len(values)))):
                return f"the whole numbers from {first} to {values[-1]}"
        return ", ".join(values)

    @classmethod
    def share(
        cls,
        name: str,
        total: int,
        *,
        complete: bool = False,
        question: str = "",
        synonyms: Sequence[str] = (),
    ) -> "Slot":
        """A split of `total` things between two seats, like `2/1`, the holder's own share first.

        Unless it must be `complete`, a split may leave things unclaimed. `synonyms` are other
        words for the things, which commands and models' answers may use.
        """
        return cls(
            name,
            _splits(total, complete),
            total=total,
            question=question,
            synonyms={name: synonyms} if synonyms else {},
        )

    def mirror(self, value: str) -> str:
        """The same value as the other seat would write it."""
        return value if self.total is None else "/".join(reversed(value.split("/")))

    def find(self, text: str) -> str | None:
        """The listed value that `text` spells, if there is one."""
        if text in self.values:
            return text
        # "C" and "C++" stay apart, and so do "A" and "a" where a task lists both.
        bare = text.strip(_DECORATION)
        wanted = fold(text)
        matches = [value for value in self.values if fold(value) == wanted]
        if matches:
            return bare if bare in matches else matches[0]
        meant = [str(v) for v, words in self.synonyms.items() if wanted in map(fold, words)]
        found = meant[0] if meant else self.parse(text) if self.parse else None
        return found if found in self.values else None

    def read(self, text: str) -> str:
        """The value that `text` means, in the slot's spelling. Raises `IllegalMove` if none."""
        if self.total is not None and text not in self.values:
            return self._read_share(text, self.total)
        if (value := self.find(text)) is not None:
            return value
        if self.open and (bare := " ".join(text.split()).strip(_DECORATION)):
            return bare
        raise IllegalMove(
            f"'{text.strip()[:60]}' is not a possible {self.name}. Choose from: {self.listing}."
        )

    def _read_share(self, text: str, total: int) -> str:
        match = _SHARES.fullmatch(text.lstrip(" *_`\"'").rstrip(_DECORATION))
        if not match:
            raise IllegalMove(f"Write {self.name} as your share, a slash, and the other's share.")
        own = float(match[1])
        other = float(match[2]) if match[2] else max(total - own, 0)
        if own < 0 or other < 0:
            raise IllegalMove(f"A share of {self.name} cannot be negative.")
        if own % 1 or other % 1:
            raise IllegalMove(f"Shares of {self.name} must be whole numbers.")
        if own + other > total:
            raise IllegalMove(f"That hands out {own + other:.0f} {self.name}, of only {total}.")
        value = f"{own:.0f}/{other:.0f}"
        if value not in self.values:
            raise IllegalMove(f"The shares of {self.name} must add up to {total}.")
        return value


@lru_cache(maxsize=64)
def _splits(total: int, complete: bool) -> tuple[str, ...]:
    return tuple(
        f"{own}/{other}"
        for own in range(total + 1)
        for other in range(total - own + 1)
        if own + other == total or not complete
    )


def labelled(slots: Sequence[Slot]) -> bool:
    """Whether answers name each slot. Bare shares would be too easy to mix up."""
    return any(slot.total is not None for slot in slots)


def write_values(slots: Sequence[Slot], values: Mapping[str, str | None]) -> str:
    """Values in the answer form: `Surfing|unknown|Outdoor`, or `water:0/3, food:2/1`."""
    texts = {slot.name: values.get(slot.name) or "unknown" for slot in slots}
    if labelled(slots):
        return ", ".join(f"{name}:{text}" for name, text in texts.items())
    return "|".join(texts.values())
