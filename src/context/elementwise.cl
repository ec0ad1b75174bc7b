// Kernels over strided boxes, one element for each work item. A layout holds, in bytes, the steps along x, y and z and
// then the offset. An extent holds the sizes along x, y and z and then their product.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/// This work item's element, as (x, y, z, 1).
ulong4 element(ulong4 extent) {
    const ulong index = get_global_id(0);
    if (extent.x == extent.w)
        return (ulong4)(index, 0, 0, 1);
    const ulong row = index / extent.x;
    const ulong slice = row / extent.y;
    return (ulong4)(index - row * extent.x, row - slice * extent.y, slice, 1);
}

ulong byteOffset(ulong4 at, ulong4 layout) {
    return at.x * layout.x + at.y * layout.y + at.z * layout.z + layout.w;
}

#ifdef BITS // The unsigned type that is as wide as a channel.

/// dst = src where the mask is set. With no `src`, channel c gets value[c % 4]. With no `mask`, all places are set.
kernel void assign(ulong4 extent, global uchar* dst, ulong4 dstLayout, global const uchar* src, ulong4 srcLayout,
                   global const uchar* mask, ulong4 maskLayout, int channels, int maskChannelStep, ulong4 value) {
    if (get_global_id(0) >= extent.w)
        return;
    const ulong4 at = element(extent);
    const ulong values[4] = {value.x, value.y, value.z, value.w};
    global BITS* to = (global BITS*)(dst + byteOffset(at, dstLayout));
    for (int c = 0; c < channels; ++c)
        if (!mask || mask[byteOffset(at, maskLayout) + c * maskChannelStep])
            to[c] = src ? ((global const BITS*)(src + byteOffset(at, srcLayout)))[c] : (BITS)values[c % 4];
}

#else // SRC and DST are the types, WORK that of the arithmetic, and ROUND converts to DST.

kernel void convert(ulong4 extent, global uchar* dst, ulong4 dstLayout, global const uchar* src, ulong4 srcLayout,
                    WORK alpha, WORK beta) {
    if (get_global_id(0) >= extent.w)
        return;
    const ulong4 at = element(extent);
    global const SRC* from = (global const SRC*)(src + byteOffset(at, srcLayout));
    global DST* to = (global DST*)(dst + byteOffset(at, dstLayout));
#ifdef SRC_IS_HALF
    WORK value = vload_half(0, from);
#else
    WORK value = *from;
#endif
    if (alpha != 1 || beta != 0)
        value = fma(value, alpha, beta);
#ifdef DST_IS_HALF
    vstore_half_rte((float)value, 0, to);
#else
    *to = ROUND(value);
#endif
}

#endif
