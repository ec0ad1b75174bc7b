// A bus runs at full speed only from pinned memory, and drivers fill theirs with one thread. So a long run goes through
// pinned chunks: while the bus moves one, several threads copy the next.
#include "context/staging.hpp"

#include "context/queues.hpp"

#include <array>
#include <cstring>
#include <mutex>
#include <optional>

namespace cv::oclreg::detail {
namespace {

// Each chunk costs a wake-up of the threads and of the bus, which favours long ones; pinning them favours few.
constexpr size_t chunkBytes = 8 << 20;
constexpr size_t chunkCount = 2;
constexpr size_t shortestStagedRun = chunkBytes;
constexpr size_t bytesPerThread = 512 << 10;

void copyOnHost(const uchar* from, uchar* to, size_t bytes) {
    const size_t pieces = bytes / bytesPerThread;
    if (pieces < 2) {
        std::memcpy(to, from, bytes);
        return;
    }
    parallel_for_(Range(0, static_cast<int>(pieces)), [&](const Range& range) {
        const size_t begin = range.start * bytesPerThread;
        const size_t end = static_cast<size_t>(range.end) == pieces ? bytes : range.end * bytesPerThread;
        std::memcpy(to + begin, from + begin, end - begin);
    });
}

/// Part of a buffer, mapped into host memory for as long as this lives.
class Mapping {
public:
    Mapping(cl_command_queue queue, cl_mem memory, cl_map_flags flags, size_t offset, size_t bytes) : memory_(memory) {
        OCLREG_CALL(clRetainCommandQueue, queue);
        queue_.reset(queue);
        cl_int status = CL_SUCCESS;
        start_ =
            OCLREG_CL(clEnqueueMapBuffer)(queue, memory, CL_TRUE, flags, offset, bytes, 0, nullptr, nullptr, &status);
        check(status, "clEnqueueMapBuffer");
    }
    ~Mapping() {
        OCLREG_CL(clEnqueueUnmapMemObject)(queue_.get(), memory_, start_, 0, nullptr, nullptr);
        OCLREG_CL(clFinish)(queue_.get());
    }
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    uchar* start() const { return static_cast<uchar*>(start_); }

private:
    Handle<cl_command_queue> queue_;
    cl_mem memory_;
    void* start_ = nullptr;
};

struct PinnedChunks {
    explicit PinnedChunks(const ExecutionContext& context)
        : memory(OCLREG_CREATE(clCreateBuffer, contextOf(context), CL_MEM_ALLOC_HOST_PTR, chunkCount * chunkBytes,
                               nullptr)),
          mapping(queueOf(context), memory.get(), CL_MAP_READ | CL_MAP_WRITE, 0, chunkCount * chunkBytes) {}

    Handle<cl_mem> memory;
    Mapping mapping;
};

/// Pinning is slow, so a context keeps its chunks: one set for each transfer that has run at the same time.
struct PinnedPool : ocl::Context::UserContext {
    std::mutex mutex;
    std::vector<std::unique_ptr<PinnedChunks>> idle;
};

/// One side of a staged run, seen as a sequence of chunks in host memory.
class ChunkedSide {
public:
    ChunkedSide(const RunStart& run, size_t bytes, bool written) : run_(run), bytes_(bytes), written_(written) {
        const DeviceBuffer& device = run.device;
        if (device.isDiscrete)
            borrowChunks();
        else if (device.memory)
            inPlace_ = mapping_
                           .emplace(queueOf(device.owner), device.memory, written ? CL_MAP_WRITE : CL_MAP_READ,
                                    run.place.offset, bytes)
                           .start();
        else
            inPlace_ = run.place.start();
    }

    ~ChunkedSide() {
        if (!pinned_)
            return;
        for (const Handle<cl_event>& event : pending_)
            if (cl_event unfinished = event.get()) // Only after an exception.
                OCLREG_CL(clWaitForEvents)(1, &unfinished);
        const std::lock_guard lock(pool_->mutex);
        pool_->idle.push_back(std::move(pinned_));
    }

    ChunkedSide(const ChunkedSide&) = delete;
    ChunkedSide& operator=(const ChunkedSide&) = delete;

    size_t sizeOf(size_t chunk) const { return std::min(chunkBytes, bytes_ - chunk * chunkBytes); }

    /// The chunk's memory, once the bus is done with it.
    uchar* await(size_t chunk) {
        if (!pinned_)
            return inPlace_ + chunk * chunkBytes;
        if (const Handle<cl_event> event = std::move(pending_[chunk % chunkCount])) {
            cl_event waited = event.get();
            OCLREG_CALL(clWaitForEvents, 1, &waited);
        }
        return pinned_->mapping.start() + chunk % chunkCount * chunkBytes;
    }

    /// Starts the chunk's trip over the bus: to the device on the side that is written, and from it on the other.
    void send(size_t chunk) {
        if (!pinned_ || chunk * chunkBytes >= bytes_)
            return;
        cl_command_queue queue = queueOf(run_.device.owner);
        const size_t offset = run_.place.offset + chunk * chunkBytes;
        cl_event done = nullptr;
        if (written_)
            OCLREG_CALL(clEnqueueWriteBuffer, queue, run_.device.memory, CL_FALSE, offset, sizeOf(chunk), await(chunk),
                        0, nullptr, &done);
        else
            OCLREG_CALL(clEnqueueReadBuffer, queue, run_.device.memory, CL_FALSE, offset, sizeOf(chunk), await(chunk),
                        0, nullptr, &done);
        pending_[chunk % chunkCount].reset(done);
        OCLREG_CALL(clFlush, queue);
    }

private:
    void borrowChunks() {
        pool_ = stateOf<PinnedPool>(run_.device.owner);
        const std::lock_guard lock(pool_->mutex);
        if (pool_->idle.empty())
            pool_->idle.push_back(std::make_unique<PinnedChunks>(run_.device.owner));
        pinned_ = std::move(pool_->idle.back());
        pool_->idle.pop_back();
    }

    RunStart run_;
    size_t bytes_;
    bool written_;
    uchar* inPlace_ = nullptr;
    std::optional<Mapping> mapping_;
    std::shared_ptr<PinnedPool> pool_;
    std::unique_ptr<PinnedChunks> pinned_;
    std::array<Handle<cl_event>, chunkCount> pending_;
};

void copyInChunks(const RunStart& from, const RunStart& to, size_t bytes) {
    ChunkedSide source(from, bytes, false);
    ChunkedSide target(to, bytes, true);
    for (size_t chunk = 0; chunk < chunkCount; ++chunk)
        source.send(chunk);
    size_t chunk = 0;
    for (; chunk * chunkBytes < bytes; ++chunk) {
        copyOnHost(source.await(chunk), target.await(chunk), source.sizeOf(chunk));
        target.send(chunk);
        source.send(chunk + chunkCount);
    }
    for (size_t last = chunk - std::min(chunk, chunkCount); last < chunk; ++last)
        target.await(last);
}

} // namespace

void copyRun(const RunStart& from, const RunStart& to, size_t bytes) {
    cl_mem source = from.device.memory;
    cl_mem target = to.device.memory;
    const bool worthStaging = bytes >= shortestStagedRun && (from.device.isDiscrete || to.device.isDiscrete);
    if (!source && !target)
        copyOnHost(from.place.start(), to.place.start(), bytes);
    else if (contextOf(from.device.owner) == contextOf(to.device.owner))
        OCLREG_CALL(clEnqueueCopyBuffer, queueOf(to.device.owner), source, target, from.place.offset, to.place.offset,
                    bytes, 0, nullptr, nullptr);
    else if (worthStaging || (source && target))
        copyInChunks(from, to, bytes);
    else if (target)
        OCLREG_CALL(clEnqueueWriteBuffer, queueOf(to.device.owner), target, CL_TRUE, to.place.offset, bytes,
                    from.place.start(), 0, nullptr, nullptr);
    else
        OCLREG_CALL(clEnqueueReadBuffer, queueOf(from.device.owner), source, CL_TRUE, from.place.offset, bytes,
                    to.place.start(), 0, nullptr, nullptr);
}

} // namespace cv::oclreg::detail
