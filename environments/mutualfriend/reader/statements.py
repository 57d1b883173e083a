"""From clauses to claims: who has what, how many, and which values describe the same friend."""

from collections.abc import Sequence
from dataclasses import replace

from ...english import falls_back
from . import corrections as revisions
from . import questions, references, replies
from .bare_answers import ANOTHER, bare_answer, settles, sureness
from .clauses import FriendClause
from .evidence import Reading, SpeechAct, Statement
from .replies import Context
from .runs import Run, begun, excepted, qualifies, stated, widened
from .small_talk import about_no_friend, remark


def interpret(text: str, clauses: Sequence[FriendClause], context: Context) -> Reading:
    """All that the clauses of an utterance convey, in the light of the talk before it."""
    spoken, clauses = clauses, [c for c in clauses if not about_no_friend(c, context.kinds)]
    if (recalled := references.recalled(clauses, context)) is not None:
        return Reading(tuple(recalled))
    runs: list[Run] = []
    answers: list[tuple[bool, FriendClause]] = []
    answered: list[Statement] = []
    for index, clause in enumerate(clauses):
        last = runs[-1] if runs and runs[-1].clauses[-1] is clauses[index - 1] else None
        later = clauses[index + 1 :]
        if index and (run := excepted(clauses[index - 1], clause, context)):
            runs.append(run)
            answers = answers if run.stance is SpeechAct.LACKS else answers[:-1]
        elif clause.terms:
            if replies.namesake(clause, context) or (
                not index and replies.turns_away(clause, context)
            ):
                answers.append((False, clause))
                runs.append(Run(SpeechAct.ASKS if clause.asks else SpeechAct.HAS, [clause]))
            elif run := begun(last, clause, clauses, later, context):
                runs.append(run)
        elif pointed := replies.pointed_at(clause, context):
            answered += pointed
        elif last and qualifies(last, clause, later, context):
            last.clauses.append(clause)
            widened(runs, last)
        elif (answer := bare_answer(clause)) is not None and not _leads_into_no(clause, later):
            # "That's it! Tom, chess, morning" is about what follows, and no answer.
            announces = settles(clause) and any(other.terms for other in later)
            answers += [] if announces else [(answer, clause)]
    claims = [*answered, *stated(runs, clauses, context)]
    if split := next((clause for clause in clauses if _separates(clause)), None):
        claims, answers = replies.apart(split, claims, context), []
    if judged := references.by_column(clauses, context):
        claims, answers = [*judged, *claims], [answer for answer in answers if not answer[0]]
    noes = [clause for yes, clause in answers if not yes]
    # "No, wait, yes" ends on what counts, but a count after a no is of something else.
    yes = answers[-1][1] if answers and answers[-1][0] else None
    if noes and yes and not yes.says("yes", "i do"):
        yes = None
    if yes and not noes:
        yes = max(reversed([clause for _, clause in answers]), key=lambda c: sureness(c, clauses))
    claims = replies.as_replies(claims, bool(noes) and not yes, context)
    implied = [replace(c, implied=True) for c in replies.passed_over(claims, clauses, context)]
    if not claims and (revised := revisions.second_thoughts(yes, noes, clauses, context)):
        implied = revised
    elif yes and not context.answered:
        claims = [references.narrowed(claim, context) for claim in claims]
        implied += replies.affirmed(yes, [*implied, *claims], clauses, context)
    elif noes and not context.answered:
        implied += replies.refused(noes, claims, context)
    claims = [*implied, *(() if yes else references.presumed(claims, clauses, context)), *claims]
    topics = tuple(dict.fromkeys(t for c in clauses for t in questions.topics(c, context.kinds)))
    wanting = [t for c in clauses if questions.wants_values(c) for t in c.terms]
    if any(
        questions.wants_values(c) and c.holds(("they", "their")) and not c.opens for c in clauses
    ):
        wanting = wanting or [term for clause in clauses if clause.asks for term in clause.terms]
    among = next((c.terms for c in claims if c.positive and set(wanting) & set(c.terms)), ())
    asks_total = any(c.says("how many friends", "how many people") and not c.terms for c in clauses)
    return Reading(
        claims=(*(replace(c, implied=True) for c in replies.unconfirmed(claims, context)), *claims),
        answer=bool(yes) if answers else False if split else None,
        topics=topics,
        among=among,
        asks_commonest=bool(topics)
        and any(c.asks and questions.COMMONEST.search(c.text) for c in clauses),
        asks_total=asks_total,
        settles=any(settles(c) and not falls_back(clauses, at) for at, c in enumerate(clauses)),
        remark=remark(text, spoken, on_topic=bool(claims or answers or topics or asks_total)),
    )


def _leads_into_no(clause: FriendClause, later: Sequence[FriendClause]) -> bool:
    """Whether a yes is only the run-up of "yeah no Tom here"."""
    if clause.plain != ("yes",) or not later or later[0].plain[0] != "no":
        return False
    return not clause.utterance[clause.words[-1].end : later[0].words[0].start].strip()


def _separates(clause: FriendClause) -> bool:
    if clause.asks or (ANOTHER.search(clause.text) and not (clause.terms or clause.link == "but")):
        return False
    if clause.lacks:
        # "That combination isn't on my list" grants none of its values.
        combined = clause.holds(("combo", "combination")) and (
            clause.link or clause.plain[0] == "not"
        )
        return bool(combined) or clause.holds(("together", "same", "combined"))
    return clause.holds(("separate", "separately")) or clause.says(
        "different people", "different friends", "different person", "different rows"
    )
