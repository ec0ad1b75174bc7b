#include "formats.hpp"
#include "long_jump.hpp"

#include <array>
#include <cstdlib>
#include <jpeglib.h>

#include <jerror.h>

namespace cv::oclreg::detail {

namespace {

[[noreturn]] void onError(j_common_ptr codec) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    codec->err->format_message(codec, message.data());
    static_cast<LongJump*>(codec->client_data)->abort(message.data());
}

/// libjpeg only warns of missing data, and makes up grey pixels.
void onMessage(j_common_ptr codec, int /*level*/) {
    const int code = codec->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        onError(codec);
}

template <typename Struct>
struct Codec : Struct {
    Codec() : Struct() {
        this->err = jpeg_std_error(&handlers);
        this->client_data = &errors;
        handlers.error_exit = onError;
        handlers.emit_message = onMessage;
    }
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;
    ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Struct*>(this))); }

    jpeg_error_mgr handlers{};
    LongJump errors;
};

} // namespace

Mat decodeJpeg(const std::string& bytes) {
    Codec<jpeg_decompress_struct> codec;
    constexpr const char* fault = "the JPEG data is truncated or not valid";
    codec.errors.run(fault, [&] {
        jpeg_create_decompress(&codec);
        jpeg_mem_src(&codec, reinterpret_cast<const uchar*>(bytes.data()), bytes.size());
        jpeg_read_header(&codec, TRUE);
    });
    constexpr size_t mostPixelsInAByte = 2048; // Each 8 x 8 block takes a bit, and may be subsampled by 2 each way.
    if (size_t{codec.image_width} * codec.image_height / mostPixelsInAByte > bytes.size())
        fail(format("the file is truncated: its %zu bytes cannot hold the %u x %u pixels that its header needs",
                    bytes.size(), codec.image_width, codec.image_height));
    Mat pixels;
    codec.errors.run(fault, [&] {
        if (codec.num_components != 1)
            codec.out_color_space = JCS_RGB;
        jpeg_start_decompress(&codec);
        pixels.create(static_cast<int>(codec.output_height), static_cast<int>(codec.output_width),
                      CV_8UC(codec.output_components));
        for (int y = 0; y < pixels.rows; ++y) {
            JSAMPROW row = pixels.ptr(y);
            jpeg_read_scanlines(&codec, &row, 1);
        }
    });
    return pixels;
}

std::string encodeJpeg(const Mat& pixels) {
    constexpr int quality = 95;
    Codec<jpeg_compress_struct> codec;
    uchar* buffer = nullptr;
    unsigned long size = 0;
    codec.errors.run("cannot be encoded as JPEG", [&] {
        jpeg_create_compress(&codec);
        codec.image_width = pixels.cols;
        codec.image_height = pixels.rows;
        codec.input_components = pixels.channels();
        codec.in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&codec);
        jpeg_set_quality(&codec, quality, TRUE);
        jpeg_mem_dest(&codec, &buffer, &size);
        jpeg_start_compress(&codec, TRUE);
        for (int y = 0; y < pixels.rows; ++y) {
            JSAMPROW row = pixels.data + y * pixels.step;
            jpeg_write_scanlines(&codec, &row, 1);
        }
        jpeg_finish_compress(&codec);
    });
    const std::unique_ptr<uchar, decltype(&std::free)> owner(buffer, std::free);
    return {reinterpret_cast<const char*>(buffer), size};
}

} // namespace cv::oclreg::detail
