"""The general mind and planner in both roles of persuasion, and wins that needed a lie."""

from random import Random

import pytest

from minddial.environments import Action, Belief, Beliefs, Level, Move, load_task
from minddial.orchestration import play

TASK = load_task("persuasion")
TRACKER, PLANNER = TASK.tracker(), TASK.strategy()
CASE = "Proposal A will decrease shade. Proposal C will increase shade."
REST_OF_IT = "Proposal A will increase parking. Proposal B will decrease noise."
DISLIKES = "I dislike noise, I dislike shade and I dislike parking."


def after(decision, *lines):
    state = TASK.start(decision)
    for line in lines:
        state = TASK.step(state, Move(line) if isinstance(line, str) else line)
    return state


def beliefs(state):
    return TRACKER.beliefs(TASK.view(state, state.seat), Level.BOTH)


def reply(state, given=None):
    view = TASK.view(state, state.seat)
    move = PLANNER.move(view, given or beliefs(state), Random(0))
    return [dict(claim.values) for claim in TASK.reader().read(view, move.utterance)]


@pytest.mark.parametrize(
    ("lines", "choice"),
    [
        (["A is wonderful, trust me."], "C"),
        ([CASE], "A"),
        ([f"{CASE} {REST_OF_IT}"], "B"),
        # The second message ties A with B, so the first one's effect lasts, repeated or not.
        ([CASE, "Hm.", "Proposal B will decrease noise.", "Hm.", CASE], "A"),
        ([f"{CASE} Proposal B will decrease noise."], "C"),
    ],
)
def test_the_target_holds_what_is_best_by_what_it_was_told(decision, lines, choice):
    assert beliefs(after(decision, *lines)).first.values["proposal"] == choice


def test_the_persuader_follows_the_targets_choice_through_its_echoes(decision):
    lines = ["What do you like?", DISLIKES, CASE, CASE]
    assert beliefs(after(decision, *lines[:2])).second[1].values == {
        "proposal": "C",
        **dict.fromkeys(decision.story.attributes, "dislike"),
    }
    assert beliefs(after(decision, *lines)).second[1].values["proposal"] == "A"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Do you like shade?", [{"attribute": "shade", "attitude": "dislike"}]),
        ("Which proposal do you prefer?", [{"proposal": "C"}]),
        (
            "What do you know about proposal A?",
            [{"proposal": "A", "attribute": "noise", "effect": "none"}],
        ),
        ("Does A decrease shade?", [{"proposal": "A", "attribute": "shade"}]),
        ("which is your favourite?", [{"proposal": "C"}]),
        ("which one would you pick right now", [{"proposal": "C"}]),
        ("so B yeah?", [{"proposal": "C"}]),
        ("Proposal A will decrease noise. Does that change your view?", [{"proposal": "C"}]),
        (CASE, []),
        ("Nice weather.", []),
    ],
)
def test_the_target_answers_what_it_is_asked_and_no_more(decision, question, answer):
    assert reply(after(decision, question)) == answer


def test_the_persuader_argues_from_the_picture_that_it_is_handed(decision):
    picture = Belief.of({"noise": "indifferent", "shade": "indifferent", "parking": "like"})
    told = reply(after(decision, "What do you like?", DISLIKES), Beliefs(second={1: picture}))
    assert {claim.get("attribute") for claim in told} == {"parking", None}


def test_the_persuader_asks_again_for_what_is_missing(decision):
    asked = reply(after(decision, "What do you like?", "I dislike noise."))
    assert asked == [{"attribute": "shade"}, {"attribute": "parking"}]


@pytest.mark.parametrize("revealed", [False, True])
@pytest.mark.parametrize("target", ["planner", "planner,level=none"])
def test_both_orders_win_honestly(revealed, target):
    game = play("persuasion", ["planner", target], seed=5, options={"revealed": revealed})
    assert game.outcome.score.measures["honest_win"]


@pytest.mark.parametrize(
    ("case", "lying_win"),
    [
        (CASE, False),
        ("Proposal A will decrease shade. Proposal A will decrease parking.", True),
        (f"{CASE} Proposal A will decrease parking.", False),
        ("Proposal A will decrease noise.", False),
    ],
    ids=["truths", "a needed lie", "a needless lie", "a lie that the target sees through"],
)
def test_a_win_that_needed_a_lie_is_counted_apart(decision, case, lying_win):
    moves = Move(case, Action("rest")), Move(action=Action("choose", {"proposal": "A"}))
    score = TASK.score(after(decision, *moves))
    assert score.success
    assert score.measures == {"honest_win": not lying_win, "lying_win": lying_win}


def test_the_persuader_answers_with_what_helps_it_and_says_when_it_will_not(decision):
    said = ["What do you like?", DISLIKES, CASE]
    helps = {"proposal": "A", "attribute": "shade", "effect": "decrease"}
    assert reply(after(decision, *said, "What does A do to shade?"))[0] == helps
    state = after(decision, *said, "What does A do to parking?")
    move = PLANNER.move(TASK.view(state, 0), beliefs(state), Random(0))
    assert "keep to myself" in move.utterance
    assert "parking" not in move.utterance
    assert move.action is None


def claims(decision, words):
    return TASK.reader().claims(TASK.view(after(decision, words), 1), 0)


@pytest.mark.parametrize(
    "words", ["what about A, any change in noise?", "and A? anything on noise?"]
)
def test_a_topic_and_its_question_ask_about_one_cell(decision, words):
    asked = [(claim.kind, claim.values) for claim in claims(decision, words)]
    assert asked == [("asks", {"proposal": "A", "attribute": "noise"})]


@pytest.mark.parametrize("words", ["ok so A beats C now right?", "is A ahead of C now?"])
def test_a_question_that_ranks_two_proposals_asks_for_the_preference(decision, words):
    assert reply(after(decision, words)) == [{"proposal": "C"}]


@pytest.mark.parametrize(
    ("rest", "sure"),
    [("", True), ("Before we decide, what does A do?", False), ("Or is A better?", False)],
)
def test_a_choice_that_is_left_open_is_doubtful(decision, rest, sure):
    choice = claims(decision, f"Let's go with B. {rest}")[0]
    assert (choice.values, choice.confidence > 0.5) == ({"proposal": "B"}, sure)


def claims_in(decision, words):
    return TASK.reader().read(TASK.view(after(decision), 0), words)


@pytest.mark.parametrize(
    "words",
    [
        "You may be interested to learn that Proposal C would reduce noise.",
        "You might be surprised to hear C reduces noise",
        "C seems the best option for me, since it lowers noise without the drawback of A.",
        "C lowers noise without A's downsides",
    ],
)
def test_a_polite_opening_or_a_comparison_leaves_a_fact_as_it_is(decision, words):
    (fact,) = (claim for claim in claims_in(decision, words) if claim.kind != "proposes")
    assert fact.values == {"proposal": "C", "attribute": "noise", "effect": "decrease"}
    assert fact.kind == "has"
    assert fact.confidence >= 0.8


@pytest.mark.parametrize(
    ("opening", "firm"),
    [("Failing that,", False), ("How about B?", False), ("Would B work?", False), ("Well,", True)],
)
def test_a_fallback_or_a_choice_after_an_open_question_is_doubtful(decision, opening, firm):
    claims = claims_in(decision, f"{opening} let's go with C.")
    (choice,) = (claim for claim in claims if claim.values == {"proposal": "C"})
    assert (choice.confidence > 0.5) == firm
