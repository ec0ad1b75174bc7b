// copyTo, convertTo, setTo and their kin. Each runs where its destination is, and brings its inputs there.
#include "context/elementwise.hpp"
#include "context/outputs.hpp"
#include "context/ownership.hpp"
#include "context/selection.hpp"
#include "context/transfer.hpp"

namespace cv::oclreg {
namespace {

using namespace detail;

template <class Matrix>
bool sameSteps(const Matrix& a, const Matrix& b) {
    return std::equal(a.step.p, a.step.p + a.dims, b.step.p);
}

/// A reference to an argument's data, which stays valid when an output that is the same object is reallocated.
class Operand {
public:
    explicit Operand(InputArray array) {
        if (array.isUMat())
            umat_ = array.getUMat();
        else
            mat_ = array.getMat();
    }

    _InputArray array() const { return umat_.empty() ? _InputArray(mat_) : _InputArray(umat_); }

    /// The values in host memory, apart from `dst` unless they are exactly its own elements.
    Mat besides(const Mat& dst) const {
        const Mat values = onHost();
        const bool overlaps = values.data < dst.dataend && dst.data < values.dataend;
        return overlaps && !(values.data == dst.data && sameSteps(values, dst)) ? values.clone() : values;
    }

    /// The values in the context of `dst`, in another buffer unless they are exactly its own elements.
    UMat besides(const UMat& dst) const {
        const ExecutionContext context = oclreg::ownerOf(dst);
        if (isCompatible(umat_, context) && (umat_.u != dst.u || (umat_.offset == dst.offset && sameSteps(umat_, dst))))
            return umat_;
        return clone(array(), context);
    }

private:
    /// The values in host memory, copied only from a device. Valid while this lives.
    Mat onHost() const {
        if (!contextOf(umat_.u))
            return array().getMat();
        Mat copy(sizesOf(umat_), umat_.type());
        transfer(umat_, copy);
        return copy;
    }

    UMat umat_;
    Mat mat_;
};

void checkMask(InputArray mask, InputArray masked) {
    if (mask.empty())
        return;
    if (mask.depth() != CV_8U || (mask.channels() != 1 && mask.channels() != masked.channels()))
        CV_Error_(Error::StsBadArg, ("'mask' is %s, but must be CV_8U with 1 or %d channels",
                                     typeToString(mask.type()).c_str(), masked.channels()));
    if (sizesOf(mask) != sizesOf(masked))
        CV_Error(Error::StsUnmatchedSizes,
                 "'mask' is " + describeSizes(sizesOf(mask)) + ", but must be " + describeSizes(sizesOf(masked)));
}

bool isOnDevice(InputArray array) {
    return array.isUMat() && contextOf(array.getUMat().u);
}

/// The memory of an output on the host, in the given sizes: a std::vector takes either a row or a column.
Mat hostOutput(OutputArray dst, const std::vector<int>& sizes) {
    const Mat m = dst.getMat();
    return sizesOf(m) == sizes ? m : m.reshape(0, sizes);
}

} // namespace

void copyTo(InputArray src, OutputArray dst, InputArray mask) {
    const Operand source(src);
    const Operand where(mask);
    if (source.array().empty())
        return dst.release();
    const std::vector<int> sizes = sizesOf(source.array());
    const int type = source.array().type();
    checkMask(where.array(), source.array());
    if (where.array().empty() && dst.fixedType() && dst.type() != type)
        return convertTo(source.array(), dst, dst.depth());

    const bool isNew = createOutput(dst, sizes, type);
    if (where.array().empty())
        return dst.isUMat() ? transfer(source.array(), dst) : transfer(source.array(), hostOutput(dst, sizes));
    if (isNew)
        setTo(dst.isUMat() ? _InputOutputArray(dst.getUMat()) : _InputOutputArray(dst.getMat()), 0);
    if (!isOnDevice(dst)) {
        const Mat target = hostOutput(dst, sizes);
        return source.besides(target).copyTo(target, where.besides(target));
    }
    const UMat target = dst.getUMat();
    copyMaskedOnDevice(source.besides(target), target, where.besides(target));
}

void convertTo(InputArray src, OutputArray dst, int depth, double alpha, double beta) {
    const Operand source(src);
    if (source.array().empty())
        return dst.release();
    const int sourceDepth = source.array().depth();
    depth = depth >= 0 ? CV_MAT_DEPTH(depth) : dst.fixedType() ? dst.depth() : sourceDepth;
    const std::vector<int> sizes = sizesOf(source.array());
    createOutput(dst, sizes, CV_MAKETYPE(depth, source.array().channels()));

    if (depth == sourceDepth && alpha == 1 && beta == 0)
        return copyTo(source.array(), dst);
    if (!isOnDevice(dst)) {
        const Mat target = hostOutput(dst, sizes);
        return source.besides(target).convertTo(target, depth, alpha, beta);
    }
    const UMat target = dst.getUMat();
    convertOnDevice(source.besides(target), target, alpha, beta);
}

void setTo(InputOutputArray dst, const Scalar& value, InputArray mask) {
    if (dst.empty())
        return;
    const Operand where(mask);
    checkMask(where.array(), dst);
    requireCurrent(dst, "dst");
    const bool isWide = dst.channels() > 4;
    if (isWide && value != Scalar::all(value[0]))
        CV_Error_(Error::StsBadArg, ("%d channels can only be set to one value: use Scalar::all", dst.channels()));
    if (isOnDevice(dst))
        fillOnDevice(dst.getUMat(), value, where.besides(dst.getUMat()));
    else
        dst.getMat().setTo(isWide ? _InputArray(value[0]) : _InputArray(value), where.besides(dst.getMat()));
}

UMat clone(const UMat& src) {
    UMat copy;
    copyTo(src, copy);
    return copy;
}

UMat clone(InputArray src, const ocl::OpenCLExecutionContext& context) {
    const Operand source(src);
    if (source.array().empty())
        return {};
    UMat copy = allocate(context, sizesOf(source.array()), source.array().type());
    transfer(source.array(), copy);
    return copy;
}

void moveTo(UMat& m, const ocl::OpenCLExecutionContext& context) {
    if (isCompatible(m, context))
        adopt(m, context);
    else
        m = clone(m, context);
}

} // namespace cv::oclreg
