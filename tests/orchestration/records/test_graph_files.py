import json
import re
from xml.etree import ElementTree

import networkx as nx
import pytest

from minddial.environments import Move
from minddial.orchestration import play
from support.games import Camp, Friends, call
from support.stories import MARKUP, believing, stored, told

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = f"{MARKUP}\x1b[2J\x00\u202e雪"
PRINTABLE = f"{MARKUP}\ufffd[2J\ufffd\ufffd雪"


@pytest.fixture
def hostile(tmp_path):
    steps = [believing(0, {"hobby": "Chess"}, {"hobby": HOSTILE}), Move(HOSTILE), Move("Eh?")]
    return stored(tmp_path / "run", Friends(), [told(Friends(), steps)])


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def test_node_link_json_keeps_every_character(hostile, capsys):
    printed = call(capsys, "graph", hostile, "--turn", 1).out
    graph = nx.node_link_graph(json.loads(printed), edges="edges")
    assert graph.nodes["utterance:0"]["label"] == HOSTILE
    assert [e["kind"] for e in graph["belief:0:0"]["belief:0:1"].values()] == ["conflicts"]
    assert "\x1b" not in printed


def test_graphml_holds_the_same_graph_with_an_id_for_each_edge(hostile, capsys, tmp_path):
    data = call(capsys, "graph", hostile, "--turn", 1, "--out", "g.GraphML", "--json").json
    graph = nx.read_graphml(tmp_path / "g.GraphML")
    assert (len(graph), len(graph.edges)) == (len(data["nodes"]), len(data["edges"]))
    assert graph.nodes["utterance:0"]["label"] == PRINTABLE
    ids = [edge.get("id") for edge in ElementTree.parse("g.GraphML").iterfind(".//{*}edge")]
    assert len(set(ids)) == len(data["edges"])


def test_no_value_breaks_out_of_its_quotes_in_dot(hostile, capsys):
    data = call(capsys, "graph", hostile, "--turn", 1, "--json").json
    lines = call(capsys, "graph", hostile, "--turn", 1, "--format", "dot").out.splitlines()
    string = r'"(?:[^"\\]|\\["\\])*"'
    statement = rf"  {string}( -> {string})? \[\w+={string}(, \w+={string})*\];"
    assert all(re.fullmatch(statement, line) for line in lines[2:-1])
    assert len(lines[2:-1]) == len(data["nodes"]) + len(data["edges"])
    assert any(r"&amp;lt;\"\\N" in line for line in lines)


def test_markup_is_text_in_the_svg(hostile, capsys):
    svg = call(capsys, "graph", hostile, "--turn", 1, "--format", "svg").out
    assert PRINTABLE in texts(svg)
    tags = {element.tag.removeprefix(SVG) for element in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "title", "rect", "circle", "path", "text"}


def test_one_split_written_from_both_sides_is_drawn_as_agreement():
    steps = [
        believing(0, {"water": "2/1", "food": "3/0"}, {"water": "2/1", "food": "3/0"}),
        Move("I want water."),
        believing(1, {"water": "1/2", "food": "3/0"}),
        Move("So do I."),
    ]
    drawn = texts(told(Camp(), steps).svg(2))
    assert drawn.count("Alice 2 · Bob 1") == 3
    assert drawn.count("Alice 0 · Bob 3") == 1
    assert {"1 of 2 read right", "1 of 3 shared"} <= set(drawn)


def test_agreement_and_conflict_differ_with_no_colour():
    def outlines(picture):
        game = told(Friends(), [believing(0, {"name": "Tom"}, {"name": picture}), Move("Hi")])
        paths = ElementTree.fromstring(game.svg()).iter(f"{SVG}path")
        return [(path.get("d"), path.get("stroke-dasharray")) for path in paths]

    assert outlines("TOM") == outlines("Tom") != outlines("Jane")


@pytest.mark.parametrize(("task", "options"), [("casino", {}), ("meeting", {"seats": 6})])
def test_the_layout_holds_still_and_no_two_nodes_overlap(task, options):
    game = play(task, options=options, max_turns=7)
    seats, slots = len(game.views), len(game.views[0].slots)

    def nodes(turn):
        root = ElementTree.fromstring(game.svg(turn))
        pills = (r for r in root.iter(f"{SVG}rect") if r.get("height") == "24" and r.get("stroke"))
        return root.get("viewBox"), [[float(r.get(n)) for n in ("x", "y", "width")] for r in pills]

    frame, pills = nodes(1)
    assert all(nodes(turn) == (frame, pills) for turn in range(2, game.outcome.turns + 1))
    assert len(pills) == seats * seats * slots
    width, height = map(float, frame.split()[2:])
    for number, (x, y, w) in enumerate(pills):
        assert x + w < width and y + 24 < height
        assert all(abs(y - b) >= 24 or abs(x - a) >= w for a, b, _ in pills[:number])


def test_on_a_grid_graph_says_which_game_it_took(tmp_path, capsys):
    games = [told(Friends(), [Move("Hi")], 1, cell) for cell in "ab"]
    run = stored(tmp_path / "run", Friends(), games)
    assert "Took the game a-1" in call(capsys, "graph", run, "--game", 1).err
    assert call(capsys, "graph", run, "--game", "b-1").err == ""


@pytest.mark.parametrize(
    ("words", "message"),
    [(["--turn", 3, "--format", "svg"], "Choose from 1 to 2"), (["--out", "g.png"], "--format")],
)
def test_a_missing_turn_or_format_is_explained(hostile, capsys, words, message):
    result = call(capsys, "graph", hostile, *words)
    assert result.status == 2
    assert message in result.err
