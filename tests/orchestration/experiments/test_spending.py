from pathlib import Path

import pytest

from minddial.environments import MindDialError
from minddial.orchestration import Run, build_report, evaluate
from support.games import call, model_at, script
from support.server import FakeServer, Say

# At level both a spoken move asks four questions, and a silent one three.
CALLS = 2 * 4 + 2 * 3
SHORT = {"max_turns": 2, "games": 3}


@pytest.fixture
def server():
    """Its players talk until the turn limit. Each call is 10 tokens in and 5 out."""
    with FakeServer(script(finished="unknown")) as server:
        yield server


def words(server, *more):
    short = ("--max-turns", 2, "--games", 3, "--concurrency", 1, "--out", "run")
    return ("eval", "mutualfriend", "--agent", model_at(server), *short, *more)


def test_a_dry_run_foresees_the_calls_without_making_one(server):
    forecast = evaluate("mutualfriend", agent=model_at(server), dry_run=True, **SHORT)
    assert not server.requests
    assert not Path("runs").exists()
    evaluate("mutualfriend", agent=model_at(server), **SHORT)
    longest = forecast["at_turn_limit"]
    assert longest["calls"] == len(server.requests) == 3 * CALLS
    sent = sum(len(m["content"]) for body in server.requests for m in body["messages"]) / 3
    assert sent <= longest["input_tokens"] <= 1.5 * sent
    assert 0 < forecast["expected"]["calls"] < longest["calls"]
    assert longest["money"] is None


@pytest.mark.parametrize(
    ("task", "spec", "calls"),
    [
        ("casino", "planner", 0),
        ("mutualfriend", "openai:m,calls=one", 4),
        ("mutualfriend", "openai:m,level=none", 2 * 2 + 2),
        ("mutualfriend", "baseline,mind=openai:m,level=first", 4),
        ("mutualfriend", "baseline,mind=openai:m,level=none", 0),
    ],
)
def test_a_dry_run_needs_no_key_and_follows_the_protocol(task, spec, calls):
    forecast = evaluate(task, agent=spec, max_turns=2, games=1, dry_run=True, prices={"m": (2, 8)})
    cost = forecast["at_turn_limit"]
    assert cost["calls"] == calls
    assert cost["money"] == pytest.approx(
        (2 * cost["input_tokens"] + 8 * cost["output_tokens"]) / 1e6
    )


def test_a_dry_run_never_runs_an_agent_that_may_call_its_own_model():
    Path("mine.py").write_text("def make(view):\n    open('called', 'w').close()\n")
    forecast = evaluate("casino", agent="py:mine.py:make,mind=openai:m", dry_run=True, **SHORT)
    assert not Path("called").exists()
    assert forecast["expected"]["calls"] > 0
    assert any("not foreseen" in note for note in forecast["notes"])


def test_a_dry_run_goes_by_the_games_already_played(server, capsys):
    call(capsys, *words(server, "--games", 5))
    more = words(server, "--games", 15, "--dry-run", "--price", "scripted=1000,2000")
    forecast = call(capsys, *more, "--json").json
    assert (forecast["games"], forecast["measured"]) == (10, True)
    assert forecast["expected"] == {
        "calls": 10 * CALLS,
        "input_tokens": 100 * CALLS,
        "output_tokens": 50 * CALLS,
        "money": pytest.approx(0.2 * CALLS),
    }
    assert "2.80" in call(capsys, *more).out


@pytest.mark.parametrize(
    "budget", [("--budget-tokens", 300), ("--budget-money", 0.39, "--price", "scripted=1000,2000")]
)
def test_a_budget_stops_a_run_and_no_call_is_paid_for_twice(server, capsys, budget):
    first = call(capsys, *words(server, *budget, "--json"))
    assert (first.status, first.json["games"], len(server.requests)) == (1, 1, 20)
    assert first.json["spent"]["input_tokens"] == 200
    assert "budget" in first.err
    assert "1 of 3 games are kept" in first.err
    assert [call(capsys, *words(server, *budget)).status for _ in range(2)] == [1, 0]
    assert len(server.requests) == 3 * CALLS
    assert len(list(Run("run").games())) == 3


def test_a_grids_budget_is_raised_in_python_with_the_folder_to_resume(server, grid):
    path = grid(
        f'tasks = "mutualfriend"\nspeakers = "{model_at(server)}"\nbudget = {{ tokens = 30 }}'
    )
    with pytest.raises(MindDialError, match=r"(?s)budget of 30 tokens.*runs.grid"):
        evaluate(path, concurrency=1, **SHORT)
    assert evaluate(path, budget_tokens=10_000, **SHORT)["games"] == 3


def test_a_money_budget_without_a_price_is_refused_before_any_call(server, capsys):
    result = call(capsys, *words(server, "--budget-money", 1))
    assert (result.status, server.requests) == (2, [])
    assert "price for the model 'scripted'" in result.err


def test_progress_shows_running_figures_tokens_and_time_left(server, capsys):
    err = call(capsys, *words(server)).err
    assert "1/3  0:" in err
    assert f"left  success 0.0%  turns 2.00  {15 * CALLS} tokens" in err


def test_the_report_counts_tokens_cost_and_unreadable_answers(server):
    server.handler = script(finished="unknown", second_belief=Say("", usage=(10, 5)))
    evaluate("mutualfriend", agent=model_at(server), out="run", **SHORT)
    report = build_report("run", prices={"scripted": (1000, 2000)})
    (cell,) = report.as_json()["cells"]
    assert (cell["beliefs"], cell["unreadable_beliefs"]) == (24, 12)
    assert (cell["calls"], cell["input_tokens"], cell["output_tokens"]) == (42, 420, 210)
    assert cell["cost"] == pytest.approx(0.84)
    assert cell["failures"] == {"turn_limit": 3}
    assert "50.00" in next(t for t in report.tables if "unreadable" in t.title).rows[0]
    assert build_report("run").as_json()["cells"][0]["cost"] is None


def test_the_report_counts_voice_fallbacks(server):
    server.handler = ""
    evaluate("casino", agent=f"planner,voice={model_at(server)}", games=1, out="run")
    (cell,) = build_report("run").as_json()["cells"]
    assert cell["counted"] == {"voice_fallback": len(server.requests)}
