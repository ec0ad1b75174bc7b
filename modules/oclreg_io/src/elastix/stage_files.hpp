// The files that one stage of elastix writes.
#pragma once

#include "transform_file.hpp"
#include "translation.hpp"

namespace cv::oclreg::detail {

class StageFiles {
public:
    /// Throws now if the result cannot be written. `grid` is the fixed image's, with its direction.
    StageFiles(const ParameterFile& file, size_t number, const Geometry& grid, ElastixLog& log);

    /// Runs the stage and writes its files. `chain` is the file of the initial transform, and becomes this stage's.
    Transform run(ElastixStage stage, std::string& chain);

private:
    /// `infix` follows the stage's number in the name.
    std::string transformPath(const std::string& infix) const;
    std::string imagePath(const std::string& stem, const std::string& infix) const;
    void saveImage(const std::string& stem, const std::string& infix, const Image& image) const;
    void save(const ParametricResult& result, const std::string& infix, bool transform, bool image) const;
    void endLevel(const ParametricResult& result) const;
    void savePyramidImage(int level, bool isMoving, int input, const Image& image) const;

    ParameterFile file_;
    std::string number_, initialPath_;
    Geometry grid_;
    ElastixLog& log_;
    ResultRecipe recipe_;
    bool toml_;
    ElastixStage stage_;
};

} // namespace cv::oclreg::detail
