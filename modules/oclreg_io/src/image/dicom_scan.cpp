#include "dicom_scan.hpp"

#include "../file/input.hpp"
#include "../file/text.hpp"

#include <filesystem>
#include <map>

namespace cv::oclreg::detail {

namespace {

constexpr size_t preambleBytes = 132;
constexpr uint32_t undefinedLength = 0xFFFFFFFF;

enum DicomTag : uint32_t {
    TransferSyntax = 0x00020010,
    ImageType = 0x00080008,
    Modality = 0x00080060,
    SeriesDescription = 0x0008103E,
    SeriesUid = 0x0020000E,
    SamplesPerPixel = 0x00280002,
    Photometric = 0x00280004,
    NumberOfFrames = 0x00280008,
    Rows = 0x00280010,
    Columns = 0x00280011,
    BitsAllocated = 0x00280100,
    BitsStored = 0x00280101,
    PixelRepresentation = 0x00280103,
    PixelData = 0x7FE00010,
    Item = 0xFFFEE000,
    ItemEnd = 0xFFFEE00D,
    SequenceEnd = 0xFFFEE0DD,
};

/// The short values at the top level of a file.
class DicomElements {
public:
    explicit DicomElements(const InputFile& file) : file_(file) {
        constexpr size_t longestValue = 256, deepest = 128;
        // Some scanners leave padding after the pixels.
        while (!open_.empty() || (offset_ < file.size() && !pixelBytes)) {
            const auto [tag, length, kind] = readElementStart();
            if (open_.empty() && tag == PixelData)
                pixelBytes = length;
            if (tag == ItemEnd || tag == SequenceEnd) {
                if (!open_.empty() && open_.back().end == std::string::npos)
                    open_.pop_back();
            } else if (length == undefinedLength || kind == "SQ" ||
                       (tag == Item && !open_.empty() && open_.back().tag != PixelData)) {
                open_.push_back({tag, length == undefinedLength ? std::string::npos : offset_ + length});
            } else if (open_.empty() && length <= longestValue) {
                values_[tag] = take(length);
                if (tag == TransferSyntax)
                    syntax_ = text(TransferSyntax);
            } else {
                file.require(offset_, length);
                offset_ += length;
            }
            while (!open_.empty() && offset_ == open_.back().end)
                open_.pop_back();
            if (open_.size() > deepest || (!open_.empty() && offset_ > open_.back().end))
                fail(format("a sequence is corrupt before byte %zu", offset_));
        }
    }

    std::string text(uint32_t tag) const {
        const auto found = values_.find(tag);
        return found == values_.end() ? "" : std::string(trim(found->second.c_str()));
    }

    uint32_t number(uint32_t tag, uint32_t fallback = 0) const {
        const auto found = values_.find(tag);
        return found == values_.end() ? fallback : toWord(found->second, isBigEndian());
    }

    std::optional<uint32_t> pixelBytes;

private:
    bool isBigEndian() const { return syntax_ == "1.2.840.10008.1.2.2"; }

    static uint32_t toWord(std::string_view bytes, bool bigEndian) {
        uint32_t word = 0;
        for (size_t i = 0; i < bytes.size(); ++i)
            word = word << 8 | static_cast<uchar>(bytes[bigEndian ? i : bytes.size() - 1 - i]);
        return word;
    }

    std::string take(size_t count) {
        std::string bytes(count, '\0');
        file_.read(offset_, count, bytes.data());
        offset_ += count;
        return bytes;
    }

    /// The tag, the length and any value representation. Group 2 is always little-endian, and always has them.
    std::tuple<uint32_t, uint32_t, std::string> readElementStart() {
        const std::string start = take(8), kind = start.substr(4, 2);
        const bool meta = toWord(start.substr(0, 2), false) == 2, big = !meta && isBigEndian();
        if (!meta && syntax_.empty())
            fail("its header names no transfer syntax");
        if (!meta && syntax_ == "1.2.840.10008.1.2.1.99")
            fail("the deflated transfer syntax is not supported: convert it with gdcmconv --raw");
        const uint32_t tag = toWord(start.substr(0, 2), big) << 16 | toWord(start.substr(2, 2), big);
        const bool named = kind.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == std::string::npos;
        if (!meta && (!named || tag >> 16 == 0xFFFE || syntax_ == "1.2.840.10008.1.2"))
            return {tag, toWord(start.substr(4), big), ""};
        const auto among = [&](std::string_view kinds) { return named && kinds.find(kind) != std::string::npos; };
        if (among("OB OD OF OL OV OW SQ SV UC UN UR UT UV"))
            return {tag, toWord(take(4), big), kind};
        if (!among("AE AS AT CS DA DS DT FD FL IS LO LT PN SH SL SS ST TM UI UL US"))
            fail(format("the element before byte %zu is corrupt", offset_));
        return {tag, toWord(start.substr(6), big), kind};
    }

    /// A sequence, an item or compressed pixels, and where it ends unless a delimiter says so.
    struct Container {
        uint32_t tag;
        size_t end;
    };

    const InputFile& file_;
    std::vector<Container> open_;
    size_t offset_ = preambleBytes;
    std::string syntax_;
    std::map<uint32_t, std::string> values_;
};

void requireFittingPixels(const DicomElements& elements, size_t fileSize) {
    const uint32_t bits = elements.number(BitsAllocated), samples = elements.number(SamplesPerPixel, 1);
    const std::string colours = elements.text(Photometric);
    const bool oneSample = colours.empty() || colours.rfind("MONO", 0) == 0 || colours.rfind("PALETTE", 0) == 0;
    if ((bits != 8 && bits != 16 && bits != 32) || elements.number(BitsStored) > bits ||
        elements.number(PixelRepresentation) > 1 || samples != (oneSample ? 1 : 3))
        fail(format("pixels of %u sample(s) of %u bits, %u of them used, in the colour model %s are not supported",
                    samples, bits, elements.number(BitsStored), excerpt(colours).c_str()));
    const double values = toNumber(elements.text(NumberOfFrames)).value_or(1) * elements.number(Rows) *
                          elements.number(Columns) * (colours == "YBR_FULL_422" ? 2 : samples);
    constexpr double greatestDicomRatio = 32768;
    const double room = elements.pixelBytes == undefinedLength ? greatestDicomRatio * static_cast<double>(fileSize)
                                                               : elements.pixelBytes.value_or(0);
    if (!(values >= 1 && values * bits / 8 <= std::min<double>(room, INT_MAX)))
        fail(format("its header needs %.0f bytes of pixels, which it does not hold", values * bits / 8));
}

} // namespace

bool isDicom(const std::string& path) {
    std::error_code error;
    return std::filesystem::file_size(path, error) >= preambleBytes && !error &&
           InputFile(path).head(preambleBytes).substr(preambleBytes - 4) == "DICM";
}

std::optional<DicomSeries> scanDicom(const std::string& path) {
    const InputFile file(path);
    if (!isDicom(path))
        fail("it does not start as a DICOM file");
    const DicomElements elements(file);
    if (!elements.pixelBytes && elements.number(Rows) == 0)
        return std::nullopt;
    requireFittingPixels(elements, file.size());
    if (elements.text(ImageType).find("MOSAIC") != std::string::npos)
        fail("a Siemens mosaic is not supported: convert it with dcm2niix");
    if (elements.text(Modality) == "RTDOSE" && elements.text(NumberOfFrames).empty()) // GDCM would abort.
        fail("a dose without a number of frames is not supported");
    return DicomSeries{elements.text(SeriesUid), elements.text(SeriesDescription)};
}

} // namespace cv::oclreg::detail
