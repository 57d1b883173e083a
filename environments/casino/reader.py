"""Reads a camper's priorities: a log-linear model on the words around each item.

Each utterance gives every item some features. Their weights say how much likelier that makes the
item High, and how much likelier Low, than Medium. Most features are shared by the three items.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

from ..bargaining.reader import Evidence, SpokenLine, earlier_remarks, parse, ruled_evidence, stated
from ..bargaining.reader.offers import Offer
from ..bargaining.reader.preferences import PLACES, Importance
from ..bargaining.reader.remarks import Remarks
from ..bargaining.reader.words import Goods, phrases, plain, sentences
from ..english import any_of
from .scenario import ITEMS, POINTS, PRIORITIES, RANKINGS, STOCK, values_of

GOODS = Goods(
    STOCK,
    (
        ("water", "h2o", "agua"),
        ("firewood", "wood", "log", "fw", "lumber"),
        ("food", "meal", "grub"),
    ),
    ranks=tuple(zip(PRIORITIES, POINTS, strict=True)),
    needs=(
        any_of(
            r"thirst\w*|dehydrat\w+|parched|hydrat\w+|scorching|sweat\w*",
            r"heat ?wave|desert|hot(?! dog\w*| meal| choc\w+| cocoa)|drink a lot",
        ),
        any_of(
            r"cold(?! drink\w*| beer\w*)|freez\w+|frozen|chilly|shiver\w*|frigid",
            r"hypothermia|frostbite|(?:stay|keep)(?:ing)?(?: \w+){0,2} warm|warmth",
            r"fire(?! @)|campfire|bonfire|soak\w+|drench\w+|sopping|lantern|marshmallows|smores",
        ),
        any_of(
            r"starv\w+|hungry|hunger|hangry|famished|ravenous|appetites?|(?:big|heavy) eaters?",
            r"^eats$|eats? a (?:lot|ton)|to feed|fed",
            r"blood sugar|diabet\w+|(?:nothing|little) to eat",
        ),
    ),
    sources=(
        any_of(
            r"drinks?|bottles|jugs?|canteens?|streams?|creek",
            r"river|spring|tap|filters?|purifi\w+|sodas?",
        ),
        any_of(
            r"branches|sticks|twigs|kindling|(?:dead|fallen) trees|axe",
            r"hatchet|blankets|heaters?|stove|fuel|charcoal|propane",
        ),
        any_of(
            r"sandwich\w*|snacks?|groceries|cooler|provisions|granola|jerky",
            r"trail mix|burgers|hot dogs|pasta|beans|cans|fish|hunt|forage|to eat",
        ),
    ),
)
VERSION = 1
Weights = Mapping[str, Sequence[float]]
"""By feature, its weight for High and its weight for Low."""

_TOPICS = (
    re.compile(r"\b(?:thirst|dehydr|hydrat|drink|hot\b|desert|sweat|stream|river|filter|wash)"),
    re.compile(r"\b(?:cold|warm|freez|chill|fire|campfire|bonfire|dark|light\b|burn|tree|chop)"),
    re.compile(r"\b(?:hungr|hunger|eat|starv|snack|diabet|sugar|hunt|fish|calor|feed|appetite)"),
)
_PERSONS = frozenset(("i", "me", "my", "you", "your"))
_TOLD = {
    Importance.MOST: (2.9, 0.0),
    Importance.WANTED: (0.5, -0.8),
    Importance.SECOND: (-2.9, -2.9),
    Importance.UNWANTED: (-0.8, 0.8),
    Importance.LEAST: (0.0, 2.9),
    Importance.NOTHING: (0.0, 2.9),
}
"""Weights for High and Low of what a model has read. It names the right place 9 times in 10."""
_CONTEXT = 40
# These were chosen by cross-validation on the training dialogues.
_FADE, _RANKED, _WORD, _FRAME, _CLAIM = 0.35, 0.5, 0.4, 0.3, 2.0
EMPHASIS = (1.0, 1.0, 0.8, 0.6, 0.5, 0.3, 0.3)
"""How much the posterior after a speaker's first, second, … utterance counts in training."""


@cache
def shipped_weights() -> Weights:
    stored = json.loads(files(__package__).joinpath("priorities.json").read_text("utf-8"))
    if stored["version"] != VERSION:
        raise ValueError(f"priorities.json is not of version {VERSION}. Reinstall MindDial.")
    weights: Weights = stored["weights"]
    return weights


@dataclass(frozen=True, eq=False)
class CampReader:
    """Reads priorities with fitted weights, and offers by rule."""

    weights: Weights = field(default_factory=shipped_weights, repr=False)

    def read(self, goods: Goods, lines: Sequence[SpokenLine]) -> Evidence:
        high, low, lines = {}, {}, tuple(lines[-_CONTEXT:])
        for item, found in zip(ITEMS, features(lines), strict=True):
            known = [(self.weights[name], x) for name, x in found.items() if name in self.weights]
            known += [(_TOLD[stance], 1.0) for stance in _told(lines, ITEMS.index(item))]
            high[item] = sum(weight[0] * x for weight, x in known)
            low[item] = sum(weight[1] * x for weight, x in known)
        values = {values_of(ranking): high[ranking[0]] + low[ranking[2]] for ranking in RANKINGS}
        return ruled_evidence(goods, lines, values)


def _told(lines: Sequence[SpokenLine], item: int) -> set[Importance]:
    """What a model has read of an item in the last line, and had not read before."""
    if lines[-1].claims is None:
        return set()
    *earlier, now = (
        {claim.stance for claim in said.claims if claim.item == item}
        for said in (*earlier_remarks(GOODS, lines), parse(GOODS, lines)[1])
    )
    return now.difference(*earlier)


@lru_cache(maxsize=4096)
def features(lines: tuple[SpokenLine, ...]) -> tuple[Mapping[str, float], ...]:
    """For each item, the features of the last line and their strengths."""
    seat, text, claims = lines[-1]
    offer, remarks = parse(GOODS, lines)
    if claims is not None:
        return tuple(dict.fromkeys(_terms(offer, item), freshness(lines)) for item in range(3))
    heard = parse(GOODS, lines[:-1]) if len(lines) > 1 and lines[-2].seat != seat else None
    earlier, fade = earlier_remarks(GOODS, lines), freshness(lines)
    named = {item for said in earlier for item in said.items}
    found = []
    for item in range(len(ITEMS)):
        strengths = dict.fromkeys(_wording(text, item), _WORD * fade)
        strengths |= dict.fromkeys(_framing(text, item), _FRAME * fade)
        strengths |= dict.fromkeys(_terms(offer, item), fade)
        strengths |= dict.fromkeys(_order(remarks, item, named), fade)
        if heard and (remarks.items or remarks.claims or remarks.answer.yes is not None):
            strengths |= dict.fromkeys(_reply(remarks, *heard, item), fade)
        for claim in remarks.claims:
            if claim.item == item:
                fresh = claim.stance in PLACES and (item, claim.stance) not in _ranked(earlier)
                verb = "implies" if claim.implied else "says"
                strengths[f"{verb} {claim.stance}"] = _CLAIM * (1.0 if fresh else fade)
                if claim.stance in PLACES and claim.sure > 0.7:
                    strengths[f"insists {claim.stance}"] = 1.0 if fresh else fade
        found.append(strengths)
    return tuple(found)


def freshness(lines: Sequence[SpokenLine]) -> float:
    """People show most in what they say first. Later they concede, and repeat themselves."""
    earlier = earlier_remarks(GOODS, lines[-_CONTEXT:])
    on_topic = sum(bool(said.items) for said in earlier)
    return 1 / (1 + _FADE * on_topic) / (1 + _RANKED * len(_ranked(earlier)))


def _ranked(earlier: Sequence[Remarks]) -> set[tuple[int, Importance]]:
    return {(c.item, c.stance) for said in earlier for c in said.claims if c.stance in PLACES}


def hints_at_items(text: str) -> bool:
    """Whether the text speaks of what some item is for, like thirst or cold."""
    return any(topic.search(plain(part)) for part in sentences(GOODS, text) for topic in _TOPICS)


def _wording(text: str, item: int) -> Iterator[str]:
    for sentence in sentences(GOODS, text):
        items = {word.item for word in sentence} - {None}
        if _TOPICS[item].search(plain(sentence)):
            yield "topic"
            yield from (f"topic {word.text}" for word in sentence if not items)
        if items == {item}:
            yield from (f"sentence {word.text}" for word in sentence)
            yield from (f"pair {one.text} {two.text}" for one, two in pairwise(sentence))
    for _, clause in phrases(GOODS, text):
        words = ["^", "^", "^", *(word.text for word in clause), "$", "$"]
        for at, word in enumerate(clause, start=3):
            if word.item == item:
                yield from (f"before {text}" for text in words[max(at - 6, 3) : at])
                yield from (f"after {text}" for text in words[at + 1 : at + 6])
                yield f"left {words[at - 1]}"
                yield f"left {words[at - 2]} {words[at - 1]}"
                yield f"right {words[at + 1]}"
                yield f"right {words[at + 1]} {words[at + 2]}"


def _framing(text: str, item: int) -> Iterator[str]:
    """The words of each clause that names the item, with whom it is about and whether it denies."""
    for _, clause in phrases(GOODS, text):
        words = [word.text for word in clause]
        for at in (at for at, word in enumerate(clause) if word.item == item):
            person = next((word for word in reversed(words[:at]) if word in _PERSONS), "nobody")
            tone = "denies" if clause[at].denied or "no" in words[:at] else "affirms"
            yield from (f"{frame} {word}" for frame in (f"of {person}", tone) for word in words)
            yield from (f"lead {one} {two}" for one, two in pairwise(words[max(at - 5, 0) : at]))


def _terms(offer: Offer, item: int) -> Iterator[str]:
    shares = stated(offer, 0.45)
    named = [share for share in shares if share is not None]
    share = shares[item]
    if share is not None:
        yield f"share {share}"
        yield f"share {share} of {len(named)} named"
        if len(set(named)) > 1 and share in (max(named), min(named)):
            yield f"share {'largest' if share == max(named) else 'smallest'} {named.count(share)}"
    elif term := offer[item]:
        yield f"vague share {term.share}"


def _order(remarks: Remarks, item: int, named: set[int]) -> Iterator[str]:
    order = list(dict.fromkeys(remarks.items))
    if item in order:
        place = f"named {order.index(item) + 1} of {len(order)}"
        yield from (place, f"{place} after {len(named)} {'again' if item in named else 'anew'}")
    named_wishes = (c for c in remarks.claims if c.stance is Importance.WANTED and not c.implied)
    wanted = list(dict.fromkeys(claim.item for claim in named_wishes))
    if item in wanted:
        yield f"wanted {wanted.index(item) + 1} of {len(wanted)}"


def _reply(remarks: Remarks, offer: Offer, heard: Remarks, item: int) -> Iterator[str]:
    tone = "yes" if remarks.agrees or remarks.leans else "no" if remarks.refuses else "other"
    naming = "named" if item in remarks.items else "others" if remarks.items else "none"
    if (share := stated(offer, 0.45)[item]) is not None:
        yield f"{tone} to share {share}"
        yield f"{naming} after share {share}"
    for stance in {claim.stance for claim in heard.claims if claim.item == item}:
        keen = "keen" if stance in (Importance.MOST, Importance.WANTED) else stance
        yield f"{naming} after {keen}"
        yield f"{tone} to {keen}"
        if remarks.echoes:
            yield f"echo {naming} after {keen}"
