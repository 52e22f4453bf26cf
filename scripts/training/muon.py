"""The Muon optimiser. PyTorch's own always multiplies in bfloat16, which many CPUs do slowly."""

from collections.abc import Iterable

import torch
from network import PRECISION
from torch import Tensor

MOMENTUM, DECAY = 0.9, 0.02


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            trend = self.state[matrix].setdefault("trend", torch.zeros_like(matrix)).lerp_(matrix.grad, 1 - MOMENTUM)
            # This scale gives a step the size of AdamW's.
            size = group["lr"] * 0.2 * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * DECAY).sub_(_orthogonal(matrix.grad.lerp(trend, MOMENTUM)), alpha=size)


def _orthogonal(update: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with Keller Jordan's coefficients."""
    if len(update) > len(update.T):
        return _orthogonal(update.T).T
    x = (update / update.norm().clamp(min=1e-7)).to(PRECISION)
    for _step in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x
