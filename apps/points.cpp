#include "commands.hpp"

namespace cv::oclreg::app {

namespace {

struct PointsArguments {
    std::string input, output, device;
    Mapping mapping;
};

/// Throws if the iteration missed any point by more than rounding can explain.
void checkResiduals(const PointList& list, const std::vector<Vec3d>& targets, const std::vector<double>& residuals) {
    constexpr double tolerance = 1e-5;
    std::vector<size_t> missed;
    for (size_t i = 0; i < residuals.size(); ++i)
        if (!(residuals[i] <= tolerance * (1 + norm(targets[i]))))
            missed.push_back(i);
    if (!missed.empty())
        throw Stop(ExitUntrusted,
                   format("no fixed point maps to %zu of the points, so the nearest found are written. The first, on "
                          "line %d, is missed by %.3g",
                          missed.size(), list.table.rows[missed[0]].line, residuals[missed[0]]));
}

void run(const PointsArguments& given) {
    if (given.mapping.empty())
        throw Stop(ExitUsage, "give a transform with -t, or landmarks to fit");
    std::vector<String> inputs = given.mapping.inputs();
    inputs.push_back(given.input);
    checkOutput(given.output, inputs);
    startDevice(given.device);
    PointList list = readPoints(given.input);
    const Transform transform = given.mapping.read();
    if (list.dims < transform.dims())
        throw Stop(ExitError, given.input + ": the transform is 3D, but the points have no z column");

    // A transform takes fixed points to moving ones, so it is the plain direction that needs its inverse.
    const std::vector<Vec3d> points = list.points;
    std::vector<double> residuals;
    list.points = given.mapping.inverse() ? transform.mapPoints(points) : transform.inverseMapPoints(points, residuals);
    deferInterrupts();
    writePoints(given.output, list);
    checkResiduals(list, points, residuals);
}

} // namespace

void addPoints(CLI::App& program) {
    const auto given = std::make_shared<PointsArguments>();
    CLI::App& command = *program.add_subcommand("points", "Carry points from the moving space to the fixed one");
    addPath(command, "points", given->input, "CSV with the columns x,y[,z] in world coordinates")->required();
    addPath(command, "-o,--output", given->output, "The CSV file for the result")->required();
    given->mapping.addTo(command);
    addDeviceOptions(command, given->device);
    command.get_option("--device")->description("It must exist, but points are mapped on the CPU, in double precision");
    command.callback([given] { run(*given); });
}

} // namespace cv::oclreg::app
