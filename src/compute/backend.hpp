// What the engine asks of OpenCL and of the CPU: memory, and running a kernel under a schedule.
#pragma once

#include "compute/buffer.hpp"
#include "compute/program.hpp"
#include "opencv2/oclreg/image.hpp"

#include <future>
#include <string>

namespace cv::oclreg::detail {

/// A kernel of a program, compiled for 2 or 3 dimensions.
struct KernelId {
    const Program& program;
    const char* name;
    int dims;
    int registers =
        0; ///< If positive, a limit for each work item, which lets more of them run. NVIDIA's driver takes it.
};

/// An int argument that the kernel reads as VARIANT(name): a compile-time constant on OpenCL, a value on the CPU.
struct Variant {
    const char* name;
    int value;
};

inline Variant typeVariant(const char* name, PixelType type) {
    return {name, static_cast<int>(type)};
}

/// sizeOf(), as a kernel takes it.
inline int bytesPerValue(PixelType type) {
    return static_cast<int>(sizeOf(type));
}

/// A kernel argument, by reference.
struct Argument {
    Argument(const Buffer& buffer) : buffer(&buffer) {}
    Argument(const Variant& variant) : value(&variant.value), size(sizeof(int)), variant(variant.name) {}
    template <class T, class = std::enable_if_t<std::is_trivially_copyable_v<T> && alignof(T) == 4>>
    Argument(const T& value) : value(&value), size(sizeof value) {}

    const Buffer* buffer = nullptr;
    const void* value = nullptr;
    size_t size = 0;
    const char* variant = nullptr;
};

/// Tasks is for schedules that cut up their own work: grid.size[0] CPU calls, or work groups of grid.size[1] items.
/// Bricks gives each work group a compact box of voxels, for compute/scatter.h.
/// Columns is for kernels that use FOR_EACH_COLUMN.
enum class Schedule { Map, Columns, Reduce, Separable, Tasks, Bricks };

class Backend {
public:
    virtual ~Backend() = default;

    virtual std::string name() const = 0;
    virtual ocl::OpenCLExecutionContext context() const = 0;
    /// A matrix of bytes.
    virtual Buffer allocate(int rows, int columns) const = 0;
    virtual Buffer bind(const Image& image, Access access) const = 0;
    virtual void write(const Mat& bytes, const Buffer& to) const = 0;
    virtual void read(const Buffer& from, const Mat& bytes) const = 0;
    virtual void finish() const = 0;

    /// Starts to compile a program, if the device gains by that.
    virtual std::future<void> compileAhead(const Program&, int /*dims*/,
                                           const std::vector<Argument>& /*variants*/) const {
        return {};
    }

    /// The number of partial sums that a reduction leaves for each member of the batch.
    virtual int parts(const Grid& grid) const = 0;
    virtual void run(Schedule schedule, const KernelId& kernel, const Grid& grid, const Argument* arguments,
                     size_t count) const = 0;
};

std::shared_ptr<Backend> cpuBackend();
std::shared_ptr<Backend> openclBackend(const ocl::OpenCLExecutionContext& context);

} // namespace cv::oclreg::detail
