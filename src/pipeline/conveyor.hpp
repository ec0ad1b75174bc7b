// Moves frames to and from a device on queues of their own, so that the bus works while kernels run.
#pragma once

#include "context/opencl.hpp"
#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg::detail {

/// A buffer's transfers run on its owner's queue, so a frame changes owner as it passes. Only the computing thread does
/// that, and only while no other has the frame.
class Conveyor {
public:
    /// With an empty context, all calls do nothing.
    explicit Conveyor(const ExecutionContext& computing);

    /// On a reading thread.
    void upload(const Image& frame) const;
    /// On the computing thread, after upload().
    void receive(const Image& frame) const;
    /// On the computing thread. Any thread can then download the frame without holding up later kernels.
    void dispatch(const Image& frame) const;
    /// Waits for the kernels of the frame before this one, so that work cannot pile up in the driver.
    void endFrame();

private:
    ExecutionContext computing_, inward_, outward_;
    Handle<cl_event> lastFrame_;
};

} // namespace cv::oclreg::detail
