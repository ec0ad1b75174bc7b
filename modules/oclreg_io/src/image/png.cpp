#include "../file/compression.hpp"
#include "formats.hpp"
#include "image/host_memory.hpp"
#include "long_jump.hpp"
#include "png_rows.hpp"
#include "raw.hpp"

#include <array>
#include <cstring>
#include <libdeflate.h>
#include <png.h>

namespace cv::oclreg::detail {

namespace {

struct PngReader {
    explicit PngReader(std::string_view bytes) : rest(bytes) {
        const auto onError = [](png_structp png, png_const_charp message) {
            static_cast<LongJump*>(png_get_error_ptr(png))->abort(message);
        };
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &errors, onError, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        CV_Assert(info);
        png_set_read_fn(png, &rest, [](png_structp png, png_bytep to, size_t count) {
            auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
            if (count > rest.size())
                png_error(png, "the file is truncated");
            std::memcpy(to, rest.data(), count);
            rest.remove_prefix(count);
        });
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    LongJump errors;
    std::string_view rest;
    png_structp png;
    png_infop info;
};

std::string bigEndian(size_t value) {
    std::string bytes(4, '\0');
    png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), static_cast<png_uint_32>(value));
    return bytes;
}

void appendChunk(std::string& file, const char* name, std::string_view data) {
    file += bigEndian(data.size());
    const size_t start = file.size();
    file.append(name).append(data);
    file += bigEndian(libdeflate_crc32(0, &file[start], file.size() - start));
}

/// The data of the IDAT chunks that `chunks` starts with, up to any that is cut short or has a wrong sum.
std::string pixelStream(std::string_view chunks) {
    constexpr size_t word = 4;
    const auto wordAt = [&](size_t at) { return png_get_uint_32(reinterpret_cast<png_const_bytep>(&chunks[at])); };
    std::string stream;
    stream.reserve(chunks.size());
    while (chunks.size() >= 3 * word && chunks.substr(word, word) == "IDAT") {
        const size_t size = wordAt(0);
        if (size > chunks.size() - 3 * word ||
            libdeflate_crc32(0, &chunks[word], word + size) != wordAt(2 * word + size))
            break;
        stream += chunks.substr(2 * word, size);
        chunks.remove_prefix(3 * word + size);
    }
    return stream;
}

} // namespace

Mat decodePng(const std::string& bytes) {
    PngReader reader(bytes);
    png_structp png = reader.png;
    png_infop info = reader.info;
    size_t storedBytes = 0;
    bool plain = false;
    reader.errors.run("bad PNG header", [&] {
        png_read_info(png, info);
        storedBytes = png_get_rowbytes(png, info) * png_get_image_height(png, info);
        const bool palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
        plain =
            !palette && png_get_bit_depth(png, info) >= 8 && png_get_interlace_type(png, info) == PNG_INTERLACE_NONE;
        if (palette)
            png_set_palette_to_rgb(png);
        else if (png_get_bit_depth(png, info) < 8)
            png_set_expand_gray_1_2_4_to_8(png);
        if (!hostIsBigEndian())
            png_set_swap(png);
        png_set_interlace_handling(png);
        png_read_update_info(png, info);
    });
    requireInflatable(bytes.size(), storedBytes);
    Mat pixels = allocateHost(
        {static_cast<int>(png_get_image_height(png, info)), static_cast<int>(png_get_image_width(png, info))},
        CV_MAKETYPE(png_get_bit_depth(png, info) == 16 ? CV_16U : CV_8U, png_get_channels(png, info)));
    // libdeflate is three times as fast as libpng's zlib. The rarer layouts, and any fault, are left to libpng, which
    // has stopped just after the length and the name of the first IDAT chunk.
    if (plain &&
        inflateRows(pixelStream(std::string_view(bytes).substr(bytes.size() - reader.rest.size() - 8)), pixels))
        return pixels;
    std::vector<png_bytep> rows(pixels.rows);
    for (int y = 0; y < pixels.rows; ++y)
        rows[y] = pixels.ptr(y);
    reader.errors.run("bad PNG data", [&] { png_read_image(png, rows.data()); });
    return pixels;
}

// Written here, and not by libpng, so that libdeflate can compress it.
std::string encodePng(const Mat& pixels) {
    constexpr std::array<char, 4> colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                              PNG_COLOR_TYPE_RGBA};
    const std::string modes{static_cast<char>(8 * pixels.elemSize1()), colourTypes.at(pixels.channels() - 1), 0, 0, 0};
    std::string file = "\x89PNG\r\n\x1A\n";
    appendChunk(file, "IHDR", bigEndian(pixels.cols) + bigEndian(pixels.rows) + modes);
    const std::string stream = deflateStream(filterRows(pixels), Wrapper::Zlib);
    std::string unused;
    for (const Run& chunk : inChunks({stream}))
        appendChunk(file, "IDAT", chunk.bytes(unused));
    appendChunk(file, "IEND", {});
    return file;
}

} // namespace cv::oclreg::detail
