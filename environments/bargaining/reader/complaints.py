"""Recognises complaints about a split. The amounts in one are the other side's, and no offer."""

from ...english import any_of
from .words import Phrase

_THE_OFFER = r"(?:that|this|it|which|(?:that|this|your) (?:offer|proposal|split|deal|suggestion))"
_COMPLAINS = any_of(
    r"(?:\d|a|an) (?:\w+ ){0,2}@ (?:\w+ ){0,2}(?:is|will|would|do|can) (?:\w+ )?(?:not|hardly)",
    r"@ (?:\w+ )?(?:is|would be|seems|feels) (?:\w+ ){0,2}(?:too (?:little|few|low)|insufficient)",
    rf"{_THE_OFFER} (?:\w+ ){{0,2}}(?:leave|give) me (?:with )?(?:only|just|no|without|nothing|0)",
    rf"{_THE_OFFER} (?:\w+ )?only (?:leave|give) me|{_THE_OFFER} is (?:\w+ )?nothing",
    r"(?:concerned|worried) about (?:\w+ )?(?:no|0|only) ?\d? @",
    r"^(?:no|0) @ (?:is|would be) (?!fine|ok|good|for)\w+",
    r"(?:you are|you is) (?:only )?(?:leave|give) me (?:with )?(?:only|just|no|nothing|0)",
    r"you (?:can|do|will) not (?:just )?(?:have|get|take|keep) (?:all|both|every\w*|\d|the @)",
    r"(?:no way|why (?:do|should|would)) you (?:is )?(?:get|take|have|keep)|hog\w*",
    r"(?:sure you|do you really|do you actually|why (?:do )?you) need (?:all|both|\d|so)",
    r"^(?:and |so |then )?i (?:would |will )?(?:only get|get only|end up with (?:only|no|nothing))",
)
_PROTESTS = any_of(
    r"^(?:so |and |wait )?(?:i get )?(?:only|just|no|0|not even|you want all) (?:\w+ ){0,3}@"
)
# Ways of turning down a split that would make no sense elsewhere.
_HAGGLES = any_of(
    r"too (?:much|little|many|few)(?= for| of|$)|(?:get|take|want|keep) too (?:much|many)",
    r"leaves? me (?:with )?(?:\w+ )?(?:nothing|short|little)|(?:i|to) (?:\w+ ){0,2}walk(?: away|$)",
    r"more (?:even|equal|balanced|equitable)|fairer|(?:un|im)balanced|skewed|tilted|harsh",
    r"i (?:\w+ ){0,2}(?:want|need|hoping for) (?:a (?:bit|little) )?more(?= than|$)|not what i",
    r"meet (?:me )?(?:in the middle|halfway)|sweeten|(?:little|bit|too) steep|come down|stingy",
    r"in your favou?r|favou?rs you|best you can do|that (?:all|it) i get|not like the",
    r"how is (?:that|this|it) (?:\w+ )?fair|(?:that|this) (?:\w+ )?your (?:best|final|last)",
    r"worse|lowball\w*|scam\w*|(?:that|this|it|offer) sucks|terrible|awful",
    r"^(?:oh )?(?:come on|cmon)|a no(?= from|$)|split the difference|(?:that|this) (?:is )?a joke",
    r"not (?:doing|take|accepting|settling)|not (?:\w+ )?(?:meet|cover|satisfy|cut it)",
    r"same (?:thing|offer|split) (?:you|as before|again)",
    r"^(?:meh|ew+|yikes|oof no|boo+)$|not (?:\w+ )?(?:thrilled|feeling|sold|keen|loving|a fan)",
    r"(?:difficult|hard|unable) (?:for me )?to (?:accept|agree)",
    r"opposite of what|not going to happen|high and dry|how do (?:that|this) help",
    r"falls? short|(?:improve|improving) (?:on )?(?:it|that|your)|raw deal|short end|disadvantage",
)
_CONTESTS = any_of(
    r"^not (?:the|that|both|all the) @",
    r"(?:drop|lose|give up|budge on|move on|flex on) (?:the |a )?@",
    r"negotiable|sticking point|(?:issue|problem|concern|hang up) (?:is|with)|(?:light|thin) on",
    r"cut me in|flexibility on|wiggle room",
    r"^(?:the )?@ (?:no|nope)$|revisit|reconsider|rethink",
)
_EVENLY = any_of("evenly|equally|50/50")


def complains(phrase: Phrase) -> bool:
    """Whether a clause finds fault with a share, as "one log isn't enough" and "no water?" do."""
    protests = phrase.clause.queried and _PROTESTS.search(phrase.text) and len(phrase.items) == 1
    return bool(protests or _COMPLAINS.search(phrase.text))


def contests(phrase: Phrase) -> bool:
    """Whether a clause objects to how its items are split, as "but not the hat" does."""
    return bool(phrase.items and (_CONTESTS.search(phrase.text) or _HAGGLES.search(phrase.text)))


def haggles(phrase: Phrase) -> bool:
    """Whether a clause asks for a better split, without naming one."""
    evenly = not phrase.items and _EVENLY.search(phrase.text)
    return bool(evenly or _HAGGLES.search(phrase.text))
