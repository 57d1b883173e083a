"""MutualFriend: how the reader links people's spellings, and how often it links small talk.

    python benchmarks/mutualfriend_linking.py DATA [--split held_out|tuning]

Each distinct inexact spelling in DATA/mutualfriend/mentions.tsv is put in a sentence, and read by a
seat whose generated table holds the value. A link that leaves k values tied earns 1/k. No row is
left out, though the file's links were made by a program and some are wrong.

Small talk is every sentence of the utterances that CaSiNo's annotators marked as nothing but small
talk, each read against several tables. Any link counts as false, even "hiking" to Hiking.
"""

import argparse
import csv
import json
import re
from collections import defaultdict
from pathlib import Path
from random import Random

from mutualfriend_play import mean
from rapidfuzz import fuzz, process, utils
from typist_words import split_of

from minddial.environments import Table, load_task

SENTENCES = (
    "do you have {}?", "i have 2 {}", "any {}", "no {} here, sorry", "what about {}?",
    "Most of mine are {}", "hmm ok, i got one with {} on my list", "{}?",
)  # fmt: skip
FOR_KIND = {
    "name": ("anyone named {}?", "one of my friends is called {}"),
    "school": ("did any of yours go to {}?", "three of my friends went to {}"),
    "major": ("i have a friend who majored in {}", "anybody study {}?"),
    "company": ("a couple of mine work at {}", "does anyone work for {}"),
    "hobby": ("my friend likes {}", "are any of your friends into {}?"),
    "time_pref": ("they all prefer {}",),
    "loc_pref": ("most of them like {} stuff",),
}
TABLES_PER_SENTENCE = 5


def own_terms(task, table, text):
    claims = task.reader().utterance(table, text).claims
    return [term for claim in claims for term in claim.terms if term.own]


def table_with(task, column, value, rng):
    while column not in (scenario := task.generate(rng)).columns:
        pass
    at, rows = scenario.columns.index(column), scenario.tables[0]
    replaced = value if any(row[at] == value for row in rows) else rows[0][at]
    swapped = [[value if (n, c) == (at, replaced) else c for n, c in enumerate(r)] for r in rows]
    return Table(scenario.columns, swapped)


def spellings(task, folder, split):
    """For each spelling: its type, the sentence, the value, our credit, and the baseline's."""
    schema = json.loads((folder / "schema.json").read_text())
    columns = {attribute["value_type"]: attribute["name"] for attribute in schema["attributes"]}
    spelled = {(kind, v.lower()): v for kind, values in schema["values"].items() for v in values}
    with (folder / "mentions.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        kind, typed = row["type"], row["typed"]
        value = spelled.get((kind, row["value"].lower()))
        if not value or split_of(value) != split or typed.lower() == value.lower():
            continue
        rng = Random(f"{value}/{typed}")
        table = table_with(task, columns[kind], value, rng)
        text = rng.choice(rng.choice((SENTENCES, FOR_KIND[kind]))).format(typed)
        terms = own_terms(task, table, text)
        credit = max((1 / len(term.values) for term in terms if value in term.values), default=0)
        cells = sorted({cell for friend in table.rows for cell in friend})
        nearest = process.extractOne(
            typed, cells, scorer=fuzz.WRatio, processor=utils.default_process
        )
        yield kind, text, value, credit, nearest[0] == value


def small_talk(path):
    dialogues = json.loads(path.read_text())
    talk = [text for d in dialogues for text, labels in d["annotations"] if labels == "small-talk"]
    return [sentence for text in talk for sentence in re.split(r"(?<=[.?!])\s+", text.strip())]


def false_links(task, path):
    """For each sentence of small talk, the words that were linked against each table."""
    rng = Random(0)
    for text in small_talk(path):
        tables = [task.table(task.generate(rng), 0) for _ in range(TABLES_PER_SENTENCE)]
        yield text, [own_terms(task, table, text) for table in tables]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds mutualfriend/ and casino/")
    parser.add_argument("--split", choices=("held_out", "tuning"), default="held_out")
    arguments = parser.parse_args()
    folder = arguments.data / "mutualfriend"
    task = load_task("mutualfriend", {"schema": folder / "schema.json"})
    results = defaultdict(list)
    for kind, _, _, credit, baseline in spellings(task, folder, arguments.split):
        for key in ("all", kind):
            results[key].append((100 * credit, 100 * baseline))
    print("| Spellings | n | Linked in a sentence, % | Nearest value to the bare span, % |")
    print("|---|---|---|---|")
    for kind, pairs in sorted(results.items()):
        ours, baseline = zip(*pairs, strict=True)
        print(f"| {kind} | {len(pairs)} | {mean(ours)} | {mean(baseline)} |")
    name = "casino_test.json" if arguments.split == "held_out" else "casino_train_750.json"
    linked = false_links(task, arguments.data / "casino" / name)
    rates = [100 * sum(map(bool, found)) / len(found) for _, found in linked]
    print(f"\nFalse links on {len(rates)} sentences of small talk from {name}: {mean(rates, 2)}%")


if __name__ == "__main__":
    main()
