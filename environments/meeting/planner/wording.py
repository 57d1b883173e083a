"""The planner's sentences."""

from collections.abc import Mapping
from random import Random

_RATINGS = (
    ("I'm busy on {or}.", "I can't make {or}.", "Sorry, {and} {is} out for me."),
    ("{and} {is} possible, but poor for me.", "I could do {or} at a pinch."),
    ("{and} {is} good for me.", "{and} would be good."),
    ("{and} {is} ideal for me.", "{and} would suit me best.", "{and} would be perfect for me."),
)
_CHOICES = {
    "propose": ("Let's meet on {}.", "I propose {}.", "Shall we settle on {}?"),
    "agree": ("I agree to {}.", "Let's go with {}, then.", "I vote for {} too."),
    "select": ("I'm selecting {}.", "{} it is. Please select it too.", "I've selected {}."),
}


def word(ratings: Mapping[str, int], rng: Random, choice: tuple[str, str] | None = None) -> str:
    """Gives the points of some times, and then may propose, agree to or select one."""
    sentences = []
    for points in dict.fromkeys(ratings.values()):
        times = [time for time in ratings if ratings[time] == points]
        *most, last = times
        lists = {w: f"{', '.join(most)} {w} {last}" if most else last for w in ("and", "or")}
        pattern = rng.choice(_RATINGS[points])
        sentences.append(pattern.format_map(lists | {"is": "are" if most else "is"}))
    if choice:
        act, time = choice
        sentences.append(rng.choice(_CHOICES[act]).format(time))
    return " ".join(sentences)
