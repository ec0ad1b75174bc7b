// A transform on an engine, ready for a kernel whose parameters end with CHAIN.
#pragma once

#include "compute/budget.hpp"
#include "transform/chain_plan.hpp"
#include "transform/linear_map.hpp"

namespace cv::oclreg::detail {

#include "transform/chain_abi.h"

/// A box of the field that a chain starts with, which stands for the whole. No point of the field beyond it may be
/// read.
struct FieldPart {
    Image vectors; ///< Empty for the whole.
    Vec3i corner;
};

class KernelChain {
public:
    KernelChain(const Engine& engine, const ChainPlan& plan, const FieldPart& part = {});

    /// Engine::run, with the chain after the other arguments.
    template <class... Arguments>
    void run(Schedule schedule, const KernelId& kernel, const Grid& grid, const Arguments&... arguments) const {
        engine_.run(schedule, kernel, grid, arguments..., chain_, steps_, vectors_,
                    Variant{"firstOperation", chain_.first.operation}, Variant{"otherOperations", otherOperations_});
    }
    /// Engine::maxima, likewise.
    template <class... Arguments>
    std::vector<double> maxima(const KernelId& kernel, const Grid& grid, int count,
                               const Arguments&... arguments) const {
        return engine_.maxima(kernel, grid, count, arguments..., chain_, steps_, vectors_,
                              Variant{"firstOperation", chain_.first.operation},
                              Variant{"otherOperations", otherOperations_});
    }

    /// What the plan's vectors take on a device.
    static Footprint footprint(const ChainPlan& plan, const FieldPart& part = {});

private:
    Engine engine_;
    Chain chain_{};
    Buffer steps_;
    Buffer vectors_;
    int otherOperations_ = 0;
};

/// What Engine::select needs to know of a job.
struct Workload {
    std::vector<Image> data;
    double coreSeconds = 0;
};

/// For a job that takes `voxels` through a transform, and spends `nanoseconds` more on each.
Workload workloadOf(const Transform& transform, double voxels, double nanoseconds);

} // namespace cv::oclreg::detail
