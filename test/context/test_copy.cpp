#include "context/fixture.hpp"

#include <cfloat>
#include <climits>

namespace opencv_test {
namespace {

/// A random box of a random matrix, which is a Mat, a plain UMat or one of ours, with its model on the host.
struct Operand {
    Operand(RNG& rng, const std::vector<int>& sizes, int type, const ExecutionContext& context) {
        std::vector<int> wholeSizes;
        const bool padded = rng.uniform(0, 3) > 0;
        for (const int size : sizes) {
            const int before = padded ? rng.uniform(0, 3) : 0;
            box.emplace_back(before, before + size);
            wholeSizes.push_back(before + size + (padded ? rng.uniform(0, 2) : 0));
        }
        model = randomMat(wholeSizes, type, rng.next());
        if (CV_MAT_DEPTH(type) == CV_8U) // Half of it zero, to serve as a mask.
            model.convertTo(model, -1, 1, -60);
        const int kind = rng.uniform(0, 3);
        if (kind == 0)
            hostView = (host = model.clone())(box);
        else
            deviceView = (device = kind == 1 ? plainUMat(model, context) : clone(model, context))(box);
    }

    _InputOutputArray view() const {
        return host.empty() ? _InputOutputArray(deviceView) : _InputOutputArray(hostView);
    }
    testing::AssertionResult matchesModel() const { return host.empty() ? holds(device, model) : holds(host, model); }

    std::vector<Range> box;
    Mat model, host, hostView;
    UMat device, deviceView;
};

using ContextCopy = TwoContexts;

TEST_F(ContextCopy, AnyMixOfKindsViewsAndContextsMatchesTheHost) {
    const ContextScope scope(b);
    RNG rng(7);
    const std::vector<int> types = {CV_8UC1, CV_8UC3, CV_32FC1, CV_32FC2};
    for (int round = 0; round < (isSimulated() ? 100 : 600); ++round) {
        SCOPED_TRACE(round);
        std::vector<int> sizes(rng.uniform(2, 6));
        std::generate(sizes.begin(), sizes.end(), [&] { return rng.uniform(1, 5); });
        const int type = types[rng.uniform(0, 4)];
        const int operation = rng.uniform(0, 5);
        const int dstType = operation == 4 ? CV_32FC(CV_MAT_CN(type)) : type;
        const Operand src(rng, sizes, type, rng.uniform(0, 2) ? a : b);
        const Operand mask(rng, sizes, CV_8UC(rng.uniform(0, 2) ? 1 : CV_MAT_CN(type)), rng.uniform(0, 2) ? a : b);
        const Operand dst(rng, sizes, dstType, b);
        const Scalar value(7, 300, -2);
        switch (operation) {
        case 0:
            oclreg::copyTo(src.view(), dst.view());
            src.model(src.box).copyTo(dst.model(dst.box));
            break;
        case 1:
            oclreg::copyTo(src.view(), dst.view(), mask.view());
            src.model(src.box).copyTo(dst.model(dst.box), mask.model(mask.box));
            break;
        case 2:
            setTo(dst.view(), value);
            dst.model(dst.box).setTo(value);
            break;
        case 3:
            setTo(dst.view(), value, mask.view());
            dst.model(dst.box).setTo(value, mask.model(mask.box));
            break;
        default:
            convertTo(src.view(), dst.view(), CV_32F, 0.5, 3);
            src.model(src.box).convertTo(dst.model(dst.box), CV_32F, 0.5, 3);
        }
        ASSERT_TRUE(dst.matchesModel());
        ASSERT_TRUE(src.matchesModel());
    }
}

TEST_F(ContextCopy, AnEmptyOutputIsMadeInTheCurrentContext) {
    const UMat src = plainUMat(floats(), a);
    incrementSlowly(a, src);
    const ContextScope scope(b);
    const Mat mask = floats() > 60;
    UMat masked;
    oclreg::copyTo(src, masked, mask);
    Mat expected;
    Mat(floats() + 1).copyTo(expected, mask);
    EXPECT_TRUE(holds(masked, expected));
    EXPECT_TRUE(isCompatible(masked, b));
    EXPECT_TRUE(holds(clone(src), floats() + 1));
    EXPECT_TRUE(isCompatible(clone(src), b));
}

TEST_F(ContextCopy, AnOutputOfAnotherContextIsRefusedAndKept) {
    const ContextScope scope(b);
    for (UMat dst : {clone(floats(), a), plainUMat(floats(), a)}) {
        EXPECT_TRUE(refuses([&] { oclreg::copyTo(floats(2), dst); }, "'dst'"));
        EXPECT_TRUE(refuses([&] { convertTo(floats(2), dst, CV_8U); }, "'dst'"));
        EXPECT_TRUE(refuses([&] { setTo(dst, 7); }, "'dst'"));
        EXPECT_TRUE(holds(dst, floats()));
    }
}

TEST_F(ContextCopy, AnOutputIsRemadeOnTheHostOnceOpenCLIsTurnedOff) {
    const ExecutionContext context = createContext();
    const ContextScope scope(context);
    UMat m = clone(floats(), context);
    ocl::setUseOpenCL(false);
    convertTo(m, m, CV_8U);
    EXPECT_TRUE(holds(m, Mat1b(floats())));
    EXPECT_TRUE(ownerOf(m).empty());
}

TEST(ContextWithoutDevice, AnOutputThatCannotChangeIsNamed) {
    Mat1b bytes;
    EXPECT_CV_ERROR(convertTo(floats(), bytes, CV_16S), "'dst' is fixed as CV_8UC1, but the result is CV_16SC1");
    EXPECT_CV_ERROR(oclreg::copyTo(floats(), floats().row(0)), "'dst' is fixed as 1 x 24, but the result is 16 x 24");
}

TEST_F(ContextCopy, BadMasksAreNamed) {
    UMat dst;
    EXPECT_CV_ERROR(oclreg::copyTo(floats(), dst, floats()), "'mask' is CV_32FC1");
    EXPECT_CV_ERROR(oclreg::copyTo(floats(), dst, Mat(3, 4, CV_8U)), "'mask' is 3 x 4, but must be 16 x 24");
}

TEST_F(ContextCopy, VolumesAreConvertedAndFilledOnTheDevice) {
    const ContextScope scope(a);
    const Mat volume = randomMat({5, 6, 7}, CV_32F);
    UMat m = clone(volume, a);
    const size_t before = launchCount();
    convertTo(m, m, CV_16S, 1000, -60000);
    Mat expected;
    volume.convertTo(expected, CV_16S, 1000, -60000);
    EXPECT_TRUE(holds(m, expected));
    setTo(m, 7);
    EXPECT_TRUE(holds(m, expected.setTo(7)));
    EXPECT_EQ(launchCount(), before + 2);
}

TEST_F(ContextCopy, ConversionsRoundToEvenSaturateAndKeepWideValues) {
    const ContextScope scope(a);
    const auto converted = [&](const Mat& values, int depth) {
        UMat m;
        convertTo(clone(values, b), m, depth);
        return m;
    };
    EXPECT_TRUE(holds(converted(Mat(Matx<float, 1, 5>(0.5, 1.5, 2.5, -3, FLT_MAX)), CV_8U),
                      Mat(Matx<uchar, 1, 5>(0, 2, 2, 0, 255))));
    const Mat fractions(Matx13f(0.25, -1.5, 2048));
    Mat halves;
    fractions.convertTo(halves, CV_16F);
    EXPECT_TRUE(holds(converted(fractions, CV_16F), halves));
    EXPECT_TRUE(holds(converted(halves, CV_32F), fractions));
    if (a.getDevice().doubleFPConfig() != 0) {
        EXPECT_TRUE(holds(converted(Mat(Matx<int, 1, 2>(16777217, INT_MIN)), CV_64F), Mat(Matx12d(16777217, INT_MIN))));
    }
}

TEST_F(ContextCopy, FillsManyChannels) {
    const ContextScope scope(a);
    const Mat expected = Mat(3, 4 * 6, CV_32F, Scalar(2)).reshape(6);
    UMat onDevice = allocate(a, Size(4, 3), CV_32FC(6));
    Mat onHost(3, 4, CV_32FC(6));
    setTo(onDevice, Scalar::all(2));
    setTo(onHost, Scalar::all(2));
    EXPECT_TRUE(holds(onDevice, expected));
    EXPECT_TRUE(holds(onHost, expected));
    EXPECT_CV_ERROR(setTo(onDevice, Scalar(1, 2)), "Scalar::all");
}

TEST_F(ContextCopy, OverlappingViewsReadTheOldValues) {
    const ContextScope scope(a);
    const Rect from(0, 0, 20, 12);
    const Rect to(2, 1, 20, 12);
    Mat expected = floats();
    floats()(from).copyTo(expected(to));
    const UMat copied = clone(floats(), a);
    const UMat masked = clone(floats(), a);
    const Mat host = floats();
    oclreg::copyTo(copied(from), copied(to));
    oclreg::copyTo(copied, copied);
    oclreg::copyTo(masked(from), masked(to), Mat::ones(from.size(), CV_8U));
    oclreg::copyTo(host(from), host(to));
    EXPECT_TRUE(holds(copied, expected));
    EXPECT_TRUE(holds(masked, expected));
    EXPECT_TRUE(holds(host, expected));
}

TEST(ContextWithoutDevice, OverlappingViewsReadTheOldValues) {
    const Rect from(0, 0, 20, 12);
    const Rect to(2, 1, 20, 12);
    const Mat masked = floats();
    oclreg::copyTo(masked(from), masked(to), Mat::ones(from.size(), CV_8U));
    EXPECT_TRUE(holds(masked(to), floats()(from)));
    const Mat doubled = floats();
    convertTo(doubled(from), doubled(to), -1, 2);
    EXPECT_TRUE(holds(doubled(to), floats()(from) * 2));
    const Mat filled = Mat::eye(16, 24, CV_8U);
    setTo(filled(to), 1, filled(from));
    EXPECT_EQ(countNonZero(filled), 16 + 12);
}

TEST_F(ContextCopy, SeesAndUpdatesALiveMapping) {
    const ContextScope scope(a);
    const UMat m = clone(floats(), a);
    Mat mapped = m.getMat(ACCESS_RW);
    mapped += 1;
    EXPECT_TRUE(holds(clone(m, b), floats() + 1));
    oclreg::copyTo(floats(2), m);
    EXPECT_TRUE(holds(mapped, floats(2)));
    mapped.release();
    EXPECT_TRUE(holds(m, floats(2)));
}

TEST_F(ContextCopy, TakesVectorsAndTypedOutputs) {
    const std::vector<float> values = {1, 2, 3};
    const UMat row = clone(values, a);
    std::vector<float> same;
    std::vector<int> rounded;
    oclreg::copyTo(row, same);
    oclreg::copyTo(row.reshape(1, 3), rounded);
    EXPECT_EQ(same, values);
    EXPECT_EQ(rounded, std::vector<int>({1, 2, 3}));
}

TEST_F(ContextCopy, LongRunsCrossEveryPairOfDevices) {
    Mat values(4099, 4099, CV_8U); // Several chunks, and a part of one.
    RNG(3).fill(values.reshape(1, 1), RNG::UNIFORM, 0, 256);
    const UMat start = clone(values, a);
    for (const DeviceInfo& device : listDevices()) {
        RecordProperty(format("devices_%s", device.id.substr(device.id.find(':') + 1).c_str()), device.name);
        const UMat there = clone(start, createContext(device.id));
        EXPECT_TRUE(holds(there, values)) << device.name;
        EXPECT_TRUE(holds(clone(there.rowRange(3, 4000), b), values.rowRange(3, 4000))) << device.name;
        EXPECT_TRUE(holds(clone(there(Rect(1, 2, 30, 40)), b), values(Rect(1, 2, 30, 40)))) << device.name;
    }
}

TEST_F(ContextCopy, ReachesPastTwoGibibytes) {
    const std::vector<int> sizes = {2100, 1024, 1024};
    if (a.getDevice().maxMemAllocSize() < (size_t(2100) << 20) || isSimulated())
        SKIP_TEST("the device has no buffers that large");
    const ContextScope scope(a);
    const UMat huge = allocate(a, sizes, CV_8U);
    const UMat corner = huge({Range(2090, 2094), Range(1000, 1005), Range(1010, 1016)});
    const Mat patch = randomMat({4, 5, 6}, CV_8U);
    oclreg::copyTo(patch, corner);
    convertTo(corner, corner, CV_8U, 2);
    EXPECT_TRUE(holds(clone(corner, b), patch * 2));

    const char* source = "kernel void mark(global uchar* a, OFFSET a_offset) { a[a_offset] = 9; }";
    const UMat last = huge({Range(2099, 2100), Range(1023, 1024), Range(1023, 1024)});
    EXPECT_CV_ERROR(Kernel(source, "mark", "-D OFFSET=int").set("a", last), "declare it as long");
    Kernel(source, "mark", "-D OFFSET=long").set("a", last).run(1);
    EXPECT_TRUE(holds(last, Mat(std::vector<int>{1, 1, 1}, CV_8U, Scalar(9))));

    if (a.getDevice().hostUnifiedMemory())
        return; // Touching all of it would take the host's own memory.
    setTo(huge, 5);
    setTo(last, 6);
    Mat whole;
    oclreg::copyTo(clone(huge, b), whole);
    EXPECT_EQ(static_cast<size_t>(std::count(whole.data, whole.data + whole.total(), 5)), whole.total() - 1);
    EXPECT_EQ(whole.data[whole.total() - 1], 6);
}

TEST(ContextWithoutDevice, FunctionsWorkOnHostMemory) {
    UMat m;
    convertTo(floats(), m, CV_32F, 2);
    setTo(m, 0, floats() > 60);
    EXPECT_TRUE(holds(clone(m), Mat(floats() * 2).setTo(0, floats() > 60)));
    oclreg::copyTo(Mat(), m);
    EXPECT_TRUE(m.empty());
}

} // namespace
} // namespace opencv_test
