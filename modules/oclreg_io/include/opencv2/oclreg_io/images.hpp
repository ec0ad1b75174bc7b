#ifndef OPENCV_OCLREG_IO_IMAGES_HPP
#define OPENCV_OCLREG_IO_IMAGES_HPP

#include "opencv2/oclreg/image.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief Reads a NIfTI, MetaImage, NRRD, TIFF, DICOM or photograph file, or a folder of one DICOM series.

The geometry is what ITK 5.4 reads; a header that contradicts itself is logged as a warning.
Colour channels are in the order red, green, blue, alpha in every format, as in ITK and unlike cv::imread(). A
photograph has unit spacing.
*/
CV_EXPORTS_W Image readImage(const String& path);

/** @brief Writes @p image in the format that the extension of @p path names.

@param path The file to create or replace.
@param image The image. A photograph keeps only its pixels.
@param compress Whether to compress MetaImage, NRRD and TIFF. NIfTI is compressed if its name ends in `.gz`.
*/
CV_EXPORTS_W void writeImage(const String& path, const Image& image, bool compress = false);

/** @brief The extension by which @p path names an image format, in lower case, such as `.nii.gz`; or nothing. */
CV_EXPORTS_W String imageExtension(const String& path);

/** @brief Throws unless @p path can be written, and writing it would leave all @p inputs as they are.

Links, and the data files that belong to `.hdr`, `.mhd` and `.nhdr` headers, count too.
*/
CV_EXPORTS_W void checkOutput(const String& path, const std::vector<String>& inputs);

/** @brief checkOutput() for each of @p paths. It looks at each input only once. */
CV_EXPORTS_W void checkOutputs(const std::vector<String>& paths, const std::vector<String>& inputs);

/** @brief Throws unless the format that @p path names can hold an image like @p image.

It reads no pixel. With an empty image, only the name is checked.
*/
CV_EXPORTS_W void checkFormat(const String& path, const Image& image);

//! @}

} // namespace cv::oclreg

#endif
