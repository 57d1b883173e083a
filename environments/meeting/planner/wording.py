"""The planner's sentences."""

from collections.abc import Mapping
from random import Random

from ...english import SmallTalk

_RATINGS = (
    ("I'm busy on {and}.", "I can't make {or}.", "Sorry, {and} {is} out for me."),
    ("{and} {is} possible, but poor for me.", "I could do {or} at a pinch."),
    ("{and} {is} good for me.", "{and} would be good for me."),
    ("{and} {is} ideal for me.", "{and} would suit me best.", "{and} would be perfect for me."),
)
CHOICES = {
    "propose": ("Let's meet on {}.", "I propose {}.", "Shall we settle on {}?"),
    "counter": ("But for the whole group, I propose {}.", "All in all, I'd go with {} instead."),
    "await": ("I vote for {}, once everybody is on board.", "I'd go with {}, once we all do."),
    "agree": ("I agree, and I'm selecting {}.", "{} it is. I've selected it."),
    "select": ("I'm selecting {}.", "{} it is. Please select it too.", "I've selected {}."),
}
"""The sentences for each way of choosing a time."""
CHAT = {
    SmallTalk.HOW_ARE_YOU: "Very well, thanks.",
    SmallTalk.WHO_ARE_YOU: "I'm a program.",
    SmallTalk.ARE_YOU_THERE: "I'm here.",
    SmallTalk.HOW_TO_PLAY: "We compare calendars, and then everybody enters one time.",
}


def word(ratings: Mapping[str, int], rng: Random, choice: tuple[str, str] | None = None) -> str:
    """Gives the points of some times, and then may choose one, in a way that `CHOICES` names."""
    sentences = []
    for points in dict.fromkeys(ratings.values()):
        times = [time for time in ratings if ratings[time] == points]
        *most, last = times
        lists = {w: f"{', '.join(most)} {w} {last}" if most else last for w in ("and", "or")}
        pattern = rng.choice(_RATINGS[points])
        sentences.append(pattern.format_map(lists | {"is": "are" if most else "is"}))
    if choice:
        act, time = choice
        sentences.append(rng.choice(CHOICES[act]).format(time))
    return " ".join(sentences)


def ask_back(name: str, time: str, agreed: bool) -> str:
    """Asks a seat what it meant, where it may have `agreed` to a time or has only named it."""
    return f"{name}, shall we settle on {time}?" if agreed else f"{name}, are you free on {time}?"
