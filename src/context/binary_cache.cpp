#include "context/binary_cache.hpp"

#include "context/environment.hpp"

#include <filesystem>
#include <fstream>
#include <opencv2/core.hpp>
#include <random>
#include <sstream>

namespace cv::oclreg::detail {
namespace {

namespace fs = std::filesystem;

/// 64-bit FNV-1a, in hexadecimal.
std::string digest(const std::string& bytes) {
    unsigned long long hash = 0xcbf29ce484222325;
    for (const char byte : bytes)
        hash = (hash ^ static_cast<uchar>(byte)) * 0x100000001b3;
    return format("%016llx", hash);
}

/// Empty if there is to be no cache.
fs::path cacheFolder() {
    const std::string chosen = environment("OPENCV_OPENCL_CACHE_DIR");
    if (!chosen.empty())
        return chosen == "disabled" ? fs::path() : fs::path(chosen) / "oclreg";
    for (const auto& [variable, below] :
         {std::pair("XDG_CACHE_HOME", "oclreg"), {"HOME", ".cache/oclreg"}, {"LOCALAPPDATA", "oclreg"}})
        if (!environment(variable).empty())
            return fs::path(environment(variable)) / below;
    return {};
}

} // namespace

CachedBinary::CachedBinary(const std::string& label, const std::string& key) {
    if (const fs::path folder = cacheFolder(); !folder.empty())
        path_ = (folder / (label + "-" + digest(key) + ".bin")).string();
}

// A file is a line with the digest of the binary, then the binary: drivers crash on damaged ones.
std::string CachedBinary::load() const {
    std::ifstream file(path_, std::ios::binary);
    std::string expected;
    std::getline(file, expected);
    std::ostringstream binary;
    binary << file.rdbuf();
    return digest(binary.str()) == expected ? binary.str() : std::string();
}

void CachedBinary::store(const std::string& binary) const {
    if (path_.empty())
        return;
    std::error_code ignored;
    fs::create_directories(fs::path(path_).parent_path(), ignored);
    const std::string partial = path_ + "." + std::to_string(std::random_device()());
    std::ofstream file(partial, std::ios::binary);
    file << digest(binary) << '\n' << binary;
    file.close();
    if (file)
        fs::rename(partial, path_, ignored);
    fs::remove(partial, ignored);
}

} // namespace cv::oclreg::detail
