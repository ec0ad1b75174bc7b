#ifndef OPENCV_OCLREG_IO_HPP
#define OPENCV_OCLREG_IO_HPP

/** @defgroup oclreg_io Image, transform and point files

Every error is a cv::Exception that names the file and the cause. A file appears whole or not at all.
*/

#include "opencv2/oclreg.hpp"
#include "opencv2/oclreg_io/batch.hpp"
#include "opencv2/oclreg_io/elastix.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "opencv2/oclreg_io/results.hpp"
#include "opencv2/oclreg_io/streams.hpp"
#include "opencv2/oclreg_io/tables.hpp"
#include "opencv2/oclreg_io/transforms.hpp"

#endif
