"""Joins clauses into runs with one stance, and tells which of their values are one friend's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ...english import VALUE, any_of
from . import corrections as revisions
from . import game_words as game
from .bare_answers import DOUBTFUL, bare_answer
from .clauses import FriendClause
from .evidence import NamedValue, SpeechAct, Statement
from .questions import wants_values
from .replies import Context

_EXCEPTIONS = ("except", "besides", "but")
_ONE_OF_THEM = any_of(
    r"^(?:and |with )?(?:the )?(?:one|1|another|other|first|second|third)"
    r"(?! (?:who|that|of m\w+|friend))",
    r"^(?:and )?(?:both|they|each)|^(?:and )?\w+ of (?:them|those|whom|which)",
)
_JOINERS = frozenset((",", "and", "or", "nor", "/", "+", "a", "an", "the", "either", "also"))
_EACH_DENIED = any_of("@ (?:and )?@ (?:do|are) not")
_TWO_SUBJECTS = any_of("@ and @ (?:each|both)")
_NOT_ONE = ("neither is", "neither one", "none is", "none are", "of whom")
_ECHO = frozenset((VALUE, "and", "or", "for", "as", "hmm", "um", "a", "at", "who", "likes"))


@dataclass
class Run:
    """Clauses with one stance, like a list that commas cut up."""

    stance: SpeechAct
    clauses: list[FriendClause]
    share: float | None = None
    about: tuple[NamedValue, ...] = ()
    """The friends whom it goes on about: "I have Tom, but not in the morning"."""
    told: bool = False
    """It was worded as a fact, and a question came after it."""

    @property
    def terms(self) -> list[NamedValue]:
        return [term for clause in self.clauses for term in clause.terms]


def excepted(before: FriendClause, clause: FriendClause, context: Context) -> Run | None:
    """Reads the values in "all but two ski", and in "all of those except Tom"."""
    sweeping = not before.terms and not before.lacks and before.share(context.rows) == 1
    if not (sweeping and clause.terms and clause.link in _EXCEPTIONS):
        return None
    if share := clause.share(context.rows):
        return Run(SpeechAct.HAS, [clause], 1 - share or None)
    return Run(SpeechAct.LACKS, [clause]) if all(map(context.asked, clause.terms)) else None


def begun(
    last: Run | None,
    clause: FriendClause,
    clauses: Sequence[FriendClause],
    later: Sequence[FriendClause],
    context: Context,
) -> Run | None:
    """The run that a clause with values begins, or None once it has been added to the `last`."""
    share = clause.share(context.rows)
    stance = SpeechAct.ASKS if clause.asks else SpeechAct.HAS
    if clause.lacks and not clause.grants_some:
        # "No chess?" and "don't you have Tom?" ask, unless they echo the question.
        turned = clause.queried and not context.asked(clause.terms[0])
        turned &= clause.plain[-2:] == ("no", VALUE) or clause.holds(game.LISTENER)
        stance = SpeechAct.ASKS if turned else SpeechAct.LACKS
    elif (
        clause is clauses[0] and {clause.link, clause.plain[0]} & {"or", "nor"} and context.resumes
    ):
        stance = stance if clause.asks else context.previous[-1].stance
    elif last and last.stance is SpeechAct.ASKS and "or" in (clause.link, clause.plain[0]):
        stance = stance if clause.holds(game.SPEAKER) else SpeechAct.ASKS
    closed = len(clause.terms) == 1 and context.closed(clause.terms[0])
    if share is None and closed and clause.holds(("only",)) and not context.asked(clause.terms[0]):
        share = 1.0
    run = Run(stance, [clause], share)
    if last and stance is SpeechAct.LACKS and _one_subject(last.clauses[-1], clause):
        last.stance = stance
        last.clauses.append(clause)
        return None
    if last is None or revisions.corrects(clause, clauses):
        return run
    if last.share and not last.clauses[-1].terms and share is None and len(clause.plain) == 1:
        return run
    if last.share == 1 and clause.link in _EXCEPTIONS:
        last.share = 1 - (share or 1 / context.rows)
    if group := _group_split(last, clause):
        run.about, run.share = group, None
        return run
    same_friend = clause.holds(game.PRONOUNS) and last.stance is not SpeechAct.LACKS
    if stance is SpeechAct.LACKS:
        narrows = clause.holds(("not", "none", "neither")) and all(
            map(context.closed, clause.terms)
        )
        fresh = {term.column for term in clause.terms}.isdisjoint(t.column for t in last.terms)
        if (
            last.stance is SpeechAct.HAS
            and fresh
            and (same_friend or narrows or clause.says("of them", *_NOT_ONE))
        ):
            run.about = tuple(last.terms)
        elif last.stance is SpeechAct.HAS and clause.plain[0] == "not" and not fresh:
            # "My Tom skis, not swims" denies nothing of the other friends.
            columns = {term.column for term in clause.terms}
            run.about = tuple(term for term in last.terms if term.column not in columns)
        return run
    speaks = clause.holds(game.SPEAKER | game.CONTRASTS | {"yes", "rest"})
    speaks |= clause.inquires or clause.link in game.CONTRASTS | {"so"}
    speaks |= clause.plain[0] in game.HAVE - {"has"}
    if not same_friend and (clause.opens or speaks or share):
        return run
    if last.stance is SpeechAct.LACKS:
        sentence = next((later[:n] for n, other in enumerate(later) if other.opens), later)
        listed = any(
            (c.holds(("or", "nor")) or c.link == "or") and not c.asks for c in (clause, *sentence)
        )
        bare = [c for c in (clause, *sentence) if c.plain == (VALUE,) and not c.asks]
        listed |= clause in bare and (len(bare) > 1 or last.clauses[0].holds(game.HAVE))
        if clause.asks or not (listed or all(map(context.asked, clause.terms))):
            return run
    elif clause.queried:
        last.stance = SpeechAct.ASKS
    last.clauses.append(clause)
    return None


def _one_subject(before: FriendClause, clause: FriendClause) -> bool:
    """Whether "I'm afraid Tom" and "chess don't appear" were cut apart at their "and"."""
    listed = clause.link == "and" and before.plain[-1] == VALUE == clause.plain[0]
    return listed and not before.holds(game.HAVE) and clause.plain[1:2] in (("do",), ("are",))


def qualifies(
    run: Run, clause: FriendClause, later: Sequence[FriendClause], context: Context
) -> bool:
    """Applies a clause with no values to the run before it, if that is what it speaks of."""
    answer, share = bare_answer(clause), clause.share(context.rows)
    echo = all(set(earlier.plain) <= _ECHO for earlier in run.clauses)
    if echo and answer is not None and clause.link != "but":
        asked = all(map(context.asked, run.terms))
        if (asked or not context.question) and (run.clauses[-1].queried or not clause.opens):
            run.stance, run.share = (SpeechAct.HAS, share) if answer else (SpeechAct.LACKS, None)
            return True
    if run.share == 1 and clause.link in _EXCEPTIONS:
        run.share = 1 - (share or 1 / context.rows)
        return True
    asks_back = (clause.asks and not wants_values(clause)) or clause.says(
        "how about you", "what about you"
    )
    asks_back &= clause.holds(
        game.LISTENER | game.ANY | {"either", "bell", "bells", "familiar", "match"}
    )
    if run.stance is SpeechAct.HAS and asks_back and not any(other.terms for other in later):
        run.stance, run.told = SpeechAct.ASKS, True
        return True
    if answer and share and run.share is None and not (clause.opens or clause.says("yes")):
        run.share = share
        return True
    return False


def _group_split(last: Run, clause: FriendClause) -> tuple[NamedValue, ...]:
    """The group that a clause picks from: "two ski; one is Tom and the other is Ann"."""
    group = last.about or tuple(last.terms)
    plural = last.about or any(
        c.holds(game.GROUP) or (c.share(12) or 0) > 1 / 12 for c in last.clauses
    )
    fresh = {term.column for term in clause.terms}.isdisjoint(term.column for term in group)
    single = len({term.column for term in group}) == len(group)
    tally = clause.plain[0] == "1" and not last.about and clause.text.startswith("1 @")
    fits = last.stance is not SpeechAct.LACKS and plural and fresh and single and not tally
    return group if fits and not clause.asks and _ONE_OF_THEM.search(clause.text) else ()


def widened(runs: Sequence[Run], last: Run) -> None:
    """Lets a question like "does either match yours?" cover the friends before the `last` too."""
    several = last.clauses[-1].holds(("either", "those", "these", "them"))
    for run in reversed(runs[:-1]) if last.told and (several or last.about) else ():
        whole_group = last.about == tuple(run.terms)
        if run.stance is not SpeechAct.HAS or whole_group:
            break
        run.stance, run.told = SpeechAct.ASKS, True


def stated(
    runs: Sequence[Run], clauses: Sequence[FriendClause], context: Context
) -> list[Statement]:
    """The claims of all runs, with corrections applied."""
    claims: list[Statement] = []
    for run in runs:
        new = list(_claims(run, context))
        fixes = len(new) == 1 and revisions.corrects(run.clauses[0], clauses)
        if fixes and not claims and context.asked(new[0].terms[0]):
            fixes = any(claim.positive for claim in context.previous)
        if fixes and (fix := revisions.corrected(new[0], claims or context.previous)):
            claims = [claim for claim in claims if claim is not fix[0]] + fix[1]
        elif not any(old.stance is SpeechAct.RETRACTS and old.key == new[0].key for old in claims):
            claims += new
    return claims


def _claims(run: Run, context: Context) -> Iterator[Statement]:
    said = [c for c in run.clauses if c.terms or not c.asks]
    words = said[0].utterance[said[0].words[0].start : said[-1].words[-1].end]
    groups = _friends(run, context)
    counted = run.stance is SpeechAct.HAS or any(c.holds(game.SPEAKER) for c in run.clauses)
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
    counts = (
        c.count(context.rows) for c in run.clauses if share and c.share(context.rows) == share
    )
    claim = Statement(run.stance, (), words, share, sole=tuple(sole), told=run.told)
    # A guess at the mutual friend is still a friend of the speaker's, but a doubt is no denial.
    doubts = run.stance is SpeechAct.LACKS and head.certainty < 1
    claim = replace(
        claim,
        count=next(counts, None),
        sure=DOUBTFUL if doubts or (head.supposes and run.stance is not SpeechAct.ASKS) else 1.0,
    )
    for group in groups:
        yield replace(claim, terms=(*run.about, *group))


def _of_a_group(clause: FriendClause) -> bool:
    """Whether "all" is limited by a value, as in "the skiers are all indoor"."""
    words = clause.plain
    if "all" not in words or words[-1] == "all":
        return False
    return VALUE in words[: words.index("all")] or clause.says(
        "friends who", "friends that", "ones who", "ones that", f"all the {VALUE}",
        f"all of the {VALUE}",
    )  # fmt: skip


def _friends(run: Run, context: Context) -> list[list[NamedValue]]:
    """The run's values, grouped into the friends that they describe."""
    terms = list({term.key: term for term in run.terms}.values())
    singly = [[term] for term in terms]
    words = [word for clause in run.clauses if clause.terms for word in clause.plain]
    if shared := _bracketed(run, terms) or _distributed(run, terms):
        return shared
    links = [clause.link for clause in run.clauses[1:] if clause.terms]
    if {"or", "nor", "neither", "either"} & {*words[words.index(VALUE) :], *links}:
        return singly
    if len(terms) == 2 and _TWO_SUBJECTS.search(" ".join(words)):
        return singly
    if run.stance is SpeechAct.LACKS and _EACH_DENIED.search(" ".join(words)):
        return singly
    columns = [term.column for term in terms if term.column is not None]
    wide = sum(kind not in game.CLOSED for kind in context.kinds)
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


def _bracketed(run: Run, terms: Sequence[NamedValue]) -> list[list[NamedValue]]:
    """Reads "Tom (chess) and Ann (darts)", where each closing bracket ends a friend."""
    text = run.clauses[0].utterance
    ends = [at for at, term in enumerate(terms, 1) if f"{term.words})" in text]
    groups = [list(terms[start:end]) for start, end in pairwise([0, *ends])]
    listed = len(ends) > 1 and ends[-1] == len(terms) and min(map(len, groups)) > 1
    return groups if listed else []


def _distributed(run: Run, terms: Sequence[NamedValue]) -> list[list[NamedValue]]:
    """Reads a list beside values that hold for all of it: "my skiers are Tom, Ann and Joe"."""
    line = [word for clause in run.clauses for word in (",", *clause.plain)]
    places = [at for at, word in enumerate(line) if word == VALUE]
    if len(places) != len(terms) or len(terms) < 3:
        return []
    gaps = [line[a + 1 : b] for a, b in pairwise(places)]
    lists = [[terms[0]]]
    for gap, term in zip(gaps, terms[1:], strict=True):
        columns = {one.column for one in (*lists[-1], term)} - {None}
        placed = term.column is not None and lists[-1][0].column is not None
        if _JOINERS.issuperset(gap) and len(columns) <= 1 and (placed or len(lists) > 1):
            lists[-1].append(term)
        elif {"or", "nor"} & set(gap) or (_JOINERS.issuperset(gap) and "," not in gap and gap):
            return []
        else:
            lists.append([term])
    long = [one for one in lists if len(one) > 1]
    columns_of = [next((t.column for t in one if t.column is not None), None) for one in lists]
    worded = any(not _JOINERS.issuperset(gap) for gap in gaps) or line[places[0] - 1] in (
        "my",
        "your",
    )
    if len(long) != 1 or len(lists) < 2 or len(set(columns_of)) < len(lists) or not worded:
        return []
    column = columns_of[lists.index(long[0])]
    listed = [replace(term, column=column) for term in long[0]]
    return [[term if one is long[0] else one[0] for one in lists] for term in listed]
