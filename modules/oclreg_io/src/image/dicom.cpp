// Turns the slices of a DICOM series into a volume.
#include "../file/text.hpp"
#include "dicom_decoder.hpp"
#include "dicom_scan.hpp"
#include "formats.hpp"
#include "opencv2/oclreg_io/images.hpp"

#include <algorithm>
#include <future>
#include <map>

namespace cv::oclreg::detail {

namespace {

namespace fs = std::filesystem;

/// Runs `work` on a file of the input `path`, and names it in any error unless it is that input.
template <typename Work>
void onDicomFile(const fs::path& file, const std::string& path, const Work& work) {
    file == path ? work() : namingFile(file.filename().string(), work);
}

/// The images of the one series that `path` holds.
std::vector<fs::path> seriesFiles(const std::string& path) {
    std::error_code ignored;
    std::map<std::string, std::pair<std::string, std::vector<fs::path>>> series;
    for (const fs::path& file : fs::is_directory(path, ignored) ? filesIn(path) : std::vector<fs::path>{path})
        onDicomFile(file, path, [&] {
            const bool hidden = file.filename().string()[0] == '.';
            if (file != path && (hidden || (imageExtension(file.string()) != ".dcm" && !isDicom(file.string()))))
                return;
            if (const std::optional<DicomSeries> found = scanDicom(file.string())) {
                series[found->uid].first = found->description;
                series[found->uid].second.push_back(file);
            }
        });
    if (series.empty())
        fail("it holds no DICOM image. Of a series, name the folder that has the slices directly in it");
    if (series.size() > 1) {
        std::string list;
        for (const auto& [uid, each] : series)
            list += format("\n  %s: %zu file(s), such as %s", excerpt(each.first.empty() ? uid : each.first).c_str(),
                           each.second.size(), each.second[0].filename().c_str());
        fail(format("it holds %zu DICOM series; put each in a folder of its own:", series.size()) + list);
    }
    return series.begin()->second.second;
}

/// `files` belong to the input `path`.
std::vector<DicomSlice> decodeFiles(const std::vector<fs::path>& files, const std::string& path) {
    DicomDecoder decoder(files);
    std::vector<DicomSlice> slices;
    for (const fs::path& file : files) {
        std::vector<DicomSlice> frames;
        onDicomFile(file, path, [&] { frames = decoder.next(); });
        for (size_t frame = 0; frame < frames.size(); ++frame)
            frames[frame].name = file.filename().string() + (frames.size() > 1 ? format(" frame %zu", frame + 1) : "");
        slices.insert(slices.end(), frames.begin(), frames.end());
    }
    return slices;
}

/// Each thread has a decoder for its share of the files.
std::vector<DicomSlice> readSlices(const std::string& path) {
    constexpr int leastShare = 16, greatestShare = 512; // A start costs some files' time, and a command line is finite.
    const std::vector<fs::path> files = seriesFiles(path);
    const int count = static_cast<int>(files.size());
    const int share = std::clamp(divUp(count, std::max(getNumThreads(), 1)), leastShare, greatestShare);
    std::vector<std::future<std::vector<DicomSlice>>> shares;
    for (int first = 0; first < count; first += share)
        shares.push_back(std::async(
            first > 0 && first / share < getNumThreads() ? std::launch::async : std::launch::deferred, decodeFiles,
            std::vector(files.begin() + first, files.begin() + std::min(first + share, count)), path));
    std::vector<DicomSlice> slices;
    for (auto& each : shares)
        for (DicomSlice& slice : each.get())
            slices.push_back(std::move(slice));
    return slices;
}

void requireAlike(const std::vector<DicomSlice>& slices) {
    constexpr double tolerance = 1e-3;
    const DicomSlice& first = slices[0];
    for (const DicomSlice& slice : slices) {
        const Vec3d stretch = slice.spacing - first.spacing;
        const char* difference = nullptr;
        if (!checkRange(slice.position) || !std::isfinite(slice.slope + slice.intercept))
            fail(slice.name + " has a position or a rescaling that is not a number");
        if (slice.pixels.size() != first.pixels.size() || slice.pixels.type() != first.pixels.type())
            difference = "size or pixel type";
        else if (norm(slice.alongRow - first.alongRow) + norm(slice.alongColumn - first.alongColumn) > tolerance)
            difference = "orientation, as a localiser does";
        else if (std::hypot(stretch[0], stretch[1]) > tolerance * std::abs(first.spacing[0]))
            difference = "pixel spacing";
        if (difference != nullptr)
            fail(slice.name + " differs from " + first.name + " in its " + difference);
    }
}

/// The one step that leads from each of the sorted slices to the next.
Vec3d evenStep(const std::vector<DicomSlice>& slices, const Vec3d& normal) {
    constexpr double samePlace = 1e-4, tolerance = 0.1; // Scanners round positions, some to 0.1 mm.
    const Vec3d step = (slices.back().position - slices[0].position) / static_cast<double>(slices.size() - 1);
    const auto gap = [&](size_t i) { return normal.dot(slices[i].position - slices[i - 1].position); };
    const auto between = [&](size_t i) { return slices[i - 1].name + " and " + slices[i].name; };
    size_t narrowest = 1, widest = 1;
    double miss = 0;
    for (size_t i = 1; i < slices.size(); ++i) {
        narrowest = gap(i) < gap(narrowest) ? i : narrowest;
        widest = gap(i) > gap(widest) ? i : widest;
        miss = std::max(miss, norm(slices[0].position + static_cast<double>(i) * step - slices[i].position));
    }
    if (gap(narrowest) < samePlace)
        fail(between(narrowest) + " lie at the same position: several echoes or time points are not supported");
    if (miss > tolerance * norm(step))
        fail(format("the slices are unevenly spaced, or one is missing: %s are %g mm apart, and %s %g mm",
                    between(widest).c_str(), gap(widest), between(narrowest).c_str(), gap(narrowest)));
    return step;
}

/// Sorts the slices along their normal. A tilted gantry gives a sheared grid, which puts every voxel in its true place.
Geometry stackSlices(std::vector<DicomSlice>& slices) {
    const Vec3d x = normalize(slices[0].alongRow), y = normalize(slices[0].alongColumn), normal = normalize(x.cross(y));
    if (!(norm(normal) > 0))
        fail("its orientation does not give two directions");
    std::stable_sort(slices.begin(), slices.end(), [&](const DicomSlice& a, const DicomSlice& b) {
        return normal.dot(a.position) < normal.dot(b.position);
    });
    const DicomSlice& first = slices[0];
    const double thickness = first.spacing[2] == 0 ? 1 : std::abs(first.spacing[2]);
    Vec3d step = slices.size() > 1 ? evenStep(slices, normal) : normal * thickness;
    constexpr double rounding = 0.1; // Of a pixel, over the whole stack.
    if (norm(step.cross(normal)) * static_cast<double>(slices.size() - 1) < rounding * std::abs(first.spacing[0]))
        step = normal * normal.dot(step);

    Geometry grid(Vec3i(first.pixels.cols, first.pixels.rows, static_cast<int>(slices.size())));
    grid.origin = first.position;
    grid.spacing = {std::abs(first.spacing[0]), std::abs(first.spacing[1]), norm(step)};
    const Vec3d z = normalize(step);
    grid.direction = {x[0], y[0], z[0], x[1], y[1], z[1], x[2], y[2], z[2]};
    return grid;
}

/// The stored type if nothing is rescaled, else the first of int16, int32 and float32 that holds the values.
int rescaledDepth(const std::vector<DicomSlice>& slices) {
    if (std::all_of(slices.begin(), slices.end(), [](auto& s) { return s.slope == 1 && s.intercept == 0; }))
        return slices[0].pixels.depth();
    int depth = CV_16S;
    for (const DicomSlice& slice : slices) {
        double low = 0, high = 0;
        minMaxIdx(slice.pixels.reshape(1), &low, &high);
        for (const double value : {low * slice.slope + slice.intercept, high * slice.slope + slice.intercept}) {
            if (slice.slope != std::floor(slice.slope) || value != std::floor(value) || std::abs(value) > INT_MAX)
                return CV_32F;
            if (value < SHRT_MIN || value > SHRT_MAX)
                depth = CV_32S;
        }
    }
    return depth;
}

} // namespace

Image readDicom(const std::string& path) {
    std::vector<DicomSlice> slices = readSlices(path);
    requireAlike(slices);
    const Geometry grid = stackSlices(slices);
    Image image(grid, pixelTypeOf(rescaledDepth(slices)), slices[0].pixels.channels());
    Mat volume = image.mat(Access::Overwrite);
    for (int z = 0; z < grid.size[2]; ++z) {
        Mat plane(grid.size[1], grid.size[0], volume.type(), volume.ptr(z));
        slices[z].pixels.convertTo(plane, volume.type(), slices[z].slope, slices[z].intercept);
        slices[z].pixels.release();
    }
    return image;
}

} // namespace cv::oclreg::detail
