"""Examples that start alike share the work on their common start.

A seat's turns in one dialogue form a tree of tokens. Where each input continues the one before,
as in stage 1, the tree is one chain: the whole dialogue, with a loss on that seat's responses.
Belief blocks make it branch. A token attends only to its ancestors, so the loss is the same as
if every turn were read by itself.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..models.local.tokens import shared_length


@dataclass(frozen=True, slots=True)
class Encoded:
    """One example's tokens. The response ends with the end-of-sequence token."""

    input: Sequence[int]
    response: Sequence[int]


@dataclass(slots=True)
class Pack:
    tokens: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: list[list[int]] = field(default_factory=list)
    """For each example, the indices of its tokens."""
    sources: list[int] = field(default_factory=list)
    """The indices of the tokens after which a token of a response is predicted."""
    targets: list[int] = field(default_factory=list)

    @property
    def branches(self) -> bool:
        return max(self.positions) + 1 < len(self.tokens)


def pack(examples: Iterable[Encoded], max_tokens: int, branching: bool = True) -> list[Pack]:
    """The examples, in as few packs as their order allows."""
    packs: list[Pack] = []
    for example in examples:
        tokens = [*example.input, *example.response][:-1]
        path = _shared_path(packs[-1], tokens) if packs else []
        if not packs or not _joins(packs[-1], len(path), len(tokens), max_tokens, branching):
            packs.append(Pack())
            path = []
        last, shared = packs[-1], len(path)
        path += range(len(last.tokens), len(last.tokens) + len(tokens) - shared)
        last.tokens += tokens[shared:]
        last.positions += range(shared, len(tokens))
        last.paths.append(path)
        last.sources += path[len(example.input) - 1 :]
        last.targets += example.response
    return packs


def _shared_path(pack: Pack, tokens: list[int]) -> list[int]:
    starts = (path[: shared_length([pack.tokens[i] for i in path], tokens)] for path in pack.paths)
    return max(starts, key=len)


def _joins(pack: Pack, shared: int, length: int, max_tokens: int, branching: bool) -> bool:
    if shared == len(pack.tokens):
        return True
    # Attention costs the square of a pack's length, so a small saving is not worth a branch.
    return branching and shared * 3 >= length and len(pack.tokens) + length - shared <= max_tokens
