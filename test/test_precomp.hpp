// Lets one set of tests build against OpenCV's ts module and against plain GoogleTest.
#ifndef OPENCV_OCLREG_TEST_PRECOMP_HPP
#define OPENCV_OCLREG_TEST_PRECOMP_HPP

#ifdef OCLREG_STANDALONE
#include <gtest/gtest.h>
/// Ends the test as skipped. Use it in the test's own body.
#define SKIP_TEST(reason) GTEST_SKIP() << (reason)
#else
#include <opencv2/ts.hpp>
#define SKIP_TEST(reason) throw cvtest::SkipTestException(reason)
#define INSTANTIATE_TEST_SUITE_P INSTANTIATE_TEST_CASE_P
#endif

#include "context/launcher.hpp"
#include "opencv2/oclreg.hpp"

#include <functional>
#include <string>
#include <vector>

namespace opencv_test {

using namespace cv;
using namespace cv::oclreg;
namespace detail = cv::oclreg::detail;
using detail::launchCount;

/// "cpu", and "opencl" if there is such a device or OCLREG_TEST_REQUIRE_OPENCL=1 demands one.
std::vector<std::string> testDevices();

/// Succeeds if `action` throws a cv::Exception whose message contains `text`.
testing::AssertionResult throwsWith(const std::function<void()>& action, const std::string& text);

/// The path of a file or folder under OPENCV_TEST_DATA_PATH, or an empty string if it is not there.
std::string findTestData(const std::string& relativePath);

} // namespace opencv_test

#define EXPECT_CV_ERROR(statement, text) EXPECT_TRUE(opencv_test::throwsWith([&] { statement; }, text))

#define SKIP_WITHOUT_OPENCL()                                                                                          \
    if (opencv_test::testDevices().size() < 2)                                                                         \
    SKIP_TEST("no OpenCL device")

/// Declares the string `variable` as findTestData(relativePath), and skips the test if that is missing.
#define TEST_DATA_OR_SKIP(variable, relativePath)                                                                      \
    const std::string variable = opencv_test::findTestData(relativePath);                                              \
    if ((variable).empty())                                                                                            \
    SKIP_TEST(std::string("OPENCV_TEST_DATA_PATH has no ") + (relativePath))

#endif
