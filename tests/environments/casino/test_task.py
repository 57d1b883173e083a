import json
from collections import Counter
from random import Random

import pytest

from minddial.environments import IllegalMove, InputError, Move
from minddial.orchestration import score
from support.camping import (
    ACCEPT,
    CASINO,
    PATIENT,
    REJECT,
    WALK,
    after,
    campsite,
    corpus_entry,
    proposal,
    write_corpus,
)
from support.data import corpus

DEAL = [(0, "hi 🙂"), (1, "hello"), (1, "Submit-Deal", (0, 1, 3)), (0, "Accept-Deal")]


def test_an_accepted_proposal_pays_each_camper_by_its_own_priorities():
    result = CASINO.score(after(proposal(3, 1, 0), ACCEPT))
    assert result.points == (3 * 5 + 4, 3 * 5 + 2 * 4)
    assert result.measures["pareto"]


def test_the_second_seat_writes_its_own_share_first():
    assert CASINO.score(after("hi", proposal(0, 1, 3), ACCEPT)).points == (23, 19)


def test_packages_may_stay_unclaimed_but_that_is_not_pareto_optimal():
    result = CASINO.score(after(proposal("1/1", "1/1", "1/1"), ACCEPT))
    assert (result.points, result.measures["pareto"]) == ((12, 12), False)


@pytest.mark.parametrize(
    ("water", "cause"),
    [("1.5/1.5", "whole"), ("2/2", "only 3"), ("-1/4", "negative"), ("", "water")],
)
def test_an_impossible_split_is_illegal_with_its_cause(water, cause):
    with pytest.raises(IllegalMove, match=cause):
        after(proposal(water, 1, 1))


@pytest.mark.parametrize("ending", [REJECT, WALK])
def test_no_deal_gives_five_points_each(ending):
    state = after(proposal(3, 3, 3), ending)
    assert state.reason
    assert CASINO.score(state).points == (5, 5)


def test_talk_can_go_on_after_a_rejection_and_the_later_proposal_counts():
    state = after(
        proposal(3, 3, 3), REJECT, Move("Then this.", proposal(3, 1, 0)), ACCEPT, task=PATIENT
    )
    assert PATIENT.score(state).points == (19, 23)


def test_nothing_can_be_accepted_unless_the_other_has_proposed_it():
    with pytest.raises(IllegalMove, match="No formal proposal"):
        after("I take 2 water and you take the rest.", ACCEPT)
    assert "accept" not in CASINO.view(after(proposal(2, 1, 1)), 0).legal


def test_a_proposal_must_be_answered():
    with pytest.raises(IllegalMove, match="Accept it or reject it"):
        after(proposal(2, 1, 1), "Nice weather.")


def test_an_offer_that_stands_at_the_turn_limit_pays_nothing():
    state = after("a", "b", "c", "d", Move(), proposal(0, 1, 3), max_turns=4)
    assert (state.turns, state.reason) == (4, "turn_limit")
    assert CASINO.score(state).points == (5, 5)


def test_the_nash_share_is_the_product_of_gains_over_the_largest_product():
    same = campsite("water firewood food", "water firewood food")
    result = CASINO.score(after(proposal(3, 3, 0), ACCEPT, scenario=same))
    assert result.measures["nash_share"] == pytest.approx((27 - 5) * (9 - 5) / (13 * 13))


def test_rankings_are_drawn_as_in_the_corpus():
    rng = Random(0)
    pairs = [[camper.ranking for camper in CASINO.generate(rng).campers] for _ in range(4000)]
    orders = Counter(tuple(map(first.index, second)) for first, second in pairs)
    expected = {(0, 1, 2): 0.26, (0, 2, 1): 0.25}
    assert len(orders) == len(Counter(first for first, _ in pairs)) == 6
    for order, count in orders.items():
        assert count / len(pairs) == pytest.approx(expected.get(order, 0.12), abs=0.025)


@pytest.mark.parametrize("name", ["casino_train_750", "casino_valid", "casino_test"])
def test_every_score_equals_the_one_that_the_corpus_records(name):
    path = corpus(f"casino/{name}.json")
    recorded = [
        tuple(
            entry["participant_info"][f"mturk_agent_{n}"]["outcomes"]["points_scored"] for n in "12"
        )
        for entry in json.loads(path.read_text("utf-8"))
    ]
    assert [CASINO.score(CASINO.recorded(one)).points for one in CASINO.dialogues(path)] == recorded


def test_people_and_the_baselines_score_as_published_on_the_test_split():
    result = score("casino", corpus("casino/casino_test.json"))
    assert [result[name] for name in ("games", "agreed", "pareto")] == [100, 99, 69]
    assert result["sum_all"] == pytest.approx(37.83)
    chance, silent = result["baselines"].values()
    assert (chance["sum_all"], chance["pareto"]) == pytest.approx((36, 45), abs=0.5)
    assert (silent["sum_all"], silent["pareto"]) == pytest.approx((38.68, 78))


def test_a_corpus_reads_the_same_with_a_bom_and_in_other_letter_case(tmp_path):
    clean = write_corpus(tmp_path / "clean.json", corpus_entry(7, DEAL))
    saved = tmp_path / "saved.json"
    saved.write_text(
        clean.read_text().replace("Water", "WATER").replace("-Deal", "-deal"), "utf-8-sig"
    )
    (dialogue,) = CASINO.dialogues(saved)
    assert [dialogue] == CASINO.dialogues(clean)
    assert CASINO.score(CASINO.recorded(dialogue)).points == (23, 19)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (corpus_entry(7, [(0, "Accept-Deal")]), r"dialogue 7.*submitted no deal"),
        (corpus_entry(7, [(0, "Submit-Deal", (4, 0, 0))]), "Water as two whole numbers"),
        (corpus_entry(7, [(2, "hi")]), r"chat_logs\[0\].id"),
        (corpus_entry(7, DEAL, ("Water", "Water", "Food")), "each of Food, Water and Firewood"),
        ({"dialogue_id": 7}, "participant_info is missing"),
    ],
)
def test_a_broken_dialogue_is_named_with_its_fault(tmp_path, entry, cause):
    with pytest.raises(InputError, match=cause):
        CASINO.dialogues(write_corpus(tmp_path / "broken.json", entry))
