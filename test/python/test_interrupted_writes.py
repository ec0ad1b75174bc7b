"""A full disk or a signal leaves whole files."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import phantoms as ph
import pytest
import SimpleITK as sitk


@pytest.mark.parametrize("name", ["out.nii.gz", "out.mhd", "out.nhdr", "out.tif"])
def test_a_full_disk_keeps_the_old_files(oclreg, name):
    oclreg("convert", ph.save("old.nii", ph.oblique(ph.texture((4, 5, 6)))), name)
    source = ph.save("new.nii", ph.oblique(ph.texture((20, 30, 30))))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))}
    assert f"{name}: cannot be written: File too large" in oclreg("convert", source, name, status=1, **limit).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_a_write_leaves_a_whole_file(programs, how):
    source = ph.save("in.nii", sitk.Image(512, 512, 128, sitk.sitkUInt16))
    for _ in range(20):  # The write may be over before the signal is sent.
        Path("out.nii").write_text("old")
        with subprocess.Popen([programs / "oclreg", "convert", source, "out.nii"]) as process:
            while process.poll() is None and not any(Path().glob(".*.partial")):
                pass
            process.send_signal(signal.SIGSTOP)
            caught = any(Path().glob(".*.partial")) and Path("out.nii").stat().st_size == len("old")
            process.send_signal(how)
            process.send_signal(signal.SIGCONT)
        if caught:
            break
    assert caught
    if how == signal.SIGKILL:
        assert Path("out.nii").stat().st_size in (len("old"), Path(source).stat().st_size)
    else:
        assert sitk.ReadImage("out.nii").GetSize() == (512, 512, 128)
        assert sorted(os.listdir()) == ["in.nii", "out.nii"]
