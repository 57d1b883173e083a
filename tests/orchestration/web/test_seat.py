import asyncio
import re
from dataclasses import dataclass

import pytest
from pydantic_core import to_json

from minddial.environments import Action, ActionForm, InputError, Slot
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from minddial.orchestration.web.game import with_person
from support.data import ROOT
from support.games import ALICES, CAMPERS, Camp, Friends
from support.web import Visitor, single_game

WHODUNIT = str(ROOT / "examples" / "whodunit.py")


def people(task):
    return LoadedCell(Cell(task.name, ("human", "human")), task)


def in_game(loaded, play):
    async def job():
        async with single_game(loaded) as (visitors, game):
            return await play(*visitors, game)

    return asyncio.run(job())


@pytest.mark.parametrize("task", ["casino", "mutualfriend", "dealornodeal", "meeting", WHODUNIT])
def test_any_task_can_be_finished_with_its_controls_alone(task):
    async def play(me, game):
        while (page := await me.turn()).stage == "playing":
            control = next(c for c in page.screen.controls if not c.quits)
            row = control.rows[0] if control.rows else [b.choices[-1].value for b in control.fields]
            values = {field.name: value for field, value in zip(control.fields, row, strict=True)}
            text = "Here is my move." * page.screen.may_speak
            assert not (await me.move(text, control.name, **values)).screen.notice
        return await game

    game = in_game(with_person(Cell(task, max_turns=6)), play)
    assert game.outcome.status == "finished"
    assert any(played.action for played in game.history if played.seat == 0)


def test_a_split_is_shown_from_each_side_with_that_sides_own_points():
    async def play(alice, bob, game):
        form = (await alice.turn()).screen.controls[0]
        await alice.click(
            "move", action="propose", values={"water": "3/0", "firewood": "1/2", "food": "0/3"}
        )
        offer = (await bob.turn()).screen
        return form, offer, await bob.move(action="accept"), await alice.turn()

    form, offer, bobs, alices = in_game(people(Camp()), play)
    points = {field.name: [choice.points for choice in field.choices] for field in form.fields}
    assert points == {"water": [0, 5, 10, 15], "firewood": [0, 4, 8, 12], "food": [0, 3, 6, 9]}
    assert offer.lines[-1].details == [
        "You get firewood × 2, food × 3.",
        "Alice gets water × 3, firewood × 1.",
        "That is 23 points for you.",
    ]
    assert [control.name for control in offer.controls] == ["accept", "reject", "walk"]
    assert not offer.may_talk
    assert alices.paragraphs[0] == "You scored 19 points."
    assert bobs.paragraphs[0] == "You scored 23 points."


def test_a_seat_is_sent_neither_the_others_table_nor_its_selection():
    async def play(alice, bob, game):
        await alice.turn()
        selection = dict(zip(("hobby", "name", "location"), ALICES[1], strict=True))
        await alice.click("move", text="Hello", action="select", values=selection)
        await bob.turn()
        await bob.click("move", text="Hi")
        await alice.turn()
        return to_json(alice.pages).decode(), to_json(bob.pages).decode()

    alices, bobs = in_game(people(Friends()), play)
    assert "Chess · Tom · Indoor" in alices and "Zebedee" in bobs
    assert "Zebedee" not in alices and "Falconry" not in alices
    assert "Chess" not in bobs and "Tom" not in bobs and "Select" not in bobs


def test_a_persons_own_mind_is_shown_and_the_partners_is_not():
    async def play(me, game):
        return (await me.move("I need water most.")).screen.beliefs, to_json(me.pages).decode()

    beliefs, _ = in_game(LoadedCell(Cell("casino", ("human,mind=bayes",)), Camp()), play)
    assert [line.partition(":")[0] for line in beliefs] == ["You believe", "You think Bob believes"]
    beliefs, sent = in_game(LoadedCell(Cell("casino", ("human",)), Camp()), play)
    assert not beliefs and "believe" not in sent and CAMPERS[1].reasons[2] not in sent


def test_slips_stale_clicks_and_strangers_change_nothing():
    async def play(alice, bob, game):
        await alice.turn(), await bob.click()
        await bob.click("move", text="Out of turn")
        assert (await Visitor(alice.site).click("move", text="Stranger")).stage == "closed"
        assert "at most 200" in (await alice.click("move", text="x" * 201)).screen.notice
        assert "none to accept" in (await alice.click("move", action="accept")).screen.notice
        await alice.click("move", text="/quit")
        await bob.turn()
        await bob.click("move", text="Once")
        await alice.turn()
        await alice.click("move", text="/quit", at=0)
        await alice.click("leave")
        return await game, await bob.turn()

    game, bobs = in_game(people(Camp()), play)
    assert [played.utterance for played in game.history] == ["/quit", "Once"]
    assert (game.outcome.status, game.outcome.seat) == ("abandoned", 0)
    assert bobs.paragraphs == ["Alice left it, so it has no result."]


def test_the_last_move_is_silent_and_may_be_passed():
    async def play(me, game):
        last = (await me.move("Hello")).screen
        return last, await me.move()

    last, end = in_game(LoadedCell(Cell("mutualfriend", ("human",), max_turns=2), Friends()), play)
    assert last.asked and not last.may_speak
    assert end.paragraphs[0] == "The turns ran out."


def test_a_value_that_no_command_could_spell_reaches_the_referee_whole():
    @dataclass(frozen=True)
    class Odd(Friends):
        def actions(self, table):
            return [*super().actions(table), ActionForm("note", "note", [Slot("w", open=True)])]

    async def play(alice, bob, game):
        assert (await alice.turn()).screen.controls[1].fields[0].kind == "text"
        await alice.click("move", action="note", values={"w": "a|b /select 1"})
        await bob.turn()
        await bob.click("leave")
        return await game

    assert in_game(people(Odd()), play).history[0].action == Action("note", {"w": "a|b /select 1"})


def test_the_person_takes_the_first_free_seat():
    assert with_person(Cell("meeting", ("baseline",))).cell.seats == (
        "baseline",
        "human",
        "planner",
    )
    with pytest.raises(InputError, match="--seat human"):
        with_person(Cell("casino", ("planner", "planner")))


def test_a_sparse_matrix_is_shown_as_a_grid_with_every_figure_in_its_place():
    async def play(me, game):
        return (await me.turn()).screen

    loaded = with_person(Cell("reviewers"))
    screen = in_game(loaded, play)
    papers = screen.table.columns[1:]
    cells = {
        (reviewer, paper, figure)
        for reviewer, *figures in screen.table.rows
        for paper, figure in zip(papers, figures, strict=True)
        if figure
    }
    assert cells == set(loaded.task.table(loaded.scenario(0), 0).rows)
    assert screen.controls[0].grid == screen.table and len(papers) == len(screen.table.rows) == 8


def test_a_person_who_was_talked_round_is_not_congratulated():
    async def play(persuader, target, game):
        goal = re.search(r"chooses proposal (\w)", (await persuader.turn()).screen.rules)[1]
        await persuader.click("move", action="rest")
        return await target.move(action="choose", proposal=goal), await game

    page, game = in_game(LoadedCell(Cell("persuasion", ("human", "human"))), play)
    assert game.outcome.score.success and page.heading == "The game ended in success"
