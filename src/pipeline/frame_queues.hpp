// The bounded queues between a pipeline and the threads of its streamers and writers.
#pragma once

#include "opencv2/oclreg/pipeline.hpp"
#include "pipeline/conveyor.hpp"
#include "pipeline/workers.hpp"

#include <atomic>

namespace cv::oclreg::detail {

/// Reads and uploads ahead.
class Feed {
public:
    Feed(std::shared_ptr<Streamer> streamer, const Conveyor& conveyor);

    /// Waits until the next frame is read and due. False if the stream has ended.
    bool await(const InterruptCheck& check);
    /// After await(): the frame's index, and the frame or its error.
    std::pair<int64, std::shared_future<Image>> take();

private:
    using Clock = std::chrono::steady_clock;

    void fill();
    Image load(int64 index);

    std::shared_ptr<Streamer> streamer_;
    const Conveyor& conveyor_;
    std::atomic<int64> length_; ///< The greatest int64 until it is known.
    int64 nextIndex_ = 0;
    Clock::time_point due_;
    std::deque<std::pair<int64, std::shared_future<Image>>> pending_;
    Workers workers_; ///< Last, so that they end first.
};

/// Downloads and writes behind.
class Drain {
public:
    Drain(std::shared_ptr<Writer> writer, int threads);
    /// Waits for all frames, and logs their errors.
    ~Drain();
    Drain(const Drain&) = delete;
    Drain& operator=(const Drain&) = delete;

    void push(const Image& frame);
    /// Waits until no more than `most` frames are unwritten. Throws the first error among those that have ended.
    void settle(size_t most, const InterruptCheck& check);

private:
    std::shared_ptr<Writer> writer_;
    int64 nextIndex_ = 0;
    std::deque<std::future<void>> pending_;
    Workers workers_;
};

} // namespace cv::oclreg::detail
