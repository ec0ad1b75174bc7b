#include "context/queues.hpp"

#include "opencv2/oclreg/devices.hpp"

#include <algorithm>
#include <mutex>

namespace cv::oclreg {
namespace detail {
namespace {

/// OpenCV offers no weak reference to an execution context, but a subclass can reach its shared pointer.
struct Shared : ExecutionContext {
    explicit Shared(const ExecutionContext& context) : ExecutionContext(context) {}
    explicit Shared(const std::weak_ptr<Impl>& weak) { p = weak.lock(); }
    std::weak_ptr<Impl> weak() const { return p; }
};

struct Registry {
    struct Entry {
        cl_context context;
        cl_command_queue queue;
        std::weak_ptr<ExecutionContext::Impl> weak;
    };
    std::mutex mutex;
    std::vector<Entry> entries;
};

Registry& registry() {
    static auto* const instance = new Registry; // Never destroyed: static UMats may outlive it.
    return *instance;
}

template <class Wanted>
std::vector<ExecutionContext> liveQueues(Wanted wanted) {
    std::vector<ExecutionContext> found;
    const std::lock_guard lock(registry().mutex);
    for (const Registry::Entry& entry : registry().entries)
        if (wanted(entry.context))
            if (const Shared alive(entry.weak); !alive.empty())
                found.push_back(alive);
    return found;
}

} // namespace

void remember(const ExecutionContext& context) {
    cl_command_queue queue = queueOf(context);
    const std::lock_guard lock(registry().mutex);
    auto& entries = registry().entries;
    entries.erase(
        std::remove_if(entries.begin(), entries.end(), [](const auto& entry) { return entry.weak.expired(); }),
        entries.end());
    if (std::none_of(entries.begin(), entries.end(), [&](const auto& entry) { return entry.queue == queue; }))
        entries.push_back({contextOf(context), queue, Shared(context).weak()});
}

std::vector<ExecutionContext> allQueues() {
    return liveQueues([](cl_context) { return true; });
}

std::vector<ExecutionContext> queuesIn(cl_context context) {
    return liveQueues([=](cl_context known) { return known == context; });
}

ExecutionContext newQueueIn(cl_context context) {
    static std::mutex mutex; // OpenCV's list of wrappers is not safe to search while one is being made.
    const std::lock_guard lock(mutex);
    const ocl::Context wrapper = ocl::Context::fromHandle(context);
    ExecutionContext made = ExecutionContext::create(wrapper, wrapper.device(0));
    made.useOpenCL(); // Evaluated lazily and without a lock, so do it before other threads see the context.
    remember(made);
    return made;
}

std::string describe(cl_context context) {
    if (!context)
        return "host memory";
    const auto query = OCLREG_CL(clGetContextInfo);
    std::vector<cl_device_id> devices(queryValue<cl_uint>(query, context, CL_CONTEXT_NUM_DEVICES));
    OCLREG_CALL(clGetContextInfo, context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id), devices.data(),
                nullptr);
    const std::string device = queryText(OCLREG_CL(clGetDeviceInfo), devices.at(0), CL_DEVICE_NAME);
    return format("context %p (%s)", static_cast<void*>(context), device.c_str());
}

} // namespace detail

bool isCompatible(const ocl::OpenCLExecutionContext& a, const ocl::OpenCLExecutionContext& b) {
    return !a.empty() && detail::contextOf(a) == detail::contextOf(b);
}

ContextScope::ContextScope(const ocl::OpenCLExecutionContext& context)
    : previous_(ocl::OpenCLExecutionContext::getCurrent()), usedOpenCL_(ocl::useOpenCL()) {
    if (context.empty())
        CV_Error(Error::StsBadArg, "the context of a ContextScope is empty");
    if (!previous_.empty())
        detail::remember(previous_);
    detail::remember(context);
    context.bind();
}

ContextScope::~ContextScope() {
    if (previous_.empty())
        ocl::OpenCLExecutionContext::getCurrentRef().release();
    else
        previous_.bind();
    if (ocl::useOpenCL() != usedOpenCL_)
        ocl::setUseOpenCL(usedOpenCL_);
}

} // namespace cv::oclreg
