#include "registration/parametric_motion.hpp"

#include "opencv2/oclreg/filter.hpp"

namespace cv::oclreg::detail {
namespace {

constexpr double MOST_NODES = 4e6;
constexpr double STIFF_RATE = 0.01;

/// The weights by which a cubic spline with mirrored nodes gives its values at other nodes along an axis.
Mat1d refinement(const Geometry& from, const Geometry& to, int axis) {
    const Matx44d toOld = from.worldToIndex() * to.indexToWorld();
    const int last = from.size[axis] - 1;
    Mat1d weights = Mat1d::zeros(to.size[axis], from.size[axis]);
    for (int row = 0; row < weights.rows; ++row) {
        const double x = toOld(axis, axis) * row + toOld(axis, 3);
        for (int node = cvFloor(x) - 1; node <= cvFloor(x) + 2 && x >= -0.5 && x < last + 0.5; ++node)
            weights(row, borderInterpolate(node, last + 1, BORDER_REFLECT_101)) += splineBasis(3, x - node);
    }
    return weights;
}

/// Nodes are centred on the image and so not nested: the old spline is sampled at the new ones, and interpolated.
std::vector<double> refined(std::vector<double> values, const Geometry& from, const Geometry& to, int order) {
    int inner = from.dims;
    for (int axis = 0; axis < from.dims; inner *= to.size[axis++]) {
        const Mat1d weights = refinement(from, to, axis);
        std::vector<double> next(values.size() / weights.cols * weights.rows);
        for (size_t slab = 0; slab < values.size() / weights.cols / inner; ++slab)
            gemm(weights, Mat1d(weights.cols, inner, &values[slab * weights.cols * inner]), 1, noArray(), 0,
                 Mat1d(weights.rows, inner, &next[slab * weights.rows * inner]));
        values = std::move(next);
    }
    const Image samples(to, PixelType::Float64, to.dims);
    std::copy(values.begin(), values.end(), samples.mat(Access::Overwrite).ptr<double>());
    const Mat coefficients = bsplinePrefilter(samples, order, "cpu").mat();
    std::copy_n(coefficients.ptr<float>(), values.size(), values.begin());
    return values;
}

Matx33d turnOf(int dims, const Vec3d& angles) {
    return Transform::euler(dims, angles).matrix().get_minor<3, 3>(0, 0);
}

/// The matrix of a linear model, and where its translation starts.
std::pair<Matx33d, int> matrixOf(MotionModel model, int dims, const double* p) {
    Matx33d matrix = Matx33d::eye();
    if (model == MotionModel::Translation)
        return {matrix, 0};
    if (model == MotionModel::Affine) {
        for (int k = 0; k < dims * dims; ++k)
            matrix(k / dims, k % dims) = p[k];
        return {matrix, dims * dims};
    }
    if (dims == 2 && model == MotionModel::Similarity)
        return {Matx33d::diag({p[0], p[0], 1}) * turnOf(2, {0, 0, p[1]}), 2};
    if (dims == 2)
        return {turnOf(2, {0, 0, p[0]}), 1};
    if (model == MotionModel::Euler)
        return {turnOf(3, Vec3d(p)), 3};
    if (model == MotionModel::EulerZyx)
        return {turnOf(3, {0, p[1], p[2]}) * turnOf(3, {p[0], 0, 0}), 3};
    const double w = std::sqrt(std::max(1 - Vec3d(p).dot(Vec3d(p)), 0.0));
    return {p[6] * rotationOf(w, Vec3d(p)), 3};
}

} // namespace

double splineBasis(int order, double x) {
    if (order == 0)
        return x >= -0.5 && x < 0.5 ? 1 : 0;
    const double reach = 0.5 * (order + 1);
    return ((reach + x) * splineBasis(order - 1, x + 0.5) + (reach - x) * splineBasis(order - 1, x - 0.5)) / order;
}

ParametricMotion::ParametricMotion(const ParametricOptions& options, const Geometry& fixed)
    : options_(options), covered_(fixed) {
    if (options.model == MotionModel::KernelSpline)
        startKernelSpline();
    else if (!isSpline())
        startLinear();
    else if (!options.addToInitial && options.initial.dims() != 0)
        coverInitialImage();
}

Vec3d ParametricMotion::centre() const {
    return kernelSpline_ ? kernelSpline_->cloud.center : isSpline() ? nodes_.center() : options_.center;
}

void ParametricMotion::startKernelSpline() {
    const std::vector<Vec3d>& targets = options_.movingLandmarks;
    landmarks_ = (options_.addToInitial ? Transform() : options_.initial).mapPoints(options_.fixedLandmarks);
    response_ = kernelSpline_.emplace(covered_.dims, landmarks_, options_.kernel).response();
    for (size_t k = 0; k < landmarks_.size(); ++k)
        for (int axis = 0; axis < covered_.dims; ++axis)
            parameters.push_back(targets.empty() ? 0 : targets[k][axis] - landmarks_[k][axis]);
    rates_.assign(parameters.size(), 1);
}

void ParametricMotion::startLinear() {
    const int dims = covered_.dims;
    const MotionModel model = options_.model;
    const Values zeros(12);
    parameters.resize(matrixOf(model, dims, zeros.data()).second);
    parameters.insert(parameters.end(), options_.translation.val, options_.translation.val + dims);
    for (size_t axis = 0; model == MotionModel::Affine && axis < static_cast<size_t>(dims); ++axis)
        parameters[axis * (dims + 1)] = 1;
    if (model == MotionModel::Similarity)
        (dims == 2 ? parameters[0] : parameters.emplace_back()) = 1;

    rates_ = options_.scales;
    const PointMask everywhere;
    const std::vector<Vec3d> inputs =
        inputsAt(covered_, everywhere.lattice(covered_, everywhere.strideFor(covered_, 10000)));
    for (size_t k = 0; options_.scales.empty() && k < parameters.size(); ++k) {
        Values direction(parameters.size());
        direction[k] = 1;
        // A parameter that moves no point, as across a single slice, gets a scale that is harmless.
        const double square = norm(velocities(inputs, direction), NORM_L2SQR) / static_cast<double>(inputs.size());
        rates_.push_back(square > 1e-12 ? square : 1);
    }
    if (rates_.size() != parameters.size())
        CV_Error_(Error::StsBadArg, ("there are %zu scales for %zu parameters", rates_.size(), parameters.size()));
    for (double& rate : rates_) {
        if (!(rate > 0))
            CV_Error(Error::StsBadArg, "the scales of the parameters must be positive");
        rate = 1 / std::sqrt(rate);
    }
}

void ParametricMotion::coverInitialImage() {
    const Vec3i size = covered_.size;
    std::vector<Vec3f> border;
    for (int z = 0; z < size[2]; ++z)
        for (int y = 0; y < size[1]; ++y) {
            const bool face = y == 0 || y == size[1] - 1 || (covered_.dims == 3 && (z == 0 || z == size[2] - 1));
            for (int x = 0; x < size[0]; x += face ? 1 : std::max(size[0] - 1, 1))
                border.push_back(Vec3i(x, y, z));
        }
    PointBox box;
    const Matx44d toIndex = covered_.worldToIndex();
    for (const Vec3d& point : inputsAt(covered_, border))
        box.include(applyMatrix(toIndex, point));
    covered_.origin = applyMatrix(covered_.indexToWorld(), box.low);
    for (int axis = 0; axis < covered_.dims; ++axis)
        if (size[axis] > 1)
            stretch_[axis] = (box.high[axis] - box.low[axis]) / (size[axis] - 1);
    covered_.spacing = covered_.spacing.mul(stretch_);
}

Geometry ParametricMotion::nodesFor(const Vec3d& spacing) const {
    Geometry nodes = covered_;
    double total = 1;
    Vec3d shift;
    for (int axis = 0; axis < nodes.dims; ++axis) {
        const double h = nodes.spacing[axis] = spacing[axis] * stretch_[axis], s = covered_.spacing[axis];
        const double count = std::ceil(covered_.size[axis] * s / h - 1e-9) + options_.splineOrder;
        total *= count;
        if (!(h > 0 && total <= MOST_NODES))
            CV_Error_(Error::StsOutOfRange,
                      ("a node spacing of %g is not positive, or gives over %.0f nodes", spacing[axis], MOST_NODES));
        nodes.size[axis] = std::max(static_cast<int>(count), options_.splineOrder + 1);
        shift[axis] = ((nodes.size[axis] - 1) * h - (covered_.size[axis] - 1) * s) / 2;
    }
    nodes.origin -= nodes.direction * shift;
    return nodes;
}

void ParametricMotion::beginLevel(const ParametricLevel& level) {
    if (!isSpline())
        return;
    const Geometry next = nodesFor(level.nodeSpacing);
    if (parameters.empty())
        parameters.resize(next.total() * next.dims);
    else if (!next.matches(nodes_, 1e-9))
        parameters = refined(parameters, nodes_, next, options_.splineOrder);
    nodes_ = next;
    rates_.clear();
    for (const Vec3i node : PointMask().lattice(nodes_, Vec3i::all(1))) {
        bool stiff = false;
        for (int axis = 0; axis < nodes_.dims; ++axis)
            stiff |= std::min(node[axis], nodes_.size[axis] - 1 - node[axis]) < level.stiffEdge;
        rates_.insert(rates_.end(), nodes_.dims, stiff ? STIFF_RATE : 1);
    }
}

Transform ParametricMotion::fitted(const Values& values) const {
    const int dims = covered_.dims;
    if (isSpline()) {
        const Image coefficients(nodes_, PixelType::Float64, dims);
        std::copy(values.begin(), values.end(), coefficients.mat(Access::Overwrite).ptr<double>());
        return Transform::bspline(coefficients, options_.splineOrder);
    }
    if (kernelSpline_) {
        std::vector<Vec3d> targets = landmarks_;
        for (size_t k = 0; k < values.size(); ++k)
            targets[k / dims].val[k % dims] += values[k];
        return kernelSpline_->through(targets);
    }
    const auto [matrix, start] = matrixOf(options_.model, dims, values.data());
    Vec3d translation;
    std::copy_n(values.begin() + start, dims, translation.val);
    return Transform::affine(dims, matrix, translation, options_.center);
}

std::vector<Vec3d> ParametricMotion::inputsAt(const Geometry& grid, const std::vector<Vec3f>& indices) const {
    const Transform toWorld = Transform::affine(grid.dims, grid.indexToWorld());
    return (options_.addToInitial ? toWorld : Transform::compose({toWorld, options_.initial}))
        .mapPoints({indices.begin(), indices.end()});
}

std::vector<Vec3d> ParametricMotion::velocities(const std::vector<Vec3d>& inputs, const Values& direction) const {
    const double step = 1e-6 / std::max(norm(direction, NORM_INF), 1e-300);
    Values moved;
    scaleAdd(direction, step, parameters, moved);
    std::vector<Vec3d> change = fitted(moved).mapPoints(inputs);
    const std::vector<Vec3d> before = fitted(parameters).mapPoints(inputs);
    for (size_t k = 0; k < change.size(); ++k)
        change[k] = (change[k] - before[k]) / step;
    return change;
}

Mat1d ParametricMotion::jacobians(const std::vector<Vec3d>& inputs) const {
    if (kernelSpline_)
        return Mat(kernelSpline_->basisAt(inputs) * response_);
    Mat1d jacobians(3 * static_cast<int>(inputs.size()), static_cast<int>(parameters.size()));
    for (int k = 0; k < jacobians.cols; ++k) {
        Values direction(parameters.size());
        direction[k] = rates_[k];
        const std::vector<Vec3d> column = velocities(inputs, direction);
        Mat(column).reshape(1, jacobians.rows).copyTo(jacobians.col(k));
    }
    return jacobians;
}

} // namespace cv::oclreg::detail
