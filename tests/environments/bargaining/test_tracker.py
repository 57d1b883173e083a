import json
from dataclasses import replace

import pytest

from minddial.environments import Belief, Beliefs, Level, Played
from minddial.environments.bargaining.task.grading import grade_deal, grade_priorities
from minddial.orchestration import beliefs
from minddial.orchestration.cli import main
from support.camping import CASINO, corpus_entry, heard, proposal, write_corpus
from support.data import corpus

OFFER = "me: How about I get 3 water and 1 firewood, and you get the rest?"


def believe(*lines, level=Level.BOTH):
    return CASINO.tracker().beliefs(heard(*lines), level)


def likeliest(*lines):
    priorities = believe(*lines).posteriors["priorities"]
    return max(priorities, key=priorities.get)


def split(belief):
    return " ".join(value or "?" for value in belief.values.values())


def test_before_any_talk_the_partner_is_likely_to_share_this_seats_top_item():
    held = believe()
    assert held.posteriors["priorities"]["water>firewood>food"] == pytest.approx(0.26)
    assert held.posteriors["priorities"]["water>food>firewood"] == pytest.approx(0.25)
    assert split(held.second[1]) == "? ? ?"


def test_priorities_add_up_over_several_utterances():
    assert likeliest("food is what we need most", "hm", "dont need wood") == "food>water>firewood"


def test_a_need_is_read_from_its_reason_alone():
    def firewood_on_top(text):
        priorities = believe(text).posteriors["priorities"]
        return sum(p for ranking, p in priorities.items() if ranking.startswith("firewood"))

    assert firewood_on_top("It gets so cold at night") > firewood_on_top("It gets so late at night")


def test_this_seats_own_words_say_nothing_of_the_partner():
    assert believe("me: I need food most").posteriors == believe().posteriors


def test_a_correction_outweighs_what_it_corrects():
    lines = "food is my top priority", "i really need food", "oops i meant wood is my top priority"
    assert likeliest(*lines).startswith("firewood")


def test_the_partners_demand_is_its_belief_and_not_this_seats():
    held = believe("i take all the water and all the wood, u get the food")
    assert split(held.second[1]) == "0/3 0/3 3/0"
    assert split(held.first) != split(held.second[1])


def test_a_yes_brings_both_beliefs_to_the_offer():
    held = believe(OFFER, "ok deal")
    assert split(held.first) == split(held.second[1]) == "3/0 1/2 0/3"


def test_a_partial_change_keeps_the_rest_of_the_offer():
    assert split(believe(OFFER, "i need 1 water too").second[1]) == "2/1 1/2 0/3"


def test_an_offer_that_is_quoted_to_refuse_it_is_not_the_partners():
    held = believe("I want 2 water and 2 food", OFFER, "you get 3 water? no way")
    assert held.second[1].values["water"] == "1/2"


@pytest.mark.parametrize("level", Level)
def test_a_level_gets_only_its_own_beliefs(level):
    held = believe("i need food most", level=level)
    assert (held.first is not None) == level.has_first
    assert bool(held.second) == bool(held.posteriors) == level.has_second


def test_a_change_quotes_the_words_about_that_item():
    water, _, food = (
        believe("Hi there. I'd take 2 waters. You can have all the food").second[1].slots.values()
    )
    assert [quote.words for quote in water.because] == ["I'd take 2 waters"]
    assert [quote.words for quote in food.because] == ["You can have all the food"]


def test_every_change_of_belief_in_real_dialogues_quotes_the_move_that_caused_it():
    tracker, changes = CASINO.tracker(), 0
    for dialogue in CASINO.dialogues(corpus("casino/casino_valid.json"))[:10]:
        view, before = CASINO.view(CASINO.recorded(dialogue), 0), None
        for moves in range(len(view.history) + 1):
            held = tracker.beliefs(replace(view, history=view.history[:moves]), Level.BOTH)
            now = [*held.first.slots.values(), *held.second[1].slots.values()]
            for old, new in zip(before or now, now, strict=True):
                if old.value != new.value:
                    (quote,), changes = new.because, changes + 1
                    said = view.history[moves - 1].utterance
                    assert quote.move == moves - 1
                    assert quote.words in said and bool(quote.words) == bool(said)
            before = now
    assert changes > 50


def test_spoiling_a_belief_does_not_spoil_the_next_one():
    tracker, view = CASINO.tracker(), heard("i want 2 water")
    tracker.beliefs(view, Level.BOTH).first.slots["water"].probabilities.clear()
    assert tracker.beliefs(view, Level.BOTH) == CASINO.tracker().beliefs(view, Level.BOTH)


def test_priorities_are_marked_after_the_first_five_utterances_with_falling_weights():
    right, wrong = ({"priorities": {name: 1.0}} for name in ("a>b>c", "a>c>b"))
    held = [[Beliefs(), Beliefs(posteriors=p)] for p in (wrong, right, right, right, right, wrong)]
    marks = grade_priorities([Played(0, "hi")] * 6, held, ["a>b>c", "c>b>a"])
    assert marks["priority_exact"] == (100 * (4 + 3 + 2 + 1), 15)
    assert marks["priority_top"] == (100 * 15, 15)
    assert marks["priority_brier"] == pytest.approx((5 * 2 / 6, 15))


@pytest.mark.parametrize(("food", "mark"), [("3/0", 100), ("2/1", 0), (None, 0)])
def test_a_deal_is_read_only_if_all_three_items_are_right(food, mark):
    second = Belief.of({"water": "0/3", "firewood": "2/1", "food": food})
    history = [Played(0, "hi"), Played(0, action=proposal(3, 1, 0))]
    marks = grade_deal(history, [[Beliefs(), Beliefs(second={0: second})]], "propose")
    assert marks == {"deal_reading": (mark, 1)}


def test_the_beliefs_command_writes_a_line_for_each_seat_after_each_utterance(tmp_path):
    talk = [(1, "3 food and 1 wood for me, rest for u"), (0, "ok"), (0, "Walk-Away")]
    path, out = write_corpus(tmp_path / "c.json", corpus_entry(7, talk)), tmp_path / "b.jsonl"
    assert main(["beliefs", "casino", str(path), "--mind", "bayes", "--out", str(out)]) == 0
    lines = [json.loads(line) for line in out.read_text().splitlines()]
    places = [(line["dialogue"], line["turn"], line["seat"]) for line in lines]
    assert places == [(7, 1, 0), (7, 1, 1), (7, 2, 0), (7, 2, 1)]
    assert (
        lines[2]["first"]
        == lines[2]["second"]
        == {"water": "3/0", "firewood": "2/1", "food": "0/3"}
    )
    assert (
        lines[3]["first"]
        == lines[3]["second"]
        == {"water": "0/3", "firewood": "1/2", "food": "3/0"}
    )
    assert len(lines[0]["priorities"]) == 6
    assert sum(lines[0]["priorities"].values()) == pytest.approx(1)


def test_the_mind_reads_people_far_better_than_chance():
    marks = beliefs("casino", corpus("casino/casino_valid.json"))["marks"]
    # A guess from this seat's own ranking is exact in 26%, and the commonest split is 8% of deals.
    assert marks["priority_exact"] > 38
    assert marks["deal_reading"] >= 60
