#ifndef OPENCV_OCLREG_CONTEXT_HPP
#define OPENCV_OCLREG_CONTEXT_HPP

// The context layer, which can be used without the rest of the module.

#include "opencv2/oclreg/devices.hpp"
#include "opencv2/oclreg/kernel.hpp"
#include "opencv2/oclreg/memory.hpp"

#endif
