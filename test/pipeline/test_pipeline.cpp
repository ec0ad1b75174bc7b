#include "context/opencl.hpp"
#include "test_precomp.hpp"

#include <atomic>
#include <future>
#include <utility>

namespace opencv_test {
namespace {

const Size frameSize(37, 21);

Image frameNumber(int64 index) {
    return Image(Mat(frameSize, CV_8U, Scalar::all(static_cast<double>(index))));
}

int valueOf(const Image& frame) {
    return frame.mat().at<uchar>(frameSize.height - 1, frameSize.width - 1);
}

class TestStreamer : public Streamer {
public:
    TestStreamer(int64 length, bool known, const StreamOptions& options = {})
        : Streamer("TestStreamer", options, known ? length : -1), length_(length) {}
    Image read(int64 index) override {
        ++reads;
        if (index == broken)
            CV_Error(Error::StsError, "a bad frame");
        return index < length_ ? frameNumber(index) : Image();
    }

    std::atomic<int> reads{0};
    int64 broken = -1;

private:
    int64 length_;
};

class TestWriter : public Writer {
public:
    explicit TestWriter(int queueSize = 4) : Writer("TestWriter", queueSize) {}
    void write(int64 index, const Image& frame) override {
        if (gate.valid())
            gate.wait();
        if (index == broken)
            throw std::domain_error("the disk is full");
        values.push_back(valueOf(frame));
    }

    std::shared_future<void> gate;
    int64 broken = -1;
    std::vector<int> values;
};

class TestStage : public ProcessObject {
public:
    explicit TestStage(std::function<Image(const Image&)> work) : ProcessObject("TestStage"), work_(std::move(work)) {}

private:
    void execute() override { setOutput(work_(inputImage())); }
    std::function<Image(const Image&)> work_;
};

class TestInverter : public ProcessObject {
public:
    TestInverter() : ProcessObject("TestInverter") {
        setProgram(R"(kernel void invert(read_only image2d_t src, write_only image2d_t dst) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imageui(dst, at, 255 - read_imageui(src, at));
        })");
    }

private:
    void execute() override {
        const Image frame = inputImage();
        kernel("invert").set("src", frame).set("dst", outputLike(frame)).run(frame.geometry().size);
    }
};

/// Connects each to the one before it, and returns the last.
std::shared_ptr<ProcessObject> chained(const std::vector<std::shared_ptr<ProcessObject>>& objects) {
    for (size_t k = 1; k < objects.size(); ++k)
        objects[k]->connect(objects[k - 1]);
    return objects.back();
}

std::vector<int> takeValues(const std::shared_ptr<ProcessObject>& end, size_t most) {
    std::vector<int> values;
    for (Pipeline pipeline(end, "cpu"); values.size() < most && pipeline.next();)
        values.push_back(valueOf(end->image()));
    return values;
}

TEST(Pipeline, RunsOnlyWhatChanged) {
    const auto blur = std::make_shared<GaussianFilter>(1.0);
    const auto left = std::make_shared<CastFilter>(PixelType::UInt8);
    const auto right = std::make_shared<ShrinkFilter>(2);
    blur->connect(frameNumber(7));
    left->connect(blur);
    right->connect(blur);
    Pipeline pipeline({left, right, left}, "cpu");
    const auto runsAfterUpdate = [&] {
        pipeline.update();
        return Vec3i(static_cast<int>(blur->runs()), static_cast<int>(left->runs()), static_cast<int>(right->runs()));
    };
    EXPECT_EQ(runsAfterUpdate(), Vec3i(1, 1, 1));
    EXPECT_EQ(runsAfterUpdate(), Vec3i(1, 1, 1));
    right->set(Vec3i::all(3));
    EXPECT_EQ(runsAfterUpdate(), Vec3i(1, 1, 2));
    EXPECT_EQ(right->image().geometry().size, Vec3i(12, 7, 1));
    blur->connect(frameNumber(9));
    EXPECT_EQ(runsAfterUpdate(), Vec3i(2, 2, 3));
    EXPECT_EQ(valueOf(left->image()), 9);
    EXPECT_EQ(pipeline.run(), 1);
}

TEST(Pipeline, NamesWhatIsWrongWithItsPorts) {
    const auto first = std::make_shared<Resampler>();
    const auto second = std::make_shared<CastFilter>(PixelType::UInt8);
    second->connect(first);
    EXPECT_CV_ERROR(first->connect(second), "would make a cycle");
    EXPECT_CV_ERROR(first->connect(first), "would make a cycle");
    EXPECT_CV_ERROR(first->connect(Transform(), "warp"), "no input 'warp'; it has 'image', 'transform', 'reference'");
    EXPECT_CV_ERROR(second->image(), "run its pipeline first");
    Pipeline pipeline(second, "cpu");
    EXPECT_CV_ERROR(pipeline.update(), "Resampler: the input 'image' is not connected");
    first->connect(Transform());
    EXPECT_CV_ERROR(pipeline.update(), "has a transform, not an image");
    first->connect(frameNumber(3));
    pipeline.update();
    EXPECT_EQ(valueOf(second->image()), 3);
    EXPECT_CV_ERROR(Pipeline(second, "tpu"), "unknown device");
}

TEST(Pipeline, FiltersEqualTheirFunctions) {
    Mat values(frameSize, CV_32F);
    RNG(1).fill(values, RNG::UNIFORM, 0, 100);
    const Image image(values);
    const auto differs = [&](const std::shared_ptr<ProcessObject>& filter, const Image& expected, const char* port) {
        filter->connect(image);
        Pipeline(filter, "cpu").update();
        return cv::norm(filter->image(port).mat(), expected.mat(), NORM_INF) != 0;
    };
    EXPECT_FALSE(differs(std::make_shared<GaussianAlongFilter>(1, 2.0), gaussianAlong(image, 1, 2), ""));
    EXPECT_FALSE(differs(std::make_shared<BSplinePrefilter>(4), bsplinePrefilter(image, 4), ""));
    EXPECT_FALSE(differs(std::make_shared<PyramidFilter>(), pyramid(image)[1], "level1"));
}

TEST(Pipeline, StreamsInOrderAndLoops) {
    for (const bool known : {true, false}) {
        EXPECT_EQ(takeValues(std::make_shared<TestStreamer>(3, known), 9), std::vector<int>({0, 1, 2}));
        EXPECT_EQ(takeValues(std::make_shared<TestStreamer>(3, known, StreamOptions{true}), 7),
                  std::vector<int>({0, 1, 2, 0, 1, 2, 0}));
        EXPECT_TRUE(takeValues(std::make_shared<TestStreamer>(0, known, StreamOptions{true}), 7).empty());
    }
}

TEST(Pipeline, UpdateKeepsAStreamAtItsFrame) {
    const auto streamer = std::make_shared<TestStreamer>(3, true);
    Pipeline pipeline(streamer, "cpu");
    pipeline.update();
    pipeline.update();
    EXPECT_EQ(streamer->index(), 0);
    EXPECT_EQ(pipeline.run(), 2);
    EXPECT_FALSE(pipeline.next());
    EXPECT_EQ(valueOf(streamer->image()), 2);
}

TEST(Pipeline, HoldsAFrameBackUntilItIsDue) {
    Pipeline pipeline(std::make_shared<TestStreamer>(3, true, StreamOptions{false, 1e-4}), "cpu");
    EXPECT_TRUE(pipeline.next());
    int checks = 0;
    pipeline.setInterruptCheck([&] {
        if (++checks == 3)
            throw std::domain_error("stop");
    });
    EXPECT_THROW(pipeline.next(), std::domain_error);
}

TEST(Pipeline, QueuesAreBoundedAndWorkAhead) {
    const auto streamer = std::make_shared<TestStreamer>(100, false, StreamOptions{false, 0, 3});
    const auto writer = std::make_shared<TestWriter>(2);
    std::promise<void> opening;
    writer->gate = opening.get_future().share();
    {
        Pipeline pipeline(chained({streamer, writer}), "cpu");
        // The stuck writer holds two frames, a third waits for room, and three more are read.
        int checks = 0;
        pipeline.setInterruptCheck([&] {
            if (streamer->reads >= 6 && ++checks == 3)
                throw std::domain_error("stop");
        });
        EXPECT_THROW(pipeline.run(), std::domain_error);
        EXPECT_EQ(streamer->reads.load(), 6);
        opening.set_value();
    }
    EXPECT_EQ(writer->values, std::vector<int>({0, 1, 2}));
}

TEST(Pipeline, AnErrorInAnyStageReachesTheCallerAndTheRestGoesOn) {
    const auto streamer = std::make_shared<TestStreamer>(7, true);
    const auto writer = std::make_shared<TestWriter>();
    streamer->broken = 1;
    writer->broken = 4;
    const auto stage = std::make_shared<TestStage>(
        [](const Image& frame) { return valueOf(frame) == 3 ? gaussian(frame, -1) : frame; });
    Pipeline pipeline(chained({streamer, stage, writer}), "cpu");
    EXPECT_CV_ERROR(pipeline.run(), "TestStreamer: a bad frame");
    EXPECT_CV_ERROR(pipeline.run(), "TestStage: ");
    EXPECT_THROW(pipeline.run(), std::domain_error);
    EXPECT_EQ(pipeline.run(), 0);
    EXPECT_EQ(writer->values, std::vector<int>({0, 2, 4, 5}));
}

TEST(Pipeline, RefusesToBeReentered) {
    Pipeline* outer = nullptr;
    const auto stage = std::make_shared<TestStage>([&](const Image& frame) {
        outer->next();
        return frame;
    });
    stage->connect(frameNumber(1));
    Pipeline pipeline(stage, "cpu");
    outer = &pipeline;
    EXPECT_CV_ERROR(pipeline.update(), "already running");
}

TEST(Pipeline, AProgramNeedsOpenCL) {
    const auto inverter = std::make_shared<TestInverter>();
    inverter->connect(frameNumber(5));
    EXPECT_CV_ERROR(Pipeline(inverter, "cpu").update(), "TestInverter: its program needs an OpenCL device");
    SKIP_WITHOUT_OPENCL();
    Pipeline(inverter).update();
    EXPECT_EQ(valueOf(inverter->image()), 250);
}

TEST(Pipeline, ASeriesSurvivesStreaming) {
    Geometry volume(Vec3i(5, 4, 3));
    volume.spacing = {1, 2, 3};
    for (const std::vector<FrameAxis>& axes : {std::vector<FrameAxis>{}, {{2, 0.5, 1}, {3}}}) {
        const Image series(volume, PixelType::UInt32, 2, axes);
        RNG(1).fill(series.mat(Access::Overwrite), RNG::UNIFORM, -1e9, 1e9);
        const auto writer = std::make_shared<SeriesWriter>(series);
        EXPECT_EQ(Pipeline(chained({std::make_shared<SeriesStreamer>(series), writer}), "cpu").run(),
                  axes.empty() ? 3 : 6);
        EXPECT_EQ(writer->image().geometry().dims, axes.empty() ? 2 : 3);
        EXPECT_TRUE(writer->series().geometry().matches(volume));
        EXPECT_EQ(writer->series().pixelType(), PixelType::UInt32);
        EXPECT_EQ(writer->series().frameAxes().size(), axes.size());
        EXPECT_EQ(cv::norm(writer->series().mat(), series.mat(), NORM_INF), 0);
    }
}

#ifdef HAVE_OPENCL

/// While it lives, counts the calls of a driver's entry point that move a frame or more.
template <class Pointer>
class FrameTransfers {
public:
    using Function = cl_int(CL_API_CALL*)(cl_command_queue, cl_mem, cl_bool, size_t, size_t, Pointer, cl_uint,
                                          const cl_event*, cl_event*);
    explicit FrameTransfers(Function& entry) : entry_(entry) {
        original = std::exchange(entry, counting);
        count = 0;
    }
    ~FrameTransfers() { entry_ = original; }
    FrameTransfers(const FrameTransfers&) = delete;
    FrameTransfers& operator=(const FrameTransfers&) = delete;

    static inline std::atomic<int> count;

private:
    static cl_int CL_API_CALL counting(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t bytes, Pointer host, cl_uint waits, const cl_event* list,
                                       cl_event* done) {
        count += bytes >= static_cast<size_t>(frameSize.area()) ? 1 : 0;
        return original(queue, buffer, blocking, offset, bytes, host, waits, list, done);
    }

    static inline Function original;
    Function& entry_;
};

TEST(Pipeline, ThreeStagesMakeOneUploadAndOneDownloadAFrame) {
    SKIP_WITHOUT_OPENCL();
    constexpr int frames = 12;
    const auto writer = std::make_shared<TestWriter>();
    chained({std::make_shared<TestStreamer>(frames, true), std::make_shared<TestInverter>(),
             std::make_shared<GaussianFilter>(1.5), std::make_shared<CastFilter>(PixelType::UInt8), writer});
    Pipeline(writer, "opencl").run(); // OpenCV binds an entry point at its first call.
    writer->values.clear();

    const FrameTransfers<const void*> uploads(clEnqueueWriteBuffer);
    const FrameTransfers<void*> downloads(clEnqueueReadBuffer);
    const size_t launches = launchCount();
    EXPECT_EQ(Pipeline(writer, "opencl").run(), frames);
    EXPECT_GE(launchCount() - launches, 3U * frames);
    EXPECT_EQ(uploads.count.load(), frames);
    EXPECT_EQ(downloads.count.load(), frames);
    ASSERT_EQ(writer->values.size(), static_cast<size_t>(frames));
    for (int k = 0; k < frames; ++k)
        EXPECT_EQ(writer->values[k], 255 - k);
}

#endif

} // namespace
} // namespace opencv_test
