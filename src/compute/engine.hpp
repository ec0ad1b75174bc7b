// Runs kernels on one device for the length of one job. doc/architecture.md explains how to write them.
#pragma once

#include "compute/backend.hpp"

#include <vector>

namespace cv::oclreg::detail {

/// Kernels address the values of one frame with 32 bits.
constexpr size_t MAX_VALUES = 0x7fffffff;

inline Grid gridOf(const Geometry& geometry, int batch = 1) {
    return {{geometry.size[0], geometry.size[1], geometry.size[2]}, batch};
}

inline Grid gridOfList(int count, int batch = 1) {
    return {{count, 1, 1}, batch};
}

/// One slice of a list, a whole number of vectors long, for kernels that use compute/slices.h.
inline Grid gridOfSlices(int count, int batch = 1) {
    return gridOfList(static_cast<int>(alignSize((count - 1) / LIST_SLICES + 1, GROUP_X)), batch);
}

/// Copies share the device and a pool of memory. Not for two threads at once.
class CV_EXPORTS Engine {
public:
    /// The device that `device` names. If that is empty: OpenCL if it is in use and any of `data` lives on a device.
    /// `auto` starts a GPU only if the job, which takes `coreSeconds` on one CPU core, pays for that and for moving
    /// `data` and `arrayBytes`. Results belong among the `data`.
    static Engine select(const String& device, const std::vector<Image>& data, double coreSeconds,
                         double arrayBytes = 0);
    /// The same for array arguments, which count as on a device if any is a UMat.
    static Engine selectForArrays(const String& device, bool onDevice, double coreSeconds, double bytes = 0);

    /// For reports: the device's own name.
    std::string name() const { return backend_->name(); }
    /// Empty on the CPU.
    ocl::OpenCLExecutionContext context() const { return backend_->context(); }
    bool onOpenCL() const { return !context().empty(); }

    /// Memory for `count` values of four bytes, not cleared. It returns to the pool when its last copy goes.
    Buffer allocate(size_t count) const;
    Buffer zeros(size_t count) const;
    /// Frees the pooled memory that is not in use.
    void trim() const;
    Buffer input(const Image& image) const { return bind(image, Access::Read); }
    Buffer output(const Image& image) const { return bind(image, Access::Overwrite); }
    Buffer bind(const Image& image, Access access) const;

    /// Small transfers, to and from the start of an allocate()d buffer.
    template <class T>
    Buffer upload(const std::vector<T>& values) const {
        return upload(values.data(), values.size() * sizeof(T));
    }
    template <class T>
    std::vector<T> download(const Buffer& buffer, size_t count) const {
        std::vector<T> values(count);
        download(buffer, values.data(), count * sizeof(T));
        return values;
    }

    /// Runs a kernel that uses FOR_EACH_VOXEL.
    template <class... Arguments>
    void map(const KernelId& kernel, const Grid& grid, const Arguments&... arguments) const {
        run(Schedule::Map, kernel, grid, arguments...);
    }
    /// Runs a kernel that uses SEPARABLE.
    template <class... Arguments>
    void separable(const KernelId& kernel, const Grid& grid, const Arguments&... arguments) const {
        run(Schedule::Separable, kernel, grid, arguments...);
    }
    /// Runs a kernel that uses FOR_EACH_TERM and adds into integers, such as a histogram.
    template <class... Arguments>
    void scatter(const KernelId& kernel, const Grid& grid, const Arguments&... arguments) const {
        run(Schedule::Reduce, kernel, grid, arguments...);
    }
    /// Runs a kernel that uses FOR_EACH_TERM, and STORE_SUMS into its first argument. Returns `count` sums for each
    /// member of the batch.
    template <class... Arguments>
    std::vector<double> reduce(const KernelId& kernel, const Grid& grid, int count,
                               const Arguments&... arguments) const {
        return combineParts(runParts(kernel, grid, count, arguments...), grid, count, false);
    }
    /// As reduce(), for a kernel that uses STORE_MAXIMA.
    template <class... Arguments>
    std::vector<double> maxima(const KernelId& kernel, const Grid& grid, int count,
                               const Arguments&... arguments) const {
        return combineParts(runParts(kernel, grid, count, arguments...), grid, count, true);
    }
    template <class... Arguments>
    void run(Schedule schedule, const KernelId& kernel, const Grid& grid, const Arguments&... arguments) const {
        const Argument list[] = {arguments...};
        backend_->run(schedule, kernel, grid, list, sizeof...(arguments));
    }

    /// Of `count` floats. A NaN among them makes the sum NaN, and is passed over by the greatest.
    double sum(const Buffer& values, int count) const;
    double greatest(const Buffer& values, int count) const;

    /// How many sets of sums STORE_SUMS leaves for a grid, for a later kernel that adds them itself.
    int parts(const Grid& grid) const { return backend_->parts(grid) * grid.batch; }

    /// Compiles in the background a program that the job will need. The result waits for that when it is destroyed.
    /// `variants` are in the order of the kernel's arguments.
    std::future<void> compileAhead(const Program& program, int dims, const std::vector<Variant>& variants = {}) const {
        return backend_->compileAhead(program, dims, {variants.begin(), variants.end()});
    }

    /// Waits for all that was launched.
    void finish() const { backend_->finish(); }

private:
    explicit Engine(std::shared_ptr<Backend> backend);
    Buffer upload(const void* values, size_t bytes) const;
    void download(const Buffer& buffer, void* values, size_t bytes) const;
    template <class... Arguments>
    Buffer runParts(const KernelId& kernel, const Grid& grid, int count, const Arguments&... arguments) const {
        Buffer partials = allocate(static_cast<size_t>(backend_->parts(grid)) * grid.batch * count);
        run(Schedule::Reduce, kernel, grid, partials, arguments...);
        return partials;
    }
    std::vector<double> combineParts(const Buffer& partials, const Grid& grid, int count, bool greatest) const;

    std::shared_ptr<Backend> backend_;
    std::shared_ptr<std::vector<Buffer>> pool_;
};

} // namespace cv::oclreg::detail
