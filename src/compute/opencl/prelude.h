// What a kernel file sees when it is compiled as OpenCL C. compute/cpu/prelude.hpp is its counterpart.
#pragma once

#define INLINE static inline __attribute__((always_inline))
#define OUTLINED INLINE
#define KERNEL __kernel
#define GLOBAL __global
#define IN(type) __global const type* restrict
#define OUT(type) __global type* restrict
#define GRID const Grid grid
// A constant that the host defines, so that each variant is compiled by itself.
#define VARIANT(name) ((void)(name), VARIANT_##name)
#define UNROLL _Pragma("unroll")
#define ROLLED_FOR UNROLLED_FOR

typedef long Offset;

// Each builds on those before it.
// clang-format off
#include "compute/abi.h"
#include "compute/opencl/lanes.h"
#include "compute/opencl/map.h"
#include "compute/opencl/columns.h"
#include "compute/opencl/memory.h"
#include "compute/opencl/pixels.h"
#include "compute/opencl/reduce.h"
#include "compute/opencl/separable.h"
#include "compute/common.h"
// clang-format on
