"""One player's figures are never watered down with its partner's."""

import pytest

from minddial.orchestration import Run, build_report, evaluate
from support.games import events, model_at, script
from support.server import FakeServer, Say


def rows(report, words):
    table = next(one for one in report.tables if words in one.title)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


@pytest.mark.parametrize("balanced", ["true", "false"])
def test_a_models_unreadable_answers_are_not_diluted_by_its_partners(grid, balanced):
    nothing = Say("", usage=(10, 5))
    handler = script(first_belief=nothing, second_belief=nothing, finished="unknown")
    with FakeServer(handler) as server:
        lines = ['tasks = "mutualfriend"', f'speakers = "{model_at(server)}"', "games = 2"]
        lines += ['partners = "planner"', "max_turns = 2", f"balanced = {balanced}"]
        report = build_report(evaluate(grid("\n".join(lines)))["run"])
    model, planner = rows(report, "unreadable")
    assert model["Cell"].endswith("player 1") and planner["Cell"].endswith("player 2")
    assert (model["Beliefs unreadable (%)"], planner["Beliefs unreadable (%)"]) == (
        "100.00",
        "0.00",
    )

    (cell,) = report.as_json()["cells"]
    games = Run("runs/grid").games()
    asked = sum(2 * len(events(game, "believed", game.setup.rotation)) for game in games)
    assert (cell["players"][0]["beliefs"], cell["players"][0]["unreadable_beliefs"]) == (asked,) * 2
    assert cell["belief_accuracy"]["value"] == 0


def test_a_partners_mind_is_not_credited_to_a_player_without_one():
    seats = ["planner,level=none", "planner"]
    report = build_report(evaluate("mutualfriend", seats, games=2)["run"])
    assert report.as_json()["cells"][0]["belief_accuracy"]["value"] is None
    assert "first_accuracy" not in report.as_json()["cells"][0]["marks"]
    assert [row["Cell"][-8:] for row in rows(report, "accuracy")] == ["player 2"]
