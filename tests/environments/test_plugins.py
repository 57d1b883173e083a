"""`task list`, `task new`, and packages that plug in."""

import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.data import ROOT

BUILT_IN = ["mutualfriend", "casino", "dealornodeal", "meeting", "house", "reviewers", "persuasion"]


def listed(minddial):
    return {(task["name"], task["source"]): task for task in minddial("task", "list")["tasks"]}


@pytest.mark.slow
def test_the_example_package_is_installed_found_and_played(minddial, monkeypatch, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "plugin", tmp_path / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", "site", source]
    done = subprocess.run(install, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Unknown task 'dice'" in minddial("play", "dice", status=2)["error"]
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert listed(minddial)["dice", "minddial-dice"]["seats"] == 3
    assert minddial("eval", "dice", "--agent", "frank,mind=adder", "--games", 3)["success"] == 100
    checks = minddial("task", "check", "dice", "--games", 3)["checks"]
    assert {check["status"] for check in checks} == {"passed"}


def test_a_broken_plug_in_names_itself_and_breaks_nothing_else(minddial, monkeypatch, tmp_path):
    info = tmp_path / "site" / "shaky-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: shaky\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[minddial.tasks]\nraises = shaky_raises:T\nexits = shaky_exits:T\nlost = shaky_lost:T\n"
        "notatask = json:loads\nmeeting = shaky_raises:T\n[minddial.minds]\ndim = shaky_raises:T\n"
    )
    (info.parent / "shaky_raises.py").write_text("print('noise')\n1 / 0\n")
    (info.parent / "shaky_exits.py").write_text("raise SystemExit(3)\n")
    monkeypatch.syspath_prepend(info.parent)
    tasks = listed(minddial)
    assert [name for (name, _), task in tasks.items() if not task["error"]] == BUILT_IN
    for name, cause in [
        ("raises", "ZeroDivisionError: division by zero (shaky_raises.py, line 2)"),
        ("exits", "SystemExit"),
        ("lost", "No module named 'shaky_lost'"),
        ("notatask", "not a subclass"),
        ("meeting", "hides this plug-in"),
    ]:
        assert cause in tasks[name, "shaky"]["error"]
    for words in ["raises"], ["meeting", "--agent", "planner,mind=dim"]:
        assert "from the package shaky" in minddial("play", *words, status=2)["error"]
    assert minddial("play", "meeting", "--max-turns", 1)["status"] == "finished"


def test_a_new_task_plays_and_passes_its_own_tests_and_ruff(minddial):
    assert minddial("task", "new", "my_task") == {"task": "my_task.py", "test": "test_my_task.py"}
    assert minddial("play", "./my_task.py")["reason"] == "picked"
    tests = [test for name, test in runpy.run_path("test_my_task.py").items() if "test_" in name]
    assert len(tests) == 2
    for test in tests:
        test()
    for settings in ["--isolated"], ["--config", ROOT / "pyproject.toml"]:
        for verb in ["check"], ["format", "--check"]:
            command = [sys.executable, "-m", "ruff", *verb, *settings, "--no-cache", "."]
            done = subprocess.run(command, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "name", ["", "my task", "../up", "2go", "class", "test_it", "random", "casino", "a" * 41]
)
def test_a_bad_name_writes_nothing(minddial, name):
    assert "name" in minddial("task", "new", name, status=2)["error"]
    assert not list(Path().glob("*.py"))


@pytest.mark.parametrize("existing", ["picnic.py", "test_picnic.py"])
def test_an_existing_file_is_never_overwritten(minddial, existing):
    Path(existing).write_text("mine")
    assert f"{existing} exists" in minddial("task", "new", "picnic", status=2)["error"]
    assert {path.name: path.read_text() for path in Path().glob("*.py")} == {existing: "mine"}
