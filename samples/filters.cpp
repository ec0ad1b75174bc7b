// Runs every filter on a volume with thick slices. Usage: example_oclreg_filters [DEVICE]
#include <iostream>
#include <opencv2/oclreg.hpp>

using namespace cv;
using namespace cv::oclreg;

int main(int argc, char** argv) try {
    // A step from 0 to 1000 halfway along x.
    Mat pixels(std::vector<int>{20, 64, 64}, CV_16S, Scalar(0));
    pixels({Range::all(), Range::all(), Range(32, 64)}) = 1000;
    Geometry geometry(Vec3i(64, 64, 20));
    geometry.spacing = {1, 1, 3};
    const Image scan(pixels, geometry);

    // The first call names the device. The others follow their data, so nothing moves until it is read.
    const Image smooth = gaussian(scan, 2.0, argc > 1 ? argv[1] : "auto");
    GaussianOptions derivative;
    derivative.order = 1;
    const Image edges = gaussianAlong(smooth, 0, 1.0, derivative);
    const Image thumbnail = cast(shrink(smooth, Vec3i(4, 4, 1)), PixelType::UInt8);
    const Image coefficients = bsplinePrefilter(smooth, 3);

    std::cout << "slope at the step: " << edges.mat().at<float>(10, 32, 32) << " a voxel\n"
              << "thumbnail: " << thumbnail << "\ncoefficients: " << coefficients << "\n";
    for (const Image& level : pyramid(smooth))
        std::cout << "level of " << level.geometry().size << " voxels, " << level.geometry().spacing << " mm apart\n";
    return 0;
} catch (const Exception& error) {
    std::cerr << error.err << "\n";
    return 1;
}
