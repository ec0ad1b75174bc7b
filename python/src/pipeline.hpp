// What the bindings of pipelines and of their objects share.
#pragma once

#include "types.hpp"

namespace cv::oclreg::python {

/// Keeps the Python object alive. Its last copy may be dropped on any thread, which then waits for the GIL.
std::shared_ptr<ProcessObject> asProcessObject(nb::handle object);

nb::object valueOfPort(const PortData& data);

/// Whether a pipeline started this thread, to call a Python streamer or writer.
bool onPipelineThread();

} // namespace cv::oclreg::python
