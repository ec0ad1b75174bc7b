// Who owns a buffer.
#pragma once

#include "context/opencl.hpp"

namespace cv::oclreg::detail {

/// The allocator of the matrices that know their owner.
MatAllocator* owningAllocator();

/// Records the owner of a stock OpenCL buffer and hands it to owningAllocator().
void setOwner(UMatData* data, const ExecutionContext& owner);

/// The total size of the live buffers on a device that have a recorded owner.
size_t bytesOwnedOn(cl_device_id device);

/// The owner that setOwner recorded, or null.
const ExecutionContext* recordedOwner(const UMatData* data);

/// The context of a buffer, or null for no data or host memory.
cl_context contextOf(const UMatData* data);

/// See the public ownerOf.
ExecutionContext ownerOf(const UMatData* data);

/// Throws, naming the argument and both contexts, unless `data` belongs to `expected`.
void requireContext(const UMatData* data, cl_context expected, const std::string& argument);

/// The buffer, for commands on the device: any newer host copy is written to it first. It must not be mapped.
cl_mem bufferOf(UMatData* data, bool written);

} // namespace cv::oclreg::detail
