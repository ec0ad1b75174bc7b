#include "commands.hpp"

namespace cv::oclreg::app {

namespace {

void printDevices() {
    constexpr double gibibyte = 1 << 30;
    std::printf("%-9s the SIMD path on %d threads; it needs no driver\n", "cpu", getNumThreads());
    for (const DeviceInfo& device : listDevices())
        std::printf("%-9s %s%s: %d compute units, %.1f GiB, largest buffer %.1f GiB\n%-9s %s, %s, driver %s\n",
                    device.id.c_str(), device.name.c_str(), device.isGpu ? " (GPU)" : "", device.computeUnits,
                    static_cast<double>(device.memoryBytes) / gibibyte,
                    static_cast<double>(device.maxAllocationBytes) / gibibyte, "", device.platform.c_str(),
                    device.version.c_str(), device.driverVersion.c_str());
    if (const String reason = whyNoGpu(); !reason.empty())
        std::printf("\nThere is no GPU: %s\n", reason.c_str());
}

} // namespace

void addDevices(CLI::App& program) {
    program.add_subcommand("devices", "List the devices, and say why if there is no GPU")->callback(printDevices);
}

} // namespace cv::oclreg::app
