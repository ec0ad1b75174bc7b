// The landmark term of the dense solver.
#pragma once

#include "opencv2/oclreg/registration.hpp"
#include "registration/fields.hpp"

namespace cv::oclreg::detail {

class LandmarkPull {
public:
    /// For fields on `nodes` that go before `pose`. A pull moves a landmark by up to `unit` of length.
    LandmarkPull(const Engine& engine, const RegistrationOptions& options, const Matx44d& pose, const Geometry& nodes,
                 double unit);

    /// Changes the field in place. Without landmarks it does nothing.
    void apply(const Field& field) const;

private:
    Engine engine_;
    int count_;
    Buffer points_, unitsPerVoxel_;
};

} // namespace cv::oclreg::detail
