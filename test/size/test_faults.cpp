// Makes each device allocation and launch of a registration fail in turn, by swapping OpenCV's entry points.
#include "context/opencl.hpp"
#include "registration/phantom.hpp"

#include <map>

#ifdef HAVE_OPENCL

namespace opencv_test {
namespace {

/// While it lives, it names the calls that reach the driver, counts the references to buffers, and can fail one call.
class Driver {
public:
    Driver() {
        instance_ = this;
        clCreateBuffer = createBuffer;
        clRetainMemObject = retain;
        clReleaseMemObject = release;
        clEnqueueNDRangeKernel = launch;
    }
    ~Driver() {
        clCreateBuffer = create_;
        clRetainMemObject = retain_;
        clReleaseMemObject = release_;
        clEnqueueNDRangeKernel = launch_;
    }
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;

    void failAt(size_t call) {
        calls.clear();
        failing_ = call;
    }

    std::vector<std::string> calls; ///< A kernel's name, or nothing for an allocation.
    int references = 0;

private:
    bool fails(const std::string& name) {
        calls.push_back(name);
        return calls.size() - 1 == failing_;
    }

    static cl_mem CL_API_CALL createBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host,
                                           cl_int* status) {
        if (instance_->fails("")) {
            *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
            return nullptr;
        }
        ++instance_->references;
        return instance_->create_(context, flags, size, host, status);
    }
    static cl_int CL_API_CALL retain(cl_mem buffer) {
        ++instance_->references;
        return instance_->retain_(buffer);
    }
    static cl_int CL_API_CALL release(cl_mem buffer) {
        --instance_->references;
        return instance_->release_(buffer);
    }
    template <class... Arguments>
    static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, Arguments... arguments) {
        std::array<char, 128> name{};
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        return instance_->fails(name.data()) ? CL_OUT_OF_RESOURCES : instance_->launch_(queue, kernel, arguments...);
    }

    static inline Driver* instance_ = nullptr;
    size_t failing_ = SIZE_MAX;
    decltype(clCreateBuffer) create_ = clCreateBuffer;
    decltype(clRetainMemObject) retain_ = clRetainMemObject;
    decltype(clReleaseMemObject) release_ = clReleaseMemObject;
    decltype(clEnqueueNDRangeKernel) launch_ = clEnqueueNDRangeKernel;
};

/// Every allocation, a kernel's first launch after each other call, and some of the other launches up to the last.
std::vector<size_t> callsToFail(const std::vector<std::string>& calls) {
    std::vector<size_t> chosen;
    std::map<std::string, int> seen;
    for (size_t call = 0; call < calls.size(); ++call)
        if (seen[call == 0 ? "" : calls[call - 1] + " " + calls[call]]++ == 0 || calls[call].empty() ||
            (calls.size() - 1 - call) % (calls.size() / 8) == 0)
            chosen.push_back(call);
    return chosen;
}

TEST(RegisterFaults, EachIsAnExceptionThatLeaksNothing) {
    SKIP_WITHOUT_OPENCL();
    const ContextScope scope(createContext());
    if (BufferPoolController* pool = ocl::getOpenCLAllocator()->getBufferPoolController())
        pool->setMaxReservedSize(0);
    const Phantom phantom(2);
    const Geometry grid = gridAround({}, Geometry(Size(24, 24)), Vec3d::all(5));
    const Mat fixed = phantom.draw(grid).mat(), moving = phantom.draw(grid, sineWarp(2)).mat();
    RegistrationOptions options;
    options.preset = Preset::Fast;
    options.device = "opencl";
    const auto landing = [&] {
        releaseSpareMemory();
        return registerImages(Image(fixed.clone(), grid), Image(moving.clone(), grid), options)
            .transform.map({9, 7, 0});
    };
    // OpenCV resolves an entry point at its first use, which would undo the swap.
    const Vec3d expected = landing();
    clRetainMemObject(nullptr);
    releaseSpareMemory();

    Driver driver;
    landing();
    const std::vector<std::string> calls = driver.calls;
    ASSERT_GT(std::count(calls.begin(), calls.end(), ""), 10);
    releaseSpareMemory();
    ASSERT_EQ(driver.references, 0);
    for (const size_t call : callsToFail(calls)) {
        driver.failAt(call);
        EXPECT_CV_ERROR(landing(), calls[call].empty() ? "out of memory" : calls[call]) << "call " << call;
        releaseSpareMemory();
        ASSERT_EQ(driver.references, 0) << "call " << call;
        // The run after the previous failure got this far, by the same steps.
        ASSERT_GT(driver.calls.size(), call);
        ASSERT_TRUE(std::equal(calls.data(), &calls[call], driver.calls.begin()));
    }
    driver.failAt(SIZE_MAX);
    EXPECT_EQ(landing(), expected);
}

} // namespace
} // namespace opencv_test

#endif
