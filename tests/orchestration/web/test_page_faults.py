"""What a page must withstand: reloads, silence, idleness, phones and a server that stops."""

import json
import signal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from minddial.orchestration import Run
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from minddial.orchestration.study.folder import read_participants
from support.browser import chromium
from support.games import Camp
from support.pages import (
    PHONE,
    await_turn,
    button,
    consent_and_start,
    fits_the_window,
    message_box,
    rate,
    say,
    tab,
)
from support.runs import running
from support.web import next_link, served, served_study, study_file

pytestmark = pytest.mark.slow
FOUR_COLUMNS = 13
"""A seed whose first game of MutualFriend has four columns of long values."""
ONE_GAME = {"only": "planner"}


@pytest.fixture
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def recruiter():
    """The address of a recruiting site. `/frame?LINK` shows that link in a frame."""

    class Recruiter(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            frame = f'<iframe src="{query}" width=900 height=700></iframe>'
            self.wfile.write((frame if path == "/frame" else "<p>Paid</p>").encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Recruiter) as server:
        Thread(target=server.serve_forever, args=(0.05,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def two_campers():
    return LoadedCell(Cell("casino", ("human", "human")), Camp())


def choose_split(page, **shares):
    for item, share in shares.items():
        page.get_by_label(f"Your {item}").get_by_label(str(share)).check()


def test_a_reload_keeps_the_unsent_message_the_split_and_the_ratings(browser):
    with served_study(study_file("reply_seconds = 0")) as link, tab(browser, link) as (page, _):
        consent_and_start(page)
        message_box(page).fill("Half a thou")
        choose_split(page, water=1, firewood=1, food=1)
        page.reload()
        await_turn(page)
        assert message_box(page).input_value() == "Half a thou"
        assert page.locator("output").inner_text() == str(5 + 4 + 3)
        assert button(page, "Propose").is_enabled()
        button(page, "Walk away").click()
        rate(page, 0, 7)
        page.reload()
        assert button(page, "Send my ratings").is_disabled()
        page.locator(".md-question").last.get_by_label("10", exact=True).check()
        button(page, "Send my ratings").click()
        button(page, "Start game 2").click()
        await_turn(page)
        assert message_box(page).input_value() == "" and not page.locator(":checked").count()
    (participant,) = read_participants(Path("run"))
    assert list(participant.games[0].ratings.values()) == [0, 7, 10]


def test_a_reload_keeps_the_picked_row_and_not_a_message_that_was_sent(browser):
    with (
        served(LoadedCell(Cell("mutualfriend", ("human",)))) as (link,),
        tab(browser, link) as (page, _),
    ):
        page.locator(".md-pickable").nth(2).click()
        picked = page.locator(".md-picked").inner_text()
        say(page, "Hello there")
        page.reload()
        await_turn(page)
        assert page.locator(".md-pickable").nth(2).get_by_role("radio").is_checked()
        assert page.locator(".md-picked").inner_text() == picked
        assert message_box(page).input_value() == ""


def test_a_request_without_an_answer_times_out_says_so_and_is_sent_again(browser):
    held = []

    def hold_the_first_move(route):
        if held or route.request.post_data_json["do"] != "move":
            route.continue_()
        else:
            held.append(route)

    with served(LoadedCell(Cell("casino", ("human",)))) as (link,), tab(browser, link) as (page, _):
        await_turn(page)
        page.route("**/click", hold_the_first_move)
        message_box(page).fill("Anybody there?")
        button(page, "Send").click()
        assert page.locator(".md-status").inner_text() == "Sending…"
        page.get_by_text("The server is not answering").wait_for()
        await_turn(page)
        assert page.locator(".md-own .md-bubble").all_inner_texts() == ["Anybody there?"]
        assert page.locator(".md-offline").is_hidden() and message_box(page).input_value() == ""
        held[0].abort()


def test_an_expiry_is_announced_and_typing_holds_it_off(browser):
    with served_study(study_file("idle_minutes = 0.07")) as link, tab(browser, link) as (page, _):
        consent_and_start(page)
        page.get_by_text("This game expires").wait_for()
        message_box(page).press_sequentially("let me think", delay=450)
        assert page.locator(".md-yours").is_visible()
        page.get_by_text("This game has expired").wait_for()
        assert page.locator(".md-expiry").is_hidden()


def test_a_refused_action_keeps_the_words_that_went_with_it(browser):
    class Fair(Camp):
        def objects(self, view, action):
            return "Leave some water." if action.values.get("water") == "3/0" else None

    with (
        served(LoadedCell(Cell("casino", ("human", "human")), Fair())) as (link, _),
        tab(browser, link) as (page, _),
    ):
        message_box(page).fill("I am thirsty")
        choose_split(page, water=3, firewood=0, food=0)
        button(page, "Propose").click()
        page.get_by_text("Leave some water.").wait_for()
        assert message_box(page).input_value() == "I am thirsty"
        choose_split(page, water=2)
        button(page, "Propose").click()
        page.locator(".md-own.md-words").get_by_text("I am thirsty").wait_for()


def test_a_final_rejection_asks_first_and_the_best_outcome_is_explained(browser):
    with served(two_campers()) as links, tab(browser, links[0]) as (alice, _):
        with browser.new_page() as bob:
            bob.goto(links[1])
            choose_split(alice, water=3, firewood=3, food=3)
            button(alice, "Propose").click()
            asked = []
            bob.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
            button(bob, "Reject").click()
            button(bob, "Accept").click()
            alice.get_by_text("You scored 36 points.").wait_for()
        assert len(asked) == 1 and "reject" in asked[0]
        best = alice.locator(".md-result p").last.inner_text()
        assert best.startswith("Best possible") and "together" in best


def test_a_waiting_player_can_leave(browser):
    with (
        served(two_campers()) as links,
        tab(browser, links[0]) as (alice, _),
        tab(browser, links[1]) as (bob, _),
    ):
        bob.get_by_text("Waiting for Alice").wait_for()
        button(bob, "Leave the game").click()
        bob.get_by_text("You left it").wait_for()
        alice.get_by_text("Bob left it").wait_for()


@pytest.mark.parametrize(
    ("stop", "words"),
    [(signal.SIGINT, "It was stopped on the server"), (signal.SIGKILL, "server has stopped")],
)
def test_every_open_page_says_that_the_game_was_stopped(browser, stop, words):
    command = ["play", "casino", "--web", "--agent", "human", "--port", "0", "--out", "run"]
    with running([*command, "--json"]) as process:
        first, second = next_link(process.stderr), next_link(process.stderr)
        with (
            tab(browser, first) as (alice, _),
            tab(browser, first) as (alice_again, _),
            tab(browser, second) as (bob, _),
        ):
            for page in (alice, alice_again, bob):
                page.get_by_text("Chat with").wait_for()
            process.send_signal(stop)
            for page in (alice, alice_again, bob):
                page.get_by_text(words).wait_for()
                assert "carry on" not in page.inner_text("main")
                assert "Your turn" not in page.inner_text("main")
        out = process.communicate()[0]
    if stop == signal.SIGINT:
        assert json.loads(out)["status"] == "abandoned"
        assert [game.outcome.seat for game in Run("run").unfinished()] == [None]


@pytest.mark.parametrize("task", ["mutualfriend", "casino", "reviewers"])
def test_on_a_phone_the_tables_fit_and_the_page_follows_the_chat(browser, task):
    with (
        served(LoadedCell(Cell(task, ("human",), seed=FOUR_COLUMNS))) as (link,),
        tab(browser, link, PHONE) as (page, _),
    ):
        for text in ("Hello!", "How are you?"):
            say(page, text)
            page.evaluate("scrollTo(0, 0)")
            await_turn(page)
        assert fits_the_window(page)
        assert task != "mutualfriend" or page.locator(".md-knowledge th").count() == 4
        assert not page.locator(".md-broken").count()
        for part in (page.locator(".md-line").last, message_box(page)):
            box = part.bounding_box()
            assert box["y"] >= 0 and box["y"] + box["height"] <= PHONE["height"]


def test_a_recruit_goes_on_in_another_browser_and_is_sent_back_at_the_end(browser, recruiter):
    file = study_file(
        'participant_parameter = "PID"',
        f'completion_url = "{recruiter}/done?cc={{code}}&who={{recruit}}"',
        conditions=ONE_GAME,
    )
    with served_study(file) as link:
        with tab(browser, link) as (page, _):
            page.get_by_text("does not say who you are").wait_for()
            page.goto(f"{link}?PID=5f3a&SESSION=private")
            consent_and_start(page)
            button(page, "Walk away").click()
            button(page, "Send my ratings").wait_for()
        with browser.new_page() as page:
            page.goto(f"{link}?PID=5f3a")
            rate(page, 1, 2, 3)
            button(page, "Send my ratings").click()
            page.get_by_text("Paid").wait_for()
            (participant,) = read_participants(Path("run"))
            assert page.url == f"{recruiter}/done?cc={participant.code}&who=5f3a"
    assert not any("private" in path.read_text() for path in Path("run").rglob("p*.json"))


@pytest.mark.parametrize("listed", [True, False])
def test_only_a_listed_site_may_frame_the_study(browser, recruiter, listed):
    origin = recruiter if listed else "https://*.example.org"
    with (
        served_study(study_file(f'frame_origins = ["{origin}"]')) as link,
        browser.new_page() as page,
    ):
        page.goto(f"{recruiter}/frame?{link}")
        frame = page.frames[1]
        if listed:
            consent_and_start(frame)
        assert frame.locator(".md-chat").count() == listed
