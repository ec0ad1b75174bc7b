#include "stage_files.hpp"

#include "../file/output.hpp"
#include "../file/text.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "vocabulary.hpp"

#include <iomanip>
#include <sstream>

namespace cv::oclreg::detail {

namespace {

std::ostringstream withSixDecimals() {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::fixed << std::setprecision(6);
    return text;
}

/// Iterations are not timed one by one, so each gets their mean.
std::string iterationTable(const LevelRecord& level, size_t terms, bool timed) {
    std::ostringstream table = withSixDecimals();
    table << "1:ItNr\t2:Metric\t";
    for (size_t term = 0; term < terms; ++term)
        table << "2:Metric" << term << '\t';
    table << (timed ? "3a:Time\t3b:StepSize" : "3:StepSize") << "\t4:||Gradient||\tTime[ms]\n";
    size_t number = 0;
    for (const IterationRecord& row : level.iterations) {
        table << number++ << '\t' << row.cost << '\t';
        for (size_t term = 0; term < terms; ++term)
            table << row.terms[term] << '\t';
        if (timed)
            table << row.time << '\t';
        table << row.step << '\t' << row.gradientNorm << '\t'
              << 1000 * level.seconds / static_cast<double>(level.iterations.size()) << '\n';
    }
    return table.str();
}

std::string levelSummary(const LevelRecord& level, size_t number, bool withGain) {
    std::ostringstream text = withSixDecimals();
    text << "Resolution " << number << ": " << level.iterations.size() << " iterations in " << level.seconds << " s";
    if (withGain)
        text << "\n( SP_a " << level.gain.scale << " )\n( SP_A " << level.gain.delay << " )\n( SP_alpha "
             << level.gain.decay << " )\n( SigmoidMax " << level.gain.sigmoidHigh << " )\n( SigmoidMin "
             << level.gain.sigmoidLow << " )\n( SigmoidScale " << std::scientific << level.gain.sigmoidWidth << " )";
    return text.str();
}

} // namespace

StageFiles::StageFiles(const ParameterFile& file, size_t number, const Geometry& grid, ElastixLog& log)
    : file_(file), number_(std::to_string(number)), grid_(grid), log_(log), recipe_(file),
      toml_(chooseByName<bool>("OutputTransformParameterFileFormat",
                               file.word("OutputTransformParameterFileFormat", "txt"),
                               {{"txt", false}, {"TOML", true}, {"toml", true}})) {
    recipe_.checkExtension(log);
    ParameterWriter(toml_).addWord("InitialTransformParametersFileName", transformPath(""));
    if (file.get("WriteResultImage", true))
        checkFormat(imagePath("result", ""), Image(grid, recipe_.pixelType()));
}

std::string StageFiles::transformPath(const std::string& infix) const {
    return log_.pathFor("TransformParameters." + number_ + infix + (toml_ ? ".toml" : ".txt"));
}

std::string StageFiles::imagePath(const std::string& stem, const std::string& infix) const {
    return log_.pathFor(stem + "." + number_ + infix + "." + recipe_.extension);
}

void StageFiles::save(const ParametricResult& result, const std::string& infix, bool transform, bool image) const {
    if (transform) {
        TransformLink link;
        link.name = file_.word("Transform");
        link.parameters = result.parameters;
        link.spline = result.fitted;
        link.centre = stage_.options.center;
        link.zyx = stage_.options.model == MotionModel::EulerZyx;
        link.initialPath = initialPath_;
        link.adds = stage_.options.addToInitial;
        writeFile(transformPath(infix), formatTransformFile(link, grid_, recipe_, toml_));
    }
    if (image)
        writeImage(imagePath("result", infix),
                   recipe_.warp(stage_.moving[0].image, result.transform, grid_, log_.device()), recipe_.compress);
}

void StageFiles::endLevel(const ParametricResult& result, const Image& fixed, const Image& moving) const {
    const size_t level = result.levels.size() - 1;
    const std::string infix = ".R" + std::to_string(level);
    const bool adaptive = file_.word("Optimizer") == "AdaptiveStochasticGradientDescent";
    const size_t terms =
        file_.word("Registration") == "MultiMetricMultiResolutionRegistration" ? file_.words("Metric").size() : 0;
    log_.say(levelSummary(result.levels.back(), level, adaptive));
    if (file_.get("WriteIterationInfo", true))
        writeFile(log_.pathFor("IterationInfo." + number_ + infix + ".txt"),
                  iterationTable(result.levels.back(), terms, adaptive));
    save(result, infix, file_.get("WriteTransformParametersEachResolution", false),
         file_.get("WriteResultImageAfterEachResolution", false, level));
    if (file_.get("WritePyramidImagesAfterEachResolution", false, level)) {
        writeImage(imagePath("FixedImagePyramid0", infix), recipe_.convert(fixed, log_.device()), recipe_.compress);
        writeImage(imagePath("MovingImagePyramid0", infix), recipe_.convert(moving, log_.device()), recipe_.compress);
    }
}

Transform StageFiles::run(ElastixStage stage, std::string& chain) {
    stage_ = std::move(stage);
    initialPath_ = chain;
    ParametricOptions& options = stage_.options;
    options.afterLevel = [this](const ParametricResult& result, const Image& fixed, const Image& moving) {
        endLevel(result, fixed, moving);
    };
    const std::string transforms = "WriteTransformParametersEachIteration",
                      images = "WriteResultImageAfterEachIteration";
    for (size_t level = 0; level < options.levels.size(); ++level)
        if (file_.get(transforms, false) || file_.get(images, false, level))
            options.afterIteration = [&](const ParametricResult& result, int at, int iteration) {
                save(result, format(".R%d.It%07d", at, iteration), file_.get(transforms, false),
                     file_.get(images, false, at));
            };

    log_.say("Running parameter file " + number_ + ": " + file_.path());
    const ParametricResult result = registerParametric(stage_.fixed, stage_.moving, options);
    if (const auto& iterations = result.levels.back().iterations; !iterations.empty())
        log_.say("Final metric value  = " + toText(std::round(iterations.back().cost * 1e6) / 1e6));
    log_.say("Registered on " + result.device);
    save(result, "", file_.get("WriteFinalTransformParameters", true), file_.get("WriteResultImage", true));
    chain = transformPath("");
    return result.transform;
}

} // namespace cv::oclreg::detail
