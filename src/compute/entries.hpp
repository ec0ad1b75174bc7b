// Launches kernels that use compute/entries.h.
#pragma once

#include "compute/engine.hpp"

namespace cv::oclreg::detail {

/// `count` and `run` are multiples of GROUP_X. The kernel takes them before the other arguments.
template <class... Arguments>
void scatterEntries(const Engine& engine, const KernelId& kernel, int count, int run, const Arguments&... arguments) {
    // Small work groups spread a short list over the whole device.
    const Grid tasks{{divUp(count, engine.onOpenCL() ? GROUP_X : run), GROUP_X, 1}, 1};
    engine.run(Schedule::Tasks, kernel, tasks, count, run, arguments...);
}

} // namespace cv::oclreg::detail
