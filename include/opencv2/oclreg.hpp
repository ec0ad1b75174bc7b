#ifndef OPENCV_OCLREG_HPP
#define OPENCV_OCLREG_HPP

/** @namespace cv::oclreg
@brief All that the modules oclreg and oclreg_io export.
*/

/** @defgroup oclreg Image resampling and registration on OpenCL and the CPU */

#include "opencv2/oclreg/context.hpp"
#include "opencv2/oclreg/filter.hpp"
#include "opencv2/oclreg/image.hpp"
#include "opencv2/oclreg/motion.hpp"
#include "opencv2/oclreg/parametric.hpp"
#include "opencv2/oclreg/pipeline.hpp"
#include "opencv2/oclreg/process_objects.hpp"
#include "opencv2/oclreg/registration.hpp"
#include "opencv2/oclreg/resample.hpp"
#include "opencv2/oclreg/sampler.hpp"
#include "opencv2/oclreg/transform.hpp"

#endif
