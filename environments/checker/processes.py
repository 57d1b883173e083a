"""Determinism across processes, in which sets of strings come out in different orders."""

import importlib
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from ..plugins import load_module
from ..registry import option_names
from ..task import Task
from .games import Failure, Unchecked
from .rules import Transcript, compare, transcript

GAMES = 3
_HASH_SEEDS = ("1", "2")
_TIMEOUT = 120
_INSIDE = "MINDDIAL_CHECKING"
_PROGRAM = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"import {__name__} as checker; checker.serve()"
)


class OtherProcesses:
    """Plays the first few seeds again in fresh interpreters, all at once when first asked."""

    def __init__(self, task: Task[Any], seeds: Sequence[int]) -> None:
        self._task, self._seeds = task, list(seeds[:GAMES])
        self._played: dict[str, list[Transcript]] = {}

    def check(self, seed: int) -> None:
        if seed not in self._seeds:
            return
        message = (
            "Two processes differ in {}. Sort a set before you draw from it or show it, and "
            "do not use hash()."
        )
        self._played = self._played or {hashing: self._play(hashing) for hashing in _HASH_SEEDS}
        one, other = (games[self._seeds.index(seed)] for games in self._played.values())
        compare(one, other, message)
        compare(one, transcript(self._task, seed), message)

    def _play(self, hash_seed: str) -> list[Transcript]:
        kind = type(self._task)
        module = sys.modules.get(kind.__module__)
        file = getattr(module, "__file__", None)
        # Loading a script, or a file that starts this check, would run it all over again.
        if kind.__module__ == "__main__" or "." in kind.__qualname__ or not file:
            raise Unchecked("Only a class at the top level of an importable file can be loaded.")
        if _INSIDE in os.environ:
            raise Unchecked("This is already another process.")
        options = {name: getattr(self._task, name) for name in option_names(self._task)}
        job = (kind.__module__, file, kind.__name__, options, self._seeds)
        try:
            done = subprocess.run(
                [sys.executable, "-P", "-c", _PROGRAM],
                input=pickle.dumps(sys.path) + pickle.dumps(job),
                env={**os.environ, "PYTHONHASHSEED": hash_seed, _INSIDE: "1"},
                capture_output=True,
                timeout=_TIMEOUT,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"Another process had not finished after {_TIMEOUT} seconds.") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Unchecked(f"Another process could not play the task. {cause}")
        played: list[Transcript] = json.loads(done.stdout.splitlines()[-1])
        return played


def serve() -> None:
    name, file, kind, options, seeds = pickle.load(sys.stdin.buffer)
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError:
        module = load_module(file)
    task = getattr(module, kind)(**options)
    print("\n" + json.dumps([transcript(task, seed) for seed in seeds]))
