#pragma once

#include "../file/input.hpp"
#include "opencv2/oclreg/image.hpp"

#include <array>

#define TIFF_DISABLE_DEPRECATED // Its int64 would make OpenCV's a deprecated name.
#include <tiffio.h>

// What the TIFF reader and writer share.
namespace cv::oclreg::detail {

constexpr std::array<std::pair<int, PixelType>, 11> tiffTypes{{{SAMPLEFORMAT_UINT, PixelType::UInt8},
                                                               {SAMPLEFORMAT_UINT, PixelType::UInt16},
                                                               {SAMPLEFORMAT_UINT, PixelType::UInt32},
                                                               {SAMPLEFORMAT_UINT, PixelType::UInt64},
                                                               {SAMPLEFORMAT_INT, PixelType::Int8},
                                                               {SAMPLEFORMAT_INT, PixelType::Int16},
                                                               {SAMPLEFORMAT_INT, PixelType::Int32},
                                                               {SAMPLEFORMAT_INT, PixelType::Int64},
                                                               {SAMPLEFORMAT_IEEEFP, PixelType::Float16},
                                                               {SAMPLEFORMAT_IEEEFP, PixelType::Float32},
                                                               {SAMPLEFORMAT_IEEEFP, PixelType::Float64}}};

/// TIFF has no tags for an origin and a direction. This key of the description holds the number of dimensions, and then
/// the three spacings, the origin, and the direction matrix by rows.
constexpr const char* tiffGeometryKey = "oclreg_geometry";

/// A libtiff handle on a file that stays the caller's. Nothing is printed: errors become exceptions.
class TiffFile {
public:
    TiffFile(std::FILE* file, const char* mode, std::string failure) : failure_(std::move(failure)) {
        const auto onError = [](TIFF*, void* cause, const char*, const char* pattern, va_list arguments) {
            std::array<char, 256> message{};
            std::vsnprintf(message.data(), message.size(), pattern, arguments);
            if (auto& first = *static_cast<std::string*>(cause); first.empty())
                first = message.data();
            return 1;
        };
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), onError, &cause_);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        tiff_ = TIFFFdOpenExt(fileno(file), "TIFF", mode, options.get());
        require(tiff_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() { TIFFCleanup(tiff_); }

    operator TIFF*() const { return tiff_; }

    /// Throws libtiff's first complaint since the last success.
    void require(bool succeeded) {
        if (!succeeded)
            fail(cause_.empty() ? failure_ : failure_ + ": " + cause_);
        cause_.clear();
    }

    template <typename Value>
    Value field(uint32_t tag, Value fallback = {}) const {
        TIFFGetField(tiff_, tag, &fallback);
        return fallback;
    }

private:
    std::string failure_, cause_;
    TIFF* tiff_ = nullptr;
};

} // namespace cv::oclreg::detail
