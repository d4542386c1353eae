"""A network's linear layers in 8-bit integers, which an x86 CPU multiplies over twice as fast as floats.

A few of a language model's activations are a thousand times the others, and rounding to 8 bits would keep
only those. So weights and activations are both turned by one orthogonal matrix first: that leaves their
product as it is, and spreads each outlier over a block of columns.
"""

from functools import cache, partial
from typing import Any

import torch

_BLOCK = 64


def use_integers(model: Any, dtype: torch.dtype) -> None:
    """Replace the linear layers' arithmetic. All else, and what they return, is of `dtype`."""
    # Without VNNI, products are added in pairs in 16 bits, which full-size weights would overflow.
    largest = 127 if torch.cpu._is_vnni_supported() else 63
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear) and layer.in_features % _BLOCK == 0:
            parts = [_rounded(rows.to(dtype), largest) for rows in layer.weight.detach().split(256)]
            weight, steps = map(torch.cat, zip(*parts, strict=True))
            packed = torch.ops.onednn.qlinear_prepack(weight.to(torch.int8), [32, layer.in_features])
            layer.forward = partial(_linear, layer, packed, steps.flatten(), torch.zeros(len(steps)).long())
            layer.weight = None
    model.to(dtype)


def _linear(layer: Any, weight: Any, weight_steps: Any, zeros: Any, inputs: Any) -> Any:
    whole, steps = _rounded(inputs, 127)
    unsigned = whole.add_(128).to(torch.uint8)
    product = torch.ops.onednn.qlinear_pointwise(
        unsigned, 1.0, 128, weight, weight_steps, zeros, None, 1.0, 0, inputs.dtype, "none", [], ""
    ).mul_(steps.to(inputs.dtype))
    return product if layer.bias is None else product.add_(layer.bias)


def _rounded(rows: Any, largest: int) -> tuple[Any, Any]:
    """Turned rows as whole multiples of a step. Each row has its own, so no token rounds another."""
    turned = (rows.reshape(-1, _BLOCK) @ _hadamard(rows.dtype)).reshape(rows.shape).float()
    steps = (turned.abs().amax(-1, keepdim=True) / largest + 1e-20).to(rows.dtype).float()
    return turned.div_(steps).round_().clamp_(-largest, largest), steps


@cache
def _hadamard(dtype: torch.dtype) -> Any:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(matrix, torch.tensor([[1.0, 1.0], [1.0, -1.0]]))
    return (matrix / _BLOCK**0.5).to(dtype)
