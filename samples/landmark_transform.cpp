// Fits a thin-plate spline to landmarks, checks it for folds, and takes a point there and back.
#include <iostream>
#include <opencv2/oclreg.hpp>

namespace oclreg = cv::oclreg;

int main() {
    const std::vector<cv::Vec3d> fixed = {{20, 20, 0}, {180, 20, 0}, {20, 180, 0}, {180, 180, 0}, {100, 100, 0}};
    const std::vector<cv::Vec3d> moving = {{25, 18, 0}, {183, 30, 0}, {15, 176, 0}, {175, 190, 0}, {115, 95, 0}};
    const oclreg::Transform warp = oclreg::fitLandmarks(oclreg::LandmarkModel::ThinPlate, 2, fixed, moving);

    const oclreg::Geometry grid(cv::Size(200, 200));
    double least = 0, most = 0;
    cv::minMaxIdx(oclreg::jacobianDeterminant(warp, grid).mat(), &least, &most);
    std::cout << "Areas change by factors from " << least << " to " << most << ".\n";

    const oclreg::Inversion inverse = oclreg::invert(warp, grid);
    const cv::Vec3d point(70, 120, 0), mapped = warp.map(point);
    std::cout << point << " goes to " << mapped << " and back to " << inverse.transform.map(mapped)
              << ".\nThe inverse misses by at most " << inverse.maxResidual << " pixels.\n";
}
