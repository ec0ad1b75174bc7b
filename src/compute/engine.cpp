#include "compute/engine.hpp"

#include "compute/basics.cl.hpp"
#include "context/selection.hpp"
#include "image/arrays.hpp"

#include <algorithm>

namespace cv::oclreg::detail {
namespace {

// What it costs to start on a GPU: loading the driver and making a context, or only the launches.
constexpr double COLD_GPU_SECONDS = 0.4;
constexpr double WARM_GPU_SECONDS = 0.0005;
constexpr double TRANSFER_BYTES_A_SECOND = 1e10;

// Buffers are rows of this many words, or a single shorter row.
constexpr size_t ROW_WORDS = size_t{1} << 24;

size_t bytesOf(const Buffer& buffer) {
    return buffer.host.total() + buffer.device.total();
}

bool idle(const Buffer& pooled) {
    return pooled.lease.use_count() == 1;
}

} // namespace

Engine::Engine(std::shared_ptr<Backend> backend)
    : backend_(std::move(backend)), pool_(std::make_shared<std::vector<Buffer>>()) {}

Engine Engine::select(const String& device, const std::vector<Image>& data, double coreSeconds, double arrayBytes) {
    const auto onDevice = [](const Image& image) { return !image.empty() && !image.home().empty(); };
    for (const Image& image : data)
        arrayBytes += static_cast<double>(byteCount(image));
    return selectForArrays(device, std::any_of(data.begin(), data.end(), onDevice), coreSeconds, arrayBytes);
}

Engine Engine::selectForArrays(const String& device, bool onDevice, double coreSeconds, double bytes) {
    if (device == "cpu")
        return Engine(cpuBackend());
    if (!device.empty() && device != "auto")
        return Engine(openclBackend(contextFor(device)));

    if (onDevice)
        if (const auto current = currentContext(); !current.empty())
            return Engine(openclBackend(current));
    // Threads share the memory bus, so 16 of them are only about 5 times as fast as one.
    const double cpuSeconds = coreSeconds / std::pow(std::max(getNumThreads(), 1), 0.6);
    const double gpuSeconds = (gpuIsWarm() ? WARM_GPU_SECONDS : COLD_GPU_SECONDS) + bytes / TRANSFER_BYTES_A_SECOND;
    if (device == "auto" && cpuSeconds > gpuSeconds && haveGpu())
        return Engine(openclBackend(contextFor("gpu")));
    return Engine(cpuBackend());
}

Buffer Engine::allocate(size_t count) const {
    count = std::max<size_t>(count, 1);
    const size_t rows = (count + ROW_WORDS - 1) / ROW_WORDS, columns = (count + rows - 1) / rows * 4;
    const size_t bytes = rows * columns, slack = std::max<size_t>(bytes, 65536);
    const Buffer* best = nullptr;
    for (const Buffer& pooled : *pool_) {
        const size_t size = bytesOf(pooled);
        if (idle(pooled) && size >= bytes && size <= bytes + slack && (best == nullptr || size < bytesOf(*best)))
            best = &pooled;
    }
    if (best != nullptr)
        return *best;
    Buffer buffer = backend_->allocate(static_cast<int>(rows), static_cast<int>(columns));
    buffer.lease = std::make_shared<char>();
    pool_->push_back(buffer);
    return buffer;
}

Buffer Engine::zeros(size_t count) const {
    Buffer buffer = allocate(count);
    const Size size = buffer.host.empty() ? buffer.device.size() : buffer.host.size();
    const int words = static_cast<int>(std::min<size_t>(size.width / 4, count));
    map({programs::basics, "fillWords", 2}, {{words, size.height, 1}, 1}, buffer, 0U);
    return buffer;
}

double Engine::sum(const Buffer& values, int count) const {
    return reduce({programs::basics, "sumValues", 2}, gridOfList(count), 1, values)[0];
}

double Engine::greatest(const Buffer& values, int count) const {
    return maxima({programs::basics, "findGreatest", 2}, gridOfList(count), 1, values)[0];
}

void Engine::trim() const {
    pool_->erase(std::remove_if(pool_->begin(), pool_->end(), idle), pool_->end());
}

Buffer Engine::bind(const Image& image, Access access) const {
    if (image.empty())
        return {};
    const size_t values = image.geometry().total() * image.channels();
    if (values > MAX_VALUES)
        CV_Error_(Error::StsOutOfRange, ("a frame holds %zu values, but the limit is %zu", values, MAX_VALUES));
    return backend_->bind(image, access);
}

Buffer Engine::upload(const void* values, size_t bytes) const {
    CV_Assert(bytes <= ROW_WORDS * 4);
    Buffer buffer = allocate((bytes + 3) / 4);
    if (bytes > 0)
        backend_->write(Mat(1, static_cast<int>(bytes), CV_8U, const_cast<void*>(values)), buffer);
    return buffer;
}

void Engine::download(const Buffer& buffer, void* values, size_t bytes) const {
    CV_Assert(bytes <= ROW_WORDS * 4);
    if (bytes > 0)
        backend_->read(buffer, Mat(1, static_cast<int>(bytes), CV_8U, values));
}

std::vector<double> Engine::combineParts(const Buffer& partials, const Grid& grid, int count, bool greatest) const {
    const size_t parts = backend_->parts(grid);
    const std::vector<float> values = download<float>(partials, parts * grid.batch * count);
    std::vector<double> sums(static_cast<size_t>(grid.batch) * count, greatest ? -HUGE_VAL : 0.0);
    for (size_t part = 0; part < parts * grid.batch; ++part)
        for (int k = 0; k < count; ++k) {
            double& sum = sums[part / parts * count + k];
            const double value = values[part * count + k];
            sum = greatest ? std::max(sum, value) : sum + value;
        }
    return sums;
}

} // namespace cv::oclreg::detail
