// The lane types as vectors, with OpenCL C's functions on them. Operators and ?: come from the compiler.
#pragma once

#if defined(__AVX512F__)
constexpr int LANES = 16;
#elif defined(__AVX2__)
constexpr int LANES = 8;
#else
constexpr int LANES = 4;
#endif

template <class T>
struct VectorOf {
    typedef T type __attribute__((vector_size(LANES * sizeof(T))));
};
template <class T>
using Lanes = typename VectorOf<T>::type;

using Real = Lanes<float>;
using Index = Lanes<int>;
using Bits = Lanes<uint>;
using Mask = Index;

#define FOR_EACH_LANE(lane) UNROLL for (int lane = 0; lane < LANES; ++lane)

INLINE Real splat(float x) {
    return x - Real{};
}
INLINE Index splatIndex(int x) {
    return x - Index{};
}
INLINE Real toReal(Index x) {
    return __builtin_convertvector(x, Real);
}
/// Truncates. The value must fit.
INLINE Index toIndex(Real x) {
    return __builtin_convertvector(x, Index);
}
INLINE Bits asBits(Real x) {
    return (Bits)x;
}
INLINE Bits asBits(Index x) {
    return (Bits)x;
}
INLINE Real asReal(Bits x) {
    return (Real)x;
}
INLINE Index asIndex(Bits x) {
    return (Index)x;
}

INLINE Index laneNumbers() {
    Index numbers{};
    FOR_EACH_LANE(lane)
        numbers[lane] = lane;
    return numbers;
}

INLINE int min(int a, int b) {
    return a < b ? a : b;
}
INLINE int max(int a, int b) {
    return a > b ? a : b;
}
INLINE int clamp(int x, int low, int high) {
    return min(max(x, low), high);
}
INLINE Index min(Index a, Index b) {
    return a < b ? a : b;
}
INLINE Index max(Index a, Index b) {
    return a > b ? a : b;
}
INLINE Index min(Index a, int b) {
    return min(a, splatIndex(b));
}
INLINE Index max(Index a, int b) {
    return max(a, splatIndex(b));
}
INLINE Index clamp(Index x, int low, int high) {
    return min(max(x, low), high);
}

#if defined(__AVX512F__)
// The zero-masked forms: GCC 12 warns of an uninitialised value inside the plain ones.
INLINE Real fmin(Real a, Real b) {
    return _mm512_maskz_min_ps(0xffff, a, b);
}
INLINE Real fmax(Real a, Real b) {
    return _mm512_maskz_max_ps(0xffff, a, b);
}
INLINE Real sqrt(Real x) {
    return _mm512_maskz_sqrt_ps(0xffff, x);
}
INLINE Real floor(Real x) {
    return _mm512_maskz_roundscale_ps(0xffff, x, _MM_FROUND_FLOOR);
}
INLINE Real rint(Real x) {
    return _mm512_maskz_roundscale_ps(0xffff, x, _MM_FROUND_NINT);
}
INLINE bool anyLane(Mask m) {
    return _mm512_test_epi32_mask((__m512i)m, (__m512i)m) != 0;
}
#elif defined(__AVX2__)
INLINE Real fmin(Real a, Real b) {
    return _mm256_min_ps(a, b);
}
INLINE Real fmax(Real a, Real b) {
    return _mm256_max_ps(a, b);
}
INLINE Real sqrt(Real x) {
    return _mm256_sqrt_ps(x);
}
INLINE Real floor(Real x) {
    return _mm256_floor_ps(x);
}
INLINE Real rint(Real x) {
    return _mm256_round_ps(x, _MM_FROUND_NINT);
}
INLINE bool anyLane(Mask m) {
    return _mm256_testz_si256((__m256i)m, (__m256i)m) == 0;
}
#else
INLINE Real fmin(Real a, Real b) {
    return a < b ? a : b;
}
INLINE Real fmax(Real a, Real b) {
    return a > b ? a : b;
}
INLINE Real sqrt(Real x) {
    FOR_EACH_LANE(lane)
        x[lane] = __builtin_sqrtf(x[lane]);
    return x;
}
INLINE Real rint(Real x) {
    // Adding 2^23 drops the fraction; larger values have none.
    const Real shift = asReal((asBits(x) & 0x80000000U) | 0x4b000000U);
    return x * x < 0x1p46f ? (x + shift) - shift : x;
}
INLINE Real floor(Real x) {
    const Real nearest = rint(x);
    return nearest > x ? nearest - 1.0f : nearest;
}
INLINE bool anyLane(Mask m) {
    return (m[0] | m[1] | m[2] | m[3]) != 0;
}
#endif

// As on OpenCL, a NaN in the first argument gives the second, so clamp() always returns a value in range.
INLINE Real fmin(Real a, float b) {
    return fmin(a, splat(b));
}
INLINE Real fmax(Real a, float b) {
    return fmax(a, splat(b));
}
INLINE Real clamp(Real x, float low, float high) {
    return fmin(fmax(x, low), high);
}
INLINE Real fabs(Real x) {
    return asReal(asBits(x) & 0x7fffffffU);
}
INLINE Real rsqrt(Real x) {
    return 1.0f / sqrt(x);
}
INLINE bool allLanes(Mask m) {
    return !anyLane(m == 0);
}

/// 2^n e^r with |r| <= ln(2) / 2, and Taylor's series for e^r: good to about 1e-6.
INLINE Real exp(Real x) {
    x = clamp(x, -87.0f, 88.0f);
    const Real n = rint(x * 1.44269504f);
    const Real r = x - n * 0.693147181f;
    Real series = splat(1.0f);
    UNROLL for (int k = 6; k > 0; --k) series = 1.0f + series * r * (1.0f / (float)k);
    return series * asReal(asBits(toIndex(n) + 127) << 23);
}

/// Of a positive x = 2^n m with m near 1, by the series of 2 artanh((m - 1) / (m + 1)): good to about 1e-7.
INLINE Real log(Real x) {
    const Index n = (asIndex(asBits(x)) - 0x3f3504f3) >> 23;
    const Real m = asReal(asBits(x) - (asBits(n) << 23));
    const Real s = (m - 1.0f) / (m + 1.0f);
    Real series = splat(0.0f);
    UNROLL for (int k = 9; k > 0; k -= 2) series = 2.0f / (float)k + series * (s * s);
    return toReal(n) * 0.693147181f + s * series;
}
