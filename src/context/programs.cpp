#include "context/programs.hpp"

#include "context/binary_cache.hpp"
#include "context/launcher.hpp"
#include "context/queues.hpp"

#include <atomic>
#include <string_view>
#include <tuple>

namespace cv::oclreg::detail {
namespace {

Handle<cl_program> buildSource(const ExecutionContext& context, const ProgramText& text) {
    cl_device_id device = deviceOf(context);
    const char* source = text.source;
    Handle<cl_program> program = OCLREG_CREATE(clCreateProgramWithSource, contextOf(context), 1, &source, nullptr);
    const cl_int status = OCLREG_CL(clBuildProgram)(program.get(), 1, &device, text.options.c_str(), nullptr, nullptr);
    if (status != CL_SUCCESS)
        CV_Error(Error::OpenCLApiCallError,
                 format("cannot build '%s' with the options '%s' in %s: %s\n", text.label, text.options.c_str(),
                        describe(contextOf(context)).c_str(), ocl::getOpenCLErrorString(status)) +
                     queryText(OCLREG_CL(clGetProgramBuildInfo), program.get(), device, CL_PROGRAM_BUILD_LOG));
    return program;
}

/// Null if the driver refuses the binary.
Handle<cl_program> buildBinary(const ExecutionContext& context, const std::string& binary, const std::string& options) {
    cl_device_id device = deviceOf(context);
    const size_t size = binary.size();
    const auto* bytes = reinterpret_cast<const uchar*>(binary.data());
    Handle<cl_program> program(
        OCLREG_CL(clCreateProgramWithBinary)(contextOf(context), 1, &device, &size, &bytes, nullptr, nullptr));
    if (program &&
        OCLREG_CL(clBuildProgram)(program.get(), 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
        program.reset();
    return program;
}

std::string binaryOf(cl_program program) {
    std::string binary(queryValue<size_t>(OCLREG_CL(clGetProgramInfo), program, CL_PROGRAM_BINARY_SIZES), '\0');
    char* bytes = binary.data();
    OCLREG_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, nullptr);
    return binary;
}

Handle<cl_program> build(const ExecutionContext& context, const ProgramText& text) {
    const ocl::Device& device = context.getDevice();
    // PoCL has a disk cache of its own, and asking it for a binary compiles every kernel a second time.
    const bool driverCaches =
        device.version().find("pocl") != String::npos || device.version().find("PoCL") != String::npos;
    if (!text.embedded || driverCaches || context.getContext().ndevices() != 1)
        return buildSource(context, text);
    const CachedBinary cached(text.label, device.name() + '\n' + device.version() + '\n' + device.driverVersion() +
                                              '\n' + text.options + '\n' + text.source);
    const std::string binary = cached.load();
    Handle<cl_program> program = binary.empty() ? nullptr : buildBinary(context, binary, text.options);
    if (!program) {
        program = buildSource(context, text);
        cached.store(binaryOf(program.get()));
    }
    return program;
}

struct BuiltProgram {
    std::mutex mutex; ///< One for each program, so that several can be built at once.
    std::atomic<bool> requested{false};
    Handle<cl_program> program;
    std::map<std::string, KernelPool, std::less<>> kernels;
};

std::unique_lock<std::mutex> lockBuilt(BuiltProgram& built, const ExecutionContext& context, const ProgramText& text) {
    std::unique_lock lock(built.mutex);
    if (!built.program)
        built.program = build(context, text);
    return lock;
}

class ProgramCache : public ocl::Context::UserContext {
public:
    BuiltProgram& entry(cl_device_id device, const ProgramText& text) {
        const Key<std::string_view> key(device, text.embedded ? text.source : nullptr, text.embedded ? "" : text.source,
                                        text.options);
        const std::lock_guard lock(mutex_);
        const auto found = programs_.find(key);
        return found != programs_.end() ? found->second : programs_[Key<std::string>(key)];
    }

private:
    template <class Text>
    using Key = std::tuple<const void*, const void*, Text, Text>;

    std::mutex mutex_;
    std::map<Key<std::string>, BuiltProgram, std::less<>> programs_;
};

} // namespace

KernelPool::KernelPool(cl_program program, std::string name, bool named) : program_(program), name_(std::move(name)) {
    const std::string names = queryText(OCLREG_CL(clGetProgramInfo), program, CL_PROGRAM_KERNEL_NAMES);
    if ((";" + names + ";").find(";" + name_ + ";") == std::string::npos)
        CV_Error(Error::StsBadArg, "the source has no kernel '" + name_ + "'; its kernels are: " + names);
    Handle<cl_kernel> first = borrow();
    const auto count = queryValue<cl_uint>(OCLREG_CL(clGetKernelInfo), first.get(), CL_KERNEL_NUM_ARGS);
    signature_ = named ? readSignature(first.get(), count) : std::vector<Parameter>(count);
    giveBack(std::move(first));
}

Handle<cl_kernel> KernelPool::borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty())
        return OCLREG_CREATE(clCreateKernel, program_, name_.c_str());
    Handle<cl_kernel> kernel = std::move(idle_.back());
    idle_.pop_back();
    return kernel;
}

void KernelPool::giveBack(Handle<cl_kernel> kernel) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(kernel));
}

std::future<void> buildAhead(const ExecutionContext& context, const char* programName, const char* source,
                             const std::string& options) {
    BuiltProgram& built =
        stateOf<ProgramCache>(context)->entry(deviceOf(context), {programName, source, options, true});
    if (built.requested.exchange(true))
        return {};
    return std::async(std::launch::async, [=, &built] {
        lockBuilt(built, context, {programName, source, options, true});
    });
}

KernelPool& findKernel(const ExecutionContext& context, const ProgramText& text, const char* kernelName) {
    if (context.empty())
        CV_Error_(Error::OpenCLInitError, ("kernel '%s' needs an OpenCL context, but has none", kernelName));
    BuiltProgram& built = stateOf<ProgramCache>(context)->entry(deviceOf(context), text);
    const auto lock = lockBuilt(built, context, text);
    const auto found = built.kernels.find(kernelName);
    if (found != built.kernels.end())
        return found->second;
    return built.kernels.try_emplace(kernelName, built.program.get(), kernelName, !text.embedded).first->second;
}

} // namespace cv::oclreg::detail
