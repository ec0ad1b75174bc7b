#include "registration/compile_ahead.hpp"

#include "compute/basics.cl.hpp"
#include "filter/small_blur.cl.hpp"
#include "metric/field_metric.cl.hpp"
#include "metric/mind.cl.hpp"
#include "metric/planes.cl.hpp"
#include "metric/pose_patches.cl.hpp"
#include "optimizer/field_descent.cl.hpp"
#include "registration/blanks.cl.hpp"
#include "registration/discrete_search.cl.hpp"
#include "registration/fields.cl.hpp"
#include "registration/folds.cl.hpp"
#include "registration/pose_scan.cl.hpp"
#include "registration/preparation.cl.hpp"

namespace cv::oclreg::detail {

std::vector<std::future<void>> compileAhead(const Engine& engine, int dims, TransformKind kind) {
    using namespace programs;
    std::vector<const Program*> needed = {&preparation, &small_blur, &planes, &pose_scan, &pose_patches};
    if (kind >= TransformKind::BSpline)
        needed.insert(needed.end(), {&blanks, &mind, &fields, &field_metric, &field_descent, &folds, &discrete_search});
    std::vector<std::future<void>> builds;
    builds.reserve(needed.size() + 1);
    for (const Program* program : needed)
        builds.push_back(engine.compileAhead(*program, dims));
    if (kind >= TransformKind::BSpline)
        builds.push_back(engine.compileAhead(basics, 2));
    return builds;
}

} // namespace cv::oclreg::detail
