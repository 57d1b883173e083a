"""CaSiNo's scenarios: each camper's ranking of the three items, and a reason for each."""

from dataclasses import dataclass
from itertools import permutations
from random import Random

from ..bargaining.task.splits import Bargain, Stock, Values

ITEMS = ("water", "firewood", "food")
STOCK = Stock(ITEMS, (3, 3, 3))
PRIORITIES = ("High", "Medium", "Low")
POINTS = (5, 4, 3)
NO_DEAL = 5

Ranking = tuple[str, ...]
"""The items, most wanted first."""
RANKINGS: tuple[Ranking, ...] = tuple(permutations(ITEMS))

# For each item, the reasons of a camper to whom it is High, Medium and Low.
_REASONS = {
    "water": (
        (
            "We are hiking the ridge all day in the heat.",
            "The tap at our pitch is broken.",
            "My medicine makes me very thirsty.",
            "Our two dogs drink as much as we do.",
            "We have a baby, and mix her bottles with it.",
            "One of our big jugs leaked in the car.",
        ),
        (
            "We cook a lot of rice and pasta.",
            "I go for a run every morning.",
            "Some spare would help with the washing up.",
            "We get through a lot of tea and coffee.",
        ),
        (
            "There is a clean spring by our tent.",
            "I brought a good filter.",
            "Our cooler is full of drinks.",
            "We filled a big tank before we left.",
        ),
    ),
    "firewood": (
        (
            "The nights are freezing and our sleeping bags are thin.",
            "Our stove broke, so we cook everything on the fire.",
            "My grandmother is with us and feels the cold.",
            "The storm soaked all our clothes.",
            "Our pitch is by the swamp, and smoke keeps the bugs off.",
            "Our lantern died, so the fire is our only light.",
        ),
        (
            "We like to sit up late by the fire.",
            "The kids were promised toasted marshmallows.",
            "The mornings are a little chilly.",
            "A fire would dry our boots.",
        ),
        (
            "There are dry branches all around our pitch.",
            "We cook on a gas stove.",
            "We packed very warm blankets.",
            "We go to bed as soon as it is dark.",
        ),
    ),
    "food": (
        (
            "I have three hungry teenagers with me.",
            "A raccoon got into our cooler last night.",
            "I have to eat often to keep my blood sugar steady.",
            "Two friends joined us at the last minute.",
            "We are paddling all day and get very hungry.",
            "We left a bag of groceries at home.",
        ),
        (
            "We would like snacks for the trail.",
            "We may stay an extra night.",
            "I enjoy cooking a big breakfast.",
            "The fish may not bite.",
        ),
        (
            "We catch our dinner in the lake.",
            "We are light eaters.",
            "I packed far too many sandwiches.",
            "There is a farm shop down the road.",
        ),
    ),
}


@dataclass(frozen=True, slots=True)
class Camper:
    """One seat's secret."""

    ranking: tuple[str, ...]
    reasons: tuple[str, ...]
    """In the order of the ranking."""


@dataclass(frozen=True, slots=True)
class Campsite:
    """A scenario."""

    campers: tuple[Camper, Camper]

    @property
    def bargain(self) -> Bargain:
        first, second = (values_of(camper.ranking) for camper in self.campers)
        return Bargain(STOCK, (first, second), NO_DEAL)


def values_of(ranking: Ranking) -> Values:
    return tuple(POINTS[ranking.index(item)] for item in ITEMS)


def neighbour_odds(own: Ranking) -> dict[Ranking, float]:
    """How likely the other camper is to hold each ranking, as in the corpus."""
    return {
        other: 0.26 if other == own else 0.25 if other[0] == own[0] else 0.1225
        for other in RANKINGS
    }


def draw_camper(rng: Random, neighbour: Camper | None = None) -> Camper:
    weights = list(neighbour_odds(neighbour.ranking).values()) if neighbour else None
    (ranking,) = rng.choices(RANKINGS, weights)
    # Reasons are drawn apart from the neighbour's, so that they tell nothing about them.
    reasons = tuple(rng.choice(_REASONS[item][rank]) for rank, item in enumerate(ranking))
    return Camper(ranking, reasons)
