"""The Muon optimizer (Jordan et al., 2024) in single precision."""

from collections import defaultdict

import torch

WEIGHT_DECAY = 0.08


class Muon(torch.optim.Optimizer):
    """Momentum with orthogonalized updates. `torch.optim.Muon` uses bfloat16, which is slow on most CPUs."""

    def __init__(self, matrices: list[torch.Tensor]) -> None:
        super().__init__(matrices, {"lr": 0})
        self.momenta = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        pairs_by_shape = defaultdict(list)
        for matrix, momentum in zip(group["params"], self.momenta, strict=True):
            pairs_by_shape[matrix.shape].append(
                (matrix, matrix.grad.lerp(momentum.lerp_(matrix.grad, 0.05), 0.95))
            )
        for (row_count, column_count), pairs in pairs_by_shape.items():
            matrices, directions = zip(*pairs, strict=True)
            updates = torch.stack(directions).mT if row_count > column_count else torch.stack(directions)
            updates = updates / (updates.norm(dim=(1, 2), keepdim=True) + 1e-9)
            for _ in range(5):  # Newton-Schulz iteration
                gram = updates @ updates.mT
                updates = updates.baddbmm(
                    gram.baddbmm(gram, gram, beta=-4.775, alpha=2.0315), updates, beta=3.4445
                )
            step_size = 0.2 * group["lr"] * max(row_count, column_count) ** 0.5  # matches AdamW's
            for matrix, update in zip(
                matrices, updates.mT if row_count > column_count else updates, strict=True
            ):
                matrix.mul_(1 - group["lr"] * WEIGHT_DECAY).sub_(update, alpha=step_size)
