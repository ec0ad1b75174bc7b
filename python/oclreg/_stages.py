"""oclreg's functions as process objects, and a streamer of any iterable."""

from __future__ import annotations

from oclreg import _core
from oclreg.errors import ArgumentError

TYPE_CHECKING = False  # As in _interop.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from numpy.typing import DTypeLike

    from oclreg._types import ImageLike, Integers, Numbers

__all__ = [
    "BSplinePrefilter",
    "CastFilter",
    "GaussianAlongFilter",
    "GaussianFilter",
    "IterableStreamer",
    "PyramidFilter",
    "Registration",
    "Resampler",
    "ShrinkFilter",
]


class _Call(_core.ProcessObject):
    """Its settings are the keyword arguments of a function, so any of these can be set as an attribute later."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        vars(self).update(settings)

    def _call(self, function: Callable[..., Any], **ports: str) -> Any:
        """`ports` names the input for each argument. A missing one is an error only for the first."""
        settings = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        for position, (argument, port) in enumerate(ports.items()):
            if position == 0 or self.has_input(port):
                settings[argument] = self.input(port)
        return function(**settings, device=self.device)


class CastFilter(_Call):
    """cast()."""

    dtype: DTypeLike

    def __init__(self, dtype: DTypeLike) -> None:
        super().__init__(dtype=dtype)

    def execute(self) -> None:
        self.set_output(self._call(_core.cast, image="image"))


class ShrinkFilter(_Call):
    """shrink()."""

    factors: Integers

    def __init__(self, factors: Integers) -> None:
        super().__init__(factors=factors)

    def execute(self) -> None:
        self.set_output(self._call(_core.shrink, image="image"))


class GaussianFilter(_Call):
    """gaussian()."""

    sigma: Numbers

    def __init__(self, sigma: Numbers) -> None:
        super().__init__(sigma=sigma)

    def execute(self) -> None:
        self.set_output(self._call(_core.gaussian, image="image"))


class GaussianAlongFilter(_Call):
    """gaussian_along(), with its options."""

    def __init__(self, axis: str, sigma: float, **options: Any) -> None:
        super().__init__(axis=axis, sigma=sigma, **options)

    def execute(self) -> None:
        self.set_output(self._call(_core.gaussian_along, image="image"))


class BSplinePrefilter(_Call):
    """bspline_prefilter()."""

    order: int

    def __init__(self, order: int = 3) -> None:
        super().__init__(order=order)

    def execute(self) -> None:
        self.set_output(self._call(_core.bspline_prefilter, image="image"))


class PyramidFilter(_Call):
    """pyramid(), with its options. The outputs are `level0`, the coarsest, `level1` and so on."""

    def __init__(self, levels: int = 3, **options: Any) -> None:
        self._count = max(len(options.get("factors", ())), len(options.get("sigmas", ()))) or levels
        super().__init__(levels=levels, **options)

    @property
    def outputs(self) -> list[str]:
        return [f"level{level}" for level in range(self._count)]

    def execute(self) -> None:
        for level, image in enumerate(self._call(_core.pyramid, image="image")):
            self.set_output(image, f"level{level}")


class Resampler(_Call):
    """resample(), with its options, of the input `image` by `transform` onto the grid of `reference`."""

    inputs = ("image", "transform", "reference")

    def execute(self) -> None:
        self.set_output(self._call(_core.resample, image="image", transform="transform", grid="reference"))


class Registration(_Call):
    """register(), with its options. The output is `transform`."""

    inputs = ("moving", "fixed", "moving_mask", "fixed_mask", "initial")
    outputs = ("transform",)

    def __init__(self, transform: str = "deformable", **options: Any) -> None:
        super().__init__(transform=transform, **options)
        self._result: _core.Result | None = None

    @property
    def result(self) -> _core.Result | None:
        """Of the latest run."""
        return self._result

    def execute(self) -> None:
        self.input("fixed")
        self._result = result = self._call(_core.register, **{port: port for port in self.inputs})
        self.set_output(result.transform)


class IterableStreamer(_core.Streamer):
    """Streams the images or arrays of a list or a generator, with the options of Streamer."""

    def __init__(self, frames: Iterable[ImageLike], **options: Any) -> None:
        super().__init__(**options)
        self._frames = frames

    def read(self, index: int) -> ImageLike | None:
        if index == 0:
            self._iterator = iter(self._frames)
        for frame in self._iterator:
            if frame is None:  # As cv2.imread gives for a bad file. It must not pass for the end.
                raise ArgumentError(f"IterableStreamer: frame {index} is None")
            return frame
        return None
