// What a process object and its pipeline share.
#pragma once

#include "opencv2/oclreg/pipeline.hpp"

#include <map>

namespace cv::oclreg {

struct ProcessObject::State {
    struct Output {
        String name;
        PortData data;
        uint64 stamp = 0; ///< Unique to each publication in the process; 0 before the first.
    };
    struct Input {
        String name;
        std::shared_ptr<ProcessObject> source;
        size_t port = 0;
        Output constant; ///< What it has if there is no source.
        uint64 seen = 0; ///< The stamp at the last run.

        const Output& current() const { return source ? source->state_->outputs[port] : constant; }
    };

    /// The objects and all that feed them, each after its sources.
    static std::vector<std::shared_ptr<ProcessObject>> upstreamOf(const std::vector<std::shared_ptr<ProcessObject>>&);
    /// Executes the object if it is out of date, and says whether it was.
    static bool refresh(ProcessObject& object, const String& device);

    String name;
    std::vector<Input> inputs;
    std::vector<Output> outputs;
    bool modified = true;
    int64 runs = 0;

    String device;
    String program, buildOptions;
    std::map<String, Kernel> kernels;
};

namespace detail {

/// Runs `work`, and puts the object's name in front of a cv::Exception that lacks it.
template <class Work>
auto namingObject(const ProcessObject& object, const Work& work) {
    try {
        return work();
    } catch (const Exception& error) {
        const String prefix = object.name() + ": ";
        if (error.err.rfind(prefix, 0) == 0)
            throw;
        throw Exception(error.code, prefix + error.err, error.func, error.file, error.line);
    }
}

} // namespace detail
} // namespace cv::oclreg
