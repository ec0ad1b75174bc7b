// A kernel file as cmake/GenerateKernels.cmake compiles it: OpenCL text, and tables of CPU functions.
#pragma once

#include <cstddef>

namespace cv::oclreg::detail {

#include "compute/abi.h"

/// The box of a grid that one CPU call covers.
struct Tile {
    int begin[3];
    int end[3];
    int batch;
    int number;                       ///< Its place among all the tiles, batch by batch.
    float* (*scratch)(size_t floats); ///< Aligned memory of the calling thread, valid until it is asked for again.
};

struct CpuKernel {
    const char* name; ///< Null at the end of a table.
    void (*run)(const Tile& tile, const Grid& grid, const void* const* arguments);
    const size_t* argumentSizes;
    size_t argumentCount;
};

enum class InstructionSet { Baseline, Avx2, Avx512 };

struct Program {
    const char* name;
    const char* source;
    const CpuKernel* cpu[6]; ///< At 2 * instruction set + dims - 2; null where it was not compiled.
};

} // namespace cv::oclreg::detail
