import csv
import json
import signal
from io import StringIO

import pytest

from minddial.orchestration import Run, StudyReport
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from support.browser import chromium
from support.pages import button, say, tab
from support.runs import running
from support.web import next_link, served, study_file

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=document.title='hit'><b>hi</b> **a** ${1+1} {{value}}"


def test_two_people_find_their_friend_by_clicking_and_markup_stays_text():
    loaded = LoadedCell(Cell("mutualfriend", seed=5))
    tables = [view.table.rows for view in loaded.ready_game(loaded.setup(0)).state.openings]
    (friend,) = set(tables[0]) & set(tables[1])
    words = ["play", "mutualfriend", "--web", "--agent", "human", "--seed", "5", "--port", "0"]
    with running([*words, "--out", "run", "--json"]) as process, chromium() as browser:
        links = [next_link(process.stderr), next_link(process.stderr)]
        with tab(browser, links[0]) as (alice, to_alice), tab(browser, links[1]) as (bob, to_bob):
            say(alice, MARKUP)
            assert bob.locator(".md-bubble").inner_text() == MARKUP
            assert bob.locator(".md-log img, .md-log b").count() == 0 and bob.title() != "hit"
            bob.locator(".md-pickable").nth(tables[1].index(friend)).click()
            button(bob, "Select").click()
            alice.get_by_text("Bob moved without a message.").wait_for()
            alice.locator(".md-pickable").nth(tables[0].index(friend)).click()
            button(alice, "Select").click()
            for page in (alice, bob):
                page.get_by_text("The game ended in success").wait_for()
        assert json.loads(process.communicate()[0])["score"]["success"] is True
        assert process.returncode == 0
    for traffic, (own, other) in ((to_alice, tables), (to_bob, tables[::-1])):
        sent = "".join(traffic)
        secret = {cell for row in other for cell in row} - {cell for row in own for cell in row}
        assert secret and not [cell for cell in secret if f'"{cell}"' in sent]
        assert all(f'"{cell}"' in sent for row in own for cell in row)


def test_a_whole_study_with_a_reload_and_no_secret_in_its_traffic():
    file = study_file("seed = 987654321", "reply_seconds = 0", 'title = "<i>Camp</i>"')
    words = ["study", str(file), "--out", "run", "--port", "0"]
    with running(words) as process, chromium() as browser:
        with tab(browser, next_link(process.stdout)) as (page, traffic):
            assert button(page, "Continue").is_disabled()
            assert page.locator("h1").inner_text() == "<i>Camp</i>"
            page.get_by_role("checkbox").check()
            button(page, "Continue").click()
            for number, ratings in ((1, ["0", "7", "10"]), (2, ["3", "4", "5"])):
                button(page, f"Start game {number} of 2").click()
                if number == 1:
                    say(page, "Hello there")
                    page.locator(".md-yours").wait_for()
                    page.reload()
                    page.get_by_text("Hello there").wait_for()
                    button(page, "Walk away").click()
                else:
                    for item in ("water", "firewood", "food"):
                        assert button(page, "Propose").is_disabled()
                        page.get_by_label(f"Your {item}").get_by_label("1").check()
                    assert page.locator("output").inner_text() == str(5 + 4 + 3)
                    button(page, "Propose").click()
                    page.get_by_text("You scored 12 points.").wait_for()
                button(page, "Send my ratings").wait_for()
                assert page.locator(".md-question :checked").count() == 0
                for question, rating in zip(
                    page.locator(".md-question").all(), ratings, strict=True
                ):
                    assert button(page, "Send my ratings").is_disabled()
                    question.get_by_label(rating, exact=True).check()
                button(page, "Send my ratings").click()
            code = page.locator(".md-code").inner_text()
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert process.returncode == 0 and "1 joined, and 1 finished" in out
    assert err.splitlines() == [
        "A participant joined: 1 so far.",
        "A participant finished: 1 so far.",
    ]

    rows = list(csv.DictReader(StringIO(StudyReport("run").as_csv())))
    stored = [[row[n] for n in ("code", "skilful", "satisfied", "enjoyment")] for row in rows]
    assert stored == [[code, "0", "7", "10"], [code, "3", "4", "5"]]
    sent, games = "".join(traffic), list(Run("run").games())
    known = " ".join(played.utterance for game in games for played in game.history)
    own = [reason for game in games for reason in game.views[0].table.column("reason")]
    theirs = [reason for game in games for reason in game.views[1].table.column("reason")]
    secrets = [reason for reason in theirs if reason not in known and reason not in own]
    assert secrets and all(reason in sent for reason in own)
    secrets += ["zebra", "walrus", "planner", "987654321", "probabilities", rows[0]["participant"]]
    assert not [secret for secret in secrets if secret in sent]


def test_a_listed_value_is_picked_by_keyboard_on_a_narrow_screen():
    loaded = LoadedCell(Cell("meeting", ("human",)))
    with served(loaded) as (link,), chromium() as browser, tab(browser, link) as (page, _):
        page.set_viewport_size({"width": 360, "height": 700})
        page.locator(".md-yours").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_role("radio").first.focus()
        for key in ("ArrowRight", "Tab", "Enter"):
            page.keyboard.press(key)
        free = loaded.task.start(loaded.scenario(0)).openings[0].form("select").slots[0].values
        assert free[1] in page.locator(".md-action.md-own").inner_text()


def test_a_matching_is_picked_in_a_grid_and_a_refused_one_stays_to_be_mended():
    with (
        served(LoadedCell(Cell("reviewers", ("human", "human")))) as links,
        chromium() as browser,
        tab(browser, links[0]) as (alice, _),
        tab(browser, links[1]) as (bob, _),
    ):
        cells = alice.locator(".md-grid").get_by_role("radio")
        for row, column in [*zip(range(7), range(7), strict=True), (0, 7)]:
            cells.nth(8 * row + column).check()
        button(alice, "Propose").click()
        alice.locator(".md-notice").wait_for()
        cells.last.check()
        button(alice, "Propose").click()
        bob.get_by_text("SWAG: Noah Wilson").wait_for()
        button(bob, "Accept").click()
        alice.get_by_text("The matching is worth").wait_for()


def test_persuasion_is_played_to_the_end_behind_a_password(monkeypatch):
    monkeypatch.setenv("MINDDIAL_PASSWORD", "a long phrase")
    login = {"username": "anybody", "password": "a long phrase"}
    with (
        served(LoadedCell(Cell("persuasion", ("human",)))) as (link,),
        chromium() as browser,
        browser.new_page(http_credentials=login) as page,
    ):
        page.set_default_timeout(120_000)
        page.goto(link)
        say(page, "Which attributes do you like?")
        button(page, "Rest").click()
        assert "chose proposal" in page.inner_text(".md-result section")
