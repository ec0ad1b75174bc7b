#include "opencv2/oclreg_io/images.hpp"
#include "point_file.hpp"
#include "stage_files.hpp"
#include "vocabulary.hpp"

#include <algorithm>
#include <future>

namespace cv::oclreg {

namespace detail {

namespace {

/// A file may be named for several metrics, but is read once.
class ImageReads {
public:
    void start(const std::vector<String>& paths) {
        for (const String& path : paths)
            if (reads_.count(path) == 0)
                reads_[path] = std::async(std::launch::async, [path] { return readImage(path); });
    }

    ElastixInputs prepared(const ParameterFile& file, const std::string& side, const std::vector<String>& images,
                           const std::vector<String>& masks) const {
        const ResultRecipe recipe(file);
        const auto prepare = [&](const std::vector<String>& paths) {
            std::vector<Image> all;
            for (const String& path : paths) {
                namingFile(path, [&] { checkDimension(file, side + "ImageDimension", at(path)); });
                all.push_back(recipe.prepare(at(path)));
            }
            return all;
        };
        return {prepare(images), prepare(masks)};
    }

    const Image& at(const String& path) const { return reads_.at(path).get(); }
    void wait() const {
        for (const auto& read : reads_)
            read.second.get();
    }

private:
    std::map<String, std::shared_future<Image>> reads_;
};

/// Refuses a missing component or feature, before any image is read.
ParameterFile readParameters(const std::string& path, ElastixLog& log) {
    return namingFile(path, [&] {
        ParameterFile file(path);
        refuseMissingComponents(file);
        refuseMissingFeatures(file);
        statedDimension(file);
        static_cast<void>(ResultRecipe(file));
        warnOfKeys(file, log);
        return file;
    });
}

void addLandmarks(const ElastixJob& job, ElastixStage& stage) {
    ParametricOptions& options = stage.options;
    const std::vector<CostTerm>& terms = options.levels[0].terms;
    const bool measured = std::any_of(
        terms.begin(), terms.end(), [](const CostTerm& term) { return term.kind == CostTerm::Kind::LandmarkDistance; });
    if (measured && (job.fixedPoints.empty() || job.movingPoints.empty()))
        fail("CorrespondingPointsEuclideanDistanceMetric needs the points -fp and -mp");
    if (!measured && options.model != MotionModel::KernelSpline)
        return;
    if (job.fixedPoints.empty())
        fail("SplineKernelTransform needs its landmarks as -fp");
    options.fixedLandmarks = ElastixPoints(job.fixedPoints, stage.fixed[0].image.geometry()).points();
    if (!job.movingPoints.empty())
        options.movingLandmarks = ElastixPoints(job.movingPoints, stage.moving[0].image.geometry()).points();
}

Transform elastix(const ElastixJob& job, ElastixLog& log) {
    std::vector<ParameterFile> files;
    files.reserve(job.parameterFiles.size());
    for (const String& path : job.parameterFiles)
        files.push_back(readParameters(path, log));
    ImageReads reads;
    for (const auto& paths : {job.fixed, job.moving, job.fixedMasks, job.movingMasks})
        reads.start(paths);
    Transform transform = job.initial.empty() ? Transform() : TransformFile(job.initial, &log).transform;
    reads.wait();

    std::vector<std::pair<ElastixStage, StageFiles>> stages;
    for (const ParameterFile& file : files)
        namingFile(file.path(), [&] {
            ElastixStage stage = translateStage(file, reads.prepared(file, "Fixed", job.fixed, job.fixedMasks),
                                                reads.prepared(file, "Moving", job.moving, job.movingMasks), log);
            addLandmarks(job, stage);
            checkParametric(stage.fixed, stage.moving, stage.options);
            stages.emplace_back(stage, StageFiles(file, stages.size(), reads.at(job.fixed[0]).geometry(), log));
        });

    std::string chain = job.initial;
    for (size_t k = 0; k < stages.size(); ++k)
        namingFile(files[k].path(), [&] {
            ElastixStage& stage = stages[k].first;
            stage.options.initial = transform;
            stage.options.interruptCheck = job.interruptCheck;
            chooseStart(files[k], stage);
            transform = stages[k].second.run(stage, chain);
        });
    return transform;
}

} // namespace

} // namespace detail

Transform runElastix(const ElastixJob& job) {
    if (job.fixed.empty() || job.moving.empty() || job.parameterFiles.empty())
        detail::fail("elastix needs a fixed image, a moving image and a parameter file");
    detail::ElastixLog log(job, {job.initial, job.fixedPoints, job.movingPoints});
    for (const auto& paths : {job.fixed, job.moving, job.fixedMasks, job.movingMasks, job.parameterFiles})
        log.protect(paths);
    Transform transform;
    log.record("elastix.log", [&] { transform = detail::elastix(job, log); });
    return transform;
}

} // namespace cv::oclreg
