"""The sampler against PyTorch's grid_sample."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")

MODES = ["nearest", "bilinear", "bicubic"]
BORDERS = ["zeros", "border", "reflection"]


@pytest.mark.parametrize("shapes", [((2, 3, 9, 17), (2, 45, 37, 2)), ((2, 2, 5, 9, 17), (2, 11, 13, 19, 3))])
@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_values_and_gradients(call, shapes, border, align, mode):
    if mode == "bicubic" and len(shapes[0]) == 5:
        pytest.skip("PyTorch has no cubic sampler in 3D")
    rng = np.random.default_rng(1)
    images = rng.uniform(-1, 1, shapes[0]).astype(np.float32)
    # Multiples of a power of two are exact in float, and many lie on borders, voxel centres and ties.
    points = rng.integers(-112, 113, shapes[1]) / np.float32(32) ** rng.integers(1, 3, shapes[1])
    pull = rng.uniform(-1, 1, (*shapes[0][:2], *shapes[1][1:-1])).astype(np.float32)
    settings = {"align": int(align), "border": BORDERS.index(border), "mode": MODES.index(mode)}
    results = call("sample", images=images, points=points, pull=pull, **settings)

    inputs = [torch.tensor(array, dtype=torch.float64, requires_grad=True) for array in (images, points)]
    values = torch.nn.functional.grid_sample(*inputs, mode, border, align)
    expected = [values.detach(), *torch.autograd.grad(values, inputs, torch.tensor(pull, dtype=torch.float64))]
    for result, truth in zip(results, expected, strict=True):
        np.testing.assert_allclose(result["values"], truth.numpy(), rtol=1e-5, atol=5e-5)
