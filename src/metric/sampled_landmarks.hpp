// The displacements of a spline's landmarks as the parameters of a cost on sampled points.
#pragma once

#include "compute/term_outlet.hpp"
#include "metric/sampled_image.hpp"
#include "transform/kernel_chain.hpp"
#include "transform/kernel_spline.hpp"

namespace cv::oclreg::detail {

/// Samples are measured from the centre of the spline's cloud.
class SampledLandmarks {
public:
    /// `response` is the spline's.
    SampledLandmarks(const Engine& engine, const KernelSpline& spline, const Mat1d& response);

    /// Leaves the displacement of each of the `entries` in place of its slope.
    void displace(const Buffer& samples, int entries, const Buffer& parameters) const;
    /// Turns the gradients at the samples into that by the parameters.
    void collect(const Buffer& samples, int entries, const TermOutlet& outlet) const;

private:
    KernelId kernel(const char* name) const;

    Engine engine_;
    int dims_, count_, terms_;
    Placement row_;
    KernelShape shape_;
    Buffer landmarks_, toCoefficients_, toParameters_;
};

} // namespace cv::oclreg::detail
