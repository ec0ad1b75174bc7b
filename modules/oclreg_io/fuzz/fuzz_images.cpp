#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) { // NOLINT(readability-identifier-naming)
    return readAsFile({data, size}, {"a.nii", "header.mha", "header.nrrd", "a.png", "a.tif", "a.dcm"},
                      cv::oclreg::readImage);
}
