"""The installed wheel of scripts/wheel.sh, and its types."""

import os
import re
import subprocess
import sys
from pathlib import Path

import dicom_files
import numpy as np
import oclreg
import pytest
from users import ROOT, pair, run_python

PACKAGE = Path(oclreg.__file__).parent
needs_wheel = pytest.mark.skipif(not PACKAGE.with_suffix(".libs").exists(), reason="this is not the wheel")
# What the manylinux standard takes for granted.
SYSTEM = re.compile(r"(ld-linux|lib(c|m|dl|rt|z|pthread|gcc_s|stdc\+\+|expat)\.so)")


@needs_wheel
def test_it_needs_no_library_of_this_machine():
    binaries = [*PACKAGE.glob("_core*.so"), *PACKAGE.glob("lib/*"), *PACKAGE.glob("bin/*")]
    listing = subprocess.run(["ldd", *binaries], capture_output=True, text=True, check=True).stdout
    assert "not found" not in listing
    libraries = {Path(path).resolve() for path in re.findall(r"=> (.*) \(0x", listing)}
    assert any("opencv_core" in library.name for library in libraries)
    outside = [library for library in libraries if PACKAGE.parent.resolve() not in library.parents]
    assert [library for library in outside if not SYSTEM.match(library.name)] == []


@needs_wheel
def test_the_command_is_native_and_registers_dicom():
    for name, image in zip(("fixed.dcm", "moving.dcm"), pair(), strict=False):
        Path(name).write_bytes(dicom_files.ct_image(np.int16(1000 * image.array), {}))
    os.symlink(Path(sys.executable).with_name("oclreg"), "linked")
    assert Path("linked").read_bytes()[:4] == b"\x7fELF"
    subprocess.run(["./linked", "register", "fixed.dcm", "moving.dcm", "-o", "command"], check=True, env={})
    run_python("import oclreg; oclreg.register(oclreg.read('fixed.dcm'), oclreg.read('moving.dcm')).save('python')")
    assert Path("command/field.nii").read_bytes() == Path("python/field.nii").read_bytes()
    os.rename("linked", "transformix")
    assert "-tp" in subprocess.run(["./transformix", "--help"], capture_output=True, text=True, check=True).stdout


USER = """
from pathlib import Path
import numpy as np
import oclreg

result = oclreg.register(np.ones((9, 9)), Path("moving.nii"), "rigid", progress=lambda stage, done: done < 0.5)
seconds: float = result.seconds + result.warp().array.mean() + oclreg.gaussian(result.fixed, (1, 2)).shape[0]
oclreg.register(result.fixed, result.moving, "rigd")  # type: ignore[arg-type]
oclreg.gaussian(result.fixed, sigmas=1)  # type: ignore[call-arg]
text: str = result.transform.dims  # type: ignore[assignment]
"""


def test_types():
    """Strict mode objects to an `ignore` without an error, so the wrong lines must be found wrong."""
    Path("user.py").write_text(USER)
    options = ["--config-file", ROOT / "pyproject.toml", "--cache-dir", ROOT / "build/mypy-cache"]
    modules = [f"--module={sample.stem}" for sample in ROOT.glob("samples/*.py")] + ["--module=survey"]
    paths = os.pathsep.join(str(ROOT / folder) for folder in ("samples", "perf/survey", "perf/tools"))
    command = [sys.executable, "-m", "mypy", *options, "--package=oclreg", "--module=user", *modules]
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | {"MYPYPATH": paths})
    assert done.returncode == 0, done.stdout + done.stderr
