import json
from random import Random
from statistics import fmean

import pytest

from minddial.environments import InputError, load_task
from support.data import corpus

SPLITS = [f"mutualfriend/{split}_first5.json" for split in ("train", "dev", "test")]
OMAR = {"Name": "Omar", "Hobby": "Chess"}
MARK = {"Name": "Mark", "Hobby": "Darts"}


def record(**changes):
    scenario = {
        "attributes": [{"name": "Name"}, {"name": "Hobby"}],
        "kbs": changes.pop("kbs", [[OMAR, MARK], [{"Name": "Greta", "Hobby": "Chess"}, OMAR]]),
    }
    return {"uuid": "C_1", "scenario": scenario, "events": [], **changes}


def event(agent, data):
    return {
        "agent": agent,
        "action": "message" if isinstance(data, str) else "select",
        "data": data,
    }


def schema(**values):
    attributes = [{"name": kind.title(), "value_type": kind} for kind in values]
    return {"attributes": attributes, "values": values}


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        path = tmp_path / "file.json"
        path.write_text(json.dumps(content, indent=1), encoding, newline="\r\n")
        return path

    return save


def test_the_fifteen_real_dialogues_hold_seven_wins_as_the_corpus_says(task):
    ours, theirs = [], []
    for path in map(corpus, SPLITS):
        ours += [task.score(task.recorded(d)).success for d in task.dialogues(path)]
        theirs += [one["outcome"]["reward"] == 1 for one in json.loads(path.read_text())]
    assert ours == theirs
    assert (len(ours), sum(ours)) == (15, 7)


def test_planners_win_the_real_scenarios(task, play):
    scenarios = [scenario for name in SPLITS for scenario in task.scenarios(corpus(name))]
    assert all(task.score(play(scenario)[-1][0]).success for scenario in scenarios)


def test_scenarios_from_the_official_schema_repeat_values_as_the_real_ones_do(task):
    path = corpus("mutualfriend/schema.json")
    official, drawing = json.loads(path.read_text()), load_task("mutualfriend", {"schema": path})
    allowed = {
        attribute["name"]: {
            " ".join(v.split()) for v in official["values"][attribute["value_type"]]
        }
        for attribute in official["attributes"]
    }
    drawn = [drawing.generate(Random(seed)) for seed in range(200)]
    for scenario in drawn:
        for row in scenario.tables[0]:
            assert all(v in allowed[name] for name, v in zip(scenario.columns, row, strict=True))

    def variety(scenarios):
        tables = [task.table(scenario, seat) for scenario in scenarios for seat in (0, 1)]
        wide = [t.column(name) for t in tables for name in t.columns if "Preference" not in name]
        return fmean(len(set(cells)) / len(cells) for cells in wide)

    real = [scenario for name in SPLITS for scenario in task.scenarios(corpus(name))]
    assert variety(drawn) == pytest.approx(variety(real), abs=0.08)


def test_speakers_need_not_alternate_and_only_the_last_selections_count(task, saved):
    events = [event(0, MARK), event(1, OMAR), event(1, "hi"), event(1, " omar\n?"), event(0, OMAR)]
    (dialogue,) = task.dialogues(saved([record(events=events)]))
    state = task.recorded(dialogue)
    assert [played.utterance for played in state.history if played.utterance] == ["hi", "omar ?"]
    assert (state.turns, task.score(state).success) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_letter_case_and_encoding_change_nothing(task, saved, encoding):
    shouted = {"NAME": "OMAR ", "hobby": "chess"}
    content = [record(kbs=[[OMAR], [shouted]], events=[event("0", shouted), event(1, OMAR)])]
    (dialogue,) = task.dialogues(saved(content, encoding))
    assert dialogue.scenario.friend == ("Omar", "Chess")
    assert task.score(task.recorded(dialogue)).success


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"uuid": "C_1"}, "not a list of MutualFriends dialogues"),
        ([], "not a list of MutualFriends dialogues"),
        ([record(), {"chat_logs": []}], "dialogue 2: the field uuid is missing"),
        ([record(events=None)], r"dialogue 1 \(C_1\): the field events must be a list"),
        ([record(kbs=[[OMAR], [MARK]])], "0 rows in common"),
        ([record(kbs=[[OMAR, MARK], [OMAR, MARK]])], "2 rows in common"),
        ([record(kbs=[[OMAR], [{"Name": "Omar"}]])], r"kbs\[1\]\[0\] has no value for .* 'Hobby'"),
        ([record(kbs=[[OMAR], [{**OMAR, "Hobby": 3}]])], r"kbs\[1\]\[0\].Hobby must be text"),
        ([record(kbs=[[OMAR], [OMAR] * 201])], "1 to 200 rows"),
        ([record(events=[event(2, "hi")])], r"events\[0\].agent must be 0 or 1"),
        ([record(events=[{"agent": 0, "action": "offer"}])], "'message' or 'select'"),
        ([record(events=[event(0, "hi")] * 1001)], "over 1000 events"),
    ],
)
def test_a_broken_corpus_is_refused_with_the_place_and_the_cause(task, saved, content, message):
    with pytest.raises(InputError, match=message):
        task.dialogues(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([record()], "the field attributes is missing"),
        (schema(a=list("abcdefgh"), b=list("abcdefgh")), "at least 3 attributes"),
        (schema(a=["x", "X"] * 9, b=list("abcd"), c=list("abcd")), "48 different rows"),
        (schema(a=["x|y"], b=["b"], c=["c"]), r"values.a\[0\] must be text"),
        ({**schema(a=["x"]), "values": {}}, "values.a is missing"),
    ],
)
def test_a_broken_schema_is_refused_before_any_game(saved, content, message):
    with pytest.raises(InputError, match=message):
        load_task("mutualfriend", {"schema": saved(content)})


def test_the_smallest_schema_allowed_still_fills_the_largest_tables(saved):
    path = saved(schema(a=list("abcd"), b=list("efgh"), c=list("ijk")))
    task = load_task("mutualfriend", {"schema": path})
    assert max(len(task.generate(Random(seed)).tables[1]) for seed in range(30)) == 12
