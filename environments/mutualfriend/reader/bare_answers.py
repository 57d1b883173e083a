"""Reads a clause with no values as a yes or a no about a friend."""

from collections.abc import Sequence

from ... import english
from . import game_words as game
from .clauses import FriendClause

DOUBTFUL = 0.6
"""How sure an answer is that was hedged."""
_SOMEBODY_ELSE = r"(?:an? (?:\w+ )?different|another|some other|some(?:one|body) else)"
ANOTHER = english.any_of(f"(?:be|is) (?:\\w+ly )?{_SOMEBODY_ELSE}")
"""The speaker's friend is not the one who was asked about."""
FINDS = english.any_of(
    "(?:that|it) is (?:it|the (?:one|1)|him|her|them|our)",
    f"(?:must be|has to be|got to (?:be|b))(?! {_SOMEBODY_ELSE})",
    "found (?:it|them|him|her|our|the)|an? (?:exact |perfect )?match|bingo|is our|is the one",
    "going with|go with that|winner|(?:that|it) is my (?:guy|girl|gal|man|boy|friend|dude)",
)
_HAS_THAT = english.any_of(
    r"(?:have|got|know|see) (?:that|those|them|him|her|it|one|both|some|someone|such a|a friend)",
    r"(?:have|got|know|see) (?:this|the) (?:exact |very |same )*(?:friend|person|entry|row|guy)",
    r"(?<!what )(?:matches|is on my|is in my|is one of mine|is mine)|try (?:it|that|him|her)",
    r"(?:i|mine|he|she|they|some) (?:do|does|did)(?= too| as well| actually|$)|the same$|^some$",
)
_SAME_FRIEND = english.any_of(
    r"(?:lines?|match(?:es)?|checks?) (?:up|out)|aligns?|corresponds?|identical",
    r"same (?:person|guy)|have (?:\w+ )?(?:that|this) (?:\w+ )?(?:person|friend|entry|individual)",
    r"(?:is|appears?|shows up|exists?|listed|present) (?:\w+ )?(?:on|in|among) (?:mine|my)",
    r"is (?:\w+ )?(?:one of (?:my|mine)|(?:my )?(?:row|entry|number|#) \d+)|^(?:row|number|#) \d+",
    r"is (?:\w+ )?my (?:\w+ )?(?:row|entry)|word for word",
    r"match(?:es)? (?:\w+ )?(?:my|mine|row|exactly|perfectly)",
)
"""Words that say yes, whatever unknown words stand beside them."""
_OF_HAVING = english.any_of(
    *sorted(game.HAVE.union(game.ANY, game.GROUP, game.CUES_BEFORE)),
    r"find\w*|seeing|match\w*|fits?|list|table|mine|friend|person|nobody|noone|none|one|nothing",
    "such|here|there|side|familiar|luck|zero|0|him|her|them|either|it|that|those|recognize|entry",
)
_NON_ANSWERS = english.any_of(
    "not (?:know$|get|yet|easy|good|going|want|need|understand|remember|care)|hate|dislike"
)
_PARTLY = frozenset((*game.TOPICS, "only", "almost", "nearly", "some", "yours"))
_NOT_THIS_ONE = ("to", "should", "can", "we", "someone", "somebody", "random", "randomly", "before")
_BESIDE_THE_POINT = ("what", "which", "where", "let", "total", "already", "earlier", "will")


def bare_answer(clause: FriendClause) -> bool | None:
    """Whether a clause with no values says that the speaker has the friend who was asked about."""
    if clause.supposes or clause.certainty < 0.5 or (clause.inquires and not clause.lacks):
        return None
    if _NON_ANSWERS.search(clause.text) and not clause.holds(game.ANY | {"them", "him", "her"}):
        return None
    if ANOTHER.search(clause.text) and not clause.lacks:
        return False
    said = english.answer([clause])
    if said.yes is False or (said.yes and said.confidence > 0.5 and not clause.lacks):
        return said.yes
    if clause.plain[-1] == "yes" and len(clause.words) < 5 and not (clause.lacks or clause.asks):
        return True
    if _SAME_FRIEND.search(clause.text) and not (clause.asks or clause.holds(_PARTLY)):
        return not clause.lacks
    # A negation about something else, like "my screen is not loading", answers nothing.
    strange = [word.isalpha() and word not in game.TALK for word in clause.plain]
    if sum(strange) > 1 + len(strange) // 8 or (
        clause.plain[0] in ("my", "the") and any(strange[1:2])
    ):
        return None
    if clause.lacks:
        wonders = clause.asks and len(clause.words) > 1
        return False if _OF_HAVING.search(clause.text) and not wonders else None
    words = clause.plain
    # "I have 9 friends" is the length of the list.
    total = words[-1] == "friends" and game.NUMBERS.get(words[-2:][0], 0) > 4
    counts = clause.share(1) and len(words) <= 10 and game.COUNTING.issuperset(words)
    if clause.asks or total or (clause.holds(_BESIDE_THE_POINT) and not counts):
        return None
    picked = clause.holds(game.SETTLE) and not clause.holds(_NOT_THIS_ONE)
    found = _HAS_THAT.search(clause.text) or FINDS.search(clause.text)
    return True if counts or picked or found else None


def settles(clause: FriendClause) -> bool:
    """Whether a clause says that the friend is found or selected."""
    sounds_so = clause.holds(game.SETTLE) or bool(FINDS.search(clause.text))
    # "Our friend must be indoors" is a deduction, and no find.
    deduces = clause.says("must be", "has to be", "got to be") and len(clause.terms) == 1
    unsure = clause.lacks or clause.asks or clause.supposes or clause.certainty < 0.5
    unsure |= clause.holds(("before", "when", "once"))
    return sounds_so and not (unsure or deduces)


def sureness(yes: FriendClause, clauses: Sequence[FriendClause]) -> float:
    """How far a yes can be trusted, given the other clauses with no values."""
    bare = [clause for clause in clauses if not clause.terms]
    later = [clause for clause in bare if clause.words[0].start >= yes.words[0].start]
    around = [
        c for c in bare if c.sentence == yes.sentence or (c in later and not FINDS.search(c.text))
    ]
    # "Got it" as often means "I understand".
    hedged = yes.text == "got it" or any(clause.certainty < 1 for clause in around)
    stalls = english.SmallTalk.PAUSE in english.small_talk(later)
    stalls |= english.defers(clauses, len(clauses))
    stalls |= english.falls_back(clauses, clauses.index(yes))
    return DOUBTFUL if hedged or stalls else 1.0
