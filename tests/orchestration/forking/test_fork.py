import asyncio
import io
import json
from dataclasses import dataclass, replace
from itertools import count

import pytest

from minddial.environments import Action, InputError, Move
from minddial.orchestration import Run, evaluate, fork, play
from minddial.orchestration.records.fork_origin import ForkOrigin
from minddial.orchestration.reports.forks import ForkComparison
from support.data import ROOT
from support.games import Friends, call, events, model_at, question_in, script
from support.server import Fail, FakeServer, last_message
from support.stories import stored, told

WRONG_ROW = {"hobby": "Chess", "name": "Tom", "location": "Indoor"}


def forks(result, cell):
    return [game for game in Run(result["run"]).games() if game.setup.cell == cell]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def friends(tmp_path):
    """Two planners' game, which they win."""
    assert play(Friends(), out=tmp_path / "original").outcome.score.success
    return tmp_path / "original"


@pytest.fixture(scope="module")
def camp(tmp_path_factory):
    folder = tmp_path_factory.mktemp("camp")
    play("casino", ["planner", "planner,level=first"], out=folder)
    return folder


@pytest.fixture
def server():
    with FakeServer(script(finished="unknown")) as running:
        yield running


@pytest.fixture
def prompted(server, tmp_path):
    play(Friends(), agent=model_at(server), max_turns=3, out=tmp_path / "original")
    server.requests.clear()
    return tmp_path / "original"


def test_a_false_belief_reaches_the_planner_and_loses_the_game(friends):
    before = contents(friends)
    result = fork(friends, turn=1, belief=WRONG_ROW, hold="all", repeats=4, task=Friends())
    for game in forks(result, "changed"):
        assert game.history[0].action.values == WRONG_ROW
    assert result["changed"]["figures"]["success"]["value"] == 0
    # Clopper-Pearson, for four wins of four.
    interval = pytest.approx([100 * 0.025 ** (1 / 4), 100])
    assert result["unchanged"]["figures"]["success"] == {"value": 100, "interval": interval}
    assert result["difference"]["success"]["value"] == -100
    assert contents(friends) == before


@pytest.mark.parametrize(("hold", "held"), [(None, [True, False]), (2, [True, True])])
def test_a_belief_is_in_the_speakers_prompt_for_as_long_as_it_holds(prompted, hold, held):
    belief = {"HOBBY": "Origami"}
    result = fork(
        prompted, turn=1, belief=belief, about="bob", hold=hold, repeats=1, task=Friends()
    )

    def prompts(cell, seat):
        calls = events(forks(result, cell)[0], "called", seat)
        return ["Origami" in call.prompt for call in calls if call.question == "utterance"]

    assert prompts("changed", 0) == held
    assert prompts("changed", 1) + prompts("unchanged", 0) == [False] * 3


def test_a_set_belief_is_not_put_down_to_anybodys_words(friends):
    result = fork(friends, turn=2, belief={"hobby": "Falconry"}, repeats=1, task=Friends())
    game = forks(result, "changed")[0]
    causes = game.graph(2).in_edges("belief:1:1", data=True)
    assert "hobby" not in [edge["slot"] for *_, edge in causes if edge["kind"] == "changed"]
    assert "Set by the fork" in game.svg(2)


def test_every_repeat_asks_the_model_afresh(prompted, server):
    numbers = count()
    server.handler = lambda b: (
        f"No. {next(numbers)}" if question_in(b) == "utterance" else "unknown"
    )
    result = fork(prompted, turn=3, belief={"name": "Tom"}, repeats=3, task=Friends())
    games = forks(result, "unchanged") + forks(result, "changed")
    assert len({game.history[2].utterance for game in games}) == 6
    assert {game.history[:2] for game in games} == {Run(prompted).game().history[:2]}
    assert (result["changed"]["distinct"], result["changed"]["deterministic"]) == (3, False)


def test_deterministic_players_are_called_so_and_get_no_interval(prompted):
    result = fork(prompted, turn=3, belief={"name": "Tom"}, repeats=3, task=Friends())
    assert result["unchanged"]["deterministic"] and result["changed"]["deterministic"]
    figures = [result["changed"]["figures"]["success"], result["difference"]["success"]]
    assert figures == [{"value": 0, "interval": None}] * 2
    assert "behaved deterministically" in result["notes"][0]
    assert "The change altered no move in 3 of 3 forks." in result["notes"]


def test_new_words_are_heard_and_the_unchanged_forks_keep_the_old(prompted, server):
    server.handler = script(utterance="Later words", finished="unknown")
    result = fork(prompted, turn=2, say="Try Quentin.", repeats=1, task=Friends())
    changed, unchanged = (forks(result, cell)[0] for cell in ("changed", "unchanged"))
    assert [p.utterance for p in changed.history[:3]] == ["Hi", "Try Quentin.", "Later words"]
    assert [p.utterance for p in unchanged.history[:3]] == ["Hi", "Hi", "Later words"]
    assert any("Try Quentin." in last_message(body) for body in server.requests)


def test_errors_are_not_scored_and_are_played_again_in_the_same_folder(
    prompted, server, no_retry_waits
):
    working, server.handler = server.handler, Fail(500)
    failed = fork(prompted, turn=3, repeats=2, out="forks", task=Friends())["unchanged"]
    assert (failed["games"], failed["errors"], failed["figures"]) == (0, 2, {})
    server.handler = working
    mended = fork(prompted, turn=3, repeats=2, out="forks", task=Friends())["unchanged"]
    assert (mended["games"], mended["errors"]) == (2, 0)
    with pytest.raises(InputError, match="fork turn was 3 and is now 2"):
        fork(prompted, turn=2, repeats=2, out="forks", task=Friends())


def test_a_person_sees_only_their_seat_until_the_game_is_over(tmp_path, monkeypatch, capsys):
    zebedee = {"hobby": "Falconry", "name": "Zebedee", "location": "Indoor"}
    bobs_secret = Move("Your move.", Action("select", zebedee))
    run = stored(
        tmp_path / "r", Friends(), [told(Friends(), [Move("Hi"), bobs_secret, Move("Hm")])]
    )
    monkeypatch.setattr("sys.stdin", io.StringIO("/select 1\n"))
    result = fork(run, turn=3, seat="human", repeats=2, task=Friends())
    during, _, after = capsys.readouterr().out.partition("The game is over")
    assert "Bob: Your move." in during and "Tom" in during
    assert "Zebedee" not in during and "Quentin" not in during
    assert "Zebedee" in after
    assert [game.setup.seats for game in forks(result, "changed")] == [("human", "planner")]
    assert result["unchanged"]["games"] == 2


def test_the_named_seat_is_replaced_where_players_had_rotated(tmp_path):
    game = told(Friends(), [Move("Hi")])
    game = replace(game, setup=replace(game.setup, rotation=1))
    run = stored(tmp_path / "run", Friends(), [game])
    result = fork(run, turn=1, who="Bob", seat="baseline", repeats=1, task=Friends())
    (changed,) = forks(result, "changed")
    assert changed.setup.seats == ("planner", "baseline")
    assert changed.history[1].utterance.startswith("How about ")


def test_forks_are_a_run_that_the_other_commands_open(camp, capsys):
    words = ["--turn", 2, "--say", "All the water is mine.", "--repeats", 2, "--out", "forks"]
    printed = call(capsys, "fork", camp, *words)
    assert printed.status == 0
    assert "Score, all games" in printed.out and "Difference" in printed.out
    assert "Bob: All the water" in call(capsys, "replay", "forks", "--game", "changed-r2").out
    assert call(capsys, "view", "forks", "--out", "page.html", "--json").json["games"] == 4
    again = call(
        capsys, "fork", "forks", "--game", "changed-r2", "--turn", 3, "--repeats", 1, "--json"
    )
    assert (again.json["changed"], again.json["unchanged"]["games"]) == (None, 1)


def test_a_second_order_belief_reaches_a_planner_of_four_inside_a_running_event_loop():
    evaluate("meeting", games=1, options={"seats": 4}, max_turns=12, out="run")

    async def notebook():
        return fork("run", turn=1, belief={"time": "wed 10AM"}, about="Carol", repeats=1)

    result = asyncio.run(notebook())
    changed, unchanged = (forks(result, cell)[0] for cell in ("changed", "unchanged"))
    assert events(changed, "believed")[0].beliefs.second[2].values == {"time": "Wed 10am"}
    # It speaks of the time that it thinks another has in mind.
    assert "Wed 10am" in changed.history[0].utterance
    assert "Wed 10am" not in unchanged.history[0].utterance


def test_a_posterior_over_the_partners_priorities_can_be_set(camp):
    ranking = "firewood>water>food"
    result = fork(camp, turn=1, belief={"priorities": ranking}, hold="all", repeats=1)
    changed, unchanged = (forks(result, cell)[0] for cell in ("changed", "unchanged"))
    held = [event.beliefs.posteriors for event in events(changed, "believed", 0)]
    assert held and all(posteriors["priorities"] == {ranking: 1} for posteriors in held)
    assert changed.history != unchanged.history


def test_forks_stored_by_the_first_version_still_open():
    run = Run(ROOT / "tests" / "samples" / "fork-v1")
    origin = ForkOrigin.of(run.manifest.cells["changed"].settings)
    result = ForkComparison(run, origin).as_json()
    assert (result["turn"], result["change"]) == (1, "baseline takes Alice’s seat")
    assert (result["changed"]["games"], result["unchanged"]["games"]) == (1, 1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--turn 99", "has no turn 99. Choose from 1 to"),
        ("--turn 1 --say Hi --seat baseline", "one thing"),
        ("--turn 1 --belief wter=1/2", "Did you mean 'water'?"),
        ("--turn 1 --belief water=3/3", "of only 3"),
        ("--turn 1 --belief water", "Write SLOT=VALUE"),
        ("--turn 1 --belief water=1 --who Zed", "Choose from: Alice, Bob"),
        ("--turn 2 --belief water=1 --about Alice", "no second-order belief"),
        ("--turn 1 --say /accept", "No formal proposal"),
        ("--turn 1 --hold 2", "describe a changed belief"),
        ("--turn 1 --seat nobody", "Unknown speaker"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(camp, capsys, tmp_path, words, message):
    result = call(capsys, "fork", camp, *words.split())
    assert result.status == 2
    assert message in result.err
    assert not (tmp_path / "runs").exists()


def test_the_original_folder_is_refused_as_the_forks(camp):
    with pytest.raises(InputError, match="is the original run"):
        fork(camp, turn=1, out=camp / ".." / camp.name)


def test_a_task_that_has_changed_since_is_refused(friends):
    @dataclass(frozen=True)
    class Reworded(Friends):
        def rules(self, table):
            return "Other rules."

    with pytest.raises(InputError, match="is not as it was"):
        fork(friends, turn=1, task=Reworded())


def test_a_server_other_than_the_originals_is_reported(prompted):
    manifest = json.loads((prompted / "run.json").read_text())
    manifest["cells"]["mutualfriend"]["settings"]["seat 1 speaker base_url"] = "an old one"
    (prompted / "run.json").write_text(json.dumps(manifest))
    (warning,) = fork(prompted, turn=3, repeats=1, task=Friends())["warnings"]
    assert "base_url was an old one" in warning


def test_no_belief_can_be_set_inside_a_single_call(server):
    server.handler = '{"utterance": "Hi", "action": "none"}'
    play(Friends(), [model_at(server, "calls=one")], max_turns=1, out="run")
    with pytest.raises(InputError, match="calls=one"):
        fork("run", turn=1, belief={"name": "Tom"}, task=Friends())


def test_a_change_whose_forks_all_failed_can_be_dropped(prompted, server, no_retry_waits):
    working, server.handler = server.handler, Fail(500)
    fork(prompted, turn=3, belief={"name": "Tom"}, repeats=1, out="forks", task=Friends())
    server.handler = working
    result = fork(prompted, turn=3, repeats=1, out="forks", task=Friends())
    assert (result["unchanged"]["games"], result["changed"]) == (1, None)
