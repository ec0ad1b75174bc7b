#include "commands.hpp"

#include <filesystem>

namespace cv::oclreg::app {

namespace {

/// A path, or ANTs' `[path,1]` for the inverse of a linear transform.
struct TransformArgument {
    explicit TransformArgument(const std::string& text) : path(text) {
        const std::string ending = text.substr(text.size() - std::min<size_t>(text.size(), 3));
        if (text[0] == '[' && (ending == ",0]" || ending == ",1]")) {
            path = text.substr(1, text.size() - 4);
            inverted = ending == ",1]";
        }
    }

    Transform read() const {
        const Transform transform = readTransform(path);
        if (inverted && !transform.isLinear())
            throw Stop(ExitError, path + ": only a linear transform can be inverted by [FILE,1]; use --inverse");
        return inverted ? transform.inverse() : transform;
    }

    std::string path;
    bool inverted = false;
};

} // namespace

void LandmarkFiles::addTo(CLI::App& command) {
    CLI::Option* first = addPath(command, "--fixed-points", fixed, "Landmarks in the fixed image: CSV with x,y[,z]");
    CLI::Option* second = addPath(command, "--moving-points", moving, "Their partners in the moving image, row by row");
    first->needs(second);
    second->needs(first);
}

std::pair<PointList, PointList> LandmarkFiles::read() const {
    const PointList from = readPoints(fixed), to = readPoints(moving);
    if (from.points.empty() || from.points.size() != to.points.size() || from.dims != to.dims)
        throw Stop(ExitError,
                   format("landmarks come in pairs, but %s has %zu %dD points and %s has %zu %dD points", fixed.c_str(),
                          from.points.size(), from.dims, moving.c_str(), to.points.size(), to.dims));
    return {from, to};
}

void Mapping::addTo(CLI::App& command) {
    CLI::Option* files =
        addPath(command, "-t,--transform", arguments_,
                "A result folder, an ITK, ANTs or elastix file, or a field. Several go in antsApplyTransforms' order");
    files->allow_extra_args(false);
    command.add_flag("--add", add_, "Add the transforms' displacements, in place of composing them");
    landmarks_.addTo(command);
    files->excludes("--fixed-points");
    addChoice(command, "--fit", model_,
              {{"translation", LandmarkModel::Translation},
               {"rigid", LandmarkModel::Rigid},
               {"similarity", LandmarkModel::Similarity},
               {"affine", LandmarkModel::Affine},
               {"homography", LandmarkModel::Homography},
               {"thin-plate", LandmarkModel::ThinPlate}},
              "What to fit to the landmarks")
        ->needs("--fixed-points");
    command.add_flag("--inverse", inverse_, "Carry the data from the fixed image to the moving one");
}

Transform Mapping::read() const {
    if (landmarks_.given()) {
        const auto [from, to] = landmarks_.read();
        return fitLandmarks(model_, from.dims, from.points, to.points);
    }
    std::vector<Transform> members;
    members.reserve(arguments_.size());
    for (const std::string& argument : arguments_)
        members.push_back(TransformArgument(argument).read());
    return add_ ? Transform::sum(members) : Transform::compose(members);
}

std::vector<String> Mapping::inputs() const {
    std::vector<String> paths{landmarks_.fixed, landmarks_.moving};
    for (const std::string& argument : arguments_)
        paths.push_back(TransformArgument(argument).path);
    return paths;
}

Geometry Mapping::targetGrid(const Transform& transform) const {
    if (arguments_.empty())
        return {};
    const TransformArgument end(inverse_ ? arguments_.back() : arguments_.front());
    if (std::filesystem::is_directory(end.path)) {
        Geometry fixed, moving;
        readResultGrids(end.path, fixed, moving);
        return inverse_ == end.inverted ? fixed : moving;
    }
    if (Geometry stated = inverse_ || end.inverted ? Geometry() : readElastixGrid(end.path); stated.dims != 0)
        return stated;
    const bool chain = transform.kind() == Transform::Kind::Composition && transform.dims() != 0;
    const Transform first = chain ? transform.parts().front() : transform;
    return !inverse_ && first.kind() == Transform::Kind::Field ? first.vectors().geometry() : Geometry();
}

} // namespace cv::oclreg::app
