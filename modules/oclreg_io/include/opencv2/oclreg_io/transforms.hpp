#ifndef OPENCV_OCLREG_IO_TRANSFORMS_HPP
#define OPENCV_OCLREG_IO_TRANSFORMS_HPP

#include "opencv2/oclreg/transform.hpp"

namespace cv::oclreg {

//! @addtogroup oclreg_io
//! @{

/** @brief Reads a mapping from fixed to moving points.

@param path A folder that saveResult() wrote, an ITK text transform, an ANTs `.mat` file, an elastix
TransformParameters file, an image of displacements in LPS, or a homography as three rows of three numbers.
*/
CV_EXPORTS_W Transform readTransform(const String& path);

/** @brief Writes @p transform in the format that the extension of @p path names.

| Extension | Holds |
|---|---|
| `.tfm`, `.txt` | any composition of affine transforms, B-splines and fields, as ITK text; or one homography |
| `.mat` | affine transforms, merged into one |
| an image's | one field. toField() turns any transform into one |
*/
CV_EXPORTS_W void writeTransform(const String& path, const Transform& transform);

//! @}

} // namespace cv::oclreg

#endif
