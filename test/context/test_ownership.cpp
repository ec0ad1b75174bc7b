// OpenCV's own UMat methods, on matrices that know their owner, while another context is current.
#include "context/fixture.hpp"

#include <opencv2/imgproc.hpp>

namespace opencv_test {
namespace {

using ContextOwnership = TwoContexts;

const std::vector<Range> box = {Range(1, 5), Range(2, 6), Range(3, 7)};

TEST_F(ContextOwnership, AllocatesInTheOwnerAndLeavesTheCurrentContext) {
    const ContextScope scope(b);
    const UMat m = allocate(a, Size(5, 3), CV_16SC2);
    EXPECT_EQ(m.size(), Size(5, 3));
    EXPECT_EQ(m.type(), CV_16SC2);
    EXPECT_TRUE(isCompatible(m, a));
    EXPECT_FALSE(isCompatible(m, b));
    EXPECT_FALSE(isCompatible(UMat(), a));
    EXPECT_EQ(ownerOf(m.row(1)).getQueue().ptr(), a.getQueue().ptr());
    EXPECT_TRUE(isCompatible(ExecutionContext::getCurrent(), b));
}

TEST_F(ContextOwnership, RefusesWhatTheDeviceCannotHold) {
    EXPECT_CV_ERROR(allocate(a, {1 << 20, 1 << 20, 1 << 10}, CV_8U), "its largest buffer");
    EXPECT_CV_ERROR(allocate(a, {1 << 30, 1 << 30, 1 << 30}, CV_64FC4), "its largest buffer");
    EXPECT_CV_ERROR(allocate(a, Size(-1, 4), CV_8U), "size of -1");
    EXPECT_CV_ERROR(allocate(ExecutionContext(), Size(1, 1), CV_8U), "empty context");
    EXPECT_TRUE(allocate(a, Size(0, 4), CV_8U).empty());
}

TEST_F(ContextOwnership, RefusesMoreThanTheDeviceHasLeft) {
    const size_t rows = a.getDevice().maxMemAllocSize() / 2048;
    const Size size(1024, static_cast<int>(rows));
    std::vector<UMat> held; // Never written, so that drivers commit no memory.
    const auto fillUp = [&] {
        while (held.size() <= a.getDevice().globalMemSize() / (1024 * rows))
            held.push_back(allocate(held.size() % 2 ? a : b, size, CV_8U));
    };
    EXPECT_CV_ERROR(fillUp(), "bytes are in use");
    held.clear();
    EXPECT_TRUE(isCompatible(allocate(a, size, CV_8U), a));
}

TEST_F(ContextOwnership, MapsAndUnmapsUnderAnyContext) {
    const UMat m = clone(floats(), a);
    Mat mapped;
    {
        const ContextScope scope(a);
        mapped = m.getMat(ACCESS_RW);
    }
    const ContextScope scope(b);
    mapped += 1;
    mapped.release();
    EXPECT_TRUE(holds(m, floats() + 1));
    EXPECT_TRUE(holds(m.getMat(ACCESS_READ), floats() + 1));
}

TEST_F(ContextOwnership, UploadsDownloadsAndCopiesUnderAnotherContext) {
    const ContextScope scope(b);
    UMat m = allocate(a, floats().size(), CV_32F);
    floats().copyTo(m);
    Mat back;
    m.copyTo(back);
    EXPECT_TRUE(holds(back, floats()));
    for (const ExecutionContext& owner : {a, b}) {
        UMat copy = allocate(owner, m.size(), CV_32F);
        m.copyTo(copy);
        EXPECT_TRUE(isCompatible(copy, owner));
        EXPECT_TRUE(holds(copy, floats()));
    }
    EXPECT_TRUE(holds(m.clone(), floats()));
    EXPECT_TRUE(holds(m(Rect(3, 5, 20, 9)).clone(), floats()(Rect(3, 5, 20, 9))));
}

TEST_F(ContextOwnership, WorksAndDiesOnANewThread) {
    UMat m = clone(floats(), a);
    Mat back;
    onThreads(1, [&](int) {
        m.copyTo(back);
        m.release();
    });
    EXPECT_TRUE(holds(back, floats()));
}

TEST_F(ContextOwnership, OutlivesEveryReferenceToItsContext) {
    const UMat ours = clone(floats(), createContext());
    const UMat plain = plainUMat(floats(), createContext());
    EXPECT_TRUE(holds(ours.getMat(ACCESS_READ), floats()));
    EXPECT_TRUE(holds(plain, floats()));
}

TEST_F(ContextOwnership, AdoptsAPlainUMatInPlace) {
    UMat m = plainUMat(floats(), a);
    const UMat view = m.row(2);
    const void* handle = m.u->handle;
    const ContextScope scope(b);
    EXPECT_TRUE(refuses([&] { adopt(m, b); }, "adopt"));
    adopt(m);
    EXPECT_EQ(m.u->handle, handle);
    EXPECT_TRUE(holds(view.getMat(ACCESS_READ), floats().row(2)));
    UMat empty;
    EXPECT_CV_ERROR(adopt(empty), "on an OpenCL device");
}

TEST_F(ContextOwnership, AdoptedViewOfAMatWritesBackUnderAnotherContext) {
    const Mat host = floats();
    UMat view;
    {
        const ContextScope scope(a);
        view = host.getUMat(ACCESS_RW);
        adopt(view);
        incrementSlowly(a, view);
    }
    const ContextScope scope(b);
    view.release();
    EXPECT_TRUE(holds(host, floats() + 1));
}

TEST_F(ContextOwnership, WaitsForWorkOnAnotherQueue) {
    const ExecutionContext second = a.cloneWithNewQueue();
    const UMat m = clone(floats(), a);
    const ContextScope scope(second);
    Mat back;
    incrementSlowly(a, m);
    m.copyTo(back);
    EXPECT_TRUE(holds(back, floats() + 1));
    incrementSlowly(second, m);
    EXPECT_TRUE(holds(m.getMat(ACCESS_READ), floats() + 2));
}

TEST_F(ContextOwnership, CanBeDroppedWhileAKernelUsesIt) {
    UMat ours = clone(floats(), a);
    UMat plain = plainUMat(floats(), a);
    incrementSlowly(a, ours);
    incrementSlowly(a, plain);
    const ContextScope scope(b);
    ours.release();
    plain.release();
    EXPECT_TRUE(holds(clone(floats(2), a), floats(2)));
}

TEST_F(ContextOwnership, TransfersBoxesOfVolumes) {
    const Mat volume = randomMat({8, 8, 8}, CV_32F);
    const UMat m = clone(volume, a);
    const ContextScope scope(b);
    Mat back;
    m(box).copyTo(back);
    EXPECT_TRUE(holds(back, volume(box)));
    EXPECT_TRUE(holds(m(box).clone(), volume(box)));
    const UMat packed = allocate(a, {4, 4, 4}, CV_32F);
    m(box).copyTo(packed);
    EXPECT_TRUE(holds(packed, volume(box)));

    const Mat patch = randomMat({4, 4, 4}, CV_32F, 2);
    patch.copyTo(m(box));
    patch.copyTo(volume(box));
    EXPECT_TRUE(holds(m, volume));
}

TEST_F(ContextOwnership, GuardsStockFunctions) {
    UMat foreign = clone(floats(), a);
    const UMat local = clone(floats(), b);
    incrementSlowly(a, foreign);
    const ContextScope scope(b);
    EXPECT_TRUE(refuses([&] { requireCurrent({local, foreign, UMat()}); }, "array 1"));

    moveTo(foreign, b);
    UMat shifted;
    requireCurrent({local, foreign, shifted});
    cv::add(foreign, local, foreign);
    EXPECT_TRUE(holds(foreign, floats() * 2 + 1));
    warpAffine(local, shifted, Matx23d(1, 0, 2, 0, 1, 3), local.size(), INTER_NEAREST);
    EXPECT_TRUE(holds(shifted(Rect(2, 3, 22, 13)), floats()(Rect(0, 0, 22, 13))));
}

TEST_F(ContextOwnership, MovesWithinAContextWithoutACopy) {
    const ExecutionContext second = a.cloneWithNewQueue();
    UMat m = clone(floats(), a);
    const void* handle = m.u->handle;
    incrementSlowly(a, m);
    moveTo(m, second);
    EXPECT_EQ(m.u->handle, handle);
    EXPECT_EQ(ownerOf(m).getQueue().ptr(), second.getQueue().ptr());
    EXPECT_TRUE(holds(m, floats() + 1));
}

} // namespace
} // namespace opencv_test
