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

#define FOR_EACH_OF_GROUP(k, count) UNROLL for (int k = 0; k < CHANNEL_GROUP; ++k) if (k < (count))

INLINE void gatherPixelCorners(GLOBAL const uchar* pixels, int type, int channels, int channel, int count, int voxels,
                               Index first, const int* step, Real* corners) {
    UNROLL for (int corner = 0; corner < 1 << DIM; ++corner) {
        // One index plus offsets that all work items share takes the fewest instructions.
        const int shift = (corner >> 1 & 1) * step[1] + (corner >> 2) * step[2] + (corner & 1) * step[0];
        const Offset index = (Offset)(uint)(first * channels + channel) + (Offset)shift * channels;
        FOR_EACH_OF_GROUP(k, count)
            corners[(k << DIM) + corner] = gatherPixel(pixels, type, index + k);
    }
}

INLINE ulong realToDouble(Real value) {
    const ulong bits = as_uint(value), magnitude = bits & 0x7fffffff;
    const ulong bias = magnitude >= 0x7f800000 ? 0x700UL << 52 : 0x380UL << 52;
    return bits >> 31 << 63 | (magnitude < 0x00800000 ? 0 : (magnitude << 29) + bias);
}

INLINE void storePixel(GLOBAL uchar* pixels, int type, const Voxel at, int channels, int channel, Real value) {
    const Offset index = at.offset * channels + channel;
    const Real number = isnan(value) ? 0.0f : value;
    switch (type) {
    case PIXEL_UINT8: pixels[index] = convert_uchar_sat_rte(number); break;
    case PIXEL_INT8: ((GLOBAL char*)pixels)[index] = convert_char_sat_rte(number); break;
    case PIXEL_UINT16: ((GLOBAL ushort*)pixels)[index] = convert_ushort_sat_rte(number); break;
    case PIXEL_INT16: ((GLOBAL short*)pixels)[index] = convert_short_sat_rte(number); break;
    case PIXEL_INT32: ((GLOBAL int*)pixels)[index] = convert_int_sat_rte(number); break;
    case PIXEL_FLOAT64: ((GLOBAL ulong*)pixels)[index] = realToDouble(value); break;
    case PIXEL_FLOAT16: vstore_half_rte(value, index, (GLOBAL half*)pixels); break;
    case PIXEL_UINT32: ((GLOBAL uint*)pixels)[index] = convert_uint_sat_rte(number); break;
    case PIXEL_INT64: ((GLOBAL long*)pixels)[index] = convert_long_sat_rte(number); break;
    case PIXEL_UINT64: ((GLOBAL ulong*)pixels)[index] = convert_ulong_sat_rte(number); break;
    default: ((GLOBAL float*)pixels)[index] = value;
    }
}

INLINE void storePixels(GLOBAL uchar* pixels, int type, const Voxel at, int channels, int channel, int count,
                        const Real* values) {
    FOR_EACH_OF_GROUP(k, count)
        storePixel(pixels, type, at, channels, channel + k, values[k]);
}

INLINE Bits gatherWord(GLOBAL const uchar* pixels, int bytes, Index voxel, int words, int word) {
    const uint index = (uint)voxel * words + word;
    return bytes == 1 ? pixels[index]
                      : (bytes == 2 ? ((GLOBAL const ushort*)pixels)[index] : ((GLOBAL const uint*)pixels)[index]);
}

INLINE void storeWord(GLOBAL uchar* pixels, int bytes, const Voxel at, int words, int word, Bits value) {
    const Offset index = at.offset * words + word;
    if (bytes == 1)
        pixels[index] = (uchar)value;
    else if (bytes == 2)
        ((GLOBAL ushort*)pixels)[index] = (ushort)value;
    else
        ((GLOBAL uint*)pixels)[index] = value;
}

INLINE void copyPixel(GLOBAL const uchar* src, int bytes, int words, Index voxel, const Voxel at, GLOBAL uchar* dst) {
    for (int word = 0; word < words; ++word)
        storeWord(dst, bytes, at, words, word, gatherWord(src, bytes, voxel, words, word));
}
