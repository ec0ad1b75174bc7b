// Watches and breaks the calls that reach the driver, by swapping OpenCV's entry points.
#include "context/fixture.hpp"
#include "context/opencl.hpp"

#ifdef HAVE_OPENCL

namespace opencv_test {
namespace {

using ContextDriverCalls = TwoContexts;

/// While it lives, an entry point that returns a status does nothing and fails.
template <class Function>
class Broken;

template <class... Arguments>
class Broken<cl_int(CL_API_CALL*)(Arguments...)> {
public:
    using Function = cl_int(CL_API_CALL*)(Arguments...);

    explicit Broken(Function& entry) : entry_(entry), original_(entry) { entry = fail; }
    ~Broken() { entry_ = original_; }
    Broken(const Broken&) = delete;
    Broken& operator=(const Broken&) = delete;

private:
    static cl_int CL_API_CALL fail(Arguments...) { return CL_OUT_OF_RESOURCES; }

    Function& entry_;
    Function original_;
};

template <class Function>
Broken(Function&) -> Broken<Function>;

TEST_F(ContextDriverCalls, NothingPassesThroughTheHostWithinAContext) {
    const Mat volume = randomMat({4, 5, 6}, CV_32F);
    const std::vector<Range> box = {Range(1, 3), Range(1, 4), Range(2, 5)};
    const UMat plain = plainUMat(volume, a);
    const UMat mask = clone(volume > 0, a);
    const ContextScope scope(a.cloneWithNewQueue());
    UMat result;
    {
        const Broken reads(clEnqueueReadBuffer);
        const Broken boxReads(clEnqueueReadBufferRect);
        const Broken unmaps(clEnqueueUnmapMemObject);
        UMat masked;
        oclreg::copyTo(clone(plain), masked, mask);
        convertTo(clone(masked(box)), result, CV_32F, 2);
        EXPECT_EQ(
            detail::queryValue<cl_uint>(clGetMemObjectInfo, static_cast<cl_mem>(plain.u->handle), CL_MEM_MAP_COUNT),
            0U);
    }
    EXPECT_TRUE(holds(result, volume(box) * 2));
}

TEST_F(ContextDriverCalls, AFailedLaunchIsAnErrorAndNotACpuRun) {
    const ContextScope scope(a);
    const UMat m = clone(floats(), a);
    {
        const Broken launches(clEnqueueNDRangeKernel);
        EXPECT_CV_ERROR(setTo(m, 1), "CL_OUT_OF_RESOURCES");
    }
    EXPECT_TRUE(holds(m, floats()));
}

TEST_F(ContextDriverCalls, AnImageKeepsItsStateWhenATransferThrows) {
    for (const Size size : {Size(5, 4), Size(3000, 1500)}) { // The second goes through pinned chunks.
        const Mat values(size, CV_32F, Scalar(3));
        const Image image(values.clone());
        std::string before = image.toString();
        {
            const Broken writes(clEnqueueWriteBuffer);
            EXPECT_CV_ERROR(image.umat(a, Access::ReadWrite), "CL_OUT_OF_RESOURCES");
        }
        EXPECT_EQ(image.toString(), before);

        image.umat(a, Access::ReadWrite);
        before = image.toString();
        {
            const Broken reads(clEnqueueReadBuffer);
            EXPECT_CV_ERROR(image.mat(Access::ReadWrite), "CL_OUT_OF_RESOURCES");
        }
        EXPECT_EQ(image.toString(), before);
        EXPECT_TRUE(holds(image.mat(), values));
    }
}

TEST_F(ContextDriverCalls, AFreedBufferServesTheNextOfItsSizeOnItsQueue) {
    const ContextScope scope(a);
    ocl::getOpenCLAllocator()->getBufferPoolController()->setMaxReservedSize(0);
    releaseSpareMemory();
    const auto references = [](cl_mem buffer) {
        return detail::queryValue<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT);
    };
    const auto handleOf = [](const UMat& m) { return static_cast<cl_mem>(m.u->handle); };
    const Size size = floats().size();
    UMat m = allocate(a, size, CV_32F);
    cl_mem first = handleOf(m);
    m.release();
    // The spare is still alive, so this asks about the same buffer.
    ASSERT_EQ(references(first), 1U);
    m = allocate(a, size, CV_32F);
    EXPECT_EQ(handleOf(m), first);
    floats().copyTo(m);
    EXPECT_TRUE(holds(m, floats()));
    EXPECT_EQ(cv::norm(m.getMat(ACCESS_READ), floats()), 0);

    a.getQueue().finish();
    clRetainMemObject(first);
    const detail::Handle<cl_mem> retained(first);
    m.release();
    EXPECT_EQ(references(first), 1U) << "a buffer that the user has retained was kept";
}

TEST_F(ContextDriverCalls, SparesNeverRaiseThePeakAndCanBeReleased) {
    const ContextScope scope(a);
    ocl::getOpenCLAllocator()->getBufferPoolController()->setMaxReservedSize(0);
    releaseSpareMemory();
    const auto watchedSpare = [&](int bytes) {
        auto* buffer = static_cast<cl_mem>(allocate(a, Size(bytes, 1), CV_8U).u->handle);
        clRetainMemObject(buffer);
        return detail::Handle<cl_mem>(buffer);
    };
    const auto isSpare = [](const detail::Handle<cl_mem>& buffer) {
        return detail::queryValue<cl_uint>(clGetMemObjectInfo, buffer.get(), CL_MEM_REFERENCE_COUNT) == 2;
    };
    const auto small = watchedSpare(1000);
    EXPECT_TRUE(isSpare(small));
    const auto large = watchedSpare(1001);
    EXPECT_FALSE(isSpare(small));
    EXPECT_TRUE(isSpare(large));
    releaseSpareMemory();
    EXPECT_FALSE(isSpare(large));
}

TEST_F(ContextDriverCalls, AProgramIsBuiltOnceForAContext) {
    const Kernel first(incrementSource, "increment", "", a);
    const Broken builds(clBuildProgram);
    const UMat m = clone(floats(), a);
    Kernel(incrementSource, "increment", "", a.cloneWithNewQueue()).set("a", m).run(m.total());
    EXPECT_TRUE(holds(m, floats() + 1));
}

} // namespace
} // namespace opencv_test

#endif
