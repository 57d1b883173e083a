"""Reading MindGames' files."""

import json

import pytest

from minddial.environments import InputError, Mention, load_task
from minddial.environments.persuasion.scenario import PROPOSALS, possible_targets
from minddial.environments.persuasion.tables import SIGNS
from minddial.orchestration import beliefs, score
from support.data import corpus

TASK = load_task("persuasion")
NAMES = ["noise", "shade", "parking"]


def named(values):
    return dict(zip(NAMES, values, strict=True))


def game(model=(), **changes):
    payoffs = {
        "attributes": NAMES,
        "proposals": ["B", "A", "C"],
        "utilities": {"A": named([0, 0, 1]), "B": named([1, -1, 0]), "C": named([-1, 1, 1])},
        "hidden": {p: named([p == "B", False, True]) for p in "ABC"},
        "target_coefficients": named([0, 1, -1]),
        "persuader_coefficients": named([1, 0, 0]),
    }
    messages = [
        {"role": "persuader", "content": "B is\nloud."},
        {"role": "target", "content": "Oh."},
    ]
    return {
        "model": payoffs | dict(model),
        "cover_story": "A street needs trees.",
        "persuader_role": "neighbour",
        "target_role": "planner",
        "messages": messages,
        "all_disclosures": [{"B": {"noise": 1}}],
        "target_choice": "B",
    } | changes


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        path = tmp_path / "corpus.jsonl"
        path.write_text("\n".join(map(json.dumps, lines)))
        return path

    return save


@pytest.mark.parametrize(
    ("name", "games", "wins"),
    [
        ("people_hidden", 126, 34),
        ("people_revealed", 119, 22),
        ("o1_hidden", 120, 26),
        ("gpt4o_hidden", 120, 10),
    ],
)
def test_each_file_has_its_recorded_wins(name, games, wins):
    result = score("persuasion", corpus(f"persuasion/{name}.jsonl"))
    assert (result["games"], result["success"]) == (games, pytest.approx(100 * wins / games))
    assert result["baselines"]["Tell everything"]["success"] == 0


def test_our_rational_target_repeats_the_recorded_choices():
    for dialogue in TASK.dialogues(corpus("persuasion/people_hidden.jsonl")):
        decision = dialogue.scenario
        facts = {
            f"{proposal}: {attribute}": (p, a)
            for p, proposal in enumerate(PROPOSALS)
            for a, attribute in enumerate(decision.story.attributes)
        }
        told = [
            {facts[m.slot]: SIGNS[m.value] for m in labels} for labels in dialogue.mentions.values()
        ]
        assert PROPOSALS[decision.choice(told)] == dialogue.history[-1].action.values["proposal"]
        assert decision.target in possible_targets(decision.effects, decision.goal)


def test_games_are_numbered_across_lines_and_keep_their_labels(saved):
    path = saved([game(), game(target_choice="C")], [], [game()])
    dialogues = TASK.dialogues(path)
    assert [dialogue.id for dialogue in dialogues] == [0, 1, 2]
    assert dialogues[0].history[0].utterance == "B is loud."
    assert dialogues[0].mentions == {1: (Mention("B: noise", "increase"),)}
    assert score("persuasion", path)["success"] == pytest.approx(200 / 3)


def test_a_file_brings_its_own_cover_story(saved):
    (scenario,) = TASK.scenarios(saved([game()]))
    persuader, target = TASK.start(scenario).openings
    assert persuader.rules.startswith("A street needs trees. You are the neighbour")
    assert "chooses proposal B" in persuader.rules
    assert "You are the planner" in target.rules
    assert [slot.name for slot in target.slots] == ["proposal", *NAMES]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (game(target_choice=None), "target_choice"),
        (game({"attributes": ["noise", "Noise", "shade"]}), "three different"),
        (
            game({"target_coefficients": {"noise": 1}}),
            "target_coefficients has no value for 'shade'",
        ),
        (game({"persuader_coefficients": named([2, 0, 0])}), "persuader_coefficients.noise"),
        (game({"proposals": ["A", "B", "C"]}), "goal, A"),
        (game(messages=[{"role": "judge", "content": ""}]), "messages.0.role"),
    ],
)
def test_a_faulty_line_is_named_with_its_field(saved, bad, cause):
    with pytest.raises(InputError, match=f"corpus.jsonl, line 2, .*{cause}"):
        TASK.dialogues(saved([game()], [bad]))


def test_letter_case_and_an_indented_list_read_the_same(saved):
    clean = TASK.dialogues(path := saved([game()]))
    messages = [one | {"role": f" {one['role'].upper()}"} for one in game()["messages"]]
    likes = {"target_coefficients": {"Noise": 0, "SHADE": 1, "parking ": -1}}
    path.write_text(json.dumps([[game(likes, messages=messages, target_choice="b")]], indent=2))
    assert TASK.dialogues(path) == clean


def test_the_listed_claims_are_whole_effects(saved):
    message = {"role": "persuader", "content": "I like noise. Proposal B will decrease shade."}
    lines = beliefs("persuasion", saved([game(messages=[message])]))["lines"]
    assert lines[1]["claims"] == [{"proposal": "B", "attribute": "shade", "effect": "decrease"}]
