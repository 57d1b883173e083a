import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minddial.environments.english import (
    MAX_WORDS,
    Question,
    SmallTalk,
    Vocabulary,
    addressees,
    answer,
    clauses,
    number,
    ordinal,
    small_talk,
    words,
)

NAMES = ["cat", "dog", "parrot", "guinea pig", "firewood", "Ava Li", "Noah Wilson", "Ava Stone"]
NAMES += ["GloVe", "GLUE", "A", "B", "3", "25", "Bank of New Carden", "Zoë", "10am", "hat"]
KNOWN = Vocabulary({name: [name] for name in NAMES}, labels=["plan"])


def read(text):
    return clauses(text, KNOWN.find(text))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("u cant", "you can not"),
        ("I’d say we'll see", "i would say we will see"),
        ("idk wat thats abt", "i do not know what that is about"),
        ("it dosent", "it does not"),
        ("yesss taht wroks", "yes that works"),
        ("this n that", "this and that"),
        ("twenty-five, 2.5 or -1", "25 , 2.5 or -1"),
        ("tue10 at 3 p.m.", "tue 10 at 3 pm"),
        ("**Café**\nfine :)", "cafe . fine ."),
        ("I hate the wine", "i hate the wine"),
    ],
)
def test_words_are_written_in_plain_spelling(text, plain):
    assert " ".join(word.text for word in words(text)) == plain


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("two CATS and a parot", ["cat", "parrot"]),
        ("guineapig, guinea-pig or the pig", ["guinea pig"] * 3),
        ("fire wood", ["firewood"]),
        ("wilson's glove, not glue", ["Noah Wilson", "GloVe", "GLUE"]),
        ("ava li", ["Ava Li"]),
        ("ava", ["Ava Li/Ava Stone"]),
        ("bnc or carden", ["Bank of New Carden"] * 2),
        ("zoe at 10 am", ["Zoë", "10am"]),
        ("three or twenty five", ["3", "25"]),
        ("a plan, a cat", ["cat"]),
        ("plan a beats b, and a is cheap", ["A", "B", "A"]),
        ("I am new, what has that car cost", []),
    ],
)
def test_known_values_are_found_however_they_were_typed(text, found):
    assert ["/".join(mention.keys) for mention in KNOWN.find(text)] == found


def test_a_synonym_counts_only_when_it_is_whole():
    trends = Vocabulary({}, synonyms={"flat": ["not change"], "up": ["go up"]})
    texts = ("it doesn't change", "it changes", "they go up", "go")
    assert [trends.one(text) for text in texts] == ["flat", None, "up", None]


def test_a_text_names_one_value_only_if_it_names_no_other():
    assert [KNOWN.one(text) for text in ("the Parot!", "cat or dog", "ava")] == [
        "parrot",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("nah i dont but do u", ["nah", "i dont", "do u"]),
        ("I have a cat, a dog, and a parrot.", ["I have a cat, a dog, and a parrot"]),
        ("no cat or dog, parrot is fine", ["no cat or dog", "parrot is fine"]),
        ("cat, dog or parrot are fine", ["cat, dog or parrot are fine"]),
        ("i have a cat do u have a dog", ["i have a cat", "do u have a dog"]),
        ("I think I have it and you don't", ["I think I have it", "you don't"]),
        ("all apart from the cat", ["all", "the cat"]),
        ("I like B. Cats are fine", ["I like B", "Cats are fine"]),
    ],
)
def test_an_utterance_is_cut_into_clauses(text, typed):
    assert [clause.typed for clause in read(text)] == typed


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("i dont have a cat or a dog", ["cat", "dog"]),
        ("Neither the cat nor the dog is mine", ["cat", "dog"]),
        ("cat isnt on my list", ["cat"]),
        ("cat not dog", ["dog"]),
        ("no cat but a dog", ["cat"]),
        ("we can rule out the parrot", ["parrot"]),
        ("I can't rule out the parrot", []),
        ("no problem with the cat", []),
        ("not only a cat", []),
        ("do you have a cat or not", []),
    ],
)
def test_a_denial_covers_its_own_values(text, denied):
    found = [
        word.mention.keys[0]
        for clause in read(text)
        for at, word in enumerate(clause.words)
        if word.mention and clause.denies(at)
    ]
    assert found == denied


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("do u have a cat", Question.YES_NO),
        ("cat?", Question.YES_NO),
        ("any dogs", Question.YES_NO),
        ("wbu the parrot", Question.YES_NO),
        ("Please let me know if you have a cat.", Question.YES_NO),
        ("what do ur people do for fun", Question.OPEN),
        ("Could you tell me which pets you have?", Question.OPEN),
        ("tell me yours", Question.OPEN),
        ("what I need is a cat", None),
        ("can do", None),
        ("have a cat", None),
        ("I have a cat, which is nice", None),
    ],
)
def test_a_question_needs_no_mark(text, kind):
    assert read(text)[-1].question is kind


def test_hedges_lower_the_certainty_and_conditions_assert_nothing():
    sure, likely, unsure = read("It is the cat. I think it is. Maybe it is.")
    assert sure.certainty == 1 > likely.certainty > unsure.certainty
    assert [clause.supposes for clause in read("fine if you have a cat")] == [False, True]


@pytest.mark.parametrize(
    ("text", "called"),
    [
        ("hello?? alice can u do it or not", (0,)),
        ("Bob, Alice is busy", (1,)),
        ("does that work for you bob?", (1,)),
        ("what about you, Alcie?", (0,)),
        ("is that good for Bob?", ()),
        ("Alice can't", ()),
    ],
)
def test_only_those_who_are_spoken_to_are_addressees(text, called):
    assert addressees(text, ["Alice", "Bob"]) == called


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("hey r u a bot", (SmallTalk.WHO_ARE_YOU, SmallTalk.GREETING)),
        ("hows it going", (SmallTalk.HOW_ARE_YOU,)),
        ("one sec", (SmallTalk.PAUSE,)),
        ("huh?", (SmallTalk.SAY_AGAIN,)),
        ("I have a cat", ()),
    ],
)
def test_small_talk_is_recognised(text, kinds):
    assert small_talk(text) == kinds


def test_numbers_are_read_in_digits_and_in_words():
    assert [number(word) for word in ("12", "twelve", "2.5", "few", "²")] == [
        12,
        12,
        2.5,
        None,
        None,
    ]
    assert number("couple", rough=True) == 2
    assert [ordinal(word) for word in ("first", "3rd", "last", "cat")] == [0, 2, -1, None]


def test_the_rest_of_a_very_long_text_is_not_read():
    assert len(words("cat " * 10 * MAX_WORDS)) == MAX_WORDS


PIECES = "cat a no not , . ? and or but if i you do ok İ ² ' 's - 3 👍 \n + 1 n't : ( twenty"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split(" "))).map(" ".join) | st.text())
def test_any_text_is_read_and_every_clause_quotes_it(text):
    said = read(text)
    for clause in said:
        assert clause.typed
        assert clause.typed in text
        assert clause.question in (None, *Question)
    assert 0 <= answer(said, offer=True).confidence <= 1
