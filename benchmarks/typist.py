"""A simulated person for MutualFriend, who shares no code or wording with the built-in players.

It sees only its view, and types values as people did in `mentions.tsv`, sampled by count. It
states, counts, asks, lists, denies, answers with a bare yes or no, corrects itself and chats, and
5% of its answers are wrong. It understands whole values spelled in full, negation within a clause,
and an opening yes or no. It selects once a whole row is confirmed, or when the turns run out.

    from typist import Lexicon, Typist, labels

    lexicon = Lexicon(DATA / "mentions.tsv", DATA / "schema.json", split="tuning")  # once
    schema = lexicon.typed_schema()  # like schema.json, but every value has spellings

    typist = Typist(lexicon)  # a new one for each game: it remembers what it meant
    state = task.start(scenario)
    while not state.reason:
        view = task.view(state, state.seat)
        move = typist.move(view, Beliefs(), rng) if state.seat == 1 else ...
        state = task.step(state, move)
    dialogue = Dialogue(id, scenario, state.history, labels(typist, state))

`labels` gives the true labels by turn: the typist's from the acts that generated its words, wrong
answers as they were given, and the partner's by plain matching (`label` does one utterance).

Tune on `split="tuning"` and report `split="held_out"`. A value is for tuning if the first byte of
the SHA-256 of its lower-case spelling is even (`split_of`); times and locations are in both. A
value outside the split, or without spellings, is typed plainly in lower case. The splits share no
sentence pattern either. Those are in typist_phrases.toml: leave it unread if you work on a reader.
"""

import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from typist_words import Clause, Lexicon, Value, bare_answer, clauses, label, split_of

from minddial.environments import Beliefs, Move, State, View
from minddial.environments.corpus import Mention

__all__ = ["Lexicon", "Typist", "label", "labels", "split_of"]

_PHRASES = tomllib.loads(Path(__file__).with_name("typist_phrases.toml").read_text("utf-8"))
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
Row = tuple[Value, ...]


class Typist:
    """One person in one game. `wrong` is the share of its answers that are false."""

    def __init__(self, lexicon: Lexicon, wrong: float = 0.05) -> None:
        self.lexicon, self.wrong = lexicon, wrong
        self.meant: dict[int, tuple[Mention, ...]] = {}
        """The labels of its own utterances, by turn."""
        self.asked: dict[int, Row] = {}
        """What each of its utterances left for the partner to answer, by turn."""
        self._phrases = _PHRASES[lexicon.split]
        self._weights: dict[Row, float] = {}
        self._raised: Counter[Row] = Counter()
        self._shared: set[Value] = set()
        self._sure: Row | None = None
        self._regret: tuple[Row, bool] | None = None
        self._read = 0

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        """A legal move. It has the form of a `Strategy`, and ignores `beliefs`."""
        self._rng, self._labels = rng, list[Mention]()
        topics = self._listen(view)
        form = next(form for form in view.actions if form.rows)
        row = self._sure or max(self._weights, key=self._weights.__getitem__)
        select = form.pick([value for _, value in row])
        if not view.may_speak:
            return Move(action=select)
        turn, parts = view.turns + 1, []
        if turn <= 2 and not topics and rng.random() < 0.5:
            parts.append(self._say("hello"))
        regret, self._regret = self._regret, None
        answers = [self._answer(topic, bare=len(topics) == 1) for topic in topics[-3:]]
        parts += answers
        if regret:
            parts.append(self._say("do_have" if regret[1] else "do_not", regret[0], not regret[1]))
        if self._sure and not self._regret:
            self.asked[turn] = self._sure
            parts.append(self._say("pick", self._sure))
        elif not answers or rng.random() < 0.9:
            if rng.random() < 0.1:
                parts.append(self._say("filler"))
            self.asked[turn], words = self._lead()
            parts.append(words)
        self.meant[turn] = tuple(dict.fromkeys(self._labels))
        text = parts[0]
        for part in parts[1:]:
            text += (" " if text[-1] in "?!" else rng.choice([". ", ". ", ", ", "... "])) + part
        if rng.random() < 0.3:
            text = text[0].upper() + text[1:]
        return Move(text, select if self._sure and not self._regret else None)

    # Listening

    def _listen(self, view: View) -> list[Row]:
        """Takes in the moves that are new to it, and returns what deserves an answer."""
        if not self._weights:
            rows = [tuple(zip(view.table.columns, row, strict=True)) for row in view.table.rows]
            self._weights = dict.fromkeys(rows, 1.0)
            own = [value for row in rows for value in row]
            self._known = own + self.lexicon.values(view.table.columns)
        topics: list[Row] = []
        for played in view.history[self._read :]:
            if played.seat == view.seat or not played.utterance:
                continue
            heard, asked = (
                clauses(played.utterance, self._known),
                self.asked.get(view.turns - 1, ()),
            )
            answer = bare_answer(heard, asked)
            joint = len({slot for slot, _ in asked}) > 1
            if answer and (answer.negated or joint or len(asked) == 1):
                self._weigh(Clause(asked, answer.negated, answer.affirmed, joint))
            for clause in heard:
                if not clause.negated and not set(clause.values) <= set(asked):
                    asking = "?" in played.utterance or clause.joint
                    topics += [g for g in _groups(clause) if asking or not self._raised[g]]
                self._weigh(clause)
        self._read = len(view.history)
        return list(dict.fromkeys(topics))

    def _weigh(self, clause: Clause) -> None:
        for group in _groups(clause):
            self._raised[group] += 1
            news = sum(self._is_wide(slot) for slot, _ in set(group) - self._shared)
            for row in self._having(group):
                self._weights[row] *= 0.01 if clause.negated else 3.0**news
                if clause.negated and row == self._sure:
                    self._sure = None
                elif not clause.negated and len(group) == len(row):
                    self._sure = row
            if not clause.negated:
                self._shared.update(group)

    def _having(self, group: Row) -> list[Row]:
        return [row for row in self._weights if set(group) <= set(row)]

    # Speaking

    def _answer(self, topic: Row, bare: bool) -> str:
        rng, count = self._rng, len(self._having(topic))
        if rng.random() < self.wrong:
            # It notices half of its mistakes, and always one about the friend it is sure of.
            if rng.random() < 0.5 or (count and self._sure):
                self._regret = (topic, bool(count))
            count = 0 if count else 1
        if bare and rng.random() < 0.55:
            if count or len(topic) == 1:
                self._labels += [Mention(slot, value, not count) for slot, value in topic]
            kind = "no" if not count else rng.choice(["yes", "yes", "yes_count"])
            return self._say(kind, count=count)
        if count:
            return self._say("have", topic, count=count)
        lacking = tuple(value for value in topic if not self._having((value,)))
        if lacking or len(topic) == 1:
            return self._say("deny", (lacking or topic)[:2], denied=True, glue=" or ")
        return self._say("deny_pair", topic, glue=" and ")

    def _lead(self) -> tuple[Row, str]:
        """Raises the likeliest friend if it stands out, and otherwise the weightiest new value."""
        rng, weights = self._rng, self._weights
        best = max(weights, key=lambda row: weights[row] / 20 ** self._raised[row])
        mass: dict[Value, float] = {}
        for row, weight in weights.items():
            for value in row:
                if not self._raised[(value,)] and value not in self._shared and weight > 0.1:
                    mass[value] = mass.get(value, 0.0) + weight
        if not mass or weights[best] > 0.25 * sum(weights.values()) or rng.random() < 0.15:
            self._raised[best] += 1
            return best, self._say("ask_row", best, glue=rng.choice([", ", " ", " and "]))
        ranked = sorted(mass, key=lambda value: -mass[value] * rng.uniform(0.6, 1))
        column = tuple(value for value in ranked if value[0] == ranked[0][0])[:3]
        if len(column) > 1 and self._is_wide(ranked[0][0]) and rng.random() < 0.35:
            self._raised.update((value,) for value in column)
            if rng.random() < 0.5:
                return column, self._say("ask_list", column, glue=" or ")
            return column, self._say("list", column, glue=rng.choice([", ", " and "]))
        topic = (ranked[0],)
        self._raised[topic] += 1
        return topic, self._state(topic) if rng.random() < 0.55 else self._say("ask", topic)

    def _state(self, topic: Row) -> str:
        rng, count, rows = self._rng, len(self._having(topic)), len(self._weights)
        kinds = ["have"] + ["some"] * (count > 1) + ["most"] * 2 * (count > rows / 2)
        kind = "all" if count == rows else rng.choice(kinds)
        slot = topic[0][0]
        if self._is_wide(slot) or rng.random() > 0.1:
            return self._say(kind, topic, count=count)
        other = rng.choice([value for value in self.lexicon.values([slot]) if value != topic[0]])
        slip = self._say(kind, (other,), count=count)
        self._labels.pop()
        return f"{slip}. {self._say('slip', topic)}"

    def _is_wide(self, slot: str) -> bool:
        return len(self.lexicon.values([slot])) > 3

    def _say(
        self, kind: str, values: Row = (), denied: bool = False, count: int = 0, glue: str = " and "
    ) -> str:
        rng = self._rng
        self._labels += [Mention(slot, value, denied) for slot, value in values]
        typed = [(self.lexicon.kind(s), self.lexicon.spell(s, value, rng)) for s, value in values]

        def phrase(part: str) -> str:
            pieces = [rng.choice(self._phrases[part][of]).format(v=text) for of, text in typed]
            return glue.join(pieces).replace("~", "s" if count == 1 else "")

        number = _NUMBERS[count] if count < 10 and rng.random() < 0.5 else str(count)
        pattern: str = rng.choice(self._phrases[kind])
        bare = glue.join(text for _, text in typed)
        return pattern.format(v=bare, does=phrase("does"), who=phrase("who"), n=number)


def _groups(clause: Clause) -> Sequence[Row]:
    return [clause.values] if clause.joint else [(value,) for value in clause.values]


def labels(typist: Typist, state: State[Any]) -> dict[int, tuple[Mention, ...]]:
    """The labels of every utterance of a game that `typist` played, by turn from 1."""
    values = [
        value
        for view in state.openings
        for row in view.table.rows
        for value in zip(view.table.columns, row, strict=True)
    ]
    spoken = [played.utterance for played in state.history if played.utterance]
    return {
        turn: typist.meant[turn]
        if turn in typist.meant
        else label(utterance, values, typist.asked.get(turn - 1, ()))
        for turn, utterance in enumerate(spoken, start=1)
    }
