"""The belief graph of one moment, as the node-link data that networkx reads.

Building plain data keeps networkx, and its import time, out of the referee's loop.
"""

from itertools import combinations
from operator import itemgetter

from minddial.environments import Estimate, Slot

from .current_beliefs import CurrentBeliefs, Key, same
from .events import GraphData

_FAINTEST = 0.02
_MOST_VALUES = 4

Item = dict[str, object]


def belief_graph(current: CurrentBeliefs) -> GraphData:
    builder = _Builder(current)
    for key in current.beliefs:
        builder.add_belief(key)
    builder.add_comparisons()
    if current.views[0].changing:
        builder.add_truth()
    if current.history and current.history[-1].utterance:
        builder.add_utterance(len(current.history) - 1)
    turn = sum(1 for played in current.history if played.utterance)
    return {
        "directed": True,
        "multigraph": True,
        "graph": {"turn": turn, "move": len(current.history) - 1},
        "nodes": list(builder.nodes.values()),
        "edges": builder.edges,
    }


def belief_id(key: Key) -> str:
    return f"belief:{key[0]}:{key[1]}"


def belief_label(names: tuple[str, ...], key: Key) -> str:
    holder, about = names[key[0]], names[key[1]]
    return f"{holder} believes" if key[0] == key[1] else f"{holder} thinks {about} believes"


class _Builder:
    def __init__(self, current: CurrentBeliefs) -> None:
        self._current = current
        self._names = current.views[0].names
        self.nodes: dict[str, Item] = {}
        self.edges: list[Item] = []
        for view in current.views:
            self._node(f"player:{view.seat}", "player", view.name, seat=view.seat)
            for slot in view.slots:
                self._node(f"slot:{slot.name}", "slot", slot.name)

    def add_belief(self, key: Key) -> None:
        seat, about = key
        belief, node = self._current.beliefs[key], belief_id(key)
        self._node(
            node,
            "belief",
            belief_label(self._names, key),
            seat=seat,
            about=about,
            order=1 if seat == about else 2,
            unreadable=belief.unreadable,
        )
        self._edge(f"player:{seat}", node, "holds")
        if seat != about:
            self._edge(node, f"player:{about}", "about")
        for slot in self._current.views[seat].slots:
            if (estimate := belief.slots.get(slot.name)) is not None:
                self._add_estimate(key, node, slot, estimate)

    def _add_estimate(self, key: Key, node: str, slot: Slot, estimate: Estimate) -> None:
        # This runs for every slot of every belief at every move, so it writes its edges directly.
        name, edges, weights = slot.name, self.edges, {}
        if estimate.probabilities:
            likeliest = sorted(estimate.probabilities.items(), key=itemgetter(1), reverse=True)
            weights = {value: p for value, p in likeliest[:_MOST_VALUES] if p >= _FAINTEST}
        if estimate.value is None:
            edges.append(
                {"source": node, "target": f"slot:{name}", "kind": "unknown", "slot": name}
            )
        else:
            weights[estimate.value] = estimate.probabilities.get(estimate.value, 1.0)
        for value, weight in weights.items():
            # Shares are written from the first seat's side, so that equal splits are one node.
            target = self._value(name, slot.mirror(value) if key[0] else value)
            edges.append(
                {
                    "source": node,
                    "target": target,
                    "kind": "believes",
                    "slot": name,
                    "weight": weight,
                    "held": value == estimate.value,
                }
            )
        if change := self._current.causes.get((key, name)):
            for quote in change.because:
                edges.append(
                    {
                        "source": self.add_utterance(quote.move),
                        "target": node,
                        "kind": "changed",
                        "slot": name,
                        "words": quote.words,
                    }
                )

    def add_comparisons(self) -> None:
        """Own belief against the picture of another's, and each of those against the real one."""
        beliefs = self._current.beliefs
        pairs = list(combinations(sorted(key for key in beliefs if key[0] == key[1]), 2))
        for seat, about in beliefs:
            if seat != about:
                pairs += [((seat, seat), (seat, about)), ((seat, about), (about, about))]
        for one, other in pairs:
            source, target = belief_id(one), belief_id(other)
            for slot, ours, theirs in self._current.paired(one, other):
                if ours is not None and theirs is not None:
                    kind = "agrees" if same(ours, theirs) else "conflicts"
                    self.edges.append(
                        {"source": source, "target": target, "kind": kind, "slot": slot}
                    )

    def add_truth(self) -> None:
        """Links each slot to its true values, which in a changing world hold for this move only."""
        truth, written = self._current.truth, set[tuple[str, str]]()
        for view, answers in zip(self._current.views, truth, strict=False):
            for slot in view.slots:
                for value in (answer[slot.name] for answer in answers if slot.name in answer):
                    node = self._value(slot.name, slot.mirror(value) if view.seat else value)
                    if (slot.name, node) not in written:
                        written.add((slot.name, node))
                        self._edge(f"slot:{slot.name}", node, "is")

    def add_utterance(self, move: int) -> str:
        node, played = f"utterance:{move}", self._current.history[move]
        if node not in self.nodes:
            self._node(node, "utterance", played.utterance, seat=played.seat, move=move)
            self._edge(f"player:{played.seat}", node, "said")
            for seat, part in enumerate(played.perceived):
                if part and part.words and seat != played.seat:
                    self._edge(f"player:{seat}", node, "heard")
        return node

    def _value(self, slot: str, value: str) -> str:
        node = f"value:{slot}:{value.casefold()}"
        if node not in self.nodes:
            self.nodes[node] = {"id": node, "kind": "value", "label": value, "slot": slot}
            self._edge(node, f"slot:{slot}", "of")
        return node

    def _node(self, node: str, kind: str, label: str, **more: object) -> None:
        self.nodes[node] = {"id": node, "kind": kind, "label": label, **more}

    def _edge(self, source: str, target: str, kind: str) -> None:
        self.edges.append({"source": source, "target": target, "kind": kind})
