"""The names that the stub of _core uses. Only type checkers import this."""

import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

from numpy.typing import ArrayLike, NDArray

from oclreg._core import Context, Geometry, Image


class SimpleITKImage(Protocol):
    def GetPixelID(self) -> Any: ...


class NibabelImage(Protocol):
    @property
    def dataobj(self) -> Any: ...


Array: TypeAlias = NDArray[Any]
Device: TypeAlias = str | Context
Integers: TypeAlias = int | Sequence[int] | Array
Numbers: TypeAlias = float | Sequence[float] | Array
Path: TypeAlias = str | os.PathLike[str]
ImageLike: TypeAlias = Image | ArrayLike | SimpleITKImage | NibabelImage | Path
GridLike: TypeAlias = Geometry | ImageLike
