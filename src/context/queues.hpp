// Which queues a context has, and the state that it keeps.
#pragma once

#include "context/opencl.hpp"

#include <vector>

namespace cv::oclreg::detail {

/// Notes an execution context, without keeping it alive, so that work on its queue can be waited for.
void remember(const ExecutionContext& context);

/// The remembered execution contexts that are still alive, oldest first.
std::vector<ExecutionContext> allQueues();

/// Those of them that belong to `context`.
std::vector<ExecutionContext> queuesIn(cl_context context);

/// A new, remembered execution context on the first device of `context`.
ExecutionContext newQueueIn(cl_context context);

/// Names a context in an error message.
std::string describe(cl_context context);

/// The one T of a context, which lives as long as the context does. T derives from ocl::Context::UserContext.
template <class T>
std::shared_ptr<T> stateOf(const ExecutionContext& context) {
    std::shared_ptr<T> state = context.getContext().getUserContext<T>();
    if (state)
        return state;
    static Mutex creation;
    const AutoLock lock(creation);
    state = context.getContext().getUserContext<T>();
    if (!state)
        context.getContext().setUserContext(state = std::make_shared<T>());
    return state;
}

} // namespace cv::oclreg::detail
