#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "nifti.hpp"
#include "raw.hpp"

#include <algorithm>
#include <cstring>

namespace cv::oclreg::detail {

namespace {

using NiftiImage = std::unique_ptr<nifti_image, decltype(&nifti_image_free)>;

const NiftiType& typeOfCode(int code) {
    const auto* found = std::find_if(niftiTypes.begin(), niftiTypes.end(), [&](auto& t) { return t.code == code; });
    if (found == niftiTypes.end())
        fail(format("its pixel type %s (code %d) is not supported", nifti_datatype_string(code), code));
    return *found;
}

/// The header at the start of `bytes`, if it is of this version. nifticlib would mend or print what is checked here.
template <typename Header>
NiftiImage parseAs(const std::string& path, const std::string& bytes, void (*swap)(Header*),
                   nifti_image* (*convert)(Header, const char*)) {
    Header stored{};
    std::memcpy(&stored, bytes.data(), std::min(bytes.size(), sizeof stored));
    Header header = stored;
    if (header.sizeof_hdr != sizeof header)
        swap(&header);
    if (header.sizeof_hdr != sizeof header)
        return {nullptr, nifti_image_free};
    if (bytes.size() < sizeof header)
        fail("the file is truncated inside its header");
    if (header.dim[0] < 1 || header.dim[0] > 7)
        fail("the header gives " + std::to_string(header.dim[0]) + " dimensions");
    for (int axis = 1; axis <= header.dim[0]; ++axis)
        if (header.dim[axis] < (axis <= 3 ? 1 : 0)) // Some scanners give unused axes the size 0.
            fail("the header gives an axis the size " + std::to_string(header.dim[axis]));
    if (!(header.vox_offset >= 0 && static_cast<double>(header.vox_offset) < INT_MAX))
        fail("the header's data offset is out of range");
    const NiftiType& type = typeOfCode(header.datatype);
    if (header.bitpix != 0 && header.bitpix != static_cast<int>(8 * sizeOf(type.type)) * type.channels)
        warn(path, format("bitpix is %d, but the datatype is %s; as in ITK, the datatype is used", header.bitpix,
                          nifti_datatype_string(type.code)));
    NiftiImage image(convert(stored, nullptr), nifti_image_free);
    if (!image)
        fail("the header is not valid");
    return image;
}

NiftiImage readHeader(const std::string& path) {
    const InputFile exists(path);
    const std::string bytes = inflatedHead(path, sizeof(nifti_2_header));
    NiftiImage image = parseAs(path, bytes, nifti_swap_as_nifti1, nifti_convert_n1hdr2nim);
    if (!image)
        image = parseAs(path, bytes, nifti_swap_as_nifti2, nifti_convert_n2hdr2nim);
    if (!image)
        fail("it does not start with a whole NIfTI header");
    return image;
}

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
bool prefersSform(const nifti_image& header) {
    if (header.sform_code <= 0 || header.qform_code <= 0)
        return header.sform_code > 0;
    const Matx44d sform(&header.sto_xyz.m[0][0]), qform(&header.qto_xyz.m[0][0]);
    return isUnsheared(sform) &&
           (header.sform_code == NIFTI_XFORM_SCANNER_ANAT || norm(sform - qform, NORM_INF) <= 1e-4);
}

void orient(Geometry& geometry, const nifti_image& header) {
    if (header.qform_code <= 0 && header.sform_code <= 0)
        return;
    const Matx44d matrix = flipRasLps(Matx44d(&(prefersSform(header) ? header.sto_xyz : header.qto_xyz).m[0][0]));
    const double scale = unitScale(header.xyz_units);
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

void warnOfContradictions(const std::string& path, const nifti_image& header, const Geometry& grid) {
    if (header.sform_code <= 0)
        return;
    constexpr double tolerance = 0.01; // A quaternion of floats is good to about a thousandth near a half turn.
    const Matx44d sform(&header.sto_xyz.m[0][0]), qform(&header.qto_xyz.m[0][0]);
    const bool usesSform = prefersSform(header);
    bool stretched = false, moved = false;
    for (int axis = 0; axis < grid.dims; ++axis) {
        const double step = norm(sform.col(axis)), used = grid.spacing[axis] / unitScale(header.xyz_units);
        stretched |= std::abs(step - used) > tolerance * used;
        moved |= std::max(norm(sform.col(axis) - qform.col(axis)), std::abs(sform(axis, 3) - qform(axis, 3))) >
                 tolerance * used;
    }
    if (usesSform && stretched)
        warn(path, "pixdim and the sform disagree on the spacing; as in ITK, pixdim is used");
    else if (header.qform_code > 0 && moved)
        warn(path,
             format("the qform and the sform disagree; as in ITK, the %s is used", usesSform ? "sform" : "qform"));
}

RawImage describe(const nifti_image& header) {
    RawImage raw;
    const NiftiType& type = typeOfCode(header.datatype);
    raw.type = type.type;
    raw.channels = type.channels;
    int dims = static_cast<int>(header.ndim);
    const int intent = header.intent_code;
    if (intent == NIFTI_INTENT_VECTOR || intent == NIFTI_INTENT_DISPVECT || intent == NIFTI_INTENT_SYMMATRIX) {
        if (dims > 5 || type.channels > 1)
            fail("a vector image has its components on the fifth axis, and nothing beyond");
        raw.planar = true;
        raw.channels = dims == 5 ? saturate_cast<int>(static_cast<int64>(header.nu)) : 1;
        dims = std::min(dims, 4);
        const bool volume = header.nz > 1 || std::strcmp(header.intent_name, niftiVolumeIntent) == 0;
        if (!volume && (dims < 4 || header.nt == 1))
            dims = std::min(dims, 2);
    }
    while (dims > 3 && header.dim[dims] == 1)
        --dims;
    for (int axis = 1; axis <= dims; ++axis) {
        const double scale = axis <= 3 ? unitScale(header.xyz_units) : axis == 4 ? unitScale(header.time_units) : 1;
        raw.addAxis(static_cast<double>(header.dim[axis]), std::abs(header.pixdim[axis]) * scale,
                    axis == 4 ? header.toffset * scale : 0);
    }
    orient(raw.geometry, header);
    raw.offset = static_cast<size_t>(header.iname_offset);
    raw.swapped = header.byteorder != nifti_short_order();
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
Image scaled(const Image& image, const nifti_image& header) {
    const double slope = header.scl_slope, intercept = header.scl_inter;
    const bool scales = slope != 0 && (slope != 1 || intercept != 0) && typeOfCode(header.datatype).channels == 1;
    const double sign = header.intent_code == NIFTI_INTENT_DISPVECT && image.channels() > 1 ? -1 : 1;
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
    const NiftiImage header = headerPath == path
                                  ? readHeader(path)
                                  : namingFile("its header " + partner, [&] { return readHeader(partner); });
    RawImage raw = describe(*header);
    raw.path = dataPath == path ? path : partner;
    if (headerPath == dataPath && raw.offset < sizeof(nifti_1_header))
        fail("it holds the header of a .hdr and .img pair, but is named as a single file");
    // A bare array of pixels may start with any bytes, so there only the name can tell.
    if (headerPath == dataPath ? isGzip(InputFile(path).head(2)) : endsWith(raw.path, ".gz")) {
        raw.deflated = true;
        std::swap(raw.offset, raw.inflatedOffset);
    }
    const Image image = readRaw(raw, path);
    warnOfContradictions(path, *header, raw.geometry);
    return scaled(image, *header);
}

} // namespace cv::oclreg::detail
