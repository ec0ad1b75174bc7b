#ifndef OPENCV_OCLREG_CONTEXT_HPP
#define OPENCV_OCLREG_CONTEXT_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief Makes a new `cl_context` and queue on `gpu`, `opencl` or `opencl:N`. The current context stays as it is. */
CV_EXPORTS_W ocl::OpenCLExecutionContext createContext(const String& device = "opencl");

/** @brief Allocates a matrix that belongs to @p owner. */
CV_EXPORTS_W UMat allocate(const ocl::OpenCLExecutionContext& owner, Size size, int type);

/** @overload */
CV_EXPORTS UMat allocate(const ocl::OpenCLExecutionContext& owner, const std::vector<int>& sizes, int type);

//! @}

} // namespace cv::oclreg

#endif
