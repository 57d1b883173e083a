"""Reads English as people and chat models type it. It knows the words of no task.

Every built-in reader stands on this package, and a plug-in task's own reader may too:

    from minddial.environments.english import Vocabulary, answer, clauses

    pets = Vocabulary({"cat": ["cat", "kitten"], "dog": ["dog"]})
    text = "nah, no kitens here. do u have a dog"
    for clause in clauses(text, pets.find(text)):
        print(clause.typed, clause.mentions, clause.negated, clause.question)
    answer(text).refuses  # True

From the bottom up: `split` gives words as typed, and `words` gives them in plain spelling. A
`Vocabulary` finds known values. `clauses` tells what is denied, asked or hedged. `answer`,
`stance`, `small_talk` and `addressees` read the sense. Results are cached, only the first
`MAX_WORDS` words are read, and the word lists are the files in `data/`.
"""

from .answers import SURE, Answer, answer, defers, falls_back
from .clauses import Clause, clauses
from .lists import any_of, word_class
from .numbers import number, ordinal
from .questions import Question, asks_for_gaps
from .small_talk import SmallTalk, addressees, small_talk
from .spelling import is_ordinary, likeness, mended, stem, typo_for
from .stance import stance
from .tokens import MAX_WORDS, VALUE, Mention, Word, split, words
from .vocabulary import Vocabulary

__all__ = [
    "MAX_WORDS",
    "SURE",
    "VALUE",
    "Answer",
    "Clause",
    "Mention",
    "Question",
    "SmallTalk",
    "Vocabulary",
    "Word",
    "addressees",
    "answer",
    "any_of",
    "asks_for_gaps",
    "clauses",
    "defers",
    "falls_back",
    "is_ordinary",
    "likeness",
    "mended",
    "number",
    "ordinal",
    "small_talk",
    "split",
    "stance",
    "stem",
    "typo_for",
    "word_class",
    "words",
]
