// Writes a pair, and registers it. BMP goes through a plugin, which must therefore be found.
#include "pair.hpp"

int main() {
    cv::oclreg::writeImage("fixed.nii.gz", makePicture(cv::Vec3d()));
    cv::oclreg::writeImage("moving.bmp", makePicture(trueShift));
    return findsTrueShift("fixed.nii.gz", "moving.bmp") ? 0 : 1;
}
