#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) { // NOLINT(readability-identifier-naming)
    return readAsFile({data, size}, {"a.nii", "header.mha", "header.nrrd", "a.png", "a.tif", "a.dcm", "a.jpg"},
                      cv::oclreg::readImage);
}

/// Teem loses 88 bytes whenever it refuses a header that lacks a field, and its decoder if bzip2 data is corrupt.
extern "C" const char* __lsan_default_suppressions() { // NOLINT
    return "leak:airArrayNew\nleak:BZ2_";
}
