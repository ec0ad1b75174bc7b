// Loads, stores and gathers of lanes on the CPU. None touches a byte outside its buffer.
#pragma once

template <class T>
INLINE Lanes<T> loadLanes(const T* from, int count) {
    Lanes<T> lanes{};
#ifdef __AVX512F__
    if constexpr (sizeof(T) == 4)
        return (Lanes<T>)_mm512_maskz_loadu_epi32((__mmask16)((1U << count) - 1), from);
#endif
    if (count == LANES) {
        memcpy(&lanes, from, sizeof lanes);
        return lanes;
    }
    T some[LANES] = {};
    for (int lane = 0; lane < count; ++lane)
        some[lane] = from[lane];
    memcpy(&lanes, some, sizeof lanes);
    return lanes;
}

template <class T>
INLINE void storeLanes(T* to, int count, Lanes<T> lanes) {
#ifdef __AVX512F__
    if constexpr (sizeof(T) == 4)
        return _mm512_mask_storeu_epi32(to, (__mmask16)((1U << count) - 1), (__m512i)lanes);
    if constexpr (sizeof(T) == 2)
        return _mm256_mask_storeu_epi16(to, (__mmask16)((1U << count) - 1), (__m256i)lanes);
    if constexpr (sizeof(T) == 1)
        return _mm_mask_storeu_epi8(to, (__mmask16)((1U << count) - 1), (__m128i)lanes);
#endif
    if (count == LANES)
        memcpy(to, &lanes, sizeof lanes);
    else
        memcpy(to, &lanes, count * sizeof(T));
}

/// Kernels walk a dozen planes at once in short rows, which the processor's own prefetcher follows poorly.
INLINE void prefetchAhead(const void* place) {
    __builtin_prefetch((const char*)place + 1024);
}

template <class T>
INLINE Lanes<T> load(const T* plane, const Voxel& at) {
    prefetchAhead(plane + at.offset);
    return loadLanes(plane + at.offset, at.count);
}

template <class T>
INLINE void store(T* plane, const Voxel& at, Lanes<T> value) {
    prefetchAhead(plane + at.offset);
    storeLanes(plane + at.offset, at.count, value);
}

/// Reloading lanes from memory beats extracting them.
INLINE void spill(Index lanes, int (&values)[LANES]) {
    memcpy(values, &lanes, sizeof values);
    asm("" : "+m"(values));
}

template <class T>
INLINE Lanes<T> gather(const T* from, Index index) {
    Lanes<T> lanes{};
    FOR_EACH_LANE(lane)
        lanes[lane] = from[index[lane]];
    return lanes;
}

/// The value (dx, dy, dz) voxels away, with the edge repeated.
INLINE Real loadNear(const float* plane, const Grid& grid, const Voxel& at, int dx, int dy, int dz) {
    const int y = clamp(at.y + dy, 0, grid.size[1] - 1);
    const int z = clamp(at.z + dz, 0, grid.size[2] - 1);
    const float* row = plane + ((Offset)z * grid.size[1] + y) * grid.size[0];
    if (dz > 0)
        prefetchAhead(row + at.first);
    if (dx == 0 || (at.first + dx >= 0 && at.first + dx + at.count <= grid.size[0]))
        return loadLanes(row + at.first + dx, at.count);
    const Index x = clamp(at.x + dx, 0, grid.size[0] - 1);
#ifdef __AVX512F__
    const int start = clamp(at.first + dx, 0, grid.size[0] - 1);
    const Real run = loadLanes(row + start, min(LANES, grid.size[0] - start));
    return _mm512_maskz_permutexvar_ps(0xffff, (__m512i)(x - start), run);
#else
    return gather(row, x);
#endif
}

/// from[index] and from[index + 1], by one 64-bit load for each lane: on Zen, faster than gather instructions.
/// With bytes for `from`, they are the eight from that byte on.
template <class T>
INLINE void gatherPair(const T* from, const int* index, Real* left, Real* right) {
#ifdef __AVX2__
    const auto two = [&](int lane) {
        const __m128 low = _mm_castsi128_ps(_mm_loadl_epi64((const __m128i*)(from + index[lane])));
        return _mm_loadh_pi(low, (const __m64*)(from + index[lane + 1]));
    };
    const auto four = [&](int lane) {
        return _mm256_insertf128_ps(_mm256_castps128_ps256(two(lane)), two(lane + 4), 1);
    };
#ifdef __AVX512F__
    const auto eight = [&](int lane) {
        return _mm512_insertf32x8(_mm512_castps256_ps512(four(lane)), four(lane + 8), 1);
    };
    const __m512 a = eight(0), b = eight(2);
    *left = _mm512_maskz_shuffle_ps(0xffff, a, b, 0x88);
    *right = _mm512_maskz_shuffle_ps(0xffff, a, b, 0xdd);
#else
    const __m256 a = four(0), b = four(2);
    *left = _mm256_shuffle_ps(a, b, 0x88);
    *right = _mm256_shuffle_ps(a, b, 0xdd);
#endif
#else
    Real a{}, b{};
    FOR_EACH_LANE(lane) {
        float pair[2];
        memcpy(pair, from + index[lane], sizeof pair);
        a[lane] = pair[0];
        b[lane] = pair[1];
    }
    *left = a;
    *right = b;
#endif
}

/// The 2^DIM values at `first` plus any choice of `step`s, x fastest. step[0] is 1, or 0 if x has a single voxel.
INLINE void gatherCornersInPairs(const float* from, Index first, const int* step, Real* corners) {
    int index[LANES];
    spill(first, index);
    UNROLL for (int row = 0; row < 1 << (DIM - 1); ++row) {
        const float* line = from + (row & 1) * step[1] + (row >> 1) * step[2];
        if (__builtin_expect(step[0] == 1, 1))
            gatherPair(line, index, &corners[2 * row], &corners[2 * row + 1]);
        else
            corners[2 * row] = corners[2 * row + 1] = gather(line, first);
    }
}

/// The same where the next calls will move along the rows, as under a smooth field.
INLINE void gatherCorners(const float* from, Index first, const int* step, Real* corners) {
    prefetchAhead(from + first[0] + step[1]);
    prefetchAhead(from + first[0] + step[1] + step[2]);
    gatherCornersInPairs(from, first, step, corners);
}

/// Four values from each index on, by one 128-bit load for each lane and a transposition.
INLINE void gatherQuad(const float* from, const int* index, Real* values) {
#ifdef __AVX2__
    Real rows[4];
    UNROLL for (int k = 0; k < 4; ++k) {
        const auto two = [&](int lane) { return _mm256_loadu2_m128(from + index[lane + 4], from + index[lane]); };
#ifdef __AVX512F__
        rows[k] = _mm512_insertf32x8(_mm512_castps256_ps512(two(k)), two(k + 8), 1);
#define SHUFFLE(a, b, pattern) _mm512_maskz_shuffle_ps(0xffff, a, b, pattern)
#else
        rows[k] = two(k);
#define SHUFFLE _mm256_shuffle_ps
#endif
    }
    const Real low[] = {SHUFFLE(rows[0], rows[1], 0x44), SHUFFLE(rows[2], rows[3], 0x44)};
    const Real high[] = {SHUFFLE(rows[0], rows[1], 0xee), SHUFFLE(rows[2], rows[3], 0xee)};
    values[0] = SHUFFLE(low[0], low[1], 0x88);
    values[1] = SHUFFLE(low[0], low[1], 0xdd);
    values[2] = SHUFFLE(high[0], high[1], 0x88);
    values[3] = SHUFFLE(high[0], high[1], 0xdd);
#undef SHUFFLE
#else
    gatherPair(from, index, values, values + 1);
    gatherPair(from + 2, index, values + 2, values + 3);
#endif
}

/// values[k] = from[first + k], for a constant `count` of 2 or more.
INLINE void gatherRun(const float* from, Index first, int count, Real* values) {
    int index[LANES];
    spill(first, index);
    UNROLL for (int k = 0; k + 4 <= count; k += 4) gatherQuad(from + k, index, values + k);
    UNROLL for (int k = count / 4 * 4; k < count; k += 2) {
        const int start = min(k, count - 2);
        gatherPair(from + start, index, values + start, values + start + 1);
    }
}

/// Asks for the pixels around some of the lanes' indices, which may be out of range.
INLINE void prefetchPixels(const uchar* pixels, int bytes, int count, Index voxel) {
    int index[LANES];
    spill(clamp(voxel, 0, count - 1), index);
    UNROLL for (int lane = 0; lane < LANES; lane += 4) __builtin_prefetch(pixels + (Offset)index[lane] * bytes, 0, 2);
}
