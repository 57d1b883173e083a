"""The keys and values of token sequences, and a bounded store from which prefixes are reused."""

from collections.abc import Iterable, Sequence

import torch

from .tokens import shared_length

_GROWTH = 64


class KVCache:
    """What a network has computed for `tokens`: keys and values of [1, heads, room, width]."""

    def __init__(self, room: int = 0) -> None:
        self.tokens: list[int] = []
        self._room = room
        self._layers: list[list[torch.Tensor]] = []

    @property
    def size(self) -> int:
        return sum(tensor.nbytes for layer in self._layers for tensor in layer)

    def prefix(self, length: int, room: int) -> "KVCache":
        """A copy of the first `length` tokens' worth."""
        copy = KVCache(room)
        copy.tokens = self.tokens[:length]
        copy._layers = [[_resized(t, length, room) for t in layer] for layer in self._layers]
        return copy

    def extend(self, layer: int, *new: torch.Tensor) -> list[torch.Tensor]:
        """Puts one layer's new keys and values after those of `tokens`, and returns them all."""
        start = len(self.tokens)
        end = start + new[0].shape[2]
        if layer == len(self._layers):
            self._layers.append([_resized(tensor, 0, max(end, self._room)) for tensor in new])
        if end > self._layers[layer][0].shape[2]:
            self._layers[layer] = [_resized(tensor, start, end) for tensor in self._layers[layer]]
        for stored, tensor in zip(self._layers[layer], new, strict=True):
            stored[:, :, start:end] = tensor
        return [stored[:, :, :end] for stored in self._layers[layer]]


def _resized(tensor: torch.Tensor, keep: int, room: int) -> torch.Tensor:
    _, heads, _, width = tensor.shape
    resized = tensor.new_empty(1, heads, room + _GROWTH, width)
    resized[:, :, :keep] = tensor[:, :, :keep]
    return resized


class PrefixCache:
    """The memories of finished calls. The least recently used go when `budget` bytes are full."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._kept: dict[KVCache, int] = {}

    @property
    def size(self) -> int:
        return sum(self._kept.values())

    def recall(self, tokens: Sequence[int], running: Iterable[KVCache] = ()) -> KVCache:
        """A new memory with the longest known prefix of `tokens`, short of the last one."""
        wanted = tokens[:-1]
        lengths = {known: shared_length(known.tokens, wanted) for known in (*self._kept, *running)}
        best = max(lengths, key=lengths.__getitem__, default=None)
        if best is None or not lengths[best]:
            return KVCache(len(tokens))
        if best in self._kept:
            self._kept[best] = self._kept.pop(best)
        return best.prefix(lengths[best], len(tokens))

    def keep(self, memory: KVCache) -> None:
        for old in list(self._kept):
            if memory.tokens[: len(old.tokens)] == old.tokens:
                del self._kept[old]
        self._kept[memory] = memory.size
        while self.size > self.budget:
            del self._kept[next(iter(self._kept))]
