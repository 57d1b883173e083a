"""Kinds of talk that people use in play. Claims are written as in test_reader.py."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Action, Level

SIGNS = {"has": "+", "asks": "?", "lacks": "-", "retracts": "!"}
PRIYA = "Priya, who went to Kestrel University, likes Chess and prefers the morning"
ROW = f"A: Do you know {PRIYA}?"
WHOLE = "Priya&Kestrel&Chess&morning"
OMAR = "A: How about Omar, who went to Glenrock State, likes Swimming and prefers the evening?"


@pytest.fixture
def read(task, after):
    def claims(*lines, sure=0.5):
        return {
            SIGNS[claim.stance.value]
            + "&".join(("" if t.own else "~") + t.values[0].split()[0] for t in claim.terms)
            for claim in task.reader().last(after(*lines)).claims
            if claim.sure > sure
        }

    return claims


@pytest.fixture
def move(task):
    return lambda view, seed=0: task.strategy().move(
        view, task.tracker().beliefs(view, Level.BOTH), Random(seed)
    )


@pytest.mark.parametrize(
    "text",
    ["yessir", "yuppers", "yaaas", "duh yes", "ding ding ding", "thats the 1", "i think so",
     "thats gotta b it", "spot on", "u betcha", "same name and everything"],
)  # fmt: skip
def test_a_colourful_yes_is_a_yes(read, text):
    assert read(ROW, text, sure=0) == {f"+{WHOLE}"}


@pytest.mark.parametrize(
    "text", ["naa", "nuh uh", "no dice", "so close", "doesnt ring a bell", "no1 like that", "neg"]
)
def test_a_colourful_no_is_a_no(read, text):
    assert read(ROW, text, sure=0) == {f"-{WHOLE}"}


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("any1 named mateo?", {"?~mateo"}),
        ("ne1 into swimming", {"?Swimming"}),
        ("i hav no1 frm kestrel", {"-Kestrel"}),
        ("i dun have priya", {"-Priya"}),
        ("mine r greta n felix", {"+~greta", "+~felix"}),
        ("do not have priya do have omar", {"-Priya", "+Omar"}),
        ("my priya hates chess", {"+Priya", "-Priya&Chess"}),
        ("who else plays chess", {"?Chess"}),
    ],
)
def test_chat_spellings_are_words_and_not_values(read, text, claims):
    assert read(text) == claims


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("right name wrong school", {"+Priya"}),
        ("name right school wrong", {"+Priya"}),
        ("same school diff hobby", {"+Kestrel"}),
        ("yes but wrong time", {"+Priya", "+Kestrel", "+Chess"}),
        ("just the name", {"+Priya"}),
        ("everything but the hobby", {"+Priya", "+Kestrel", "+morning"}),
        ("name and school match but not the hobby", {"+Priya", "+Kestrel"}),
    ],
)
def test_an_answer_may_name_columns_in_place_of_values(read, text, kept):
    assert read(ROW, text) == {*kept, f"-{WHOLE}"}


@pytest.mark.parametrize("text", ["wait i do have that priya one", "the previous one was a yes"])
def test_a_late_yes_goes_to_the_earlier_question(read, text):
    assert read(ROW, "no", OMAR, text) == {f"+{WHOLE}"}


def test_a_friend_who_differs_in_one_value_is_a_firm_no(read):
    assert f"-{WHOLE}" in read(ROW, "priya kestrel chess but evening")


def test_mine_presumes_a_friend_like_the_one_asked_about(read):
    assert {"+Priya", "+~darts"} <= read(ROW, "mine likes darts", sure=0)


@pytest.mark.parametrize(
    "lines",
    [
        ["my chess players all like the morning"],
        ["all of my friends who play chess like mornings"],
        ["chess ppl r all morning"],
        ["A: Any Chess?", "yes, all morning"],
    ],
)
def test_all_of_a_group_is_not_all_of_the_table(task, after, lines):
    claims = task.reader().last(after(*lines)).claims
    assert [claim.share for claim in claims if len(claim.terms) == 2] == [None]
    assert all(claim.share is None for claim in claims)


@pytest.mark.parametrize(
    "text",
    ["My name is Mark", "hi im julie", "i used to play chess lol", "Greetings from Ohio!",
     "sorry i was grabbing a sandwich", "howdy pardner"],
)  # fmt: skip
def test_the_speakers_own_life_is_no_evidence(read, text):
    assert read(text, sure=0) == set()


def test_one_studies_at_a_school(task, after):
    (claim,) = task.reader().last(after("anyone who studied at yarrow?")).claims
    assert claim.terms[0].column == 1


def test_an_unknown_word_is_not_taken_for_a_no(after, move):
    assert all("Kestrel" in move(after(ROW, "grumph"), seed).utterance for seed in range(5))
    assert all("Priya" in move(after(ROW, "grumph"), seed).utterance for seed in range(5))


def test_a_grumble_is_no_answer(read):
    assert read(ROW, "i hate this game", sure=0) == set()


def test_a_question_about_him_is_about_the_friend_just_named(after, move):
    said = move(after("A: I have Omar.", "what does he like")).utterance
    assert "Swimming" in said
    assert "Chess" not in said


def test_it_tells_its_commonest_value(after, move):
    said = move(after("A: Hi", "whats ur most common hobby")).utterance
    assert said.startswith("I have 2 who")
    assert "Chess" in said


def test_a_partner_who_spoke_of_guessing_gets_to_change(after, move):
    made = move(after("A: Hi", "im just gonna guess", ROW, "do you have omar gsu swimming night?"))
    assert made.action is None
    assert "select Omar" in made.utterance


def test_it_keeps_a_selection_that_is_still_its_likeliest_row(after, move, scenario):
    view = after("A: Hi", "i have an omar", "A: Hello", "any julie or mark? i have 2 omars")
    row = dict(zip(scenario.columns, scenario.friend, strict=True))
    first = replace(view.history[0], action=Action("select", row))
    view = replace(view, history=(first, *view.history[1:]))
    assert all(move(view, seed).action is None for seed in range(5))


def test_a_long_shot_is_not_named_as_the_belief(task, after):
    view = after("A: Any Julie?", "all of mine prefer the evening")
    name = task.tracker().beliefs(view, Level.BOTH).first.slots["Name"]
    assert name.probabilities["Julie"] < 0.05
    assert name.value is None


@pytest.mark.parametrize(
    ("asked", "text", "claims"),
    [
        (ROW, "yep thats her to a T", {f"+{WHOLE}"}),
        (ROW, "negative ghost rider", {f"-{WHOLE}"}),
        (ROW, "That combination isn't on my list.", {f"-{WHOLE}"}),
        (ROW, "hmm kestrel yes priya no", {"+Kestrel", "-Priya"}),
        ("A: Hi!", "wassup. any chess?", {"?Chess"}),
        ("A: Hi!", "Priya (Chess) and Zed (Swimming)", {"+Priya&Chess", "+~Zed&Swimming"}),
        ("A: Any Priya, Omar or Mark?", "first two yes last one no", {"+Priya", "+Omar", "-Mark"}),
        ("A: Any Priya, Omar or Mark?", "We share the latter two.", {"+Omar", "+Mark"}),
    ],
)
def test_a_reply_claims_what_it_says_and_no_more(read, asked, text, claims):
    assert read(asked, text) == claims


@pytest.mark.parametrize(
    "ending", ["she must be a different person", "not the same person", "that must be someone else"]
)
def test_a_namesake_grants_no_other_value_of_the_question(task, after, read, ending):
    text = f"My Priya likes Swimming, so {ending}."
    assert read(ROW, text, sure=0) == {f"-{WHOLE}", "+Priya&Swimming"}
    assert not task.reader().last(after(ROW, text)).settles


def test_a_friend_who_is_only_a_fallback_is_not_settled_on(task, after, read):
    text = "Do you have Omar? If not, I'll go with that one."
    assert f"+{WHOLE}" not in read(ROW, text, sure=0.7)
    assert not task.reader().last(after(ROW, text)).settles


@pytest.mark.parametrize(
    ("whom", "share"), [("everyone i know", 1), ("all the people i have", 1), ("nobody i know", 0)]
)
def test_a_count_reaches_over_i_know(task, after, whom, share):
    (claim,) = task.reader().last(after(f"{whom} likes chess")).claims
    assert (claim.share if claim.positive else 0) == share
