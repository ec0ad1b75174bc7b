#include "transform/kernel_chain.hpp"

#include "transform/pack.cl.hpp"

namespace cv::oclreg::detail {
namespace {

/// Lists the vectors of a transform, and returns roughly how many nanoseconds it takes a core to map a point.
double survey(const Transform& transform, std::vector<Image>& data) {
    const Transform::Impl& impl = transform.impl();
    double nanoseconds = 0;
    for (const Transform& part : impl.parts)
        nanoseconds += survey(part, data);
    if (impl.vectors.empty())
        return nanoseconds;
    data.push_back(impl.vectors);
    if (impl.kind == Transform::Kind::ThinPlate)
        return 0.3 * static_cast<double>(impl.fixedLandmarks.size());
    return (impl.kind == Transform::Kind::BSpline ? 8 : 5) * (transform.dims() == 2 ? 0.6 : 1);
}

} // namespace

KernelChain::KernelChain(const Engine& engine, const ChainPlan& plan, const FieldPart& part) : engine_(engine) {
    std::vector<std::pair<Image, int>> placed;
    size_t blocks = 0;
    const std::vector<Step> others = fillChain(plan, chain_, [&](const Transform& owner) {
        const Image& vectors = placed.empty() && !part.vectors.empty() ? part.vectors : owner.impl().floatVectors();
        placed.emplace_back(vectors, static_cast<int>(blocks));
        blocks += divUp(vectors.geometry().total() * vectors.channels(), VECTOR_BLOCK);
        return placed.back().second;
    });
    if (!part.vectors.empty()) {
        chain_.first.grid = gridOf(part.vectors.geometry());
        for (int axis = 0; axis < 3; ++axis)
            chain_.first.corner[axis] = static_cast<float>(part.corner[axis]);
    }
    for (const Step& step : others)
        otherOperations_ |= 1 << step.operation;
    if (!others.empty())
        steps_ = engine.upload(others);

    if (placed.size() == 1) {
        vectors_ = engine.input(placed[0].first);
    } else if (!placed.empty()) {
        vectors_ = engine.allocate(blocks * VECTOR_BLOCK);
        for (const auto& [vectors, place] : placed) {
            const Buffer source = engine.input(vectors);
            Grid values = gridOf(vectors.geometry());
            values.size[0] *= vectors.channels();
            engine.map({programs::pack, "packVectors", 3}, values, source, vectors_, place);
        }
    }
}

Footprint KernelChain::footprint(const ChainPlan& plan, const FieldPart& part) {
    Footprint sum;
    int count = 0;
    for (const PlannedStep& step : plan.steps)
        if (const Image& whole = step.owner.impl().vectors; !whole.empty()) {
            const Image& vectors = count == 0 && !part.vectors.empty() ? part.vectors : whole;
            sum.add(static_cast<double>(vectors.geometry().total()) * vectors.channels(), sizeof(float));
            ++count;
        }
    // Several are packed into one more buffer.
    if (count > 1)
        sum = {2 * sum.bytes, sum.bytes, sum.frameValues};
    sum.add(static_cast<double>(plan.steps.size()), sizeof(Step));
    return sum;
}

Workload workloadOf(const Transform& transform, double voxels, double nanoseconds) {
    Workload work;
    work.coreSeconds = voxels * (nanoseconds + survey(transform, work.data)) * 1e-9;
    return work;
}

} // namespace cv::oclreg::detail
