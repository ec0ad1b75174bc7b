// Gradient descent on a weighted sum of terms, with the parameters and the gain on the device.
#pragma once

#include "compute/engine.hpp"
#include "compute/term_outlet.hpp"
#include "opencv2/oclreg/optimizer.hpp"

namespace cv::oclreg::detail {

struct JournalEntry {
    IterationRecord record;
    std::vector<double> counts; ///< Of the points that each term used.
};

class StochasticDescent {
public:
    /// read() must follow within so many steps.
    static constexpr int MOST_UNREAD = 256;

    /// `rates` are 1 / sqrt(scale) for each parameter.
    StochasticDescent(const Engine& engine, const std::vector<float>& rates, const std::vector<float>& weights,
                      bool relative);

    static std::future<void> compileAhead(const Engine& engine);

    TermOutlet outlet(int term) const;
    /// Adds the terms' gradients and moves `parameters`. `first` forgets the steps before.
    void step(const Buffer& parameters, const GainSchedule& gain, bool first);
    /// The steps since the last call.
    std::vector<JournalEntry> read();
    /// The last gradient, times the rates.
    std::vector<double> gradient() const;

private:
    Engine engine_;
    int parameters_, terms_, parts_, width_;
    bool relative_;
    Buffer rates_, weights_, gradients_, last_, journal_;
    int firstUnread_ = 0, unread_ = 0, previousRow_ = 0;
};

} // namespace cv::oclreg::detail
