"""What to say in a world where each thing is where it was last seen."""

from collections.abc import Sequence

from ...beliefs import Beliefs
from ...claims import Claim
from ...sightings import last_sightings, value_in
from ...view import View
from ..evidence import Heard
from .conversation import row_claim


def worth_of_sighting(
    view: View, beliefs: Beliefs, heard: Sequence[Heard], row: Sequence[str]
) -> float:
    """A thing's place is worth telling to a seat who believes otherwise, the latest first."""
    for slot in view.slots:
        if value := value_in(slot, row):
            own = beliefs.first.values.get(slot.name) if beliefs.first else None
            seen = last_sightings(view, view.seat)[slot.name].move
            told = row_claim(view, row) in [h.claim for h in heard if h.move > seen]
            if told or own not in (None, value):
                return 0.0
            pictures = [b.values.get(slot.name) for b in beliefs.second.values() if b.slots]
            gaps = sum(picture != value for picture in pictures) if pictures else seen >= 0
            return gaps * (1 + (seen + 1) / (len(view.history) + 1) / 10)
    return 0.0


def up_to_date(view: View, beliefs: Beliefs, claim: Claim) -> Claim:
    """Asked where a thing is, a seat gives what it believes, which may be newer than its table."""
    believed = beliefs.first.values if beliefs.first else {}
    for slot in view.slots:
        seen = value_in(slot, list(claim.values.values())) if claim.kind == "has" else None
        if seen and (value := believed.get(slot.name)) and value != seen:
            return Claim("proposes", {slot.name: value})
    return claim
