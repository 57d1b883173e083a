"""Reading a choice among a few words, like yes or no, from a free answer."""

import re
from collections.abc import Sequence

from ..turn import Unusable

_NEGATION = re.compile(
    r"\b(?:not|never|cannot|unable|no way|rather than|instead of|\w+n['’]t|cant|wont|dont)\b"
)
_ALSO = {
    "yes": r"yes|yeah|yep",
    "no": r"no(?! (?:more|further|other|problem|objection|doubt|need))|nope"
    r"|not(?: \w+)? (?:yet|finished|done|ready|agreed|quite)",
}
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")
_CLAUSE_BREAK = re.compile(r"[,;:—–]| - |\b(?:but|so|and)\b")


def read_choice(text: str, options: Sequence[str]) -> str:
    """The option that `text` settles on. Raises `Unusable` if there is no telling.

    An option is never found inside another word, in a question, or just after a negation.
    """
    plain = re.sub(r"[*`\"“”/]|(?<!\w)_+|_+(?!\w)", " ", text.lower())
    sentences = [s for s in _SENTENCE.findall(plain) if not s.endswith("?") and s.strip()]
    clauses = [c.strip(" \t.!'-#>[]()") for s in sentences for c in _CLAUSE_BREAK.split(s)]
    patterns = {option: _pattern(option) for option in options}
    # A verdict that stands alone outranks mentions in passing, and the last one counts.
    for clause in reversed(clauses):
        for option, pattern in patterns.items():
            if pattern.fullmatch(clause):
                return option
    affirmed, denied = set[str](), set[str]()
    for clause in clauses:
        for option, pattern in patterns.items():
            for match in pattern.finditer(clause):
                negated = _NEGATION.search(clause, 0, match.start())
                (denied if negated else affirmed).add(option)
    left = affirmed - denied if affirmed else set(options) - denied if denied else set()
    if len(left) == 1 and (affirmed or len(options) == 2):
        return left.pop()
    raise Unusable("unreadable", f"Answer with just one of these words: {', '.join(options)}.")


def _pattern(option: str) -> re.Pattern[str]:
    words = _ALSO.get(option) or re.escape(option.lower()) + "(?:s|ed|ing)?"
    return re.compile(rf"(?<![\w-])(?:{words})(?![\w-])")
