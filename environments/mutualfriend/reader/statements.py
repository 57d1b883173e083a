"""From clauses to claims: who has what, how many, and which values describe the same friend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import corrections as revisions
from . import english, references, replies
from .clauses import VALUE, Clause
from .evidence import NamedValue, Reading, SpeechAct, Statement
from .replies import Context
from .small_talk import personal, remark

_EXCEPTIONS = ("except", "besides", "but")
_ECHO = frozenset((VALUE, "and", "or", "for", "as", "hmm", "um", "a", "at", "who", "likes"))


@dataclass
class _Run:
    """Clauses with one stance, like a list that commas cut up."""

    stance: SpeechAct
    clauses: list[Clause]
    share: float | None = None
    about: tuple[NamedValue, ...] = ()
    """The friend whom a denial is about, as in "I have Tom, but not in the morning"."""

    @property
    def terms(self) -> list[NamedValue]:
        return [term for clause in self.clauses for term in clause.terms]


def interpret(text: str, clauses: Sequence[Clause], context: Context) -> Reading:
    spoken, clauses = clauses, [c for c in clauses if not (c.terms and personal(c, context.kinds))]
    if (recalled := references.recalled(clauses, context)) is not None:
        return Reading(tuple(recalled))
    runs: list[_Run] = []
    answers: list[tuple[bool, Clause]] = []
    answered: list[Statement] = []
    for index, clause in enumerate(clauses):
        last = runs[-1] if runs and runs[-1].clauses[-1] is clauses[index - 1] else None
        later = clauses[index + 1 :]
        if index and (run := _excepted(clauses[index - 1], clause, context)):
            runs.append(run)
            answers = answers if run.stance is SpeechAct.LACKS else answers[:-1]
        elif clause.terms:
            if not index and replies.turns_away(clause, context):
                answers.append((False, clause))
                runs.append(_Run(SpeechAct.ASKS if clause.asks else SpeechAct.HAS, [clause]))
            elif run := _begun(last, clause, clauses, later, context):
                runs.append(run)
        elif pointed := replies.pointed_at(clause, context):
            answered += pointed
        elif last and _qualifies(last, clause, later, context):
            last.clauses.append(clause)
        elif (answer := replies.bare_answer(clause)) is not None:
            # "That's it! Tom, chess, morning" is about what follows, and no answer.
            announces = _settles(clause) and any(other.terms for other in later)
            answers += [] if announces else [(answer, clause)]
    claims = [*answered, *_stated(text, runs, clauses, context)]
    if split := next((clause for clause in clauses if _separates(clause)), None):
        claims, answers = replies.apart(split, claims, context), []
    if judged := references.by_column(clauses, context):
        claims, answers = [*judged, *claims], [answer for answer in answers if not answer[0]]
    noes = [clause for yes, clause in answers if not yes]
    # "No, wait, yes" ends on what counts, but a count after a no is of something else.
    yes = answers[-1][1] if answers and answers[-1][0] else None
    if noes and yes and not (yes.holds(english.YES) or yes.says("i do")):
        yes = None
    claims = replies.as_replies(claims, bool(noes) and not yes, context)
    implied = list(replies.passed_over(claims, clauses, context))
    if not claims and (revised := revisions.second_thoughts(yes, noes, clauses, context)):
        implied = revised
    elif yes and not context.answered:
        claims = [references.narrowed(claim, context) for claim in claims]
        implied += replies.affirmed(yes, [*implied, *claims], clauses, context)
    elif noes and not context.answered:
        implied += replies.refused(noes, claims, context)
    claims = [*implied, *(() if yes else references.presumed(claims, clauses, context)), *claims]
    topics = tuple(dict.fromkeys(t for clause in clauses for t in _topics(clause, context)))
    asks_total = any(c.says("how many friends", "how many people") and not c.terms for c in clauses)
    return Reading(
        claims=(*replies.unconfirmed(claims, context), *claims),
        answer=bool(yes) if answers else False if split else None,
        topics=topics,
        asks_commonest=bool(topics) and any(c.holds(("most", "common")) for c in clauses),
        asks_total=asks_total,
        settles=any(map(_settles, clauses)),
        remark=remark(text, spoken, on_topic=bool(claims or answers or topics or asks_total)),
    )


def _excepted(before: Clause, clause: Clause, context: Context) -> _Run | None:
    """Reads the values in "all but two ski", and in "all of those except Tom"."""
    sweeping = not before.terms and not before.negated and before.share(context.rows) == 1
    if not (sweeping and clause.terms and clause.words[0] in _EXCEPTIONS):
        return None
    if share := clause.share(context.rows):
        return _Run(SpeechAct.HAS, [clause], 1 - share or None)
    return _Run(SpeechAct.LACKS, [clause]) if all(map(context.asked, clause.terms)) else None


def _begun(
    last: _Run | None,
    clause: Clause,
    clauses: Sequence[Clause],
    later: Sequence[Clause],
    context: Context,
) -> _Run | None:
    """The run that a clause with values begins, or None once it has been added to the `last`."""
    share = clause.share(context.rows)
    stance = SpeechAct.ASKS if clause.asks else SpeechAct.HAS
    if clause.negated and not clause.hedges:
        # "No chess?" and "don't you have Tom?" ask, unless they echo the question.
        turned = clause.queried and not context.asked(clause.terms[0])
        turned &= clause.words[-2:] == ("no", VALUE) or clause.holds(english.YOU)
        stance = SpeechAct.ASKS if turned else SpeechAct.LACKS
    elif clause is clauses[0] and clause.words[0] in ("or", "nor") and context.resumes:
        stance = stance if clause.asks else context.previous[-1].stance
    closed = len(clause.terms) == 1 and context.closed(clause.terms[0])
    if share is None and closed and clause.holds(("only",)) and not context.asked(clause.terms[0]):
        share = 1.0
    run = _Run(stance, [clause], share)
    if last is None or revisions.corrects(clause, clauses):
        return run
    if last.share and not last.clauses[-1].terms and share is None and len(clause.words) == 1:
        return run
    if last.share == 1 and clause.words[0] in _EXCEPTIONS:
        last.share = 1 - (share or 1 / context.rows)
    same_friend = clause.holds(english.PRONOUNS) and last.stance is not SpeechAct.LACKS
    if stance is SpeechAct.LACKS:
        narrows = clause.holds(("not", "none", "neither")) and all(
            map(context.closed, clause.terms)
        )
        fresh = {term.column for term in clause.terms}.isdisjoint(t.column for t in last.terms)
        if (
            last.stance is SpeechAct.HAS
            and fresh
            and (same_friend or narrows or clause.says("of them"))
        ):
            run.about = tuple(last.terms)
        return run
    speaks = (
        clause.holds(english.SUBJECTS | english.YES | english.CONTRASTS | {"rest"})
        or clause.inquires
    )
    if not same_friend and (clause.opens or speaks or share or clause.words[0] in english.HAVE):
        return run
    if last.stance is SpeechAct.LACKS:
        sentence = next((later[:n] for n, other in enumerate(later) if other.opens), later)
        listed = any(c.holds(("or", "nor")) and not c.asks for c in (clause, *sentence))
        bare = [c for c in (clause, *sentence) if c.words == (VALUE,) and not c.asks]
        listed |= clause in bare and (len(bare) > 1 or last.clauses[0].holds(english.HAVE))
        if clause.asks or not (listed or all(map(context.asked, clause.terms))):
            return run
    elif clause.queried:
        last.stance = SpeechAct.ASKS
    last.clauses.append(clause)
    return None


def _qualifies(run: _Run, clause: Clause, later: Sequence[Clause], context: Context) -> bool:
    """Applies a clause with no values to the run before it, if that is what it speaks of."""
    answer, share = replies.bare_answer(clause), clause.share(context.rows)
    echo = all(set(earlier.words) <= _ECHO for earlier in run.clauses)
    if echo and answer is not None and clause.words[0] != "but":
        asked = all(map(context.asked, run.terms))
        if (asked or not context.question) and (run.clauses[-1].queried or not clause.opens):
            run.stance, run.share = (SpeechAct.HAS, share) if answer else (SpeechAct.LACKS, None)
            return True
    if run.share == 1 and clause.words[0] in _EXCEPTIONS:
        run.share = 1 - (share or 1 / context.rows)
        return True
    asks_back = clause.asks and clause.holds(english.YOU | english.ANY)
    if run.stance is SpeechAct.HAS and asks_back and not any(other.terms for other in later):
        run.stance = SpeechAct.ASKS
        return True
    if answer and share and run.share is None and not (clause.opens or clause.holds(english.YES)):
        run.share = share
        return True
    return False


def _stated(
    text: str, runs: Sequence[_Run], clauses: Sequence[Clause], context: Context
) -> list[Statement]:
    """The claims of all runs, with corrections applied."""
    claims: list[Statement] = []
    for run in runs:
        new = list(_claims(text, run, context))
        fixes = len(new) == 1 and revisions.corrects(run.clauses[0], clauses)
        if fixes and not claims and context.asked(new[0].terms[0]):
            fixes = any(claim.positive for claim in context.previous)
        if fixes and (fix := revisions.corrected(new[0], claims or context.previous)):
            claims = [claim for claim in claims if claim is not fix[0]] + fix[1]
        elif not any(old.stance is SpeechAct.RETRACTS and old.key == new[0].key for old in claims):
            claims += new
    return claims


def _claims(text: str, run: _Run, context: Context) -> Iterator[Statement]:
    tokens = [token for clause in run.clauses for token in clause.tokens]
    words = text[tokens[0].start : tokens[-1].end]
    groups = _friends(run, context)
    counted = run.stance is SpeechAct.HAS or any(c.holds(english.SUBJECTS) for c in run.clauses)
    share = (
        run.share if len(groups) == 1 and run.stance is not SpeechAct.LACKS and counted else None
    )
    head, sole = run.clauses[0], list[NamedValue]()
    if head.says(f"my {VALUE}", f"my only {VALUE}", f"my one {VALUE}") and len(groups[0]) > 1:
        if run.stance is SpeechAct.LACKS:
            # "My Tom doesn't like chess" does say that there is a Tom.
            yield Statement(SpeechAct.HAS, (groups[0][0],), words)
        elif len(groups) == 1:
            # "All of my Toms ski" counts Toms, and not friends.
            every = not head.says("of my") or head.holds(("all", "both"))
            share, sole = None, groups[0][:1] if every else []
    elif share == 1 and len(groups[0]) > 1 and _of_a_group(head):
        share, sole = None, groups[0][:1]
    for group in groups:
        yield Statement(run.stance, (*run.about, *group), words, share, sole=tuple(sole))


def _of_a_group(clause: Clause) -> bool:
    """Whether "all" is limited by a value, as in "the skiers are all indoor"."""
    words = clause.words
    if "all" not in words or words[-1] == "all":
        return False
    return VALUE in words[: words.index("all")] or clause.says(
        "friends who", "friends that", "ones who", "ones that", f"all the {VALUE}",
        f"all of the {VALUE}",
    )  # fmt: skip


def _friends(run: _Run, context: Context) -> list[list[NamedValue]]:
    """The run's values, grouped into the friends that they describe."""
    terms = list({term.key: term for term in run.terms}.values())
    singly = [[term] for term in terms]
    words = [word for clause in run.clauses for word in clause.words]
    if any(word in ("or", "nor", "neither", "either") for word in words[words.index(VALUE) :]):
        # In "does your Tom like chess or darts", Tom belongs to both.
        head, tail = terms[:1], terms[1:]
        shared = len(tail) > 1 and len({term.column for term in tail} - {head[0].column}) == 1
        if shared and "your" in words and all(term.column is not None for term in terms):
            return [[*head, term] for term in tail]
        return singly
    columns = [term.column for term in terms if term.column is not None]
    wide = sum(kind not in english.CLOSED for kind in context.kinds)
    crowded = sum(not context.closed(term) for term in terms) > wide + 1
    if len(set(columns)) == len(columns):
        listed = "are" in words and len(columns) < len(terms)
        return singly if crowded or listed else [terms]
    if run.stance is SpeechAct.LACKS:
        return singly
    groups: list[list[NamedValue]] = [[]]
    for term in terms if len(terms) == len(run.terms) else run.terms:
        if any(other.column == term.column is not None for other in groups[-1]):
            groups.append([])
        groups[-1].append(term)
    return singly if len(groups[0]) == 1 else groups


def _settles(clause: Clause) -> bool:
    sounds_so = clause.holds(english.SETTLE) or clause.says(*replies.FINDS)
    # "Our friend must be indoors" is a deduction, and no find.
    deduces = clause.says("must be", "has to be", "gotta be") and len(clause.terms) == 1
    unsure = clause.negated or clause.asks or clause.holds(("if", "before", "when", "once"))
    return sounds_so and not (unsure or deduces)


def _separates(clause: Clause) -> bool:
    if clause.negated:
        return clause.holds(("together", "same", "combo", "combination", "combined"))
    return clause.holds(("separate", "separately")) or clause.says(
        "different people", "different friends", "different person", "different rows"
    )


def _topics(clause: Clause, context: Context) -> Iterator[int]:
    """The columns that a clause asks the listener to name values of."""
    relative = clause.words[0] in ("who", "which") and bool(clause.terms)
    wanted = (
        clause.holds(english.WH - {"who"}) and not relative and (clause.asks or not clause.terms)
    )
    if clause.terms and clause.says("what about"):
        return
    proposes = clause.holds(("lets",)) or clause.says("start with", "go by")
    if wanted or ((clause.asks or proposes) and not clause.terms):
        named = {context.kinds[term.column] for term in clause.terms if term.column is not None}
        kinds = [english.TOPICS.get(word) for word in clause.words]
        if wanted and not any(kinds):
            kinds = [english.CUES_BEFORE.get(word) for word in clause.words[2:]]
        for kind in kinds:
            if kind and kind in context.kinds and kind not in named:
                yield context.kinds.index(kind)
