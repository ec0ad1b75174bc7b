// Lets the Python tests call the filters and the sampler. Each line of input is a job in JSON, and is answered by a
// line that describes its results. Arrays pass through raw float32 files. The first line of output counts the OpenCL
// devices.
#include <fstream>
#include <iostream>
#include <opencv2/oclreg.hpp>
#include <sstream>

using namespace cv;
using namespace cv::oclreg;

namespace {

template <class T>
T valueOf(const FileNode& node) {
    T value{};
    node >> value;
    return value;
}

Mat readArray(const FileNode& node) {
    Mat array(valueOf<std::vector<int>>(node["shape"]), CV_32F);
    std::ifstream file(node["path"].string(), std::ios::binary);
    CV_Assert(file.read(array.ptr<char>(), static_cast<std::streamsize>(array.total() * sizeof(float))));
    return array;
}

std::string jsonList(const Mat& numbers) {
    std::ostringstream text;
    text << format(numbers.reshape(1, 1), Formatter::FMT_DEFAULT);
    return text.str();
}

std::string describeArray(const Mat& array, const std::string& path) {
    std::ofstream(path, std::ios::binary)
        .write(array.ptr<char>(), static_cast<std::streamsize>(array.total() * sizeof(float)));
    return R"("shape": )" + jsonList(Mat(std::vector<int>(array.size.p, array.size.p + array.dims), true));
}

std::vector<Image> filter(const FileNode& job) {
    const Image pixels(readArray(job["image"]));
    Geometry geometry = pixels.geometry();
    job["spacing"] >> geometry.spacing;
    job["origin"] >> geometry.origin;
    geometry.direction = Matx33d(valueOf<std::vector<double>>(job["direction"]).data());
    const Image image = pixels.withGeometry(geometry);
    const std::string name = job["name"], device = job["device"];
    if (name == "shrink")
        return {shrink(image, valueOf<Vec3i>(job["factors"]), device)};
    if (name == "gaussian")
        return {gaussian(image, valueOf<Vec3d>(job["sigma"]), device)};
    if (name == "prefilter")
        return {bsplinePrefilter(image, static_cast<int>(job["order"]), device)};
    if (name == "pyramid") {
        PyramidOptions options;
        options.device = device;
        return pyramid(image, options);
    }
    GaussianOptions options;
    options.order = job["order"];
    options.normalizeAcrossScale = valueOf<bool>(job["normalize"]);
    options.device = device;
    return {gaussianAlong(image, static_cast<int>(job["axis"]), static_cast<double>(job["sigma"]), options)};
}

std::vector<Mat> sampleBothWays(const FileNode& job) {
    SamplerOptions options;
    options.normalized = true;
    options.alignCorners = valueOf<bool>(job["align"]);
    options.border = static_cast<SamplerBorder>(valueOf<int>(job["border"]));
    options.interpolation = static_cast<SamplerInterpolation>(valueOf<int>(job["mode"]));
    options.device = job["device"].string();
    const Mat images = readArray(job["images"]), points = readArray(job["points"]);
    std::vector<Mat> results(3);
    sample(images, points, results[0], options);
    sampleGradients(images, points, readArray(job["pull"]), results[1], results[2], options);
    return results;
}

} // namespace

int main() try {
    std::cout << listDevices().size() << "\n" << std::flush;
    for (std::string line; std::getline(std::cin, line);) {
        const FileStorage storage(line, FileStorage::READ | FileStorage::MEMORY);
        const FileNode job = storage.root();
        std::string answer;
        int count = 0;
        const auto add = [&](const Mat& array, const std::string& more) {
            answer += (count > 0 ? ", {" : "{") + describeArray(array, std::to_string(count) + ".raw") + more + "}";
            ++count;
        };
        if (job["name"].string() == "sample")
            for (const Mat& array : sampleBothWays(job))
                add(array, "");
        else
            for (const Image& image : filter(job))
                add(image.mat(), R"(, "spacing": )" + jsonList(Mat(image.geometry().spacing)) + R"(, "origin": )" +
                                     jsonList(Mat(image.geometry().origin)));
        std::cout << "[" << answer << "]\n" << std::flush;
    }
    return 0;
} catch (const Exception& error) {
    std::cerr << error.err << "\n";
    return 1;
}
