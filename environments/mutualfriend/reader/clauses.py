"""Cutting an utterance into clauses, each with at most one stance."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from . import english
from .evidence import NamedValue
from .linking import Span
from .spelling import TypedWord, mended

VALUE = "<value>"
_STOPS = frozenset(".?!;")
_PAUSES = frozenset(",():")
_REFUSALS = english.NO | {"no", "none", "nobody", "noone", "zero", "0"}
_RELATIVES = frozenset(("who", "that", "which", "and", "whose", "they", "he", "she"))
_QUESTIONS = frozenset(
    (("how", "about"), ("what", "about"), ("how", "many"), ("u", "have"), ("u", "got"))
) | {("who", "else")}
_OPEN_QUESTIONS = ("what", "whats", "where", "wheres", "how", "hows", "why")
_TURNS = frozenset(((VALUE, "?"), ("have", VALUE), ("got", VALUE), ("do", "have")))
"""After a denied value these begin something new: "no chess darts?", "no chess have darts"."""
_GROUP_ENDS = frozenset(("are", "people", "ppl", "friends", "ones", "guys", *english.CUES_AFTER))
"""After these, "all" speaks of a group: "my chess players all like the morning"."""
# Negations that deny nothing.
_IDIOMS = frozenset(
    pair
    for first, seconds in {
        "no": "problem worries idea clue way kidding rush",
        "not": "sure bad certain",
        "why": "not",
        "or": "not",
        "if": "not no",
        "dont": "worry understand mind care",
        "cant": "wait believe tell",
        "all": "right good set",
        "at": "all",
        "one": "sec second moment minute more",
        "thanks": "alot",
    }.items()
    for pair in ((first, second) for second in seconds.split())
)


@dataclass(frozen=True, slots=True)
class Token:
    """A word, or a whole value, whose `text` is then `VALUE`."""

    text: str
    start: int
    end: int
    term: NamedValue | None = None


@dataclass(frozen=True, eq=False)
class Clause:
    text: str
    tokens: tuple[Token, ...]
    opens: bool
    """It starts a sentence."""
    queried: bool
    """A question mark ends it."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens)

    @cached_property
    def terms(self) -> tuple[NamedValue, ...]:
        return tuple(token.term for token in self.tokens if token.term)

    def holds(self, words: Collection[str]) -> bool:
        return any(token.text in words for token in self.tokens)

    def says(self, *phrases: str) -> bool:
        text = f" {' '.join(self.words)} "
        return any(f" {phrase} " in text for phrase in phrases)

    @cached_property
    def negated(self) -> bool:
        return (
            self.holds(english.NEGATIONS | english.NO)
            or self.says("rule out", "rules out", "ruled out", "is out", "are out", "eliminate")
            or self.words == ("n",)
        )

    @property
    def hedges(self) -> bool:
        """It denies a quantity, and so grants that there are some."""
        return self.negated and (
            self.holds(("many", "alot", "lot")) or self.says("not all", "not only", "not everyone")
        )

    @cached_property
    def inquires(self) -> bool:
        """Its words make it a question, with or without a question mark."""
        words = self.words
        opener = any(_asks(words, at) for at in range(len(words))) or (
            len(words) > 1 and words[0] in _OPEN_QUESTIONS
        )
        return opener or (self.holds(english.ANY) and not self.negated)

    @property
    def asks(self) -> bool:
        return self.queried or self.inquires

    def share(self, rows: int) -> float | None:
        """The part of the speaker's friends that a count in the clause speaks of."""
        words = self.words
        if self.says("how many"):
            return None
        for at, word in enumerate(words):
            before = words[at - 1] if at else ""
            if word in english.SHARES:
                usual = english.SHARES[word]
                if self.hedges:
                    return 0.6 if usual == 1 else 0.2
                return 0.85 if before in ("almost", "nearly") else usual
            pronoun = word == "one" and before in ("the", "that", "this", "which", "other", VALUE)
            if word in english.NUMBERS and not pronoun and before != "least":
                return min(1.0, english.NUMBERS[word] / rows)
        return None


def tokens(words: Sequence[TypedWord], spans: Sequence[Span]) -> list[Token]:
    """The words with each value as one token, slips mended and idioms taken out."""
    starts = {span.start: span for span in spans}
    result: list[Token] = []
    at = 0
    while at < len(words):
        word = words[at]
        text = mended(word.text)
        pair = (text, words[at + 1].text if at + 1 < len(words) and at + 1 not in starts else "")
        before = result[-1].text if result else ""
        if text == "n" and before == VALUE and (at + 1 in starts or pair[1].isalnum()):
            text = "and"
        elif text == "1" and before in ("the", "that", "this"):
            text = "one"
        if span := starts.get(at):
            result.append(Token(VALUE, word.start, words[span.end - 1].end, span.term))
            at = span.end
        elif pair == ("never", "mind"):
            result.append(Token("nevermind", word.start, words[at + 1].end))
            at += 2
        elif pair in _IDIOMS or (text in english.TOPICS and pair[1] == ":"):
            at += 2
        elif pair in (("no", "one"), ("not", "one"), ("no", "1"), ("don", "t")):
            result.append(Token("dont" if text == "don" else "nobody", word.start, word.end))
            at += 2
        else:
            result.append(Token(text, word.start, word.end))
            at += 1
    return result


def clauses(text: str, line: Sequence[Token]) -> Iterator[Clause]:
    words = [token.text for token in line]
    start, opens = 0, True
    for at, word in enumerate([*words, "."]):
        ends = word in _STOPS or word in _PAUSES
        if start < at and (ends or _begins(words, at, words[start:at])):
            typed = text[line[start].start : line[at - 1].end]
            yield Clause(typed, tuple(line[start:at]), opens, word == "?")
            start, opens = at, False
        if ends:
            start, opens = at + 1, opens or word in _STOPS


def _asks(words: Sequence[str], at: int) -> bool:
    """Whether a question begins at `words[at]`: "do you", "did any", "how about"."""
    first, second = (*words[at : at + 2], "")[:2]
    before = words[at - 1] if at else ""
    if first in english.AUXILIARIES and second in english.YOU and before not in english.SUBJECTS:
        return True
    if first in english.AUXILIARIES and before not in english.NEGATIONS | english.SUBJECTS:
        if second in english.ANY and before not in english.YOU:
            return True
        opens = first in ("is", "does", "do", "are", "could")
        return at == 0 and opens and second not in ("have", "not")
    return (first, second) in _QUESTIONS and before not in english.AUXILIARIES


def _begins(words: Sequence[str], at: int, clause: Sequence[str]) -> bool:
    """Whether a new clause begins at `words[at]`, though no punctuation says so."""
    word, before = words[at], words[at - 1]
    after = words[at + 1] if at + 1 < len(words) else "."
    valued = VALUE in clause
    negated = any(one in english.NEGATIONS for one in clause)
    if word in ("but", "except", "besides", "however", "although", "so"):
        return word != "so" or before not in ("think", "believe")
    if _asks(words, at):
        return before not in english.WH and not any(one in english.WH for one in clause[:2])
    if clause[0] in english.NO | english.YES and len(clause) == 1:
        echoes = clause[0] in english.YES and word == VALUE
        return word not in ("on", "to", "for") and not echoes
    if word in english.YES | _REFUSALS and after == "to":
        return True
    if negated and before == VALUE and (word, after) in _TURNS:
        return True
    if _tallied(words, at - len(clause)):
        return word == VALUE
    if valued and (word == "neither" or ("rest" in (word, after) and before != "the")):
        return True
    if word in ("i", "ive", "im", "mine", "my", "theres"):
        fronted = set(clause) <= {VALUE, "and", "or", "but"} and _ends_bare(words, at)
        answered = list(clause) == ["no"] and word != "my"
        inside = before in ("of", "on", "in", "for", "from", "do", "that", "to", "is", "are", "as")
        inside |= word == "my" and before in ("all", "both")
        return (valued or negated or answered) and not (inside or fronted)
    if word in english.ANY:
        return (valued or list(clause) == ["no"]) and before not in english.HAVE | {"or", "with"}
    if word in ("just", "only"):
        return negated or (valued and before != "is" and not _ends_bare(words, at))
    if word in _REFUSALS or word == "not" or word in english.YES:
        # "chess no tom yes" answers after each value, and "yes chess no tom" before.
        echo = set(clause) <= {VALUE, "and", "or", "but"}
        if echo and (after != VALUE or words[-1] in _REFUSALS | english.YES):
            return False
        return valued and before not in ("is", "are", "a", "does", "do")
    if word == VALUE and len(clause) > 1 and clause[0] == VALUE:
        return before in _REFUSALS | english.YES
    if word == "all" and clause.count(VALUE) == 1 and before in _GROUP_ENDS:
        return False
    if word in english.NUMBERS or word in english.SHARES:
        counted = valued or list(clause) == ["no"]
        return counted and before not in _RELATIVES - {"and"} and not _ends_bare(words, at)
    return False


def _tallied(words: Sequence[str], at: int) -> bool:
    """Whether counts follow their values from `at` on, as in "morning 2 evening 3"."""
    run = list(takewhile(lambda word: word == VALUE or word.isdigit(), words[at : at + 24]))
    return len(run) > 1 and run[0] == VALUE and run[1].isdigit() and run[-1].isdigit()


def _ends_bare(words: Sequence[str], at: int) -> bool:
    """Whether no value follows before the next punctuation."""
    for word in words[at : at + 12]:
        if word == VALUE:
            return False
        if word in _STOPS or word in _PAUSES or word == "but":
            break
    return True
