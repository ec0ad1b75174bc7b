// The subcommands of `oclreg`.
#pragma once

#include "choices.hpp"

#include <future>

namespace cv::oclreg::app {

enum ExitStatus { ExitError = 1, ExitUsage = 2, ExitUntrusted = 3, ExitInterrupted = 130 };

/// Ends the command with a message and an exit status.
struct Stop : std::runtime_error {
    Stop(ExitStatus status, const std::string& message) : std::runtime_error(message), status(status) {}
    ExitStatus status;
};

void addRegister(CLI::App& program);
void addBatch(CLI::App& program);
void addMotion(CLI::App& program);
void addWarp(CLI::App& program);
void addPoints(CLI::App& program);
void addFileCommands(CLI::App& program);
void addDevices(CLI::App& program);
void addElastix(CLI::App& program);

/// `--interpolation`, `--order`, `--border`, `--outside` and `--pixel-type`.
void addSamplingOptions(CLI::App& command, ResampleOptions& options);

/// Acts as elastix or transformix if the program or its command has that name, and says whether it did.
bool runAsElastix(int argc, char** argv);

/// Reads on another thread. An empty path gives an empty image.
std::future<Image> startReading(const std::string& path);

/// Makes the context of a named OpenCL device, which takes long enough to be worth doing while files are read.
void startDevice(const std::string& device);

/// From now on Ctrl-C and SIGTERM only set interrupted(), so that no half-written file is left. A second one kills.
void deferInterrupts();
bool interrupted();

/// `--fixed-points` and `--moving-points`.
struct LandmarkFiles {
    void addTo(CLI::App& command);
    bool given() const { return !fixed.empty(); }
    /// Throws unless they pair up.
    std::pair<PointList, PointList> read() const;

    std::string fixed, moving;
};

/// The options by which `warp` and `points` are given a transform.
class Mapping {
public:
    void addTo(CLI::App& command);
    bool empty() const { return arguments_.empty() && !landmarks_.given(); }
    /// From fixed to moving points, whether or not inverse() is set.
    Transform read() const;
    bool inverse() const { return inverse_; }
    std::vector<String> inputs() const;
    /// The grid of the image that the data is carried to, if the transform's files tell it.
    Geometry targetGrid(const Transform& transform) const;

private:
    std::vector<std::string> arguments_;
    LandmarkFiles landmarks_;
    LandmarkModel model_ = LandmarkModel::ThinPlate;
    bool inverse_ = false, add_ = false;
};

} // namespace cv::oclreg::app
