// Finds the shift between two images by descending the sampler's gradient. Usage: example_oclreg_sampler [DEVICE]
#include <iostream>
#include <opencv2/oclreg.hpp>

using namespace cv;
using namespace cv::oclreg;

int main(int argc, char** argv) try {
    SamplerOptions options;
    options.border = SamplerBorder::Mirror;
    options.device = argc > 1 ? argv[1] : "auto";

    Mat image(96, 128, CV_32F);
    randu(image, 0, 1);
    gaussian(image, image, 4.0);
    Mat_<Vec2f> grid(image.size());
    grid.forEach([](Vec2f& point, const int* at) { point = Vec2i(at[1], at[0]); });
    Mat target;
    sample(image, grid + Scalar(2.25, -1.5), target, options);

    // The loss is half the sum of the squared errors, so the errors are its gradient by the sampled values.
    Scalar shift;
    Mat values, slopes, gradient;
    sampleGradients(image, grid, Mat::ones(image.size(), CV_32F), noArray(), slopes, options);
    const double step = 1 / norm(slopes, NORM_L2SQR);
    for (int iteration = 0; iteration < 30; ++iteration) {
        const Mat points = grid + shift;
        sample(image, points, values, options);
        sampleGradients(image, points, values - target, noArray(), gradient, options);
        shift -= sum(gradient) * step;
    }
    std::cout << format("shift: %.2f, %.2f\n", shift[0], shift[1]);
    return 0;
} catch (const Exception& error) {
    std::cerr << error.err << "\n";
    return 1;
}
