// Conversions among doubles and wide integers, which must not pass through a float. A device need not have doubles,
// so these work on the bits, one value at a time.
#pragma once

#ifndef __cplusplus
typedef ulong Wide;
#define activeLanes(at) 1
#else
typedef uint64_t Wide;
#define activeLanes(at) ((at).count)
#define clz(x) __builtin_clzll(x)
#endif

typedef struct {
    bool negative;
    Wide magnitude;
} Integer;

#define WIDE_BIT(bit) ((Wide)1 << (bit))

/// x / 2^bits, ties to even, for 1 to 63 bits.
INLINE Wide shiftRounding(Wide x, int bits) {
    const Wide whole = x >> bits, rest = x & (WIDE_BIT(bits) - 1);
    return whole + (rest + (whole & 1) > WIDE_BIT(bits - 1));
}

/// Saturates; NaN gives 0.
INLINE Integer roundDouble(Wide bits) {
    const int exponent = (int)(bits >> 52 & 0x7ff), shift = exponent - 1075;
    const Wide fraction = bits & (WIDE_BIT(52) - 1), digits = fraction | WIDE_BIT(52);
    Integer result = {bits >> 63 != 0, 0};
    if (shift < 0)
        result.magnitude = shiftRounding(digits, min(-shift, 63));
    else if (exponent < 0x7ff || fraction == 0)
        result.magnitude = shift < 12 ? digits << shift : ~(Wide)0;
    return result;
}

INLINE Wide toDouble(const Integer value) {
    if (value.magnitude == 0)
        return 0;
    const int zeros = (int)clz(value.magnitude);
    // The leading digit adds 1 to the exponent, or 2 if the rounding carried.
    return ((Wide)value.negative << 63) + ((Wide)(1085 - zeros) << 52) + shiftRounding(value.magnitude << zeros, 11);
}

INLINE Integer fromSigned(Offset value) {
    const Integer result = {value < 0, value < 0 ? -(Wide)value : (Wide)value};
    return result;
}

/// `type` is Float64, or an integer type of 32 or 64 bits.
INLINE Integer loadInteger(GLOBAL const uchar* pixels, int type, Offset index) {
    switch (type) {
    case PIXEL_INT32: return fromSigned(((GLOBAL const int*)pixels)[index]);
    case PIXEL_UINT32: return fromSigned(((GLOBAL const uint*)pixels)[index]);
    case PIXEL_INT64: return fromSigned(((GLOBAL const Offset*)pixels)[index]);
    case PIXEL_FLOAT64: return roundDouble(((GLOBAL const Wide*)pixels)[index]);
    default: {
        const Integer result = {false, ((GLOBAL const Wide*)pixels)[index]};
        return result;
    }
    }
}

/// The two's complement of the nearest value of an integer type.
INLINE Wide saturateInteger(const Integer value, int type, int bytes) {
    const bool hasSign = type == PIXEL_INT8 || type == PIXEL_INT16 || type == PIXEL_INT32 || type == PIXEL_INT64;
    const Wide greatest = ~(Wide)0 >> (64 - 8 * bytes + hasSign);
    const Wide limit = value.negative ? (hasSign ? greatest + 1 : 0) : greatest;
    const Wide magnitude = value.magnitude < limit ? value.magnitude : limit;
    return value.negative ? -magnitude : magnitude;
}

/// `type` is Float64 or any integer type.
INLINE void storeInteger(GLOBAL uchar* pixels, int type, int bytes, Offset index, const Integer value) {
    const Wide bits = type == PIXEL_FLOAT64 ? toDouble(value) : saturateInteger(value, type, bytes);
    switch (bytes) {
    case 1: pixels[index] = (uchar)bits; break;
    case 2: ((GLOBAL unsigned short*)pixels)[index] = (unsigned short)bits; break;
    case 4: ((GLOBAL uint*)pixels)[index] = (uint)bits; break;
    default: ((GLOBAL Wide*)pixels)[index] = bits;
    }
}
