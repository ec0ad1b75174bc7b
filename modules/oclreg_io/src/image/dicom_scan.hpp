#pragma once

#include <optional>
#include <string>

namespace cv::oclreg::detail {

struct DicomSeries {
    std::string uid, description;
};

/// Whether a file starts as DICOM does, whatever its name.
bool isDicom(const std::string& path);

/// The series of a DICOM image, or nothing if the file holds no pixels, as a DICOMDIR or a report.
/// It also checks that all elements lie inside the file and that the pixels fit the header. GDCM does not: it fills in
/// missing pixels, allocates whatever a length asks for, and aborts on a file that ends inside an element.
std::optional<DicomSeries> scanDicom(const std::string& path);

} // namespace cv::oclreg::detail
