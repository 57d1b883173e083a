from dataclasses import replace
from random import Random

import pytest

from minddial.environments import Claim
from minddial.environments.general.reader import reader_of
from minddial.environments.general.wording import word
from support.shapes import TASKS, view_of


def random_claim(view, reader, rng):
    table, numeric = view.table, reader.lexicon(view).numeric
    row = {c: cell for c, cell in zip(table.columns, rng.choice(table.rows), strict=True) if cell}
    some = dict(rng.sample(sorted(row.items()), rng.randint(1, len(row))))
    slots = rng.sample(view.slots, rng.randint(1, len(view.slots)))
    solution = {slot.name: rng.choice(slot.values) for slot in slots}
    left = tuple(column for column in row if column not in some)[:1]
    options = [
        *(Claim(kind, row) for kind in ("has", "lacks", "asks")),
        *(Claim(kind, some) for kind in ("has", "lacks", "retracts", "completes")),
        Claim("has", some, count=rng.randint(1, 3)),
        Claim("asks", some, left, to=rng.choice([None, 2])),
        Claim("asks", columns=(rng.choice([*table.columns, slots[0].name]),)),
        Claim(rng.choice(["asks", "completes", "retracts"])),
        *(Claim(kind, solution) for kind in ("proposes", "accepts", "refuses")),
    ]
    for column in numeric:
        keys = {name: cell for name, cell in row.items() if name not in numeric}
        options.append(Claim("rates", keys, (column,), grade=rng.randrange(5) / 4))
    return rng.choice(options)


@pytest.mark.parametrize("shape", TASKS)
def test_any_claims_are_read_back_exactly_whatever_was_said_before(shape):
    task = TASKS[shape]
    reader, wrong = reader_of(task), []
    for seed in range(60):
        rng, view = Random(seed), view_of(task, seed=seed)
        view = view_of(task, word([random_claim(view, reader, rng)], view, rng, reader), seed=seed)
        claims = [random_claim(view, reader, rng) for _ in range(rng.randint(1, 3))]
        # Nobody takes back what they are saying in the same breath.
        claims.sort(key=lambda claim: claim.kind != "retracts")
        text = word(claims, view, rng, reader)
        read = reader.read(view, text)
        if set(read) != set(claims) or not all(
            c.confidence >= 0.7 and c.words in text for c in read
        ):
            wrong.append(
                (
                    text,
                    set(claims) - set(read),
                    [c for c in read if c not in claims or c.confidence < 0.7],
                )
            )
    assert not wrong


@pytest.mark.parametrize(
    ("shape", "claims", "sentence"),
    [
        ("predicate", [Claim("has", {"has an alibi": "chef"})], "The chef has an alibi."),
        (
            "list",
            [Claim("lacks", {"snack": s}) for s in ("jam", "pie")],
            "I don't have jam or pie.",
        ),
        ("number", [Claim("has", {"your die": "4"})], "My die is 4."),
        ("places", [Claim("has", {"thing": "keys", "place": "hall"})], "The keys are in the hall."),
        (
            "places",
            [Claim("asks", {"thing": "phone"}, ("place",), to=1)],
            "Bob, where is the phone?",
        ),
    ],
)
def test_the_sentences_are_plain_english(shape, claims, sentence):
    view, reader = view_of(TASKS[shape]), reader_of(TASKS[shape])
    assert sentence in {word(claims, view, Random(seed), reader) for seed in range(20)}


def test_the_sentences_vary_unless_words_are_short():
    view, reader = view_of(TASKS["list"]), reader_of(TASKS["list"])
    claims = [Claim("has", {"snack": "jam"}), Claim("asks")]
    assert len({word(claims, view, Random(seed), reader) for seed in range(20)}) > 4
    limited = replace(view, max_words=7)
    assert all(len(word(claims, limited, Random(s), reader).split()) <= 7 for s in range(20))


def test_a_tasks_own_sentence_is_used_only_if_it_is_understood():
    view, reader = view_of(TASKS["list"]), reader_of(TASKS["list"])
    claims = [Claim("has", {"snack": "jam"})]
    assert word(claims, view, Random(0), reader, lambda _: ["I adore jam!"]) == "I adore jam!"
    assert word(claims, view, Random(0), reader, lambda _: ["Not jam."]) != "Not jam."
