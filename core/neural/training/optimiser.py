"""AdamW (Loshchilov and Hutter, 2019), with its state as named arrays."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

_LONGEST_GRADIENT = 1.0
_BETAS = 0.8, 0.998  # the second is long, so that it remembers a rare word from one use to the next


class Optimiser:
    """torch's own class would import its compiler, which takes seconds of a short budget."""

    def __init__(
        self, network: nn.Module, weight_decay: float, boosts: Mapping[str, float]
    ) -> None:
        self._weights = dict(network.named_parameters())
        self.state: dict[str, Tensor] = {}
        self._groups: dict[tuple[float, float], list[str]] = {}
        for name, weight in self._weights.items():
            # Biases and gains do not decay, and a boost does not hasten the decay.
            boost = boosts.get(name, 1.0)
            decay = weight_decay / boost if weight.ndim > 1 else 0.0
            self._groups.setdefault((boost, decay), []).append(name)
            weight.grad = torch.zeros_like(weight)  # kept, so that a step allocates nothing large
            self.state[f"weight.{name}"] = weight.detach()
            self.state[f"mean.{name}"] = torch.zeros_like(weight)
            self.state[f"square.{name}"] = torch.zeros_like(weight)
            self.state[f"steps.{name}"] = weight.new_zeros(())

    @torch.no_grad()
    def step(self, rate: float) -> bool:
        """Follow the gradients and clear them. False if they are not finite."""
        gradients = {name: w.grad for name, w in self._weights.items() if w.grad is not None}
        length = math.sqrt(sum(torch.dot(g.ravel(), g.ravel()) for g in gradients.values()))
        if not math.isfinite(length):
            return False
        if length > _LONGEST_GRADIENT:
            for gradient in gradients.values():
                gradient.mul_(_LONGEST_GRADIENT / length)
        for (boost, decay), names in self._groups.items():
            weights, means, squares, steps = (
                [self.state[f"{part}.{name}"] for name in names]
                for part in ("weight", "mean", "square", "steps")
            )
            adamw(
                weights, [gradients[name] for name in names], means, squares, [], steps,
                lr=rate * boost, weight_decay=decay, beta1=_BETAS[0], beta2=_BETAS[1], eps=1e-8,
                fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        for gradient in gradients.values():
            gradient.zero_()
        return True
