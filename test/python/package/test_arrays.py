"""NumPy arrays as images."""

import copy
import gc
import pickle
import weakref

import numpy as np
import oclreg
import pytest
from users import assert_same_image, needs_opencl, noise, on_each_device

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float16", "float32", "float64"]
SHIFT = oclreg.Transform.translation((1, 0))


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_is_shared_and_kept_exactly(dtype):
    array = noise((6, 7), dtype)
    array[2, 3] = (np.finfo if "float" in dtype else np.iinfo)(dtype).max - 1
    image = oclreg.Image(array)
    assert np.shares_memory(image.array, array)
    moved = oclreg.resample(image, SHIFT, interpolation="nearest").array
    assert moved.dtype == image.dtype == dtype
    np.testing.assert_array_equal(moved[:, :-1], array[:, 1:])


def unaligned(array):
    return np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def mapped_read_only(array):
    np.save("array.npy", array)
    return np.load("array.npy", mmap_mode="r")


@pytest.mark.parametrize(
    ("form", "shared"),
    [
        (mapped_read_only, True),
        (lambda a: a > 50, True),
        (lambda a: a[2:], True),
        (lambda a: a[:, 1::2], False),
        (lambda a: a[::-1], False),
        (np.asfortranarray, False),
        (lambda a: a.astype(">f4"), False),
        (lambda a: np.broadcast_to(a[0], a.shape), False),
        (unaligned, False),
        (lambda a: a.tolist(), False),
    ],
)
@on_each_device
def test_any_layout_gives_its_values(form, shared, device):
    array = form(noise((9, 14)))
    assert np.shares_memory(oclreg.Image(array).array, array) == shared
    np.testing.assert_array_equal(oclreg.cast(array, "float32", device=device), np.array(array, np.float32))


@on_each_device
def test_each_call_sees_the_arrays_present_values(device):
    array = np.zeros((8, 8), np.float32)
    image, snapshot = oclreg.Image(array), oclreg.Image(array, copy=True)
    regridded = image.with_geometry(image.geometry.replace(spacing=2))
    for value in (1, 2):
        array[:] = value
        for source, expected in ((image, value), (array, value), (regridded, value), (snapshot, 0)):
            assert (oclreg.cast(source, np.float32, device=device).array == expected).all()
    assert snapshot.transfers.uploads == (device != "cpu")


@needs_opencl
def test_a_chain_stays_on_its_device():
    with oclreg.Context():
        smooth = oclreg.gaussian(noise((20, 20)), 2)
        result = oclreg.cast(smooth, "float32")
    assert result.array.shape == (20, 20)
    assert (smooth.transfers.uploads, smooth.transfers.downloads, result.transfers.downloads) == (0, 0, 1)


def test_memory_lives_as_long_as_its_last_user():
    array = noise((300, 300))
    expected, watch = array.copy(), weakref.ref(array)
    view = oclreg.Image(array).array
    del array
    gc.collect()
    assert watch() is not None
    np.testing.assert_array_equal(view, expected)
    del view
    assert watch() is None


def test_views_are_read_only_and_copies_are_not():
    image = oclreg.gaussian(noise((8, 8)), 1)
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(image)[0, 0] = 1
    own = np.array(image)
    own[:] = -1
    assert image.array.min() > 0
    assert np.asarray(image, np.float64).dtype == np.float64


@pytest.mark.parametrize(
    ("shape", "options", "size", "channels", "frames"),
    [
        ((8, 3), {}, (3, 8), 1, ()),
        ((8, 9, 3), {}, (9, 8), 3, ()),
        ((8, 9, 3), {"channels": False}, (3, 9, 8), 1, ()),
        ((8, 9, 3), {"spacing": (1, 1, 2)}, (3, 9, 8), 1, ()),
        ((8, 9, 7), {}, (7, 9, 8), 1, ()),
        ((8, 9, 7), {"channels": True}, (9, 8), 7, ()),
        ((8, 9, 7), {"dims": 2}, (7, 9), 1, (8,)),
        ((8, 9, 7), {"geometry": oclreg.Geometry((9, 8))}, (9, 8), 7, ()),
        ((8, 9, 3), {"geometry": oclreg.Geometry((3, 9))}, (3, 9), 1, (8,)),
        ((5, 8, 9, 3), {}, (9, 8, 5), 3, ()),
        ((2, 6, 5, 8, 9), {}, (9, 8, 5), 1, (6, 2)),
    ],
)
def test_axes(shape, options, size, channels, frames):
    array = noise(shape)
    image = oclreg.Image(array, **options)
    assert (image.geometry.size, image.channels, image.frame_size, image.shape) == (size, channels, frames, shape)
    np.testing.assert_array_equal(oclreg.resample(image), array)


@pytest.mark.parametrize("protocol", [2, 5])
@pytest.mark.parametrize("shape", [(5, 2), (4, 5, 3), (2, 3, 4, 5, 6)])
def test_pickles_keep_everything(protocol, shape):
    options = {"frame_spacing": [0.1, 2], "frame_origin": [7, 0]} if len(shape) == 5 else {}
    image = oclreg.Image(noise(shape, np.int64), spacing=0.3, origin=-1e9, **options)
    assert_same_image(pickle.loads(pickle.dumps(image, protocol)), image)
    assert not np.shares_memory(copy.deepcopy(image).array, image.array)


def test_geometry():
    grid = oclreg.Geometry((4, 5), (2, 3), (10, 20), [[0, -1], [1, 0]])
    np.testing.assert_array_equal(grid.index_to_world @ (1, 2, 1), (4, 22, 1))
    np.testing.assert_allclose(grid.world_to_index @ grid.index_to_world, np.eye(3), atol=1e-12)
    assert (grid.shape, grid.center) == ((5, 4), (4, 23))
    assert grid == eval(repr(grid)) == pickle.loads(pickle.dumps(grid))
    nearby = grid.replace(origin=(10, 20.0001))
    assert len({grid, nearby, grid.replace()}) == 2
    assert grid.matches(nearby)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: oclreg.Image(np.ones((4, 4), complex)), "not complex128"),
        (lambda: oclreg.Image(np.ones((0, 4))), r"shape is \(0, 4\)"),
        (lambda: oclreg.Image(np.ones(4)), "2 axes"),
        (lambda: oclreg.Image(np.ma.masked_less(noise((4, 4)), 50)), "lose its mask"),
        (lambda: oclreg.Image(oclreg.Image(np.ones((4, 4)))), "Image already"),
        (lambda: oclreg.resample(np.ones((4, 4)), grid=(5, 5)), "pass oclreg.Geometry"),
        (lambda: oclreg.Image(3.0), "2 axes"),
        (lambda: oclreg.Image(np.ones((4, 4)), dims=0), "not 0"),
        (lambda: oclreg.Image(np.ones((4, 4)), spacing=(1, 0)), "spacing"),
        (lambda: oclreg.Image(np.ones((4, 4)), oclreg.Geometry((5, 4))), "geometry is 5 x 4"),
        (lambda: oclreg.Image(np.ones((4, 4)), frame_spacing=2), "0 frame axes"),
        (lambda: oclreg.Geometry((4.5, 4)), "whole numbers"),
        (lambda: oclreg.Geometry((4, 4), direction=np.eye(3)), "2 x 2"),
        (lambda: oclreg.gaussian(np.ones((4, 4)), (1, 2, 3)), "sigma needs 1 or 2"),
        (lambda: oclreg.gaussian(np.ones((4, 4)), "1"), "sigma must be numbers"),
        (lambda: oclreg.gaussian(np.ones((4, 4)), 1, device="cuda"), "unknown device"),
        (lambda: oclreg.resample(np.ones((4, 4)), interpolation="cubic"), 'not one of "nearest"'),
    ],
)
def test_bad_arguments_name_their_cause(call, cause):
    with pytest.raises(oclreg.ArgumentError, match=cause):
        call()
