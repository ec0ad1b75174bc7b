"""Aligns and resamples 2D and 3D images, on any OpenCL GPU or on the CPU.

    oclreg.register(oclreg.read("fixed.nii.gz"), oclreg.read("moving.nii.gz")).save("result")

Arrays have the axes z, y, x. Sizes, spacings and points are in the order x, y, z, in LPS millimetres.
"""

from oclreg._core import *  # noqa: F403
from oclreg._core import _version
from oclreg._interop import from_nibabel as from_nibabel
from oclreg._interop import from_simpleitk as from_simpleitk
from oclreg._interop import to_nibabel as to_nibabel
from oclreg._interop import to_simpleitk as to_simpleitk
from oclreg._stages import *  # noqa: F403
from oclreg.errors import *  # noqa: F403

__version__ = _version
