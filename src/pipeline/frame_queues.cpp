#include "pipeline/frame_queues.hpp"

#include "pipeline/object_state.hpp"

#include <opencv2/core/utils/logger.hpp>

namespace cv::oclreg::detail {
namespace {

bool isPastTheEnd(const std::shared_future<Image>& frame) {
    try {
        return frame.get().empty();
    } catch (...) { // Whoever takes the frame gets its error.
        return false;
    }
}

} // namespace

Feed::Feed(std::shared_ptr<Streamer> streamer, const Conveyor& conveyor)
    : streamer_(std::move(streamer)), conveyor_(conveyor),
      length_(streamer_->count() < 0 ? std::numeric_limits<int64>::max() : streamer_->count()),
      workers_(streamer_->count() < 0 ? 1 : std::min(streamer_->options().queueSize, getNumberOfCPUs())) {
    fill();
}

void Feed::fill() {
    const StreamOptions& options = streamer_->options();
    while (static_cast<int>(pending_.size()) < options.queueSize) {
        if (nextIndex_ >= length_) {
            if (!options.loop || length_ == 0)
                return;
            nextIndex_ = 0;
        }
        const int64 index = nextIndex_++;
        pending_.emplace_back(index, workers_.submit([this, index] { return load(index); }));
    }
}

Image Feed::load(int64 index) {
    if (index >= length_)
        return {};
    return namingObject(*streamer_, [&] {
        Image frame = streamer_->read(index);
        if (!frame.empty())
            conveyor_.upload(frame);
        else if (streamer_->count() < 0)
            length_ = index;
        else
            CV_Error(Error::StsBadArg, "frame " + std::to_string(index) + " is empty");
        return frame;
    });
}

bool Feed::await(const InterruptCheck& check) {
    for (;; pending_.pop_front()) {
        fill();
        if (pending_.empty())
            return false;
        awaitReady(pending_.front().second, check);
        if (!isPastTheEnd(pending_.front().second))
            break;
    }
    while (Clock::now() < due_) {
        std::this_thread::sleep_until(std::min(due_, Clock::now() + CHECK_INTERVAL));
        check();
    }
    return true;
}

std::pair<int64, std::shared_future<Image>> Feed::take() {
    if (const double rate = streamer_->options().frameRate; rate > 0) {
        const auto period = std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / rate));
        // Slight lateness is made up, so that the rate does not sag. A stall is not, or a burst would follow it.
        const Clock::time_point now = Clock::now();
        due_ = (now - due_ < period / 2 ? due_ : now) + period;
    }
    auto frame = std::move(pending_.front());
    pending_.pop_front();
    fill();
    return frame;
}

Drain::Drain(std::shared_ptr<Writer> writer, int threads) : writer_(std::move(writer)), workers_(threads) {}

Drain::~Drain() {
    for (std::future<void>& written : pending_)
        try {
            written.get();
        } catch (const std::exception& error) {
            CV_LOG_ERROR(nullptr, "a frame was not written: " << error.what());
        } catch (...) {
            CV_LOG_ERROR(nullptr, "a frame was not written by " << writer_->name());
        }
}

void Drain::push(const Image& frame) {
    pending_.push_back(workers_.submit([this, frame, index = nextIndex_++] {
        namingObject(*writer_, [&] {
            frame.mat();
            writer_->write(index, frame);
        });
    }));
}

void Drain::settle(size_t most, const InterruptCheck& check) {
    const auto hasEnded = [](const std::future<void>& written) {
        return written.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (!pending_.empty() && (pending_.size() > most || hasEnded(pending_.front()))) {
        awaitReady(pending_.front(), check);
        std::future<void> written = std::move(pending_.front());
        pending_.pop_front();
        written.get();
    }
}

} // namespace cv::oclreg::detail
