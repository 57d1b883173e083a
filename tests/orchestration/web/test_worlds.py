"""The browser's seat in worlds that change."""

import asyncio
import json
from dataclasses import dataclass

import pytest
from pydantic_core import to_json

from minddial.environments import ActionForm, Perception, Score, Slot, Table, World
from minddial.orchestration import Run
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from support.browser import chromium
from support.data import ROOT
from support.pages import await_turn, button, message_box, say, tab
from support.runs import running
from support.web import Visitor, hosting, next_link, served, single_game, study_file

COMMITTEE = str(ROOT / "examples" / "committee.py")


@dataclass(frozen=True)
class Cellar(World):
    """Between Alice's moves, Bob makes `bobs_moves` of his own, and she notices none of them."""

    bobs_moves: int = 0
    name = "cellar"

    def generate(self, rng) -> int:
        return 0

    def table(self, scenario, seat):
        return Table(["thing", "place"], [["key", "unknown"]])

    def rules(self, table):
        return "Look for the key, and stop."

    def slots(self, table):
        return [Slot("key", ["box", "shelf"])]

    def actions(self, table):
        return [
            ActionForm("look", "look around", keeps_floor=True),
            ActionForm("stop", "stop the game", ends=True),
        ]

    def perceive(self, before, played, after, seat):
        if played.seat == seat and played.action and played.action.name == "look":
            return Perception("It is dark.", rows=[["key", "shelf"]], witnesses=[])
        return Perception() if played.seat == 0 else None

    def next_seat(self, state):
        last = [played.seat for played in state.history[-self.bobs_moves :]]
        return 0 if not self.bobs_moves or last == [1] * self.bobs_moves else 1

    def ending(self, state):
        return "stopped" if state.latest("stop") else None

    def score(self, state):
        return Score(True)


def with_people(loaded, play):
    async def job():
        async with single_game(loaded) as (visitors, game):
            return await play(*visitors, game)

    return asyncio.run(job())


def test_a_seats_pages_are_the_same_bytes_however_many_moves_it_missed():
    def alices_pages(bobs_moves):
        async def play(alice, bob, game):
            shown = []
            for move in ({"text": "Anybody there?"}, {}, {"action": "stop"}):
                for _ in range(bobs_moves):
                    await bob.turn()
                    await bob.click("move", text="I am in the cellar.")
                    shown.append(await alice.click())
                shown.append(await alice.turn())
                shown.append(await alice.click("move", **move))
            return list(dict.fromkeys(map(to_json, shown[bobs_moves:])))

        return with_people(LoadedCell(Cell("cellar", ("human", "human")), Cellar(bobs_moves)), play)

    assert alices_pages(0) == alices_pages(1) == alices_pages(3)
    assert len(alices_pages(0)) == 6


def test_an_action_that_keeps_the_floor_is_answered_with_the_new_table_at_once():
    async def play(alice, bob, game):
        await alice.turn()
        return (await alice.click("move", action="look")).screen

    screen = with_people(LoadedCell(Cell("cellar", ("human", "human")), Cellar()), play)
    assert screen.asked and screen.table.rows == (("key", "shelf"),)
    assert [(line.text, list(line.details)) for line in screen.lines] == [
        ("Look", ["You see: key · shelf.", "Nobody else saw it."]),
        ("It is dark.", []),
    ]


def test_a_secret_vote_shows_nothing_to_those_who_have_yet_to_vote():
    async def play(alice, bob, carol, game):
        for person in (alice, bob, carol) * 2:
            await person.turn()
            await person.click("move", text="Hello")
        before = await carol.click()
        ballot = await alice.turn()
        await alice.click("move", text="North it is", action="vote", values={"office": "north"})
        assert alice.pages[-1].screen.at > ballot.screen.at
        assert "North it is" not in to_json(await bob.turn()).decode()
        assert await carol.click() == before
        await carol.click("leave")
        return await game

    game = with_people(LoadedCell(Cell(COMMITTEE, ("human",) * 3)), play)
    assert (game.outcome.status, game.outcome.seat) == ("abandoned", 2)


def test_a_study_of_a_world_resumes_after_every_move():
    file = study_file("seed = 1", task="house", conditions={"only": "baseline"})

    async def step():
        async with hosting(file) as site:
            me = Visitor(site, "0" * 32)
            await me.click(), await me.join_and_begin()
            before = await me.turn()
            if before.stage == "playing" and before.screen.controls:
                control = before.screen.controls[0]
                row = control.rows[0] if control.rows else ["hall"] * len(control.fields)
                values = {
                    field.name: value for field, value in zip(control.fields, row, strict=True)
                }
                return before, await me.move(action=control.name, **values)
            return before, await me.move()

    steps = [asyncio.run(step())]
    while steps[-1][1].stage == "playing":
        steps.append(asyncio.run(step()))
        assert steps[-1][0] == steps[-2][1]
    assert steps[-1][1].questions and len(list(Run("run").games())) == 1


def test_a_person_who_leaves_when_a_silent_action_is_demanded_ends_the_game():
    class Strict(Cellar):
        def silences(self, view):
            return "Hush."

        def demands(self, view):
            return "Act."

    async def play(alice, bob, game):
        assert not (await alice.turn()).screen.pass_label
        await alice.click("leave")
        return await game

    game = with_people(LoadedCell(Cell("cellar", ("human", "human")), Strict()), play)
    assert (game.outcome.status, game.events) == ("abandoned", ())


@pytest.mark.slow
def test_a_whisper_reaches_one_page_and_too_many_words_stay_in_the_box():
    with (
        chromium() as browser,
        served(LoadedCell(Cell(COMMITTEE, ("human",) * 3))) as links,
        tab(browser, links[0]) as (alice, _),
        tab(browser, links[1]) as (bob, _),
        tab(browser, links[2]) as (carol, to_carol),
    ):
        await_turn(alice)
        alice.get_by_label("Bob").check()
        message_box(alice).fill("psst " * 21)
        alice.get_by_text("21 of 20 words").wait_for()
        button(alice, "Whisper").click()
        alice.get_by_text("the limit is 20").wait_for()
        assert message_box(alice).input_value() == "psst " * 21
        say(alice, "psst, vote north")
        bob.get_by_text("Alice, whispering to you").wait_for()
        await_turn(bob)
        carol.wait_for_timeout(800)
        assert len(set(to_carol)) == 1 and "psst" not in to_carol[0]
        button(bob, "Pass").click()
        await_turn(carol)
        assert "0 of 9 messages used" in carol.inner_text("main")


@pytest.mark.slow
def test_house_is_played_to_the_end_and_no_missed_move_is_in_the_traffic():
    command = ["play", "house", "--web", "--seed", "1", "--port", "0", "--out", "run", "--json"]
    with running(command) as process, chromium() as browser:
        with tab(browser, next_link(process.stderr)) as (page, traffic):
            while not page.locator(".md-over").count():
                if button(page, "Move").count():
                    page.locator(".md-form .md-pickable").first.click()
                    button(page, "Move").click()
                elif button(page, "Fetch").count():
                    for group in page.get_by_role("radiogroup").all():
                        group.get_by_role("radio").first.check()
                    button(page, "Fetch").click()
                elif button(page, "Pass").count() and button(page, "Pass").is_enabled():
                    button(page, "Pass").click()
                page.locator(".md-yours, .md-over").wait_for()
            assert "They found" in page.inner_text(".md-result")
        assert json.loads(process.communicate()[0])["status"] == "finished"

    (game,) = Run("run").games()
    bobs = [p for p in game.history if p.seat == 1 and p.action and p.action.name == "move"]
    missed = [p.action.values for p in bobs if not (p.perceived[0] and p.perceived[0].action)]
    assert 0 < len(missed) < len(bobs)
    screens = [answer["screen"] for answer in map(json.loads, traffic)]
    for move in missed:
        row = [move["thing"], move["room"]]
        assert not any(row in screen["table"]["rows"] for screen in screens)
        assert " · ".join(row) not in "".join(traffic[:-1])
    assert game.views[1].table.caption not in "".join(traffic)
    assert not any("Bob" in screen["status"] for screen in screens)
    perceived = game.views[0].after(game.history).history
    assert max(screen["at"] for screen in screens) == len(perceived)
