#include "translation.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

namespace {

enum class PyramidKind { Smoothing, Recursive, Shrinking, Generic };

PyramidKind pyramidNamed(const std::string& side, const std::string& name) {
    const Words names{side + "SmoothingImagePyramid", side + "RecursiveImagePyramid", side + "ShrinkingImagePyramid",
                      side + "GenericImagePyramid", "OpenCL" + side + "GenericImagePyramid"};
    Choices<PyramidKind> choices;
    for (const std::string& each : names)
        choices.emplace_back(each.c_str(), std::min(static_cast<PyramidKind>(choices.size()), PyramidKind::Generic));
    return chooseByName(side + "ImagePyramid", name, choices);
}

class PyramidReader {
public:
    PyramidReader(const ComponentKeys& keys, const std::string& side, const Geometry& grid, size_t levels,
                  ElastixLog& log)
        : keys_(keys), grid_(grid), levels_(levels), log_(log), kind_(pyramidNamed(side, keys.name)) {
        Words names{"ImagePyramidSchedule", keys.kind + "Schedule", keys.labelled("Schedule")};
        if (kind_ == PyramidKind::Generic)
            names.insert(names.end(), {"ImagePyramidRescaleSchedule", keys.kind + "RescaleSchedule"});
        for (const Vec3d& given : schedule(names)) {
            if (norm(given, NORM_INF) > INT_MAX)
                fail("the factors of a pyramid are whole numbers of up to 31 bits");
            const Vec3i whole(cvFloor(given[0]), cvFloor(given[1]), cvFloor(given[2]));
            if (Vec3d(whole) != given)
                log.warn(keys.file.path() + ": the factors of a pyramid are whole numbers, so fractions are dropped");
            factors.push_back(whole);
        }
        for (size_t level = factors.size(); level < levels; ++level)
            factors.push_back(Vec3i::all(1 << (levels - 1 - level)));
        for (size_t level = 0; level < levels; ++level)
            for (int axis = 0; axis < 3; ++axis) {
                int& factor = factors[level][axis];
                if (factor < 0)
                    fail("a pyramid's factors are from 0 to 2^31");
                if (kind_ != PyramidKind::Smoothing)
                    factor =
                        axis < grid.dims ? std::clamp(factor, 1, level == 0 ? INT_MAX : factors[level - 1][axis]) : 1;
            }
    }

    std::vector<ImageReduction> reductions() const {
        std::vector<ImageReduction> all(levels_);
        const bool generic = kind_ == PyramidKind::Generic,
                   cascade = kind_ == PyramidKind::Recursive && factorsDivide();
        const std::vector<Vec3d> sigmas =
            generic ? schedule({"ImagePyramidSmoothingSchedule", keys_.kind + "SmoothingSchedule"})
                    : std::vector<Vec3d>();
        for (size_t level = 0; level < levels_; ++level) {
            ImageReduction& how = all[level];
            const bool last = level + 1 == levels_;
            how.discreteKernel = kind_ == PyramidKind::Recursive;
            how.interpolate = generic && !keys_.get("ImagePyramidUseShrinkImageFilter", false);
            how.fromNextLevel = cascade && !last;
            for (int axis = 0; axis < grid_.dims; ++axis) {
                const int factor = factors[level][axis] / (how.fromNextLevel ? factors[level + 1][axis] : 1);
                const bool sharp = kind_ == PyramidKind::Shrinking || (factor == 1 && (cascade || (generic && last)));
                how.factors[axis] = kind_ == PyramidKind::Smoothing ? 1 : factor;
                how.sigma[axis] = !sigmas.empty() ? sigmas[level][axis] / grid_.spacing[axis]
                                  : sharp         ? 0
                                                  : factor / 2.0;
            }
        }
        return all;
    }

    std::vector<Vec3i> factors;

private:
    /// A value for each level and axis, from the last of `names` that has it. It is empty if any is missing.
    std::vector<Vec3d> schedule(const Words& names) const {
        const size_t dims = grid_.dims;
        std::vector<Vec3d> values(levels_);
        size_t longest = 0;
        for (const std::string& name : names) {
            longest = std::max(longest, keys_.file.words(name).size());
            for (size_t k = 0; k < std::min(levels_ * dims, keys_.file.words(name).size()); ++k)
                values[k / dims].val[k % dims] = keys_.file.get(name, 0.0, k);
        }
        if (longest != 0 && longest != levels_ * dims)
            log_.warn(format("%s: %s has %zu values for %zu levels of %zu axes, so %s", keys_.file.path().c_str(),
                             names[0].c_str(), longest, levels_, dims,
                             longest < levels_ * dims ? "the default is used" : "the last are left out"));
        values.resize(longest < levels_ * dims ? 0 : levels_);
        return values;
    }

    bool factorsDivide() const {
        for (size_t k = 0; k + 3 < 3 * levels_; ++k)
            if (factors[k / 3].val[k % 3] % factors[k / 3 + 1].val[k % 3] != 0)
                return false;
        return true;
    }

    const ComponentKeys& keys_;
    Geometry grid_;
    size_t levels_;
    ElastixLog& log_;
    PyramidKind kind_;
};

} // namespace

std::vector<PyramidInput> translatePyramids(const ParameterFile& file, const std::string& side,
                                            const ElastixInputs& inputs, size_t levels, ElastixLog& log) {
    const std::string key = side + "ImagePyramid", erodeKey = "Erode" + side + "Mask";
    // With several images or masks, each mask belongs to one metric, and any further metric has none.
    const size_t masks = inputs.masks.size();
    const bool shared = masks == 1 && (inputs.images.size() == 1 ||
                                       (side == "Fixed" && file.word("ImageSampler") == "MultiInputRandomCoordinate"));
    const size_t unmasked = masks == 0 || shared ? 0 : file.words("Metric").size();
    std::vector<PyramidInput> pyramids(std::max({inputs.images.size(), masks, file.words(key).size(), unmasked}));
    for (size_t k = 0; k < pyramids.size(); ++k) {
        PyramidInput& pyramid = pyramids[k];
        const size_t mask = shared ? 0 : k;
        pyramid.image = inputs.images[k < inputs.images.size() ? k : 0];
        pyramid.mask = mask < masks ? inputs.masks[mask] : Image();
        const ComponentKeys keys(file, key, k, 0, side + "SmoothingImagePyramid");
        const PyramidReader reader(keys, side, pyramid.image.geometry(), levels, log);
        pyramid.levels = reader.reductions();
        for (size_t level = 0; level < levels; ++level)
            if (file.get(erodeKey + std::to_string(mask), file.get(erodeKey, file.get("ErodeMask", true, level), level),
                         level))
                pyramid.levels[level].erosion =
                    Vec3d(reader.factors[level]) * (side == "Fixed" ? 1 : 2) + Vec3d::all(1);
    }
    return pyramids;
}

} // namespace cv::oclreg::detail
