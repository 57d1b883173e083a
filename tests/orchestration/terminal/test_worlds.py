"""Changing worlds in the terminal: all of it for a watcher, and a seat's part for a person."""

import io
import re

import pytest
from rich.console import Console

from minddial.environments import Move
from minddial.orchestration import play
from minddial.orchestration.terminal.keyboard import Keyboard
from minddial.orchestration.terminal.live import LiveView
from minddial.orchestration.terminal.plain import PlainScreen
from support.worlds import hiding, put

WHISPER = Move("It is in the box.", to=(1,))


def printed(draw, width=100):
    console = Console(file=io.StringIO(), width=width, height=24, markup=False)
    draw(console)
    return console.file.getvalue()


def test_a_watcher_is_told_who_perceived_what_and_whose_belief_is_false():
    game = play(hiding(put("box"), carol=WHISPER))
    lines = printed(lambda console: list(map(PlainScreen(console), game.stream()))).splitlines()
    expected = [
        "» Bob acts. hide: box (seen by Carol, not by Alice)",
        "! Alice last saw key = basket, which is now false.",
        "! Bob thinks that Alice wrongly believes key = basket, not box.",
        "2  Carol (whispered to Bob): It is in the box.",
        "Alice believes: basket (false on key)",
        "» Alice acts. look: basket (chosen at the same time, seen by Bob and Carol)",
    ]
    assert [line.strip() for line in lines if line.strip() in expected] == expected


def test_the_live_view_sets_the_truth_of_the_moment_beside_the_beliefs():
    started, *events = play(hiding(put("box"))).stream()

    def row(count):
        text = printed(lambda c: c.print(LiveView(c, started).after(events[:count])))
        return re.findall(r"│ key +(.*?) *│", text)[-1].split(), text

    assert row(1)[0] == ["basket"] * 4
    # Bob has moved it, and his mind has yet to think again.
    assert row(2)[0] == ["box*", "✗", "basket", "(box)", "box"]
    assert row(len(events))[1].count("≠ Alice: basket") == 2


@pytest.fixture(params=["piped", "terminal"])
def screen_of(request, monkeypatch, capsys):
    """Gives all that Alice's screen showed while the game went on."""

    def screen_of(task, *typed):
        lines = iter(typed)

        async def line(self, prompt):
            print(prompt)
            return next(lines, None)

        monkeypatch.setattr(Keyboard, "line", line)
        if request.param == "terminal":
            monkeypatch.setattr("sys.stdin.isatty", lambda: True)
            monkeypatch.delenv("NO_COLOR", raising=False)
            for name, value in (("TTY_COMPATIBLE", "1"), ("TERM", "xterm"), ("COLUMNS", "120")):
                monkeypatch.setenv(name, value)
        screen_of.game = play(task, ["human", "planner", "planner"])
        shown = capsys.readouterr().out
        assert ("\x1b[2J" in shown) == (request.param == "terminal")
        return shown

    return screen_of


def test_moves_that_a_person_missed_leave_no_trace_on_the_screen(screen_of):
    quiet = screen_of(hiding(carol=Move()), "Hello")
    busy = screen_of(hiding(put("box"), put("drawer"), carol=WHISPER), "Hello")
    assert quiet == busy
    assert "The game was left after 2 turns" in busy


def test_a_person_sees_a_changed_table_the_witnesses_and_the_limits(screen_of):
    shown = screen_of(hiding(put("drawer", "show"), carol=Move("Psst.", to=(0,))), "Hello")
    assert re.search(r"key\W[^\n]*drawer", shown)
    for words in ("seen by Carol too", "whispered to Alice", "up to 6 words", "/whisper", "/pass"):
        assert words in shown


def test_a_whisper_with_a_refused_command_is_kept_as_a_whisper(screen_of):
    screen_of(hiding(), "/whisper Bob my secret /show attic", "/show box", "/pass")
    (played,) = (p for p in screen_of.game.history if p.utterance == "my secret")
    assert played.to == (1,)


def test_a_long_table_of_pairs_is_drawn_as_a_grid():
    started, *_ = play("reviewers", ["baseline"] * 2, max_turns=1).stream()
    text = printed(lambda console: console.print(LiveView(console, started).opening()), width=80)
    heading, *rows = (line for line in text.split("╭")[1].splitlines()[2:-1])
    for reviewer, paper, affinity in started.views[0].table.rows:
        end = heading.index(paper) + len(paper)
        assert next(row for row in rows if reviewer in row)[:end].endswith(f" {affinity}")


@pytest.mark.parametrize(("task", "options"), [("reviewers", {}), ("house", {"seats": 3})])
def test_on_a_short_screen_the_live_view_keeps_room_for_the_dialogue(task, options):
    started, *events = play(
        task, ["baseline,mind=mentions"] * 2, options=options, max_turns=2
    ).stream()

    def draw(console):
        live_view = LiveView(console, started)
        live_view.after(events[:-1])
        console.print(live_view.minds(live=True))

    assert 8 < printed(draw, width=80).count("\n") < 20
