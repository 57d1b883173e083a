"""What a run of forks says of itself. It stands among each cell's settings."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from pydantic import JsonValue, TypeAdapter, ValidationError

from minddial.environments import InputError

UNCHANGED, CHANGED = "unchanged", "changed"
COUNTED_AS = "belief_imposed"
_PREFIX = "fork "


@dataclass(frozen=True)
class ForkOrigin:
    game: str
    digest: str
    turn: int
    move: int
    """How many of the original's moves came before the fork."""
    change: str
    """What the changed branch changes, in words. It is empty if there is no such branch."""
    sets_belief: bool

    def as_settings(self) -> dict[str, JsonValue]:
        return {_PREFIX + name: value for name, value in asdict(self).items()}

    @classmethod
    def of(cls, settings: Mapping[str, JsonValue]) -> "ForkOrigin | None":
        own = {k.removeprefix(_PREFIX): v for k, v in settings.items() if k.startswith(_PREFIX)}
        try:
            return TypeAdapter(cls).validate_python(own) if own else None
        except ValidationError:
            raise InputError("The fork's settings in run.json are damaged. Restore it.") from None
