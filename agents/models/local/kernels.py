"""Faster matrix products on the CPU.

torch's own linear layer lays out its weights anew at every call, and in float32 it leaves half of
an AMD processor idle. oneDNN, which comes with torch, takes weights that are laid out once.
"""

from functools import partial
from typing import Any

import torch

_TYPICAL_ROWS = 16


def prepare_linear_layers(network: Any) -> None:
    """For inference only. Layers stay as they are where this build of torch cannot do it."""
    if network.device.type != "cpu" or not _works(network.dtype):
        return
    for layer in network.modules():
        if type(layer) is torch.nn.Linear and layer.weight.dtype == network.dtype:
            weight = _lay_out(layer.weight.detach())
            layer.forward = partial(_linear, weight, layer.bias)
            layer.weight = torch.nn.Parameter(weight, requires_grad=False)


def _lay_out(weight: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)


def _linear(weight: torch.Tensor, bias: torch.Tensor | None, rows: torch.Tensor) -> torch.Tensor:
    return torch.ops.mkldnn._linear_pointwise(rows.contiguous(), weight, bias, "none", [], "")


def _works(dtype: torch.dtype) -> bool:
    """These operators are private to torch, so they are tried before they are trusted."""
    rows = torch.arange(64, dtype=dtype).reshape(1, 8, 8)
    try:
        return bool(torch.equal(_linear(_lay_out(torch.eye(8, dtype=dtype)), None, rows), rows))
    except (AttributeError, RuntimeError, TypeError):
        return False
