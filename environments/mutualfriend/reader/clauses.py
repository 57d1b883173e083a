"""Cuts English clauses further, until each has one stance and at most one count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import cast

from ... import english
from ...english import VALUE, Clause, Mention, Word
from . import game_words as game
from .evidence import NamedValue
from .linking import Span

_ANSWERS = frozenset(("yes", "nope", "no", "none", "nobody", "noone", "zero", "0"))
_LEADS = frozenset(("hmm", "um", "oh", "ok", "lol", "well"))
_RELATIVES = frozenset(("who", "that", "which", "whose", "they", "he", "she"))
_ECHO = frozenset((VALUE, "and", "or"))
_TURNS = frozenset(((VALUE, "?"), ("have", VALUE), ("got", VALUE), ("do", "have")))
"""After a denied value these begin something new: "no chess darts?", "no chess have darts"."""
_GROUP_ENDS = game.GROUP.union(game.CUES_AFTER, ("are",))
"""After these, "all" speaks of a group: "my chess players all like the morning"."""
_NO_COUNTS = english.any_of(
    "all (?:right|good|set)|at all|thanks a ?lot|how many",
    "(?:one|1) (?:sec|second|moment|minute|more)",
    "(?:the|that|this|which|other|@) (?:one|1)(?! of)(?<!@ 1)",
    "(?:row|entry|number|#) \\d+|at least \\w+|(?:comes?|shows?) up \\w+",
)
_ROUGHLY = frozenset(("about", "around", "like", "maybe", "than", "another", "other", "more"))
_INSTEAD = (("rather", "than"), ("instead", "of"))
_WHOM_I_KNOW = english.any_of(
    r"(?<!hi )(?<!hey )(?<!hello )(?:every|no ?)(?:one|body) \| i (?:know|have|got)(?! no| not)",
    r"(?:the|all|most|of) (?:people|friends|folks) \| i (?:know|have|got)",
)
_ITEM_NUMBER = re.compile(r"^\W*\d+(?=[.)] )", re.MULTILINE)


@dataclass(frozen=True)
class FriendClause(Clause):
    """A clause whose values are terms, and which may count friends."""

    opens: bool = False
    """It starts a sentence."""

    @cached_property
    def terms(self) -> tuple[NamedValue, ...]:
        """The values that it names."""
        return tuple(cast(NamedValue, mention.keys[0]) for mention in self.mentions)

    def says(self, *phrases: str) -> bool:
        """Whether any of these phrases, in plain spelling, is in the clause."""
        return any(f" {phrase} " in f" {self.text} " for phrase in phrases)

    @cached_property
    def lacks(self) -> bool:
        """Whether it denies having something."""
        worded = self.says("dead end", "a bust", "a miss")
        return (
            self.negated or worded or self.holds(game.NEGATIONS - english.word_class("negations"))
        )

    @property
    def grants_some(self) -> bool:
        """Whether it denies a quantity, as "not many" does."""
        return self.lacks and (
            self.holds(("many", "alot", "lot")) or self.says("not all", "not everyone")
        )

    @cached_property
    def inquires(self) -> bool:
        """Whether its words make it a question, with or without a question mark."""
        if self.plain[0] == "who" and self.link in ("and", "or") and not self.opens:
            return False
        if self.question and (not self.queried or replace(self, queried=False).question):
            return True
        wonders = self.supposes and self.holds(game.LISTENER)
        return not self.lacks and (wonders or self.holds(game.ANY) or self.says("who else"))

    @property
    def asks(self) -> bool:
        """Whether it is a question."""
        return self.queried or self.inquires

    @cached_property
    def _counter(self) -> int | None:
        """The index of the word that says how many friends are meant."""
        idioms = {at for span in self.matches(_NO_COUNTS) for at in span}
        counting = (n for n, w in enumerate(self.plain) if w in game.SHARES or w in game.NUMBERS)
        return next((at for at in counting if at not in idioms), None)

    def share(self, rows: int) -> float | None:
        """The part of the speaker's friends that a count in the clause speaks of."""
        if self._counter is None:
            return None
        word, before = self.plain[self._counter], ("", *self.plain)[self._counter]
        if word in game.NUMBERS:
            return min(1.0, game.NUMBERS[word] / rows)
        if self.grants_some:
            return 0.6 if game.SHARES[word] == 1 else 0.2
        return 0.85 if before in ("almost", "nearly") else game.SHARES[word]

    def count(self, rows: int) -> int | None:
        """The number of friends, if it is given exactly. "One of mine" leaves room for more."""
        if self._counter is None or self.holds(_ROUGHLY - {"like"}):
            return None
        word, before = self.plain[self._counter], ("", *self.plain)[self._counter]
        if before in _ROUGHLY or (word == "one" and before not in ("only", "just", "exactly")):
            return None
        if word in game.SHARES:
            return rows if self.share(rows) == 1 else None
        return None if english.number(word) is None else game.NUMBERS[word]


def clauses(text: str, words: Sequence[Word], spans: Sequence[Span]) -> list[FriendClause]:
    """The clauses of a text, in which `spans` of its `words` are values."""
    mentions = tuple(
        Mention(words[span.start].start, words[span.end - 1].end, (span.term,))
        for span in sorted(spans, key=lambda span: span.start)
    )
    numbering = {match.end() for match in _ITEM_NUMBER.finditer(text) if "\n" in text}
    found: list[FriendClause] = []
    for whole in _with_relatives(english.clauses(text, mentions)):
        line = tuple(word for word in _tidied(whole.words) if word.end not in numbering)
        for part in _parts(replace(whole, words=line)):
            opens = not found or found[-1].sentence != part.sentence
            found.append(
                FriendClause(text, part.words, part.link, part.sentence, part.queried, opens)
            )
    return found


def _with_relatives(said: Sequence[Clause]) -> list[Clause]:
    """The clauses, with "everyone" and "I know is tall" put together again."""
    found: list[Clause] = []
    for clause in said:
        last = found[-1] if found else None
        between = clause.utterance[last.words[-1].end : clause.words[0].start] if last else ""
        if last and between.isspace() and _WHOM_I_KNOW.search(f"{last.text} | {clause.text}"):
            found[-1] = replace(last, words=last.words + clause.words, queried=clause.queried)
        else:
            found.append(clause)
    return found


def _tidied(words: Sequence[Word]) -> Iterator[Word]:
    """The words with this game's typos mended, and without labels like "Hobby:"."""
    texts = ["", *(word.text for word in words), ""]
    for before, word, after in zip(texts, words, texts[2:], strict=False):
        if (word.text in game.TOPICS and after == ":") or (
            before in game.TOPICS and word.text == ":"
        ):
            continue
        if (word.text, after) in _INSTEAD or (before, word.text) in _INSTEAD:
            yield from [word._replace(text="not")] if (word.text, after) in _INSTEAD else ()
        elif word.text in ("no", "not") and after in ("one", "1"):
            yield word._replace(text="nobody")
        elif word.text != "x" and not (before in ("no", "not") and word.text in ("one", "1")):
            yield word if word.mention or word.mark else word._replace(text=game.meant(word.text))


def _parts(clause: Clause) -> Iterator[Clause]:
    """Cuts a clause at its commas, and where a new stance or count begins."""
    words = [*clause.plain, "?" if clause.queried else "."]
    start = 0
    for at, word in enumerate(clause.plain):
        pause = word in (",", ":")
        if start < at and (pause or _begins(words, at, _without_lead(words[start:at]))):
            yield clause.part(start, at)
            start = at
        start += pause
    if start < len(clause.words):
        yield clause.part(start)


def _without_lead(words: Sequence[str]) -> Sequence[str]:
    return words[1:] if len(words) > 1 and words[0] in _LEADS else words


def _begins(words: Sequence[str], at: int, clause: Sequence[str]) -> bool:
    """Whether a new clause begins at `words[at]`, though no punctuation says so."""
    word, before, after = words[at], words[at - 1], words[at + 1]
    valued, refused = VALUE in clause, list(clause) == ["no"]
    negated = not game.NEGATIONS.isdisjoint(clause)
    if (word in _ANSWERS and after == "to") or (refused and word == "i"):
        return True
    if before in ("yes", "no", "nope") and len(clause) > 1 and english.ordinal(word) is not None:
        return True
    if (before, word, after) == ("not", "do", "you"):
        return True
    if negated and before == VALUE and (word, after) in _TURNS:
        return True
    if _tallied(words, at - len(clause)):
        return word == VALUE
    others = word in ("neither", "another") or "rest" in (word, after) or after == "other"
    if valued and others and before != "the" and word in ("neither", "another", "rest", "the"):
        return True
    if word in ("mine", "my"):
        fronted = _ECHO.issuperset(clause) and _ends_bare(words, at)
        inside = before in english.word_class("prepositions", "auxiliaries")
        inside |= before in ("that", "all", "both", "match", "matches")
        return (valued or (negated and not (refused and word == "my"))) and not (inside or fronted)
    if word in game.ANY:
        inside = before in game.HAVE | {"or", "with"} or before in english.word_class("auxiliaries")
        return (valued or refused) and not inside
    if word in ("just", "only"):
        return before != "not" and (
            negated or (valued and before != "is" and not _ends_bare(words, at))
        )
    if word in _ANSWERS or word == "not":
        # "chess no tom yes" answers after each value, and "yes chess no tom" before.
        if _ECHO.issuperset(clause) and (after != VALUE or words[-2] in _ANSWERS):
            return False
        return valued and before not in english.word_class("auxiliaries") | {"a"}
    if word == VALUE and len(clause) > 1 and clause[0] == VALUE:
        return before in _ANSWERS
    if word == "all" and valued and (before in _GROUP_ENDS or before == VALUE):
        return before == VALUE and clause.count(VALUE) == 1
    if word in game.NUMBERS or word in game.SHARES:
        pronoun = word == "one" and before in ("the", "other", VALUE)
        return (valued or refused) and not (
            before in _RELATIVES or pronoun or _ends_bare(words, at)
        )
    return False


def _tallied(words: Sequence[str], at: int) -> bool:
    """Whether counts follow their values from `at` on, as in "morning 2 evening 3"."""
    run = list(takewhile(lambda word: word == VALUE or word.isdigit(), words[at : at + 24]))
    return len(run) > 1 and run[0] == VALUE and run[1].isdigit() and run[-1].isdigit()


def _ends_bare(words: Sequence[str], at: int) -> bool:
    """Whether no value follows before the next comma."""
    return VALUE not in takewhile(lambda word: word not in (",", ":"), words[at : at + 12])
