#include "scores.hpp"

#include "opencv2/oclreg/resample.hpp"

#include <algorithm>
#include <atomic>

namespace cv::oclreg::bench {
namespace {

Mat labelsOf(const Image& image) {
    const Mat stored = image.mat();
    Mat labels(stored.dims, stored.size.p, CV_32S);
    if (image.pixelType() == PixelType::Int64 || image.pixelType() == PixelType::UInt64)
        std::copy_n(stored.ptr<int64_t>(), stored.total(), labels.ptr<int>());
    else
        stored.convertTo(labels, CV_32S);
    return labels;
}

} // namespace

double landmarkError(const Image& field, const std::vector<Vec3d>& fixed, const std::vector<Vec3d>& moving) {
    if (fixed.empty() || fixed.size() != moving.size())
        CV_Error(Error::StsBadArg, "the two point files need the same number of points");
    const Geometry& grid = field.geometry();
    const Transform transform = Transform::field(field);
    double sum = 0;
    for (size_t i = 0; i < fixed.size(); ++i) {
        Vec4d index = grid.worldToIndex() * Vec4d(fixed[i][0], fixed[i][1], fixed[i][2], 1);
        for (int axis = 0; axis < grid.dims; ++axis)
            index[axis] = std::clamp(index[axis], 0.0, grid.size[axis] - 1.0);
        const Vec3d inside((grid.indexToWorld() * index).val);
        sum += norm(fixed[i] + transform.map(inside) - inside - moving[i]);
    }
    return sum / static_cast<double>(fixed.size());
}

double meanDice(const Image& field, const Image& fixed, const Image& moving, const std::vector<int>& labels) {
    ResampleOptions options;
    options.interpolation = Interpolation::Nearest;
    options.device = "cpu";
    const Mat a = labelsOf(fixed);
    const Mat b = labelsOf(resample(moving, Transform::field(field), fixed.geometry(), options));

    const auto slots = static_cast<unsigned>(*std::max_element(labels.begin(), labels.end())) + 1;
    std::vector<double> sizes(slots + 1), shared(slots + 1); // The last slot takes all other labels.
    for (size_t i = 0, count = a.total(); i < count; ++i) {
        const unsigned p = std::min(a.ptr<unsigned>()[i], slots), q = std::min(b.ptr<unsigned>()[i], slots);
        ++sizes[p];
        ++sizes[q];
        shared[p] += p == q ? 2 : 0;
    }
    double sum = 0;
    for (const int label : labels)
        sum += shared.at(label) / sizes.at(label);
    return sum / static_cast<double>(labels.size());
}

double foldedPercent(const Image& field) {
    const Geometry& grid = field.geometry();
    const Matx33f axes = grid.indexToWorld().get_minor<3, 3>(0, 0);
    const float handedness = determinant(axes) > 0 ? 1 : -1;
    const Mat values = field.mat();
    const int dims = grid.dims;
    const Vec<ptrdiff_t, 3> stride(dims, ptrdiff_t{dims} * grid.size[0], ptrdiff_t{dims} * grid.size[0] * grid.size[1]);
    std::atomic<size_t> folded{0};
    parallel_for_(Range(0, grid.size[1] * grid.size[2]), [&](const Range& rows) {
        for (int row = rows.start; row < rows.end; ++row)
            for (Vec3i at(0, row % grid.size[1], row / grid.size[1]); at[0] < grid.size[0]; ++at[0]) {
                const float* centre = values.ptr<float>() + row * stride[1] + at[0] * stride[0];
                Matx33f moved = axes;
                for (int axis = 0; axis < dims; ++axis) {
                    const int back = at[axis] > 0 ? 1 : 0, on = at[axis] + 1 < grid.size[axis] ? 1 : 0;
                    const float scale = back + on == 2 ? 0.5F : 1;
                    for (int c = 0; c < dims; ++c)
                        moved(c, axis) += scale * (centre[c + on * stride[axis]] - centre[c - back * stride[axis]]);
                }
                if (!(determinant(moved) * handedness > 0))
                    ++folded;
            }
    });
    return 100 * static_cast<double>(folded) / static_cast<double>(grid.total());
}

} // namespace cv::oclreg::bench
