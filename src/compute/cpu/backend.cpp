// The CPU back end: picks an instruction set, cuts a grid into tiles and hands them to OpenCV's threads.
#include "compute/backend.hpp"

#include "image/host_memory.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/fp_control_utils.hpp>

namespace cv::oclreg::detail {
namespace {

constexpr int WIDEST_VECTOR = 16;

InstructionSet bestInstructionSet() {
    if (!checkHardwareSupport(CV_CPU_AVX2) || !checkHardwareSupport(CV_CPU_FMA3))
        return InstructionSet::Baseline;
    return checkHardwareSupport(CV_CPU_AVX512_SKX) ? InstructionSet::Avx512 : InstructionSet::Avx2;
}

const CpuKernel& find(const KernelId& kernel) {
    for (int set = static_cast<int>(bestInstructionSet()); set >= 0; --set)
        for (const CpuKernel* entry = kernel.program.cpu[2 * set + kernel.dims - 2]; entry && entry->name; ++entry)
            if (std::strcmp(entry->name, kernel.name) == 0)
                return *entry;
    CV_Error_(Error::StsNotImplemented, ("kernel %s was not compiled for this processor", kernel.name));
}

float* threadScratch(size_t floats) {
    thread_local std::vector<float> memory;
    if (memory.size() < floats + WIDEST_VECTOR)
        memory.resize(floats + WIDEST_VECTOR);
    return alignPtr(memory.data(), WIDEST_VECTOR * sizeof(float));
}

/// Boxes of equal size that cover a grid.
struct Tiling {
    Vec3i box;
    Vec3i count;

    explicit Tiling(int tasks) : box(1, 1, 1), count(tasks, 1, 1) {}
    Tiling(const Grid& grid, const Vec3i& most) {
        for (int axis = 0; axis < 3; ++axis) {
            box[axis] = divUp(grid.size[axis], divUp(grid.size[axis], std::max(most[axis], 1)));
            if (axis == 0)
                box[0] = static_cast<int>(alignSize(box[0], WIDEST_VECTOR));
            count[axis] = divUp(grid.size[axis], box[axis]);
        }
    }

    int perBatch() const { return count[0] * count[1] * count[2]; }

    Tile tile(const Grid& grid, int number) const {
        Tile tile{{}, {}, number / perBatch(), number, threadScratch};
        for (int axis = 0; axis < 3; number /= count[axis++]) {
            tile.begin[axis] = number % count[axis] * box[axis];
            tile.end[axis] = std::min(tile.begin[axis] + box[axis], grid.size[axis]);
        }
        return tile;
    }
};

/// Bundles of rows, square in y and z so that a turned source stays in cache. They depend on the grid alone.
Tiling mapTiling(const Grid& grid) {
    const double total = static_cast<double>(grid.size[0]) * grid.size[1] * grid.size[2] * grid.batch;
    const int voxels = static_cast<int>(std::clamp(total / 64, 2048.0, 65536.0));
    const int rows = std::max(voxels / grid.size[0], 1);
    const int deep = std::min(grid.size[2], cvRound(std::sqrt(rows)));
    return {grid, {voxels, rows / deep, deep}};
}

/// Bands whose ring of planes fits the second-level cache, as large as the threads allow: each pays for a halo.
Tiling separableTiling(const Grid& grid) {
    const double total = static_cast<double>(grid.size[0]) * grid.size[1] * grid.size[2];
    const int threads = std::max(getNumThreads(), 1);
    const int wanted = std::clamp(static_cast<int>(total / 8192), 1, total > 1e6 ? 4 * threads : threads);
    if (grid.size[2] == 1)
        return {grid, {grid.size[0], std::max(divUp(grid.size[1], wanted), 16), 1}};
    int bands = divUp(grid.size[1], std::max(6144 / grid.size[0], 16));
    if (bands > 1)
        bands += bands % 2;
    return {grid, {grid.size[0], divUp(grid.size[1], bands), std::max(divUp(grid.size[2], divUp(wanted, bands)), 8)}};
}

class CpuBackend final : public Backend {
public:
    std::string name() const override {
        const char* const sets[] = {"SIMD", "AVX2", "AVX-512"};
        return format("CPU (%s, %d threads)", sets[static_cast<int>(bestInstructionSet())],
                      std::max(getNumThreads(), 1));
    }
    ocl::OpenCLExecutionContext context() const override { return {}; }
    Buffer allocate(int rows, int columns) const override { return {allocateHost({rows, columns}, CV_8U), {}, {}}; }
    Buffer bind(const Image& image, Access access) const override { return {image.mat(access), {}, {}}; }
    void write(const Mat& bytes, const Buffer& to) const override { std::memcpy(to.host.data, bytes.data, bytes.cols); }
    void read(const Buffer& from, const Mat& bytes) const override {
        std::memcpy(bytes.data, from.host.data, bytes.cols);
    }
    void finish() const override {}
    int parts(const Grid& grid) const override { return mapTiling(grid).perBatch(); }

    void run(Schedule schedule, const KernelId& id, const Grid& grid, const Argument* arguments,
             size_t count) const override {
        const CpuKernel& kernel = find(id);
        CV_Assert(count == kernel.argumentCount);
        AutoBuffer<const void*, 32> values(count);
        for (size_t k = 0; k < count; ++k) {
            const Buffer* buffer = arguments[k].buffer;
            values[k] = buffer ? static_cast<const void*>(&buffer->host.data) : arguments[k].value;
            if ((buffer ? sizeof(void*) : arguments[k].size) != kernel.argumentSizes[k])
                CV_Error_(Error::StsInternal, ("argument %zu of kernel %s has the wrong size", k, id.name));
        }
        const Tiling tiling = schedule == Schedule::Tasks       ? Tiling(grid.size[0])
                              : schedule == Schedule::Separable ? separableTiling(grid)
                                                                : mapTiling(grid);
        parallel_for_(Range(0, tiling.perBatch() * grid.batch), [&](const Range& range) {
            // Decaying sums reach denormals, which many processors handle a hundred times more slowly.
            const details::FPDenormalsIgnoreHintScope flushDenormals;
            for (int number = range.start; number < range.end; ++number)
                kernel.run(tiling.tile(grid, number), grid, values.data());
        });
    }
};

} // namespace

std::shared_ptr<Backend> cpuBackend() {
    return std::make_shared<CpuBackend>();
}

} // namespace cv::oclreg::detail
