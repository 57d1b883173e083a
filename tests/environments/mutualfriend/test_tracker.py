import json
from math import log
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.environments import Beliefs, Level
from minddial.orchestration.cli import main
from support.data import corpus

OMAR = "Omar|Glenrock State University|Swimming|evening"
PRIYA = "Priya|Kestrel University|Chess|morning"
OTHER_PRIYA = "Priya|University of Port Ellis|Ice skating|evening"


@pytest.fixture
def believe(task, after):
    return lambda *lines: task.tracker().beliefs(after(*lines), Level.BOTH)


@pytest.fixture
def rows(believe):
    return lambda *lines: believe(*lines).posteriors["rows"]


def test_before_any_talk_all_rows_are_alike_and_nothing_is_named(believe):
    beliefs = believe()
    assert list(beliefs.posteriors["rows"].values()) == pytest.approx([1 / 6] * 6)
    assert {*beliefs.first.values.values(), *beliefs.second[1].values.values()} == {None}


def test_a_level_gets_its_own_orders_and_no_others(task, after):
    view = after("i have an omar")
    none, first, second, both = (task.tracker().beliefs(view, level) for level in Level)
    assert none == Beliefs()
    assert first == Beliefs(both.first, posteriors=both.posteriors)
    assert second == Beliefs(second=both.second)


def test_stronger_words_make_a_row_likelier(rows):
    lines = ("no swimmers", "hi", "i have a swimmer", "most of mine swim", "omar gsu swimming pm")
    chances = [rows(line)[OMAR] for line in lines]
    assert chances == sorted(set(chances))


def test_a_seats_own_words_are_no_evidence_to_it(rows):
    assert rows("A: All of mine like Swimming.") == rows()


def test_a_count_weighs_rows_by_bayes_rule(rows):
    # Five of Bob's six prefer the morning, against one in three by chance. That is odds of 10
    # for each of Alice's morning rows, less a little for slips.
    chances = rows("5 prefer mornings")
    assert 7 < chances[PRIYA] / chances[OMAR] < 10


def test_denying_a_combination_spares_rows_that_share_part_of_it(rows):
    chances = rows("A: Do you have Priya, who likes Chess?", "no")
    assert chances[PRIYA] < chances[OTHER_PRIYA] / 10
    assert chances[OTHER_PRIYA] == pytest.approx(chances[OMAR])


@pytest.mark.parametrize("lines", [("my priya skates",), ("A: Any Priya?", "yes", "she skates")])
def test_describing_the_only_priya_counts_against_other_priyas(rows, lines):
    chances = rows(*lines)
    assert chances[PRIYA] < chances[OMAR] < chances[OTHER_PRIYA]


def test_a_correction_leaves_no_trace_of_the_slip(rows):
    assert rows("most like mornings", "sorry, evenings") == pytest.approx(
        rows("most like evenings")
    )


def test_it_recovers_from_a_false_denial(believe):
    denied = ("A: Any Omar?", "no")
    assert believe(*denied).first.values["Name"] is None
    later = believe(*denied, "do you have omar gsu swimming evening?")
    assert later.posteriors["rows"][OMAR] > 0.8
    assert later.first.values["Name"] == "Omar"


def test_it_recovers_from_a_false_yes(rows):
    yes = ("A: Do you know Priya, who went to Kestrel, likes Chess and prefers morning?", "yes")
    assert rows(*yes)[PRIYA] > 0.7
    assert rows(*yes, "sorry, no priya from kestrel after all")[PRIYA] < 0.2


def test_the_partner_is_taken_to_believe_a_value_that_this_seat_lacks_until_told(believe):
    untold = believe("i have 2 jennifers")
    assert (untold.first.values["Name"], untold.second[1].values["Name"]) == (None, "Jennifer")
    assert believe("i have 2 jennifers", "A: no").second[1].values["Name"] is None


def test_a_change_quotes_the_words_that_caused_it(believe):
    beliefs = believe("hello", "A: Any Chess?", "hmm, none of mine. nice day though")
    for belief in (beliefs.first, beliefs.second[1]):
        assert [(q.move, q.words) for q in belief.slots["Hobby"].because] == [(2, "none of mine")]


PIECES = (
    "no yes not but or , . ? - * / sorry wait i have all except 2 my she likes both priya omar "
    "chess swimming am evening kestrel zumba of Port first nvm İ ½ 🙂 👍"
)
TALK = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=8).map(" ".join)


@given(st.lists(st.tuples(st.sampled_from(["A: ", ""]), TALK | st.text(min_size=1)), max_size=6))
def test_whatever_is_said_every_change_quotes_that_utterance(task, after, turns):
    lines, before = [], task.tracker().beliefs(after(), Level.BOTH)
    for move, (speaker, text) in enumerate(turns):
        lines.append(speaker + text)
        now = task.tracker().beliefs(after(*lines), Level.BOTH)
        assert sum(now.posteriors["rows"].values()) == pytest.approx(1)
        for old, new in ((before.first, now.first), (before.second[1], now.second[1])):
            for name, estimate in new.slots.items():
                was = old.slots[name]
                assert sum(estimate.probabilities.values()) < 1.001
                if (estimate.value, estimate.probabilities) != (was.value, was.probabilities):
                    assert estimate.because
                    assert all(q.move == move and q.words in text for q in estimate.because)
        before = now


def test_in_play_the_posterior_beats_a_uniform_guess_and_is_not_overconfident(task, play):
    gains, stated, right = [], [], []
    for seed in range(30):
        for state, beliefs in play(task.generate(Random(seed)))[1:-1]:
            chances = beliefs.posteriors["rows"]
            truth = chances["|".join(state.scenario.friend)]
            gains.append(log(truth * len(chances)))
            stated.append(max(chances.values()))
            right.append(truth == stated[-1])
    assert sum(gains) / len(gains) > 0.5
    assert sum(right) > 0.9 * sum(stated)


def test_the_beliefs_command_writes_a_line_for_each_seat_after_each_utterance(tmp_path):
    path, out = corpus("mutualfriend/train_first5.json"), tmp_path / "beliefs.jsonl"
    assert main(["beliefs", "mutualfriend", str(path), "--mind", "bayes", "--out", str(out)]) == 0
    records = json.loads(path.read_text())
    lines = [json.loads(line) for line in out.read_text().splitlines()]
    assert [(line["dialogue"], line["turn"], line["seat"]) for line in lines] == [
        (record["uuid"], turn + 1, seat)
        for record in records
        for turn in range(sum(event["action"] == "message" for event in record["events"]))
        for seat in (0, 1)
    ]
    # The first dialogue ends on "agri science", "camoing and evening" and "yup!".
    selected = next(e["data"] for e in records[0]["events"] if e["action"] == "select")
    for line in [line for line in lines if line["dialogue"] == records[0]["uuid"]][-2:]:
        assert line["first"] == line["second"] == selected
