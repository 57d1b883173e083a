"""What an encoder learns from CaSiNo: how an utterance ranks each item, and shares it out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from .. import Dialogue, Tracker
from ..bargaining.reader import Evidence, SpokenLine, lines_in, parse
from ..bargaining.reader.words import Goods, sentences
from ..bargaining.tracker import BargainTracker
from ..curriculum import EncoderExample, Feature, MultipleChoice, Passage, Scorer
from .reader import EMPHASIS, GOODS, CampReader, freshness, hints_at_items
from .scenario import ITEMS, RANKINGS, STOCK, Campsite, neighbour_odds, values_of
from .tracker import knowledge

_HIGH, _LOW, _SHARE = 0, 1, 2
_UNCHANGED = (0, 1, 2)
_TAUGHT = 4  # utterances of each speaker: later ones say little of priorities
_OFFER_WEIGHT, _REASON_WEIGHT = 0.15, 0.3
# What the two readers' log-likelihoods count for, as chosen on held-out training dialogues.
_ENCODER_WEIGHT, _WORDS_WEIGHT = 0.5, 0.6


class CampCurriculum:
    subjects: tuple[str, ...] = ITEMS
    labels: tuple[str, ...] = ("High", "Low", "gets 0", "gets 1", "gets 2", "gets 3")

    def example(self, dialogue: Dialogue[Campsite], rng: Random | None) -> EncoderExample:
        lines = lines_in(dialogue.history)
        passages: list[Passage] = []
        choices: list[MultipleChoice] = []
        for seat, camper in enumerate(dialogue.scenario.campers):
            odds = neighbour_odds(dialogue.scenario.campers[1 - seat].ranking)
            priors = [math.log(odds[ranking]) for ranking in RANKINGS]
            so_far: list[list[Feature]] = [[] for _ in RANKINGS]
            spoken = [at for at, line in enumerate(lines) if line.seat == seat]
            for at, emphasis in zip(spoken, EMPHASIS[:_TAUGHT], strict=False):
                if not _is_business(lines[at].text):
                    continue
                names, here = _renaming(lines[at].text, rng), len(passages)
                passages.append(_passage(lines[at].text, names))
                weight = freshness(lines[: at + 1])
                for features, ranking in zip(so_far, RANKINGS, strict=True):
                    high, _, low = (names[ITEMS.index(item)] for item in ranking)
                    features += Feature(here, high, _HIGH, weight), Feature(here, low, _LOW, weight)
                options = [tuple(features) for features in so_far]
                choices.append(
                    MultipleChoice(options, RANKINGS.index(camper.ranking), emphasis, priors)
                )
                for item, answer in _shares(dialogue, lines, at):
                    shares = [(Feature(here, names[item], _SHARE + n),) for n in range(4)]
                    choices.append(MultipleChoice([*shares, ()], answer, _OFFER_WEIGHT))
            if rng:
                # A camper's written reasons are more examples of how people speak of a priority.
                place, here = rng.randrange(3), len(passages)
                item = ITEMS.index(camper.ranking[place])
                passages.append(_passage(camper.reasons[place]))
                options = [(Feature(here, item, _HIGH),), (), (Feature(here, item, _LOW),)]
                choices.append(MultipleChoice(options, place, _REASON_WEIGHT))
        return EncoderExample(passages, choices)

    def tracker(self, scorer: Scorer) -> Tracker:
        return BargainTracker(knowledge, EncoderReader(scorer))


@dataclass(frozen=True)
class EncoderReader:
    """Pools the encoder's reading with that of the fitted words and the rules."""

    scorer: Scorer
    words: CampReader = field(default_factory=CampReader)
    weights: tuple[float, float] = (_ENCODER_WEIGHT, _WORDS_WEIGHT)

    def read(self, goods: Goods, lines: Sequence[SpokenLine]) -> Evidence:
        ruled, text = self.words.read(goods, lines), lines[-1].text
        if not _is_business(text):
            return ruled
        scores = self.scorer(_passage(text))
        own, other = self.weights[0] * freshness(lines), self.weights[1]
        values = {}
        for ranking in RANKINGS:
            high, _, low = (scores[ITEMS.index(item)] for item in ranking)
            key = values_of(ranking)
            values[key] = own * (high[_HIGH] + low[_LOW]) + other * ruled.values[key]
        shares = []
        for chances, row in zip(ruled.shares, scores, strict=True):
            peak = max(0.0, *row[_SHARE:])
            odds = [math.exp(score - peak) for score in row[_SHARE:]]
            # The encoder has a say in so far as the rules are in doubt.
            doubt = (1 - max(chances.values(), default=0.0)) / 2
            scale = doubt / (sum(odds) + math.exp(-peak))
            shares.append(
                {n: (1 - doubt) * chances.get(n, 0.0) + scale * odd for n, odd in enumerate(odds)}
            )
        return replace(ruled, values=values, shares=tuple(shares))


def _is_business(text: str) -> bool:
    """Greetings and bare answers mean little without their context, which the rules have."""
    return hints_at_items(text) or any(_passage(text).spans)


def _renaming(text: str, rng: Random | None) -> Sequence[int]:
    """The item that stands in for each. Talk of thirst or cold would not survive a swap."""
    return rng.sample(_UNCHANGED, 3) if rng and not hints_at_items(text) else _UNCHANGED


def _passage(text: str, names: Sequence[int] = _UNCHANGED) -> Passage:
    """The text with each item under one name, whatever the speaker called it."""
    spans: list[list[tuple[int, int]]] = [[] for _ in ITEMS]
    written, done = "", 0
    for word in (word for sentence in sentences(GOODS, text) for word in sentence):
        if word.item is not None:
            written += text[done : word.span[0]]
            name = ("water", "wood", "food")[names[word.item]]
            spans[names[word.item]].append((len(written) + 1, len(written) + 1 + len(name)))
            written, done = f"{written} {name} ", word.span[1]
    return Passage(written + text[done:], tuple(map(tuple, spans)))


def _shares(
    dialogue: Dialogue[Campsite], lines: Sequence[SpokenLine], at: int
) -> Iterator[tuple[int, int]]:
    """Each item that has a label in a line, and the speaker's share of it; 4 is left open.

    The corpus labels no offer. The rules teach what they are sure of, and where they are in doubt
    a proposal that follows within two utterances decides.
    """
    turns, submitted = 0, None
    for played in dialogue.history:
        turns += bool(played.utterance)
        if played.action and played.action.values and at < turns <= at + 2:
            split = STOCK.read(played.action.values)
            submitted = split.own if played.seat == lines[at].seat else split.other
            break
    for item, term in enumerate(parse(GOODS, lines[: at + 1])[0]):
        if term is None or term.sure > 0.8:
            yield item, term.share if term else 4
        elif submitted:
            yield item, submitted[item]
