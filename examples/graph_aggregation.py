"""A graph network's aggregation in PyTorch. Its result and gradient have the same bits on every device."""

import sys

import torch
import treefold.torch as tt


def aggregate(features: torch.Tensor, sources: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Each node gets the sum of the features of those that point to it."""
    return tt.scatter_sum(tt.take_rows(features, sources), targets, len(features))


def gradient_on(device: str) -> torch.Tensor:
    random = torch.Generator().manual_seed(1)
    sources, targets = torch.randint(1000, (2, 200_000), generator=random).to(device)
    features = torch.randn(1000, 16, generator=random).to(device).requires_grad_()
    messages = aggregate(features, sources, targets)
    loss = tt.mean(messages * messages)
    loss.backward()
    print(f"{device:6}loss {loss.item().hex()}, first gradient {features.grad[0, 0].item().hex()}")
    return features.grad.cpu()


def main() -> int:
    first, *others = (gradient_on(device) for device in ["cpu", "cpu", *["cuda"] * torch.cuda.is_available()])
    return 0 if all(torch.equal(first, other) for other in others) else 1


if __name__ == "__main__":
    sys.exit(main())
