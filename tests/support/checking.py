"""A sound task to break, and the checker's verdict on it."""

import re

from minddial.environments import (
    load_task,
)
from minddial.orchestration.checking import run_checks
from support.data import ROOT

SOUND = ROOT / "examples" / "whodunit.py"
Sound = type(load_task(str(SOUND)))


def result(kind, name):
    return next(check for check in run_checks(kind(), games=6) if check.name == name)


def failure(kind, name, pattern):
    check = result(kind, name)
    assert check.status == "failed", check
    assert re.search(pattern, check.detail), check.detail
    assert f"seed {check.seed}, turn {check.turn}" in str(check)
    return check


class Remembers(Sound):
    """It keeps the scenario on itself, which is how a hook that gets only a view can leak."""

    def start(self, case, *arguments, **options):
        self.case = case
        return super().start(case, *arguments, **options)
