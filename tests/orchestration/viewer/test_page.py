import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from minddial.environments import Action, Belief, Beliefs, Estimate, Move, Quote
from minddial.orchestration import Run, fork, play, view
from minddial.orchestration.records.events import Believed, Called, Outcome, Refused
from support.browser import chromium
from support.games import Friends, call
from support.stories import MARKUP, believing, stored, told

pytestmark = pytest.mark.slow
SELECT = Move(action=Action("select", {"hobby": "Surfing", "name": "Jane", "location": "Outdoor"}))
SURFING = Estimate("Surfing", {"Surfing": 0.8, "Falconry": 0.2}, (Quote(0, "who surfs"),))
WON = [
    believing(0, {"hobby": None}, {"hobby": "Chess"}),
    Move("Do you know anyone who surfs?"),
    Called(seat=1, question="first_belief", model="openai:m", prompt="Line\n  two", reply="Surf"),
    Believed(seat=1, beliefs=Beliefs(Belief({"hobby": SURFING}))),
    Move("Jane does."),
    SELECT,
    SELECT,
]
LOST = [Move("Hi"), Move("Hello"), believing(0, {"hobby": "Chess"}), Move("Chess?"), Move("No")]
HOSTILE = [
    Called(seat=0, question=MARKUP, model=MARKUP, prompt=MARKUP, reply=MARKUP, reasoning=MARKUP),
    believing(0, {"hobby": MARKUP}, {"hobby": "__proto__"}),
    Refused(seat=0, reason="illegal_move", explanation=MARKUP),
    Move(MARKUP),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    task = Friends()
    games = [told(task, steps, n, "a") for n, steps in enumerate([WON, LOST, WON])]
    broken = Outcome("error", "error", 0, "The server is down.", 0)
    games += [told(task, HOSTILE, 0, MARKUP), replace(told(task, [], 1, MARKUP), outcome=broken)]
    folder = stored(tmp_path_factory.mktemp("viewed") / "run", task, games)
    view(folder, folder.parent / "page.html")
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, folder):
    """Opens a page. No test may see it fetch anything, break its policy or throw."""
    context, troubles = browser.new_context(viewport={"width": 1400, "height": 900}), []
    context.set_default_timeout(120_000)

    def visit(path=folder.parent / "page.html", place=""):
        page, address = context.new_page(), Path(path).absolute().as_uri()
        own = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(address + place)
        page.wait_for_selector("#picture svg")
        return page

    yield visit
    context.close()
    assert troubles == []


def opened(page, id):
    page.wait_for_selector(f"#game-id:has-text({json.dumps(id)})")


def listed(page):
    return page.locator("#list .id").all_text_contents()


def test_keys_slider_and_clicks_step_through_a_game(visit):
    page = visit()
    assert page.inner_text("#place") == "Turn 1 of 2"
    page.keyboard.press("ArrowRight")
    assert "Jane does." in page.inner_text("#dialogue [aria-current]")
    assert page.locator("#dialogue mark").all_text_contents() == ["who surfs"]
    assert "unknown → Surfing" in page.inner_text("#changes")
    rows = page.locator("#reading table:has-text('About Bob') tbody tr")
    assert rows.first.locator("td").all_text_contents() == [
        *("hobby", "✗ Chess", "Surfing 80% ★", "Surfing")
    ]
    page.select_option("#charted", label="Bob’s mind")
    assert page.locator("#charts li").all_text_contents() == ["Surfing ★80%", "Falconry20%"]
    page.click("#calls summary")
    assert page.locator("#calls pre").all_inner_texts() == ["Line\n  two", "Surf"]
    page.keyboard.press("End")
    assert page.inner_text("#place") == "After turn 2"
    page.fill("#slider", "0")
    assert page.inner_text("#place") == "Turn 1 of 2"
    page.click("#dialogue li >> nth=1")
    page.wait_for_url("**#game=a-0&move=2")


def test_the_saved_picture_is_the_one_that_graph_draws(visit, folder):
    def shapes(svg):
        found = (e for e in ElementTree.fromstring(svg) if not e.tag.endswith("title"))
        return [(e.tag, e.text, {k: re.sub(r"\.0$", "", v) for k, v in e.items()}) for e in found]

    page = visit(place="#game=a-0&move=2")
    with page.expect_download() as download:
        page.click("#save")
    assert shapes(download.value.path().read_bytes()) == shapes(Run(folder).game("a-0").svg(2))


def test_filters_and_keys_find_a_lost_game_and_where_it_went_wrong(visit):
    page = visit()
    page.select_option("#filter-reason", "selected")
    assert listed(page) == ["a-0", "a-2"]
    page.keyboard.press("j")
    opened(page, "a-2")
    page.select_option("#filter-reason", "")
    page.select_option("#filter-cell", "a")
    page.select_option("#filter-outcome", "lost")
    opened(page, "a-1")
    assert page.inner_text("#count") == "1 of 5 games"
    assert "went wrong at turn 3. Alice believes hobby = Chess" in page.inner_text("#flags")
    page.keyboard.press("w")
    assert page.inner_text("#place") == "Turn 3 of 4"
    page.keyboard.press("/")
    page.keyboard.type("kj")
    assert listed(page) == []


def test_markup_from_a_player_appears_as_text(visit):
    page = visit()
    page.click("#list .row >> nth=3")
    page.wait_for_selector("#dialogue .refused")
    assert page.inner_text("#dialogue .words") == MARKUP
    assert page.locator("#calls pre").all_text_contents() == [MARKUP] * 3
    assert MARKUP in page.inner_text("#changes")
    assert MARKUP in page.locator("#picture text").all_text_contents()
    assert page.locator("img[src=x]").count() == 0
    assert page.evaluate("window.ran") is None
    page.keyboard.press("ArrowDown")
    page.wait_for_selector("#outcome:has-text('The server is down.')")
    policy = page.get_attribute("meta[http-equiv]", "content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_the_results_are_the_reports(visit):
    page = visit()
    page.click("#show-results")
    # Cell a won two of its three games.
    assert "66.7" in page.inner_text("#results table >> nth=0")
    assert page.locator("#results img").first.evaluate("image => image.naturalWidth") > 0


def test_a_fork_of_six_seats_fits_a_narrow_dark_window(visit):
    play("meeting", options={"seats": 6}, max_turns=3, out="run")
    fork("run", turn=2, belief={"time": "Fri 3pm"}, repeats=1, out="forks")
    page = visit(view("forks", "forks.html", game="changed-r1")["page"])
    assert "Forked at turn 2" in page.inner_text("#flags")
    assert "set by the fork" in page.inner_text("#changes")
    assert "Difference" in page.text_content("#results")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("#theme:has-text('Light')")
    paper = page.locator("#picture rect").first.evaluate("shape => getComputedStyle(shape).fill")
    assert max(map(int, re.findall(r"\d+", paper))) < 64


def test_a_page_says_what_it_leaves_out_and_takes_from_every_cell(visit, folder, capsys):
    words = ["--games", 3, "--game", "a-2", "--out", "some.html", "--json"]
    result = call(capsys, "view", folder, *words).json
    assert result == {"page": "some.html", "games": 3, "left_out": 2, "opened": False}
    page = visit("some.html")
    assert "holds 3 of the run’s 5 games" in page.inner_text("#left-out")
    assert listed(page) == ["a-0", "a-2", f"{MARKUP}-0"]
    opened(page, "a-2")


def test_without_out_the_page_opens_and_no_code_of_the_run_is_loaded(tmp_path, monkeypatch):
    run = stored(tmp_path / "run", Friends(), [told(Friends(), WON)])
    (tmp_path / "task.py").write_text("open('loaded', 'w').close()")
    manifest = json.loads((run / "run.json").read_text())
    manifest["cells"]["mutualfriend"]["cell"] |= {"task": "task.py", "seats": ["task.py:x"] * 2}
    (run / "run.json").write_text(json.dumps(manifest))
    addresses = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("webbrowser.open", lambda address: not addresses.append(address))
    result = view(run)
    assert result["opened"] and addresses == [Path(result["page"]).as_uri()]
    assert not (tmp_path / "loaded").exists()
