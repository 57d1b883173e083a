import json
import signal
from pathlib import Path

import httpx2 as httpx
import pytest

from minddial.orchestration import Run
from minddial.orchestration.game.loaded_cell import LoadedCell
from minddial.orchestration.records.cell import Cell
from support.games import CAMPERS, Camp
from support.runs import running
from support.web import next_link, served

pytestmark = pytest.mark.slow


@pytest.fixture
def site(monkeypatch):
    """A client of a game behind a password."""
    monkeypatch.setenv("MINDDIAL_PASSWORD", "sésame")
    with served(LoadedCell(Cell("casino", ("human",)), Camp())) as (link,):
        address, key = link.split("#")
        with httpx.Client(base_url=address, auth=("any", "sésame"), trust_env=False) as client:

            def click(auth=client.auth, **data):
                return client.post("click", json={"key": key} | data, auth=auth)

            yield client, click


def test_only_the_page_is_served_and_it_names_no_game(site):
    client, click = site
    Path("private.txt").write_text("a private file")
    assert client.base_url.host == "127.0.0.1"
    assert CAMPERS[0].reasons[0] in click().text
    page = client.get("")
    assert page.status_code == 200
    assert not any(word in page.text for word in (*CAMPERS[0].reasons, "planner"))
    policy = page.headers["content-security-policy"]
    assert "script-src 'self';" in policy and "unsafe" not in policy
    for path in ("private.txt", "static/private.txt", "static/%2e%2e/app.py", "docs"):
        assert client.get(path).status_code == 404
    assert client.post("click", files={"files": ("a.txt", b"text")}).status_code == 415


def test_a_click_needs_the_password_a_key_and_a_sane_shape(site):
    client, click = site
    assert client.get("", auth=None).status_code == 401
    assert click(auth=("any", "wrong")).status_code == 401
    for key in ("", "f" * 32, "short"):
        assert click(key=key).json()["screen"] is None
    assert click(do="cheat").status_code == 400
    assert click(do="move", text="x" * 70_000).status_code == 413
    assert click().json()["screen"]["lines"] == []


def test_ctrl_c_stops_a_game_in_the_browser_and_keeps_it_unscored():
    with running(["play", "casino", "--web", "--port", "0", "--out", "run", "--json"]) as process:
        address = next_link(process.stderr).partition("#")[0]
        assert httpx.get(address, trust_env=False, timeout=None).status_code == 200
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, json.loads(out)["status"]) == (0, "abandoned")
    assert "Traceback" not in err and len(list(Run("run").unfinished())) == 1
