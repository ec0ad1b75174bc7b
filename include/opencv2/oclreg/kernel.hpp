#ifndef OPENCV_OCLREG_KERNEL_HPP
#define OPENCV_OCLREG_KERNEL_HPP

#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <type_traits>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

class Image;
struct Geometry;

/** @brief The end of one launch. Copies refer to the same event; a default one has already happened. */
class CV_EXPORTS_W_SIMPLE Event {
public:
    CV_WRAP Event() = default;

    /** @brief Blocks until the launch has ended. Throws if it failed. */
    CV_WRAP void wait() const;
    /** @brief Whether the launch has ended. It does not block. */
    CV_WRAP bool isComplete() const;
    /** @brief Waits, and gives the kernel's time on the device. The launch must follow Kernel::setTimed(). */
    CV_WRAP double milliseconds() const;
    /** @brief The `cl_event`, or null. */
    void* ptr() const { return handle_.get(); }

private:
    friend class Kernel;
    void precede(const ocl::OpenCLExecutionContext& later) const;

    ocl::OpenCLExecutionContext context_;
    std::shared_ptr<void> handle_;
};

/** @brief The value of a `local` pointer argument. */
struct LocalMemory {
    size_t bytes = 0; //!< For each work group.
};

/** @brief The value of a `sampler_t` argument. */
struct Sampler {
    bool linear = false;                //!< Interpolate; otherwise take the nearest pixel.
    int border = BORDER_REPLICATE;      //!< Also `BORDER_CONSTANT` (zeros), `BORDER_WRAP` or `BORDER_REFLECT`.
    bool normalizedCoordinates = false; //!< Coordinates run from 0 to 1. Wrapping and reflecting need this.
};

/** @brief How an `image2d_t` or `image3d_t` argument presents 8- and 16-bit integers. */
enum class Texels {
    Exact,      //!< As they are, for `read_imagei` and `read_imageui`.
    Normalized, //!< Scaled to [0, 1], or [-1, 1] if signed, for `read_imagef`.
};

/** @brief A kernel of your own OpenCL C, with arguments by name that are checked before it is launched.

A kernel belongs to the context that it was built in, and runs there whichever is current. It can be run any number of
times, and arguments keep their values. Copies share their arguments, and are not for two threads at once: give each
thread its own, which is cheap because programs are cached.

@code
Kernel scale("kernel void scale(global float* a, float by) { a[get_global_id(0)] *= by; }", "scale");
scale.set("a", values).set("by", 2.f).run(values.total()).wait();
@endcode

For an array `a`, the integer arguments `a_offset`, `a_step`, `a_slice_step`, `a_frame_step`, `a_cols`, `a_rows`,
`a_slices` and `a_frames` are filled in if the kernel declares them. Offsets and steps count what `a` points to. A view
that needs one which is not declared is an error.
*/
class CV_EXPORTS Kernel {
public:
    /** @brief Builds @p name in @p context, by default the current one. A build error holds the compiler's log. */
    Kernel(const String& source, const String& name, const String& buildOptions = String(),
           const ocl::OpenCLExecutionContext& context = ocl::OpenCLExecutionContext());

    /** @brief Sets a `global` or `constant` pointer, an `image2d_t` or an `image3d_t`, to a UMat of this context. */
    Kernel& set(const String& argument, const UMat& value, Texels texels = Texels::Exact);
    /** @brief As for a UMat, and also as for its Geometry. Each run brings the pixels to this context if need be, and
    makes their other copies stale unless the argument is `const`, `constant` or `read_only`. */
    Kernel& set(const String& argument, const Image& value, Texels texels = Texels::Exact);
    /** @brief Fills those of `int4 <prefix>_size`, `float4 <prefix>_spacing`, `float16 <prefix>_to_world` and
    `float16 <prefix>_to_index` that the kernel declares. The matrices are 4 x 4, row by row. `double` works too. */
    Kernel& set(const String& prefix, const Geometry& value);
    /** @brief Sets a `sampler_t`. */
    Kernel& set(const String& argument, const Sampler& value);
    /** @brief Sets the size of a `local` array. */
    Kernel& set(const String& argument, const LocalMemory& value);

    /** @brief Sets a scalar. Its type must be the argument's, so a `float` takes `2.f` and not `2.0`. */
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    Kernel& set(const String& argument, T value) {
        return setNumbers(argument, &value, numberOf<T>(1));
    }
    /** @brief Sets a vector such as `float4` from a Vec or a Matx with as many elements. */
    template <class T, int rows, int cols>
    Kernel& set(const String& argument, const Matx<T, rows, cols>& value) {
        return setNumbers(argument, value.val, numberOf<T>(rows * cols));
    }
    /** @brief Sets a struct that is passed by value. Only the driver checks its size. */
    Kernel& setBytes(const String& argument, const void* value, size_t bytes);

    /** @brief Fixes the size of a work group, which must divide that of each run. By default the driver chooses. */
    Kernel& setGroupSize(int x, int y = 1, int z = 1);
    /** @brief Makes later launches record their time, for Event::milliseconds(). */
    Kernel& setTimed(bool timed = true);

    /** @brief Enqueues exactly width x height work items, to start after the events @p after, which may be of any
    context. It does not wait. Launches and copies that share a buffer are ordered without any event. */
    Event run(Size size, const std::vector<Event>& after = {});
    /** @overload */
    Event run(const Vec3i& size, const std::vector<Event>& after = {});
    /** @overload */
    Event run(size_t count, const std::vector<Event>& after = {});

    /** @brief The context that it was built in. */
    const ocl::OpenCLExecutionContext& context() const;

    //! @cond IGNORED
    /** A scalar or vector type of OpenCL C. `kind` is 'i', 'u' or 'f'; 0 for any other type. */
    struct Number {
        char kind = 0;
        size_t bytes = 0;
        int count = 1;
    };
    /** For bindings: the type of an argument that is passed by value, and whether an array may be written to. */
    Number typeOf(const String& argument) const;
    bool writesTo(const String& argument) const;
    struct Impl;
    //! @endcond

private:
    template <class T>
    static Number numberOf(int count) {
        return {std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T), count};
    }
    Kernel& setNumbers(const String& argument, const void* values, const Number& type);
    Event launch(int dims, const Vec<double, 3>& size, const std::vector<Event>& after);

    std::shared_ptr<Impl> impl_;
};

//! @}

} // namespace cv::oclreg

#endif
