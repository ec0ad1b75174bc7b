"""Brings what users pass into the forms that _core reads. _core imports this, and with it NumPy, on first use."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from oclreg._core import Geometry, Image, read
from oclreg._interop import from_nibabel, from_simpleitk
from oclreg.errors import ArgumentError

if TYPE_CHECKING:
    from oclreg._types import Array

LONGEST_AXIS = 2**31 - 1
# What the images of ITK and SimpleITK, of nibabel and MONAI, and of ANTs have.
PLACEMENT = ("GetSpacing", "affine", "spacing")


def doubles(values: Any, what: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ArgumentError(f"{what}: {error}") from None
    if array.dtype.kind not in "iuf":
        raise ArgumentError(f"{what} must be numbers, not {values!r:.80}")
    return np.asarray(array, np.float64, order="C")


def pixel_type(dtype: Any) -> str:
    return _native(np.dtype(dtype)).name


def _native(dtype: np.dtype[Any]) -> np.dtype[Any]:
    if dtype.kind not in "iuf" or dtype.itemsize > 8:
        raise ArgumentError(f"pixels are integers or floats of up to 64 bits, not {dtype}")
    return dtype if dtype.isnative else dtype.newbyteorder("=")


def pixels(values: Any, copy: bool) -> tuple[Array, Array | None]:
    """The values as the library reads them, and the same again if they are still in the caller's memory."""
    if isinstance(values, Image):
        raise ArgumentError("this is an Image already; pass its `array`, and its `geometry` to keep that")
    first = values[0] if isinstance(values, list | tuple) and values else values
    if isinstance(first, Image) or (not isinstance(first, np.ndarray) and any(hasattr(first, n) for n in PLACEMENT)):
        raise ArgumentError(
            f"this {type(first).__name__} would lose its geometry; use from_simpleitk() or from_nibabel(), "
            "or make an Image of its array with its spacing, origin and direction"
        )
    if hasattr(values, "filled") and np.ma.is_masked(values):
        raise ArgumentError("a masked array would lose its mask; pass `filled(np.nan)`, or the mask as `fixed_mask`")
    given = np.asarray(values)
    if given.dtype.kind == "b":
        given = given.view(np.uint8)
    dtype = _native(given.dtype)
    if given.size == 0 or (given.size > LONGEST_AXIS and max(given.shape) > LONGEST_AXIS):
        raise ArgumentError(f"each axis needs 1 to {LONGEST_AXIS} values, but the shape is {given.shape}")
    flags = given.flags
    if not copy and flags.c_contiguous and flags.aligned and given.dtype.isnative:
        return given, given
    return np.array(given, dtype, order="C"), None


def tensor(values: Any) -> Array:
    """The sampler takes only the types that OpenCV has, and computes in float32 anyway."""
    array = np.asarray(values)
    return array.astype(np.float32) if array.dtype.str[1:] in ("u4", "i8", "u8") else array


def image(value: Any, grid: Geometry | None = None, what: str = "") -> Image:
    """A plain array lies on `grid`, if there is one."""
    if isinstance(value, Image):
        return value
    if isinstance(value, np.ndarray):
        return _placed(value, grid, what)
    if isinstance(value, str | os.PathLike):
        return read(value)
    if hasattr(value, "GetPixelID"):
        return from_simpleitk(value)
    if hasattr(value, "dataobj"):
        return from_nibabel(value)
    is_array = hasattr(value, "__array__") or hasattr(value, "__array_interface__")
    if not is_array and not isinstance(value, list | tuple | memoryview):
        raise TypeError(f"expected an image, an array or a path, not {type(value).__name__}")
    return _placed(value, grid, what)


def _placed(array: Any, grid: Geometry | None, what: str) -> Image:
    if grid is not None and grid.shape not in (np.shape(array)[-grid.dims :], np.shape(array)[-grid.dims - 1 : -1]):
        raise ArgumentError(
            f"{what} is a plain array of the shape {np.shape(array)}, but needs that of its image, {grid.shape}; "
            "on another grid, pass it as an Image"
        )
    return Image(array, grid)


def exported(view: Array, dtype: Any, copy: bool | None) -> Array:
    return np.asarray(view, dtype) if copy is None else np.array(view, dtype, copy=copy)


def reduced_image(source: Image) -> tuple[Any, ...]:
    frames = (source.frame_spacing, source.frame_origin)
    return restored_image, (source.array, source.geometry, source.channels > 1, frames), {"_path": source.path}


def restored_image(array: Array, geometry: Geometry, channels: bool, frames: tuple[Any, Any]) -> Image:
    return Image(array, geometry, channels=channels, frame_spacing=frames[0], frame_origin=frames[1], copy=True)


def kernel_number(value: Any, dtype: str, count: int, name: str) -> bytes:
    given = np.ravel(value)
    fits = given.size == count and given.dtype.kind in ("biuf" if dtype[0] == "f" else "biu")
    if fits and dtype[0] != "f":
        fits = np.iinfo(dtype).min <= int(given.min()) and int(given.max()) <= np.iinfo(dtype).max
    if not fits:
        raise ArgumentError(f"argument '{name}' takes {count} {np.dtype(dtype)}, not {value!r:.80}")
    # OpenCL pads a vector of three to four.
    return np.resize(given.astype(dtype), 4 if count == 3 else count).tobytes()


def kernel_image(value: Any, written: bool, name: str) -> Image:
    result = image(value[np.newaxis] if isinstance(value, np.ndarray) and value.ndim == 1 else value)
    lender = getattr(result, "_lender", None)
    if written and not (result is value if lender is None else lender.flags.writeable):
        raise ArgumentError(
            f"the kernel may write to '{name}', so that needs an Image or a writable, C-contiguous array; "
            "declare it const or read_only if it is only read"
        )
    return result
