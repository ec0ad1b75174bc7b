#include "nifti_header.hpp"

#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "raw.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <opencv2/core/quaternion.hpp>
#include <optional>

namespace cv::oclreg::detail {

namespace {

const NiftiType& typeOfCode(int code) {
    const auto* found = std::find_if(niftiTypes.begin(), niftiTypes.end(), [&](auto& t) { return t.code == code; });
    if (found != niftiTypes.end())
        return *found;
    constexpr std::pair<int, const char*> others[] = {{DT_BINARY, "BINARY "},
                                                      {DT_FLOAT128, "FLOAT128 "},
                                                      {DT_COMPLEX64, "COMPLEX64 "},
                                                      {DT_COMPLEX128, "COMPLEX128 "},
                                                      {DT_COMPLEX256, "COMPLEX256 "}};
    const auto* other = std::find_if(std::begin(others), std::end(others), [&](auto& t) { return t.first == code; });
    fail(format("its pixel type %s(code %d) is not supported", other == std::end(others) ? "" : other->second, code));
}

/// Turns the fields of a stored header into the host's byte order.
struct NiftiFields {
    bool swapped;

    template <typename T>
    T operator()(T value) const {
        if (swapped)
            swapBytes(&value, sizeof value, sizeof value);
        return value;
    }

    /// The same, with 0 for NaN and the infinities.
    template <typename T>
    double finite(T stored) const {
        const T value = (*this)(stored);
        return std::isfinite(value) ? value : 0;
    }
};

/// The quaternion's first component is implied. A negative spacing[0] mirrors the third axis.
Matx44d qformOf(const Vec3d& bcd, const Vec3d& origin, const std::array<double, 8>& spacing) {
    constexpr double halfTurn = 1e-7, roundingError = 1e-15;
    const double rest = 1 - bcd.dot(bcd);
    const Matx33d turn = Quatd(rest < halfTurn ? 0 : std::sqrt(rest), bcd[0], bcd[1], bcd[2]).toRotMat3x3();
    Matx44d matrix = Matx44d::eye();
    for (int axis = 0; axis < 3; ++axis) {
        const double step = (spacing[axis + 1] > 0 ? spacing[axis + 1] : 1) * (axis == 2 && spacing[0] < 0 ? -1 : 1);
        for (int row = 0; row < 3; ++row)
            matrix(row, axis) = std::abs(turn(row, axis)) < roundingError ? 0 : turn(row, axis) * step;
        matrix(axis, 3) = origin[axis];
    }
    return matrix;
}

template <typename Stored>
void readAxes(NiftiHeader& header, const Stored& stored, NiftiFields get) {
    const int64_t dims = get(stored.dim[0]);
    if (dims < 1 || dims > 7)
        fail("the header gives " + std::to_string(dims) + " dimensions");
    header.dims = static_cast<int>(dims);
    header.spacing[0] = get(stored.pixdim[0]);
    for (int axis = 1; axis <= 7; ++axis) {
        const int64_t size = axis <= dims ? get(stored.dim[axis]) : 1;
        if (size < (axis <= 3 ? 1 : 0)) // Some scanners give unused axes the size 0.
            fail("the header gives an axis the size " + std::to_string(size));
        header.size[axis] = std::max<int64_t>(size, 1);
        const double spacing = get.finite(stored.pixdim[axis]);
        header.spacing[axis] = spacing == 0 ? 1 : spacing;
    }
}

template <typename Stored>
void readWhatAnalyzeLacks(NiftiHeader& header, const Stored& stored, NiftiFields get) {
    header.qformCode = get(stored.qform_code);
    if (header.qformCode > 0)
        header.qform = qformOf(
            {get.finite(stored.quatern_b), get.finite(stored.quatern_c), get.finite(stored.quatern_d)},
            {get.finite(stored.qoffset_x), get.finite(stored.qoffset_y), get.finite(stored.qoffset_z)}, header.spacing);
    header.sformCode = get(stored.sform_code);
    header.sform = Matx44d::eye();
    for (int column = 0; column < 4; ++column) {
        header.sform(0, column) = get(stored.srow_x[column]);
        header.sform(1, column) = get(stored.srow_y[column]);
        header.sform(2, column) = get(stored.srow_z[column]);
    }
    header.units = static_cast<uchar>(get(stored.xyzt_units));
    header.intent = get(stored.intent_code);
    header.intentName.assign(stored.intent_name, strnlen(stored.intent_name, sizeof stored.intent_name));
    header.timeOrigin = get.finite(stored.toffset);
    header.slope = get.finite(stored.scl_slope);
    header.intercept = get.finite(stored.scl_inter);
}

/// The header at the start of `bytes`, if it is of this version.
template <typename Stored>
std::optional<NiftiHeader> parseAs(const std::string& path, const std::string& bytes) {
    constexpr int storedSize = sizeof(Stored);
    Stored stored{};
    std::memcpy(&stored, bytes.data(), std::min(bytes.size(), sizeof stored));
    const NiftiFields get{stored.sizeof_hdr != storedSize};
    if (get(stored.sizeof_hdr) != storedSize)
        return std::nullopt;
    if (bytes.size() < sizeof stored)
        fail("the file is truncated inside its header");

    NiftiHeader header;
    header.swapped = get.swapped;
    readAxes(header, stored, get);
    const auto offset = static_cast<double>(get(stored.vox_offset));
    if (!(offset >= 0 && offset < INT_MAX))
        fail("the header's data offset is out of range");
    header.offset = static_cast<size_t>(offset);
    header.type = typeOfCode(get(stored.datatype));
    const int bits = get(stored.bitpix),
              typeBits = static_cast<int>(8 * sizeOf(header.type.type)) * header.type.channels;
    if (bits != 0 && bits != typeBits)
        warn(path,
             format("bitpix is %d, but the datatype has %d bits; as in ITK, the datatype is used", bits, typeBits));

    if ((NIFTI_VERSION(stored)) != 0) {
        readWhatAnalyzeLacks(header, stored, get);
        if (NIFTI_ONEFILE(stored))
            header.offset = std::max(header.offset, sizeof stored);
    } else if (std::is_same_v<Stored, nifti_2_header>) {
        fail("the header lacks the signature of NIfTI-2");
    }
    return header;
}

} // namespace

NiftiHeader readNiftiHeader(const std::string& path) {
    const InputFile exists(path);
    const std::string bytes = inflatedHead(path, sizeof(nifti_2_header));
    std::optional<NiftiHeader> header = parseAs<nifti_1_header>(path, bytes);
    if (!header)
        header = parseAs<nifti_2_header>(path, bytes);
    if (!header)
        fail("it does not start with a whole NIfTI header");
    return *header;
}

} // namespace cv::oclreg::detail
