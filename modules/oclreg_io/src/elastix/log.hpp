#pragma once

#include "opencv2/oclreg_io/elastix.hpp"

#include <set>

namespace cv::oclreg::detail {

/// The output folder of a job, and its log.
class ElastixLog {
public:
    /// `inputs` are never overwritten.
    ElastixLog(const ElastixOutput& output, std::vector<String> inputs);

    /// Runs `work`, then writes the log as `name`, also if `work` throws.
    void record(const std::string& name, const std::function<void()>& work);
    void say(const std::string& line) { add(line, false); }
    /// Says each thing once.
    void warn(const std::string& line);
    /// The path for a file of the output folder. Throws if it cannot or must not be written.
    std::string pathFor(const std::string& name) const;
    void protect(const std::vector<String>& inputs) { inputs_.insert(inputs_.end(), inputs.begin(), inputs.end()); }
    const String& device() const { return output_.device; }

private:
    void add(const std::string& line, bool warning);

    const ElastixOutput& output_;
    std::vector<String> inputs_;
    std::string text_;
    std::set<std::string> warnings_;
};

} // namespace cv::oclreg::detail
