import json
import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from minddial.environments import Action, Belief, Beliefs, Estimate, Move, Quote
from minddial.orchestration import Run, fork, play, view
from minddial.orchestration.records.events import Believed, Called, CheckedClaim, Outcome, Refused
from support.browser import chromium
from support.games import Friends, call
from support.stories import MARKUP, believing, stored, told
from support.worlds import hiding, put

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
    context.set_default_timeout(60_000)

    def visit(path=folder.parent / "page.html", place="", ready="#picture svg"):
        page, address = context.new_page(), Path(path).absolute().as_uri()
        own = (address, "data:", "blob:")
        page.on("request", lambda sent: sent.url.startswith(own) or troubles.append(sent.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(address + place)
        page.wait_for_selector(ready)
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
        *("hobby", "✗ Chess", "Surfing 80%\xa0★", "Surfing")
    ]
    page.select_option("#charted", label="Bob’s mind")
    assert page.locator("#charts li").all_text_contents() == ["Surfing\xa0★80%", "Falconry20%"]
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
    for move, side in ((1, False), (2, True)):  # Bob's panel is the right-hand one.
        page.fill("#slider", str(move - 1))
        assert page.evaluate("document.getElementById('picture').scrollLeft > 200") is side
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


def test_a_link_to_a_game_or_move_that_the_page_lacks_says_so(visit):
    page = visit(place="#game=a-7", ready="#no-game")
    assert "no game “a-7”" in page.inner_text("#no-game")
    assert page.is_hidden("#game") and page.url.endswith("#game=a-7")
    page.evaluate("location.hash = 'game=a-1&move=40'")
    opened(page, "a-1")
    assert "no move 40" in page.inner_text("#no-game")


def test_keys_work_after_a_menu_and_an_empty_filter_shows_no_game(visit):
    page = visit()
    page.focus("#filter-outcome")
    page.select_option("#filter-outcome", "lost")
    opened(page, "a-1")
    page.keyboard.press("w")
    assert page.input_value("#filter-outcome") == "lost"
    assert page.inner_text("#place") == "Turn 3 of 4"
    page.select_option("#filter-reason", "selected")
    assert page.is_hidden("#game") and "No game fits" in page.inner_text("#no-game")
    page.select_option("#filter-outcome", "")
    opened(page, "a-0")
    assert page.is_hidden("#no-game")


def test_a_failed_call_is_shown_as_a_failure(visit):
    page = visit()
    page.click("#list .row >> nth=4")
    page.wait_for_selector("#calls:has-text('This move failed')")
    assert "The server is down." in page.inner_text("#calls")


def test_results_have_a_link_contents_sorting_and_a_best_cell(visit):
    page = visit(place="#results", ready="#results table")

    def cells():
        return page.locator("#results-1 tbody td:first-child").all_text_contents()[:2]

    assert cells() == ["a ★", MARKUP]
    links = page.locator("#contents a").all()
    assert len(links) == page.locator("#results h2").count()
    for link in links:
        section = link.get_attribute("href").replace("=", "-")
        assert page.inner_text(f"{section} h2").endswith(link.inner_text())
    assert page.locator("#contents b").count() == 1  # The task is named once.
    page.click("#results-1 th:has-text('Errors') button")
    assert cells() == [MARKUP, "a ★"]
    page.click("#contents a:has-text('Plots')")
    page.reload()
    assert page.is_visible("#results-2") and page.url.endswith("#results=2")
    page.click("#show-games")
    opened(page, "a-0")


def test_the_theme_is_remembered(visit):
    visit().click("#theme")
    assert visit().inner_text("#theme") == "Light"


def test_a_forks_page_opens_on_the_change_with_the_original_and_one_way_to_write_shares(visit):
    original = play("casino", out="run").outcome.score.summary
    fork("run", turn=3, who="Bob", belief={"food": "3/0"}, repeats=1, out="forks")
    page = visit(view("forks", "forks.html")["page"])
    opened(page, "changed-r1")
    assert "Bob believes food = Alice 0 · Bob 3" in page.inner_text("#flags")
    assert original in page.inner_text("#outcome")
    assert not re.search(
        r"\d/\d|\d to Bob", page.text_content("#results") + page.inner_text("#game")
    )


def test_the_picture_fits_its_text_in_a_wider_font(visit):
    play("casino", out="run")
    page = visit(view("run", "run.html")["page"], "#move=4")
    boxes = page.evaluate(
        """() => {
        const picture = document.querySelector("#picture svg");
        picture.setAttribute("font-family", "DejaVu Sans");
        return [...picture.querySelectorAll("text")].map((text) => text.getBBox()).map(
          ({ x, y, width, height }) => [x, x + width, y + height / 2]);
        }"""
    )
    width = int(page.get_attribute("#picture svg", "width"))
    assert all(right <= width - 14 for _, right, _ in boxes)
    for (a, b, y), (c, d, other) in combinations(boxes, 2):
        assert abs(y - other) > 8 or b <= c or d <= a
    assert "opacity" not in Run("run").game().svg(4)  # Some converters to PDF ignore it.


def test_a_changing_world_shows_the_truth_tables_and_witnesses_of_each_move(visit):
    play(hiding(put("box"), carol=Move("In the box.", to=(1,))), out="run")
    page = visit(view("run", "run.html")["page"])

    def places():
        return page.locator("#tables td:last-child").all_text_contents()

    assert "key: basket" in page.text_content("#picture") and places() == ["basket"] * 3
    assert "seen by Carol, not by Alice" in page.inner_text("#dialogue [aria-current]")
    assert "went wrong at move 1" in page.inner_text("#flags")
    page.keyboard.press("End")
    assert "key: box" in page.text_content("#picture") and places() == ["basket", "box", "box"]
    assert page.locator("#reading td:has(.false)").all_text_contents() == ["basketfalse"]
    assert "whispered to Bob" in page.inner_text("#dialogue")


def test_a_false_statement_is_marked(visit, tmp_path):
    game = told(Friends(), [Move("Hi"), Move("I know Jane, and I have no surfer.")])
    claims = (
        CheckedClaim("has", {"name": "Jane"}, "I know Jane", True),
        CheckedClaim("lacks", {"hobby": "Surfing"}, "I have no surfer", False),
    )
    game = replace(game, events=(game.events[0], replace(game.events[1], claims=claims)))
    page = visit(view(stored(tmp_path / "run", Friends(), [game]), "run.html")["page"], "#move=2")
    assert page.locator("#dialogue .words .untrue").all_text_contents() == ["I have no surfer"]
    assert "False statement at turn 2" in page.inner_text("#flags")
    assert "Untrue: “I have no surfer”" in page.text_content("#picture")
