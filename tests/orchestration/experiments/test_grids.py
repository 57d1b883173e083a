from collections import Counter
from pathlib import Path

import pytest

from minddial.environments import InputError
from minddial.orchestration import Run, evaluate
from minddial.orchestration.experiments.experiment import prepare
from minddial.orchestration.game.arguments import CellArguments
from support.data import ROOT
from support.games import call

SHIPPED = ROOT / "examples" / "grids"


def cells(path, **arguments):
    return {loaded.cell.label: loaded for loaded in prepare(CellArguments(path, **arguments)).cells}


def test_level_none_is_played_once_under_several_minds(grid):
    path = grid('tasks = "casino"\nminds = ["bayes", "mentions"]\nlevels = ["none", "both"]')
    assert list(cells(path)) == [
        "casino_planner_none",
        "casino_planner_bayes_both",
        "casino_planner_mentions_both",
    ]


def test_one_player_spelled_twice_is_one_cell(grid):
    path = grid('tasks = ["casino", "CASINO"]\nspeakers = ["planner", "Planner,mind=bayes"]')
    assert list(cells(path)) == ["casino_planner_bayes_both"]


def test_every_cell_plays_the_same_scenarios(grid):
    path = grid(
        'tasks = "mutualfriend"\nspeakers = "baseline"\nminds = "mentions"\n'
        'levels = ["none", "first"]\ngames = 3\nrepeats = 2'
    )
    played = {}
    for game in Run(evaluate(path)["run"]).games():
        played.setdefault(game.setup.index, []).append(repr(game.scenario))
    assert [(len(same), len(set(same))) for same in played.values()] == [(4, 1)] * 3
    assert len({same[0] for same in played.values()}) == 3


def test_unlike_players_share_seats_and_the_first_move(grid):
    path = grid(
        'tasks = "casino"\nspeakers = "baseline"\nlevels = "none"\n'
        'partners = ["planner,level=none", "self"]\ngames = 4'
    )
    places = Counter(
        (game.setup.cell, game.setup.rotation, game.history[0].seat)
        for game in Run(evaluate(path)["run"]).games()
        if game.setup.seats[game.setup.rotation].startswith("baseline")
    )
    labels = ("casino_baseline_none_vs-planner-none", "casino_baseline_none")
    assert places == {(label, s, first): 1 for label in labels for s in (0, 1) for first in (0, 1)}


def test_the_same_command_resumes_and_a_grown_grid_keeps_its_games(digits, capsys):
    assert call(capsys, "eval", digits("games = 4"), "--json").json["run"] == "runs/grid"
    before = Path("runs/grid/games.jsonl").read_bytes()
    result = call(capsys, "eval", digits('partners = "self"\nrepeats = 2'), "--json").json
    after = Path("runs/grid/games.jsonl").read_bytes()
    assert after.startswith(before)
    assert result["games"] == len(after.splitlines()) == 40
    assert result["cells"]["digits_picker_none"]["success"] == 50
    assert evaluate("project/grid.toml") == result
    assert Path("runs/grid/games.jsonl").read_bytes() == after


@pytest.mark.parametrize("more", [(), ("--dry-run",)])
def test_changed_settings_are_refused_by_name(digits, capsys, more):
    evaluate(digits(), games=1)
    result = call(capsys, "eval", digits("max_turns = 3"), *more)
    assert result.status == 2
    assert "max turns" in result.err


def test_paths_are_relative_to_the_file(grid, tmp_path):
    folder = (tmp_path / "project").resolve()
    (folder / "prompts").mkdir()
    (folder / "prompts" / "utterance.jinja").write_text("Speak.")
    (folder / "bonus.txt").write_text("1")
    path = grid(
        'speakers = "openai:org/m.py,prompts=prompts"\nminds = "digits.py:Sharp"\n'
        '[tasks.short]\ntask = "digits.py"\ndata = "ten.json"\noptions = { bonus = "bonus.txt" }'
    )
    (loaded,) = cells(path).values()
    assert (loaded.available, loaded.task.bonus) == (10, folder / "bonus.txt")
    assert loaded.cell.label.startswith("short_")
    assert loaded.cell.seats[0] == (
        f"openai:org/m.py,prompts={folder / 'prompts'},mind={folder / 'digits.py'}:Sharp"
    )


def test_a_minds_settings_stay_with_the_mind_and_its_login_is_not_stored(grid):
    mind = "openai:b,temperature=0,base_url=http://me:hunter2@127.0.0.1:1/v1"
    path = grid(f'tasks = "casino"\nspeakers = "openai:a"\nminds = "{mind}"')
    (loaded,) = cells(path).values()
    models = loaded.seatings[0].models
    assert (models["speaker"].temperature, models["speaker"].base_url) == (None, None)
    assert (models["mind"].temperature, "hunter2" in models["mind"].base_url) == (0, True)
    assert "hunter2" not in repr(loaded.stored())


def test_arguments_replace_the_files_speakers_seed_and_turn_limit():
    loaded_cells = cells(SHIPPED / "levels.toml", agent="openai:mine", seed=3, max_turns=6).values()
    assert {
        (a.cell.seed, a.cell.max_turns, a.settings()["seat 2 speaker"]) for a in loaded_cells
    } == {(3, 6, "openai:mine")}


@pytest.mark.parametrize(
    ("name", "count"),
    [("levels", 2 * 2 * 4), ("minds-by-speakers", 2 * (1 + 3)), ("no-key", 2 * (1 + 2 * 3))],
)
def test_shipped_grids_load(name, count):
    assert len(cells(SHIPPED / f"{name}.toml")) == count


def test_a_file_as_windows_saves_it_reads_the_same(grid):
    path = grid("")
    text = 'Tasks = ["Casino"]\r\n\r\nMax-Turns = 6\r\nLEVELS = [" First "]\r\n'
    path.write_bytes((text + "[prices]\r\ngpt-3.5 = [1, 2.5]\r\n").encode("utf-8-sig"))
    experiment = prepare(CellArguments(path))
    (loaded,) = experiment.cells
    assert (loaded.cell.label, loaded.cell.max_turns) == ("casino_planner_bayes_first", 6)
    assert experiment.budget.prices == {"gpt-3.5": (1, 2.5)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('levles = ["none"]', "'levles'. Did you mean 'levels'?"),
        ('speaker = "planner"', "'speaker'. Did you mean 'speakers'?"),
        ('levels = ["frist"]', "'frist'. Did you mean 'first'?"),
        ("[budget]\ntoken = 5", "'token'. Did you mean 'tokens'?"),
        ('speakers = "planner,levle=none"', "Did you mean 'level'?"),
        ('[speakers]\na = "planner"\ngames = 5', "'games' stands inside the table of speakers"),
        ("[budget]\ntokens = 5\ngames = 5", "'games' stands inside the table of budget"),
        ("games = 0", "games must be a whole number from 1 up"),
        ("games = true", "games must be a whole number from 1 up"),
        ('repeats = "3"', "repeats must be a whole number"),
        ("repeats = 100000", "at most 1000"),
        ("levels = []", "levels is empty"),
        ("speakers = [3]", "3 is not"),
        ("seed = 1\nSeed = 2", "given twice"),
        ("[prices]\nm = 3", "The price of 'm'"),
        ("[prices]\nm = [nan, 1]", "The price of 'm'"),
        ('speakers = "planner,level=first"\nlevels = "both"', "sets level=, and so does levels"),
        ('speakers = ["openai:a/m", "openai:b/m"]', "would both be called casino_m_both"),
        ('speakers = "openai:a,base_url=http://127.0.0.1:1"\nminds = "openai:b"', "base_url="),
        ('partners = "human"', "no seat for a person"),
        ('speakers = "openai:m"\n[budget]\nmoney = 1', "needs a price for the model 'm'"),
        (f"speakers = {['planner'] * 40}\nminds = {['bayes'] * 40}", "the limit is 1,000"),
        ("games = ", "not valid TOML"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(grid, text, said):
    with pytest.raises(InputError) as refusal:
        evaluate(grid(f'tasks = "casino"\n{text}'))
    assert said in str(refusal.value)
    assert not Path("runs").exists()


def test_options_that_a_grid_cannot_take_are_refused(digits, capsys):
    for words in (["--seat", "planner"], ["--data", "x.json"], ["--option", "a=1"]):
        assert call(capsys, "eval", digits(), *words).status == 2


@pytest.mark.parametrize("name", ["levels", "minds-by-speakers"])
def test_the_papers_grids_run_by_name_and_are_the_examples(name):
    by_name, example = (
        prepare(CellArguments(name)),
        prepare(CellArguments(SHIPPED / f"{name}.toml")),
    )
    assert [c.stored() for c in by_name.cells] == [c.stored() for c in example.cells]
    assert (by_name.games, by_name.folder) == (example.games, Path("runs", name))
