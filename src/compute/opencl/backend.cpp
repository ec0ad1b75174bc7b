// The OpenCL back end: the work groups of each schedule, launched through the context layer.
#include "compute/backend.hpp"

#include "context/launcher.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

using Shape = std::array<size_t, 3>;

/// A GPU writes memory in sectors of 32 bytes.
constexpr int SECTOR_FLOATS = 8;

/// A variant is 0 unless it is defined, so kernels that name it and those that do not share that program.
std::string optionsFor(int dims, const Argument* arguments, size_t count) {
    std::string options = "-w -cl-denorms-are-zero -D DIM=" + std::to_string(dims);
    for (size_t k = 0; k < count; ++k)
        if (const int value = arguments[k].variant == nullptr ? 0 : *static_cast<const int*>(arguments[k].value))
            options.append(" -D VARIANT_").append(arguments[k].variant).append("=").append(std::to_string(value));
    return options;
}

class OpenclBackend final : public Backend {
public:
    explicit OpenclBackend(const ocl::OpenCLExecutionContext& context)
        : context_(context), computeUnits_(context.getDevice().maxComputeUnits()) {}

    std::string name() const override { return context_.getDevice().name(); }
    ocl::OpenCLExecutionContext context() const override { return context_; }
    Buffer allocate(int rows, int columns) const override {
        return {{}, oclreg::allocate(context_, Size(columns, rows), CV_8U), {}};
    }
    Buffer bind(const Image& image, Access access) const override { return {{}, image.umat(context_, access), {}}; }
    void write(const Mat& bytes, const Buffer& to) const override { bytes.copyTo(to.device(Rect({}, bytes.size()))); }
    void read(const Buffer& from, const Mat& bytes) const override {
        from.device(Rect({}, bytes.size())).copyTo(bytes);
    }
    void finish() const override { ocl::Queue(context_.getQueue()).finish(); }

    /// Drivers for CPUs do most of their compiling at the first launch.
    std::future<void> compileAhead(const Program& program, int dims,
                                   const std::vector<Argument>& variants) const override {
        if (context_.getDevice().type() != ocl::Device::TYPE_GPU)
            return {};
        return buildAhead(context_, program.name, program.source, optionsFor(dims, variants.data(), variants.size()));
    }

    /// Enough groups to fill the device, but few, since the host adds their sums.
    int parts(const Grid& grid) const override {
        const size_t voxels = static_cast<size_t>(grid.size[0]) * grid.size[1] * grid.size[2];
        const size_t filling = divUp(computeUnits_ * (voxels > 1 << 20 ? 8 : 2), grid.batch);
        return static_cast<int>(std::min(divUp(voxels, 2U * GROUP_ITEMS), filling));
    }

    void run(Schedule schedule, const KernelId& kernel, const Grid& grid, const Argument* arguments,
             size_t count) const override {
        std::string options = optionsFor(kernel.dims, arguments, count);
        if (kernel.registers > 0 && context_.getDevice().isNVidia())
            options += " -cl-nv-maxrregcount=" + std::to_string(kernel.registers);
        Grid covered = grid;
        if (schedule == Schedule::Columns && grid.size[0] % SECTOR_FLOATS != 0 && grid.size[0] > 16 * SECTOR_FLOATS) {
            options += " -D SKEW=" + std::to_string(SECTOR_FLOATS);
            covered.size[0] += SECTOR_FLOATS - 1;
        }
        Launcher launcher(context_, kernel.program.name, kernel.program.source, options, kernel.name);
        launcher.setValue(0, &grid, sizeof grid);
        for (size_t k = 0; k < count; ++k) {
            const int index = static_cast<int>(k) + 1;
            if (arguments[k].buffer != nullptr)
                launcher.setBuffer(index, arguments[k].buffer->device, true);
            else
                launcher.setValue(index, arguments[k].value, arguments[k].size);
        }
        const Shape local = groupShape(schedule, grid), groups = groupCounts(schedule, covered, kernel.dims, local);
        launcher.run({groups[0] * local[0], groups[1] * local[1], groups[2] * local[2] * grid.batch}, local);
    }

private:
    static Shape groupShape(Schedule schedule, const Grid& grid) {
        if (schedule == Schedule::Tasks)
            return {static_cast<size_t>(grid.size[1]), 1, 1};
        if (schedule == Schedule::Bricks && grid.size[2] > 1)
            return {GROUP_ITEMS / 16, 2, 8};
        if (schedule == Schedule::Columns && grid.size[1] >= 4)
            return {16, 8, 1}; // The fastest for a turned source, on an H100.
        const bool line = schedule == Schedule::Reduce || (schedule != Schedule::Separable && grid.size[1] < GROUP_Y);
        return line ? Shape{GROUP_ITEMS, 1, 1} : Shape{GROUP_X, GROUP_Y, 1};
    }

    Shape groupCounts(Schedule schedule, const Grid& grid, int dims, const Shape& local) const {
        if (schedule == Schedule::Tasks)
            return {static_cast<size_t>(grid.size[0]), 1, 1};
        if (schedule == Schedule::Reduce)
            return {static_cast<size_t>(parts(grid)), 1, 1};
        Shape groups = {divUp(static_cast<size_t>(grid.size[0]), local[0]),
                        divUp(static_cast<size_t>(grid.size[1]), local[1]),
                        divUp(static_cast<size_t>(grid.size[2]), local[2])};
        if (schedule == Schedule::Bricks)
            groups[1] = divUp(groups[1], BRICK_LAYERS);
        // Long marches along z waste the least on their halo; short ones fill the device.
        if (schedule == Schedule::Separable)
            groups[2] =
                std::min(divUp(static_cast<size_t>(computeUnits_) * 8, groups[0] * groups[1]), divUp(groups[2], 2));
        // Tall columns spread their set-up over many voxels, but the device needs several waves of groups.
        if (schedule == Schedule::Columns) {
            const size_t perUnit = groups[0] * groups[1] * groups[2] * grid.batch / computeUnits_;
            groups[dims - 1] = divUp(groups[dims - 1], static_cast<unsigned>(std::clamp<size_t>(perUnit / 64, 2, 32)));
        }
        return groups;
    }

    ocl::OpenCLExecutionContext context_;
    int computeUnits_;
};

} // namespace

std::shared_ptr<Backend> openclBackend(const ocl::OpenCLExecutionContext& context) {
    return std::make_shared<OpenclBackend>(context);
}

} // namespace cv::oclreg::detail
