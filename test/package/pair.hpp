// A pair of pictures with a known shift, for the programs in this folder.
#pragma once

#include <cmath>
#include <cstdio>
#include <opencv2/oclreg_io.hpp>

inline const cv::Vec3d trueShift(5, -3, 0);

/// Smooth 8-bit waves, moved by `shift`.
inline cv::oclreg::Image makePicture(const cv::Vec3d& shift) {
    cv::Mat1b pixels(96, 128);
    pixels.forEach([&](uchar& value, const int* at) {
        const double x = at[1] - shift[0], y = at[0] - shift[1];
        value = cv::saturate_cast<uchar>(128 + 60 * std::sin(x * x / 400 + y / 9) + 60 * std::cos(y * y / 300 - x / 7));
    });
    return cv::oclreg::Image(pixels);
}

/// Registers two files, and says whether that gave the true shift.
inline bool findsTrueShift(const char* fixed, const char* moving) {
    using namespace cv::oclreg;
    RegistrationOptions options;
    options.transform = TransformKind::Translation;
    const cv::Vec3d shift = registerImages(readImage(fixed), readImage(moving), options).transform.map(cv::Vec3d());
    std::printf("%s to %s: a shift of %.2f, %.2f\n", fixed, moving, shift[0], shift[1]);
    return cv::norm(shift - trueShift) < 0.1;
}
