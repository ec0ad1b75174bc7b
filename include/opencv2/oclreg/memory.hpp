#ifndef OPENCV_OCLREG_MEMORY_HPP
#define OPENCV_OCLREG_MEMORY_HPP

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <vector>

namespace cv::oclreg {

//! @addtogroup oclreg
//! @{

/** @brief Allocates a matrix that belongs to @p owner.

Its `getMat`, uploads, downloads and destruction work on any thread, whichever context is current. A size that the
device cannot hold is an error.
*/
CV_EXPORTS_W UMat allocate(const ocl::OpenCLExecutionContext& owner, Size size, int type);

/** @overload */
CV_EXPORTS UMat allocate(const ocl::OpenCLExecutionContext& owner, const std::vector<int>& sizes, int type);

/** @overload */
CV_EXPORTS UMat allocate(const ocl::OpenCLExecutionContext& owner, int dims, const int* sizes, int type);

/** @brief Makes a plain UMat as safe as one from allocate(), without a copy. Its views and copies gain the same.

@param m A matrix on a device, which no other thread is using.
@param owner An execution context with the `cl_context` of @p m. By default, ownerOf(m).
*/
CV_EXPORTS_W void adopt(UMat& m, const ocl::OpenCLExecutionContext& owner = ocl::OpenCLExecutionContext());

/** @brief The execution context that holds @p m, or an empty one if @p m is empty or in host memory.

A plain UMat does not record its queue. Its owner is the current context if that is compatible, or else another one
with its `cl_context`.
*/
CV_EXPORTS_W ocl::OpenCLExecutionContext ownerOf(const UMat& m);

/** @brief Whether @p m is a buffer of the `cl_context` of @p context. */
CV_EXPORTS_W bool isCompatible(const UMat& m, const ocl::OpenCLExecutionContext& context);

/** @brief Copies between any two of Mat and UMat, in any contexts, with any number of dimensions.

An empty @p dst is made in the current context. An allocated UMat of another context is an error: to write there, open a
ContextScope on its owner. Nothing passes through the host within one `cl_context`.

@param src The source.
@param dst The destination. If it has to be allocated and there is a mask, it starts as zeros.
@param mask 8-bit, of the size of @p src, with one channel or as many as @p src. Only its non-zero places are copied.
*/
CV_EXPORTS_W void copyTo(InputArray src, OutputArray dst, InputArray mask = noArray());

//! @}

} // namespace cv::oclreg

#endif
