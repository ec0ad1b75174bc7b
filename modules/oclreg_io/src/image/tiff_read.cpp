#include "../file/text.hpp"
#include "formats.hpp"
#include "raw.hpp"
#include "tiff.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace cv::oclreg::detail {

namespace {

/// How the current page is stored.
struct TiffPage {
    explicit TiffPage(const TiffFile& tiff)
        : width(tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH)), height(tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH)),
          samples(tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)), channels(samples) {
        const int bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1);
        const int colours = tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        const bool grey = colours == PHOTOMETRIC_MINISBLACK || colours == PHOTOMETRIC_MINISWHITE;
        rendered = bits < 8 || (!grey && colours != PHOTOMETRIC_RGB);
        storedBytes = static_cast<double>(width) * height * samples * bits / 8;
        if (tiff.field<uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1)
            fail("pages with a depth of their own are not supported");
        const int kind = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
        const auto* found = std::find_if(tiffTypes.begin(), tiffTypes.end(), [&](const auto& entry) {
            return entry.first == kind && 8 * static_cast<int>(sizeOf(entry.second)) == std::max(bits, 8);
        });
        if (found == tiffTypes.end() || (rendered && bits > 8))
            fail(format("%d-bit samples of format %d in the colour model %d are not supported", bits, kind, colours));
        type = rendered ? PixelType::UInt8 : found->second;
        if (rendered)
            channels = grey ? 1 : 3;
    }

    bool isLike(const TiffPage& other) const {
        return width == other.width && height == other.height && channels == other.channels && type == other.type;
    }

    uint32_t width, height;
    int samples, channels;
    PixelType type;
    bool rendered; ///< A palette, YCbCr, CMYK or fewer than 8 bits: libtiff turns it into RGB.
    double storedBytes;
};

/// Throws unless the strips or tiles lie inside the file, and `bytes` of pixels can come out of it.
void requireBlocks(TiffFile& tiff, const InputFile& file, double bytes) {
    const bool tiled = TIFFIsTiled(tiff) != 0;
    for (uint32_t block = 0, count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff); block < count;
         ++block) {
        tiff.require(TIFFGetStrileByteCount(tiff, block) > 0);
        file.require(TIFFGetStrileOffset(tiff, block), TIFFGetStrileByteCount(tiff, block));
    }
    constexpr double greatestTiffRatio = 32768; // Zstandard's.
    const bool plain = tiff.field<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
    bytes = std::max(bytes, tiled ? static_cast<double>(TIFFTileSize64(tiff)) : 0);
    if (bytes > static_cast<double>(file.size()) * (plain ? 2 : greatestTiffRatio)) // YCbCr may be subsampled.
        fail(format("the file is truncated: its %zu bytes cannot hold the %.0f that its header needs", file.size(),
                    bytes));
}

/// Fills `page.channels` of every `step` values from `to` on.
void readRendered(TiffFile& tiff, const TiffPage& page, uchar* to, size_t step) {
    AutoBuffer<uint32_t, 1> colours(size_t{page.width} * page.height);
    const int asStored = tiff.field<uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    tiff.require(TIFFReadRGBAImageOriented(tiff, page.width, page.height, colours.data(), asStored, 1) != 0);
    for (size_t i = 0; i < colours.size(); ++i)
        for (int channel = 0; channel < page.channels; ++channel)
            to[i * step + channel] = static_cast<uchar>(colours[i] >> 8 * channel);
}

void readBlocks(TiffFile& tiff, const TiffPage& page, uchar* to, size_t step) {
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const bool planar = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const size_t size = sizeOf(page.type), samples = planar ? 1 : page.samples;
    const size_t width = tiled ? tiff.field<uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
    const size_t height =
        std::min(tiff.field(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, page.height), page.height);
    tiff.require(width > 0 && height > 0);
    const size_t rowBytes = width * samples * size;
    Bytes block(rowBytes * height);
    uint32_t index = 0;
    for (size_t plane = 0; plane < page.samples / samples; ++plane)
        for (size_t top = 0; top < page.height; top += height)
            for (size_t left = 0; left < page.width; left += width) {
                const size_t rows = std::min(height, page.height - top), columns = std::min(width, page.width - left);
                const auto bytes = static_cast<tmsize_t>(rows * rowBytes);
                tiff.require((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index++, block.data(), bytes) ==
                             bytes);
                for (size_t y = 0; y < rows; ++y) // Either all samples are here and fill the pixel, or just one.
                    copyValues(block.data() + y * rowBytes, 1,
                               to + (((top + y) * page.width + left) * step + plane) * size, step / samples,
                               columns * samples, size);
            }
}

/// The `key=value` lines by which ImageJ describes a stack.
class TiffDescription {
public:
    explicit TiffDescription(const TiffFile& tiff) : text_(tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")) {}

    std::string_view text(const std::string& key) const {
        const size_t line = text_.find("\n" + key + "=");
        const auto rest = line == std::string::npos ? "" : std::string_view(text_).substr(line + key.size() + 2);
        return trim(rest.substr(0, rest.find('\n')));
    }

    double number(const std::string& key, double fallback) const { return toNumber(text(key)).value_or(fallback); }

    /// Whether OME's XML gives an axis such as `SizeC` more than one sample.
    bool hasOmeAxis(const std::string& name) const {
        return text_.find("<OME") != std::string::npos && text_.find(name + "=\"1\"") == std::string::npos;
    }

private:
    std::string text_;
};

/// ImageJ's calibration, or for a stack the resolution as ITK reads it. Any other single page is a photograph.
Vec3d tiffSpacing(const TiffFile& tiff, const TiffDescription& description, bool stack) {
    static const std::map<std::string_view, double> millimetres{{"nm", 1e-6},       {"um", 1e-3}, {"micron", 1e-3},
                                                                {"\\u00B5m", 1e-3}, {"mm", 1},    {"cm", 10}};
    const auto named = millimetres.find(description.text("unit"));
    const int code = stack ? tiff.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH) : RESUNIT_NONE;
    if (named == millimetres.end() && code == RESUNIT_NONE)
        return {1, 1, 1};
    const double unit = named != millimetres.end() ? named->second : code == RESUNIT_INCH ? 25.4 : 10;
    const auto perPixel = [&](uint32_t tag) { return tiff.field<float>(tag) > 0 ? unit / tiff.field<float>(tag) : 1; };
    const double depth = stack && named != millimetres.end() ? unit * std::abs(description.number("spacing", 1)) : 1;
    return {perPixel(TIFFTAG_XRESOLUTION), perPixel(TIFFTAG_YRESOLUTION), depth};
}

/// Pages run through channels, then slices, then frames.
Image describeStack(const TiffFile& tiff, const TiffPage& page, size_t pageCount) {
    const TiffDescription description(tiff);
    const auto pages = static_cast<double>(pageCount);
    const double planes = description.number("channels", 1), frames = description.number("frames", 1);
    if (description.number("images", pages) != pages)
        fail(format("its description promises %g pages, but it has %g", description.number("images", 0), pages));
    if (!(planes >= 1 && planes <= pages && planes == std::floor(planes)) || (planes > 1 && page.channels > 1))
        fail(format("its description gives %g channels, which do not fit its pages", planes));
    if (pages > 1 && (description.hasOmeAxis("SizeT") || (page.samples == 1 && description.hasOmeAxis("SizeC"))))
        fail("OME-TIFF with several channels or time points is not supported: save it as TIFF from ImageJ");

    const std::vector<double> exact = toNumbers(description.text(tiffGeometryKey), tiffGeometryKey);
    const bool hasGeometry = exact.size() == 16, stack = pages > planes || (hasGeometry && exact[0] == 3);
    const Vec3d spacing = tiffSpacing(tiff, description, stack);
    RawImage raw;
    raw.addAxis(page.width, spacing[0], 0);
    raw.addAxis(page.height, spacing[1], 0);
    if (stack)
        raw.addAxis(pages / planes / frames, spacing[2], 0);
    if (stack && frames != 1)
        raw.addAxis(frames, description.number("finterval", 1), 0);
    if (hasGeometry) {
        raw.geometry.spacing = Vec3d(&exact[1]);
        raw.geometry.origin = Vec3d(&exact[4]);
        raw.geometry.direction = Matx33d(&exact[7]);
    }
    return {raw.geometry, page.type, static_cast<int>(planes) * page.channels, raw.frameAxes};
}

/// The offsets of the pages, without thumbnails and the smaller levels of a pyramid.
std::vector<uint64_t> listPages(TiffFile& tiff, const InputFile& file, const TiffPage& first) {
    std::vector<uint64_t> pages;
    for (double bytes = 0;; tiff.require(TIFFReadDirectory(tiff) != 0)) {
        if (pages.empty() ||
            (tiff.field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            const TiffPage page(tiff);
            if (!page.isLike(first))
                fail(format("page %zu differs from the first in size or pixel type", pages.size() + 1));
            requireBlocks(tiff, file, bytes += page.storedBytes);
            pages.push_back(TIFFCurrentDirOffset(tiff));
        }
        if (TIFFLastDirectory(tiff) != 0)
            return pages;
    }
}

} // namespace

Image readTiff(const std::string& path) {
    const InputFile file(path);
    TiffFile tiff(file.at(0), "rm", "the TIFF data is truncated or not valid");
    const TiffPage first(tiff);
    const std::vector<uint64_t> pages = listPages(tiff, file, first);
    tiff.require(TIFFSetSubDirectory(tiff, pages[0]) != 0);
    Image image = describeStack(tiff, first, pages.size());

    uchar* const pixels = image.mat(Access::Overwrite).data;
    const size_t step = image.channels(), planes = step / first.channels, size = sizeOf(first.type);
    for (size_t index = 0; index < pages.size(); ++index) {
        tiff.require(TIFFSetSubDirectory(tiff, pages[index]) != 0);
        const TiffPage page(tiff);
        uchar* const to = pixels + (index / planes * page.width * page.height * step + index % planes) * size;
        (page.rendered ? readRendered : readBlocks)(tiff, page, to, step);
    }
    return image;
}

} // namespace cv::oclreg::detail
