"""Calls cv2.oclreg of an in-tree build, with arrays and with UMat. scripts/test_in_tree.sh runs it."""

import os
import re
import tempfile
import unittest
from pathlib import Path

os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":CPU:")

import cv2
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

oclreg = cv2.oclreg
SHIFT = (5, -3, 0)


def waves(shift=(0, 0, 0)):
    y, x = np.mgrid[:96, :128] - np.reshape([shift[1], shift[0]], (2, 1, 1))
    return (128 + 60 * np.sin(x * x / 400 + y / 9) + 60 * np.cos(y * y / 300 - x / 7)).astype(np.float32)


def volume():
    return np.random.default_rng(0).uniform(0, 255, (6, 8, 10)).astype(np.float32)


class WithArrays(unittest.TestCase):
    def put(self, array):
        return array

    def get(self, result):
        self.assertIsInstance(result, np.ndarray)
        return result

    def check_device(self, name):
        self.assertTrue(name.startswith("CPU"), name)

    def test_gaussian_agrees_with_opencv(self):
        expected = cv2.GaussianBlur(waves(), (0, 0), 2, sigmaY=3, borderType=cv2.BORDER_REPLICATE)
        assert_allclose(self.get(oclreg.gaussian(self.put(waves()), (2, 3, 0))), expected, atol=1)

    def test_cast_rounds_and_saturates(self):
        values = self.put(np.float32([[-3, 0.5, 1.5, 300]]))
        assert_array_equal(self.get(oclreg.cast(values, cv2.CV_8U)), [[0, 0, 2, 255]])

    def test_shrink_takes_a_volume(self):
        source = self.put(cv2.Mat(volume(), wrap_channels=False))
        assert_array_equal(self.get(oclreg.shrink(source, (1, 1, 3))), volume()[1::3])

    def test_pyramid_gives_a_list(self):
        levels = oclreg.pyramid(self.put(waves()))
        self.assertEqual([self.get(level).shape for level in levels], [(24, 32), (48, 64), (96, 128)])

    def test_resample_takes_options(self):
        options = oclreg.ResampleOptions()
        self.assertEqual((options.border, options.pixelType), (oclreg.BORDER_CUTOFF, None))
        options.outsideValue = 7
        options.pixelType = oclreg.PixelType_UInt8
        shift = oclreg.Transform.translation(2, (2, 0, 0))
        result = self.get(oclreg.resample(self.put(waves()), shift, options=options))
        self.assertEqual(result.dtype, np.uint8)
        assert_array_equal(result[:, :-2], np.rint(waves()[:, 2:]))
        assert_array_equal(result[:, -2:], 7)

    def test_sample_interpolates(self):
        result = oclreg.sample(self.put(np.float32([[0, 2], [4, 6]])), self.put(np.float32([[[0.5, 0.5], [1, 0]]])))
        assert_allclose(self.get(result), [[3, 2]])

    def test_find_transform_gives_the_matrix(self):
        pair = self.put(waves()), self.put(waves(SHIFT))
        result, matrix = oclreg.findTransform(*pair, None, oclreg.TransformKind_Translation)
        self.assertEqual(result.verdict, oclreg.Verdict_Success)
        self.check_device(result.device)
        assert_allclose(self.get(matrix), [[1, 0, 5], [0, 1, -3]], atol=0.1)

    def test_errors_name_their_cause(self):
        with self.assertRaisesRegex(cv2.error, "sigma"):
            oclreg.gaussian(self.put(waves()), -1.0)

    def test_a_number_outside_its_enumeration_is_refused(self):
        resampling, sampling = oclreg.ResampleOptions(), oclreg.SamplerOptions()
        resampling.interpolation = sampling.border = 9
        with self.assertRaisesRegex(cv2.error, "9 is not an interpolation"):
            oclreg.resample(self.put(waves()), oclreg.Transform(), options=resampling)
        with self.assertRaisesRegex(cv2.error, "9 is not a border"):
            oclreg.sample(self.put(waves()), self.put(np.zeros((1, 1, 2), np.float32)), options=sampling)


class WithUMat(WithArrays):
    def put(self, array):
        return cv2.UMat(array)

    def get(self, result):
        self.assertIsInstance(result, cv2.UMat)
        return result.get()

    def check_device(self, name):
        self.assertIn(cv2.ocl.Device.getDefault().name(), name)

    def test_a_umat_moves_to_another_context(self):
        context = oclreg.createContext()
        copy = oclreg.clone(waves(), context)
        self.assertTrue(oclreg.isCompatible(copy, context))
        self.assertFalse(oclreg.isCompatible(self.put(waves()), context))
        assert_array_equal(self.get(oclreg.cast(copy, cv2.CV_32F)), waves())


class Images(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def test_a_volume_keeps_its_geometry_in_a_file(self):
        grid = oclreg.Geometry((10, 8, 6))
        grid.spacing = (1, 2, 3)
        grid.direction = np.diag([-1.0, 1, 1])
        oclreg.writeImage("a.nii.gz", oclreg.Image(cv2.Mat(volume(), wrap_channels=False), grid))
        back = oclreg.readImage("a.nii.gz")
        assert_array_equal(back.mat(), volume())
        assert_allclose(back.geometry().indexToWorld(), np.diag([-1, 2, 3, 1]))

    def test_landmarks_are_tuples_or_an_array(self):
        corners = np.float64([[0, 0, 0], [9, 0, 0], [0, 9, 0]])
        fitted = oclreg.fitLandmarks(oclreg.LandmarkModel_Rigid, 2, [tuple(p) for p in corners], corners + SHIFT)
        self.assertEqual(fitted.kind(), oclreg.Transform_Kind_Affine)
        twice = oclreg.Transform.compose([fitted, fitted])
        assert_allclose(np.reshape(twice.mapPoints(corners), (3, 3)), corners + SHIFT + SHIFT, atol=1e-9)

    def test_the_manuals_example(self):
        oclreg.writeImage("fixed.nii.gz", oclreg.Image(waves()))
        oclreg.writeImage("moving.nii.gz", oclreg.Image(waves(SHIFT)))
        names = {"photo1": waves(), "photo2": waves(SHIFT)}
        page = (Path(__file__).parents[3] / "doc/cv2.md").read_text()
        exec(re.search(r"```python\n(.*?)```", page, re.DOTALL).group(1), names)
        assert_allclose(names["matrix"][:, 2], SHIFT[:2], atol=0.2)
        assert_allclose(names["warped"].mat()[10:-10, 10:-10], waves()[10:-10, 10:-10], atol=3)
        assert_allclose(oclreg.readTransform("result").map((64, 48, 0)), (69, 45, 0), atol=0.2)


if __name__ == "__main__":
    unittest.main()
