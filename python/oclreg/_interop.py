"""Images of SimpleITK and nibabel, with their geometry. Neither is imported until it is needed."""

from __future__ import annotations

from oclreg._core import Image
from oclreg.errors import ArgumentError

TYPE_CHECKING = False  # Importing typing would double the time that the package takes to load.
if TYPE_CHECKING:
    from typing import Any

    from oclreg._types import NibabelImage, SimpleITKImage

# NIfTI's world is RAS, and ours is LPS.
_FLIP = [[-1.0], [-1.0], [1.0]]
_MILLIMETRES = {"meter": 1e3, "micron": 1e-3}
_SECONDS = {"msec": 1e-3, "usec": 1e-6}
_NIFTI_COLOURS = "RGBA"


def from_simpleitk(image: SimpleITKImage) -> Image:
    """A copy of a SimpleITK image. Its axes beyond the third become frames."""
    import numpy as np
    import SimpleITK as sitk

    source: Any = image
    axes = source.GetDimension()
    dims = min(axes, 3)
    return Image(
        sitk.GetArrayViewFromImage(source),
        spacing=source.GetSpacing()[:dims],
        origin=source.GetOrigin()[:dims],
        direction=np.reshape(source.GetDirection(), (axes, axes))[:dims, :dims],
        channels=source.GetNumberOfComponentsPerPixel() > 1,
        frame_spacing=source.GetSpacing()[dims:],
        frame_origin=source.GetOrigin()[dims:],
        copy=True,
    )


def to_simpleitk(image: Image) -> Any:
    """A copy as a `SimpleITK.Image`. Frames become further axes, and float16 becomes float32."""
    import numpy as np
    import SimpleITK as sitk

    grid = image.geometry
    array = image.array.astype(np.float32) if image.dtype == np.float16 else image.array
    result = sitk.GetImageFromArray(array, isVector=image.channels > 1)
    direction = np.eye(result.GetDimension())
    direction[: grid.dims, : grid.dims] = grid.direction
    result.SetSpacing(grid.spacing + image.frame_spacing)
    result.SetOrigin(grid.origin + image.frame_origin)
    result.SetDirection(direction.ravel().tolist())
    return result


def from_nibabel(image: NibabelImage) -> Image:
    """A nibabel image, placed by its `affine` and with its scaling applied. Data in nibabel's order is not copied."""
    import numpy as np
    from numpy.lib.recfunctions import structured_to_unstructured

    source: Any = image
    header = source.header
    # Reversing nibabel's axes x, y, z, t, channel gives ours, but for the channel.
    array = np.asarray(source.dataobj).T
    is_nifti = hasattr(header, "get_xyzt_units")
    length_unit, time_unit = header.get_xyzt_units() if is_nifti else (None, None)
    steps = [float(step) for step in header.get_zooms()[3:]]
    channels = array.dtype.names is not None
    if channels:
        array = structured_to_unstructured(array)
    elif is_nifti and array.ndim == 5 and header.get_intent()[0] != "none":
        array, channels, steps = np.moveaxis(array, 0, -1), True, steps[:1]
        if len(array) == 1:
            array, steps = array[0], []
            if array.shape[0] == 1 and array.shape[-1] == 2:
                array = array[0]

    # As in `read`, last axes of one value are no frames.
    while array.ndim - channels > 3 and len(array) == 1:
        array, steps = array[0], steps[:-1]

    dims = min(array.ndim - channels, 3)
    affine = header.get_best_affine() if source.affine is None else source.affine
    matrix = affine[:3] * _FLIP * _MILLIMETRES.get(length_unit or "", 1.0)
    spacing = np.linalg.norm(matrix[:dims, :dims], axis=0)
    if not spacing.all():
        raise ArgumentError("the image's affine gives an axis no length; a 2D image must lie in the x-y plane")
    second = _SECONDS.get(time_unit or "", 1.0)
    start = float(header["toffset"]) if is_nifti else 0.0
    return Image(
        array,
        spacing=spacing,
        origin=matrix[:dims, 3],
        direction=matrix[:dims, :dims] / spacing,
        channels=channels,
        frame_spacing=[step * second for step in steps[:1]] + steps[1:],
        frame_origin=[start * second if axis == 0 else 0.0 for axis in range(len(steps))],
    )


def to_nibabel(image: Image) -> Any:
    """A copy as a `nibabel.Nifti1Image`. Channels become a vector or, for bytes, colours; vectors stay in LPS."""
    import nibabel
    import numpy as np
    from numpy.lib.recfunctions import unstructured_to_structured

    grid = image.geometry
    array = np.array(image.array, np.float32 if image.dtype == np.float16 else None)
    is_vector = image.channels > 1 and not (image.dtype == np.uint8 and image.channels in (3, 4))
    if image.channels > 1 and not is_vector:
        array = unstructured_to_structured(array, names=list(_NIFTI_COLOURS[: image.channels]))
    if grid.dims == 2 and (is_vector or image.frame_size):
        array = np.expand_dims(array, len(image.frame_size))
    if is_vector:
        if len(image.frame_size) > 1:
            raise ArgumentError("NIfTI holds vectors only with at most one frame axis")
        array = np.moveaxis(array if image.frame_size else array[np.newaxis], -1, 0)

    affine = np.eye(4)
    affine[: grid.dims, [*range(grid.dims), 3]] = grid.index_to_world[: grid.dims]
    affine[:3] *= _FLIP
    result = nibabel.Nifti1Image(array.T, affine, dtype=array.dtype)
    result.set_qform(affine, code="scanner")
    result.set_sform(affine, code="scanner")
    header = result.header
    header.set_xyzt_units("mm", "sec")
    header["pixdim"][4 : 4 + len(image.frame_size)] = image.frame_spacing
    header["toffset"] = image.frame_origin[0] if image.frame_size else 0
    if is_vector:
        header.set_intent("vector")
    return result
