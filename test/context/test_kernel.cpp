#include "context/fixture.hpp"

namespace opencv_test {
namespace {

using ContextKernel = TwoContexts;

const char* const source = R"(
kernel void count(global int* counts) { atomic_inc(counts); }

kernel void mixed(global float4* out, constant float* table, local float* scratch, float scale, uint shift, int3 at) {
    scratch[get_local_id(0)] = table[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = (float4)(scratch[1 - get_local_id(0)], scale, shift, at.z);
}

kernel void box(global float* a, long a_offset, long a_step, long a_slice_step, int a_cols, int a_rows, int a_slices) {
    a[a_offset + get_global_id(2) * a_slice_step + get_global_id(1) * a_step + get_global_id(0)] =
        100 * a_slices + 10 * a_rows + a_cols;
}

kernel void bytes(global uchar* a, int a_step, int a_offset) {
    ((global float*)(a + a_offset + get_global_id(1) * a_step))[get_global_id(0)] = 5;
}

kernel void between(read_only image2d_t src, sampler_t sampler, global float* out) {
    *out = read_imagef(src, sampler, (float2)(1, 0.5f)).x;
}

kernel void slice(read_only image3d_t src, write_only image2d_t dst) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at, read_imagef(src, (int4)(at, 2, 0)));
}

kernel void locate(global const float* image, float16 image_to_world, int4 image_size, global float* out) {
    out[0] = dot(image_to_world.s4567, convert_float4(image_size));
    out[1] = image[0];
})";

TEST_F(ContextKernel, RunsExactlyTheSizeGivenAgainAndAgain) {
    const UMat counts = clone(Mat::zeros(1, 1, CV_32S), a);
    Kernel kernel(source, "count", "", a);
    const size_t before = launchCount();
    kernel.set("counts", counts).run(Size(5, 7));
    kernel.run(Vec3i(5, 5, 5));
    kernel.run(3);
    kernel.run(Size(0, 7)).wait();
    EXPECT_TRUE(holds(counts, Mat(1, 1, CV_32S, Scalar(35 + 125 + 3))));
    EXPECT_EQ(launchCount(), before + 3);
    EXPECT_CV_ERROR(kernel.run(Size(-1, 2)), "size of -1");
    EXPECT_CV_ERROR(kernel.setGroupSize(4).run(6), "not a multiple of the group size 4");
    EXPECT_CV_ERROR(kernel.setGroupSize(1 << 20), "a group of kernel 'count'");
}

TEST_F(ContextKernel, StaysInItsContextAndRefusesOthers) {
    Kernel kernel(incrementSource, "increment", "", a);
    const ContextScope scope(b);
    EXPECT_TRUE(refuses([&] { kernel.set("a", clone(floats(), b)); }, "argument 'a' of kernel 'increment'"));
    EXPECT_TRUE(refuses([&] { kernel.set("a", plainUMat(floats(), b)); }, "argument 'a'"));
    const UMat m = plainUMat(floats(), a);
    kernel.set("a", m).run(m.total());
    EXPECT_TRUE(holds(m, floats() + 1));

    detail::Launcher launcher(b, "test", incrementSource, "", "increment");
    EXPECT_CV_ERROR(launcher.run({1, 1, 1}, {}), "is not set");
    EXPECT_TRUE(refuses([&] { launcher.setBuffer(0, m, true); }, "kernel 'increment'"));
}

TEST_F(ContextKernel, BuildsAheadOnceAndLeavesErrorsToTheLauncher) {
    static const char broken[] = "kernel void f() { misspelt = 1; }";
    detail::buildAhead(a, "test", broken, "").wait();
    EXPECT_CV_ERROR(detail::Launcher(a, "test", broken, "", "f"), "misspelt");

    const std::future<void> first = detail::buildAhead(a, "test", incrementSource, "");
    EXPECT_TRUE(first.valid());
    EXPECT_FALSE(detail::buildAhead(a, "test", incrementSource, "").valid());
    detail::Launcher launcher(a, "test", incrementSource, "", "increment");
    const UMat m = clone(floats(), a);
    launcher.setBuffer(0, m, true);
    launcher.run({m.total(), 1, 1}, {});
    EXPECT_TRUE(holds(m, floats() + 1));
}

TEST_F(ContextKernel, BuildErrorsShowTheLogAndTheKernels) {
    EXPECT_CV_ERROR(Kernel("kernel void f() { misspelt = 1; }", "f", "", a), "misspelt");
    EXPECT_CV_ERROR(Kernel(incrementSource, "decrement", "", a), "its kernels are: increment");
}

TEST_F(ContextKernel, ChecksEveryArgument) {
    const ContextScope scope(a);
    Kernel kernel(source, "mixed");
    const UMat out = allocate(a, Size(2, 1), CV_32FC4);
    EXPECT_CV_ERROR(kernel.set("output", out), "no argument 'output'; it has: out, table");
    EXPECT_CV_ERROR(kernel.set("out", 1.F), "is global float4*, but was given a number");
    EXPECT_CV_ERROR(kernel.set("out", UMat()), "empty");
    EXPECT_CV_ERROR(kernel.set("out", allocate(a, Size(2, 1), CV_8UC4)), "was given CV_8UC4");
    EXPECT_CV_ERROR(kernel.set("out", allocate(a, Size(4, 1), CV_32FC3)), "do not fit");
    EXPECT_CV_ERROR(kernel.set("scratch", out), "is local float*, but was given a UMat");
    EXPECT_CV_ERROR(kernel.set("scratch", LocalMemory{size_t(1) << 40}), "this device allows");
    EXPECT_CV_ERROR(kernel.set("table", LocalMemory{8}), "was given local memory");
    EXPECT_CV_ERROR(kernel.set("scale", 2.0), "is float, but was given double");
    EXPECT_CV_ERROR(kernel.set("scale", 2), "is float, but was given int");
    EXPECT_CV_ERROR(kernel.set("shift", -1), "is uint, but was given int");
    EXPECT_CV_ERROR(kernel.set("at", Vec2i(1, 2)), "was given int2");

    kernel.set("out", out).set("table", clone(Matx12f(10, 20), a)).set("scratch", LocalMemory{8});
    kernel.set("scale", 2.F).set("at", Vec3i(4, 5, 6)).setGroupSize(2);
    EXPECT_CV_ERROR(kernel.run(2), "argument 'shift' of kernel 'mixed' is not set");
    kernel.set("shift", 3).run(2);
    EXPECT_TRUE(holds(out.reshape(1, 2), Mat(Matx<float, 2, 4>(20, 2, 3, 6, 10, 2, 3, 6))));

    const Mat mapped = out.getMat(ACCESS_READ);
    EXPECT_CV_ERROR(kernel.run(2), "'out' of kernel 'mixed' is mapped");
}

TEST_F(ContextKernel, ViewsCarryTheirOffsetAndSteps) {
    const ContextScope scope(a);
    const std::vector<Range> box = {Range(1, 3), Range(2, 5), Range(3, 7)};
    const Mat volume = randomMat({4, 6, 8}, CV_32F);
    const UMat m = clone(volume, a);
    Kernel(source, "box").set("a", m(box)).run(Vec3i(4, 3, 2));
    volume(box).setTo(234);
    EXPECT_TRUE(holds(m, volume));

    const Rect part(3, 5, 7, 2);
    const Mat plane = floats();
    const UMat flat = clone(plane, a);
    Kernel(source, "bytes").set("a", flat(part)).run(part.size());
    plane(part).setTo(5);
    EXPECT_TRUE(holds(flat, plane));
    EXPECT_CV_ERROR(Kernel(source, "bytes").set("a", m(box)), "a_slice_step");

    Kernel bare(incrementSource, "increment");
    bare.set("a", flat.rowRange(0, 2));
    EXPECT_CV_ERROR(bare.set("a", flat.rowRange(1, 2)), "needs the argument 'long a_offset'");
    EXPECT_CV_ERROR(bare.set("a", flat.colRange(0, 2)), "needs the argument 'long a_step'");
    EXPECT_CV_ERROR(bare.run(1), "is not set");
}

TEST_F(ContextKernel, ImageArgumentsTakeMatrices) {
    if (!a.getDevice().imageSupport())
        SKIP_TEST("the device has no images");
    const ContextScope scope(a);
    const UMat out = allocate(a, Size(1, 1), CV_32F);
    const UMat pair = clone(Matx<uchar, 1, 2>(51, 153), a);
    Kernel between(source, "between");
    between.set("src", pair, Texels::Normalized).set("sampler", Sampler{true}).set("out", out).run(1);
    EXPECT_NEAR(out.getMat(ACCESS_READ).at<float>(0), 0.4, 1e-2);
    setTo(pair, 255);
    between.run(1);
    EXPECT_NEAR(out.getMat(ACCESS_READ).at<float>(0), 1, 1e-2);
    EXPECT_CV_ERROR(between.set("sampler", Sampler{true, BORDER_WRAP}), "normalized coordinates");
    EXPECT_CV_ERROR(between.set("src", allocate(a, Size(2, 2), CV_8UC3)), "no image format for CV_8UC3");
    EXPECT_CV_ERROR(between.set("src", allocate(a, {2, 2, 2}, CV_8U)), "cannot hold a 3D matrix");

    const Mat volume = randomMat({4, 3, 5}, CV_32F);
    const Mat plane = floats();
    const UMat dst = clone(plane, a);
    Kernel(source, "slice").set("src", Image(volume)).set("dst", dst(Rect(1, 2, 6, 4))).run(Size(5, 3));
    Mat(3, 5, CV_32F, volume.data + 2 * volume.step[0]).copyTo(plane(Rect(1, 2, 5, 3)));
    EXPECT_TRUE(holds(dst, plane));
}

TEST_F(ContextKernel, ImagesBringTheirPixelsAndGeometry) {
    Geometry grid(floats().size());
    grid.spacing[1] = 2;
    grid.origin[1] = 100;
    const Image image(floats(), grid);
    const UMat out = allocate(a, Size(2, 1), CV_32F);
    Kernel locate(source, "locate", "", a);
    locate.set("image", image).set("out", out).run(1);
    EXPECT_TRUE(holds(out, Mat(Matx12f(132, floats().at<float>(0)))));
    EXPECT_TRUE(image.home().empty());

    Kernel(incrementSource, "increment", "", b).set("a", image).run(grid.total());
    locate.set("image", Geometry(Size(3, 4))).run(1);
    EXPECT_TRUE(holds(out, Mat(Matx12f(4, floats().at<float>(0) + 1))));
    EXPECT_TRUE(holds(image.mat(), floats() + 1));
    EXPECT_CV_ERROR(locate.set("out", grid), "takes no geometry 'out'");
}

TEST_F(ContextKernel, WritesReachTheMatBehindAViewThatItStillHolds) {
    const Mat host = floats();
    const ContextScope outer(b);
    Kernel kernel(incrementSource, "increment", "", a);
    {
        const ContextScope inner(a);
        kernel.set("a", host.getUMat(ACCESS_RW)).run(host.total());
    }
    EXPECT_TRUE(holds(host, floats() + 1));
}

TEST_F(ContextKernel, IsOrderedAgainstOtherQueues) {
    const UMat m = clone(floats(), a);
    Kernel kernel(incrementSource, "increment", "", a.cloneWithNewQueue());
    kernel.set("a", m);
    incrementSlowly(a, m);
    kernel.run(m.total());
    EXPECT_TRUE(holds(m, floats() + 2));
}

TEST_F(ContextKernel, EventsChainAndTime) {
    const UMat m = clone(floats(), a);
    Kernel first(incrementSource, "increment", "", a);
    first.set("a", m);
    for (const ExecutionContext& context : {b, a.cloneWithNewQueue()}) {
        Kernel second(incrementSource, "increment", "", context);
        second.set("a", clone(floats(), context)).run(1).wait();
        incrementSlowly(a, m);
        const Event earlier = first.run(m.total());
        const Event later = second.run(1, {earlier, Event()});
        later.wait();
        EXPECT_TRUE(earlier.isComplete());
        EXPECT_TRUE(later.isComplete());
    }
    EXPECT_GE(first.setTimed().run(m.total()).milliseconds(), 0);
    EXPECT_CV_ERROR(Event().milliseconds(), "setTimed");
    EXPECT_TRUE(holds(m, floats() + 5));
}

TEST(ContextWithoutDevice, AKernelSaysThatItNeedsOne) {
    if (ocl::useOpenCL())
        SKIP_TEST("there is a default context");
    EXPECT_CV_ERROR(Kernel(incrementSource, "increment"), "needs an OpenCL context");
}

} // namespace
} // namespace opencv_test
