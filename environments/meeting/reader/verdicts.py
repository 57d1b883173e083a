"""Cuts an utterance into parts that each pass one verdict on some times."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...english import VALUE, Clause, Mention, clauses, defers, word_class
from .cues import PHRASES, RATED, Stance, cue_in, says
from .times import TimePhrase

_JOINERS = word_class("joiners")
_IN_A_LIST = _JOINERS | word_class("determiners", "prepositions")


@dataclass(frozen=True, slots=True)
class Verdict:
    """A clause, the times that it names, and the stance that it takes, if any."""

    clause: Clause
    phrases: tuple[TimePhrase, ...]
    stance: Stance | None
    words: str
    hearsay: bool = False
    """It is about somebody else's calendar or words."""

    @property
    def bare(self) -> bool:
        """It has no words of weight but times."""
        return all(word in _IN_A_LIST or PHRASES["idle"].match(word) for word in self.clause.plain)


def verdicts(text: str, phrases: Sequence[TimePhrase], of_others: re.Pattern[str]) -> list[Verdict]:
    """The verdicts of an utterance. Words that finish an earlier verdict are merged into it."""
    mentions = tuple(Mention(phrase.start, phrase.end, (phrase,)) for phrase in phrases)
    found: list[Verdict] = []
    for whole in clauses(text, mentions):
        for clause in _parts(whole):
            verdict = _verdict(clause)
            reports = verdict.stance is not Stance.ASKS and of_others.search(clause.text)
            if reports or (verdict.stance is Stance.BUSY and says(clause, "for_the_group")):
                found.append(replace(verdict, hearsay=True))
            elif found and _dangles(found[-1].clause, verdict):
                head, time = found[-1].clause.part(0, -2), found[-1].clause.part(-1)
                words = text[time.words[0].start : clause.words[-1].end]
                found[-1:] = (
                    _verdict(head),
                    replace(_verdict(time), stance=verdict.stance, words=words),
                )
            elif found and not found[-1].hearsay and _finishes(verdict, found[-1]):
                words = text[found[-1].clause.words[0].start : clause.words[-1].end]
                found[-1] = replace(found[-1], stance=_merged(verdict, found[-1]), words=words)
            else:
                found.append(verdict)
    return list(_carried([_in_its_list(found, index) for index in range(len(found))]))


def _carried(found: Sequence[Verdict]) -> Iterator[Verdict]:
    """Gives "it suits me" the times of an earlier clause, which the speaker has not yet rated."""
    last = None
    for verdict in found:
        clause, stance = verdict.clause, verdict.stance
        if verdict.phrases:
            last = verdict
        elif last and stance not in (None, Stance.ASKS, Stance.CHOOSES) and not verdict.hearsay:
            several = sum(len(phrase.times) for phrase in last.phrases) > 1
            points = says(clause, "them" if several else "it") and not clause.holds(("you", "your"))
            unrated = last.hearsay or last.stance is None
            raised = last.stance in (Stance.ASKS, Stance.CHOOSES) and stance is not Stance.BUSY
            if points and (unrated or raised):
                verdict = replace(verdict, phrases=last.phrases)
        yield verdict


def _verdict(clause: Clause) -> Verdict:
    compared = {span[-1] for span in clause.matches(PHRASES["compared"])}
    phrases = tuple(
        key
        for at, word in enumerate(clause.words)
        for key in (word.mention.keys if word.mention and at not in compared else ())
        if isinstance(key, TimePhrase)
    )
    # "No problem" and "not sure" refuse nothing.
    idle = word_class("negations") if not clause.negations else ()
    stance = cue_in(clause.text)
    if stance is Stance.BUSY and idle:
        stance = cue_in(" ".join(word for word in clause.plain if word not in idle))
    elif stance is Stance.BUSY and not clause.negated:
        stance = Stance.FREE  # "I wouldn't rule it out" denies twice.
    if stance is Stance.BUSY and not (
        phrases or len(clause.words) < 4 or says(clause, "of_calendar")
    ):
        stance = None  # "I don't think we can beat that" refuses no time.
    if stance is Stance.BUSY and defers([clause]):
        stance = None  # Nor does "don't select it yet".
    # In "Mon 10am (good) is open", the verb after the bracket begins no question.
    resumes = (
        clause.utterance[: clause.words[0].start].rstrip().endswith(")") and not clause.queried
    )
    # Nor does the verb in "Mon 3pm, though, is perfect".
    interrupted = clause.link in ("though", "however") and clause.plain[0] in ("is", "are", "would")
    interrupted &= not (phrases or clause.queried)
    if resumes and clause.plain[0] in ("is", "are", "would"):
        stance = None
    elif interrupted:
        pass
    elif says(clause, "same_question") or (stance is Stance.CHOOSES and says(clause, "not_yet")):
        stance = Stance.ASKS
    elif says(clause, "of_talk") and not clause.question:
        stance = Stance.ASKS if says(clause, "unheard") else None
    elif says(clause, "statements") and not clause.queried:
        stance = stance or Stance.FREE
    elif clause.question or (clause.certainty < 0.5 and stance is not Stance.POOR):
        stance = Stance.CHOOSES if stance is Stance.CHOOSES and phrases else Stance.ASKS
    elif clause.supposes and phrases:
        stance = Stance.ASKS
    return Verdict(clause, phrases, stance, clause.typed)


def _parts(clause: Clause) -> Iterator[Clause]:
    """People leave the commas out: "mon 10 works tue 11 doesnt", "tue works not fri"."""
    plain = clause.plain
    if plain[:2] == ("no", VALUE) and plain[2:3] in (("is",), ("would",), ("works",)):
        yield clause.part(0, 1)
        yield from _parts(clause.part(1))
        return
    for span in clause.matches(PHRASES["begins"]):
        if VALUE in plain[: span.start] and cue_in(" ".join(plain[span.start :])):
            yield from _parts(clause.part(0, span.start))
            yield from _parts(clause.part(span.start))
            return
    compared = {span[-1] for span in clause.matches(PHRASES["compared"])}
    places = [at for at, word in enumerate(plain) if word == VALUE and at not in compared]
    for left, right in itertools.pairwise(places) if not clause.question else ():
        gap = range(left + 1, right + 1)
        if len(gap) > 1 and _IN_A_LIST.issuperset(plain[left + 1 : right]):
            continue
        joined = [at for at in reversed(gap) if plain[at] in _JOINERS]
        leads = cue_in(" ".join(plain[:left]))
        trails = cue_in(" ".join(plain[places[-1] :]))
        for cut in (*joined, *(gap if leads or not trails else reversed(gap))):
            rest = cut + (plain[cut] in _JOINERS)
            if cue_in(" ".join(plain[:cut])) and cue_in(" ".join(plain[rest:])):
                yield clause.part(0, cut)
                yield from _parts(clause.part(rest))
                return
    yield clause


def _dangles(last: Clause, verdict: Verdict) -> bool:
    """Whether the last time is the next clause's, as in "wed is meh and fri 2 im booked"."""
    between = last.utterance[last.words[-1].end : verdict.clause.words[0].start]
    ends = last.plain[-2:] == ("and", VALUE) and last.plain[-3:-2] != (VALUE,)
    return ends and not between.strip() and bool(verdict.stance) and not verdict.phrases


def _finishes(verdict: Verdict, last: Verdict) -> bool:
    """Whether a clause finishes the last one: "tue 10? can't", "wed works, but not great"."""
    if verdict.phrases or not last.phrases:
        return False
    if says(verdict.clause, "any_hour") and last.stance not in (Stance.BUSY, Stance.ASKS):
        return not (verdict.clause.link == "but" or last.phrases[-1].exact)
    if any(says(verdict.clause, name) for name in ("the_rest", "the_others", "placed")):
        return False
    if (
        _grudges(verdict, last)
        or says(verdict.clause, "if_free")
        or says(verdict.clause, "decides")
    ):
        return True
    if verdict.stance in (None, Stance.ASKS) or verdict.clause.holds(("you", "your")):
        return False
    if verdict.stance is Stance.POOR:
        return last.stance not in (Stance.BUSY, Stance.CHOOSES)
    if verdict.clause.supposes:
        return False
    if verdict.stance is Stance.BUSY and verdict.clause.link == "but":
        return len(verdict.clause.words) <= 4 and last.stance is not Stance.ASKS
    if last.stance in (Stance.FREE, Stance.LIKES):
        return verdict.stance in (Stance.GOOD, Stance.BEST)
    # In "the strongest for me (good)", the bracket holds the rating itself.
    glossed = verdict.clause.utterance[: verdict.clause.words[0].start].endswith("(")
    if last.stance in (Stance.GOOD, Stance.BEST) and (glossed or says(verdict.clause, "points")):
        return verdict.stance in RATED
    return last.stance is None or (last.stance is Stance.ASKS and last.clause.plain == (VALUE,))


def _merged(verdict: Verdict, last: Verdict) -> Stance | None:
    """The stance of a verdict and the clause that finishes it."""
    if _grudges(verdict, last):
        return Stance.POOR
    if says(verdict.clause, "if_free"):
        return Stance.BUSY
    if says(verdict.clause, "decides"):
        return Stance.CHOOSES if last.stance in (None, Stance.FREE) else last.stance
    # "Good, though not my best" is still good.
    short_of_best = last.stance is Stance.GOOD and says(verdict.clause, "short_of_best")
    kept = short_of_best or (says(verdict.clause, "any_hour") and last.stance)
    return last.stance if kept else verdict.stance


def _grudges(verdict: Verdict, last: Verdict) -> bool:
    """Whether two clauses together call a time poor: "bad but doable", "only if we have to"."""
    if verdict.clause.supposes:
        return last.clause.plain[-1] == "only" or says(verdict.clause, "last_resort")
    puts_up = verdict.clause.link == "but" and says(verdict.clause, "puts_up")
    return last.stance is Stance.BUSY and puts_up and verdict.stance is Stance.FREE


def _in_its_list(found: Sequence[Verdict], index: int) -> Verdict:
    """A bare time takes its stance from the list that it goes on, or from its exception."""
    verdict = found[index]
    if index and verdict.phrases and found[index - 1].phrases and says(verdict.clause, "likewise"):
        return replace(
            verdict, stance=_in_its_list(found, index - 1).stance if index < 50 else None
        )
    if verdict.stance or not (verdict.phrases and verdict.bare and index):
        return verdict
    clause, before = verdict.clause, _in_its_list(found, index - 1) if index < 50 else verdict
    if says(before.clause, "same_question"):
        return replace(verdict, stance=Stance.ASKS)
    if clause.link == "except" or (clause.link == "but" and says(before.clause, "the_rest")):
        return replace(verdict, stance=Stance.FREE if before.stance is Stance.BUSY else Stance.BUSY)
    goes_on = clause.link in (",", "and", "or") or clause.holds(("also", "too"))
    if before.clause.plain == (":",) and index > 1:
        # In "Best (3 points): Mon 10am" a bracket parts the heading from its colon.
        before = replace(before, stance=found[index - 2].stance)
    heads = before.clause.plain[-1] == ":"
    if before.stance is Stance.ASKS and before.clause.queried and not goes_on:
        return verdict
    if (heads or (goes_on and before.phrases)) and before.stance is not Stance.CHOOSES:
        return replace(verdict, stance=before.stance, hearsay=before.hearsay)
    return verdict
