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
    return impl.kind == Transform::Kind::BSpline ? 15 : 5;
}

} // namespace

KernelChain::KernelChain(const Engine& engine, const ChainPlan& plan) : engine_(engine) {
    std::vector<std::pair<Image, int>> placed;
    size_t blocks = 0;
    const std::vector<Step> others = fillChain(plan, chain_, [&](const Transform& owner) {
        const Image& vectors = owner.impl().floatVectors();
        placed.emplace_back(vectors, static_cast<int>(blocks));
        blocks += divUp(vectors.geometry().total() * vectors.channels(), VECTOR_BLOCK);
        return placed.back().second;
    });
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

Workload workloadOf(const Transform& transform, double voxels, double nanoseconds) {
    Workload work;
    work.coreSeconds = voxels * (nanoseconds + survey(transform, work.data)) * 1e-9;
    return work;
}

} // namespace cv::oclreg::detail
