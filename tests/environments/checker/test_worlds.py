"""Broken worlds, and the check that finds each."""

from dataclasses import replace

import pytest

from minddial.environments import Perception, Solutions, Table, load_task
from minddial.environments.checker import perception, privacy, truth
from minddial.environments.checker.games import Failure, play
from support.checking import Sound
from support.data import ROOT

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
Committee = type(load_task(str(ROOT / "examples" / "committee.py")))
RANDOM_PLAYERS = [seed for seed in range(14) if seed % 5 != 1]


def check(function, kind):
    task = kind()
    for seed in RANDOM_PLAYERS:
        function(task, play(task, seed))


class SilentUpdate(Key):
    """Everybody's table follows the key, present or not."""

    def perceive(self, before, played, after, seat):
        return Perception(rows=[["key", after[0]]], action=seat in after[1])


class UpdatedByTalk(Key):
    def perceive(self, before, played, after, seat):
        given = super().perceive(before, played, after, seat)
        whole = Table(["thing", "place"], [["key", after[0]]], ("look", "put")[seat])
        return replace(given, table=whole) if played.utterance else given


class Remembering(Key):
    def change(self, room, played):
        self.last = super().change(room, played)
        return self.last

    def start(self, room, *arguments, **options):
        self.last = room
        return super().start(room, *arguments, **options)

    def forbids(self, view, name):
        return "No." if name == "look" and self.last[0] == "box" else super().forbids(view, name)


class TellingOrder(Key):
    def next_seat(self, state):
        moved = len(state.history) == 1 and state.world[0] == "box"
        return 0 if moved else super().next_seat(state)


class Eavesdropping(Committee):
    def view(self, state, seat):
        view = super().view(state, seat)
        return replace(view, rules=f"{view.rules} {state.turns} things were said.")


@pytest.mark.parametrize(
    ("kind", "clue"),
    [
        (SilentUpdate, "from the table"),
        (UpdatedByTalk, "from the table"),
        (Remembering, "from the legal actions"),
        (TellingOrder, "when it gets to move"),
        (Eavesdropping, "from the rules text"),
    ],
)
def test_a_leak_of_a_missed_move_is_found(kind, clue):
    with pytest.raises(Failure, match=f"did not perceive was .* can tell .*{clue}"):
        check(perception.missed_moves, kind)


class LooksInOnReturn(Key):
    def perceive(self, before, played, after, seat):
        if played.seat == seat == 0:
            return Perception(f"You spot the key in the {after[0]}.", [["key", after[0]]])
        return super().perceive(before, played, after, seat)


@pytest.mark.parametrize("kind", [Key, LooksInOnReturn])
def test_what_a_seat_openly_perceives_is_no_leak(kind):
    check(perception.missed_moves, kind)
    check(truth.solution, kind)


def test_a_leaked_secret_is_found_in_a_world_too():
    class Leaky(Committee):
        def table(self, dossier, seat):
            return Table(["office", "merit"], dossier.private)

    with pytest.raises(Failure, match="secret, and Bob can tell from the table"):
        check(privacy.secrets, Leaky)


class StaleTruth(Key):
    """The world forgets the move, and the score looks it up in the history."""

    def change(self, room, played):
        return room

    def score(self, state):
        return replace(
            super().score(state),
            success=state.latest("look").get(0, 0) == state.latest("put").get(1),
        )


class WrongEqual(Sound):
    def solution(self, case, seat):
        return Solutions({"thief": name} for name in (case.culprit, case.alibis[0][0]))


class SometimesWrong(Sound):
    def solution(self, case, seat):
        return {"thief": case.culprit if case.culprit < "f" else case.alibis[0][0]}


@pytest.mark.parametrize("kind", [StaleTruth, WrongEqual, SometimesWrong])
def test_a_truth_that_disagrees_with_the_score_is_found(kind):
    with pytest.raises(Failure, match="gives no success for that, but does for"):
        check(truth.solution, kind)


def test_whispers_and_a_secret_vote_leak_nothing():
    perception.missed_moves(Committee(), play(Committee(), 0))
