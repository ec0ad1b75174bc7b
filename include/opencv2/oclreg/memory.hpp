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

/** @brief Returns to the drivers the freed buffers that were kept for reuse: at most a sixteenth of a device. */
CV_EXPORTS_W void releaseSpareMemory();

/** @brief Makes a plain UMat as safe as one from allocate(), without a copy. Its views and copies gain the same.

@param m A matrix on a device, which no other thread is using.
@param owner An execution context with the `cl_context` of @p m. By default, ownerOf(m).
*/
CV_EXPORTS void adopt(UMat& m, const ocl::OpenCLExecutionContext& owner = ocl::OpenCLExecutionContext());

/** @brief The execution context that holds @p m, or an empty one if @p m is empty or in host memory.

A plain UMat does not record its queue. Its owner is the current context if that is compatible, or else another one
with its `cl_context`.
*/
CV_EXPORTS_W ocl::OpenCLExecutionContext ownerOf(const UMat& m);

/** @brief Whether @p m is a buffer of the `cl_context` of @p context. */
CV_EXPORTS_W bool isCompatible(const UMat& m, const ocl::OpenCLExecutionContext& context);

/** @brief Throws, naming the array and both contexts, unless all @p arrays that are allocated are in the current
context.

Call it before handing them to a stock OpenCV function, which checks nothing. It also makes the current queue wait for
earlier work on them.
*/
CV_EXPORTS_W void requireCurrent(const std::vector<UMat>& arrays);

/** @brief Copies between any two of Mat and UMat, in any contexts, with any number of dimensions.

An empty @p dst is made in the current context. An allocated UMat of another context is an error: to write there, open a
ContextScope on its owner. Nothing passes through the host within one `cl_context`.

@param src The source.
@param dst The destination. If it has to be allocated and there is a mask, it starts as zeros.
@param mask 8-bit, of the size of @p src, with one channel or as many as @p src. Only its non-zero places are copied.
*/
CV_EXPORTS_W void copyTo(InputArray src, OutputArray dst, InputArray mask = noArray());

/** @brief dst = alpha * src + beta, rounded and saturated to @p depth, under the rules of copyTo().

It runs where @p dst is. A negative @p depth keeps that of @p src.
*/
CV_EXPORTS_W void convertTo(InputArray src, OutputArray dst, int depth, double alpha = 1, double beta = 0);

/** @brief Sets @p dst, or its places where @p mask is non-zero, to @p value, under the rules of copyTo().

With more than four channels, @p value must be a `Scalar::all`.
*/
CV_EXPORTS_W void setTo(InputOutputArray dst, const Scalar& value, InputArray mask = noArray());

/** @brief A continuous copy of @p src, from any context, in the current one. */
CV_EXPORTS_W UMat clone(const UMat& src);

/** @brief A continuous copy of a Mat or a UMat in @p context, whichever is current. */
CV_EXPORTS_W UMat clone(InputArray src, const ocl::OpenCLExecutionContext& context);

/** @brief Makes @p m belong to @p context.

Within one `cl_context` this is adopt(). Otherwise @p m becomes a copy, and other headers keep the old buffer.
*/
CV_EXPORTS_W void moveTo(CV_IN_OUT UMat& m, const ocl::OpenCLExecutionContext& context);

//! @}

} // namespace cv::oclreg

#endif
