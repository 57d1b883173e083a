"""MindDial plays once installed outside the checkout, with none of its extras."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from support.data import ROOT
from support.games import spawn

pytestmark = pytest.mark.slow
PACKAGES = ("agents", "environments", "orchestration")


def run(*words, cwd=None):
    subprocess.run(list(map(str, words)), cwd=cwd, check=True, capture_output=True)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", *identity, "-c", "commit.gpgsign=false", "commit", "-m", "Source", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def scripts(tmp_path_factory, source):
    """The `bin` folder of a new environment that holds the wheel and what it requires."""
    home = tmp_path_factory.mktemp("home")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", home, source)
    venv.create(home / "venv")
    pip(home / "venv" / "bin", "--no-compile", *home.glob("*.whl"))
    return home / "venv" / "bin"


def pip(scripts, *words):
    run(sys.executable, "-m", "pip", "--python", scripts / "python", "install", *words)


def test_the_wheel_holds_every_file_of_the_packages_under_one_name(source, scripts):
    (site,) = scripts.parent.glob("lib/*/site-packages")
    wanted = {p.relative_to(source) for name in PACKAGES for p in (source / name).rglob("*.*")}
    assert Path("agents/prompting/templates/briefing.jinja") in wanted
    assert [path for path in wanted if not (site / "minddial" / path).exists()] == []
    assert not any((site / name).exists() for name in PACKAGES)


@pytest.mark.parametrize(
    ("words", "extra"),
    [
        ("play casino --agent hf:any/model", "hf"),
        ("play casino --web", "web"),
        ("eval casino --engine ray", "ray"),
    ],
)
def test_a_missing_extra_gets_one_message_that_says_how_to_install_it(scripts, words, extra):
    result = spawn(*words.split(), program=scripts / "minddial")
    assert result.status == 2
    (message,) = result.err.splitlines()
    assert f'pip install ".[{extra}]"' in message


def test_it_plays_from_the_wheel_and_from_a_git_url(source, scripts):
    def plays(task):
        return spawn("play", task, "--json", program=scripts / "minddial").json["status"]

    assert plays("mutualfriend") == "finished"
    pip(scripts, "--force-reinstall", "--no-deps", f"git+{source.as_uri()}")
    assert plays("casino") == "finished"
