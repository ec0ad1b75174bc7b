#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "raw.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace cv::oclreg::detail {

namespace {

namespace fs = std::filesystem;

// MET_LONG has 32 bits on every platform.
constexpr std::array<std::pair<std::string_view, PixelType>, 12> elementTypes{{{"MET_UCHAR", PixelType::UInt8},
                                                                               {"MET_CHAR", PixelType::Int8},
                                                                               {"MET_USHORT", PixelType::UInt16},
                                                                               {"MET_SHORT", PixelType::Int16},
                                                                               {"MET_UINT", PixelType::UInt32},
                                                                               {"MET_INT", PixelType::Int32},
                                                                               {"MET_ULONG", PixelType::UInt32},
                                                                               {"MET_LONG", PixelType::Int32},
                                                                               {"MET_ULONG_LONG", PixelType::UInt64},
                                                                               {"MET_LONG_LONG", PixelType::Int64},
                                                                               {"MET_FLOAT", PixelType::Float32},
                                                                               {"MET_DOUBLE", PixelType::Float64}}};

/// The `Key = value` lines, of which ElementDataFile is the last.
class Header {
public:
    using Keys = std::initializer_list<const char*>; ///< Synonyms, of which the first present counts.

    explicit Header(const std::string& path) : path_(path) {
        const std::string head = InputFile(path).head(longestHeader);
        end_ = head.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0;
        while (fields_.count("elementdatafile") == 0) {
            if (end_ >= head.size())
                fail("it is not a whole MetaImage header: ElementDataFile is missing");
            const std::string_view line = std::string_view(head).substr(end_, head.find('\n', end_) - end_);
            end_ += line.size() + 1;
            if (const size_t equals = line.find('='); equals != std::string_view::npos)
                fields_[lowerCase(trim(line.substr(0, equals)))] = trim(line.substr(equals + 1));
        }
    }

    std::string text(Keys keys) const {
        for (const char* key : keys)
            if (const auto found = fields_.find(lowerCase(key)); found != fields_.end())
                return found->second;
        return {};
    }

    bool flag(Keys keys, bool fallback = false) const {
        const std::string value = text(keys);
        return value.empty() ? fallback : value.find_first_of("Tt1") == 0;
    }

    /// With no `fallback`, the field is required.
    std::vector<double> numbers(Keys keys, size_t count, const std::vector<double>& fallback = {}) const {
        std::vector<double> values = toNumbers(text(keys), *keys.begin());
        if (values.empty() && !fallback.empty())
            return fallback;
        if (values.size() < count)
            fail(format("%s has %zu values, but needs %zu", *keys.begin(), values.size(), count));
        return values;
    }

    /// Where the pixels are: the file, and the offset in it.
    std::pair<std::string, size_t> data() const {
        const std::string name = text({"ElementDataFile"});
        if (lowerCase(name) == "local")
            return {path_, end_};
        if (name == "LIST" || name.rfind("LIST ", 0) == 0)
            fail("a list of data files is not supported");
        return {(fs::path(path_).parent_path() / name).string(), 0};
    }

private:
    std::string path_;
    std::map<std::string, std::string> fields_;
    size_t end_ = 0;
};

PixelType elementType(std::string name) {
    if (endsWith(name, "_array"))
        name.resize(name.rfind('_'));
    for (const auto& [known, type] : elementTypes)
        if (known == name)
            return type;
    fail("its ElementType " + excerpt(name) + " is not supported");
}

void readAxes(const Header& header, RawImage& raw) {
    const double count = header.numbers({"NDims"}, 1)[0];
    if (!(count >= 1 && count <= 10))
        fail("the header gives " + toText(count) + " dimensions");
    const auto dims = static_cast<size_t>(count);
    const std::vector<double> sizes = header.numbers({"DimSize"}, dims);
    if (sizes.size() != dims)
        fail(format("DimSize has %zu values, but NDims is %zu", sizes.size(), dims));
    const auto spacings = header.numbers({"ElementSpacing", "ElementSize"}, dims, std::vector<double>(dims, 1));
    const auto origins = header.numbers({"Offset", "Position", "Origin"}, dims, std::vector<double>(dims, 0));
    const Mat identity = Mat::eye(static_cast<int>(dims), static_cast<int>(dims), CV_64F);
    const auto axes = header.numbers({"TransformMatrix", "Rotation", "Orientation"}, dims * dims,
                                     {identity.begin<double>(), identity.end<double>()});
    for (size_t axis = 0; axis < dims; ++axis)
        raw.addAxis(sizes[axis], std::abs(spacings[axis]), origins[axis]);
    for (int axis = 0; axis < raw.geometry.dims; ++axis)
        for (int row = 0; row < raw.geometry.dims; ++row) // As in ITK, a negative spacing turns its axis round.
            raw.geometry.direction(row, axis) = axes[axis * dims + row] * (spacings[axis] < 0 ? -1 : 1);
}

std::string describeAxes(const Image& image) {
    const std::vector<FrameAxis> axes = allAxes(image);
    const int dims = static_cast<int>(axes.size());
    std::vector<double> sizes, spacings, origins, matrix;
    for (int axis = 0; axis < dims; ++axis) {
        sizes.push_back(axes[axis].size);
        spacings.push_back(axes[axis].spacing);
        origins.push_back(axes[axis].origin);
        const std::vector<double> direction = axisDirection(image, axis, dims);
        matrix.insert(matrix.end(), direction.begin(), direction.end());
    }
    return "NDims = " + toText(dims) + "\nTransformMatrix = " + toText(matrix) + "\nOffset = " + toText(origins) +
           "\nElementSpacing = " + toText(spacings) + "\nDimSize = " + toText(sizes) + "\n";
}

} // namespace

std::string metaImageDataFile(const std::string& path) {
    return Header(path).data().first;
}

Image readMetaImage(const std::string& path) {
    const Header header(path);
    if (!header.flag({"BinaryData"}, true))
        fail("pixels stored as text (BinaryData = False) are not supported");
    RawImage raw;
    readAxes(header, raw);
    raw.type = elementType(header.text({"ElementType"}));
    raw.channels = saturate_cast<int>(header.numbers({"ElementNumberOfChannels"}, 1, {1})[0]);
    const bool bigEndian = header.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"});
    if (header.flag({"ElementByteOrderMSB"}, bigEndian) != bigEndian && sizeOf(raw.type) > 1)
        warn(path, "BinaryDataByteOrderMSB and ElementByteOrderMSB disagree; as in ITK, the first is used");
    raw.swapped = bigEndian != hostIsBigEndian();
    std::tie(raw.path, raw.offset) = header.data();

    const int skipped = saturate_cast<int>(header.numbers({"HeaderSize"}, 1, {0})[0]);
    if (skipped > 0)
        raw.offset = skipped;
    if (header.flag({"CompressedData"})) {
        raw.deflated = true;
    } else if (skipped == -1) { // The pixels are the end of the file.
        const size_t size = inDataFile(raw, path, [&] { return InputFile(raw.path).size(); });
        raw.offset = std::max(raw.offset, size - std::min(size, raw.bytes()));
    }
    return readRaw(raw, path);
}

void writeMetaImage(const ImageOutput& output) {
    const Image& image = output.image;
    std::string_view data = pixelBytes(image);
    const std::string compressed = output.compress ? deflateStream(data, Wrapper::Zlib) : std::string();

    std::string header = "ObjectType = Image\n" + describeAxes(image) + "BinaryData = True\n";
    header += hostIsBigEndian() ? "BinaryDataByteOrderMSB = True\n" : "BinaryDataByteOrderMSB = False\n";
    if (output.compress) {
        data = compressed;
        header += "CompressedData = True\nCompressedDataSize = " + std::to_string(data.size()) + "\n";
    }
    const auto* type = std::find_if(elementTypes.begin(), elementTypes.end(),
                                    [&](const auto& entry) { return entry.second == image.pixelType(); });
    header += "ElementNumberOfChannels = " + toText(image.channels()) + "\nElementType = " + std::string(type->first);
    header += "\nElementDataFile = ";
    if (endsWith(output.path, ".mha")) {
        output.files.write(output.path, {header += "LOCAL\n", data});
        return;
    }
    const std::string name = writeDataFile(output, output.compress ? ".zraw" : ".raw", data);
    output.files.write(output.path, {header += name + "\n"});
}

} // namespace cv::oclreg::detail
