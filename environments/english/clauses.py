"""Cuts an utterance into clauses, and tells what each denies, asks or hedges."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from .lists import phrases, word_class
from .questions import Question, opens_question, question_in
from .tokens import VALUE, Mention, Word, words

_STOPS = frozenset(".?!;")
_PAUSES = frozenset(",()|")
_NEGATIONS = word_class("negations")
_AUXILIARIES = word_class("auxiliaries")
_JOINERS = word_class("joiners")
_LINKS = word_class("contrasts", "exceptions", "conditions", "reasons")
_IN_A_LIST = _JOINERS | word_class("determiners") | {VALUE, "on", "at", "in"}
_BEFORE_NO_SUBJECT = word_class("embedders", "auxiliaries", "prepositions") | _LINKS
_EXCEPTING = (("apart", "from"), ("other", "than"), ("aside", "from"))
_BEFORE_A_QUESTION = frozenset(
    (
        "know",
        "me",
        "us",
        "wondering",
        "sure",
        "see",
        "ask",
        "clarify",
        "confirm",
        "check",
        "curious",
    )
)
_VERDICTS = frozenset(("works", "work", "seems", "sounds", "looks", "suits"))


@dataclass(frozen=True)
class Clause:
    """A part of a sentence that says one thing. A list of values stays in one clause."""

    utterance: str
    words: tuple[Word, ...]
    """In plain spelling, without the link before it or the mark after it."""
    link: str = ""
    """What joins it to the clause before, such as "but", "if", "except", "and" or ","."""
    sentence: int = 0
    """The number of its sentence, from 0."""
    queried: bool = False
    """A question mark ends it."""

    @cached_property
    def plain(self) -> tuple[str, ...]:
        """The text of each word."""
        return tuple(word.text for word in self.words)

    @cached_property
    def text(self) -> str:
        """The words in plain spelling with spaces between, for patterns to match."""
        return " ".join(self.plain)

    @property
    def typed(self) -> str:
        """The clause as it stands in the utterance, to be quoted."""
        return self.utterance[self.words[0].start : self.words[-1].end]

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        """The known values that it names."""
        return tuple(word.mention for word in self.words if word.mention)

    def holds(self, wanted: Collection[str]) -> bool:
        """Whether any of the `wanted` words is in the clause."""
        return any(word in wanted for word in self.plain)

    def matches(self, pattern: re.Pattern[str]) -> Iterator[range]:
        """The indices of the words in each match of a pattern from `any_of`."""
        for match in pattern.finditer(self.text):
            first = self.text.count(" ", 0, match.start())
            yield range(first, first + match[0].count(" ") + 1)

    def part(self, start: int, end: int | None = None) -> "Clause":
        """The clause of `words[start:end]`, for a reader that knows of further breaks."""
        last = end is None or end >= len(self.words)
        link = self.link if start == 0 else ","
        return replace(self, words=self.words[start:end], link=link, queried=self.queried and last)

    @cached_property
    def negations(self) -> tuple[int, ...]:
        """The indices of the words that deny something, which "no" does not in "no problem"."""
        idioms = {at for span in self.matches(phrases("denials", "idioms")) for at in span}
        found = {at for at, word in enumerate(self.plain) if word in _NEGATIONS} - idioms
        return tuple(sorted(found))

    @cached_property
    def negated(self) -> bool:
        """Whether it denies what it speaks of. "I can't rule out the cat" does not."""
        return bool(self.negations) != bool(phrases("denials", "phrases").search(self.text))

    def denies(self, at: int) -> bool:
        """Whether the word at an index is in the scope of a denial.

        A negation covers what follows it, and also its subject unless another value follows:
        "cats are not on my list" denies cats, and "cats not dogs" denies only dogs.
        """
        if not self.negations or not self.negated or self.negations[0] <= at:
            return self.negated
        first = self.negations[0]
        return self.plain[first - 1] in _AUXILIARIES or VALUE not in self.plain[first:]

    @cached_property
    def question(self) -> Question | None:
        """What kind of question it is, with or without a question mark, if it is one."""
        return question_in(self.plain, self.queried, self.link)

    @cached_property
    def certainty(self) -> float:
        """How far the speaker stands by it: 1, or 0.75 with "I think", or 0.4 with "maybe"."""
        if phrases("hedges", "strong").search(self.text):
            return 0.4
        return 0.75 if phrases("hedges", "slight").search(self.text) else 1.0

    @property
    def supposes(self) -> bool:
        """Whether it is a condition, and so asserts nothing."""
        return self.link in word_class("conditions")

    @property
    def corrects(self) -> bool:
        """Whether it says that earlier words were a mistake: "oops", "I meant", "scratch that"."""
        return bool(phrases("corrections", "phrases").search(self.text))


@lru_cache(maxsize=4096)
def clauses(text: str, mentions: tuple[Mention, ...] = ()) -> tuple[Clause, ...]:
    """The clauses of a text, with each of `mentions` as one word.

    Example:
        >>> [clause.text for clause in clauses("nah i dont but do u")]
        ['nope', 'i do not', 'do you']
    """
    line = words(text, mentions)
    plain = [word.text for word in line]
    found: list[Clause] = []
    start, link, sentence = 0, "", 0
    for at, word in enumerate([*plain, "."]):
        if at < start:
            continue
        concludes = word == "then" and link in word_class("conditions") and at > start
        skipped = 1 if word in _STOPS or concludes else _break(plain, start, at)
        if skipped is None:
            continue
        if start < at:
            found.append(Clause(text, line[start:at], link, sentence, word == "?"))
            link = ""
        start = at + skipped
        if word in _STOPS:
            link, sentence = "", found[-1].sentence + 1 if found else 0
        elif skipped and word.isalpha():
            link = "except" if skipped == 2 or word in word_class("exceptions") else word
        else:
            link = link or ","
    return tuple(found)


def _break(plain: Sequence[str], start: int, at: int) -> int | None:
    """How many words of link stand at `at`, if the clause from `start` ends there."""
    word, before = plain[at], plain[at - 1] if at > start else ""
    after = plain[at + 1] if at + 1 < len(plain) else "."
    if (word, after) in _EXCEPTING:
        return 2
    if word == "as" and after in ("it", "they") and before not in ("as", "same", "long", "soon"):
        return 1
    if word in _LINKS:
        adverb = (word == "so" and before in ("think", "not", "is", "are", "thanks", "you")) or (
            word in ("so", "yet") and (after in ("do", "am", "far", "long") or before == "not")
        )
        adverb |= word in ("therefore", "thus") and before in (*_AUXILIARIES, "be")
        asks = word in ("if", "whether") and before in _BEFORE_A_QUESTION
        return None if adverb or asks else 1
    if word in _PAUSES or word in ("and", "or"):
        if before == VALUE or (word != "," and before == "," and at - 2 >= start):
            listed = _listed(plain, start, at)
            if listed is not None:
                return None if listed else 1
        subject = after in word_class("subjects") or opens_question(plain, at + 1, first=True)
        return 1 if word in _PAUSES or subject or at == start else None
    return 0 if at > start and _runs_on(plain, start, at) else None


def _listed(plain: Sequence[str], start: int, at: int) -> bool | None:
    """Whether the joiner at `at` continues a list of values. None if no value follows it."""
    end = at
    while end < len(plain) and plain[end] in _IN_A_LIST:
        end += 1
    while end > at and plain[end - 1] != VALUE:
        end -= 1
    if end == at or plain[at] in "()|":
        return None
    verb = plain[end] if end < len(plain) else ""
    lead = [word for word in plain[start:at] if word not in _IN_A_LIST]
    lead = lead[1:] if plain[start] in word_class("comments") else lead
    led = bool(lead) and lead[-1] not in ("that", "think", "know", "believe", "confirm")
    if not led or not (verb in _AUXILIARIES or verb in _VERDICTS):
        return True
    if opens_question(plain, start, first=True) or opens_question(plain, end, first=False):
        return True
    # In "I lack cats, dogs are fine" the last values are the subject of a new clause.
    rest = plain[at + 1 : end]
    if plain[at] == ",":
        closed = any(word in ("and", "or") for word in plain[start:at])
        return "," in rest and not closed
    return (
        "," in rest
        or (plain[at] == "or" and rest.count(VALUE) == 1 and verb != "is")
        or ("and" in rest)
    )


def _runs_on(plain: Sequence[str], start: int, at: int) -> bool:
    """Whether a new clause begins at `at`, though no punctuation says so."""
    word, before = plain[at], plain[at - 1]
    after = plain[at + 1] if at + 1 < len(plain) else "."
    if at - start == 1 and before in ("yes", "nope"):
        return word not in ("to", "on", "for", "right")
    if opens_question(plain, at, first=False):
        return not any(one in word_class("question_words") for one in plain[start:at])
    if word == "let" and after in ("us", "me"):
        return before != "please"
    if word == "i" or (word in ("it", "that", "there", "we") and after in _AUXILIARIES):
        relative = word == "that" and before not in ("no", "ok", "lol", "sure", "oh", "wait")
        fronted = all(one in _IN_A_LIST for one in plain[start:at])
        return not (before in _BEFORE_NO_SUBJECT or relative or fronted)
    return False
