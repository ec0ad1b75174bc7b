// Pipelines. Their threads take the GIL to call Python, so nothing here waits for them while it holds the GIL.
#include "pipeline.hpp"

#include "calls.hpp"
#include "module.hpp"
#include "pipeline/workers.hpp"

#include <pthread.h>
#include <set>
#include <utility>

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(PipelineEnds, "ProcessObject | collections.abc.Sequence[ProcessObject]");
OCLREG_HINTED_OBJECT(PipelineFrame, "typing.Any");

using Objects = std::vector<std::shared_ptr<ProcessObject>>;

/// Its members need the GIL.
class PipelineHandle {
public:
    PipelineHandle(const PipelineEnds& ends, const Device& device) : several_(PySequence_Check(ends.ptr()) != 0) {
        for (const nb::handle end : several_ ? nb::tuple(ends) : nb::make_tuple(ends))
            ends_.push_back(asProcessObject(end));
        pipeline_ = onDevice(device, [&](const String& name) { return std::make_shared<Pipeline>(ends_, name); });
        pipeline_->setInterruptCheck(checkInterrupt);
        deviceName = pipeline_->device();
        registry().open.insert(this);
    }
    ~PipelineHandle() {
        const nb::error_scope pending;
        try {
            release();
        } catch (...) { // Ctrl-C has ended the wait, and a destructor cannot raise it.
            PyErr_SetInterrupt();
        }
    }
    PipelineHandle(const PipelineHandle&) = delete;
    PipelineHandle& operator=(const PipelineHandle&) = delete;

    bool next() {
        return pipeline_ && run([](Pipeline& pipeline) { return pipeline.next(); });
    }

    PipelineFrame nextFrame() {
        const Objects ends = ends_;
        try {
            if (!next())
                throw nb::stop_iteration();
        } catch (nb::python_error& error) { // As in a generator, it would pass for the end of the stream.
            if (error.matches(PyExc_StopIteration))
                nb::raise_from(error, PyExc_RuntimeError, "an object of the pipeline raised StopIteration");
            throw;
        }
        return outputsOf(ends);
    }

    PipelineFrame update() {
        const Objects ends = ends_;
        run([](Pipeline& pipeline) { pipeline.update(); });
        return outputsOf(ends);
    }

    void close() {
        try {
            if (pipeline_.use_count() == 1 && !onPipelineThread())
                run([](Pipeline& pipeline) { pipeline.finish(); });
        } catch (...) {
            release();
            throw;
        }
        release();
    }

    /// A thread of its own ends the pipeline. So Ctrl-C can give up on a read that blocks, and the pipeline's own
    /// threads, where the garbage collector may get here, need not wait for themselves.
    void release() {
        registry().open.erase(this);
        if (!pipeline_)
            return;
        std::packaged_task<void()> task([last = std::move(pipeline_)]() mutable { last.reset(); });
        std::future<void> ended = task.get_future();
        std::thread(std::move(task)).detach();
        ends_ = {};
        if (onPipelineThread())
            registry().ending.push_back(std::move(ended));
        else
            await(ended);
    }

    /// Threads must not call into an interpreter that is ending.
    static void releaseAll() {
        while (!registry().open.empty())
            (*registry().open.begin())->release();
        for (const std::future<void>& ended : std::exchange(registry().ending, {}))
            await(ended);
    }

    /// A forked process has none of the threads, so it must never wait for them.
    static void abandonAll() {
        for (PipelineHandle* handle : std::exchange(registry().open, {}))
            registry().abandoned.push_back(std::move(handle->pipeline_));
        registry().ending.clear();
    }

    String deviceName;

private:
    struct Registry {
        std::set<PipelineHandle*> open;
        std::vector<std::future<void>> ending;
        std::vector<std::shared_ptr<Pipeline>> abandoned;
    };

    static Registry& registry() {
        static auto* const instance = new Registry; // Never destroyed: Python has ended by then.
        return *instance;
    }

    static void await(const std::future<void>& ended) {
        withoutGil([&] { detail::awaitReady(ended, checkInterrupt); });
    }

    /// Another thread may close the pipeline meanwhile. It then ends with this call.
    template <class Work>
    std::invoke_result_t<Work, Pipeline&> run(const Work& work) {
        std::shared_ptr<Pipeline> held = pipeline_;
        if (!held)
            refuse("the pipeline is closed");
        return withoutGil([&] {
            const std::shared_ptr<Pipeline> pipeline = std::move(held);
            return work(*pipeline);
        });
    }

    PipelineFrame outputsOf(const Objects& ends) const {
        nb::list values;
        for (const auto& end : ends)
            values.append(end->hasOutput() ? valueOfPort(end->output()) : nb::none());
        return nb::borrow<PipelineFrame>(several_ ? nb::object(nb::tuple(values)) : nb::object(values[0]));
    }

    bool several_;
    Objects ends_;
    std::shared_ptr<Pipeline> pipeline_;
};

} // namespace

void bindPipeline(nb::module_& module) {
    const auto itself = [](nb::handle self) { return nb::borrow<nb::typed<nb::object, PipelineHandle>>(self); };
    nb::class_<PipelineHandle>(
        module, "Pipeline",
        "Runs some process objects, and all that feed them, on one device.\n\n"
        "Iterating gives the first output of `ends` for each frame: a tuple, if they are several.\n"
        "An error in any stage is raised here. The pipeline can then go on with the next frame.")
        .def(nb::init<const PipelineEnds&, const Device&>(), "ends"_a, nb::kw_only(), deviceArgument())
        .def("update", &PipelineHandle::update,
             "Runs what is out of date, and gives the outputs. A stream stays at its frame, or takes its first.")
        .def(
            "run",
            [](PipelineHandle& self) {
                int64 frames = 0;
                while (self.next())
                    ++frames;
                return frames;
            },
            "Runs to the end of the stream, or until close(), and returns the number of frames.")
        .def("__iter__", itself)
        .def("__next__", &PipelineHandle::nextFrame)
        .def("close", &PipelineHandle::close, "Waits for the writers, and ends all threads. Any thread may call it.")
        .def("__enter__", itself)
        .def(
            "__exit__",
            [](PipelineHandle& self, const nb::args& exception) {
                if (exception.empty() || nb::handle(exception[0]).is_none())
                    self.close();
                else
                    self.release();
            },
            nb::sig("def __exit__(self, *exception: object) -> None"))
        .def_ro("device", &PipelineHandle::deviceName, "`cpu` or `opencl:N`.");
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(PipelineHandle::releaseAll));
    pthread_atfork(nullptr, nullptr, PipelineHandle::abandonAll);
}

} // namespace cv::oclreg::python
