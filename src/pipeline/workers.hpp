// Threads that take jobs in order, and waiting that a caller can interrupt.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <opencv2/core.hpp>
#include <thread>

namespace cv::oclreg::detail {

class CV_EXPORTS Workers {
public:
    explicit Workers(int count);
    /// Drops the jobs that have not begun, and waits for the others.
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    /// The future has the job's result or its exception. What the job holds is released when it ends.
    template <class Job>
    auto submit(Job job) {
        // A packaged_task would keep the job for as long as its future lives.
        auto task = std::make_shared<std::packaged_task<decltype(job())(Job&)>>([](Job& given) { return given(); });
        auto result = task->get_future();
        enqueue([task, job = std::move(job)]() mutable { (*task)(job); });
        return result;
    }

private:
    void enqueue(std::function<void()> job);
    void work();
    void stop();

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<std::function<void()>> jobs_;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

/// Throws to end a wait.
using InterruptCheck = std::function<void()>;

constexpr std::chrono::milliseconds CHECK_INTERVAL(50);

template <class Future>
void awaitReady(const Future& future, const InterruptCheck& check) {
    while (future.wait_for(CHECK_INTERVAL) != std::future_status::ready)
        check();
}

} // namespace cv::oclreg::detail
