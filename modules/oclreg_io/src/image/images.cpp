#include "opencv2/oclreg_io/images.hpp"

#include "../file/text.hpp"
#include "dicom_scan.hpp"
#include "formats.hpp"

#include <algorithm>

namespace cv::oclreg {

namespace detail {

namespace {

namespace fs = std::filesystem;

/// Photographs are often misnamed, so their first bytes decide.
Image readPhotograph(const std::string& path) {
    const InputFile file(path);
    if (file.head(4) == "\x89PNG")
        return Image(decodePng(file.head()));
    if (file.head(3) == "\xFF\xD8\xFF")
        return Image(decodeJpeg(file.head()));
    if (file.head(2) == "II" || file.head(2) == "MM")
        return readTiff(path);
    // imgcodecs would try every library that it has, GDCM among them.
    if (isDicom(path))
        return readDicom(path);
    if (file.head(2) == "BM" || file.head(1) == "P" || file.head(4) == "RIFF")
        return Image(readWithImgcodecs(path));
    fail("it does not start as a PNG, JPEG, TIFF, BMP, PNM or WebP file");
}

void writePng(const ImageOutput& output) {
    output.files.write(output.path, {encodePng(output.image.mat())});
}

void writeJpeg(const ImageOutput& output) {
    output.files.write(output.path, {encodeJpeg(output.image.mat())});
}

void writeWithImgcodecs(const ImageOutput& output) {
    output.files.write(output.path, {encodeWithImgcodecs(imageExtension(output.path), output.image.mat())});
}

struct Format {
    std::vector<std::string> extensions;
    Image (*read)(const std::string&);
    void (*write)(const ImageOutput&);
    std::vector<PixelType> types; ///< What a photograph holds. Empty for formats that hold any image.
    std::vector<int> channels;
};

const std::vector<Format>& formats() {
    constexpr PixelType u8 = PixelType::UInt8, u16 = PixelType::UInt16;
    static const std::vector<Format> all{
        {{".nii", ".nii.gz", ".hdr", ".hdr.gz", ".img", ".img.gz"}, readNifti, writeNifti, {}, {}},
        {{".mha", ".mhd"}, readMetaImage, writeMetaImage, {}, {}},
        {{".nrrd", ".nhdr"}, readNrrd, writeNrrd, {}, {}},
        {{".gipl", ".gipl.gz"}, readGipl, writeGipl, {}, {}},
        {{".dcm"}, readDicom, nullptr, {}, {}},
        {{".png"}, readPhotograph, writePng, {u8, u16}, {1, 2, 3, 4}},
        {{".jpg", ".jpeg"}, readPhotograph, writeJpeg, {u8}, {1, 3}},
        {{".tif", ".tiff"}, readPhotograph, writeTiff, {}, {}},
        {{".bmp"}, readPhotograph, writeWithImgcodecs, {u8}, {1, 3}},
        {{".webp"}, readPhotograph, writeWithImgcodecs, {u8}, {3, 4}},
        {{".pgm"}, readPhotograph, writeWithImgcodecs, {u8, u16}, {1}},
        {{".ppm"}, readPhotograph, writeWithImgcodecs, {u8, u16}, {3}},
    };
    return all;
}

template <typename Value>
bool contains(const std::vector<Value>& values, const Value& value) {
    return std::find(values.begin(), values.end(), value) != values.end();
}

const Format& formatOf(const std::string& path) {
    const std::string extension = imageExtension(path);
    std::string known;
    for (const Format& format : formats()) {
        if (contains(format.extensions, extension))
            return format;
        for (const std::string& each : format.extensions)
            known += " " + each;
    }
    fail("its name does not end as a supported image format:" + known);
}

} // namespace

std::vector<fs::path> filesOf(const std::string& path, bool reading) {
    const std::string extension = imageExtension(path);
    if (extension.empty())
        return {path};
    if (formatOf(path).read == readNifti) {
        const auto [header, data] = niftiFiles(path);
        return {header, data};
    }
    if (formatOf(path).read == readMetaImage && reading)
        return {path, namingFile(path, [&] { return metaImageDataFile(path); })};
    if (extension == ".nhdr" && reading)
        return {path, namingFile(path, [&] { return nrrdDataFile(path); })};
    if (extension == ".nhdr")
        return {path, fs::path(path).replace_extension(".raw"), fs::path(path).replace_extension(".raw.gz")};
    if (extension == ".mhd")
        return {path, fs::path(path).replace_extension(".raw"), fs::path(path).replace_extension(".zraw")};
    return {path};
}

std::string formatObjection(const std::string& path, const Image& image) {
    const Format& file = formatOf(path);
    if (file.write == nullptr)
        return "DICOM is read, but not written: use .nii, .mha or .nrrd";
    if (file.write == writeTiff && image.frames() > 1)
        return "a TIFF file holds one 2D or 3D image: use .nii, .mha or .nrrd";
    if (file.write == writeGipl && !image.empty())
        return giplObjection(image);
    if (image.empty() || file.types.empty())
        return {};
    if (image.geometry().dims != 2 || image.frames() > 1)
        return "a photograph holds one 2D image: use .nii or .mha";
    if (!contains(file.types, image.pixelType()) || !contains(file.channels, image.channels()))
        return format("this format cannot hold %s pixels with %d channel(s): use .nii or .mha",
                      nameOf(image.pixelType()).c_str(), image.channels());
    return {};
}

void stageImage(const ImageOutput& output) {
    checkFormat(output.path, output.image);
    if (output.image.empty())
        fail(output.path + ": the image is empty");
    ImageOutput stored = output;
    if (const Image& half = output.image; half.pixelType() == PixelType::Float16) { // No format has this type.
        stored.image = Image(half.geometry(), PixelType::Float32, half.channels(), half.frameAxes());
        half.mat().convertTo(stored.image.mat(Access::Overwrite), CV_32F);
    }
    namingFile(output.path, [&] { formatOf(output.path).write(stored); });
}

} // namespace detail

String imageExtension(const String& path) {
    for (const detail::Format& format : detail::formats())
        for (const std::string& extension : format.extensions)
            if (detail::endsWith(path, extension))
                return extension;
    return {};
}

Image readImage(const String& path) {
    return detail::namingFile(path, [&] {
        std::error_code ignored;
        // Scanners give DICOM files any name.
        if (std::filesystem::is_directory(path, ignored) || (imageExtension(path).empty() && detail::isDicom(path)))
            return detail::readDicom(path);
        if (!std::filesystem::exists(path, ignored) && imageExtension(path).empty())
            detail::fail("cannot be read: there is no such file or folder");
        return detail::formatOf(path).read(path);
    });
}

void writeImage(const String& path, const Image& image, bool compress) {
    detail::OutputFiles files;
    detail::stageImage({files, path, image, compress});
    files.commit();
}

void checkFormat(const String& path, const Image& image) {
    detail::namingFile(path, [&] {
        if (const std::string objection = detail::formatObjection(path, image); !objection.empty())
            detail::fail(objection);
    });
}

} // namespace cv::oclreg
