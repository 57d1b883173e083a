"""From clauses to claims: who has what, and which question a bare answer belongs to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from . import english
from .clauses import VALUE, Clause
from .evidence import Claim, Reading, Stance, Term

_AGREEMENTS = (
    "me too", "same here", "so do i", "i do", "mine too", "mine do", "as well", "i have that",
    "got that", "got one", "have one", "have him", "have her", "got him", "got her", "thats right",
    "have those", "have them", "have both", "have some", "some do", "i have it", "that matches",
)  # fmt: skip
_FINDS = (
    "thats it", "thats the one", "that is it", "that is the one", "thats him", "thats her",
    "thats them", "thats our", "must be", "has to be", "found it", "found them", "found him",
    "found her", "found our", "a match", "bingo", "is our", "going with", "is the one",
)  # fmt: skip
_EVERY_ONE = ("of those", "of these", "neither", "of that", "either of", "no to all")
_THE_REST = ("the rest", "the others", "the other", "else")


@dataclass
class _Run:
    """Clauses with one stance, like a list that commas cut up."""

    stance: Stance
    clauses: list[Clause]
    share: float | None

    @property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause.terms]


@dataclass(frozen=True, slots=True)
class Context:
    """What an utterance is read against."""

    kinds: tuple[str | None, ...]
    rows: int
    question: tuple[Claim, ...]
    """The other seat's open claims, which a bare answer is about."""
    previous: tuple[Claim, ...]
    """The speaker's own last claims, which a correction is about."""

    def asked(self, term: Term) -> bool:
        return any(set(term.key) & set(old.key) for claim in self.question for old in claim.terms)


def interpret(text: str, clauses: Sequence[Clause], context: Context) -> Reading:
    runs: list[_Run] = []
    answers: list[tuple[bool, Clause]] = []
    for index, clause in enumerate(clauses):
        follows = bool(runs and index and runs[-1].clauses[-1] is clauses[index - 1])
        if clause.terms:
            _add(runs, clause, follows, clauses[index + 1 :], context)
        elif follows and _qualifies(runs[-1], clause, context):
            continue
        elif (answer := _answer(clause, context)) is not None:
            answers.append((answer, clause))
    claims = [claim for run in runs for claim in _claims(text, run, context)]
    if any(c.holds(english.APART) or (c.negated and c.says("same")) for c in clauses):
        claims, answers = _apart(text, claims, context), []
    claims = _corrected(clauses, _as_replies(claims, answers, context), context)
    claims = [*_answered(text, answers, claims, clauses, context), *claims]
    settles = any(
        (c.holds(english.SETTLE) or c.says(*_FINDS)) and not (c.negated or c.asks) for c in clauses
    )
    return Reading(
        tuple(claims),
        answers[-1][0] if answers else None,
        tuple(dict.fromkeys(t for clause in clauses for t in _topics(clause, context))),
        settles,
        any(c.holds(english.GREETINGS) or c.says("good morning", "good evening") for c in clauses),
    )


def _add(
    runs: list[_Run], clause: Clause, follows: bool, later: Sequence[Clause], context: Context
) -> None:
    """Starts a run with a clause that names values, or adds the clause to the last run."""
    share = clause.share(context.rows)
    last = runs[-1] if follows else None
    if last and last.share == 1 and clause.words[0] in ("except", "besides", "but"):
        last.share = 1 - (share or 1 / context.rows)
    stance = Stance.ASKS if clause.asks else Stance.HAS
    if clause.negated and not clause.says("not all", "not many", "not only"):
        # "no chess?" after a question about something else is an answer and a question.
        turned = clause.queried and clause.words[:2] == ("no", VALUE)
        stance = Stance.ASKS if turned and not context.asked(clause.terms[0]) else Stance.LACKS
    speaks = clause.holds(english.SUBJECTS | english.HAVE | english.YES | english.CONTRASTS)
    fresh = clause.opens or speaks or clause.negated or share is not None
    if last and not fresh and not (clause.asks and not clause.queried):
        if last.stance is not Stance.LACKS:
            last.clauses.append(clause)
            last.stance = Stance.ASKS if clause.queried else last.stance
            return
        rest = next(((*later[:n],) for n, c in enumerate(later) if c.opens), later)
        listed = any(c.holds(("or", "nor")) and not c.asks for c in (clause, *rest))
        if not clause.asks and (listed or all(map(context.asked, clause.terms))):
            last.clauses.append(clause)
            return
    if last and last.stance is Stance.HAS and clause.words[0] in ("he", "she", "they", "hes"):
        last.clauses.append(clause)
        if not clause.negated:
            return
        last.clauses.pop()
    runs.append(_Run(stance, [clause], share))


def _qualifies(run: _Run, clause: Clause, context: Context) -> bool:
    """Applies a clause with no values to the run before it, if that is what it speaks of."""
    last = run.clauses[-1]
    echo = set(last.words) <= {VALUE, "and", "or", "for", "as", "hmm", "um"}
    if echo and len(run.clauses) == 1 and all(map(context.asked, run.terms)):
        answer = _answer(clause, context)
        if answer is not None and (last.queried or not clause.opens) and clause.words[0] != "but":
            run.stance = Stance.HAS if answer else Stance.LACKS
            run.share = clause.share(context.rows)
            return True
    if run.share == 1 and clause.words[0] in ("except", "besides", "but"):
        run.share = 1 - (clause.share(context.rows) or 1 / context.rows)
        return True
    if run.stance is Stance.HAS and clause.asks and clause.holds(english.YOU | english.ANY):
        run.stance = Stance.ASKS
        return True
    if clause.negated or clause.holds(english.YES) or clause.opens:
        return False
    if run.share is None and (share := clause.share(context.rows)):
        run.share = share
        return True
    return False


def _answer(clause: Clause, context: Context) -> bool | None:
    """Whether a clause with no values says yes or no."""
    if clause.says("dont know", "dont get", "dont think i understand", "not yet"):
        return False if clause.holds(english.ANY | {"them", "him", "her"}) else None
    if clause.negated:
        return None if clause.queried and len(clause.words) > 1 else False
    if clause.holds(english.YES) and not clause.says("see ya"):
        return True
    if clause.asks or clause.holds(english.WH):
        return None
    short = len(clause.words) <= 6
    counts = short and clause.share(context.rows) is not None
    agrees = clause.says(*_AGREEMENTS, *_FINDS) or clause.holds(english.SETTLE)
    return True if counts or agrees or clause.words in (("same",), ("both",), ("some",)) else None


def _claims(text: str, run: _Run, context: Context) -> Iterator[Claim]:
    """The run's values, grouped into the friends that they describe."""
    tokens = [token for clause in run.clauses for token in clause.tokens]
    words = text[tokens[0].start : tokens[-1].end]
    terms = run.terms
    alternatives = any(token.text in ("or", "nor", "neither", "either") for token in tokens)
    columns = [term.column for term in terms if term.column is not None]
    repeated = len(set(columns)) < len(columns)
    if alternatives or (repeated and run.stance is Stance.LACKS):
        groups = [[term] for term in terms]
    else:
        groups = [[]]
        for term in terms:
            full = len(groups[-1]) == len(context.kinds) and term.own
            if full or any(t.column == term.column is not None for t in groups[-1]):
                groups.append([])
            groups[-1].append(term)
        if len({len(group) for group in groups}) > 1 and len(groups[0]) == 1:
            groups = [[term] for term in terms]
    share = run.share if len(groups) == 1 and run.stance is not Stance.LACKS else None
    if run.stance is Stance.ASKS and not any(c.holds(english.SUBJECTS) for c in run.clauses):
        share = None
    for group in groups:
        yield Claim(run.stance, tuple(group), words, share)


def _as_replies(
    claims: list[Claim], answers: Sequence[tuple[bool, Clause]], context: Context
) -> list[Claim]:
    """Marks the claims that only take up the question's values."""
    partly = any(c.stance is Stance.LACKS for c in claims) or any(not yes for yes, _ in answers)
    result: list[Claim] = []
    for claim in claims:
        if claim.stance is Stance.ASKS or not all(map(context.asked, claim.terms)):
            result.append(claim)
        elif claim.positive and partly and len(claim.terms) > 1:
            # "I have Tom and chess, but no Vantor" does not say that Tom plays chess.
            result += [Claim(claim.stance, (t,), claim.words, reply=True) for t in claim.terms]
        else:
            result.append(replace(claim, reply=True))
    return result


def _apart(text: str, claims: list[Claim], context: Context) -> list[Claim]:
    """Reads "I have them, but not together"."""
    joint = next((c for c in claims if c.stance is not Stance.ASKS and len(c.terms) > 1), None)
    source = joint or next((c for c in context.question if len(c.terms) > 1), None)
    if not source:
        return claims
    words = joint.words if joint else text
    return [
        *(Claim(Stance.HAS, (term,), words, reply=True) for term in source.terms),
        Claim(Stance.LACKS, source.terms, words, reply=True),
        *(claim for claim in claims if claim is not joint),
    ]


def _answered(
    text: str,
    answers: Sequence[tuple[bool, Clause]],
    said: Sequence[Claim],
    clauses: Sequence[Clause],
    context: Context,
) -> Iterator[Claim]:
    """What bare answers, and the values that a reply passes over, say of the question."""
    named = {term.key for claim in said for term in claim.terms}
    asked = [term for claim in context.question for term in claim.terms]
    others = [term for term in asked if term.key not in named]
    only = [
        c for c in clauses if c.terms and c.holds(("only", "just")) and not c.holds(english.NUMBERS)
    ]
    if len(others) < len(asked):
        rest = [c for c in clauses if c.negated and c.says(*_THE_REST)]
        for clause in (rest or [c for c in only if all(map(context.asked, c.terms))])[:1]:
            for term in others:
                words = _quote(text, clause)
                yield Claim(Stance.LACKS, (term,), words, sure=0.9 if rest else 0.6, reply=True)
    if not answers:
        return
    yes, clause = answers[-1]
    # "Yes, but not in the morning" and "no, wait, yes" both end on what counts.
    words = _quote(text, clause)
    replies = [claim for claim in said if claim.reply]
    if yes:
        differs = any(c.terms and c.holds(english.CONTRASTS) for c in clauses)
        if differs or any(claim.stance is Stance.LACKS for claim in replies):
            return
        sure = 0.3 if replies else 1.0 if len(context.question) == 1 else 0.5
        share = clause.share(context.rows) if len(asked) == 1 else None
        for claim in context.question:
            if not named >= claim.key and not (replies and len(context.question) > 1):
                yield Claim(Stance.HAS, claim.terms, words, share, sure, reply=True)
        return
    for claim in context.question:
        if any(reply.positive and reply.key >= claim.key for reply in replies):
            continue
        yield Claim(Stance.LACKS, claim.terms, words, reply=True)
        if len(claim.terms) > 1 and any(c.says(*_EVERY_ONE) for _, c in answers):
            for term in claim.terms:
                if term.key not in named and not _closed(term, context):
                    yield Claim(Stance.LACKS, (term,), words, sure=0.8, reply=True)


def _corrected(clauses: Sequence[Clause], claims: list[Claim], context: Context) -> list[Claim]:
    """Reads "evening, sorry" as the speaker's last claim with one value changed."""
    words = {word for clause in clauses for word in clause.words}
    terse = "sorry" in words and words <= {"sorry", VALUE, "oh", "no", "not", "wait"}
    marked = words & english.CORRECTIONS or any(clause.says("i mean") for clause in clauses)
    new = [term for claim in claims if claim.positive and not claim.reply for term in claim.terms]
    if not (terse or marked) or len(new) != 1:
        return claims
    for old in reversed(context.previous):
        for term in old.terms:
            if term.column == new[0].column and term.key != new[0].key:
                terms = tuple(new[0] if one is term else one for one in old.terms)
                quote = claims[0].words
                return [
                    Claim(Stance.RETRACTS, (term,), quote),
                    replace(old, terms=terms, words=quote, reply=False),
                ]
    return claims


def _topics(clause: Clause, context: Context) -> Iterator[int]:
    wanted = clause.holds(english.WH) and not clause.says("what about", f"who {VALUE}")
    relative = clause.words[0] in ("who", "which") and clause.terms
    if (wanted and not relative) or (clause.queried and not clause.terms):
        named = {context.kinds[t.column] for t in clause.terms if t.column is not None}
        for word in clause.words:
            kind = english.TOPICS.get(word)
            if kind and kind in context.kinds and kind not in named:
                yield context.kinds.index(kind)


def _closed(term: Term, context: Context) -> bool:
    return term.column is not None and context.kinds[term.column] in english.CLOSED


def _quote(text: str, clause: Clause) -> str:
    return text[clause.tokens[0].start : clause.tokens[-1].end]
