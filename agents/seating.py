"""Checks a seat spec before any game is played, and makes its players."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from autogen_agentchat.base import ChatAgent

from minddial.environments import InputError, Level, Task, View, World, plugins
from minddial.environments.errors import unknown_name
from minddial.environments.general import GeneralReader, GeneralTracker, reader_of
from minddial.environments.general.defaults import (
    mind_advice,
    planner_advice,
    strategy_of,
    tracker_of,
)

from .minds.encoder.mind import PREFIX as ENCODER
from .minds.encoder.mind import encoder_tracker
from .minds.model_free import MentionsMind, TrackingMind
from .minds.prompted import PromptedMind
from .minds.reading import ModelReader, ReadingMind, Readings
from .models import pool
from .models.protocol import ModelSpec
from .objects import PREFIX as OBJECT
from .objects import PlayerObjects
from .player import Player
from .plugged import PluggedMind, PluggedSpeaker, source_fingerprint
from .prompting.prompts import FIRST_RELEASE, Prompts
from .speakers.baseline import Baseline
from .speakers.chat import ChatSpeaker
from .speakers.human import HumanSpeaker, Person
from .speakers.one_call import OneCall
from .speakers.planner import Planner, Voiced
from .speakers.prompted import PromptedSpeaker
from .speakers.tuned import TunedSpeaker, find_tuned
from .specs import SeatSpec
from .turn import Mind, Speaker

SPEAKERS = (
    "planner",
    "baseline",
    "human",
    "openai:MODEL",
    "hf:MODEL",
    "autogen:CLIENT",
    "py:MODULE:FACTORY",
)
MINDS = ("bayes", "mentions", "openai:MODEL", "hf:MODEL", "autogen:CLIENT", "encoder:DIR")
GENERAL_PLAYER_VERSION = 1
"""Raise it when the general mind or planner plays differently, so that runs do not mix the two."""


def default_speaker(task: Task[Any]) -> str:
    """Who fills the seats that nobody asked for."""
    return "planner" if strategy_of(task) else "baseline"


class Seating:
    """Makes a fresh player for each game, so that players share nothing.

    `stored_prompts` are the fingerprints of such a seat's prompts in the run that it goes on with.
    """

    def __init__(
        self,
        task: Task[Any],
        spec: str,
        model_free_mind: str | None = None,
        objects: PlayerObjects | None = None,
        stored_prompts: Collection[str] = (),
    ) -> None:
        self.spec = SeatSpec.parse(spec)
        self.models: dict[str, ModelSpec] = {}
        """The seat's language models, by role."""
        self.settings: dict[str, object] = {"speaker": self.spec.speaker}
        """All that shapes its play, to compare with a stored run's."""
        self._task = task
        self._objects = objects or PlayerObjects()
        keys = self.spec.keys
        folder = Path(keys["prompts"]).expanduser() if "prompts" in keys else None
        extra = ["audience"] * isinstance(task, World) + ["claims"] * ("reader" in keys)
        self._prompts = Prompts(task.prompts(), folder, extra=extra)
        self.has_older_prompts = False
        if stored_prompts and self._prompts.fingerprint not in stored_prompts:
            older = Prompts(FIRST_RELEASE, task.prompts(), folder, extra=extra)
            if older.fingerprint in stored_prompts:
                self._prompts, self.has_older_prompts = older, True

        self._tuned: TunedSpeaker | None = None
        self._speaker = self._find_speaker(self.spec.speaker)
        self.mind_name = keys.get("mind") or self._default_mind(model_free_mind)
        trained = self._tuned.level if self._tuned else None
        self.level = self.spec.level or trained or (Level.BOTH if self.mind_name else Level.NONE)
        if self.level is not Level.NONE and not self.mind_name:
            raise InputError(
                f"level={self.level} needs a mind for '{self.spec.speaker}'. Add mind=."
            )
        self._mind = self._find_mind(self.mind_name) if self.mind_name else None
        self._one_call = self._wants_one_call()
        if "reader" in keys:
            self._check_reader(keys["reader"])
        if "voice" in keys and "voice" not in self.models:
            raise InputError("Only the planner takes a voice: planner,voice=openai:MODEL.")
        if "layout" in keys and not self._tuned:
            raise InputError("Only a fine-tuned model takes a layout: openai:MODEL,layout=paper.")
        self.spec.require_used(self.models)
        if self.level is Level.NONE and self.spec.speaker != "planner":
            self.models.pop("reader", None)  # Nothing would use its claims.
        self._note_settings()

    @property
    def is_person(self) -> bool:
        return self.spec.speaker == "human"

    def check_models(self) -> None:
        """Raises `InputError` for a missing key or extra. It uses no network."""
        for role, model in self.models.items():
            if role != "mind" or self.level is not Level.NONE:
                pool.check(model)

    def mind(self, shared: Readings | None = None) -> Mind | None:
        """A fresh mind for use outside a player, with the seat's reader if it has one."""
        mind, reader = self._bare_mind(), self._reader(True, shared)
        return ReadingMind(reader, mind) if mind and reader else mind

    def speaker(self, view: View, person: Person | None = None) -> Speaker:
        if not self.is_person:
            return self._speaker(view)
        if person is None:
            raise InputError("A human seat needs a person: use `minddial play`.")
        return HumanSpeaker(view.name, person)

    def player(self, view: View, person: Person | None = None, mind: Mind | None = None) -> Player:
        """A fresh player for one game. A `mind` that is given replaces the seat's own."""
        if self._one_call and mind is None:
            both = OneCall(self.models["speaker"], self._prompts, self.level)
            return Player(view.name, both, self.level, both)
        reader = self._reader(reads_own=self.spec.speaker != "planner")
        speaker = self.speaker(view, person)
        return Player(view.name, mind or self._bare_mind(), self.level, speaker, reader)

    def _bare_mind(self) -> Mind | None:
        return self._mind() if self._mind and self.level is not Level.NONE else None

    def _reader(self, reads_own: bool, shared: Readings | None = None) -> ModelReader | None:
        if "reader" not in self.models:
            return None
        rules = reader_of(self._task)
        general = rules if isinstance(rules, GeneralReader) else GeneralReader(self._task)
        shared = {} if shared is None else shared
        return ModelReader(
            self.models["reader"], self._prompts, general.vocabulary, reads_own, shared
        )

    def _check_reader(self, name: str) -> None:
        if not self._model("reader", name):
            raise InputError(f"reader={name} is no model. Write openai:MODEL or hf:MODEL.")
        if self.mind_name != "bayes":
            raise InputError(f"reader= reads for mind=bayes, not for {self.mind_name}. Drop one.")
        is_general = isinstance(tracker_of(self._task), GeneralTracker)
        if not (is_general or hasattr(self._task.reader(), "claims")):
            raise InputError(
                f"The task '{self._task.name}' has a mind of its own that takes no claims, so "
                "reader= would change nothing. Leave it out."
            )

    def _find_speaker(self, name: str) -> Callable[[View], Speaker]:
        task = self._task
        if model := self._model("speaker", name):
            tuned = self._tuned = find_tuned(task, model, self.spec.keys.get("layout"))
            return lambda view: tuned or PromptedSpeaker(model, self._prompts)
        if name == "planner":
            return self._planner()
        if name in ("baseline", "human"):
            return lambda view: Baseline(task.objects)
        if name.startswith("py:"):
            agent_for = self._load("speaker", name.removeprefix("py:"))
            return lambda view: ChatSpeaker(_chat_agent(name, agent_for(view)), self._prompts)
        factory = self._plug_in("speaker", name, SPEAKERS)
        return lambda view: PluggedSpeaker(name, factory(task))

    def _planner(self) -> Callable[[View], Speaker]:
        task = self._task
        if strategy_of(task) is None:
            raise InputError(
                f"The task '{task.name}' has no planner. {planner_advice(task)} "
                "Until then, use baseline or a model."
            )
        if task.strategy() is None:
            self.settings["general player version"] = GENERAL_PLAYER_VERSION
        name = self.spec.keys.get("voice")
        voice = self._model("voice", name) if name else None
        if name and not voice:
            raise InputError(f"voice={name} is no model. Write openai:MODEL or hf:MODEL.")

        def make(view: View) -> Speaker:
            strategy = strategy_of(task)
            assert strategy is not None
            planner = Planner(strategy)
            if voice is None:
                return planner
            return Voiced(planner, task.reader() or GeneralReader(task), voice, self._prompts)

        return make

    def _default_mind(self, model_free: str | None) -> str | None:
        if "reader" in self.spec.keys:
            return "bayes"
        if self._tuned and self._tuned.manifest:
            return self._tuned.trained_mind
        if "speaker" in self.models and not self._tuned:
            return self.spec.speaker
        if self.is_person or self.spec.speaker.startswith("py:"):
            return None
        if model_free:
            return model_free
        # The baseline is a floor, so it does not get the general mind.
        tracker = (
            self._task.tracker() if self.spec.speaker == "baseline" else tracker_of(self._task)
        )
        return "bayes" if tracker else "mentions"

    def _find_mind(self, name: str) -> Callable[[], Mind]:
        task = self._task
        if model := self._model("mind", name):
            return lambda: PromptedMind(model, self._prompts)
        if name.startswith(ENCODER):
            tracker, self.settings["mind weights"] = encoder_tracker(task, name)
            return lambda: TrackingMind(tracker)
        if name == "mentions":
            return MentionsMind
        if name == "bayes":
            if tracker_of(task) is None:
                raise InputError(
                    f"The task '{task.name}' has no bayes mind. {mind_advice(task)} "
                    "Until then, use mind=mentions or a model."
                )
            if task.tracker() is None and self.level is not Level.NONE:
                self.settings["general player version"] = GENERAL_PLAYER_VERSION
            return lambda: TrackingMind(tracker_of(task))  # type: ignore[arg-type]
        factory = self._plug_in("mind", name, MINDS)
        return lambda: PluggedMind(name, factory(task))

    def _wants_one_call(self) -> bool:
        calls = self.spec.keys.get("calls", "paper").lower()
        if calls not in ("paper", "one"):
            raise unknown_name("value of calls", calls, ("paper", "one"))
        speaker = self.models.get("speaker")
        if calls == "one" and (speaker is None or self.models.get("mind") != speaker):
            raise InputError(
                "calls=one needs a model that is its own mind, like openai:M,calls=one."
            )
        return calls == "one"

    def _model(self, role: str, name: str) -> ModelSpec | None:
        if model := self.spec.model(role, name):
            self.models[role] = model
        return model

    def _plug_in(self, role: str, name: str, built_in: tuple[str, ...]) -> Callable[..., Any]:
        points = plugins.installed(f"{role}s")
        if ".py:" in name.lower() or name.startswith(OBJECT):
            return self._load(role, name)
        if name not in points:
            raise unknown_name(role, name, [*built_in, *points, "FILE.py:FACTORY"])
        return self._noted(role, plugins.load_entry(points[name]))

    def _load(self, role: str, reference: str) -> Callable[..., Any]:
        if not reference.startswith(OBJECT):
            return self._noted(role, plugins.load_attribute(reference))
        given = self._objects.find(reference)
        self.settings[f"{role} code"] = given.fingerprint
        return given

    def _noted(self, role: str, factory: object) -> Callable[..., Any]:
        if not callable(factory):
            raise InputError(f"The {role} of '{self.spec}' is not a function or a class.")
        self.settings[f"{role} code"] = source_fingerprint(factory)
        return factory

    def _note_settings(self) -> None:
        thinks = self.level is not Level.NONE
        self.settings |= {"level": str(self.level), "mind": self.mind_name if thinks else None}
        self.settings["voice"] = self.spec.keys.get("voice")
        self.settings["reader"] = self.spec.keys["reader"] if "reader" in self.models else None
        self.settings |= self._tuned.settings if self._tuned else {}
        self.settings["calls"] = "one" if self._one_call else None
        for role, model in self.models.items():
            if role != "mind" or thinks:
                stored = pool.stored_settings(model)
                self.settings |= {f"{role} {name}": value for name, value in stored.items()}
        prompted = self.models.keys() - ({"speaker"} if self._tuned else set())
        if prompted or self.spec.speaker.startswith("py:"):
            self.settings["prompts"] = self._prompts.fingerprint
        self.settings = {name: value for name, value in self.settings.items() if value is not None}


def _chat_agent(name: str, agent: object) -> ChatAgent:
    if not isinstance(agent, ChatAgent):
        raise InputError(
            f"{name} returned {type(agent).__name__}. It must return an AgentChat agent, "
            "such as an AssistantAgent."
        )
    return agent
