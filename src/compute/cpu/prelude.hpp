// What a kernel file sees when it is compiled as C++. compute/opencl/prelude.h is its counterpart.
//
// Each instruction set compiles this again, so all of it has internal linkage and it calls no inline function of the
// standard library: the linker could otherwise pick an AVX-512 copy for everyone.
#pragma once

#include "compute/program.hpp"

#include <cfloat>
#include <cstdint>
#include <cstring>
#include <utility>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
// For a large body: compiled once on the CPU, and not once for each caller.
#define OUTLINED static __attribute__((noinline, unused))
#define KERNEL __attribute__((flatten))
#define GLOBAL
#ifndef INFINITY
#define INFINITY __builtin_inff()
#endif
#define IN(type) const type* __restrict
#define OUT(type) type* __restrict
#define GRID const Tile &tile, const Grid grid
#define VARIANT(name) (name)
#ifdef __clang__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")
#else
#define UNROLL _Pragma("GCC unroll 16")
#define NO_UNROLL _Pragma("GCC unroll 1")
#endif
// An outer loop that indexes arrays: a GPU must unroll it to keep them in registers, but the CPU need not.
#define ROLLED_FOR(k, count) NO_UNROLL for (int k = 0; k < (count); ++k)

namespace cv::oclreg::detail {
namespace {

using uchar = unsigned char;
using uint = unsigned int;
using Offset = int64_t;

// Each builds on those before it.
// clang-format off
#include "compute/cpu/lanes.hpp"
#include "compute/cpu/map.hpp"
#include "compute/cpu/columns.hpp"
#include "compute/cpu/memory.hpp"
#include "compute/cpu/pixels.hpp"
#include "compute/cpu/reduce.hpp"
#include "compute/cpu/separable.hpp"
#include "compute/common.h"
// clang-format on

template <class Function>
struct Unpacker;

template <class... Arguments>
struct Unpacker<void (*)(const Tile&, Grid, Arguments...)> {
    static constexpr size_t sizes[] = {sizeof(Arguments)...}; // NOLINT(bugprone-sizeof-expression)
    static constexpr size_t count = sizeof...(Arguments);

    template <class T>
    static T read(const void* bytes) {
        T value;
        memcpy(&value, bytes, sizeof value); // NOLINT(bugprone-sizeof-expression): a pointer is copied as such.
        return value;
    }

    template <auto kernel, size_t... I>
    static void call(const Tile& tile, const Grid& grid, const void* const* arguments, std::index_sequence<I...>) {
        kernel(tile, grid, read<Arguments>(arguments[I])...);
    }

    template <auto kernel>
    static void run(const Tile& tile, const Grid& grid, const void* const* arguments) {
        call<kernel>(tile, grid, arguments, std::index_sequence_for<Arguments...>());
    }
};

template <auto kernel>
constexpr CpuKernel cpuKernel(const char* name) {
    using Signature = Unpacker<decltype(kernel)>;
    return {name, Signature::template run<kernel>, Signature::sizes, Signature::count};
}

} // namespace
} // namespace cv::oclreg::detail
