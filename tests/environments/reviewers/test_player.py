"""The general mind and planner, with the hooks of reviewer matching."""

from random import Random

import pytest

from minddial.environments import Action, Belief, Beliefs, Level, Move, load_task
from minddial.environments.reviewers.scenario import PAPERS, REVIEWERS, Chair, Conference
from minddial.orchestration import play

TASK = load_task("reviewers")
TRACKER, PLANNER = TASK.tracker(), TASK.strategy()
DIAGONAL = dict(zip(PAPERS, REVIEWERS, strict=True))


def grid(value):
    return tuple(tuple(value(reviewer, paper) for paper in range(8)) for reviewer in range(8))


def heard(*moves):
    """Seat 1 sees that the last six reviewers suit their own papers only, and knows no more."""
    chairs = Chair(grid(lambda r, p: int(r < 2)), 3.0), Chair(grid(lambda r, p: int(r >= 2)), 7.0)
    state = TASK.start(Conference(grid(lambda r, p: 90 if r == p else 10), chairs))
    for move in moves:
        state = TASK.step(state, Move(move) if isinstance(move, str) else move)
    return TASK.view(state, 1)


def reply(view, beliefs=None):
    return PLANNER.move(view, beliefs or TRACKER.beliefs(view, Level.BOTH), Random(0))


@pytest.mark.parametrize(
    "words",
    [
        "Ava is dark green for Electra",
        "ava on electra",
        "Let's put Ava on Electra.",
        "Is Ava good for Electra?",
        "Ava is terrible for BLEU",
        "ava electra 450, ava bleu 60",
    ],
)
def test_the_other_chairs_words_settle_the_open_papers(words):
    belief = TRACKER.beliefs(heard(words), Level.FIRST).first
    assert belief.values == DIAGONAL | {"Electra": "Ava Li", "BLEU": "Daniel Nguyen"}


def test_its_own_table_outweighs_what_it_is_told():
    belief = TRACKER.beliefs(heard("Noah is excellent for GloVe."), Level.FIRST).first
    assert belief.values["GloVe"] == "Sofia Patel"


@pytest.mark.parametrize("question", ["What do you have for SWAG?", "who is best for swag?"])
def test_it_answers_first_and_still_rates_three_pairs_at_most(question):
    view = heard(question)
    claims = TASK.reader().read(view, reply(view).utterance)
    ratings = [claim for claim in claims if claim.kind == "rates"]
    assert (ratings[0].values, ratings[0].grade) == (
        {"reviewer": "Noah Wilson", "paper": "SWAG"},
        1,
    )
    assert len(ratings) == 3


def test_it_accepts_a_good_matching_and_rejects_a_bad_one_with_its_reasons():
    assert reply(heard(Move("Here.", Action("propose", DIAGONAL)))).action.name == "accept"
    swapped = DIAGONAL | {"QuAC": "Noah Wilson", "SWAG": "Ethan Smith"}
    move = reply(heard(Move("Here.", Action("propose", swapped))))
    assert move.action.name == "reject"
    assert "QuAC" in move.utterance or "SWAG" in move.utterance


@pytest.mark.parametrize(
    "belief", [None, Belief(unreadable=True), Belief.of(dict.fromkeys(PAPERS, "Ava Li"))]
)
def test_it_proposes_a_whole_matching_from_any_belief(belief):
    move = reply(heard(*["Hello."] * 7), Beliefs(belief))
    assert sorted(move.action.values.values()) == sorted(REVIEWERS)


@pytest.mark.parametrize("max_turns", [1, 2, 3, None])
def test_self_play_agrees_within_any_turn_limit(max_turns):
    game = play("reviewers", seed=3, max_turns=max_turns)
    assert game.outcome.reason == "agreed"


def test_it_asks_a_silent_chair_and_answers_before_it_proposes():
    assert reply(heard("Hello.")).utterance.endswith("?")
    assert reply(heard(*["Hello."] * 6, "What do you have for SWAG?")).action is None


def test_it_proposes_when_invited_and_grants_a_wish_that_costs_little():
    move = reply(heard("Please put Ava on Electra. Go ahead and propose."))
    assert move.action.values["Electra"] == "Ava Li"


def test_it_says_why_it_cannot_grant_a_costly_wish():
    move = reply(heard("Put Noah on QuAC and Ethan on SWAG. Now send me a proposal."))
    assert move.action.values["SWAG"] == "Noah Wilson"
    assert move.utterance.startswith("I could not fit in all")
    assert "Noah Wilson" in move.utterance


def test_it_gives_every_question_one_answer_before_any_gets_two():
    view = heard("What do you have for QuAC and SWAG?")
    claims = TASK.reader().read(view, reply(view).utterance)
    assert [claim.values["paper"] for claim in claims[:2]] == ["QuAC", "SWAG"]


def read(words, kind, *before):
    view = heard(*before, words)
    return [c for c in TASK.reader().claims(view, len(view.history) - 1) if c.kind == kind]


@pytest.mark.parametrize(
    "words",
    [
        "I would avoid giving LLaMA to Noah Wilson.",
        "I'd advise against putting Noah on LLaMA",
        "It would be a mistake to assign Noah to LLaMA",
    ],
)
def test_a_warning_against_a_pair_refuses_it(words):
    assert [claim.values for claim in read(words, "refuses")] == [{"LLaMA": "Noah Wilson"}]
    assert not read(words, "proposes")


def test_a_whole_matching_in_bare_pairs_is_an_offer():
    words = ", ".join(f"{name.split()[0]} {paper}".lower() for paper, name in DIAGONAL.items())
    assert [claim.values for claim in read(f"so {words}. sound good?", "proposes")] == [DIAGONAL]


def test_a_swap_may_run_on_into_its_reason():
    (first, ann), (second, ben), *_ = DIAGONAL.items()
    offer = "hi", Move("", Action("propose", DIAGONAL))
    words = Move(f"nah swap {ann} and {ben}, {ann} is way better on {second}", Action("reject"))
    assert [c.values for c in read(words, "proposes", *offer)] == [{first: ben, second: ann}]


@pytest.mark.parametrize(
    "words",
    [
        "daniel's only good for glue, trash at everything else",
        "Daniel is great on GLUE but poor at all the others",
        "daniel is bad at everything except glue",
    ],
)
def test_one_reviewer_can_be_rated_on_all_other_papers(words):
    poor = {claim.values["paper"] for claim in read(words, "rates") if claim.grade < 0.5}
    assert poor == set(PAPERS) - {"GLUE"}


@pytest.mark.parametrize(
    ("question", "about"), [("anything else good?", {}), ("anyone better?", {"paper": "RoBERTa"})]
)
def test_anything_else_leaves_the_last_paper(question, about):
    assert [claim.values for claim in read(f"ethan roberta. {question}", "asks")] == [about]


def test_a_greeting_comes_before_the_verdict_on_a_wish():
    words = reply(heard("hey! Let's put Ava on Electra.")).utterance
    assert words.startswith(("Hi! I can fit that in.", "Hello! I can fit that in."))
