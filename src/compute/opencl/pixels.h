// Pixels of any type to and from Real on OpenCL. Pass the type as a VARIANT, and the switch folds away.
#pragma once

/// A double by its bits, since a device need not have the type.
INLINE Real doubleToReal(ulong bits) {
    const int exponent = (int)(bits >> 52 & 0x7ff);
    const ulong fraction = bits & 0xfffffffffffffUL;
    const float special = fraction ? NAN : INFINITY;
    const float magnitude = exponent == 0x7ff ? special : ldexp(convert_float(fraction | 1UL << 52), exponent - 1075);
    return bits >> 63 ? -magnitude : magnitude;
}

INLINE Real gatherPixel(GLOBAL const uchar* pixels, int type, Offset index) {
    switch (type) {
    case PIXEL_UINT8: return pixels[index];
    case PIXEL_INT8: return ((GLOBAL const char*)pixels)[index];
    case PIXEL_UINT16: return ((GLOBAL const ushort*)pixels)[index];
    case PIXEL_INT16: return ((GLOBAL const short*)pixels)[index];
    case PIXEL_INT32: return ((GLOBAL const int*)pixels)[index];
    case PIXEL_FLOAT64: return doubleToReal(((GLOBAL const ulong*)pixels)[index]);
    case PIXEL_FLOAT16: return vload_half(index, (GLOBAL const half*)pixels);
    case PIXEL_UINT32: return ((GLOBAL const uint*)pixels)[index];
    case PIXEL_INT64: return ((GLOBAL const long*)pixels)[index];
    case PIXEL_UINT64: return ((GLOBAL const ulong*)pixels)[index];
    default: return ((GLOBAL const float*)pixels)[index];
    }
}

INLINE Real loadPixel(GLOBAL const uchar* pixels, int type, const Voxel at, int channels, int channel) {
    return gatherPixel(pixels, type, at.offset * channels + channel);
}
