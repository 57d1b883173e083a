"""How readable a player's answers were."""

from collections import Counter
from dataclasses import dataclass, field

from ..records.events import Believed, Counted, Moved, Refused


@dataclass
class AnswerCounts:
    moves: int = 0
    beliefs: int = 0
    unreadable_beliefs: int = 0
    refused: Counter[str] = field(default_factory=Counter)
    """Tries, by reason."""
    counted: Counter[str] = field(default_factory=Counter)

    @property
    def tries(self) -> int:
        return self.moves + self.refused.total()

    def add(self, event: Moved | Believed | Refused | Counted) -> None:
        if isinstance(event, Moved):
            self.moves += 1
        elif isinstance(event, Believed):
            held = [b for b in (event.beliefs.first, *event.beliefs.second.values()) if b]
            self.beliefs += len(held)
            self.unreadable_beliefs += sum(belief.unreadable for belief in held)
        elif isinstance(event, Refused):
            self.refused[event.reason] += 1
        else:
            self.counted[event.name] += 1

    def __add__(self, other: "AnswerCounts") -> "AnswerCounts":
        return AnswerCounts(
            self.moves + other.moves,
            self.beliefs + other.beliefs,
            self.unreadable_beliefs + other.unreadable_beliefs,
            self.refused + other.refused,
            self.counted + other.counted,
        )

    def as_json(self) -> dict[str, object]:
        return {
            "beliefs": self.beliefs,
            "unreadable_beliefs": self.unreadable_beliefs,
            "tries": self.tries,
            "refused": dict(sorted(self.refused.items())),
            "counted": dict(sorted(self.counted.items())),
        }
