#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "nifti_header.hpp"
#include "raw.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

namespace {

double unitScale(int units) {
    switch (units) {
    case NIFTI_UNITS_METER: return 1e3;
    case NIFTI_UNITS_MICRON:
    case NIFTI_UNITS_MSEC: return 1e-3;
    case NIFTI_UNITS_USEC: return 1e-6;
    default: return 1;
    }
}

/// ITK's choice. It also takes an sform that agrees with the qform, for its better precision.
bool prefersSform(const NiftiHeader& header) {
    if (header.sformCode <= 0 || header.qformCode <= 0)
        return header.sformCode > 0;
    return isUnsheared(header.sform) &&
           (header.sformCode == NIFTI_XFORM_SCANNER_ANAT || norm(header.sform - header.qform, NORM_INF) <= 1e-4);
}

void orient(Geometry& geometry, const NiftiHeader& header) {
    if (header.qformCode <= 0 && header.sformCode <= 0)
        return;
    const Matx44d matrix = flipRasLps(prefersSform(header) ? header.sform : header.qform);
    const double scale = unitScale(XYZT_TO_SPACE(header.units));
    for (int axis = 0; axis < geometry.dims; ++axis) {
        const Vec3d step(matrix(0, axis), matrix(1, axis), geometry.dims == 3 ? matrix(2, axis) : 0);
        for (int row = 0; row < geometry.dims; ++row)
            geometry.direction(row, axis) = step[row] / norm(step);
        geometry.origin[axis] = matrix(axis, 3) * scale;
        // ITK takes the spacing from pixdim, and refuses a sheared sform. Only the sform itself describes that grid.
        if (!isUnsheared(matrix))
            geometry.spacing[axis] = norm(step) * scale;
    }
}

void warnOfContradictions(const std::string& path, const NiftiHeader& header, const Geometry& grid) {
    if (header.sformCode <= 0)
        return;
    constexpr double tolerance = 0.01; // A quaternion of floats is good to about a thousandth near a half turn.
    const Matx44d &sform = header.sform, &qform = header.qform;
    const bool usesSform = prefersSform(header);
    bool stretched = false, moved = false;
    for (int axis = 0; axis < grid.dims; ++axis) {
        const double step = norm(sform.col(axis)), used = grid.spacing[axis] / unitScale(XYZT_TO_SPACE(header.units));
        stretched |= std::abs(step - used) > tolerance * used;
        moved |= std::max(norm(sform.col(axis) - qform.col(axis)), std::abs(sform(axis, 3) - qform(axis, 3))) >
                 tolerance * used;
    }
    if (usesSform && stretched)
        warn(path, "pixdim and the sform disagree on the spacing; as in ITK, pixdim is used");
    else if (header.qformCode > 0 && moved)
        warn(path,
             format("the qform and the sform disagree; as in ITK, the %s is used", usesSform ? "sform" : "qform"));
}

RawImage describe(const NiftiHeader& header) {
    RawImage raw;
    const NiftiType& type = header.type;
    raw.type = type.type;
    raw.channels = type.channels;
    int dims = header.dims;
    const int intent = header.intent;
    if (intent == NIFTI_INTENT_VECTOR || intent == NIFTI_INTENT_DISPVECT || intent == NIFTI_INTENT_SYMMATRIX) {
        if (dims > 5 || type.channels > 1)
            fail("a vector image has its components on the fifth axis, and nothing beyond");
        raw.planar = true;
        raw.channels = dims == 5 ? saturate_cast<int>(static_cast<int64>(header.size[5])) : 1;
        dims = std::min(dims, 4);
        const bool volume = header.size[3] > 1 || header.intentName == niftiVolumeIntent;
        if (!volume && (dims < 4 || header.size[4] == 1))
            dims = std::min(dims, 2);
    }
    while (dims > 3 && header.size[dims] == 1)
        --dims;
    for (int axis = 1; axis <= dims; ++axis) {
        const double scale = axis <= 3   ? unitScale(XYZT_TO_SPACE(header.units))
                             : axis == 4 ? unitScale(XYZT_TO_TIME(header.units))
                                         : 1;
        raw.addAxis(static_cast<double>(header.size[axis]), std::abs(header.spacing[axis]) * scale,
                    axis == 4 ? header.timeOrigin * scale : 0);
    }
    orient(raw.geometry, header);
    raw.offset = header.offset;
    raw.swapped = header.swapped;
    return raw;
}

template <typename From, typename To = float>
Image scaledAs(const Image& image, const Scalar& slopes, double intercept) {
    Image result(image.geometry(), pixelTypeOf(traits::Depth<To>::value), image.channels(), image.frameAxes());
    const auto* from = reinterpret_cast<const From*>(image.mat().data);
    auto* to = reinterpret_cast<To*>(result.mat(Access::Overwrite).data);
    const size_t channels = image.channels(), count = valuesPerChannel(image) * channels;
    for (size_t channel = 0; channel < channels; ++channel) {
        const double slope = slopes[static_cast<int>(std::min<size_t>(channel, 3))];
        const double offset = intercept * slope / slopes[3];
        for (size_t i = channel; i < count; i += channels)
            to[i] = static_cast<To>(static_cast<double>(from[i]) * slope + offset);
    }
    return result;
}

/// Applies the header's value scaling, and turns displacements, which the standard has in RAS, into LPS.
Image scaled(const Image& image, const NiftiHeader& header) {
    const double slope = header.slope, intercept = header.intercept;
    const bool scales = slope != 0 && (slope != 1 || intercept != 0) && header.type.channels == 1;
    const double sign = header.intent == NIFTI_INTENT_DISPVECT && image.channels() > 1 ? -1 : 1;
    if (!scales && sign == 1)
        return image;
    // In the order of PixelType. NIfTI has no Float16.
    constexpr std::array<Image (*)(const Image&, const Scalar&, double), 11> converters{
        scaledAs<uint8_t>,  scaledAs<int8_t>,  scaledAs<uint16_t>,       scaledAs<int16_t>,
        scaledAs<int32_t>,  scaledAs<float>,   scaledAs<double, double>, nullptr,
        scaledAs<uint32_t>, scaledAs<int64_t>, scaledAs<uint64_t>};
    const Scalar slopes = Scalar(sign, sign, 1, 1) * (scales ? slope : 1);
    return converters.at(static_cast<size_t>(image.pixelType()))(image, slopes, scales ? intercept : 0);
}

/// One half of a pair is often compressed while the other is not.
std::string existingForm(const std::string& path) {
    const std::string other = endsWith(path, ".gz") ? path.substr(0, path.size() - 3) : path + ".gz";
    std::error_code ignored;
    return !std::filesystem::exists(path, ignored) && std::filesystem::exists(other, ignored) ? other : path;
}

} // namespace

std::pair<std::string, std::string> niftiFiles(const std::string& path) {
    const size_t at = path.size() - (endsWith(path, ".gz") ? 6 : 3);
    const bool capitals = path[at] == 'H' || path[at] == 'I';
    const std::string kind = lowerCase(path.substr(at, 3));
    return {kind == "img" ? std::string(path).replace(at, 3, capitals ? "HDR" : "hdr") : path,
            kind == "hdr" ? std::string(path).replace(at, 3, capitals ? "IMG" : "img") : path};
}

Image readNifti(const std::string& path) {
    const auto [headerPath, dataPath] = niftiFiles(path);
    const std::string partner = existingForm(headerPath == path ? dataPath : headerPath);
    const NiftiHeader header = headerPath == path
                                   ? readNiftiHeader(path)
                                   : namingFile("its header " + partner, [&] { return readNiftiHeader(partner); });
    RawImage raw = describe(header);
    raw.path = dataPath == path ? path : partner;
    if (headerPath == dataPath && raw.offset < sizeof(nifti_1_header))
        fail("it holds the header of a .hdr and .img pair, but is named as a single file");
    // A bare array of pixels may start with any bytes, so there only the name can tell.
    if (headerPath == dataPath ? isGzip(InputFile(path).head(2)) : endsWith(raw.path, ".gz")) {
        raw.deflated = true;
        std::swap(raw.offset, raw.inflatedOffset);
    }
    const Image image = readRaw(raw, path);
    warnOfContradictions(path, header, raw.geometry);
    return scaled(image, header);
}

} // namespace cv::oclreg::detail
