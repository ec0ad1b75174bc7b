#!/usr/bin/env python3
"""The sampler as a PyTorch autograd function, like grid_sample but with cubic volumes and repeatable gradients."""

from typing import Any

import oclreg
import torch


class Sample(torch.autograd.Function):  # type: ignore[misc, unused-ignore]
    """Tensors in host memory are not copied. Those on a CUDA device pass through the host."""

    @staticmethod
    def forward(context: Any, images: torch.Tensor, points: torch.Tensor, options: dict[str, Any]) -> torch.Tensor:
        context.save_for_backward(images, points)
        context.options = options
        values = oclreg.sample(images.numpy(force=True), points.numpy(force=True), **options)
        return torch.from_numpy(values).to(images)

    @staticmethod
    def backward(context: Any, *pulls: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        images, points = context.saved_tensors
        by_images, by_points, _ = context.needs_input_grad
        arrays = [tensor.numpy(force=True) for tensor in (images, points, pulls[0])]
        gradients = oclreg.sample_gradients(*arrays, by_images=by_images, by_points=by_points, **context.options)
        pairs = zip(gradients, (images, points), strict=True)
        return *(None if gradient is None else torch.from_numpy(gradient).to(like) for gradient, like in pairs), None


def sample(images: torch.Tensor, points: torch.Tensor, **options: Any) -> torch.Tensor:
    """`oclreg.sample` for tensors, differentiable once by both."""
    values: torch.Tensor = Sample.apply(images, points, options)  # type: ignore[no-untyped-call, unused-ignore]
    return values


def check_gradients(dims: int, **options: Any) -> None:
    """Compares with finite differences, in steps that suit float32 and cross no voxel's edge."""
    generator = torch.Generator().manual_seed(0)
    images = torch.rand((2, 2, *[4] * dims), generator=generator, dtype=torch.float64)
    cells = torch.randint(-1, 4, (2, 5, dims), generator=generator)
    points = cells + 0.1 + 0.3 * torch.rand(cells.shape, generator=generator, dtype=torch.float64)
    inputs = images.requires_grad_(), points.requires_grad_()
    torch.autograd.gradcheck(lambda *tensors: sample(*tensors, **options), inputs, eps=1e-2, atol=1e-3, rtol=1e-3)


if __name__ == "__main__":
    for axes in (2, 3):
        for interpolation in ("linear", "cubic"):
            check_gradients(axes, interpolation=interpolation)
            print(f"{axes}D, {interpolation}: the gradients agree with finite differences")
