// Teem parses the header and decodes the rarer encodings. Raw and gzip data take the path that all formats share.
#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "raw.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <teem/nrrd.h>

namespace cv::oclreg::detail {

namespace {

constexpr std::array<std::pair<int, PixelType>, 10> nrrdTypes{{{nrrdTypeUChar, PixelType::UInt8},
                                                               {nrrdTypeChar, PixelType::Int8},
                                                               {nrrdTypeUShort, PixelType::UInt16},
                                                               {nrrdTypeShort, PixelType::Int16},
                                                               {nrrdTypeUInt, PixelType::UInt32},
                                                               {nrrdTypeInt, PixelType::Int32},
                                                               {nrrdTypeULLong, PixelType::UInt64},
                                                               {nrrdTypeLLong, PixelType::Int64},
                                                               {nrrdTypeFloat, PixelType::Float32},
                                                               {nrrdTypeDouble, PixelType::Float64}}};

/// Teem copies lines and words into buffers of 1025 bytes without looking.
constexpr size_t longestText = 800;

/// Makes one call into Teem, whose error messages are global and whose numbers follow the locale.
template <typename Call>
void callTeem(const char* what, const Call& call) {
    static std::mutex mutex;
    static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
    const std::lock_guard<std::mutex> lock(mutex);
    auto* const previous = uselocale(plain);
    const bool failed = call() != 0;
    uselocale(previous);
    if (!failed)
        return;
    // Each line is "[nrrd] function: message", and the last is the cause.
    const std::unique_ptr<char, decltype(&std::free)> lines(biffGetDone(NRRD), std::free);
    std::string_view cause = trim(lines.get());
    cause.remove_prefix(cause.rfind('\n') + 1);
    fail(what + std::string(cause.substr(std::min(cause.find(": "), cause.size()))));
}

/// The fields that describe the array, and where its data is.
struct NrrdText {
    explicit NrrdText(const std::string& path) : dataPath(path) {
        const std::string head = InputFile(path).head(longestHeader);
        if (head.rfind("NRRD000", 0) != 0)
            fail("it does not start as a NRRD file");
        std::string dataFile;
        for (bool blank = false; !blank && dataOffset < head.size();) {
            const auto line = std::string_view(head).substr(dataOffset, head.find('\n', dataOffset) - dataOffset);
            dataOffset += line.size() + 1;
            blank = trim(line).empty();
            const size_t colon = line.find(": ");
            const int field = colon < longestText ? airEnumVal(nrrdField, lowerCase(line.substr(0, colon)).c_str()) : 0;
            if (field == nrrdField_data_file)
                dataFile = trim(line.substr(colon + 1));
            else if (describesArray(field))
                add(trim(line));
        }
        if (dataFile.empty())
            return;
        if (dataFile == "LIST" || dataFile.rfind("LIST ", 0) == 0 ||
            (dataFile.find('%') != std::string::npos && std::count(dataFile.begin(), dataFile.end(), ' ') >= 3))
            fail("a list of data files is not supported");
        dataPath = (std::filesystem::path(path).parent_path() / dataFile).string();
        dataOffset = 0;
    }

    static bool describesArray(int field) {
        constexpr std::array used{nrrdField_type,
                                  nrrdField_dimension,
                                  nrrdField_space,
                                  nrrdField_space_dimension,
                                  nrrdField_sizes,
                                  nrrdField_spacings,
                                  nrrdField_axis_mins,
                                  nrrdField_centers,
                                  nrrdField_space_directions,
                                  nrrdField_kinds,
                                  nrrdField_endian,
                                  nrrdField_encoding,
                                  nrrdField_line_skip,
                                  nrrdField_byte_skip,
                                  nrrdField_space_origin};
        return std::find(used.begin(), used.end(), field) != used.end();
    }

    void add(std::string_view line) {
        if (line.size() > longestText ||
            std::any_of(line.begin(), line.end(), [](char c) { return c != '\t' && uchar(c) < ' '; }))
            fail("the header line " + excerpt(line) + " is too long, or not text");
        fields.append(line) += '\n';
    }

    std::string fields = "NRRD0005\n", dataPath;
    size_t dataOffset = 0;
};

double valueOr(double value, double fallback) {
    return std::isfinite(value) ? value : fallback;
}

/// As in ITK, the one axis that is not of the domain holds the channels.
std::vector<const NrrdAxisInfo*> takeChannels(const Nrrd& nrrd, RawImage& raw) {
    std::vector<const NrrdAxisInfo*> domain;
    for (unsigned index = 0; index < nrrd.dim; ++index) {
        const NrrdAxisInfo& axis = nrrd.axis[index];
        if (axis.kind == nrrdKindComplex)
            fail("complex images are not supported");
        const bool leadsSpace =
            index == 0 && nrrd.spaceDim > 0 && !std::isfinite(axis.spaceDirection[0]) && nrrd.dim > nrrd.spaceDim;
        if (!leadsSpace && (axis.kind == nrrdKindUnknown || nrrdKindIsDomain(axis.kind) != 0)) {
            domain.push_back(&axis);
        } else if (axis.size > 1) {
            if (raw.channels > 1 || (index > 0 && index + 1 < nrrd.dim))
                fail("channels are supported on one axis only, the first or the last");
            raw.channels = saturate_cast<int>(static_cast<uint64>(axis.size));
            raw.planar = index > 0;
        }
    }
    return domain;
}

void readNrrdAxes(const Nrrd& nrrd, RawImage& raw) {
    const std::vector<const NrrdAxisInfo*> axes = takeChannels(nrrd, raw);
    const bool right = nrrd.space == nrrdSpaceRightAnteriorSuperior || nrrd.space == nrrdSpaceRightAnteriorSuperiorTime;
    const bool left = nrrd.space == nrrdSpaceLeftAnteriorSuperior || nrrd.space == nrrdSpaceLeftAnteriorSuperiorTime;
    const auto toLps = [&](const double* vector, size_t row) {
        return row >= nrrd.spaceDim                                   ? 0
               : (row == 0 && right) || (row == 1 && (right || left)) ? -vector[row]
                                                                      : vector[row];
    };
    // A plane in a 3D space is a volume of one slice.
    const bool slice = axes.size() == 2 && nrrd.spaceDim == 3;
    for (size_t index = 0; index < axes.size(); ++index) {
        const NrrdAxisInfo& axis = *axes[index];
        const bool directed = nrrd.spaceDim > 0 && std::isfinite(axis.spaceDirection[0]);
        const double step = directed ? nrrdSpaceVecNorm(nrrd.spaceDim, axis.spaceDirection) : valueOr(axis.spacing, 1);
        const double first = valueOr(axis.min + (axis.center == nrrdCenterNode ? 0 : step / 2), 0);
        raw.addAxis(static_cast<double>(axis.size), std::abs(step),
                    nrrd.spaceDim > 0 ? valueOr(toLps(nrrd.spaceOrigin, index), 0) : first);
        for (int row = 0; row < 3 && index < 3; ++row) {
            double& component = raw.geometry.direction(row, static_cast<int>(index));
            component = directed ? toLps(axis.spaceDirection, row) / step : step < 0 ? -component : component;
        }
    }
    if (slice) {
        raw.addAxis(1, 1, valueOr(nrrd.spaceOrigin[2], 0));
        Matx33d& d = raw.geometry.direction;
        const Vec3d normal = normalize(Vec3d(d.col(0).val).cross(Vec3d(d.col(1).val)));
        for (int row = 0; row < 3; ++row)
            d(row, 2) = normal[row];
    }
}

/// Moves `raw.offset` past the lines and bytes that the header says to skip, and sets how the pixels are unpacked.
void locateNrrdData(Nrrd& nrrd, NrrdIoState& state, RawImage& raw) {
    const InputFile file(raw.path);
    callTeem("the file is truncated", [&, stream = file.at(raw.offset)] {
        const int status = nrrdLineSkip(stream, &state);
        raw.offset = static_cast<size_t>(ftello(stream));
        return status;
    });
    const bool plain = state.encoding == nrrdEncodingRaw;
    if (state.byteSkip < (plain ? -1 : 0) || state.byteSkip > INT_MAX)
        fail(format("a byte skip of %ld is not supported with this encoding", state.byteSkip));
    if (state.byteSkip < 0) { // The pixels are the end of the file.
        raw.offset = std::max(raw.offset, file.size() - std::min(file.size(), raw.bytes()));
    } else if (state.encoding == nrrdEncodingGzip) {
        raw.deflated = true;
        raw.inflatedOffset = static_cast<size_t>(state.byteSkip);
    } else if (state.encoding->isCompression == 0) {
        raw.offset += static_cast<size_t>(state.byteSkip);
    }
    if (plain || raw.deflated)
        return;

    const size_t values = raw.bytes() / sizeOf(raw.type);
    constexpr size_t bzip2Ratio = 1 << 21;
    file.require(raw.offset, state.encoding->isCompression != 0 ? raw.bytes() / bzip2Ratio : values);
    if (state.encoding == nrrdEncodingAscii) {
        raw.swapped = false;
        size_t length = 0;
        for (const char c : file.head().substr(raw.offset))
            if (length = c == ' ' || c == '\n' || c == '\t' ? 0 : length + 1; length > longestText)
                fail("its pixels are not numbers separated by spaces");
    }
    raw.decode = [&nrrd, &state, values](std::FILE* stream, uchar* pixels) {
        std::fill_n(pixels, values * nrrdElementSize(&nrrd), 0); // The hex decoder adds to what is there.
        callTeem("the data is truncated or corrupt",
                 [&] { return state.encoding->read(stream, pixels, values, &nrrd, &state); });
    };
}

std::string nrrdVector(const std::vector<double>& values) {
    std::string text = toText(values);
    std::replace(text.begin(), text.end(), ' ', ',');
    return "(" + text + ")";
}

/// As ITK writes it: frame axes are further dimensions of the space.
std::string describeNrrdAxes(const Image& image) {
    const std::vector<FrameAxis> axes = allAxes(image);
    const int dims = static_cast<int>(axes.size());
    const bool vectors = image.channels() > 1;
    std::string sizes = vectors ? " " + toText(image.channels()) : "", directions = vectors ? " none" : "";
    std::string kinds = vectors ? " vector" : "";
    std::vector<double> origin;
    for (int axis = 0; axis < dims; ++axis) {
        std::vector<double> step = axisDirection(image, axis, dims);
        for (double& component : step)
            component *= axes[axis].spacing;
        sizes += " " + toText(axes[axis].size);
        directions += " " + nrrdVector(step);
        kinds += " domain";
        origin.push_back(axes[axis].origin);
    }
    return "dimension: " + toText(dims + (vectors ? 1 : 0)) +
           (dims == 3 ? "\nspace: left-posterior-superior" : "\nspace dimension: " + toText(dims)) +
           "\nsizes:" + sizes + "\nspace directions:" + directions + "\nkinds:" + kinds +
           "\nspace origin: " + nrrdVector(origin) + "\n";
}

} // namespace

std::string nrrdDataFile(const std::string& path) {
    return NrrdText(path).dataPath;
}

Image readNrrd(const std::string& path) {
    const NrrdText text(path);
    const std::unique_ptr<Nrrd, decltype(&nrrdNuke)> nrrd(nrrdNew(), nrrdNuke);
    const std::unique_ptr<NrrdIoState, decltype(&nrrdIoStateNix)> state(nrrdIoStateNew(), nrrdIoStateNix);
    state->skipData = 1;
    callTeem("the header is truncated or not valid",
             [&] { return nrrdStringRead(nrrd.get(), text.fields.c_str(), state.get()); });

    RawImage raw;
    const auto* type = std::find_if(nrrdTypes.begin(), nrrdTypes.end(), [&](auto& t) { return t.first == nrrd->type; });
    if (type == nrrdTypes.end())
        fail("its type is not a number");
    raw.type = type->second;
    readNrrdAxes(*nrrd, raw);
    raw.swapped = (state->endian == airEndianBig) != hostIsBigEndian();
    raw.path = text.dataPath;
    raw.offset = text.dataOffset;
    inDataFile(raw, path, [&] { locateNrrdData(*nrrd, *state, raw); });
    return readRaw(raw, path);
}

void writeNrrd(const ImageOutput& output) {
    const Image& image = output.image;
    if (allAxes(image).size() > NRRD_SPACE_DIM_MAX)
        fail(format("NRRD holds %d axes: use .mha", NRRD_SPACE_DIM_MAX));
    const std::string compressed = output.compress ? deflateStream(pixelBytes(image), Wrapper::Gzip) : "";
    const std::string_view data = output.compress ? compressed : pixelBytes(image);
    const auto* type =
        std::find_if(nrrdTypes.begin(), nrrdTypes.end(), [&](auto& t) { return t.second == image.pixelType(); });
    std::string header =
        format("NRRD0004\ntype: %s\n%sendian: %s\nencoding: %s\n", airEnumStr(nrrdType, type->first),
               describeNrrdAxes(image).c_str(), hostIsBigEndian() ? "big" : "little", output.compress ? "gzip" : "raw");
    if (endsWith(output.path, ".nrrd")) {
        output.files.write(output.path, {header += "\n", data});
        return;
    }
    const std::string name = writeDataFile(output, output.compress ? ".raw.gz" : ".raw", data);
    output.files.write(output.path, {header += "data file: " + name + "\n"});
}

} // namespace cv::oclreg::detail
