#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "nifti.hpp"
#include "raw.hpp"

#include <algorithm>
#include <cstring>
#include <opencv2/core/quaternion.hpp>

namespace cv::oclreg::detail {

namespace {

const NiftiType& typeOfImage(const Image& image) {
    return *std::find_if(niftiTypes.begin(), niftiTypes.end(), [&](const NiftiType& t) {
        return t.type == image.pixelType() && (t.channels == image.channels() || t.channels == 1);
    });
}

/// The fields of the two versions differ only in their types.
template <typename Field, typename Value>
void assign(Field& field, Value value) {
    field = static_cast<Field>(value);
}

template <typename Header>
void setOrientation(Header& header, const Geometry& geometry) {
    const Matx44d matrix = flipRasLps(geometry.indexToWorld());
    header.sform_code = NIFTI_XFORM_SCANNER_ANAT;
    for (int column = 0; column < 4; ++column) {
        assign(header.srow_x[column], matrix(0, column));
        assign(header.srow_y[column], matrix(1, column));
        assign(header.srow_z[column], matrix(2, column));
    }
    if (!isUnsheared(matrix))
        return;
    // The quaternion is a rotation, so a mirrored grid has its third axis turned round.
    Matx33d turn = unitAxes(matrix);
    const double handedness = determinant(turn) < 0 ? -1 : 1;
    turn = turn * Matx33d::diag({1, 1, handedness});
    Quatd quaternion = Quatd::createFromRotMat(turn).normalize();
    if (quaternion.w < 0)
        quaternion = -quaternion;
    header.qform_code = NIFTI_XFORM_SCANNER_ANAT;
    assign(header.quatern_b, quaternion.x);
    assign(header.quatern_c, quaternion.y);
    assign(header.quatern_d, quaternion.z);
    assign(header.pixdim[0], handedness);
    header.qoffset_x = header.srow_x[3];
    header.qoffset_y = header.srow_y[3];
    header.qoffset_z = header.srow_z[3];
}

template <typename Header>
std::string makeHeader(const Image& image, const std::vector<FrameAxis>& axes, const char* magic, bool single) {
    const NiftiType& type = typeOfImage(image);
    Header header{};
    std::string bytes(sizeof header + sizeof(nifti1_extender), '\0');
    header.sizeof_hdr = sizeof header;
    std::memcpy(header.magic, magic, sizeof header.magic);
    header.magic[1] = single ? '+' : 'i';
    assign(header.vox_offset, single ? bytes.size() : 0);
    assign(header.datatype, type.code);
    assign(header.bitpix, 8 * sizeOf(type.type) * type.channels);
    header.scl_slope = 1;
    header.xyzt_units = NIFTI_UNITS_MM | NIFTI_UNITS_SEC;

    std::fill_n(header.dim, 8, 1);
    std::fill_n(header.pixdim, 8, 1);
    assign(header.dim[0], axes.size());
    for (size_t axis = 0; axis < axes.size(); ++axis) {
        assign(header.dim[axis + 1], axes[axis].size);
        assign(header.pixdim[axis + 1], axes[axis].spacing);
    }
    if (axes.size() > 3)
        assign(header.toffset, axes[3].origin);
    if (type.channels != image.channels()) {
        header.intent_code = NIFTI_INTENT_VECTOR; // ITK's intent for components in LPS.
        header.dim[0] = 5;
        assign(header.dim[5], image.channels());
        if (image.geometry().dims == 3)
            std::memcpy(header.intent_name, niftiVolumeIntent, std::strlen(niftiVolumeIntent));
    }
    setOrientation(header, image.geometry());
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

} // namespace

void writeNifti(const ImageOutput& output) {
    const Image& image = output.image;
    const std::vector<FrameAxis> axes = allAxes(image);
    const bool vectors = typeOfImage(image).channels != image.channels();
    if (axes.size() > (vectors ? 4U : 7U))
        fail("NIfTI holds 7 axes, and 4 in a vector image: use .mha");

    const auto [headerPath, dataPath] = niftiFiles(output.path);
    const bool single = headerPath == dataPath;
    const bool large = std::any_of(axes.begin(), axes.end(), [](const FrameAxis& a) { return a.size > SHRT_MAX; });
    const std::string header = large ? makeHeader<nifti_2_header>(image, axes, "n+2\0\r\n\032\n", single)
                                     : makeHeader<nifti_1_header>(image, axes, "n+1", single);

    const Mat pixels = image.mat();
    const size_t size = sizeOf(image.pixelType()), planes = vectors ? image.channels() : 1;
    std::vector<Run> content;
    if (single)
        content.emplace_back(header);
    for (size_t plane = 0; plane < planes; ++plane)
        content.emplace_back(pixels.data + plane * size, valuesPerChannel(image) * image.channels() / planes, size,
                             planes);

    const auto write = [&](const std::string& path, const std::vector<Run>& runs) {
        endsWith(path, ".gz") ? writeGzip(output.files, path, runs) : output.files.write(path, runs);
    };
    write(dataPath, content);
    if (!single)
        write(headerPath, {header});
}

} // namespace cv::oclreg::detail
