"""SimpleITK and nibabel images, checked through the files that each of them writes and reads."""

import nibabel
import numpy as np
import oclreg
import phantoms as ph
import pytest
import SimpleITK as sitk
from users import assert_same_image, noise

KINDS = {
    "volume": lambda: ph.oblique(noise((4, 5, 6), np.int16)),
    "slab": lambda: ph.oblique(noise((6, 5, 3), np.int64)),
    "plane": lambda: ph.oblique(noise((5, 6)), (0.5, 2)),
    "colour": lambda: ph.oblique(noise((4, 5, 6, 3), np.uint8), vector=True),
    "field": lambda: ph.oblique(noise((4, 5, 6, 3)), vector=True),
    "plane field": lambda: ph.oblique(noise((5, 6, 2)), vector=True),
    "series": lambda: sitk.JoinSeries([ph.oblique(noise((4, 5, 6), seed=t)) for t in range(2)], 3.0, 0.5),
}


def assert_alike(a, b):
    assert a.geometry.matches(b.geometry, 1e-4)
    assert (a.dtype, a.channels, a.frame_spacing, a.frame_origin) == (
        b.dtype,
        b.channels,
        b.frame_spacing,
        b.frame_origin,
    )
    np.testing.assert_array_equal(a, b)


@pytest.mark.parametrize("kind", KINDS)
def test_simpleitk_both_ways(kind):
    theirs = KINDS[kind]()
    ours = oclreg.from_simpleitk(theirs)
    assert_alike(ours, oclreg.read(ph.save("image.nii", theirs)))
    back = oclreg.to_simpleitk(ours)
    for name in ("GetSize", "GetSpacing", "GetOrigin", "GetDirection", "GetPixelID"):
        assert getattr(back, name)() == getattr(theirs, name)()
    np.testing.assert_array_equal(ph.pixels_of(back), ph.pixels_of(theirs))
    assert_same_image(oclreg.resample(theirs), ours)


@pytest.mark.parametrize("kind", KINDS)
def test_nibabel_both_ways(kind):
    theirs = KINDS[kind]()
    ours = oclreg.from_simpleitk(theirs)
    assert_alike(oclreg.resample(nibabel.load(ph.save("theirs.nii", theirs))), ours)
    nibabel.save(oclreg.to_nibabel(ours), "ours.nii")
    assert_alike(oclreg.from_simpleitk(sitk.ReadImage("ours.nii")), ours)


def test_nibabel_scaling_units_and_byte_order():
    header = nibabel.Nifti1Header(endianness=">")
    header.set_xyzt_units("micron", "msec")
    source = nibabel.Nifti1Image(noise((3, 4, 5, 2)), np.diag([500, -500, 1000, 1]), header, dtype=np.int16)
    source.header["pixdim"][4] = 250
    nibabel.save(source, "scaled.nii.gz")
    image = oclreg.from_nibabel(nibabel.load("scaled.nii.gz"))
    assert (image.geometry.spacing, image.frame_spacing) == ((0.5, 0.5, 1), (0.25,))
    np.testing.assert_array_equal(image.geometry.direction, np.diag([-1, 1, 1]))
    np.testing.assert_allclose(image.array.T, source.dataobj, atol=0.01)


def test_a_sheared_affine_keeps_each_voxel_in_its_place():
    affine = np.array([[1, 0.3, 0, 5], [0, 2, 0.2, -7], [0.1, 0, 3, 9], [0, 0, 0, 1]])
    data = np.asfortranarray(noise((3, 4, 5)))
    image = oclreg.from_nibabel(nibabel.MGHImage(data, affine))
    assert np.shares_memory(image.array, data)
    np.testing.assert_allclose(image.geometry.index_to_world, np.diag([-1, -1, 1, 1]) @ affine, atol=1e-6)
    np.testing.assert_allclose(oclreg.to_nibabel(image).affine, affine, atol=1e-6)


def test_a_last_axis_of_one_is_no_frame():
    nibabel.save(nibabel.Nifti1Image(noise((5, 6, 7, 1)), np.eye(4)), "image.nii")
    assert_same_image(oclreg.from_nibabel(nibabel.load("image.nii")), oclreg.read("image.nii"))


def test_no_geometry_is_dropped_silently():
    with pytest.raises(oclreg.ArgumentError, match="lose its geometry"):
        oclreg.Image(KINDS["plane"]())
    with pytest.raises(oclreg.ArgumentError, match="lose its geometry"):
        oclreg.correct_motion([oclreg.Image(noise((5, 6)), spacing=2)] * 3)
    with pytest.raises(oclreg.ArgumentError, match="lose its geometry"):
        oclreg.gaussian(pytest.importorskip("itk").image_from_array(noise((5, 6))), 1)
