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

OUTLINED void gatherCornersOneByOne(const uchar* pixels, int type, int channels, int channel, Index first,
                                    const int* step, Real* corners) {
    for (int corner = 0; corner < 1 << DIM; ++corner) {
        const int shift = (corner & 1) * step[0] + (corner >> 1 & 1) * step[1] + (corner >> 2) * step[2];
        corners[corner] = gatherPixel(pixels, type, (first + shift) * channels + channel);
    }
}

/// As gatherCorners(), for one channel of interleaved pixels. `count`, `first` and `step` are in voxels.
INLINE void gatherPixelCorners(const uchar* pixels, int type, int channels, int channel, int count, Index first,
                               const int* step, Real* corners) {
    if (type == PIXEL_FLOAT32 && channels == 1)
        gatherCorners((const float*)pixels, count, first, step, corners);
    else
        gatherCornersOneByOne(pixels, type, channels, channel, first, step, corners);
}

template <class T>
INLINE void storeChannel(T* pixels, const Voxel& at, int channels, int channel, Lanes<T> values) {
    if (channels == 1)
        return store(pixels, at, values);
    T* to = pixels + at.offset * channels + channel;
    for (int lane = 0; lane < at.count; ++lane)
        to[lane * channels] = values[lane];
}

/// The bits of pixels as they are: a pixel is `words` words of 1, 2 or 4 `bytes`.
INLINE Bits gatherWord(const uchar* pixels, int bytes, Index voxel, int words, int word) {
    const Bits index = asBits(voxel) * (uint)words + (uint)word;
    const auto read = [&](auto* typed) {
        Bits values{};
        FOR_EACH_LANE(lane)
            values[lane] = typed[index[lane]];
        return values;
    };
    return bytes == 1 ? read(pixels) : (bytes == 2 ? read((const uint16_t*)pixels) : read((const uint*)pixels));
}

INLINE void storeWord(uchar* pixels, int bytes, const Voxel& at, int words, int word, Bits value) {
    if (bytes == 1)
        storeChannel(pixels, at, words, word, __builtin_convertvector(value, Lanes<uchar>));
    else if (bytes == 2)
        storeChannel((uint16_t*)pixels, at, words, word, __builtin_convertvector(value, Lanes<uint16_t>));
    else
        storeChannel((uint*)pixels, at, words, word, value);
}

/// Rounds to the nearest half, ties to even.
INLINE Bits realToHalf(Real value) {
    const Bits magnitude = asBits(fabs(value));
    const Bits normal = (magnitude - 0x38000000U + 0xfffU + (magnitude >> 13 & 1U)) >> 13;
    const Bits subnormal = asBits(toIndex(rint(fmin(fabs(value), 1.0f) * 0x1p24f)));
    const Bits special = magnitude > 0x7f800000U ? Bits{} + 0x7e00U : Bits{} + 0x7c00U;
    const Bits half = magnitude >= 0x47800000U ? special : (magnitude < 0x38800000U ? subnormal : normal);
    return half | (asBits(value) >> 16 & 0x8000U);
}

/// Rounds and saturates to an integer type whose values lie in [low, end). NaN gives 0.
template <class T>
INLINE Lanes<T> toWideInteger(Real value, float low, float end) {
    const Real whole = value == value ? fmax(rint(value), low) : 0.0f;
    const Lanes<T> fitting = __builtin_convertvector(whole < end ? whole : 0.0f, Lanes<T>);
    const T largest = (T)(~uint64_t{0} >> (64 - 8 * sizeof(T) + (low < 0)));
    return fitting | (__builtin_convertvector(whole >= end, Lanes<T>) & largest);
}

OUTLINED void storeRarePixel(uchar* pixels, int type, const Voxel at, int channels, int channel, Real value) {
    const auto put = [&](auto* typed, auto lanes) { storeChannel(typed, at, channels, channel, lanes); };
    switch (type) {
    case PIXEL_INT32: return put((int32_t*)pixels, toWideInteger<int32_t>(value, -0x1p31f, 0x1p31f));
    case PIXEL_UINT32: return put((uint32_t*)pixels, toWideInteger<uint32_t>(value, 0, 0x1p32f));
    case PIXEL_INT64: return put((int64_t*)pixels, toWideInteger<int64_t>(value, -0x1p63f, 0x1p63f));
    case PIXEL_UINT64: return put((uint64_t*)pixels, toWideInteger<uint64_t>(value, 0, 0x1p64f));
    case PIXEL_FLOAT16: return storeWord(pixels, 2, at, channels, channel, realToHalf(value));
    default: return put((double*)pixels, __builtin_convertvector(value, Lanes<double>));
    }
}

/// Rounds and saturates to one of the 8- and 16-bit integer types. NaN gives 0.
INLINE Bits toShortInteger(Real value, int type) {
    static constexpr float low[] = {0, -128, 0, -32768}, high[] = {255, 127, 65535, 32767};
    return asBits(toIndex(rint(clamp(value == value ? value : 0.0f, low[type], high[type]))));
}

/// Writes one channel of the interleaved pixels at a voxel. Integers round, ties to even, and saturate; NaN gives 0.
INLINE void storePixel(uchar* pixels, int type, const Voxel& at, int channels, int channel, Real value) {
    if (type == PIXEL_FLOAT32)
        storeChannel((float*)pixels, at, channels, channel, value);
    else if (type <= PIXEL_INT16)
        storeWord(pixels, type < PIXEL_UINT16 ? 1 : 2, at, channels, channel, toShortInteger(value, type));
    else
        storeRarePixel(pixels, type, at, channels, channel, value);
}
