#include "result_dicom.hpp"

#include "../file/text.hpp"
#include "../image/raw.hpp"

#include <charconv>
#include <random>

namespace cv::oclreg::detail {

namespace {

std::string littleEndian(size_t value, int bytes) {
    std::string text;
    for (int k = 0; k < bytes; ++k)
        text += static_cast<char>(value >> 8 * k & 0xff);
    return text;
}

/// What precedes `size` bytes in the explicit little-endian syntax. An item has no `representation`.
std::string elementHead(uint32_t tag, const std::string& representation, size_t size) {
    const bool wide = representation == "SQ" || representation == "OB" || representation == "OW";
    return littleEndian(tag >> 16, 2) + littleEndian(tag, 2) + representation + littleEndian(0, wide ? 2 : 0) +
           littleEndian(size, wide || representation.empty() ? 4 : 2);
}

std::string element(uint32_t tag, const std::string& representation, std::string value = {}) {
    value.append(value.size() % 2, representation == "UI" ? '\0' : ' ');
    return elementHead(tag, representation, value.size()) + value;
}

std::string wordElement(uint32_t tag, size_t value) {
    return element(tag, "US", littleEndian(value, 2));
}

/// Each has at most 16 characters.
std::string decimalsElement(uint32_t tag, const std::vector<double>& values) {
    std::string text;
    for (const double value : values) {
        char digits[32];
        text.append(digits, std::to_chars(digits, std::end(digits), value, std::chars_format::general, 9).ptr) += '\\';
    }
    return element(tag, "DS", text.substr(0, text.size() - 1));
}

std::string itemOf(const std::string& elements) {
    return element(0xfffee000, "", elements);
}

std::string sequenceOf(uint32_t tag, const std::string& elements) {
    return element(tag, "SQ", itemOf(elements));
}

std::string newUid() {
    std::random_device random;
    std::string uid = "2.25.1";
    while (uid.size() < 42)
        uid += static_cast<char>('0' + random() % 10);
    return uid;
}

std::string functionalGroups(const Geometry& grid) {
    const Matx33d& d = grid.direction;
    const std::string orientation = decimalsElement(0x00200037, {d(0, 0), d(1, 0), d(2, 0), d(0, 1), d(1, 1), d(2, 1)});
    const std::string measures = decimalsElement(0x00180088, {grid.spacing[2]}) +
                                 decimalsElement(0x00280030, {grid.spacing[1], grid.spacing[0]});
    std::string frames;
    for (int z = 0; z < grid.size[2]; ++z) {
        const Vec3d position = grid.origin + d * Vec3d(0, 0, z * grid.spacing[2]);
        frames += itemOf(sequenceOf(0x00209113, decimalsElement(0x00200032, {position.val, position.val + 3})));
    }
    return sequenceOf(0x52009229, sequenceOf(0x00209116, orientation) + sequenceOf(0x00289110, measures)) +
           element(0x52009230, "SQ", frames);
}

} // namespace

void checkDicomResult(const Image& image) {
    const Geometry& grid = image.geometry();
    const size_t size = sizeOf(image.pixelType());
    if (image.channels() > 1 || size > 2)
        fail(format("DICOM holds grey pixels of 8 or 16 bits, not %s with %d channel(s): use nii or mha",
                    nameOf(image.pixelType()).c_str(), image.channels()));
    if (std::max(grid.size[0], grid.size[1]) > UINT16_MAX || grid.total() * size > UINT32_MAX - 1 || hostIsBigEndian())
        fail("DICOM is written for up to 65535 pixels a side and 4 GB, on little-endian machines: use nii or mha");
}

void writeDicomResult(const ImageOutput& output) {
    const Geometry& grid = output.image.geometry();
    const PixelType type = output.image.pixelType();
    const size_t bits = 8 * sizeOf(type);
    const std::string kind = bits == 8 ? "1.2.840.10008.5.1.4.1.1.7.2" : "1.2.840.10008.5.1.4.1.1.7.3", uid = newUid();
    const std::string meta = element(0x00020001, "OB", littleEndian(0x100, 2)) + element(0x00020002, "UI", kind) +
                             element(0x00020003, "UI", uid) + element(0x00020010, "UI", "1.2.840.10008.1.2.1") +
                             element(0x00020012, "UI", "2.25.182613907467120539418825360471963207");
    const std::string_view pixels = pixelBytes(output.image);
    const std::string padding(pixels.size() % 2, '\0');

    std::string head = std::string(128, '\0') + "DICM" + element(0x00020000, "UL", littleEndian(meta.size(), 4)) + meta;
    head += element(0x00080008, "CS", "DERIVED\\SECONDARY") + element(0x00080016, "UI", kind) +
            element(0x00080018, "UI", uid) + element(0x00080060, "CS", "OT") + element(0x00080064, "CS", "WSD");
    head += element(0x00100010, "PN") + element(0x00100020, "LO");
    head += element(0x0020000d, "UI", newUid()) + element(0x0020000e, "UI", newUid());
    head += wordElement(0x00280002, 1) + element(0x00280004, "CS", "MONOCHROME2") +
            element(0x00280008, "IS", std::to_string(grid.size[2])) + wordElement(0x00280010, grid.size[1]) +
            wordElement(0x00280011, grid.size[0]);
    head += wordElement(0x00280100, bits) + wordElement(0x00280101, bits) + wordElement(0x00280102, bits - 1) +
            wordElement(0x00280103, type == PixelType::Int8 || type == PixelType::Int16 ? 1 : 0);
    head += functionalGroups(grid) + elementHead(0x7fe00010, bits == 8 ? "OB" : "OW", pixels.size() + padding.size());
    output.files.write(output.path, {head, pixels, padding});
}

} // namespace cv::oclreg::detail
