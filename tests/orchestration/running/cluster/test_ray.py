"""The Ray engine. No test leaves it to the product to keep Ray on this machine."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from minddial.environments import InputError
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from minddial.orchestration.running.assignment import Assignment
from minddial.orchestration.running.cluster import connection
from support.games import call

HERE = Path(__file__).parent
LOOPBACK_ONLY = ["unshare", "-r", "-n", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
ON_RAY = ["eval", "casino", "--games", "2", "--engine", "ray", "--out", "run"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "scene",
    [
        "a_killed_worker_changes_no_record_and_no_call_is_paid_twice",
        "a_joined_cluster_keeps_to_one_budget_and_loads_one_model_on_each_worker",
    ],
)
def test_on_a_real_ray(scene):
    pytest.importorskip("ray")
    sealed = shutil.which("unshare") and not subprocess.run([*LOOPBACK_ONLY, "true"]).returncode
    # Ray's socket paths must be short, which pytest's folders are not.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        variables = {name: text for name, text in os.environ.items() if not name.startswith("RAY_")}
        variables |= {
            "HOME": home,
            "TMPDIR": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            "PYTHONPATH": str(HERE.parents[2]),
        }
        command = [sys.executable, HERE / "scenes.py", scene, "sealed" if sealed else "shared"]
        command = [*LOOPBACK_ONLY, *command] if sealed else command
        done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-5000:]


@pytest.fixture
def starts(monkeypatch):
    """Each call of `ray.init`, which fails instead of starting or joining anything."""
    ray, seen = pytest.importorskip("ray"), []

    def init(address, **options):
        config = Path.home() / "ray_bootstrap_config.yaml"
        seen.append(
            {
                "address": address,
                "config": config.exists() and config.read_text(),
                "seeks a route": ray._private.ray_constants.ENABLE_RAY_CLUSTER,
                **os.environ,
                **options,
            }
        )
        raise ConnectionError("Not today.\nMore detail")

    monkeypatch.setattr(ray, "init", init)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    return seen


def test_a_local_ray_is_started_on_loopback_with_no_telemetry(capsys, monkeypatch, starts):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "1")
    before = dict(os.environ)
    failed = call(capsys, *ON_RAY)
    wanted = {
        "address": "local",
        "config": "{}\n",
        "seeks a route": False,
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "include_dashboard": False,
        "_node_ip_address": "127.0.0.1",
    }
    assert {name: starts[0][name] for name in wanted} == wanted
    assert starts[0]["USERPROFILE"] == starts[0]["HOME"]  # Windows reads the former.
    assert not Path(starts[0]["HOME"]).exists()
    assert dict(os.environ) == before
    assert failed.status == 1 and "Cannot start Ray (Not today)" in failed.err


def test_a_cluster_that_cannot_be_joined_is_named(capsys, monkeypatch, starts):
    monkeypatch.setenv("RAY_ADDRESS", "auto")
    failed = call(capsys, *ON_RAY)
    assert [start["address"] for start in starts] == ["auto"]
    assert failed.status == 1
    assert "Cannot join the Ray cluster at auto (Not today). Check RAY_ADDRESS" in failed.err


def test_a_missing_extra_says_how_to_install_it(capsys, monkeypatch):
    monkeypatch.setattr(connection, "find_spec", lambda name: None)
    monkeypatch.setitem(sys.modules, "ray", None)
    refused = call(capsys, *ON_RAY)
    assert refused.status == 2
    assert 'pip install ".[ray]"' in refused.err


def test_a_worker_whose_files_differ_refuses_to_play():
    Path("prompts").mkdir()
    Path("prompts/utterance.jinja").write_text("Say something.")
    loaded = LoadedCell(Cell("casino", agent="hf:any,prompts=prompts"))
    assignment = pickle.loads(pickle.dumps(Assignment.of([loaded], {})))
    assert assignment.cells()["casino"].settings() == loaded.settings()
    Path("prompts/utterance.jinja").write_text("Say something else.")
    with pytest.raises(InputError, match="seat 1 prompts, seat 2 prompts would differ"):
        assignment.cells()
