"""The inputs of the survey, and the transforms that every program applies to them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import oclreg

# Each job of one program, by name.
Calls = dict[str, Callable[[], object]]

SIGMAS = (1.5, 8.0)
POINTS = 100_000


@dataclass
class Subject:
    size: tuple[int, ...]
    dtype: str
    channels: int = 1
    oblique: bool = False

    @property
    def dims(self) -> int:
        return len(self.size)

    @cached_property
    def grid(self) -> oclreg.Geometry:
        if not self.oblique:
            return oclreg.Geometry(self.size)
        direction = oclreg.Transform.euler((0.3, -0.1, 0.2)).matrix[:3, :3]
        return oclreg.Geometry(self.size, (0.7, 0.7, 2.1), (-91, 40, 1200), direction)

    @cached_property
    def array(self) -> np.ndarray:
        """Smooth waves with some noise, which compress about as a scan does."""
        shape = self.grid.shape + (self.channels,) * (self.channels > 1)
        values = 8 * np.random.default_rng(1).random(shape, np.float32) + 100
        for axis, index in enumerate(np.indices(shape, np.float32, sparse=True)):
            values += 20 * np.sin(index / (5 + 2 * axis))
        return values.astype(self.dtype)

    def image(self, array: np.ndarray) -> oclreg.Image:
        return oclreg.Image(array, self.grid, copy=True)

    @cached_property
    def turn(self) -> oclreg.Transform:
        return oclreg.Transform.similarity(1.04, (0.07, -0.12, 0.17)[-(2 * self.dims - 3) :], center=self.grid.center)

    @cached_property
    def index_turn(self) -> np.ndarray:
        """The homogeneous matrix of `turn` from index to index, in the order x, y, z."""
        return np.asarray(self.grid.world_to_index @ self.turn.matrix @ self.grid.index_to_world)

    @cached_property
    def perspective(self) -> np.ndarray:
        return np.asarray(self.index_turn @ [[1, 0, 0], [0, 1, 0], [0.1 / self.size[0], -0.05 / self.size[1], 1]])

    @cached_property
    def spline(self) -> oclreg.Transform:
        """A node every 11 voxels, each moved by about one."""
        origin = (self.grid.index_to_world @ ([-12.0] * self.dims + [1]))[: self.dims]
        size = [side // 11 + 5 for side in self.size]
        nodes = self.grid.replace(size=size, spacing=11 * np.array(self.grid.spacing), origin=origin)
        moves = np.random.default_rng(2).normal(size=(*nodes.shape, self.dims)).astype(np.float32)
        return oclreg.Transform.bspline(oclreg.Image(moves, nodes))

    @cached_property
    def vectors(self) -> np.ndarray:
        return np.array(oclreg.to_field(self.spline, self.grid, device="cpu"))

    @cached_property
    def field(self) -> oclreg.Transform:
        return oclreg.Transform.field(self.image(self.vectors))

    @cached_property
    def chain(self) -> list[oclreg.Transform]:
        return [self.field, self.turn, self.spline, self.turn.inverse(), self.field, self.turn]

    @cached_property
    def finer(self) -> oclreg.Geometry:
        size = [round(1.2 * side) for side in self.size]
        return self.grid.replace(size=size, spacing=np.array(self.grid.spacing) * self.size / size)

    @cached_property
    def places(self) -> np.ndarray:
        """Where `field` sends each voxel, as an index x, y[, z]."""
        to_index = self.grid.world_to_index[: self.dims, : self.dims].astype(np.float32)
        places = self.vectors @ to_index.T
        for axis, index in enumerate(np.indices(self.grid.shape, np.float32, sparse=True)[::-1]):
            places[..., axis] += index
        return np.asarray(places)

    @cached_property
    def tensor(self) -> np.ndarray:
        """The pixels as the samplers take them."""
        return np.ascontiguousarray(np.moveaxis(self.array.reshape(*self.grid.shape, -1), -1, 0)[None], np.float32)

    @cached_property
    def points(self) -> np.ndarray:
        indices = np.random.default_rng(3).random((min(POINTS, self.array.size), self.dims)) * self.size
        return np.asarray(indices @ self.grid.index_to_world[:-1, :-1].T + self.grid.origin)


SUBJECTS: dict[str, Callable[[], Subject]] = {
    "icon": lambda: Subject((61, 47), "uint8"),
    "photo": lambda: Subject((1917, 1079), "uint8", channels=3),
    "slide": lambda: Subject((6007, 4999), "uint16"),
    "patch": lambda: Subject((23, 19, 17), "float32"),
    "slab": lambda: Subject((509, 487, 3), "uint16"),
    "ct": lambda: Subject((263, 251, 113), "int16", oblique=True),
    "block": lambda: Subject((563, 541, 499), "float32"),
}
