from dataclasses import replace

import pytest

from minddial.environments import Action, Belief, Beliefs, Estimate, Move, Quote
from minddial.orchestration.display.beliefs import why_not_likeliest
from minddial.orchestration.display.transcript import change_lines, dialogue_lines, outcome_lines
from minddial.orchestration.records.current_beliefs import IMPOSED, CurrentBeliefs
from minddial.orchestration.records.events import Believed
from support.games import FRIEND, Camp, Friends
from support.stories import told


def bob(**slots):
    return Believed(seat=1, beliefs=Beliefs(Belief(slots)))


def last_changes(*steps):
    game = told(Friends(), steps)
    current = CurrentBeliefs(game.views)
    for event in game.events:
        current(event)
    return [line.text.plain for line in change_lines(current)]


CHESS = Estimate("Chess", because=(Quote(0, "plays chess"),))
OPENING = [Move("Mine plays chess."), bob(hobby=CHESS), Move("Hm."), Move("Or surfs.")]


def test_a_change_quotes_the_new_words_behind_it():
    surfing = Estimate("Surfing", because=(*CHESS.because, Quote(2, "surfs")))
    assert last_changes(*OPENING, bob(hobby=surfing)) == [
        "↳ Bob now believes hobby = Surfing, from “surfs”"
    ]


@pytest.mark.parametrize("quote", [Quote(0, "plays chess"), Quote(2, "never said"), Quote(9, "x")])
def test_words_that_were_known_already_or_never_said_get_no_credit(quote):
    lines = last_changes(*OPENING, bob(hobby=Estimate("Surfing", because=(quote,))))
    assert lines == ["↳ Bob now believes hobby = Surfing"]


def test_one_slots_words_are_not_credited_with_anothers_change():
    assert last_changes(Move("Mine plays chess."), bob(hobby=CHESS, name=Estimate("Tom"))) == [
        "↳ Bob now believes hobby = Chess, from “plays chess”",
        "↳ Bob now believes name = Tom",
    ]


def test_a_long_quote_keeps_the_value_that_it_caused():
    words = f"{'Well, you see, ' * 9}my friend likes Falconry a lot"
    (line,) = last_changes(Move(words), bob(hobby=Estimate("Falconry", {}, (Quote(0, words),))))
    assert line.endswith("likes Falconry a lot”") and "“…" in line


def test_a_belief_that_a_fork_set_lapses_with_no_words_to_blame():
    steps = [Move("Hi"), bob(hobby=Estimate("Surfing", because=(IMPOSED,))), Move("Hm.")]
    assert last_changes(*steps[:2])[0].endswith("Surfing (set by the fork)")
    chess = replace(CHESS, because=(Quote(2, "chess"),))
    assert last_changes(*steps, Move("Or chess."), bob(hobby=chess)) == [
        "↳ Bob now believes hobby = Chess (the fork’s belief has lapsed)"
    ]


def test_a_held_value_that_is_not_the_likeliest_is_explained():
    game = told(Friends(), [Move("Surfing?")])
    hobby, chances = game.views[0].slots[0], {"Chess": 0.7, "Surfing": 0.3}
    assert why_not_likeliest(hobby, "Chess", chances, game.history) == ""
    assert why_not_likeliest(hobby, None, chances, game.history) == ""
    assert why_not_likeliest(hobby, "Surfing", {"Chess": 0.334, "Surfing": 0.326}, ()) == ""
    assert why_not_likeliest(hobby, "Surfing", chances, game.history) == (
        "Chess is likelier (70%), but has not been named in the talk."
    )


def test_a_best_outcome_below_a_players_own_score_says_why():
    greedy = Action("propose", {"water": "3/0", "firewood": "3/0", "food": "3/0"})
    game = told(Camp(), [Move("All mine.", greedy), Move("Fine.", Action("accept"))])
    assert game.outcome.score.points[0] == 36
    assert "can score more" in dict(outcome_lines(game.outcome, "AB"))["Best possible"]
    lost = told(Friends(), [Move("Hi")]).outcome
    assert dict(outcome_lines(lost, "AB"))["Best possible"] == lost.score.best


def test_a_hidden_selection_is_not_called_silence():
    select = Action("select", dict(zip(("hobby", "name", "location"), FRIEND, strict=True)))
    game = told(Friends(), [Move("Hi"), Move(action=select)])
    line = dialogue_lines(game.views[0].after(game.history))[-1].text.plain
    assert line.startswith("Bob moved without a message.") and "Surfing" not in line
