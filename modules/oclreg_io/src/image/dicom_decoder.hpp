#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <sys/types.h>

namespace cv::oclreg::detail {

/// One plane of a DICOM file, with its values as they are stored.
struct DicomSlice {
    Mat pixels;
    Vec3d position, alongRow, alongColumn, spacing;
    double slope = 1, intercept = 0;
    std::string name;
};

/// A process that decodes files with GDCM, one after another. plugin/gdcm.hpp says why, and what it sends.
class DicomDecoder {
public:
    explicit DicomDecoder(const std::vector<std::filesystem::path>& files);
    DicomDecoder(const DicomDecoder&) = delete;
    DicomDecoder& operator=(const DicomDecoder&) = delete;
    ~DicomDecoder();

    /// The frames of the next file, without names.
    std::vector<DicomSlice> next();

private:
    /// False if the process ends first.
    bool receive(void* destination, size_t count) const;
    void stop() const;

    pid_t process_ = 0;
    int pipe_ = -1;
};

} // namespace cv::oclreg::detail
