// Runs process objects in order, between the queues of their streamers and writers.
#include "compute/engine.hpp"
#include "context/selection.hpp"
#include "pipeline/device_name.hpp"
#include "pipeline/frame_queues.hpp"
#include "pipeline/object_state.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace cv::oclreg {

class Pipeline::Impl {
public:
    using Objects = std::vector<std::shared_ptr<ProcessObject>>;

    /// Marks one call of the user's. An object that called back into its pipeline would corrupt the queues.
    class Call {
    public:
        explicit Call(Impl& pipeline) : busy_(pipeline.busy_) {
            if (busy_.exchange(true))
                CV_Error(Error::StsBadArg, "the pipeline is already running");
        }
        ~Call() { busy_ = false; }
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;

    private:
        std::atomic<bool>& busy_;
    };

    Impl(const Objects& ends, const String& deviceName)
        : ends_(ends), context_(chooseContext(ends, deviceName)), conveyor_(context_) {
        device = detail::deviceNameOf(context_);
    }

    void update() {
        const Objects objects = ProcessObject::State::upstreamOf(ends_);
        std::vector<std::shared_ptr<Streamer>> streamers = streamersAmong(objects);
        const auto isRunning = [&](const auto& streamer) {
            return feeds_.count(streamer.get()) && streamer->index_ >= 0;
        };
        streamers.erase(std::remove_if(streamers.begin(), streamers.end(), isRunning), streamers.end());
        if (!advance(streamers))
            CV_Error(Error::StsBadArg, "a stream of the pipeline has no frame");
        refresh(objects);
        finish();
    }

    bool next() {
        check();
        const Objects objects = ProcessObject::State::upstreamOf(ends_);
        const std::vector<std::shared_ptr<Streamer>> streamers = streamersAmong(objects);
        if (streamers.empty() ? std::exchange(gaveOnlyFrame_, true) : !advance(streamers)) {
            finish();
            return false;
        }
        refresh(objects);
        for (auto& [writer, drain] : drains_)
            drain.settle(writer->queueSize_, check);
        return true;
    }

    void finish() {
        for (auto& entry : drains_)
            entry.second.settle(0, check);
    }

    String device;
    detail::InterruptCheck check = [] {};

private:
    static ocl::OpenCLExecutionContext chooseContext(const Objects& ends, const String& name) {
        if (ends.empty() || std::count(ends.begin(), ends.end(), nullptr) > 0)
            CV_Error(Error::StsNullPtr, "a pipeline needs at least one object, and none that is null");
        ocl::OpenCLExecutionContext context = detail::Engine::selectForArrays(name, true, HUGE_VAL).context();
        if (context.empty() && name != "cpu")
            for (const auto& object : ProcessObject::State::upstreamOf(ends))
                if (!object->state_->program.empty())
                    return detail::namingObject(*object, [] { return detail::contextFor("opencl"); });
        return context;
    }

    static std::vector<std::shared_ptr<Streamer>> streamersAmong(const Objects& objects) {
        std::vector<std::shared_ptr<Streamer>> streamers;
        for (const auto& object : objects)
            if (auto streamer = std::dynamic_pointer_cast<Streamer>(object))
                streamers.push_back(std::move(streamer));
        return streamers;
    }

    /// All streams move, or none: an interruption or a bad frame in one leaves them in step.
    bool advance(const std::vector<std::shared_ptr<Streamer>>& streamers) {
        for (const auto& streamer : streamers)
            feeds_.try_emplace(streamer.get(), streamer, conveyor_);
        for (const auto& streamer : streamers)
            if (!feeds_.at(streamer.get()).await(check))
                return false;
        std::vector<std::pair<int64, std::shared_future<Image>>> frames;
        frames.reserve(streamers.size());
        for (const auto& streamer : streamers)
            frames.push_back(feeds_.at(streamer.get()).take());
        for (size_t k = 0; k < frames.size(); ++k) {
            const Image frame = frames[k].second.get();
            conveyor_.receive(frame);
            streamers[k]->setOutput(frame);
            streamers[k]->index_ = frames[k].first;
        }
        return true;
    }

    void refresh(const Objects& objects) {
        std::optional<ContextScope> scope;
        if (!context_.empty())
            scope.emplace(context_);
        for (const auto& object : objects) {
            if (!ProcessObject::State::refresh(*object, device))
                continue;
            if (const auto writer = std::dynamic_pointer_cast<Writer>(object)) {
                if (drains_.count(writer.get()) == 0)
                    for (const auto& streamer : streamersAmong(ProcessObject::State::upstreamOf({object})))
                        writer->checkSource(*streamer);
                const int threads = writer->concurrent_ ? std::min(writer->queueSize_, getNumberOfCPUs()) : 1;
                conveyor_.dispatch(writer->image());
                drains_.try_emplace(writer.get(), writer, threads).first->second.push(writer->image());
            }
        }
        conveyor_.endFrame();
    }

    Objects ends_;
    ocl::OpenCLExecutionContext context_;
    detail::Conveyor conveyor_;
    std::map<const Writer*, detail::Drain> drains_;
    std::map<const Streamer*, detail::Feed> feeds_;
    bool gaveOnlyFrame_ = false;
    std::atomic<bool> busy_{false};
};

Pipeline::Pipeline(const std::shared_ptr<ProcessObject>& end, const String& device)
    : Pipeline(Impl::Objects{end}, device) {}

Pipeline::Pipeline(const std::vector<std::shared_ptr<ProcessObject>>& ends, const String& device)
    : impl_(std::make_unique<Impl>(ends, device)) {}

Pipeline::~Pipeline() = default;

void Pipeline::update() {
    const Impl::Call call(*impl_);
    impl_->update();
}

bool Pipeline::next() {
    const Impl::Call call(*impl_);
    return impl_->next();
}

int64 Pipeline::run() {
    int64 frames = 0;
    while (next())
        ++frames;
    return frames;
}

void Pipeline::finish() {
    const Impl::Call call(*impl_);
    impl_->finish();
}

void Pipeline::setInterruptCheck(std::function<void()> check) {
    const Impl::Call call(*impl_);
    impl_->check = check ? std::move(check) : [] {};
}

const String& Pipeline::device() const {
    return impl_->device;
}

} // namespace cv::oclreg
