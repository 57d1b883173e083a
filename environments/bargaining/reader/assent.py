"""Decides whether an utterance accepts the split before it, refuses it, or does neither.

The shared reading of yes and no trusts only stock phrases. People wrap those in other words, so
this weighs the whole utterance: signs of consent on one side, and reservations on the other. Any
reservation rules a sure yes out. Without one, two signs are enough, and so is one after a check,
provided that the words round them are of the kind that goes with a yes.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ...english import Answer, answer, any_of, falls_back, small_talk, word_class
from .complaints import complains, contests, haggles
from .preferences import stance_in
from .words import AGREEABLE, ORDERS, Phrase

_LEANING = 0.6
_CONSENTS = any_of(
    r"deal|agree\w*|accept\w*|exactly|precisely|correct|bingo|sold|yes|perfectly|perfect$",
    r"(?:fair|balanced|equitable|reasonable|acceptable|generous|win win|mutually \w+)",
    r"(?:works?|suits?|serves|benefits|good|great|fine|ok) (?:\w+ ){0,2}(?:me|both|everyone)",
    r"(?:happy|glad|pleased|satisfied|content|delighted|comfortable|good|fine|cool|ok) with",
    r"(?:meets|satisfies|matches|covers|captures|reflects) (?:\w+ )?(?:my|what|it)",
    r"(?:found|reached|have) an? (?:\w+ )?(?:solution|compromise|arrangement|split)|satisfied",
    r"that is the idea|about right|get behind|pretty much|duh|even better|all counts",
    r"twist(?:ed)? my arm|is talking$|do it$|love it$|go on then",
    r"bargain|heard me|pleasure|can not complain",
    r"what i (?:\w+ )?(?:said|meant|proposed|suggested|asked|want|need|had in mind)",
    r"(?:that|it) is (?:it|right|the 1)",
    r"i (?:can|will|would) (?:\w+ )?(?:take|do|live with) (?:it|that)",
)
_CLOSES = any_of(
    r"(?:i have|got|is it) (?:a|an) (?:deal|agreement)|^deal$|submit\w*|finali[sz]\w+|shake on it",
    r"lock\w* (?:\w+ )?in|send it|(?:make|put) (?:it|that|this) (?:official|formal|in|through)",
    r"(?:formal|formally) propos\w+|proceed|go ahead|select(?:ed|ing)?",
    r"picking|enter(?:ed|ing)?|wrap",
    r"^(?:all )?done|confirm\w*|seal|write it up|propose it|doing it",
)
_RESERVES = any_of(
    r"tweak\w*|adjust\w*|modif\w+|chang\w+|amend\w*|revis\w+|catch|caveat|condition|concerns?",
    r"review|think(?:ing)? (?:about|it)|thoughts|(?<!i )consider\w*|walk|start\w*|opening",
    r"theory|part",
    r"more|less|fewer|extra|another|instead|rather|prefer|only|except|counter\w*|flip|trade|wait",
    r"(?<!what i )(?<!my )(?<!main )(?<!you )(?<!all i )(?:need|want)",
    r"would like|hoping|(?:^|(?<=you ))give me|different|^about that",
    r"(?:like|love|accept|get) that (?:you|i|it|this)",
    r"agree (?:\w+ )?(?:that|about|on)(?! it| that$| this)",
    r"point|once|when|after|later|tomorrow",
    r"keep|confirm (?:that )?i|psych|sike|jk|kidding|should (?:find|be|try)",
    r"else|again|own|goal|principle|summary of",
    r"mine (?:was|is)|^my (?:\w+ )?(?:offer|proposal|suggestion|idea|plan|split)|half|think of",
    r"^(?:all|everything) (?:for|to) me|the lot|50/50|keep talking",
    r"almost|close|slow|understand|see why",
    r"for you$|you would|against|lose|story|question|ask$|here is|if|(?:1|a) (?:\w+ )?thing",
)
_COURTESY = any_of(
    r"^(?:thanks?|i (?:really )?appreciate|(?:i )?hope|enjoy|(?:i am )?glad|good luck|stay)",
    r"(?:i|you) (?:both|each) (?:get|have)|both (?:of )?(?:my|me)|^nothing(?: at all| else)?$",
    r"no (?:concerns|issues|changes|reservations)|^nothing (?:is )?holding",
    r"no (?:further|more|other) \w+|^not bad|when(?:ever)? you is ready|anyway$|^i hoped",
    r"(?<!only )(?<!more )\d+ points(?! more)",
)
_DEFERS = any_of(
    r"(?:works?|ok|fair|good|fine|acceptable|suits?|agreeable) "
    r"(?:for |to |with )?you(?: too| as well)?$",
    r"you (?:is )?(?:ok|good|fine|cool|happy) with (?:that|it|this)$|^(?:cool|ok|deal|good)$",
    r"(?:submit|propose)(?: it| that| this| the \w+)?(?: now| or me)?$",
    r"^(?:or )?(?:shall i|should i|(?:would|will) you(?: like to)?)$",
)
_LINKS = word_class("contrasts", "exceptions", "conditions")
_DEMANDS = any_of(r"(?:give me|make it|get|take|keep|with) \d+(?! points)")
_AMOUNTS = any_of(r"(?:\d|all|both|an?|more|another)(?: \w+){0,2} @")
_GOES_WITH = any_of("^(?:lets \\w+|deal$|it is a deal|i is in$|(?:that|it) works)")
_REPORTS = any_of("(?:say|said|wish|think|assume|hope|pretend|sure|mean)$")
_SUBJECTS = word_class("subjects", "determiners")
_REGRETS = any_of("would have (?:liked|loved|prefer)|^i understand your")
_WISHES = any_of(r"i (?:still |really |just )?(?:need|want|would (?:like|need|want|prefer))")
_ACCEPTS = any_of(
    r"(?<!say )(?<!said )i "
    r"(?:(?:am|will|can|do|\w+ly|just|willing|happy|ready|prepared|going|to) )*"
    r"(?:accept|(?:agree|go along|on board|live)(?= to| with)|take(?= it| th| your)|on board|in)"
    r"(?: to| with)?(?: it| that| this| (?:your|the|that|this|those|these) (?:\w+ )?"
    r"(?:offer|proposal|split|deal|terms|arrangement))?(?: then| anyway| as is)?$",
    r"^(?:i have|it is) a deal$|consider (?:it|that|this) (?:accepted|agreed|done|a deal)$",
    r"i have no objections?$|^you (?:have|got)(?: got)?(?: you)? a deal$",
)
_THE_REST = ("rest", "remainder", "everything")
_NO_COUNT = any_of("(?:the|that|this|good) 1|100")


def assent(said: Sequence[Phrase], restates: bool, checked: bool) -> Answer:
    """The yes or no in some phrases, taken as a reply to an offer.

    Args:
        said: The whole utterance.
        restates: The items that it names are only those of a split that it spells out.
        checked: It answers a question such as "Just to check, I take both hats?"
    """
    reply = _reply(_without_reasons(_without_deferring(said, checked)), restates, checked)
    whole = [phrase.clause for phrase in said]
    if reply.yes and any(falls_back(whole, at) for at in range(len(whole))):
        return reply._replace(confidence=min(reply.confidence, _LEANING))
    return reply


def _reply(said: Sequence[Phrase], restates: bool, checked: bool) -> Answer:
    reply = answer([phrase.clause for phrase in said], offer=True, restates=restates)
    if restates and reply.yes is None and said[0].clause.plain[1:2] == (":",):
        # "Agreed: two hats for me" opens with a yes, though a colon ties it to the rest.
        rest = [said[0].clause.part(0, 1), said[0].clause.part(2)][: len(said[0].clause.words) - 1]
        reply = answer([*rest, *(one.clause for one in said[1:])], offer=True, restates=True)
    if condition := _condition(said):
        return Answer(False, 0.4 if condition.items else 0.8, condition.clause.typed)
    if last_word := _last_word(said, restates, checked):
        return last_word
    for phrase in said:
        objects = complains(phrase) or haggles(phrase)
        if objects and not (reply.agrees or phrase.clause.supposes):
            return Answer(False, 0.8, phrase.clause.typed)
    if reply.yes is False or not said:
        return reply
    unsure = [one for one in said if one.clause.certainty < 0.5]
    if reply.yes is None and unsure and not any(one.items for one in said):
        return Answer(False, 0.3, unsure[0].clause.typed)
    if reserved := [phrase for phrase in said if _reserves(phrase, restates)]:
        return _doubted(reply, said, reserved)
    if reply.agrees and any(_trails_off(one) for one in said if one.clause.typed == reply.words):
        return reply._replace(confidence=_LEANING)
    return _weighed(reply, said, checked)


def _trails_off(phrase: Phrase) -> bool:
    """Whether a stock yes runs on into other words, as in "I'll take that as a joke"."""
    partly = answer([phrase.clause], offer=True).confidence < 0.9
    return partly and not (phrase.items or _agreeable(phrase))


def _weighed(reply: Answer, said: Sequence[Phrase], checked: bool) -> Answer:
    """The shared `reply`, made surer by other signs of consent. Nothing in `said` holds back."""
    told = [phrase for phrase in said if not (phrase.clause.question or phrase.items)]
    # A clause that is a stock yes and no more has been counted in `reply`.
    further = [one for one in told if one.clause.typed != reply.words or len(one.words) > 3]
    consents = [phrase for phrase in further for _ in _CONSENTS.finditer(phrase.text)]
    closing = [phrase for phrase in said if _CLOSES.search(phrase.text)][:1]
    signs = bool(reply.yes) + len(consents) + len(closing)
    if reply.agrees or not signs or not (reply.yes or closing or not any(p.items for p in said)):
        return reply
    hedged = all(phrase.clause.certainty < 1 for phrase in told)
    known = all(_COURTESY.search(one.text) or _accounted_for(one) for one in told)
    opening = [one for one in said if one.clause.sentence == 0]
    firm = said[0].clause.plain[0] == "yes" or (
        all(map(_accounted_for, opening))
        and any(one in consents or one.clause.typed == reply.words for one in opening)
    )
    ends_on_yes = said[-1].clause.plain == ("yes",)
    sure = (checked and (known or firm)) or ends_on_yes or (known and signs > 1 and not hedged)
    return Answer(
        True, 0.85 if sure else _LEANING, reply.words or [*consents, *closing][0].clause.typed
    )


def _without_deferring(said: Sequence[Phrase], checked: bool) -> Sequence[Phrase]:
    """A clear yes less its "if that suits you" or "shall I submit?", which hold nothing back."""
    kept = [
        one
        for one in said
        if one.items
        or not ((one.clause.question or one.clause.supposes) and _DEFERS.search(one.text))
    ]
    opening = answer([one.clause for one in kept[:1]], offer=True)
    return kept if opening.agrees and (checked or opening.confidence == 1) else said


def _without_reasons(said: Sequence[Phrase]) -> Sequence[Phrase]:
    """An outright yes less its "I don't need wood anyway" or "enjoy the water".

    Whether such a reason fits the split is for the planner to check.
    """
    kept = [one for one in said if not _explains(one)]
    alone = [one for one in kept if len(one.words) > 1 or one.text in ("deal", "agreed")]
    outright = any(answer([one.clause], offer=True).confidence == 1 for one in alone)
    return kept if outright and answer([one.clause for one in kept], offer=True).agrees else said


def _explains(phrase: Phrase) -> bool:
    clause = phrase.clause
    if _REGRETS.search(phrase.text) and not _AMOUNTS.search(phrase.text):
        return True
    if not phrase.items or clause.question or clause.link in _LINKS or clause.plain[-1] in _LINKS:
        return False
    haggling = _AMOUNTS.search(phrase.text) or complains(phrase) or contests(phrase)
    return not haggling and bool(stance_in(phrase) or _COURTESY.search(phrase.text))


def _accounted_for(phrase: Phrase) -> bool:
    """Whether a clause has only words that people wrap a yes in."""
    stock = answer([phrase.clause], offer=True).agrees
    return stock or _agreeable(phrase)


def _agreeable(phrase: Phrase) -> bool:
    return all(word.text in AGREEABLE or not word.text.isalpha() for word in phrase.words)


def _last_word(said: Sequence[Phrase], restates: bool, checked: bool) -> Answer | None:
    """Reads "it isn't perfect, but I'll take it", where a closing yes outweighs all before it."""
    if any(one.clause.supposes or one.clause.question for one in said):
        return None
    while said and _COURTESY.search(said[-1].text):
        said = said[:-1]
    if not said or said[-1].clause.certainty < 1:
        return None
    last, ending = said[-1].clause, answer([replace(said[-1].clause, link="")], offer=True)
    grants = said[0].clause.link in ("while", "although", "though") and last.link == ","
    concedes = len(said) > 1 and (grants or last.link == "but") and ending.agrees
    # A bare "I agree" may be said of the remark before it.
    calm = not any(_reserves(one, restates) or haggles(one) for one in said[:-1])
    outright = calm and _GOES_WITH.search(said[-1].text)
    follows = len(said) > 1 and (checked or bool(outright))
    concludes = follows and ending.yes and ending.confidence == 1
    reported = any(_REPORTS.search(one.text) for one in said[-2:-1])
    if any(one.clause.plain[-1] in word_class("timings") for one in said[-2:-1]):
        return None
    accepts = _ACCEPTS.search(said[-1].text) and not (last.negated or reported)
    if not (concedes or concludes or accepts):
        return None
    meant = [one for one in said if not _REGRETS.search(one.text)]
    terms = any(_DEMANDS.search(one.text) or _AMOUNTS.search(one.text) for one in meant)
    asks = any(_bids(one) or _WISHES.search(one.text) for one in said[:-1])
    asks |= "and then i" in last.text
    return Answer(True, _LEANING if asks or (terms and not restates) else 0.85, last.typed)


def _bids(phrase: Phrase) -> bool:
    """Whether a clause may tell the listener to do something, as it begins with no subject."""
    first = next((word for word in phrase.clause.plain if word not in ("just", "please")), "")
    agreeable = _CLOSES.search(phrase.text) or answer([phrase.clause], offer=True).yes
    return first in ORDERS and not agreeable


def _condition(said: Sequence[Phrase]) -> Phrase | None:
    """The order in "make it fairer and I'll accept", on which the yes after it depends."""
    for order, result in pairwise(said):
        follows = result.clause.link in ("and", "then") or result.clause.plain[0] in ("and", "then")
        states = order.clause.plain[0] in _SUBJECTS or _COURTESY.search(order.text)
        praises = _accounted_for(order) and not order.text.startswith("better")
        terse = not (states or order.items or praises or small_talk([order.clause]))
        agrees = answer([result.clause], offer=True).yes
        follows |= order.clause.plain[-1] == "then" and "and" in order.clause.plain
        if follows and agrees and (terse or _bids(order) or haggles(order)):
            return order
    return None


def _reserves(phrase: Phrase, restates: bool) -> bool:
    """Whether a clause holds something back, or speaks of other terms."""
    clause, text = phrase.clause, _NO_COUNT.sub("", phrase.text)
    if clause.link in _LINKS or clause.plain[-1] in _LINKS:
        return True
    if _COURTESY.search(text) and not clause.question:
        return False
    if clause.question:
        return not _CLOSES.search(text) or bool(phrase.items)
    if clause.negated or clause.certainty < 0.5:
        return True
    if phrase.items or any(word.isdecimal() or word in _THE_REST for word in text.split()):
        return not restates
    return bool(_RESERVES.search(text))


def _doubted(reply: Answer, said: Sequence[Phrase], reserved: Sequence[Phrase]) -> Answer:
    """The most that a reply can mean beside reservations."""
    terms = [one for one in reserved if one.items or _RESERVES.search(one.text)]
    if reply.yes:
        # The shared reading has already weighed questions, conditions and denials.
        bargains = any(
            not one.items and answer([one.clause], offer=True).confidence < 1 for one in terms
        )
        demands = any(_DEMANDS.search(one.text) for one in terms)
        most = 0.4 if demands or not reply.agrees else _LEANING
        return reply._replace(confidence=min(reply.confidence, most)) if bargains else reply
    # In "you offered the same thing? ok, deal" the last word counts, but is worth a check.
    last = [one.clause for one in said if one.clause.sentence > reserved[-1].clause.sentence]
    ending = answer(last, offer=True)
    if ending.yes and not any(one.items for one in said if not one.clause.question):
        return ending._replace(confidence=min(ending.confidence, _LEANING))
    # So is the first word in "yes please, you don't want the books?"
    opening = answer([one.clause for one in said[: said.index(reserved[0])]], offer=True)
    wonders = all(one.clause.question and not one.clause.holds(("i", "me")) for one in reserved)
    firm = opening.agrees and any(one.clause.holds(("yes",)) for one in said[:2])
    return opening._replace(confidence=_LEANING) if firm and wonders else reply
