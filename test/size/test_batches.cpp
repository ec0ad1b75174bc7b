#include "context/fixture.hpp"
#include "registration/phantom.hpp"

#include <atomic>

#ifdef __linux__

namespace opencv_test {
namespace {

class Batches : public RegistrationTest {};

TEST_P(Batches, ThousandsOfJobsOnEightThreadsLeaveMemoryFlat) {
    const Phantom phantom(2);
    const Geometry grid = gridAround({}, Geometry(Size(24, 24)), Vec3d::all(5));
    const Transform shift = Transform::translation(2, {2, -1, 0});
    const Image fixed = phantom.draw(grid), moving = phantom.draw(grid, mappingOf(shift));
    const Geometry fine = gridAround({}, Geometry(Size(160, 160)), Vec3d::all(0.7));
    RegistrationOptions options = optionsFor(TransformKind::Translation);
    options.preset = Preset::Fast;
    options.initial = Transform::translation(2, {});
    ResampleOptions resampling;
    resampling.device = GetParam();

    const Transform found = run(fixed, moving, options).transform;
    ASSERT_LT(phantom.error(found, mappingOf(shift)), 1);
    const Mat expected = resample(moving, found, fine, resampling).mat();
    std::atomic<int> mismatches{0};
    // Each job warps an image of its own, and every tenth registers it first.
    const auto runJobs = [&](int count) {
        onThreads(8, [&](int) {
            for (int job = 0; job < count / 8; ++job) {
                const Image own(moving.mat().clone(), grid);
                const Transform transform = job % 10 == 0 ? registerImages(fixed, own, options).transform : found;
                mismatches += holds(resample(own, transform, fine, resampling).mat(), expected) ? 0 : 1;
            }
        });
    };
    runJobs(200);
    const long kilobytes = residentKilobytes(), threads = processStatus("Threads:");
    runJobs(3000);
    EXPECT_EQ(mismatches, 0);
    EXPECT_LE(processStatus("Threads:"), threads + 8);
    // A leak of each result would be 300 MB.
    EXPECT_LT(residentKilobytes() - kilobytes, flatKilobytes());
}

INSTANTIATE_TEST_SUITE_P(Devices, Batches, testing::ValuesIn(testDevices()));

} // namespace
} // namespace opencv_test

#endif
