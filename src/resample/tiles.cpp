#include "resample/tiles.hpp"

#include <cmath>

namespace cv::oclreg::detail {
namespace {

// With less room than for a tile of this side, the tiles would take forever.
constexpr int LEAST_TILE_SIDE = 16;
// On the CPU, tiles are copies beside the whole images, so they are kept small.
constexpr double MOST_CPU_TILE_VOXELS = 1 << 26;

Box clipped(Box box, int side) {
    for (int& size : box.size.val)
        size = std::min(size, side);
    return box;
}

/// Halves of about cubic shape read the least of a turned source, but long rows are copied faster.
std::pair<Box, Box> halvesOf(const Box& box) {
    int axis = 0;
    for (int other = 1; other < 3; ++other)
        if (box.size[other] > 1 && std::ldexp(box.size[other], other) >= std::ldexp(box.size[axis], axis))
            axis = other;
    Box first = box, second = box;
    first.size[axis] /= 2;
    second.first[axis] += first.size[axis];
    second.size[axis] -= first.size[axis];
    return {first, second};
}

} // namespace

void runInTiles(const Engine& engine, const ResamplingJob& job, const Box& box, const Footprint& budget,
                const Image& dst) {
    const Box leastRegion = clipped(job.wholeSource(), LEAST_TILE_SIDE + 2 * job.reach());
    requireBudget("resampling", job.footprint(clipped(box, LEAST_TILE_SIDE), leastRegion, 1), budget);
    for (std::vector<Box> pending = {box}; !pending.empty();) {
        const Box tile = pending.back();
        pending.pop_back();
        const bool mayFit = job.footprint(tile, leastRegion, 1).within(budget) &&
                            (engine.onOpenCL() || tile.total() <= MOST_CPU_TILE_VOXELS);
        const Box region = mayFit ? job.regionFor(tile) : Box();
        if (tile.total() > 1 && !(mayFit && job.footprint(tile, region, 1).within(budget))) {
            const auto [first, second] = halvesOf(tile);
            pending.insert(pending.end(), {second, first});
            continue;
        }
        int atOnce = dst.frames();
        while (atOnce > 1 && !job.footprint(tile, region, atOnce).within(budget))
            atOnce /= 2;
        for (Range frames(0, 0); frames.end < dst.frames();) {
            frames = Range(frames.end, frames.end + std::min(atOnce, dst.frames() - frames.end));
            const Image part = imageOfBox(dst.geometry().dims, tile, dst.pixelType(), dst.channels(), frames.size());
            job.run(tile, region, frames, part);
            pasteOnHost(part, dst, {tile.first - box.first, tile.size}, frames);
        }
    }
}

} // namespace cv::oclreg::detail
