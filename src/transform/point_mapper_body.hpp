// The kernels' bodies with one double for a lane. Define DIM, and include this in a file of its own.
#pragma once

#include "transform/point_mapper.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#define INLINE [[maybe_unused]] inline
#define OUTLINED INLINE
#define GLOBAL
#define FOR_EACH_AXIS(axis) UNROLLED_FOR(axis, DIM)
#define UNROLLED_FOR(k, count) for (int k = 0; k < (count); ++k) // NOLINT(bugprone-macro-parentheses)
#define ROLLED_FOR UNROLLED_FOR
#define HOST_VECTORS

namespace cv::oclreg::detail {
namespace {
namespace precise {

using Scalar = double;
using Real = double;
using Index = int;
using Mask = int;
using std::fabs, std::floor, std::fmax, std::fmin, std::log, std::max, std::min, std::sqrt;
using splat = double;
using toReal = double;
using splatIndex = int;
using toIndex = int;
using anyLane = bool;

INLINE uint64_t asBits(double x) {
    uint64_t bits = 0;
    std::memcpy(&bits, &x, sizeof bits);
    return bits;
}

/// Each step reads a matrix of its own, of floats or doubles.
using Vectors = const Mat*;

INLINE Vectors vectorsAt(Vectors all, int place) {
    return all + place;
}

INLINE double valueAt(Vectors vectors, int index) {
    return vectors->depth() == CV_64F ? vectors->ptr<double>()[index] : vectors->ptr<float>()[index];
}

INLINE void gatherRun(Vectors vectors, int first, int count, double* values) {
    for (int k = 0; k < count; ++k)
        values[k] = valueAt(vectors, first + k);
}

#include "transform/inverse.h"

class Mapper final : public PointMapper {
public:
    explicit Mapper(const ChainPlan& plan) {
        steps_ = fillChain(plan, chain_, [&](const Transform& owner) {
            vectors_.push_back(owner.impl().vectors.mat());
            CV_CheckLE(vectors_.back().total() * vectors_.back().channels(), size_t{INT_MAX}, "too many vectors");
            return static_cast<int>(vectors_.size()) - 1;
        });
    }

    Vec3d map(const Vec3d& point) const override {
        Vec3d mapped = point;
        std::copy_n(traceOf(point, 0).point, DIM, mapped.val);
        return mapped;
    }

    Matx33d jacobian(const Vec3d& point) const override {
        const Trace trace = traceOf(point, WITH_JACOBIAN);
        Matx33d matrix = Matx33d::eye();
        FOR_EACH_AXIS(row)
            FOR_EACH_AXIS(column)
                matrix(row, column) = trace.jacobian[column][row];
        return matrix;
    }

    double findSource(const Vec3d& target, const Vec3d& within, const Vec3d& beyond, double tolerance,
                      Vec3d& point) const override {
        const Route way = route();
        double guesses[2][DIM];
        std::copy_n(within.val, DIM, guesses[0]);
        std::copy_n(beyond.val, DIM, guesses[1]);
        point = target;
        Vec3d miss;
        precise::findSource(&way, target.val, guesses, tolerance, point.val, miss.val);
        return norm(miss);
    }

private:
    Route route() const { return {&chain_, steps_.data(), vectors_.data(), chain_.first.operation, -1}; }

    Trace traceOf(const Vec3d& point, int flags) const {
        const Route way = route();
        Trace trace{};
        follow(&way, point.val, flags, &trace);
        return trace;
    }

    Chain chain_{};
    std::vector<Step> steps_;
    std::vector<Mat> vectors_;
};

} // namespace precise
} // namespace

template <>
std::unique_ptr<PointMapper> makePointMapper<DIM>(const ChainPlan& plan) {
    return std::make_unique<precise::Mapper>(plan);
}

} // namespace cv::oclreg::detail
