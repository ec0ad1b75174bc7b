// OpenCL images that mirror a matrix, and samplers.
#pragma once

#include "context/opencl.hpp"
#include "opencv2/oclreg/kernel.hpp"

#include <array>

namespace cv::oclreg::detail {

/// An image2d_t or image3d_t of one size and type. Its copies are on the queue of its context.
class Texture {
public:
    /// Takes the size and type of `like`. `argument` names it in errors.
    Texture(const ExecutionContext& context, const UMat& like, int dims, Texels texels, const std::string& argument);

    cl_mem handle() const { return image_.get(); }
    void load(const UMat& pixels) const;
    void store(const UMat& pixels) const;

private:
    void copy(const UMat& continuous, bool toBuffer) const;

    ExecutionContext context_;
    std::array<size_t, 3> region_{};
    Handle<cl_mem> image_;
};

Handle<cl_sampler> createSampler(const ExecutionContext& context, const Sampler& sampler, const std::string& argument);

} // namespace cv::oclreg::detail
