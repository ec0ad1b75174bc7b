// Pixels of any type to and from Real on the CPU. The type is a run-time switch that all lanes share.
#pragma once

/// IEEE half precision, by its bits.
INLINE Real halfToReal(Bits half) {
    const Bits magnitude = (half & 0x7fffU) << 13;
    // Subnormal halves are multiples of 2^-24.
    const Real finite =
        magnitude < 0x00800000U ? toReal(asIndex(half & 0x3ffU)) * 0x1p-24f : asReal(magnitude + 0x38000000U);
    const Real value = magnitude >= 0x0f800000U ? asReal(magnitude | 0x7f800000U) : finite;
    return asReal(asBits(value) | (half & 0x8000U) << 16);
}

template <class T>
INLINE Real toRealFrom(Lanes<T> values) {
    if constexpr (sizeof(T) < 4)
        return toReal(__builtin_convertvector(values, Index));
    else
        return __builtin_convertvector(values, Real);
}

/// Calls read(typed pointer), which returns lanes of that type, and converts them.
template <class Read>
INLINE Real readPixels(const uchar* pixels, int type, Read read) {
    switch (type) {
    case PIXEL_UINT8: return toRealFrom<uint8_t>(read(pixels));
    case PIXEL_INT8: return toRealFrom<int8_t>(read((const int8_t*)pixels));
    case PIXEL_UINT16: return toRealFrom<uint16_t>(read((const uint16_t*)pixels));
    case PIXEL_INT16: return toRealFrom<int16_t>(read((const int16_t*)pixels));
    case PIXEL_INT32: return toRealFrom<int32_t>(read((const int32_t*)pixels));
    case PIXEL_FLOAT64: return toRealFrom<double>(read((const double*)pixels));
    case PIXEL_FLOAT16: return halfToReal(__builtin_convertvector(read((const uint16_t*)pixels), Bits));
    case PIXEL_UINT32: return toRealFrom<uint32_t>(read((const uint32_t*)pixels));
    case PIXEL_INT64: return toRealFrom<int64_t>(read((const int64_t*)pixels));
    case PIXEL_UINT64: return toRealFrom<uint64_t>(read((const uint64_t*)pixels));
    default: return read((const float*)pixels);
    }
}

/// The values at `index`, which counts values and not bytes.
INLINE Real gatherPixel(const uchar* pixels, int type, Index index) {
    return readPixels(pixels, type, [&](auto* typed) { return gather(typed, index); });
}

/// One channel of the interleaved pixels at a voxel.
INLINE Real loadPixel(const uchar* pixels, int type, const Voxel& at, int channels, int channel) {
    return readPixels(pixels, type, [&](auto* typed) {
        return channels == 1 ? load(typed, at)
                             : gather(typed + at.offset * channels + channel, (at.x - at.first) * channels);
    });
}
