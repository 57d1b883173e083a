import json
import shutil
import tracemalloc
from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from minddial.environments import InputError
from minddial.orchestration import build_report, evaluate, game_rows
from minddial.orchestration.reports import render
from support.games import call
from support.server import Fail, FakeServer

RUN = "runs/grid"


def cells(*runs, **more):
    return {cell["cell"]: cell for cell in build_report(runs, **more).as_json()["cells"]}


def table(report, words):
    return next(one for one in report.tables if words in one.title)


def test_figures_and_intervals_are_those_worked_out_by_hand(digits):
    evaluate(digits())
    none, first = cells(RUN).values()
    exact = stats.binomtest(5, 10).proportion_ci()
    expected = {"value": 50, "low": 100 * exact.low, "high": 100 * exact.high}
    assert none["metrics"]["success"] == pytest.approx(expected)
    assert none["metrics"]["points_1"]["value"] == (0 + 2 + 4 + 6 + 8) / 10
    assert none["metrics"]["per_turn"]["value"] == 50
    assert (none["failures"], first["failures"]) == ({"picked": 5}, {})
    assert (none["belief_accuracy"]["value"], first["belief_accuracy"]["value"]) == (None, 100)
    assert table(build_report(RUN), "results").rows[1][:4] == [
        *("picker_sharp_first", "10", "0", "100.0 [69.2, 100.0]")
    ]


def test_repeats_of_a_fixed_player_leave_the_intervals_as_they_were(digits):
    evaluate(digits())
    once = cells(RUN)["digits_picker_none"]
    evaluate(digits("repeats = 4"))
    often = cells(RUN)["digits_picker_none"]
    assert (often["games"], often["scenarios"]) == (40, 10)
    for name, figure in once["metrics"].items():
        assert often["metrics"][name] == pytest.approx(figure)


def test_the_order_of_the_games_changes_nothing(digits):
    evaluate(digits("repeats = 2"))
    before, path = build_report(RUN).as_json(), Path(RUN, "games.jsonl")
    path.write_text("".join(reversed(path.read_text().splitlines(keepends=True))))
    assert build_report(RUN).as_json() == before


def test_a_cell_is_compared_with_itself_without_a_mind_or_with_the_named_baseline(digits):
    evaluate(digits())
    found = build_report(RUN).as_json()["differences"]
    won = next(one for one in found if one["metric"] == "success")
    assert (won["baseline"], won["value"], won["scenarios"]) == ("digits_picker_none", 50, 10)
    assert won["p"] == pytest.approx(stats.binomtest(5, 5).pvalue, abs=0.03)
    least = min((one for one in found if one["p"] is not None), key=lambda one: one["p"])
    tests = sum(one["p"] is not None for one in found)
    assert least["adjusted_p"] == pytest.approx(tests * least["p"])
    assert build_report(RUN, "picker_sharp_first").as_json()["differences"][0]["value"] == -50
    with pytest.raises(InputError, match="Did you mean 'picker_none'"):
        build_report(RUN, "picker_nome")


def test_each_speaker_and_partner_has_its_own_baseline(grid):
    path = grid(
        'tasks = "digits.py"\nspeakers = { a = "baseline", b = "digits.py:Picker" }\ngames = 2\n'
        'levels = ["none", "first"]\nminds = { m = "digits.py:Sharp" }\n'
        'partners = { self = "self", p = "baseline,mind=digits.py:Sharp,level=both" }'
    )
    evaluate(path)
    found = build_report(RUN).as_json()["differences"]
    assert {(one["cell"], one["baseline"]) for one in found} == {
        (f"digits_{speaker}_m_first{partner}", f"digits_{speaker}_none{partner}")
        for speaker in "ab"
        for partner in ("", "_vs-p")
    }


def test_runs_stay_apart_and_other_scenarios_are_never_paired(digits, grid):
    evaluate(digits(), out="a")
    grid(json.dumps([(n + 1) % 10 for n in range(10)]), "ten.json")
    evaluate(digits(), out="b")
    report = build_report(["a", "b", "./a/"], baseline="a/picker_none")
    results = table(report, "results")
    assert [row[:2] for row in results.rows] == [
        [f"{run}/picker_{cell}", "10"] for run in "ab" for cell in ("none", "sharp_first")
    ]
    assert any("differ in data" in note for note in results.notes)
    assert {one["run"] for one in report.as_json()["differences"]} == {"a"}
    assert "b/picker_none" in table(report, "differences").notes[-1]
    with pytest.raises(InputError, match="fits several cells"):
        build_report(["a", "b"], baseline="picker_none")


def test_another_version_of_a_task_gets_tables_of_its_own(digits):
    evaluate(digits(), games=1, out="old")
    shutil.copytree("old", "new")
    path = Path("new/run.json")
    path.write_text(path.read_text().replace('"task version": 1', '"task version": 2'))
    assert len(build_report(["old", "new"]).tasks) == 2


def test_errors_are_counted_apart_and_a_cell_may_have_no_game(grid, no_retry_waits, capsys):
    with FakeServer(Fail(400, "No such luck")) as server:
        speakers = f'["baseline", "openai:m,base_url={server.url}"]'
        evaluate(grid(f'tasks = "casino"\nlevels = "none"\ngames = 2\nspeakers = {speakers}'))
    broken = cells(RUN)["casino_m_none"]
    assert (broken["games"], broken["errors"], broken["failures"]) == (0, 2, {})
    assert broken["metrics"]["agreed"] == {"value": None, "low": None, "high": None}
    result = call(capsys, "report", RUN)
    assert result.status == 0
    assert "No such luck" in " ".join(result.out.split())


def test_a_mistyped_model_that_was_put_right_leaves_no_trace(grid, capsys):
    head = 'tasks = "casino"\nlevels = "none"\ngames = 1\n'
    with FakeServer(Fail(400)) as server:
        assert evaluate(grid(f'{head}speakers = "openai:m,base_url={server.url}"'))["errors"] == 1
    evaluate(grid(f'{head}speakers = "baseline"'))
    assert list(cells(RUN)) == ["casino_baseline_none"]


def test_levels_are_plotted_in_a_series_for_each_partner(digits):
    partner = "digits.py:Picker,mind=digits.py:Sharp,level=first"
    evaluate(digits(f'games = 2\npartners = {{ self = "self", keen = "{partner}" }}'))
    axes = build_report(RUN).plots()["digits-success-by-level"].axes[0]
    assert {bars.get_label(): len(bars.lines[0].get_xdata()) for bars in axes.containers} == {
        "picker_sharp": 2,
        "picker_sharp_vs-keen": 2,
    }


def test_a_negotiation_stands_beside_its_baselines_and_the_published_figures(capsys):
    played = evaluate("casino", games=4, out="run")
    report = build_report("run")
    (cell,) = report.as_json()["cells"]
    assert cell["metrics"]["sum_all"]["value"] == played["sum_all"]
    assert cell["metrics"]["sum_all"]["low"] < 10 + (played["sum_all"] - 10) * 0.6
    for one in (table(report, "results"), table(report, "published")):
        rows = {row[0]: dict(zip(one.columns, row, strict=True)) for row in one.rows}
        assert rows["A random complete split, accepted"]["Sum, all games"] == "36.00"
    assert rows["GPT-4 (1)"]["Agreed (%)"] == "96"
    assert "no controlled comparison" in one.notes[-1]
    assert max(map(len, render(report.tables, "text").splitlines())) <= 80

    figures = report.plots()
    assert set(figures) == {
        f"casino-{name}"
        for name in ("success-by-level", "success-by-accuracy", "agreement-by-turn", "deals")
    }
    marks = figures["casino-deals"].axes[0].collections
    drawn = {tuple(point) for some in marks for point in some.get_offsets().tolist()}
    assert drawn == {(row["score_all_1"], row["score_all_2"]) for row in game_rows("run")}
    # Both seats believe in the split that they have agreed on, though each writes it its own way.
    assert figures["casino-agreement-by-turn"].axes[0].lines[0].get_ydata()[-1] == pytest.approx(
        100
    )
    figures["casino-deals"].savefig(BytesIO(), dpi=20)


def test_a_task_of_ones_own_gets_the_plots_that_its_records_allow(digits, capsys):
    evaluate(digits())
    figures = build_report(RUN).plots()
    assert list(figures) == ["digits-success-by-level", "digits-success-by-accuracy"]
    line = figures["digits-success-by-level"].axes[0].containers[0].lines[0]
    assert line.get_xydata().tolist() == [[0, 50], [1, 100]]
    written = call(capsys, "report", RUN, "--plots", "plots", "--json").json["plots"]
    assert [Path(path).read_bytes()[1:4] for path in written] == [b"PNG", b"PDF"] * 2


def test_the_format_follows_the_files_name(digits, capsys):
    evaluate(digits())
    for name in ("r.md", "r.CSV", "r.tex", "r.json"):
        assert call(capsys, "report", RUN, "--out", name).status == 0
    assert "| picker\\_none | 10 | 0 | 50.0 [18.7, 81.3] |" in Path("r.md").read_text()
    assert "Folklore" in Path("r.tex").read_text()
    assert json.loads(Path("r.json").read_text()) == call(capsys, "report", RUN, "--json").json
    sheet = pd.read_csv("r.CSV").set_index(["table", "row", "column"]).sort_index()
    assert sheet.loc["digits: results", "picker_none", "Won (%)"].tolist() == [50, 18.7, 81.3]
    for words in ([RUN, "--out", "r.xlsx"], ["nowhere"], [RUN, "--price", "m=1"]):
        assert call(capsys, "report", *words).status == 2


def test_a_run_loads_into_pandas_with_scores_by_player(digits):
    evaluate(digits('partners = { idle = "digits.py:Picker,level=none" }'))
    games = pd.DataFrame(game_rows(RUN))
    assert games.groupby("level").size().to_dict() == {"first": 10, "none": 10}
    # The second seat always gets 1 point, and the player sits there on the odd scenarios.
    assert games.query("seat == 1").points_1.tolist() == [1] * 10
    assert games.query("seat == 0 and level == 'first'").points_1.sum() == 0 + 2 + 4 + 6 + 8


def test_a_report_holds_no_games_in_memory(digits):
    evaluate(digits(), games=1)
    path = Path(RUN, "games.jsonl")
    game = json.loads(path.read_text().splitlines()[0])
    game["outcome"]["detail"] = "x" * 20_000

    def peak(games):
        with path.open("w") as file:
            for n in range(games):
                print(json.dumps(game | {"id": str(n), "scenario": n}), file=file)
        tracemalloc.start()
        try:
            assert cells(RUN)[game["setup"]["cell"]]["scenarios"] == games
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) - peak(30) < 270 * 1000


def test_a_cell_is_compared_with_its_twin_though_only_its_mind_has_a_version():
    result = evaluate({"tasks": ["house"], "levels": ["none", "both"], "games": 2}, workers=1)
    differences = build_report(result["run"]).as_json()["differences"]
    assert {one["baseline"] for one in differences} == {"house_planner_none"}
