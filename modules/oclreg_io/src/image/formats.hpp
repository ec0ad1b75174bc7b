#pragma once

#include "../file/output.hpp"
#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg::detail {

/// An image on its way to a file.
struct ImageOutput {
    OutputFiles& files;
    std::string path;
    Image image;
    bool compress = false;
};

/// Writes any format, and names the file in any error.
void stageImage(const ImageOutput& output);

/// Whether the format that `path` names can hold `image`; if not, why.
std::string formatObjection(const std::string& path, const Image& image);

/// The files that reading or writing `path` may touch.
std::vector<std::filesystem::path> filesOf(const std::string& path, bool reading);

Image readNifti(const std::string& path);
void writeNifti(const ImageOutput& output);
/// The header's path and the data's, which are the same for `.nii`.
std::pair<std::string, std::string> niftiFiles(const std::string& path);

Image readMetaImage(const std::string& path);
void writeMetaImage(const ImageOutput& output);
/// The file that holds the pixels of an existing header.
std::string metaImageDataFile(const std::string& path);

Image readNrrd(const std::string& path);
void writeNrrd(const ImageOutput& output);
std::string nrrdDataFile(const std::string& path);

Image readGipl(const std::string& path);
void writeGipl(const ImageOutput& output);
std::string giplObjection(const Image& image);

Image readTiff(const std::string& path);
void writeTiff(const ImageOutput& output);

/// A folder of one series, or one file.
Image readDicom(const std::string& path);

Mat decodePng(const std::string& bytes);
std::string encodePng(const Mat& pixels);
Mat decodeJpeg(const std::string& bytes);
std::string encodeJpeg(const Mat& pixels);
/// Other photographs go through OpenCV's imgcodecs.
Mat readWithImgcodecs(const std::string& path);
std::string encodeWithImgcodecs(const std::string& extension, const Mat& pixels);

} // namespace cv::oclreg::detail
