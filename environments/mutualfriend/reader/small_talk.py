"""Tells talk about friends from talk about the speaker, the listener or nothing in particular."""

from collections.abc import Sequence

from ... import english
from ...english import VALUE, SmallTalk
from . import game_words as game
from .clauses import FriendClause
from .evidence import Aside, Remark

_TELL_ALL = english.any_of(
    r"(?:what|who) (?:else )?(?:do |have )?you (?:have|got|know)$|^list|your turn|you go first",
    r"(?:tell|give|show) me|read (?:me )?(?:out )?your|(?:share|list|describe) .*your",
    r"(?:what|who) is on your \w+",
)
_OWN_LIFE = english.any_of(
    "my name is|call me|i used to|i live|i am from|(?:greetings|hello|hi) from|myself",
    "my (?:wife|husband|mom|dad|son|daughter|dog|cat)",
)
_OF_THE_LIST = game.HAVE | game.ANY | game.NEGATIONS | {"friend", "friends", "mine"}
_RECAP = english.any_of(
    r"^(?:\w+ ){0,3}?you (?:\w+ )?(?:said|mentioned|asked|told|do not|did not|have no|lack)",
    r"^(?:\w+ ){0,3}?none of (?:yours|your \w+)|^(?:thanks|thank you) for",
    r"(?:know|see|glad|hear|noted|that|understand) you (?:also |do )?have",
)
_WHAT_IS = english.any_of(
    r"(?:what|wtf)(?: the \w+| even)?(?: is)? (?:even )?(?:an? )?@(?: lol| even)?$"
)
_BESIDE_BUSINESS = (
    SmallTalk.HOW_ARE_YOU, SmallTalk.WHO_ARE_YOU, SmallTalk.HOW_TO_PLAY, SmallTalk.COMPLAINT,
    SmallTalk.GREETING,
)  # fmt: skip


def about_no_friend(clause: FriendClause, kinds: Sequence[str | None]) -> bool:
    """Whether a clause is about the speaker's own life, or repeats what the listener has said."""
    if not clause.asks and not clause.holds(("too", "both")):
        grounds = clause.link in ("since", "because", "if") and clause.plain[0] == "you"
        mine = clause.says("i have", "i do", "my list", "my table", "matches", "match my")
        if grounds or (_RECAP.search(clause.text) and not mine):
            return True
    if _WHAT_IS.match(clause.text) or (not clause.terms and clause.says("at a time")):
        return True
    if not clause.terms or clause.holds(_OF_THE_LIST):
        return False
    first = clause.terms[0]
    named = first.column is None or kinds[first.column] == "name"
    introduces = named and clause.plain[-3:] == ("i", "am", VALUE)
    excuses = clause.says("i was", "sorry for") and not any(term.own for term in clause.terms)
    return bool(
        introduces or _OWN_LIFE.search(clause.text) or (excuses and not clause.says("about"))
    )


def remark(text: str, clauses: Sequence[FriendClause], on_topic: bool) -> Remark | None:
    """The small talk in an utterance. Beside talk that is `on_topic`, only some of it matters."""
    kinds = [kind for kind in english.small_talk(text) if kind in _BESIDE_BUSINESS or not on_topic]
    if on_topic or (kinds and kinds[0] not in (SmallTalk.GREETING, SmallTalk.THANKS)):
        return next(iter(kinds), None)
    if any(_TELL_ALL.search(clause.text) for clause in clauses):
        return Aside.TELL_ALL
    return (
        kinds[0]
        if kinds
        else Aside.OFF_TOPIC
        if any(c.asks and len(c.words) > 2 for c in clauses)
        else None
    )
