"""Writes DICOM files from the standard alone, so that no reader has a hand in them."""

import struct

import numpy as np

IMPLICIT, EXPLICIT, BIG_ENDIAN = "1.2.840.10008.1.2", "1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2"
CT, ENHANCED_CT, MR, SECONDARY_CAPTURE = ("1.2.840.10008.5.1.4.1.1." + end for end in ("2", "2.1", "4", "7"))


def encode(elements, syntax):
    """`elements` maps a tag, such as 0x00280010, to its VR and value."""
    order = ">" if syntax == BIG_ENDIAN else "<"
    out = b""
    for tag, (vr, value) in sorted(elements.items()):
        if vr == "SQ":
            items = [encode(item, syntax) for item in value]
            data = b"".join(struct.pack(order + "HHI", 0xFFFE, 0xE000, len(item)) + item for item in items)
        elif vr in ("US", "UL", "OW"):
            data = np.asarray(value).astype(order + ("u4" if vr == "UL" else "u2")).tobytes()
        else:
            data = "\\".join(f"{v:.9g}" if vr == "DS" else str(v) for v in np.ravel(value)).encode()
            data += (b"\0" if vr == "UI" else b" ") * (len(data) % 2)
        size = struct.pack(order + ("I" if syntax == IMPLICIT else "xxI" if vr in ("OW", "SQ") else "H"), len(data))
        out += struct.pack(order + "HH", tag >> 16, tag & 0xFFFF) + (vr.encode() * (syntax != IMPLICIT)) + size + data
    return out


def ct_image(pixels, elements, syntax=EXPLICIT, sop_class=CT):
    """A file of signed 16-bit pixels."""
    common = {
        0x00080016: ("UI", sop_class),
        0x00080018: ("UI", "2.25.1"),
        0x00080060: ("CS", "CT"),
        0x0020000E: ("UI", "2.25.2"),
        0x00280002: ("US", 1),
        0x00280004: ("CS", "MONOCHROME2"),
        0x00280010: ("US", pixels.shape[-2]),
        0x00280011: ("US", pixels.shape[-1]),
        0x00280100: ("US", 16),
        0x00280101: ("US", 16),
        0x00280102: ("US", 15),
        0x00280103: ("US", 1),
        0x7FE00010: ("OW", pixels),
    }
    meta = encode({0x00020002: ("UI", sop_class), 0x00020010: ("UI", syntax)}, EXPLICIT)
    meta = encode({0x00020000: ("UL", len(meta))}, EXPLICIT) + meta
    return bytes(128) + b"DICM" + meta + encode(common | elements, syntax)
