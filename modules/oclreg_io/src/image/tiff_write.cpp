#include "../file/compression.hpp"
#include "../file/text.hpp"
#include "formats.hpp"
#include "raw.hpp"
#include "tiff.hpp"

#include <algorithm>

namespace cv::oclreg::detail {

namespace {

/// In ImageJ's form, so that it finds the slices' spacing.
std::string describeTiff(const Geometry& grid) {
    std::vector<double> values{static_cast<double>(grid.dims)};
    values.insert(values.end(), std::begin(grid.spacing.val), std::end(grid.spacing.val));
    values.insert(values.end(), std::begin(grid.origin.val), std::end(grid.origin.val));
    values.insert(values.end(), std::begin(grid.direction.val), std::end(grid.direction.val));
    constexpr double perCentimetre = 10;
    return format("ImageJ=1.11a\nimages=%d\nslices=%d\nunit=cm\nspacing=%s\n%s=%s\n", grid.size[2], grid.size[2],
                  toText(grid.spacing[2] / perCentimetre).c_str(), tiffGeometryKey, toText(values).c_str());
}

void setPageTags(TIFF* tiff, const Image& image, bool compress, size_t rowsPerStrip, bool first) {
    const Geometry& grid = image.geometry();
    const auto* type =
        std::find_if(tiffTypes.begin(), tiffTypes.end(), [&](auto& t) { return t.second == image.pixelType(); });
    const bool colour = image.channels() == 3 || image.channels() == 4;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, grid.size[0]);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, grid.size[1]);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, image.channels());
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sizeOf(image.pixelType())));
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, type->first);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rowsPerStrip));
    const std::vector<uint16_t> extra(image.channels() - (colour ? 3 : 1),
                                      colour ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED);
    if (!extra.empty())
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, static_cast<int>(extra.size()), extra.data());
    if (grid.matches(Geometry(Size(grid.size[0], grid.size[1])), 0)) // A photograph.
        return;
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 10 / grid.spacing[0]);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 10 / grid.spacing[1]);
    if (first)
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, describeTiff(grid).c_str());
}

} // namespace

void writeTiff(const ImageOutput& output) {
    const Vec3i& size = output.image.geometry().size;
    const std::string_view pixels = pixelBytes(output.image);
    const size_t pageBytes = pixels.size() / size[2], rowBytes = pageBytes / size[1];
    const size_t rowsPerStrip = std::clamp<size_t>(chunkBytes / rowBytes, 1, size[1]);
    std::vector<Run> strips;
    for (size_t page = 0; page < pixels.size(); page += pageBytes)
        for (size_t first = 0; first < pageBytes; first += rowsPerStrip * rowBytes)
            strips.emplace_back(pixels.substr(page, pageBytes).substr(first, rowsPerStrip * rowBytes));
    const auto compressed = output.compress ? deflateEach(strips, Wrapper::Zlib) : std::vector<std::string>();
    if (output.compress)
        strips.assign(compressed.begin(), compressed.end());

    constexpr size_t classicLimit = 4'000'000'000, tagBytes = 512;
    const bool big = pixels.size() + strips.size() * tagBytes > classicLimit;
    output.files.writeWith(output.path, [&](std::FILE* file) {
        TiffFile tiff(file, big ? "w8" : "w", "cannot be written");
        const auto require = [](bool succeeded) {
            if (!succeeded)
                failWithErrno("cannot be written");
        };
        const size_t perPage = strips.size() / size[2];
        for (size_t first = 0; first < strips.size(); first += perPage) {
            setPageTags(tiff, output.image, output.compress, rowsPerStrip, first == 0);
            for (uint32_t index = 0; index < perPage; ++index) {
                const Run& strip = strips[first + index];
                require(TIFFWriteRawStrip(tiff, index, const_cast<uchar*>(strip.data),
                                          static_cast<tmsize_t>(strip.count)) >= 0);
            }
            require(TIFFWriteDirectory(tiff) != 0);
        }
    });
}

} // namespace cv::oclreg::detail
