import csv
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from minddial.orchestration import Run, StudyReport
from minddial.orchestration.study.estimates import Scale, estimate, paired
from minddial.orchestration.study.rows import task_measures
from support.data import ROOT
from support.games import call

# Three scripts finished. Their ratings of skill were 2, 3 and 4 without a mind, and 6, 5 and 7
# with one. A fourth gave 10 with a mind, let its next game expire, and is in its spare one.
SAMPLE = ROOT / "tests" / "samples" / "study-v1"


@pytest.fixture
def study():
    return shutil.copytree(SAMPLE, Path("study"))


def by_participant(values):
    return dict(enumerate(values))


def test_the_paired_test_gives_the_known_result_for_students_sleep_data():
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    gap = paired(by_participant(second), by_participant(first), Scale.OPEN)
    assert (gap.value, gap.p) == pytest.approx((1.58, 0.002833), rel=1e-3)
    assert gap.interval == pytest.approx((0.7001, 2.4599), abs=1e-4)


def test_a_few_equal_answers_do_not_look_certain():
    wins, losses = by_participant([100] * 4), by_participant([0] * 4)
    assert paired(wins, losses, Scale.PERCENT).p == pytest.approx(2 / 2**4)
    assert paired(by_participant([6, 7]), by_participant([5, 6]), Scale.RATING).p > 0.05
    low, high = estimate(by_participant([7, 7, 7]), Scale.RATING).interval
    assert 0 <= low < 7 < high <= 10


def test_means_count_every_rating_and_differences_only_pairs(capsys):
    found = call(capsys, "report", SAMPLE, "--json").json
    assert (found["participants"], found["completed"]) == (4, 3)
    assert found["conditions"]["with-mind"]["skilful"]["value"] == 7
    assert found["conditions"]["with-mind"]["success"]["value"] == 50
    assert found["conditions"]["without-mind"]["points"]["value"] == 5
    gap = found["differences"][0]
    assert (gap["measure"], gap["value"], gap["participants"]) == ("skilful", 3, 3)
    # The differences are 4, 2 and 3, so t is the root of 27, on two degrees of freedom.
    assert gap["p"] == pytest.approx(1 - (27 / 29) ** 0.5) and gap["adjusted_p"] > gap["p"]
    turned = call(capsys, "report", SAMPLE, "--json", "--baseline", "with-mind").json
    assert turned["differences"][0]["value"] == -3
    text = call(capsys, "report", SAMPLE).out
    assert "scripts, not people" in text and "Expired" in text and "4 joined" in text


def test_the_csv_has_a_line_for_each_game_and_no_formula(capsys):
    assert call(capsys, "report", SAMPLE, "--out", "ratings.csv").status == 0
    rows = list(csv.DictReader(Path("ratings.csv").read_text().splitlines()))
    assert [row["status"] for row in rows] == ["rated"] * 7 + ["expired", "playing"]
    assert [row["skilful"] for row in rows] == ["2", "6", "5", "3", "4", "7", "10", "", ""]
    assert [row["code"] for row in rows] == ["'=DONE"] * 6 + [""] * 3
    assert (rows[1]["success"], rows[1]["points"]) == ("1", "12")
    assert Run(SAMPLE).game(rows[1]["game"]).outcome.reason == "agreed"


def test_a_participant_whose_file_is_removed_leaves_the_report(capsys, study):
    for path in (study / "participants").iterdir():
        path.unlink()
    found = call(capsys, "report", study, "--json").json
    assert found["conditions"]["with-mind"]["success"] is None and not found["differences"]


def test_a_copied_participant_is_not_counted_twice(capsys, study):
    path = next((study / "participants").iterdir())
    shutil.copy(path, path.with_stem(f"{path.stem} copy"))
    result = call(capsys, "report", study)
    assert result.status == 2 and "is a copy" in result.err


@pytest.mark.parametrize("pattern", ["study.json", "participants/*"])
def test_a_newer_format_is_refused(capsys, study, pattern):
    next(study.glob(pattern)).write_text('{"format": 2}')
    result = call(capsys, "report", study)
    assert result.status == 2 and "Upgrade" in result.err


@pytest.mark.parametrize("pattern", ["study.json", "participants/*"])
def test_a_report_never_replaces_a_file_of_the_study(capsys, study, pattern):
    path = next(study.glob(pattern))
    before = path.read_bytes()
    assert call(capsys, "report", study, "--out", path).status == 2
    assert path.read_bytes() == before


def test_the_viewer_shows_the_studys_own_tables(capsys):
    assert call(capsys, "view", SAMPLE, "--out", "page.html").status == 0
    page = Path("page.html").read_text(encoding="utf-8")
    tables = call(capsys, "report", SAMPLE, "--json").json["tables"]
    assert all(entry in page for row in tables[0]["rows"] for entry in row)


def test_a_tasks_own_measures_are_reported_for_the_participants_seat(capsys):
    found = call(capsys, "report", SAMPLE, "--json").json
    for condition, figures in found["conditions"].items():
        scores = [g.outcome.score for g in Run(SAMPLE).games() if g.setup.cell == condition]
        assert figures["score_all"]["value"] == fmean(score.points[0] for score in scores)
        shares = [100 * score.measures["nash_share"] for score in scores]
        assert figures["nash_share"]["value"] == pytest.approx(fmean(shares))
    assert "Nash share (%)" in call(capsys, "report", SAMPLE).out
    row = list(csv.DictReader(StudyReport(SAMPLE).as_csv().splitlines()))[1]
    assert (row["score_all"], row["agreed"]) == ("12", "1")


def test_a_question_keeps_its_name_if_a_measure_has_it_too():
    assert {"task_pareto", "agreed"} <= task_measures(Run(SAMPLE), ["pareto"]).keys()
