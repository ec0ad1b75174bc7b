#include "test_precomp.hpp"

#include <cstdlib>
#include <filesystem>

namespace opencv_test {

std::vector<std::string> testDevices() {
    const char* required = std::getenv("OCLREG_TEST_REQUIRE_OPENCL");
    if ((required && std::string(required) == "1") || !listDevices().empty())
        return {"cpu", "opencl"};
    return {"cpu"};
}

testing::AssertionResult throwsWith(const std::function<void()>& action, const std::string& text) {
    try {
        action();
    } catch (const cv::Exception& error) {
        if (error.err.find(text) != std::string::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "the message lacks \"" << text << "\": " << error.err;
    }
    return testing::AssertionFailure() << "nothing was thrown; expected \"" << text << "\"";
}

std::string findTestData(const std::string& relativePath) {
    const char* root = std::getenv("OPENCV_TEST_DATA_PATH");
    if (!root)
        return {};
    const std::filesystem::path path = std::filesystem::path(root) / relativePath;
    return std::filesystem::exists(path) ? path.string() : std::string();
}

} // namespace opencv_test

#ifdef OCLREG_STANDALONE
int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
#else
CV_TEST_MAIN("")
#endif
