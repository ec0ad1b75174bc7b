#pragma once

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg::detail {

/// Linear transforms near the inverse of a non-linear one. Throws if its linear steps are singular.
struct InverseGuesses {
    explicit InverseGuesses(const Transform& transform);

    Transform within; ///< Takes each field and B-spline as the affine transform that is nearest to it.
    Transform beyond; ///< Takes them as the identity, which they are beyond their edges.
};

} // namespace cv::oclreg::detail
