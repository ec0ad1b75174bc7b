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

/// From 8- or 16-bit integers to words, and back to bytes. GCC 12 would convert bytes one lane at a time.
template <class T>
INLINE Index widened(Lanes<T> values) {
#ifdef __AVX512F__
    if constexpr (std::is_same_v<T, uint8_t>)
        return (Index)_mm512_maskz_cvtepu8_epi32(0xffff, (__m128i)values);
#elif defined(__AVX2__)
    if constexpr (std::is_same_v<T, uint8_t>)
        return (Index)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)values));
#endif
    return __builtin_convertvector(values, Index);
}

INLINE Lanes<uchar> lowBytes(Bits words) {
#ifdef __AVX512F__
    return (Lanes<uchar>)_mm512_maskz_cvtepi32_epi8(0xffff, (__m512i)words);
#elif defined(__AVX2__)
    const __m256i bytes = _mm256_shuffle_epi8((__m256i)words, _mm256_set1_epi32(0x0c080400));
    return (Lanes<uchar>)_mm_cvtsi128_si64(
        _mm_unpacklo_epi32(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1)));
#else
    return __builtin_convertvector(words, Lanes<uchar>);
#endif
}

template <class T>
INLINE Real toRealFrom(Lanes<T> values) {
    if constexpr (sizeof(T) < 4)
        return toReal(widened<T>(values));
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

#define FOR_EACH_OF_GROUP(k, count) UNROLL for (int k = 0; k < CHANNEL_GROUP; ++k) if (k < (count))

INLINE int cornerShift(const int* step, int corner) {
    return (corner & 1) * step[0] + (corner >> 1 & 1) * step[1] + (corner >> 2) * step[2];
}

/// For 8- and 16-bit pixels of up to four channels: one 64-bit load fetches a whole pixel, or two small ones.
INLINE void gatherShortCorners(const uchar* pixels, int type, int channels, Index first, const int* step,
                               Real* corners) {
    const int bytes = type < PIXEL_UINT16 ? 1 : 2, pixel = bytes * channels, spare = 32 - 8 * bytes;
    const int mask = type == PIXEL_INT8 || type == PIXEL_INT16 ? -1 : (1 << 8 * bytes) - 1;
    int index[LANES];
    spill(first * pixel, index);
    Real words[2];
    UNROLL for (int corner = 0; corner < 1 << DIM; ++corner) {
        const bool fetched = (corner & 1) && pixel <= 4;
        if (!fetched)
            gatherPair(pixels + cornerShift(step, corner) * pixel, index, &words[0], &words[1]);
        FOR_EACH_OF_GROUP(k, channels) {
            const int byte = (fetched ? step[0] * pixel : 0) + k * bytes;
            const Bits top = asBits(pixel <= 2 || byte < 4 ? words[0] : words[1]) << (spare - 8 * (byte & 3));
            corners[(k << DIM) + corner] = toReal(asIndex(top) >> spare & mask);
        }
    }
}

OUTLINED void gatherOtherCorners(const uchar* pixels, int type, int channels, int channel, int count, Index first,
                                 const int* step, Real* corners) {
    NO_UNROLL for (int corner = 0; corner < 1 << DIM; ++corner) {
        const Index index = (first + cornerShift(step, corner)) * channels + channel;
        Real values[CHANNEL_GROUP];
        if (type == PIXEL_FLOAT32 && count == 4)
            gatherRun((const float*)pixels, index, 4, values);
        else if (type == PIXEL_FLOAT32 && count == 3)
            gatherRun((const float*)pixels, index, 3, values);
        else if (type == PIXEL_FLOAT32 && count == 2)
            gatherRun((const float*)pixels, index, 2, values);
        else
            NO_UNROLL for (int k = 0; k < count; ++k) values[k] = gatherPixel(pixels, type, index + k);
        FOR_EACH_OF_GROUP(k, count)
            corners[(k << DIM) + corner] = values[k];
    }
}

/// As gatherCorners(), for `count` channels of interleaved pixels from `channel` on, one after the other.
INLINE void gatherPixelCorners(const uchar* pixels, int type, int channels, int channel, int count, int voxels,
                               Index first, const int* step, Real* corners) {
    // Eight bytes from the last corner must lie within the image, and their place must fit an int.
    const bool isShort = type <= PIXEL_INT16 && channels <= CHANNEL_GROUP && voxels <= INT32_MAX / 2 / channels;
    if (type == PIXEL_FLOAT32 && channels == 1)
        gatherCornersInPairs((const float*)pixels, first, step, corners);
    else if (isShort && !anyLane(first > voxels - 8 - cornerShift(step, (1 << DIM) - 1)))
        gatherShortCorners(pixels, type, channels, first, step, corners);
    else {
        // Only copies are handed out, so that `corners` and `step` can stay in registers.
        Real found[CHANNEL_GROUP << DIM];
        const int steps[] = {step[0], step[1], step[2]};
        gatherOtherCorners(pixels, type, channels, channel, count, first, steps, found);
        FOR_EACH_OF_GROUP(k, count)
            UNROLL for (int corner = 0; corner < 1 << DIM; ++corner) corners[(k << DIM) + corner] =
                found[(k << DIM) + corner];
    }
}

template <class T>
INLINE void storeChannel(T* pixels, const Voxel& at, int channels, int channel, Lanes<T> values) {
    if (channels == 1)
        return store(pixels, at, values);
    T* to = pixels + at.offset * channels + channel;
    if (at.count == LANES) {
        FOR_EACH_LANE(lane)
            to[lane * channels] = values[lane];
        return;
    }
    for (int lane = 0; lane < at.count; ++lane)
        to[lane * channels] = values[lane];
}

/// The low three bytes of each lane, one after the other.
INLINE void storeTriples(uchar* to, Bits words) {
#ifdef __AVX2__
    const __m128i pack = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    const Index order = laneNumbers() + laneNumbers() / 3;
#ifdef __AVX512F__
    const __m512i packed = _mm512_shuffle_epi8((__m512i)words, _mm512_maskz_broadcast_i32x4(0xffff, pack));
    _mm512_mask_storeu_epi32(to, 0xfff, _mm512_maskz_permutexvar_epi32(0xffff, (__m512i)order, packed));
#else
    const __m256i packed = _mm256_shuffle_epi8((__m256i)words, _mm256_broadcastsi128_si256(pack));
    const __m256i joined = _mm256_permutevar8x32_epi32(packed, (__m256i)order);
    memcpy(to, &joined, 3 * LANES);
#endif
#else
    FOR_EACH_LANE(lane) {
        const uint word = words[lane];
        memcpy(to + 3 * lane, &word, 3);
    }
#endif
}

/// Pixels of three bytes, from the eight bytes that end with each. So no voxel may be one of the first two.
INLINE Bits gatherTriples(const uchar* pixels, Index voxel) {
    int first[LANES];
    spill(voxel * 3 - 5, first);
    Real before, last;
    gatherPair(pixels, first, &before, &last);
    return asBits(last) >> 8;
}

/// The bits of pixels as they are: a pixel is `words` words of 1, 2 or 4 `bytes`.
INLINE Bits gatherWord(const uchar* pixels, int bytes, Index voxel, int words, int word) {
    int index[LANES];
    spill(asIndex(asBits(voxel) * (uint)words + (uint)word), index);
    const auto read = [&](auto* typed) {
        Bits values{};
        FOR_EACH_LANE(lane)
            values[lane] = typed[(uint)index[lane]];
        return values;
    };
    return bytes == 1 ? read(pixels) : (bytes == 2 ? read((const uint16_t*)pixels) : read((const uint*)pixels));
}

INLINE void storeWord(uchar* pixels, int bytes, const Voxel& at, int words, int word, Bits value) {
    if (bytes == 1)
        storeChannel(pixels, at, words, word, lowBytes(value));
    else if (bytes == 2)
        storeChannel((uint16_t*)pixels, at, words, word, __builtin_convertvector(value, Lanes<uint16_t>));
    else
        storeChannel((uint*)pixels, at, words, word, value);
}

/// Copies the whole pixel `voxel` of `src` to `at` in `dst`.
INLINE void copyPixel(const uchar* src, int bytes, int words, Index voxel, const Voxel& at, uchar* dst) {
    if (words == 1)
        return storeWord(dst, bytes, at, 1, 0, gatherWord(src, bytes, voxel, 1, 0));
    if (bytes * words == 3 && at.count == LANES && !anyLane(voxel < 2))
        return storeTriples(dst + at.offset * 3, gatherTriples(src, voxel));
    int index[LANES];
    spill(voxel, index);
    const auto copy = [&](size_t size) {
        for (int lane = 0; lane < at.count; ++lane)
            memcpy(dst + (at.offset + lane) * size, src + index[lane] * size, size);
    };
    // A constant size makes each copy one or two moves.
    switch (bytes * words) {
    case 3: return copy(3);
    case 4: return copy(4);
    case 6: return copy(6);
    case 8: return copy(8);
    case 12: return copy(12);
    default: return copy((size_t)bytes * words);
    }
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

/// As storePixel(), for `count` channels from `channel` on.
INLINE void storePixels(uchar* pixels, int type, const Voxel& at, int channels, int channel, int count,
                        const Real* values) {
    if (type > PIXEL_INT8 || channels < 3 || channels > 4 || at.count < LANES) {
        NO_UNROLL for (int k = 0; k < count; ++k) storePixel(pixels, type, at, channels, channel + k, values[k]);
        return;
    }
    Bits packed{};
    FOR_EACH_OF_GROUP(k, count)
        packed |= (toShortInteger(values[k], type) & 0xffU) << 8 * k;
    if (channels == 4)
        memcpy(pixels + at.offset * 4, &packed, sizeof packed);
    else
        storeTriples(pixels + at.offset * 3, packed);
}
