"""PNG files, against the filters as the standard defines them."""

import struct
import zlib
from pathlib import Path

import numpy as np
import oclreg
import pytest


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def filtered(pixels, codes):
    rows = pixels.astype(pixels.dtype.newbyteorder(">")).view(np.uint8).astype(int)
    padded = np.pad(rows, [(1, 0), (1, 0), (0, 0)])
    left, up, corner = neighbours = np.stack([padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]])
    paeth = np.choose(np.abs(left + up - corner - neighbours).argmin(axis=0), neighbours)
    differences = (rows - np.stack([0 * left, left, up, (left + up) // 2, paeth])).astype(np.uint8)
    return b"".join(bytes([code]) + differences[code % 5, y].tobytes() for y, code in enumerate(codes))


def save(pixels, stream):
    """The stream is cut into chunks of 50 bytes, after an empty one."""
    height, width, channels = pixels.shape
    header = struct.pack(">IIBBxxx", width, height, 8 * pixels.itemsize, [0, 4, 2, 6][channels - 1])
    parts = [b"", *(stream[at : at + 50] for at in range(0, len(stream), 50))]
    chunks = [(b"IHDR", header), (b"tEXt", b"Title\0IDAT"), *((b"IDAT", part) for part in parts), (b"IEND", b"")]
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks))
    return "a.png"


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_filter_is_undone(dtype, channels):
    rng = np.random.default_rng(channels)
    for width in (1, 7, 33):
        for first in range(5):
            # Few values make ties between the neighbours.
            values = rng.choice([0, 1, 2, 3, 127, 128, 254, 255], (20, width, channels, 2)) @ [1, 256]
            pixels = values.astype(dtype)
            path = save(pixels, zlib.compress(filtered(pixels, (first + np.arange(20)) % 5)))
            np.testing.assert_array_equal(oclreg.read(path).array.reshape(pixels.shape), pixels, strict=True)


def test_faults_are_named_and_surplus_rows_are_ignored():
    pixels = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)
    rows = filtered(pixels, [4] * 6)
    np.testing.assert_array_equal(oclreg.read(save(pixels, zlib.compress(rows + rows))).array, pixels)
    with pytest.raises(oclreg.FileError, match="Not enough image data"):
        oclreg.read(save(pixels, zlib.compress(rows[:-1])))
    with pytest.raises(oclreg.FileError, match="filter value"):
        oclreg.read(save(pixels, zlib.compress(filtered(pixels, [5] * 6))))
    content = bytearray(Path(save(pixels, zlib.compress(rows))).read_bytes())
    content[content.rindex(b"IDAT") - 5] ^= 1
    Path("a.png").write_bytes(content)
    with pytest.raises(oclreg.FileError, match="CRC error"):
        oclreg.read("a.png")
