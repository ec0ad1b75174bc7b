"""Cohorts, and volumes larger than memory, on a Dask cluster. It needs the extra `oclreg[cluster]`."""

from __future__ import annotations

import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import dask.array
import distributed
import numpy as np
import zarr
from dask.base import is_dask_collection
from dask.delayed import delayed

from oclreg import _convert
from oclreg._core import Geometry, Image, Transform, register, resample, resample_box
from oclreg.errors import ArgumentError, Error, FileError

if TYPE_CHECKING:
    from oclreg import _types

WorkerDevice: TypeAlias = str | Callable[[Any], str]
"""A device name, or a function that gives one for a worker's name."""

_BLOCK_VOXELS = 2**24
_BLOCK_MEMORY = 2**28


def _device_here(device: WorkerDevice) -> str:
    return device if isinstance(device, str) else device(distributed.get_worker().name)


@dataclass(frozen=True)
class Outcome:
    """What became of one pair. Unless the verdict is `error`, `folder` holds its result."""

    folder: Path
    verdict: Literal["success", "failure", "cancelled", "error"]
    reason: str
    device: str = ""
    seconds: float = 0.0


def _register_pair(pair: tuple[Any, Any], folder: Path, device: WorkerDevice, options: dict[str, Any]) -> Outcome:
    name = _device_here(device)
    try:
        fixed, moving = map(_convert.image, pair)
    except Exception as error:  # The readers of other packages have errors of their own.
        return Outcome(folder, "error", str(error))
    result = register(fixed, moving, device=name, **options)
    result.save(folder, memory=options.get("memory"), device=name)
    return Outcome(folder, result.verdict, result.reason, result.device, result.seconds)


def _portable(image: _types.ImageLike) -> _types.ImageLike:
    """A worker may have another working directory."""
    return os.path.abspath(image) if isinstance(image, str | os.PathLike) else image


def _protect_inputs(pairs: Mapping[str, tuple[object, object]], folders: Mapping[str, Path]) -> None:
    """A worker guards only the inputs of its own pair."""
    owners = {folder.resolve(): name for name, folder in folders.items()}
    for name, pair in pairs.items():
        for path in (Path(image).resolve() for image in pair if isinstance(image, str | os.PathLike)):
            owner = owners.get(path.parent, name)
            if owner != name and path.name.split(".")[0] in ("warped", "field", "overlay"):
                raise ArgumentError(f"the result of {owner!r} could replace {path}, which is an input of {name!r}")


def register_cohort(
    client: distributed.Client,
    pairs: Mapping[str, tuple[_types.ImageLike, _types.ImageLike]],
    folder: _types.Path,
    *,
    device: WorkerDevice = "auto",
    **options: Any,
) -> dict[str, Outcome]:
    """Registers each pair of a fixed and a moving image on a worker, which saves the result as `folder/name`.

    Pass paths, so that the workers read the files. `options` are those of `oclreg.register`. Each worker keeps one
    context for all its pairs. A bad pair, or one that keeps killing its workers, does not stop the others.
    """
    if not isinstance(pairs, Mapping):
        raise ArgumentError("pairs must be a dict from each pair's name to (fixed, moving)")
    for name, pair in pairs.items():
        if not isinstance(name, str) or name in ("", ".", "..") or os.sep in name:
            raise ArgumentError(f"the pair {name!r} needs a name that a folder can have")
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ArgumentError(f"the pair {name!r} must be (fixed, moving)")
    options = {key: _portable(value) if key.endswith("_mask") else value for key, value in options.items()}
    folders = {name: Path(folder, name).absolute() for name in pairs}
    _protect_inputs(pairs, folders)
    # Delayed, a mask or a transform that all pairs share is sent only once.
    shared = delayed(options, traverse=False)
    task = delayed(_register_pair)
    tasks = [
        task(delayed(tuple(map(_portable, pair)), traverse=False), folders[name], device, shared)
        for name, pair in pairs.items()
    ]
    futures = dict(zip(pairs, client.compute(tasks), strict=True))

    def outcome(name: str) -> Outcome:
        try:
            result: Outcome = futures[name].result()
        except (Error, MemoryError, distributed.KilledWorker) as error:
            return Outcome(folders[name], "error", str(error))
        return result

    try:
        return {name: outcome(name) for name in pairs}
    finally:
        client.cancel(list(futures.values()))


@dataclass(frozen=True)
class _LocalZarr:
    """Zarr reads a missing chunk as zeros, so a worker that does not see the array must fail to open it."""

    folder: Path
    shape: tuple[int, ...]
    dtype: Any

    def __getitem__(self, ranges: Any) -> Any:
        try:
            array = zarr.open_array(str(self.folder), mode="r")
        except FileNotFoundError:
            raise FileError(f"{self.folder}: this worker does not see the array") from None
        return array[ranges]


def _portable_array(source: Any) -> Any:
    """A worker may have another working directory."""
    root = getattr(source.store, "root", None) if isinstance(source, zarr.Array) else None
    return _LocalZarr(root.absolute() / source.path, source.shape, source.dtype) if isinstance(root, Path) else source


@dataclass(frozen=True)
class _Warp:
    source: Any
    geometry: Geometry
    has_channels: bool
    transform: Transform
    grid: Geometry
    device: WorkerDevice
    options: dict[str, Any]

    def block(self, place: Sequence[tuple[int, int]]) -> _types.Array:
        """`place` has the range of each axis of the result, and one frame."""
        end = len(place) - self.has_channels
        frame = tuple(start for start, _ in place[: end - self.grid.dims])
        box = place[end - self.grid.dims : end][::-1]

        def read(first: tuple[int, ...], size: tuple[int, ...]) -> Image:
            ranges = tuple(slice(start, start + count) for start, count in zip(first, size, strict=True))
            return Image(self.source[frame + ranges[::-1]], channels=self.has_channels)

        dtype = np.uint8 if self.source.dtype == bool else self.source.dtype
        outline = Image.empty(self.geometry, dtype, self.source.shape[-1] if self.has_channels else 1)
        first, size = [start for start, _ in box], [stop - start for start, stop in box]
        device = _device_here(self.device)
        result = resample_box(outline, read, self.transform, self.grid, first, size, device=device, **self.options)
        return result.array.reshape([stop - start for start, stop in place])


def _warp_block(job: _Warp, block_info: Any = None) -> _types.Array:
    return job.block(block_info[None]["array-location"])


def warp(
    source: Any,
    transform: Transform,
    geometry: Geometry | None = None,
    grid: Geometry | None = None,
    *,
    chunks: int | Sequence[int] | None = None,
    memory: int = _BLOCK_MEMORY,
    device: WorkerDevice = "auto",
    **options: Any,
) -> dask.array.Array:
    """`oclreg.resample` as a lazy Dask array, each block of which reads only the part of `source` that it needs.

    `source` is a Zarr array, or anything else that can be sliced and pickled, with the axes [frames...,] [z,] y,
    x[, channel]. `geometry` places it, by default with unit spacing, and `grid` the result, by default as the source.
    `chunks` is the shape of a block along z, y and x. A block that would need more than `memory` bytes is computed in
    parts. `options` are those of `oclreg.resample`.
    """
    if is_dask_collection(source) or not hasattr(source, "shape"):
        raise ArgumentError(f"the source must be a stored array, as from zarr.open(), not a {type(source).__name__}")
    shape = tuple(source.shape)
    if geometry is None:
        # A corner of the source is enough for Image to tell which axes are which.
        corner = Image(np.zeros([min(length, 5) for length in shape], np.uint8), dims=transform.dims or None)
        geometry = Geometry(shape[len(corner.frame_size) :][: corner.geometry.dims][::-1])
    grid = grid or geometry
    dims = geometry.dims
    has_channels = shape[-dims:] != geometry.shape
    if has_channels and shape[-dims - 1 : -1] != geometry.shape:
        raise ArgumentError(f"the source has the shape {shape}, but its geometry has {geometry.shape}")
    frames, channels = shape[: len(shape) - dims - has_channels], shape[len(shape) - has_channels :]
    # One voxel, resampled here, checks the arguments and gives the result's type.
    voxel = Image(np.zeros((1,) * dims + channels, source.dtype), channels=has_channels)
    dtype = resample(voxel, transform, grid.replace(size=(1,) * grid.dims), device="cpu", **options).dtype

    sides = np.broadcast_to(round(_BLOCK_VOXELS ** (1 / dims)) if chunks is None else chunks, dims).tolist()
    blocks = dask.array.core.normalize_chunks((*[1] * len(frames), *sides, *channels), frames + grid.shape + channels)
    job = _Warp(_portable_array(source), geometry, has_channels, transform, grid, device, {"memory": memory, **options})
    result: dask.array.Array = dask.array.map_blocks(
        _warp_block,
        delayed(job, traverse=False),
        chunks=blocks,
        meta=np.empty((0,) * len(blocks), dtype),
        name=f"oclreg-warp-{uuid.uuid4().hex}",
    )
    return result
