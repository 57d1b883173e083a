"""Reads a choice among a few words, such as yes or no, from a model's free answer."""

from collections.abc import Sequence

from minddial.environments.english import Clause, answer, any_of, clauses, split, stem

from ..turn import Unusable

_PASSED_OVER = any_of("(?:rather than|instead of) .*")
_UNFINISHED = any_of(r"not(?: \w+)? (?:yet|finished|done|ready|agreed|quite)")


def read_choice(text: str, options: Sequence[str]) -> str:
    """The option that `text` settles on. Raises `Unusable` if there is no telling.

    An option is never found inside another word, in a question, or after a negation.
    Example: `read_choice("I can't accept that.", ["accept", "reject"])` is "reject".
    """
    told = [part for clause in clauses(text) if not clause.queried for part in _parts(clause)]
    named = [(clause, option, span) for clause in told for option, span in _named(clause, options)]
    # A verdict that stands alone outranks mentions in passing, and the last one counts.
    for clause, option, span in reversed(named):
        if len(span) == len(clause.words):
            return option
    affirmed, denied = set[str](), set[str]()
    for clause, option, span in named:
        passed_over = any(span[0] in others for others in clause.matches(_PASSED_OVER))
        negated = any(at < span[0] for at in clause.negations)
        (denied if negated or passed_over else affirmed).add(option)
    if set(options) == {"yes", "no"}:
        if any(_UNFINISHED.search(clause.text) for clause in told):
            affirmed.add("no")
        elif not affirmed and ((reply := answer(told)).agrees or reply.refuses):
            return "yes" if reply.yes else "no"
    left = affirmed - denied if affirmed else set(options) - denied if denied else set()
    if len(left) == 1 and (affirmed or len(options) == 2):
        return left.pop()
    raise Unusable("unreadable", f"Answer with just one of these words: {', '.join(options)}.")


def _parts(clause: Clause) -> list[Clause]:
    """The clause cut at each colon and "and", without the marks of Markdown around each part."""
    parts, start = [], 0
    for at, word in enumerate([*clause.plain, ":"]):
        if word in (":", "and"):
            kept = [index for index in range(start, at) if not clause.words[index].mark]
            parts += [clause.part(kept[0], kept[-1] + 1)] if kept else []
            start = at + 1
    return parts


def _named(clause: Clause, options: Sequence[str]) -> list[tuple[str, range]]:
    """Each option that the clause names, in any form of the word, and where."""
    found = []
    for option in options:
        wanted = [word.text for word in split(option)]
        for at in range(len(clause.plain) - len(wanted) + 1 if wanted else 0):
            span = range(at, at + len(wanted))
            before, after = ("", *clause.plain)[at], (*clause.plain, "")[span.stop]
            typed = ["no" if clause.plain[i] == "nope" else clause.plain[i] for i in span]
            # "No further talk is needed" is not the answer no.
            determiner = option == "no" and (
                at not in clause.negations or after in ("more", "further", "other", "need")
            )
            same = list(map(stem, typed)) == list(map(stem, wanted))
            if same and "-" not in (before, after) and not determiner:
                found.append((option, span))
    return found
