"""Fits the weights with which the `bayes` mind reads a camper's priorities.

    python benchmarks/casino_fit.py DATA/casino/casino_train_750.json

It rewrites environments/casino/priorities.json, or the file that --out names.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from minddial.environments import load_task
from minddial.environments.bargaining.reader import lines_in
from minddial.environments.casino.reader import EMPHASIS, VERSION, features
from minddial.environments.casino.scenario import ITEMS, RANKINGS, neighbour_odds

SHIPPED = Path(__file__).resolve().parents[1] / "environments" / "casino" / "priorities.json"
CREDIT = (
    "Fitted on {count} training dialogues of CaSiNo (Chawla, Ramirez, Clever, Lucas, May and "
    "Gratch, 2021; CC BY 4.0; github.com/kushalchawla/CaSiNo) by benchmarks/casino_fit.py."
)
PENALTY = 12.0
RAREST = 5
HIGH, LOW = ([ITEMS.index(ranking[place]) for ranking in RANKINGS] for place in (0, 2))


def examples(dialogues):
    """For each speaker after each utterance: features so far, log prior, truth and emphasis."""
    for dialogue in dialogues:
        lines = lines_in(dialogue.history)
        for seat in (0, 1):
            speaker, listener = (dialogue.scenario.campers[s].ranking for s in (seat, 1 - seat))
            prior = np.log(list(neighbour_odds(listener).values()))
            totals = [Counter() for _ in ITEMS]
            spoken = [at for at, line in enumerate(lines) if line.seat == seat]
            for at, emphasis in zip(spoken, EMPHASIS, strict=False):
                for total, found in zip(totals, features(lines[: at + 1]), strict=True):
                    total.update(found)
                so_far = [dict(total) for total in totals]
                yield dialogue.id, so_far, prior, RANKINGS.index(speaker), emphasis


def fit(dialogues):
    """The weights that maximise the penalised likelihood of the true rankings."""
    ids, found, priors, truths, emphasis = zip(*examples(dialogues), strict=True)
    seen = {(id_, name) for id_, items in zip(ids, found, strict=True) for i in items for name in i}
    names = sorted(name for name, n in Counter(name for _, name in seen).items() if n >= RAREST)
    column = {name: index for index, name in enumerate(names)}
    rows = [item for items in found for item in items]
    cells = [(x, r, column[n]) for r, row in enumerate(rows) for n, x in row.items() if n in column]
    strengths, *places = zip(*cells, strict=True)
    matrix = sparse.csr_array((strengths, places), shape=(len(rows), len(names)))
    priors, truth, emphasis = np.array(priors), np.eye(6)[list(truths)], np.array(emphasis)[:, None]

    def loss(flat):
        scores = (matrix @ flat.reshape(-1, 2)).reshape(-1, 3, 2)
        logs = special.log_softmax(priors + scores[:, HIGH, 0] + scores[:, LOW, 1], axis=1)
        errors = (np.exp(logs) - truth) * emphasis
        back = np.stack([errors @ np.eye(3)[HIGH], errors @ np.eye(3)[LOW]], axis=2)
        gradient = (matrix.T @ back.reshape(-1, 2)).ravel() + PENALTY * flat
        return -(logs * truth * emphasis).sum() + PENALTY / 2 * flat @ flat, gradient

    start, tolerance = np.zeros(2 * len(names)), {"ftol": 1e-6}
    best = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=tolerance)
    pairs = zip(names, (best.x.reshape(-1, 2).round(2) + 0.0).tolist(), strict=True)
    return {name: pair for name, pair in pairs if max(map(abs, pair)) >= 0.02}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("train", type=Path)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    args = parser.parse_args()
    dialogues = load_task("casino").dialogues(args.train)
    weights = fit(dialogues)
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(pair)}" for name, pair in weights.items())
    credit = json.dumps(CREDIT.format(count=len(dialogues)))
    text = f'{{"version": {VERSION},\n"credit": {credit},\n"weights": {{\n{rows}\n}}}}\n'
    args.out.write_text(text, encoding="utf-8")
    print(f"Wrote {len(weights)} features to {args.out}.")


if __name__ == "__main__":
    main()
