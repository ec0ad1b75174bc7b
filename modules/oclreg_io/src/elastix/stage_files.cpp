#include "stage_files.hpp"

#include "../file/output.hpp"
#include "level_report.hpp"
#include "vocabulary.hpp"

namespace cv::oclreg::detail {

StageFiles::StageFiles(const ParameterFile& file, size_t number, const Geometry& grid, ElastixLog& log)
    : file_(file), number_(std::to_string(number)), grid_(grid), log_(log), recipe_(file),
      toml_(chooseByName<bool>("OutputTransformParameterFileFormat",
                               file.word("OutputTransformParameterFileFormat", "txt"),
                               {{"txt", false}, {"TOML", true}, {"toml", true}})) {
    // The next stage's file will name this one's, which fails for a path that cannot be quoted.
    ParameterWriter(toml_).addWord("InitialTransformParametersFileName", transformPath(""));
    bool writesImages = file.get("WriteResultImage", true);
    for (const char* key : {"WriteResultImageAfterEachResolution", "WriteResultImageAfterEachIteration",
                            "WritePyramidImagesAfterEachResolution"})
        for (size_t level = 0; level < file.words(key).size(); ++level)
            writesImages |= file.get(key, false, level);
    if (writesImages) {
        recipe_.checkImage(Image(grid, recipe_.pixelType()), log);
        imagePath("result", "");
    }
}

std::string StageFiles::transformPath(const std::string& infix) const {
    return log_.pathFor("TransformParameters." + number_ + infix + (toml_ ? ".toml" : ".txt"));
}

std::string StageFiles::imagePath(const std::string& stem, const std::string& infix) const {
    return log_.pathFor(stem + "." + number_ + infix + "." + recipe_.extension);
}

void StageFiles::saveImage(const std::string& stem, const std::string& infix, const Image& image) const {
    OutputFiles files;
    recipe_.stage(files, imagePath(stem, infix), image, log_);
    files.commit();
}

void StageFiles::save(const ParametricResult& result, const std::string& infix, bool transform, bool image) const {
    if (transform) {
        TransformLink link;
        link.name = file_.word("Transform");
        link.parameters = result.parameters;
        link.spline = result.fitted;
        link.kernelKeys = &file_;
        link.centre = stage_.options.center;
        link.zyx = stage_.options.model == MotionModel::EulerZyx;
        link.initialPath = initialPath_;
        link.adds = stage_.options.addToInitial;
        writeFile(transformPath(infix), formatTransformFile(link, grid_, recipe_, toml_));
    }
    if (image)
        saveImage("result", infix, recipe_.warp(stage_.moving[0].image, result.transform, grid_, log_.device()));
}

void StageFiles::endLevel(const ParametricResult& result) const {
    const size_t level = result.levels.size() - 1;
    const std::string infix = ".R" + std::to_string(level);
    log_.say(levelSummary(file_, result.levels.back(), level));
    if (file_.get("WriteIterationInfo", true))
        writeFile(log_.pathFor("IterationInfo." + number_ + infix + ".txt"),
                  iterationTable(file_, stage_.options.levels[level], result.levels.back()));
    save(result, infix, file_.get("WriteTransformParametersEachResolution", false),
         file_.get("WriteResultImageAfterEachResolution", false, level));
}

void StageFiles::savePyramidImage(int level, bool isMoving, int input, const Image& image) const {
    const ComponentKeys keys(file_, isMoving ? "MovingImagePyramid" : "FixedImagePyramid", input, level, "any");
    if (keys.number == static_cast<size_t>(input) && keys.get("WritePyramidImagesAfterEachResolution", false))
        saveImage(keys.kind + std::to_string(input), format(".R%d", level), recipe_.convert(image, log_.device()));
}

Transform StageFiles::run(ElastixStage stage, std::string& chain) {
    stage_ = std::move(stage);
    initialPath_ = chain;
    ParametricOptions& options = stage_.options;
    options.afterLevel = [this](const ParametricResult& result, const Image&, const Image&) { endLevel(result); };
    if (file_.has("WritePyramidImagesAfterEachResolution"))
        options.withLevelImage = [this](auto... arguments) { savePyramidImage(arguments...); };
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
    if (const double cost = result.levels.back().cost; !std::isnan(cost))
        log_.say("Final metric value  = " + withSixDecimals(cost));
    log_.say("Registered on " + result.device);
    save(result, "", file_.get("WriteFinalTransformParameters", true), file_.get("WriteResultImage", true));
    chain = transformPath("");
    return result.transform;
}

} // namespace cv::oclreg::detail
