// From a parameter file to the options of registerParametric().
#pragma once

#include "log.hpp"
#include "opencv2/oclreg/parametric.hpp"
#include "parameter_file.hpp"

namespace cv::oclreg::detail {

/// The keys of one component at one level. A key with the component's label, as in `Metric1Weight`, comes first.
struct ComponentKeys {
    /// The component that `key` lists for metric `metric`: its own, or else the first.
    ComponentKeys(const ParameterFile& file, const std::string& key, size_t metric, size_t level,
                  const std::string& usual = {})
        : file(file), kind(key), number(metric < file.words(key).size() ? metric : 0), level(level),
          name(usual.empty() && !file.has(key) ? file.required(key) : file.word(key, usual, number)) {}

    std::string labelled(const std::string& key) const {
        const std::string own = kind + std::to_string(number) + key;
        return file.has(own) ? own : key;
    }
    template <class T>
    T get(const std::string& key, const T& fallback) const {
        return file.get(labelled(key), fallback, level);
    }

    const ParameterFile& file;
    std::string kind;
    size_t number, level;
    std::string name;
};

/// The images of one side, each shared or one for each metric.
struct ElastixInputs {
    std::vector<Image> images, masks;
};

struct ElastixStage {
    std::vector<PyramidInput> fixed, moving;
    ParametricOptions options; ///< Without the initial transform, or a start.
};

/// Throws if the file names a component that is not supported.
void refuseMissingComponents(const ParameterFile& file);

/// Reads no pixel, and throws on all that is not supported.
ElastixStage translateStage(const ParameterFile& file, const ElastixInputs& fixed, const ElastixInputs& moving,
                            ElastixLog& log);

/// Sets the centre and the first translation of a linear stage, once its initial transform is known.
void chooseStart(const ParameterFile& file, ElastixStage& stage);

/// `side` is Fixed or Moving.
std::vector<PyramidInput> translatePyramids(const ParameterFile& file, const std::string& side,
                                            const ElastixInputs& inputs, size_t levels, ElastixLog& log);

/// The part of refuseMissingComponents() about the registration, metrics, interpolators and samplers.
void refuseMissingTerms(const ParameterFile& file, MotionModel model);

/// A single metric has no weight, unless the registration is the one for several.
std::vector<CostTerm> translateTerms(const ParameterFile& file, size_t level, const ElastixStage& stage, bool relative);

/// `spacing` is the default for the longest step.
StepRule translateOptimizer(const ParameterFile& file, size_t level, double spacing);

} // namespace cv::oclreg::detail
