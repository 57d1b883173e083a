"""Fixed scenarios, a scripted model, and the command line in this process or in another."""

import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from minddial.environments.casino.scenario import Camper, Campsite
from minddial.environments.casino.task import Casino
from minddial.environments.mutualfriend.scenarios import Scenario
from minddial.environments.mutualfriend.task import MutualFriend
from minddial.orchestration.cli import main

from .server import last_message

MINDDIAL = str(Path(sys.executable).with_name("minddial"))

FRIEND = ("Surfing", "Jane", "Outdoor")
ALICES = (FRIEND, ("Chess", "Tom", "Indoor"), ("Chess", "Jane", "Indoor"))
BOBS = (("Falconry", "Zebedee", "Indoor"), FRIEND, ("Surfing", "Quentin", "Outdoor"))
CAMPERS = (
    Camper(("water", "firewood", "food"), ("We hike far.", "Nights are cold.", "We fish.")),
    Camper(("food", "firewood", "water"), ("Hungry twins.", "Damp tent.", "Nearby spring.")),
)


@dataclass(frozen=True)
class Friends(MutualFriend):
    """Always the same scenario."""

    def generate(self, rng):
        return Scenario(("hobby", "name", "location"), (ALICES, BOBS))


@dataclass(frozen=True)
class Camp(Casino):
    """Always the same scenario."""

    def generate(self, rng):
        return Campsite(CAMPERS)


def opening(task, seat=0):
    """A seat's view before the first move."""
    return task.view(task.start(task.generate(None)), seat)


_QUESTIONS = {
    "turn": "Answer with one JSON object",
    "voice": "Put the message below",
    "second_belief": "cannot see your table. Given",
    "first_belief": "Given your table and the dialogue",
    "audience": "with this move?",
    "finished": "Are you ready to",
    "decision": "What do you do now?",
    "action": "Answer with one line in the form",
}


def question_in(body):
    """The question that a request asks. An utterance is asked for by the partner's words alone."""
    asked = (name for name, words in _QUESTIONS.items() if words in last_message(body))
    return next(asked, "utterance")


def whole_prompt(body):
    return "\n\n".join(message["content"] for message in body["messages"])


def script(**answers):
    """A `FakeServer` handler with a reply, or a list of them in turn, for each kind of question."""
    answers = {"first_belief": "unknown", "second_belief": "unknown", "utterance": "Hi"} | answers
    asked = Counter()

    def handler(body):
        name = question_in(body)
        replies = answers[name] if isinstance(answers[name], list) else [answers[name]]
        asked[name] += 1
        return replies[min(asked[name], len(replies)) - 1]

    return handler


def model_at(server, *keys):
    return ",".join([f"openai:scripted,base_url={server.url}", *keys])


def events(game, kind, seat=None):
    """The game's stored events of one kind, for one seat or for all."""
    return [e for e in game.events if e.kind == kind and seat in (None, getattr(e, "seat", None))]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def call(capsys, *words):
    """The command line, in this process."""
    status = main([str(word) for word in words])
    return Result(status, *capsys.readouterr())


def spawn(*words, typed="", env=None, program=MINDDIAL):
    """The command line, in a process of its own."""
    done = subprocess.run(
        [program, *map(str, words)],
        input=typed,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    return Result(done.returncode, done.stdout, done.stderr)
