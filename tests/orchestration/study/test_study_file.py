import asyncio
import codecs
import json
import socket
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from minddial.environments import InputError
from minddial.orchestration import play
from minddial.orchestration.study.opening import opened, prepare
from minddial.orchestration.study.schedule import orders
from support.data import ROOT
from support.games import call
from support.web import Visitor, hosting, study_file

EXAMPLES = ROOT / "examples" / "studies"


def join(file):
    async def job():
        async with hosting(file) as host:
            await Visitor(host).click("join")

    asyncio.run(job())


@pytest.mark.parametrize(
    ("name", "questions"),
    [
        ("casino", ["skilful", "satisfied", "enjoyment"]),
        ("mutualfriend", ["cooperative", "informative", "enjoyment"]),
    ],
)
def test_the_examples_ask_the_papers_questions(name, questions):
    study = prepare(EXAMPLES / f"{name}.toml", None)
    assert list(study.stored.questions) == questions
    assert study.folder == Path("runs", name) and not study.folder.exists()


@pytest.mark.parametrize(
    ("lines", "conditions", "message"),
    [
        (["idle_minute = 3"], None, "Did you mean 'idle_minutes'"),
        (['max_message = "many"'], None, "max_message cannot be 'many'"),
        (["idle_minutes = nan"], None, "idle_minutes cannot be nan"),
        (["seed = 1", "Seed = 2"], None, "given twice"),
        (['questions = { code = "Why?" }'], None, "another name"),
        (['questions = { gpt-3.5 = "Why?" }'], None, "in quotes"),
        ([], {"a": "planner", "title": "Mine"}, "Move it above"),
        ([], {"a": "planer"}, "Did you mean 'planner'"),
        ([], {"a": "human"}, "seats a person"),
        ([], {"=1+1": "planner"}, "cannot name"),
        ([], {}, "conditions cannot be"),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_written(capsys, lines, conditions, message):
    file = study_file(*lines, conditions={"a": "planner"} if conditions is None else conditions)
    result = call(capsys, "study", file)
    assert result.status == 2 and message in result.err and "study.toml" in result.err
    assert not Path("runs").exists()


def test_a_study_needs_its_own_consent_text():
    Path("bare.toml").write_text('task = "casino"\n[conditions]\na = "planner"')
    with pytest.raises(InputError, match="has no consent"):
        prepare("bare.toml", None)


@pytest.mark.parametrize(
    ("lines", "conditions", "message"),
    [
        (
            [],
            {"a": "planner,level=first", "b": "baseline"},
            "level of 'a' was both and is now first",
        ),
        ([], {"b": "baseline", "a": "planner"}, "conditions was a, b and is now b, a"),
        (['instructions = "Be nice."'], None, "instructions"),
        (['questions = { fun = "Fun?" }'], None, "list of questions"),
        (["seed = 3"], None, "seed of 'a'"),
    ],
)
def test_a_changed_study_never_mixes_with_its_participants(lines, conditions, message):
    first = {"a": "planner", "b": "baseline"}
    join(study_file(conditions=first))
    with pytest.raises(InputError, match=message):
        prepare(study_file(*lines, conditions=conditions or first), "run")


def test_a_study_may_change_until_somebody_joins_and_its_limits_at_any_time():
    with opened(prepare(study_file(conditions={"a": "baseline"}), "run")):
        pass
    join(study_file())
    seed = json.loads(Path("run/study.json").read_text())["seed"]
    file = study_file("Max-Participants = 7", "idle_minutes = 2")
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    study = prepare(file, "run")
    assert (study.design.max_participants, study.stored.seed) == (7, seed)
    assert prepare(file, "elsewhere").stored.seed != seed


def test_a_folder_with_another_kind_of_run_is_refused():
    play("casino", out="run")
    with pytest.raises(InputError, match="no study"):
        prepare(study_file(), "run")


@pytest.mark.parametrize("count", range(1, 8))
def test_every_condition_has_every_place_and_every_predecessor_equally_often(count):
    rows = orders(count)
    assert all(sorted(row) == list(range(count)) for row in rows)
    places = Counter(pair for row in rows for pair in enumerate(row))
    neighbours = Counter(pair for row in rows for pair in pairwise(row))
    assert len(places) == count**2 and len(set(places.values())) == 1
    assert len(neighbours) == count * (count - 1) and len(set(neighbours.values())) <= 1


@pytest.mark.parametrize("command", [["study", "study.toml"], ["play", "casino", "--web"]])
def test_a_busy_port_and_a_missing_extra_are_explained(capsys, monkeypatch, command):
    study_file()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = call(capsys, *command, "--port", taken.getsockname()[1])
    monkeypatch.setattr("minddial.orchestration.web.server.find_spec", lambda name: None)
    missing = call(capsys, *command)
    assert busy.status == 2 and "is in use" in busy.err and "--port" in busy.err
    assert missing.status == 2 and "'web' extra" in missing.err
    assert not Path("runs").exists()
