// One resampling, which can compute any box of its result from the box of the source that this reads.
#pragma once

#include "compute/budget.hpp"
#include "opencv2/oclreg/resample.hpp"
#include "resample/box.hpp"
#include "transform/kernel_chain.hpp"

namespace cv::oclreg::detail {

/// Positions are computed in the indices of the whole images, so the boxes do not change them. Boxes of the source
/// count from the start of the margin that continues a wrapped image.
class ResamplingJob {
public:
    /// If there is a reader, run() takes the pixels of `src` from that.
    ResamplingJob(const Engine& engine, const Image& src, const Transform& transform, const Geometry& grid,
                  const ResampleOptions& options, BoxReader read = {});

    Box wholeResult() const { return {{}, grid_.size}; }
    Box wholeSource() const { return whole_; }
    /// How many voxels around a point have a say in its value.
    int reach() const;
    /// The box of the source that `tile` reads. It maps every voxel, so it holds for any transform.
    Box regionFor(const Box& tile) const;
    Footprint footprint(const Box& tile, const Box& region, int frames) const;

    /// Computes `dst`, which is `tile` of the result.
    void run(const Box& tile, const Box& region, const Range& frames, const Image& dst) const;
    void runWhole(const Image& dst) const;

private:
    int splineOrder() const;
    bool copies() const;
    bool onlyRescales() const;
    void launch(Image pixels, const Box& region, const Box& tile, const Image& dst) const;
    /// The part of a leading field that a tile reads, if the tile is not the whole. Its values are not set.
    FieldPart fieldPartFor(const Box& tile) const;
    const KernelChain& chainFor(const Box& tile) const;

    Engine engine_;
    Image src_;
    BoxReader read_;
    Geometry grid_;
    PixelType resultType_;
    double outsideValue_;
    ChainPlan plan_;
    int method_;
    int edge_;
    int margin_ = 0;
    Box whole_;
    mutable std::optional<KernelChain> chain_; ///< The last that chainFor() made.
    mutable Box chainTile_;
};

} // namespace cv::oclreg::detail
