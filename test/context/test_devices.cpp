#include "context/binary_cache.hpp"
#include "context/environment.hpp"
#include "context/fixture.hpp"
#include "context/selection.hpp"

#include <cstdlib>
#include <filesystem>

namespace opencv_test {
namespace {

using ContextScopes = TwoContexts;

TEST(ContextDevices, AreRankedAndNamed) {
    const std::vector<DeviceInfo> devices = listDevices();
    int counted = 0;
    for (const oclreg::PlatformInfo& platform : listPlatforms())
        counted += platform.deviceCount;
    EXPECT_EQ(static_cast<size_t>(counted), devices.size());
    for (size_t i = 0; i < devices.size(); ++i) {
        EXPECT_EQ(devices[i].id, "opencl:" + std::to_string(i));
        EXPECT_LE(devices[i].estimatedGflops, devices[i ? i - 1 : 0].estimatedGflops);
        EXPECT_GT(devices[i].maxAllocationBytes, 0U);
        EXPECT_EQ(createContext(devices[i].id).getDevice().name(), devices[i].name);
    }
}

TEST(ContextDevices, AMissingOneIsAnErrorWithItsReason) {
    EXPECT_CV_ERROR(createContext("opencl:99"), "there is no device 'opencl:99'");
    EXPECT_CV_ERROR(createContext("opencl:x"), "unknown device");
    EXPECT_CV_ERROR(createContext("cpu"), "not an OpenCL device");
    EXPECT_EQ(whyNoGpu().empty(), detail::haveGpu());
    if (!detail::haveGpu()) {
        EXPECT_CV_ERROR(createContext("gpu"), whyNoGpu());
    }
}

TEST_F(ContextScopes, EachContextIsNewAndNeverTheDefault) {
    EXPECT_FALSE(isCompatible(a, b));
    EXPECT_TRUE(isCompatible(a, a.cloneWithNewQueue()));
    EXPECT_FALSE(isCompatible(ExecutionContext(), ExecutionContext()));
    onThreads(1, [&](int) { EXPECT_FALSE(isCompatible(a, ExecutionContext::getCurrent())); });
}

TEST_F(ContextScopes, NestAndRestoreEvenNoContext) {
    const auto state = [] {
        const ExecutionContext& current = ExecutionContext::getCurrent();
        return std::make_pair(current.empty() ? nullptr : current.getQueue().ptr(), ocl::useOpenCL());
    };
    decltype(state()) ofANewThread;
    onThreads(1, [&](int) { ofANewThread = state(); });
    onThreads(1, [&](int) {
        {
            const ContextScope outer(a);
            { const ContextScope inner(b); }
            EXPECT_EQ(state(), std::make_pair(a.getQueue().ptr(), true));
        }
        EXPECT_EQ(state(), ofANewThread);
    });
    EXPECT_CV_ERROR(ContextScope{ExecutionContext()}, "empty");
}

TEST_F(ContextScopes, ANamedDeviceUsesTheCurrentContextOrAKeptOne) {
    EXPECT_TRUE(isCompatible(detail::contextFor("opencl"), detail::contextFor("opencl:0")));
    const ContextScope scope(b);
    EXPECT_TRUE(isCompatible(detail::contextFor("opencl"), b));
}

#ifndef _WIN32
/// Points the disk cache at a new folder while it lives.
class TemporaryCache {
public:
    TemporaryCache() { setenv(variable, folder_.c_str(), 1); }
    ~TemporaryCache() {
        before_.empty() ? unsetenv(variable) : setenv(variable, before_.c_str(), 1);
        std::error_code ignored;
        std::filesystem::remove_all(folder_, ignored);
    }
    TemporaryCache(const TemporaryCache&) = delete;
    TemporaryCache& operator=(const TemporaryCache&) = delete;

    std::vector<std::filesystem::path> files() const {
        return {std::filesystem::directory_iterator(folder_ / "oclreg"), {}};
    }

private:
    static constexpr const char* variable = "OPENCV_OPENCL_CACHE_DIR";
    std::string before_ = detail::environment(variable);
    std::filesystem::path folder_ = tempfile();
};

TEST(ContextBinaryCache, ServesALaterContextAndRecoversFromDamage) {
    SKIP_WITHOUT_OPENCL();
    if (listDevices().at(0).platform == "Portable Computing Language")
        SKIP_TEST("PoCL keeps its own cache");
    const TemporaryCache cache;
    const auto fillInANewContext = [] {
        const ContextScope scope(createContext());
        const UMat m = allocate(ExecutionContext::getCurrent(), Size(2, 2), CV_8U);
        setTo(m, 7);
        EXPECT_TRUE(holds(m, Mat(2, 2, CV_8U, Scalar(7))));
    };
    fillInANewContext();
    ASSERT_EQ(cache.files().size(), 1U);
    const std::filesystem::path file = cache.files()[0];
    std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::hours(1));
    const auto written = std::filesystem::last_write_time(file);
    fillInANewContext();
    EXPECT_TRUE(std::filesystem::last_write_time(file) == written);
    std::filesystem::resize_file(file, 100);
    fillInANewContext();
    EXPECT_GT(std::filesystem::file_size(file), 100U);
}

TEST(ContextBinaryCache, KeepsWholeEntriesOnly) {
    const TemporaryCache cache;
    const detail::CachedBinary entry("program", "key");
    const detail::CachedBinary other("program", "other key");
    EXPECT_EQ(entry.load(), "");
    const std::string binary = std::string("\n\0\r", 3) + std::string(100000, 'x');
    entry.store(binary);
    onThreads(4, [&](int) {
        for (int i = 0; i < 10; ++i) {
            entry.store(binary);
            EXPECT_TRUE(entry.load() == binary);
        }
    });
    EXPECT_EQ(other.load(), "");

    ASSERT_EQ(cache.files().size(), 1U);
    std::filesystem::resize_file(cache.files()[0], 5000);
    EXPECT_EQ(entry.load(), "");
}
#endif

} // namespace
} // namespace opencv_test
