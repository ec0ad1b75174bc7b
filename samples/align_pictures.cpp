// Aligns two pictures, first by a matrix for warpAffine and then by a map for remap.
#include <iostream>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclreg.hpp>

namespace oclreg = cv::oclreg;

int main() {
    cv::Mat fixed(300, 400, CV_8U, cv::Scalar(0));
    cv::RNG random(1);
    for (int k = 0; k < 150; ++k) {
        const cv::Point centre(random.uniform(90, 310), random.uniform(60, 240));
        cv::circle(fixed, centre, random.uniform(4, 20), random.uniform(60, 255), cv::FILLED, cv::LINE_AA);
    }
    cv::Mat moving;
    cv::warpAffine(fixed, moving, cv::Matx23d(0, -0.9, 340, 0.9, 0, -25), fixed.size());

    cv::Mat matrix, aligned;
    const oclreg::RegistrationResult result = oclreg::findTransform(fixed, moving, matrix);
    cv::warpAffine(moving, aligned, matrix, fixed.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    std::cout << result.reason << '\n'
              << matrix << "\nPSNR rises from " << cv::PSNR(fixed, moving) << " to " << cv::PSNR(fixed, aligned)
              << " dB.\n";

    cv::Mat map;
    oclreg::findDenseMap(fixed, moving, map);
    cv::remap(moving, aligned, map, cv::noArray(), cv::INTER_LINEAR);
    std::cout << "With a dense map it is " << cv::PSNR(fixed, aligned) << " dB.\n";
    return result.verdict == oclreg::Verdict::Success ? 0 : 1;
}
