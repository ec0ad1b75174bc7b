#include "metric/sampled_landmarks.hpp"

#include "metric/sampled_landmarks.cl.hpp"

namespace cv::oclreg::detail {

SampledLandmarks::SampledLandmarks(const Engine& engine, const KernelSpline& spline, const Mat1d& response)
    : engine_(engine), dims_(spline.cloud.points.cols), count_(spline.cloud.points.rows), terms_(count_ + dims_ + 1),
      row_(placementOf(spline.row(), shiftBy(spline.cloud.center))), shape_{spline.cubic ? 1 : 0,
                                                                            static_cast<float>(spline.coupling)},
      landmarks_(engine.input(Image(Mat1f(spline.cloud.points)))),
      toCoefficients_(engine.input(Image(Mat1f(Mat(response.t()))))),
      toParameters_(engine.input(Image(Mat1f(response)))) {}

KernelId SampledLandmarks::kernel(const char* name) const {
    return {programs::sampled_landmarks, name, dims_};
}

void SampledLandmarks::displace(const Buffer& samples, int entries, const Buffer& parameters) const {
    const Buffer coefficients = engine_.allocate(static_cast<size_t>(terms_) * dims_);
    engine_.map(kernel("timesMatrix"), gridOfList(terms_ * dims_), parameters, count_, 1, toCoefficients_, coefficients,
                0);
    engine_.map(kernel("displaceSamples"), gridOfList(entries), samples, row_, shape_, landmarks_, coefficients);
}

void SampledLandmarks::collect(const Buffer& samples, int entries, const TermOutlet& outlet) const {
    const Grid byTerm = gridOfList(entries, terms_);
    const int parts = engine_.parts(byTerm);
    const Buffer sums = engine_.allocate(static_cast<size_t>(parts) * dims_);
    engine_.run(Schedule::Reduce, kernel("pullTerms"), byTerm, sums, samples, row_, shape_, landmarks_);
    engine_.map(kernel("timesMatrix"), gridOfList(count_ * dims_), sums, terms_, parts / terms_, toParameters_,
                outlet.gradients, outlet.term);
}

} // namespace cv::oclreg::detail
