"""One pass through a network for several sequences at once, with no padding.

The new tokens of all sequences lie end to end in one row, so that each weight is read once a
pass. Only attention tells the sequences apart: each attends to its own memory.
"""

import threading
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import torch
import transformers
from torch.nn.functional import scaled_dot_product_attention

from .kv_cache import KVCache

Piece = tuple[KVCache, list[int]]
"""A memory, and the tokens that follow it."""


class Interrupted(Exception):
    """The engine was stopped in the middle of a pass."""


@dataclass
class _ForwardPass:
    pieces: Sequence[Piece]
    stop: threading.Event
    layer: int = 0


_PASS: ContextVar[_ForwardPass] = ContextVar("pass")
_ATTENTION = "minddial_packed"


def run_packed(network: Any, pieces: Sequence[Piece], stop: threading.Event) -> torch.Tensor:
    """The logits after each piece, whose memory then holds its tokens too."""
    tokens = [token for _, new in pieces for token in new]
    positions = [len(memory.tokens) + i for memory, new in pieces for i in range(len(new))]
    ends = torch.tensor([len(new) for _, new in pieces], device=network.device).cumsum(0) - 1
    token = _PASS.set(_ForwardPass(pieces, stop))
    try:
        output = network(
            input_ids=torch.tensor([tokens], device=network.device),
            position_ids=torch.tensor([positions], device=network.device),
            logits_to_keep=ends,
            use_cache=False,
        )
    finally:
        _PASS.reset(token)
    for memory, new in pieces:
        memory.tokens += new
    return output.logits[0].float().cpu()


def pack(network: Any) -> bool:
    """Switches a network to packed attention, if its results show that this changes nothing."""
    config = network.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    rope = getattr(config, "rope_parameters", None) or {}
    # These two differ only on inputs that are longer than the probe.
    if kinds - {"full_attention", "sliding_attention"}:
        return False
    if rope.get("rope_type") in ("dynamic", "longrope"):
        return False
    probe, other = list(range(20, 32)), list(range(40, 45))
    inputs = torch.tensor([probe], device=network.device)
    expected = network(input_ids=inputs, use_cache=False).logits[0, -1].float().cpu()
    original = network.config._attn_implementation
    try:
        network.set_attn_implementation(_ATTENTION)
        memory, stop = KVCache(), threading.Event()
        run_packed(network, [(memory, probe[:-2])], stop)
        found = run_packed(network, [(KVCache(), other), (memory, probe[-2:])], stop)[1]
        tolerance = 1e-3 if network.dtype == torch.float32 else 0.1
        same = memory.size > 0 and (found - expected).norm() <= tolerance * expected.norm()
    except Exception:  # Architectures refuse in many ways, and all mean the same.
        same = False
    if not same:
        network.set_attn_implementation(original)
    return bool(same)


def _attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **options: object,
) -> tuple[torch.Tensor, None]:
    current = _PASS.get()
    if current.stop.is_set():
        raise Interrupted
    if any(options.get(name) is not None for name in ("softcap", "s_aux", "position_bias")):
        raise NotImplementedError
    lengths = [len(new) for _, new in current.pieces]
    parts = zip(*(tensor.split(lengths, dim=2) for tensor in (query, key, value)), strict=True)
    results = []
    for (memory, _), (asking, *new) in zip(current.pieces, parts, strict=True):
        keys, values = memory.extend(current.layer, *new)
        results.append(_attend_to(asking, keys, values, scaling, sliding_window))
    current.layer += 1
    return torch.cat(results, dim=2).transpose(1, 2), None


def _attend_to(
    query: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    scale: float | None,
    window: int | None,
) -> torch.Tensor:
    _, heads, new, width = query.shape
    known = keys.shape[2]
    if new == 1:
        # Heads that share their keys pose as one head's several queries, which reads them once.
        start = max(0, known - (window or known))
        grouped = query.reshape(1, keys.shape[1], -1, width)
        keys, values = keys[:, :, start:], values[:, :, start:]
        result = scaled_dot_product_attention(grouped, keys, values, scale=scale)
        return result.reshape(1, heads, 1, -1)
    # torch's fused attention makes no use of a CPU's bfloat16 instructions.
    unfused = query.device.type == "cpu" and query.dtype == torch.bfloat16
    mask = None
    if unfused or new < known or (window or known) < known:
        mask = torch.ones(new, known, dtype=torch.bool, device=query.device).tril(known - new)
        mask = mask.triu(known - new - window + 1) if window else mask
    if unfused:
        grouped = query.reshape(1, keys.shape[1], -1, width) * (scale or width**-0.5)
        scores = (grouped @ keys.mT).view(heads, new, known)
        scores += torch.where(mask, 0, -torch.inf).to(scores.dtype)
        return (scores.softmax(-1).view(1, keys.shape[1], -1, known) @ values).view(
            1, heads, new, -1
        )
    return scaled_dot_product_attention(
        query, keys, values, mask, is_causal=mask is None, scale=scale, enable_gqa=True
    )


transformers.AttentionInterface.register(_ATTENTION, _attend)
