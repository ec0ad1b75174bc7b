"""Dask, on separate worker processes of this machine."""

import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import oclreg
import phantoms as ph
import pytest
from oclreg import Transform
from users import needs_opencl, noise, pair

distributed, zarr = pytest.importorskip("distributed"), pytest.importorskip("zarr")
cluster = pytest.importorskip("oclreg.cluster")

WORKERS, WORKER_BYTES, PATIENCE = 2, 256 * 2**20, 200
pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def client():
    where = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 100}
    with (
        distributed.LocalCluster(
            n_workers=WORKERS, threads_per_worker=1, memory_limit=WORKER_BYTES, **where
        ) as workers,
        distributed.Client(workers, set_as_default=False) as connection,
    ):
        yield connection


def with_a_worker_killed(client, has_begun, work):
    """Runs `work`, and kills one of the cluster's workers once it has begun."""
    client.wait_for_workers(WORKERS)
    victim = min(client.run(os.getpid).values())
    ended, killed = threading.Event(), []

    def kill():
        while not ended.is_set() and not has_begun():
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        killed.append(not ended.is_set())

    killer = threading.Thread(target=kill)
    killer.start()
    try:
        result = work()
    finally:
        ended.set()
        killer.join()
    assert killed == [True]
    client.wait_for_workers(WORKERS)
    return result


def bent(grid, size=3, turn=0.2):
    nodes = oclreg.Geometry(
        [6] * grid.dims, np.multiply(grid.size, grid.spacing) / 2.5, -0.4 * np.multiply(grid.size, grid.spacing)
    )
    spline = Transform.bspline(oclreg.Image((noise((*nodes.shape, grid.dims)) / 50 - 1) * size, nodes))
    return Transform.compose(
        [spline, Transform.euler([turn, turn / 2, -turn / 2][: 2 * grid.dims - 3], center=grid.center)]
    )


def stored(array, chunks):
    store = zarr.open(
        str(Path("source.zarr").absolute()), mode="w", shape=array.shape, chunks=chunks, dtype=array.dtype
    )
    store[...] = array
    return store


class Watched:
    """An array that notes how much each read takes."""

    def __init__(self, array):
        self.array, self.shape, self.dtype, self.reads = array, array.shape, array.dtype, []

    def __getitem__(self, ranges):
        self.reads.append(self.array[ranges].size)
        return self.array[ranges]


@pytest.mark.parametrize("border", ["cutoff", "mirror", "wrap"])
@pytest.mark.parametrize("interpolation", ["nearest", "linear", "bspline", "label"])
def test_blocks_equal_the_whole_and_read_little(interpolation, border):
    source = Watched(noise((300, 400)))
    grid = oclreg.Geometry((400, 300))
    options = {"interpolation": interpolation, "border": border, "outside": -1}
    blocks = cluster.warp(source, bent(grid, 20), chunks=(47, 50), **options).compute(scheduler="synchronous")
    whole = oclreg.resample(source.array, bent(grid, 20), **options)
    np.testing.assert_allclose(blocks, whole, rtol=0, atol=2e-4 if interpolation == "bspline" else 0)
    assert np.median(source.reads) < (0.1 if interpolation == "bspline" else 0.05) * source.array.size


@pytest.mark.parametrize("device", ["cpu", pytest.param("opencl", marks=needs_opencl)])
def test_frames_channels_and_a_coarse_grid_within_the_memory(device):
    geometry = oclreg.Geometry((400, 300), 0.5, (-3, 7))
    image = oclreg.Image(noise((2, 300, 400, 3), ">u2"), geometry)
    source, grid = Watched(image.array.astype(">u2")), geometry.replace(size=(41, 31), spacing=5)
    field = Transform.field(oclreg.to_field(bent(geometry), grid))
    blocks = cluster.warp(source, field, geometry, grid, memory=100_000, dtype="float32", device=device)
    whole = oclreg.resample(image, field, grid, dtype="float32", device=device)
    np.testing.assert_array_equal(blocks.compute(scheduler="synchronous"), whole)
    assert max(source.reads) * 2 < 100_000


@pytest.mark.parametrize("shape", [(30, 40, 3), (30, 40, 1), (2, 30, 40, 4)])
def test_a_short_last_axis_holds_channels(shape):
    array, shift = noise(shape), Transform.translation((1.5, -2))
    blocks = cluster.warp(array, shift, chunks=16).compute(scheduler="synchronous")
    np.testing.assert_array_equal(blocks, oclreg.resample(oclreg.Image(array, dims=2), shift).array.reshape(shape))


def test_workers_find_a_relative_source_or_say_so(client):
    """The workers were started in another folder."""
    array = noise((20, 30, 40))
    zarr.save_group("source.zarr", level=array)
    warped = cluster.warp(zarr.open("source.zarr")["level"], Transform(), chunks=16)
    np.testing.assert_array_equal(client.compute(warped).result(PATIENCE), array)
    warped = cluster.warp(zarr.open("source.zarr")["level"], Transform())
    os.rename("source.zarr", "unseen.zarr")
    with pytest.raises(oclreg.FileError, match="does not see"):
        client.compute(warped).result(PATIENCE)


def test_bad_arguments_are_refused_before_any_work():
    with pytest.raises(oclreg.ArgumentError, match="its geometry has"):
        cluster.warp(noise((5, 6)), Transform(), oclreg.Geometry((5, 6)))
    with pytest.raises(oclreg.ArgumentError, match="not one of"):
        cluster.warp(noise((5, 6)), Transform(), interpolation="cubic")
    with pytest.raises(oclreg.ArgumentError, match="a name that a folder can have"):
        cluster.register_cohort(None, {"../a": ("a.nii", "b.nii")}, "out")
    with pytest.raises(oclreg.ArgumentError, match="an input of 'second'"):
        cluster.register_cohort(None, {"first": ("a.nii", "b.nii"), "second": ("a.nii", "out/first/warped.nii")}, "out")
    with pytest.raises(oclreg.ArgumentError, match="must be a dict"):
        cluster.register_cohort(None, [("a.nii", "b.nii")], "out")


def test_a_cohort_equals_single_runs_though_a_worker_dies(client):
    pairs = {"missing": ("nothing.nii", "0-moving.nii")}
    for seed in range(8):
        pairs[f"case {seed}"] = f"{seed}-fixed.nii", f"{seed}-moving.nii"
        for path, image in zip(pairs[f"case {seed}"], pair(seed=seed), strict=False):
            oclreg.write(path, image)
    pairs["blank cell"] = "0-fixed.nii", None
    pairs["in memory"] = pair(seed=9)[:2]
    outcomes = with_a_worker_killed(
        client,
        lambda: any(Path("out").glob("*/report.json")),
        lambda: cluster.register_cohort(client, pairs, "out", device=lambda name: "cpu", smoothness=2),
    )
    assert list(outcomes) == list(pairs)
    failed = outcomes.pop("missing")
    assert failed.verdict == "error" and "nothing.nii" in failed.reason
    assert outcomes.pop("blank cell").verdict == "error"
    for name, outcome in outcomes.items():
        assert outcome.verdict == "success"
        oclreg.register(*pairs[name], smoothness=2, device="cpu").save("single")
        for file in ("linear.tfm", "field.nii"):
            assert (outcome.folder / file).read_bytes() == Path("single", file).read_bytes()


def test_a_warp_equals_the_whole_though_a_worker_dies(client):
    array = ph.texture((60, 70, 80))
    transform = bent(oclreg.Geometry((80, 70, 60)))
    storing = cluster.warp(stored(array, (32, 32, 32)), transform, chunks=(10, 24, 27)).to_zarr(
        os.path.abspath("out.zarr"), compute=False
    )
    with_a_worker_killed(
        client, lambda: any(Path("out.zarr").glob("**/1")), lambda: client.compute(storing).result(PATIENCE)
    )
    np.testing.assert_array_equal(zarr.open("out.zarr", mode="r")[...], oclreg.resample(array, transform))


def test_a_volume_four_times_the_workers_memory_is_warped(client):
    """Linear interpolation of a ramp gives the ramp at the mapped point."""
    shape, chunks, slopes = (512, 512, 1024), (32, 64, 64), np.array([10, 20, 30])
    quickly = zarr.codecs.BloscCodec(cname="lz4", shuffle="shuffle")
    source, result = (
        zarr.create_array(os.path.abspath(name), shape=shape, chunks=blocks, dtype=dtype, compressors=quickly)
        for name, blocks, dtype in [("source.zarr", chunks, "float64"), ("out.zarr", (128, 128, 128), "uint16")]
    )
    assert source.nbytes >= 4 * WORKERS * WORKER_BYTES
    slab = np.tensordot(slopes[::-1], np.indices((chunks[0], *shape[1:]), np.uint16), 1)
    for z in range(0, shape[0], chunks[0]):
        source[z : z + chunks[0]] = slab + float(slopes[2] * z)
    transform = bent(oclreg.Geometry(shape[::-1]), 10, turn=0.05)

    workers = client.run(os.getpid)
    warped = cluster.warp(source, transform, chunks=128, outside=1, dtype="uint16", memory=48 * 2**20, device="cpu")
    client.compute(warped.store(result, lock=False, compute=False)).result(timeout=PATIENCE)
    assert client.run(os.getpid) == workers

    voxels = np.random.default_rng(0).integers(0, shape[::-1], (2000, 3))
    mapped, values = transform.map(voxels), result.vindex[tuple(voxels.T[::-1])]
    depth = np.minimum(mapped, np.subtract(shape[::-1], 1) - mapped).min(axis=1)
    assert np.mean(depth > 0) > 0.5
    np.testing.assert_allclose(values[depth > 0], mapped[depth > 0] @ slopes, rtol=0, atol=0.52)
    assert (values[depth < -0.51] == 1).all()
