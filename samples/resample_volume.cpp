// Turns a scan with thick slices, and its segmentation, onto a grid of 1 mm voxels.
#include <iostream>
#include <opencv2/oclreg.hpp>

namespace oclreg = cv::oclreg;

int main() {
    oclreg::Geometry thick(cv::Vec3i(96, 96, 32));
    thick.spacing = {1, 1, 3};
    cv::Mat voxels({32, 96, 96}, CV_16S, cv::Scalar(-1000));
    voxels({cv::Range(10, 20), cv::Range(30, 60), cv::Range(20, 70)}) = 40;
    const oclreg::Image scan(voxels, thick), labels(voxels > 0, thick);

    const oclreg::Geometry fine(cv::Vec3i(96, 96, 96));
    const auto turn = oclreg::Transform::euler(3, {0.2, 0, 0.1}, {}, thick.center());

    oclreg::ResampleOptions options;
    options.device = "auto";
    options.interpolation = oclreg::Interpolation::BSpline;
    options.outsideValue = -1000;
    const oclreg::Image turnedScan = oclreg::resample(scan, turn, fine, options);

    options.interpolation = oclreg::Interpolation::Label;
    options.outsideValue = 0;
    const oclreg::Image turnedLabels = oclreg::resample(labels, turn, fine, options);

    std::cout << turnedScan << "\nThe label covers " << 3 * cv::countNonZero(labels.mat()) << " mm^3 before, and "
              << cv::countNonZero(turnedLabels.mat()) << " mm^3 after.\n";
}
