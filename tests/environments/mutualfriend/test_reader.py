"""A claim is written as + (has), ? (asks), - (lacks) or ! (retracts), then its values' first words.

Values of one friend are joined by &, and a value that Alice's table lacks begins with ~.
"""

import pytest

from minddial.environments import Table

SIGNS = {"has": "+", "asks": "?", "lacks": "-", "retracts": "!"}
ROW = "A: Do you know Priya, who went to Kestrel University, likes Chess and prefers morning?"
WHOLE = "Priya&Kestrel&Chess&morning"
ONE = "A: Any Chess?"


@pytest.fixture
def read(task, after):
    return lambda *lines: task.reader().last(after(*lines))


def written(reading):
    return {
        SIGNS[claim.stance.value]
        + "&".join(("" if t.own else "~") + t.values[0].split()[0] for t in claim.terms)
        for claim in reading.claims
    }


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("kestrel", "Kestrel University"),
        ("kestral uni", "Kestrel University"),
        ("KESTREL", "Kestrel University"),
        ("gsu", "Glenrock State University"),
        ("glen rock", "Glenrock State University"),
        ("u of port ellis", "University of Port Ellis"),
        ("st. brigids", "Saint Brigid's College"),
        ("jon", "Jonathan"),
        ("johnathon", "Jonathan"),
        ("priyas", "Priya"),
        ("Prìya", "Priya"),
        ("marks", "Mark"),
        ("bird watchers", "Birdwatching"),
        ("birds", "Birdwatching"),
        ("swimmers", "Swimming"),
        ("iceskating", "Ice skating"),
        ("collects stamps", "Stamp collecting"),
        ("chses", "Chess"),
        ("g s u", "Glenrock State University"),
        ("am", "morning"),
        ("a.m.", "morning"),
        ("nights", "evening"),
        ("pm", "evening"),
    ],
)
def test_a_sloppy_spelling_links_to_its_value(read, typed, value):
    (claim,) = read(f"do you have any {typed}?").claims
    assert [term.values for term in claim.terms] == [(value,)]


@pytest.mark.parametrize(
    "text",
    [
        "hi there, how are you?",
        "good morning!",
        "I am ready when you are",
        "hmm let me check my list",
        "lol this is hard",
        "sorry, my internet is not working well",
        "no problem",
        "one sec",
        "i'm not sure",
        "we are running out of time",
        "have a nice evening",
        "it is cold as ice in my house today",
        "thanks a lot",
        "i have been here for 2 hours",
        "hello bob",
        "i like turtles",
        "ugh i just guessed",
        "Hi, How Are You Doing",
        "i am swimming in work",
    ],
)
def test_small_talk_claims_nothing_even_after_a_question(read, text):
    assert written(read(ONE, text)) == set()


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("i have a priya", "+Priya"),
        ("any swimmers", "?Swimming"),
        ("i got omar, u?", "?Omar"),
        ("omar gsu swimming night", "+Omar&Glenrock&Swimming&evening"),
        ("Omar | Glenrock State | Swimming | evening", "+Omar&Glenrock&Swimming&evening"),
        ("I have Omar. He likes swimming", "+Omar&Swimming"),
        ("does your priya like chess", "?Priya&Chess"),
        ("does your priya like chess or swimming?", "?Priya&Chess ?Priya&Swimming"),
        ("i have omar, julie and mark", "+Omar +Julie +Mark"),
        ("omar or chess?", "?Omar ?Chess"),
        ("omar swimming, julie chess", "+Omar&Swimming +Julie&Chess"),
        ("2 chess 1 swimming", "+Chess +Swimming"),
        ("Hi, Most of mine like chess", "+Chess"),
        ("name: omar, hobby: chess", "+Omar&Chess"),
        ("or omar swimming?", "?Omar&Swimming"),
        ("2 are morning the rest evening", "+morning +evening"),
        ("dont have omar, julie, mark", "-Omar -Julie -Mark"),
        ("i dont have many chess players", "+Chess"),
        ("so no omar?", "?Omar"),
        ("any mary", "?~mary"),
        ("any table tennis", "?~table"),
        ("no chess", "-Chess"),
        ("I don’t have any chess players", "-Chess"),
        ("0 chess", "-Chess"),
        ("not a single omar", "-Omar"),
        ("nobody called omar, julie or mark", "-Omar -Julie -Mark"),
        ("neither omar nor chess", "-Omar -Chess"),
        ("no omar no chess", "-Omar -Chess"),
        ("chess is a no", "-Chess"),
        ("chess? nope", "-Chess"),
        ("nope on the chess", "-Chess"),
        ("omar isnt on my list", "-Omar"),
        ("chess i dont have", "-Chess"),
        ("we can rule out chess", "-Chess"),
        ("no chess but i have swimming", "-Chess +Swimming"),
        ("no chess i have swimming", "-Chess +Swimming"),
        ("no chess how about swimming", "-Chess ?Swimming"),
        ("no chess, swimming?", "-Chess ?Swimming"),
        ("no chess just swimming", "-Chess +Swimming"),
        ("i dont have chess do u have omar", "-Chess ?Omar"),
        ("omar yes chess no", "+Omar -Chess"),
        ("yes omar no chess", "+Omar -Chess"),
        ("i have omar and no chess", "+Omar -Chess"),
        ("nobody plays chess in the morning", "-Chess&morning"),
        ("my priya doesnt play chess", "+Priya -Priya&Chess"),
        ("none of my priyas like chess", "+Priya -Priya&Chess"),
        ("i have a priya but she doesnt like chess", "+Priya -Priya&Chess"),
        ("i have chess but not morning", "+Chess -Chess&morning"),
        ("do you have omar or not", "?Omar"),
        ("if not, any omar?", "?Omar"),
        ("i hvae 2 freinds who liek chess", "+Chess"),
        ("anyone into zumba?", "?~zumba"),
        ("zumba?", "?~zumba"),
        ("omar zumba morning", "+Omar&~zumba&morning"),
        ("any roller skating?", "?~roller"),
        ("any coin collecting", "?~coin"),
        ("anyone from University of Port Arthur?", "?~University"),
        ("afternoons?", "?~afternoon"),
        ("Do you know Julia, who likes Chess and prefers morning?", "?~Julia&Chess&morning"),
        ("most like mornings. sorry i mean evenings", "!morning +evening"),
    ],
)
def test_an_utterance_makes_its_claims(read, text, claims):
    assert written(read(text)) == set(claims.split())


@pytest.mark.parametrize(
    ("question", "text", "claims"),
    [
        *((ONE, no, "-Chess") for no in ("no", "Nope!", "none of mine", "nah", "i dont", "0", "n")),
        *((ONE, no, "-Chess") for no in ("Not a single one of mine do!", "afraid not", "noooo")),
        *((ONE, no, "-Chess") for no in ("no one", "sorry, none here", "yeah no", "no luck")),
        *((ONE, yes, "+Chess") for yes in ("yes", "yup!", "i do", "2", "me too", "just one")),
        *((ONE, yes, "+Chess") for yes in ("all of them", "no wait, yes", "yesss", "same", "y")),
        (ONE, "no, swimming?", "-Chess ?Swimming"),
        (ONE, "no swimming?", "-Chess ?Swimming"),
        (ONE, "no i have omar", "-Chess +Omar"),
        (ONE, "nope omar", "-Chess +Omar"),
        (ONE, "yes do you have omar", "+Chess ?Omar"),
        (ONE, "yes, omar", "+Chess +Omar"),
        (ONE, "no i dont do you have omar", "-Chess ?Omar"),
        *((ONE, yes, "+Chess") for yes in ("two of mine play that", "i have someone who does")),
        *((ONE, other, "") for other in ("i have 9 friends", "i already picked someone", "idk")),
        (ONE, "no only swimming", "-Chess +Swimming"),
        (ONE, "ok", ""),
        (ROW, "no", f"-{WHOLE}"),
        (ROW, "yes", f"+{WHOLE}"),
        (ROW, "that's the one", f"+{WHOLE}"),
        (ROW, "no, but i have a priya", f"-{WHOLE} +Priya"),
        (ROW, "none of those", f"-{WHOLE} -Priya -Kestrel -Chess"),
        (ROW, "only priya", f"-{WHOLE} +Priya -Kestrel -Chess -morning"),
        (ROW, "no priya, kestrel or chess", f"-{WHOLE} -Priya -Kestrel -Chess"),
        (ROW, "everything but chess", f"-{WHOLE} +Priya +Kestrel +morning -Chess"),
        (ROW, "i have priya and chess but no kestrel", f"-{WHOLE} +Priya +Chess -Kestrel"),
        (ROW, "not together", f"-{WHOLE} +Priya +Kestrel +Chess +morning"),
        (ROW, "yes but she likes karate", f"-{WHOLE} +Priya +Kestrel +morning +~karate"),
        (ROW, "priya, kestrel, chess, morning? no", f"-{WHOLE}"),
        (ROW, "thats it! omar and swimming", f"-{WHOLE} +Omar&Swimming"),
        ("A: Any Chess or Swimming?", "no", "-Chess -Swimming"),
        ("A: Any Chess or Swimming?", "yes chess", "+Chess"),
        ("A: Any Chess or Swimming?", "just the last one", "-Chess +Swimming"),
        ("A: Any Chess or Swimming?", "no to the first yes to the second", "-Chess +Swimming"),
        ("A: Morning?", "no evening", "-morning +evening"),
        ("A: I have 2 with Omar. Any Chess?", "no", "-Chess"),
        ("A: No Karate.", "me neither", ""),
    ],
)
def test_a_reply_is_read_against_the_question(read, question, text, claims):
    assert written(read(question, text)) == set(claims.split())


def test_an_answer_may_come_several_messages_after_its_question(read):
    assert written(read(ONE, "hmm", "let me look", "no")) == {"-Chess"}
    assert written(read(ONE, "no", "oh wait, yes i do")) == {"+Chess"}


def test_a_question_that_was_answered_takes_no_second_bare_answer(read):
    assert written(read(ONE, "i have a chess player", "also omar", "sigh, no")) == set()


def test_a_bare_no_after_several_questions_is_surest_of_the_last(read):
    earlier, last = read("A: Any Omar?", ONE, "no").claims
    assert earlier.terms[0].values == ("Omar",)
    assert earlier.sure < 0.5 < last.sure
    assert {claim.sure for claim in read("A: Any Omar?", ONE, "none of those").claims} == {1}


@pytest.mark.parametrize(
    ("first", "then", "claims"),
    [
        ("i have omar", "wait no i dont", "-Omar"),
        ("no omar", "oh wait i do", "+Omar"),
        ("i have omar", "never mind", "!Omar"),
        ("i have omar", "scratch that, mark", "!Omar +Mark"),
        ("no omar", "or mark", "-Mark"),
    ],
)
def test_a_message_may_revise_or_continue_its_speakers_last(read, first, then, claims):
    assert written(read(first, then)) == set(claims.split())


@pytest.mark.parametrize(
    ("lines", "about"),
    [
        (("A: Any Priya?", "yes", "likes chess"), ["Priya"]),
        (("A: Any Priya?", "yes", "A: morning?", "no"), ["Priya"]),
        (("i have a priya", "she plays chess"), ["Priya"]),
        (("A: Any Priya?", "yes", "do you have anyone who likes chess"), []),
        (("A: Any Priya?", "no", "chess?"), []),
    ],
)
def test_a_fragment_goes_on_about_the_friend_under_discussion(read, lines, about):
    assert [term.values[0] for term in read(*lines).claims[-1].about] == about


def test_the_answer_to_an_open_question_is_of_its_column(read):
    claims = read("A: Which schools do you have?", "yale, rice, kestrel").claims
    assert [[term.column for term in claim.terms] for claim in claims] == [[1], [1], [1]]


def test_parts_of_two_values_do_not_make_either(task):
    table = Table(["Major"], [["Computer Engineering"], ["Political Science"]])
    (claim,) = task.reader().utterance(table, "any computer science?").claims
    assert [(term.own, term.words) for term in claim.terms] == [(False, "computer science")]


@pytest.mark.parametrize(
    ("typed", "value"),
    [("att", "AT&T Wireless"), ("at&t", "AT&T Wireless"), ("b of a", "Bank of America"),
     ("jp morgan", "JPMorgan Chase"), ("ge", "General Electric")],
)  # fmt: skip
def test_company_initials_link(task, typed, value):
    names = ("AT&T Wireless", "Bank of America", "JPMorgan Chase", "General Electric")
    table = Table(["Company"], [[name] for name in names])
    (claim,) = task.reader().utterance(table, f"anyone at {typed}?").claims
    assert claim.terms[0].values == (value,)


@pytest.mark.parametrize("correction", ["evening, sorry", "*evening", "oops i meant evening"])
def test_a_correction_takes_the_place_of_the_last_claim(read, correction):
    reading = read("Most of mine prefer the morning", correction)
    assert written(reading) == {"!morning", "+evening"}
    assert reading.claims[-1].share > 0.5


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("three of mine play chess", 3 / 6),
        ("chess: 2", 2 / 6),
        ("chess x2", 2 / 6),
        ("morning 2 evening 4", 2 / 6),
        ("i only have mornings", 1),
        ("all of my priyas play chess", None),
        ("all of mine play chess", 1),
        ("all of mine play chess except one", 5 / 6),
        ("all but two play chess", 4 / 6),
        ("half play chess", 1 / 2),
        ("how many play chess", None),
        ("the one who plays chess", None),
    ],
)
def test_counts_become_shares_of_the_speakers_six_rows(read, text, share):
    assert read(text).claims[0].share == pytest.approx(share)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("i know someone named zelda", 0),
        ("2 went to oakhurst", 1),
        ("any Yarrow Institute?", 1),
        ("she enjoys salsa dancing", 2),
        ("priya kestrel zumba morning", 2),
        ("any jennifers", 0),
        ("how about rugby", 2),
        ("zumba?", None),
    ],
)
def test_an_unknown_value_gets_a_column_where_the_words_show_it(read, text, column):
    (term,) = [term for claim in read(text).claims for term in claim.terms if not term.own]
    assert term.column == column


@pytest.mark.parametrize(
    ("text", "topics"),
    [("what hobbies do you have", (2,)), ("names?", (0,)), ("what do they like?", (2,))],
)
def test_an_open_question_names_its_column(read, text, topics):
    assert read(text).topics == topics


def test_a_word_that_fits_two_values_keeps_both(task):
    table = Table(["Major"], [["Civil Engineering"], ["Sound Engineering"], ["Law"]])
    (claim,) = task.reader().utterance(table, "no engineering").claims
    assert set(claim.terms[0].values) == {"Civil Engineering", "Sound Engineering"}


@pytest.mark.parametrize(
    ("rewording", "same"),
    [
        ("Sadly I've got no Karate. Is there an Omar on your list who enjoys swimming?", True),
        ("Nobody here does karate! Do you happen to know an Omar who is into Swimming?", True),
        ("I have Karate. Do you know Omar, who likes Swimming?", False),
        ("No Karate. Do you know Omar, who likes Chess?", False),
        ("No Karate. Do you know Omar?", False),
        ("No Karate. Do you know Omar or anyone who likes Swimming?", False),
        ("No Karate. Do you know Omar, who likes Swimming? I also have Julie.", False),
        ("No Karate. I'm picking Omar, who likes Swimming.", False),
        ("", False),
    ],
)
def test_only_a_faithful_rewording_means_the_same(task, after, rewording, same):
    view, meaning = after("anyone like karate?"), task.reader().meaning
    plain = meaning(view, "No Karate. Do you know Omar, who likes Swimming?")
    assert (meaning(view, rewording) == plain) is same
