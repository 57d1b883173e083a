"""Marks for a mind that has followed a recorded game: how good is the matching it believes in?"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

import numpy as np

from .. import Beliefs, Dialogue
from .scenario import PAPERS, REVIEWERS, SIZE, Conference


def grade_matchings(
    dialogue: Dialogue[Conference], beliefs: Sequence[Sequence[Beliefs]]
) -> dict[str, tuple[float, float]]:
    """The believed share just before the first proposal, in games that have talk before it."""
    turns = sum(
        1 for played in takewhile(lambda p: not p.action, dialogue.history) if played.utterance
    )
    held = [one.first for one in beliefs[turns - 1] if one.first] if turns else []
    shares = [believed_share(dialogue.scenario, belief.values) for belief in held]
    return {"share_before_proposal": (sum(shares), len(shares))}


def believed_share(conference: Conference, values: Mapping[str, str | None]) -> float:
    """The share that a belief is worth, in percent.

    Papers with no reviewer, or with one that an earlier paper has, are filled in at random.
    """
    papers: dict[int, int] = {}
    for paper, name in enumerate(map(values.get, PAPERS)):
        if name in REVIEWERS:
            papers.setdefault(REVIEWERS.index(name), paper)
    grid = np.array(conference.affinities)
    rest = np.delete(np.delete(grid, list(papers), axis=0), list(papers.values()), axis=1)
    worth = sum(grid[pair] for pair in papers.items()) + rest.sum() / max(SIZE - len(papers), 1)
    return conference.share(float(worth))
