#include "compute/lines.hpp"

#include "compute/lines.cl.hpp"

#include <algorithm>
#include <cmath>

namespace cv::oclreg::detail {
namespace {

#include "compute/lines_abi.h"

constexpr int CROWDED_STRIDE = 1 << 16;
constexpr int NVIDIA_GROUP_REGISTERS = 1 << 16;

/// A second-order section: a complex mode with its conjugate, or up to two real ones.
struct Section {
    std::complex<double> p, q;
    double response[2] = {}; ///< At the distances 1 and 2.
};

std::vector<Section> sectionsOf(const std::vector<Mode>& modes) {
    CV_Assert(!modes.empty() && modes.size() <= 2);
    std::vector<Section> sections;
    for (const Mode& mode : modes) {
        const bool real = mode.pole.imag() == 0;
        if (real && !sections.empty() && sections.back().q == 0.0)
            sections.back().q = mode.pole;
        else
            sections.push_back({mode.pole, real ? 0.0 : std::conj(mode.pole)});
        sections.back().response[0] += (mode.amplitude * mode.pole).real();
        sections.back().response[1] += (mode.amplitude * mode.pole * mode.pole).real();
    }
    return sections;
}

Recurrence recurrenceOf(const LineFilter& filter, const std::vector<Section>& sections, int segment) {
    Recurrence recurrence{};
    recurrence.centre = static_cast<float>(filter.centre);
    recurrence.parity = filter.odd ? -1 : 1;
    for (size_t k = 0; k < sections.size(); ++k) {
        const Section& section = sections[k];
        const double inertia = recurrence.inertia[k] = static_cast<float>((section.p * section.q).real());
        const double stiffness = recurrence.stiffness[k] =
            static_cast<float>(((1.0 - section.p) * (1.0 - section.q)).real());
        // An impulse leaves the level and slope (1, 1), and a step later (1, 0) + (p + q - 1) (1, 1).
        const double level = section.response[1] - (section.p + section.q - 1.0).real() * section.response[0];
        recurrence.output[k][0] = static_cast<float>(level);
        recurrence.output[k][1] = static_cast<float>(section.response[0] - level);
        Matx22d leap = Matx22d::eye();
        for (int step = 0; step < segment; ++step)
            leap = Matx22d(1 - stiffness, inertia, -stiffness, inertia) * leap;
        std::copy_n(Matx22f(leap).val, 4, recurrence.leap[k]);
    }
    return recurrence;
}

/// How the lines are dealt out. The headers lines.h and lines.hpp of the two back ends explain the terms.
struct Plan {
    Lines lines;
    bool staged = false;
    int tasks = 0;
    int items = 1;   ///< In a work group.
    int segment = 0; ///< The values of a work item.
    int registers = 0;
    int padding = 0; ///< Before the start of a line.
};

/// The number of values after which one is forgotten.
double memoryOf(const LineFilter& filter) {
    double slowest = 0;
    for (const Mode& mode : filter.modes)
        slowest = std::max(slowest, std::abs(mode.pole));
    return std::log(1e-8) / std::log(slowest);
}

Plan planForCpu(const Lines& lines, const LineFilter& filter) {
    constexpr int widestVector = 16;
    constexpr double longestChunk = 1024;
    Plan plan{lines, lines.stride < widestVector};
    // Short chunks stay in cache, but each also reads as far past its end as the filter remembers.
    const double memory = std::max(std::ceil(memoryOf(filter)), 1.0);
    const double chunk = std::clamp(4 * memory, plan.staged ? 512.0 : 128.0, longestChunk);
    plan.lines.chunks = divUp(lines.length, static_cast<int>(chunk));
    plan.lines.reach = 2 * memory <= chunk ? static_cast<int>(memory) : 0;
    plan.lines.bundle = plan.staged ? widestVector : 64;
    const int rows = lines.count / lines.stride;
    plan.tasks = plan.staged ? divUp(rows, plan.lines.bundle) : rows * divUp(lines.stride, plan.lines.bundle);
    return plan;
}

Plan planForOpenCL(const Lines& lines, const LineFilter& filter, const ocl::Device& device) {
    Plan plan{lines, lines.stride == 1};
    // An odd segment spreads the items of a staged group over all banks of local memory.
    plan.segment = plan.staged ? 33 : 32;
    plan.items = plan.staged ? 128 : 256;
    // Otherwise neighbouring lines fill whole sectors of 32 bytes.
    const int sector = plan.staged ? 1 : 8;
    int fewestLines = plan.staged ? 1 : std::min(16, lines.count);
    const int segments = divUp(lines.length, plan.segment);
    // Places a large power of two apart crowd into few memory channels, and then whole cache lines are faster. That may
    // take a larger group, which is safe only where its registers can be limited.
    const int needed = segments * fewestLines;
    if (lines.stride % CROWDED_STRIDE == 0 && needed <= plan.items && 2 * needed > plan.items && device.isNVidia()) {
        plan.items *= 2;
        fewestLines *= 2;
        plan.registers = NVIDIA_GROUP_REGISTERS / plan.items;
    }
    plan.lines.chunks = divUp(segments, plan.items / fewestLines);
    plan.lines.segments = divUp(segments, plan.lines.chunks);
    const int room = plan.items / plan.lines.segments;
    plan.lines.bundle = room > sector ? room / sector * sector : room;
    plan.tasks = divUp(lines.count, plan.lines.bundle);
    plan.padding = static_cast<int>(int64{plan.lines.chunks} * plan.lines.segments * plan.segment - lines.length);

    plan.lines.reach = std::max(cvCeil(std::min<double>(memoryOf(filter) / plan.segment, plan.lines.segments)), 1);
    return plan;
}

Lines linesOf(const Image& image, int axis) {
    const Geometry& geometry = image.geometry();
    const size_t count = geometry.total() / geometry.size[axis] * image.channels() * image.frames();
    constexpr size_t most = size_t{1} << 30;
    if (count > most || static_cast<size_t>(geometry.size[axis]) > most)
        CV_Error_(Error::StsOutOfRange, ("cannot filter %zu lines of %d voxels: the limit for each is %zu", count,
                                         geometry.size[axis], most));
    Lines lines{
        geometry.size[axis], image.channels(), static_cast<int>(count), 1, 1, 1, 1, bytesPerValue(image.pixelType())};
    for (int inner = 0; inner < axis; ++inner)
        lines.stride *= geometry.size[inner];
    return lines;
}

} // namespace

void filterLines(const Engine& engine, const Image& src, const Image& dst, int axis, const LineFilter& filter) {
    const Lines lines = linesOf(src, axis);
    const Plan plan =
        engine.onOpenCL() ? planForOpenCL(lines, filter, engine.context().getDevice()) : planForCpu(lines, filter);
    const std::vector<Section> sections = sectionsOf(filter.modes);
    const int mirror = plan.padding + MIRROR_RUN_UP < lines.length ? EXTEND_MIRROR : EXTEND_MIRROR_AGAIN;
    const bool chunked = plan.lines.chunks > 1 && engine.onOpenCL();
    const Buffer carries = chunked ? engine.allocate(size_t{4} * lines.count * plan.lines.chunks) : Buffer();
    const Buffer input = engine.input(src);
    engine.run(Schedule::Tasks, {programs::lines, "filterLines", 2, plan.registers}, {{plan.tasks, plan.items, 1}, 1},
               input, engine.output(dst), carries, plan.lines, recurrenceOf(filter, sections, plan.segment),
               typeVariant("type", src.pixelType()), Variant{"sections", static_cast<int>(sections.size())},
               Variant{"extension", filter.mirror ? mirror : EXTEND_EDGE}, Variant{"segment", plan.segment},
               Variant{"items", plan.items}, Variant{"staged", plan.staged}, Variant{"chunked", chunked});
}

} // namespace cv::oclreg::detail
