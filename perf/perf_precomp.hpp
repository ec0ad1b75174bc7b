#ifndef OPENCV_OCLREG_PERF_PRECOMP_HPP
#define OPENCV_OCLREG_PERF_PRECOMP_HPP

#include "opencv2/oclreg.hpp"

#include <opencv2/ts.hpp>

#endif
