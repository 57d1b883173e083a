"""The planner as a partner: what it answers, what it asks back, and what its beliefs show."""

from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Claim, IllegalMove, Level, Played
from minddial.environments.mutualfriend.disclosure import named
from minddial.environments.mutualfriend.scenarios import Scenario

WESTMERE, KESTREL = "University of Westmere", "Kestrel University"
PRIYA = ("Priya", WESTMERE, "Geology", "Chess", "morning")
ROWS = (
    PRIYA,
    ("Omar", WESTMERE, "Law", "Karate", "evening"),
    ("Priya", KESTREL, "Botany", "Gardening", "afternoon"),
    ("Felix", KESTREL, "Law", "Chess", "evening"),
    ("Hazel", "Yarrow Institute", "Finance", "Ice skating", "morning"),
    ("Omar", "Marlowe College", "Robotics", "Poker", "morning"),
)
SCENARIO = Scenario(("Name", "School", "Major", "Hobby", "Time Preference"), (ROWS, ROWS[4:5]))
ASKED = (
    f"A: Do you know Priya, who went to {WESTMERE}, studied Geology, likes Chess and prefers the "
    "morning?"
)


@pytest.fixture
def view(after):
    return lambda *lines: after(*lines, scenario=SCENARIO)


@pytest.fixture
def move(task, view):
    def made(*lines):
        seen = view(*lines)
        return task.strategy().move(seen, task.tracker().beliefs(seen, Level.BOTH), Random(0))

    return made


@pytest.fixture
def stated(task, view):
    """What Alice's last line says of her table, with the verdict on each claim."""

    def verdicts(*lines):
        seen = view(*lines)
        claims = task.reader().claims(seen, len(lines) - 1)
        facts = [c for c in claims if c.confidence >= 0.7 and c.kind in ("has", "lacks")]
        return [(c.kind, *c.values.values(), c.count, c.true_of(seen.table)) for c in facts]

    return verdicts


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("what do ur westmere ppl do for fun", {WESTMERE, "Chess", "Karate"}),
        ("which names come up most for you?", {"Priya", "Omar"}),
        ("whats the most common school u have", {WESTMERE, KESTREL}),
        ("where did ur omars go", {"Omar", WESTMERE, "Marlowe College"}),
        ("who plays chess", {"Chess", "Priya", "Felix"}),
        ("What about your Omars, what did they study?", {"Omar", "Law", "Robotics"}),
        (
            "Thanks! Could you tell me which hobbies your Kestrel friends have?",
            {KESTREL, "Gardening", "Chess"},
        ),
        ("is ur hazel morning or evening", {"Hazel", "morning"}),
        ("I have two Law majors; one prefers the afternoon and the other the evening. Does either "
         "match yours?", {"Law", "evening"}),
    ],
)  # fmt: skip
def test_its_first_sentence_answers_an_open_or_joint_question(move, stated, question, values):
    said = move("A: Hi", question).utterance
    cells = {cell for row in ROWS for cell in row}
    assert named(said.split(". ")[0], cells) == {value.casefold() for value in values}
    assert {verdict[-1] for verdict in stated("A: Hi", question, f"A: {said}")} == {True}


@pytest.mark.parametrize(
    "text",
    [
        "my westmere guys do gardening, bowling n birdwatchin",
        "I have two Geology majors; one prefers the afternoon and the other the evening. Does "
        "either match yours?",
        "Among my Kestrel friends, one enjoys Poker and another enjoys Karate. Do you have either?",
        "hazel and felix both studied botany. u?",
    ],
)
def test_values_of_different_rows_are_no_match(move, text):
    assert move("A: Hi", text).utterance.startswith("No, none of those.")


def test_it_says_so_when_the_values_it_has_are_not_one_friends(move):
    said = move("A: Hi", "do you know Felix, who went to Westmere and likes Darts?").utterance
    assert said.startswith(f"I have Felix and {WESTMERE} in different friends, and no Darts.")


@pytest.mark.parametrize(
    "text",
    ["found em", "ya", "y", "definitely", "yes she's here too", "thats my guy!", "omg yes row 7",
     "All five attributes line up with my fourth row.", "ayy she's on mine",
     "I have exactly that person in my seventh row. Is that your only Priya?",
     "Yes! I have that exact friend on my list.",
     "That's a match! I believe we've found our mutual friend."],
)  # fmt: skip
def test_a_clear_yes_is_acted_on(move, text):
    assert tuple(move(ASKED, text).action.values.values()) == PRIYA


@pytest.mark.parametrize(
    "text", ["i think so", "yeah maybe", "Sure, let me check my list.", "Got it, that helps."]
)
def test_a_doubtful_yes_is_weak_evidence_and_is_asked_back(task, view, move, text):
    made = move(ASKED, text)
    assert made.action is None
    assert len(named(made.utterance, PRIYA)) == 5
    assert made.utterance.endswith("?")
    none, weak, sure = (
        task.tracker().beliefs(view(ASKED, line), Level.FIRST).posteriors["rows"]["|".join(PRIYA)]
        for line in ("hm", text, "yes")
    )
    assert none < weak < sure


@pytest.mark.parametrize(
    "text",
    ["not sure", "ok let me think about it", "I don't want to guess yet", "grumph", "wait what",
     "Since you don't have anyone who likes Poker, let's move on.", "You mentioned Chess earlier."],
)  # fmt: skip
def test_what_says_nothing_of_the_speakers_table_is_no_evidence(task, view, text):
    rows = task.tracker().beliefs(view(ASKED, text), Level.FIRST).posteriors["rows"]
    assert list(rows.values()) == pytest.approx([1 / 6] * 6)


@pytest.mark.parametrize(
    "text", ["No, I don't have that friend.", "yeah no", "I can't find anyone matching that."]
)
def test_a_denied_row_is_not_shown_as_believed(task, view, text):
    beliefs = task.tracker().beliefs(view(ASKED, text), Level.BOTH)
    assert beliefs.posteriors["rows"]["|".join(PRIYA)] < 0.02
    for belief in (beliefs.first, beliefs.second[1]):
        assert tuple(belief.values.values()) != PRIYA
        assert all(q.words in text for one in belief.slots.values() for q in one.because)


@pytest.mark.parametrize(
    ("lines", "verdicts"),
    [
        (["A: I have 2 named Omar."], [("has", "Omar", 2, True)]),
        (["A: Three of mine play chess."], [("has", "Chess", 3, False)]),
        (["A: One of my friends plays chess."], [("has", "Chess", None, True)]),
        (["A: I have Omar, who likes Chess. Do you?"], [("has", "Omar", "Chess", None, False)]),
        (["A: I have a friend who likes Karaoke."], [("has", "Karaoke", None, False)]),
        (["A: ayy i got a lawyer fwiw"], [("has", "Law", None, True)]),
        (
            ["A: I'm afraid Omar and Chess don't appear in my table."],
            [("lacks", "Omar", None, False), ("lacks", "Chess", None, False)],
        ),
        (["A: No Karaoke here."], [("lacks", "Karaoke", None, True)]),
        (["any poker?", "A: nope"], [("lacks", "Poker", None, False)]),
        (["A: Do you know Omar, who likes Chess?"], []),
        (["A: Since you don't have Omar, let's move on."], []),
    ],
)
def test_claims_are_checked_against_the_speakers_table(stated, lines, verdicts):
    assert stated(*lines) == verdicts


@pytest.mark.parametrize(
    "text",
    [
        "oh wait my bad i DO have that priya",
        "Apologies, the friend you described previously does match my fifth row.",
    ],
)
def test_a_late_yes_is_about_the_friend_that_it_points_at(move, text):
    later = "A: Do you know Felix, from Kestrel, who studied Law, likes Chess and prefers evenings?"
    assert tuple(move(ASKED, "no", later, text).action.values.values()) == PRIYA


@pytest.mark.parametrize("text", ["not that priya", "Neither of my Priyas fits that description."])
def test_to_deny_a_friend_is_not_to_deny_a_namesake(task, view, text):
    rows = task.tracker().beliefs(view(ASKED, text), Level.FIRST).posteriors["rows"]
    assert max(rows, key=rows.get) == "|".join(ROWS[2])


def test_the_planner_says_nothing_false(task, play):
    verdicts = []
    for seed in range(25):
        state = play(task.generate(Random(seed)))[-1][0]
        for at, played in enumerate(state.history):
            seen = task.view(state, played.seat)
            claims = task.reader().claims(seen, at)
            verdicts += [claim.true_of(seen.table) for claim in claims if claim.confidence >= 0.7]
    assert verdicts.count(True) > 100
    assert False not in verdicts


def test_a_models_reading_takes_the_place_of_the_rules(task, view):
    def beliefs(text, *claims):
        seen = replace(view(), history=(Played(1, text, claims=claims),))
        return task.tracker().beliefs(seen, Level.BOTH)

    text = "ich kenne eine Eisläuferin"
    read = beliefs(text, Claim("has", {"Hobby": "Ice skating"}, confidence=0.9, words=text))
    assert read.first.values["Hobby"] == "Ice skating"
    assert [quote.words for quote in read.first.slots["Hobby"].because] == [text]
    assert beliefs("i have an omar") == task.tracker().beliefs(view(), Level.BOTH)


@pytest.mark.parametrize(
    ("column", "typed", "value"),
    [(1, "westmere", WESTMERE), (1, "kestral uni", KESTREL), (3, "iceskating", "Ice skating"),
     (4, "am", "morning"), (0, "omars", "Omar")],
)  # fmt: skip
def test_commands_and_beliefs_take_the_spellings_of_talk(view, column, typed, value):
    assert view().slots[column].read(typed) == value
    assert view().form("select").slots[column].read(typed) == value


@pytest.mark.parametrize("typed", ["Karaoke", "Roller skating", "not chess", "chess or poker"])
def test_another_value_is_not_taken_for_a_misspelling(view, typed):
    assert view().slots[3].read(typed) == typed
    with pytest.raises(IllegalMove):
        view().form("select").slots[3].read(typed)


@pytest.mark.parametrize(
    ("words", "selects"),
    [
        ("Yes, that matches one of my friends exactly. I'll go ahead and select Priya.", True),
        ("yep. picking priya", True),
        ("yes, I have a Priya", False),
        ("Yes. Before we select anyone, do you have a Greta?", False),
    ],
)
def test_a_yes_with_a_name_confirms_the_friend_only_if_it_selects(move, words, selects):
    assert bool(move(ASKED, words).action) == selects


@pytest.mark.parametrize("words", ["any gretas? or felix", "any gretas? or maybe felix"])
def test_an_afterthought_belongs_to_the_question(task, view, words):
    assert [claim.kind for claim in task.reader().claims(view(words), 0)] == ["asks", "asks"]
