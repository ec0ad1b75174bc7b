"""One volume, stored under different NIfTI headers, registers to the same place in the world."""

import nibabel
import numpy as np
import phantoms as ph
import pytest
import SimpleITK as sitk

SIDE = 44
SHIFT = np.array([3.0, -2.0, 1.5])
TURN = np.array([[0.8, -0.6, 0], [0.36, 0.48, -0.8], [0.48, 0.64, 0.6]])


def centred(axes):
    return nibabel.affines.from_matvec(2 * axes, -axes.sum(axis=1) * (SIDE - 1))


def save_scene(path, sform, qform=None, shift=0):
    """Blobs at fixed places in RAS, moved by `shift`."""
    points = nibabel.affines.apply_affine(sform, np.stack(np.indices((SIDE,) * 3), axis=-1)) - shift
    centres = np.random.default_rng(0).uniform(-22, 22, (40, 3))
    values = sum(np.exp(-((points - centre) ** 2).sum(axis=-1) / 30) for centre in centres)
    image = nibabel.Nifti1Image(values.astype(np.float32), sform)
    image.set_sform(sform, 1)
    if qform is not None:
        image.set_qform(qform, 1)
    image.to_filename(path)
    return values


@pytest.mark.parametrize(
    ("axes", "qform"),
    [
        (np.eye(3), None),
        (np.diag([-1.0, -1, 1]), None),
        (np.diag([-1.0, 1, 1]), None),
        (TURN, None),
        (np.array([[1, 0.2, 0], [0, 1, 0.1], [0, 0, 1]]), None),
        (TURN, centred(np.eye(3))),
    ],
    ids=["ras", "lps", "las", "oblique", "sheared", "sform-unlike-qform"],
)
def test_storage_changes_neither_the_result_nor_the_fixed_geometry(oclreg, axes, qform):
    values = save_scene("fixed.nii", centred(axes), qform)
    save_scene("moving.nii", centred(np.eye(3)), shift=SHIFT)
    oclreg("register", "fixed.nii", "moving.nii", "-o", "out", "--transform", "rigid", "--device", "cpu")

    points = np.random.default_rng(1).uniform(-20, 20, (20, 3))
    found = ph.mapped(sitk.ReadTransform("out/linear.tfm"), points)
    np.testing.assert_allclose(found, points + SHIFT * [-1, -1, 1], atol=0.1)
    warped = nibabel.load("out/warped.nii")
    np.testing.assert_allclose(warped.affine, centred(axes), atol=1e-4)
    np.testing.assert_allclose(warped.get_fdata(), values, atol=0.1 * values.max())
