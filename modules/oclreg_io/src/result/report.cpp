#include "report.hpp"

#include "../file/input.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

namespace cv::oclreg {

namespace detail {

namespace {

using Json = nlohmann::ordered_json;

template <typename Value>
std::vector<Value> first(int count, const Value* values) {
    return {values, values + count};
}

Json describe(const std::string& path, const Geometry& grid) {
    Json direction;
    for (int row = 0; row < grid.dims; ++row)
        direction.push_back(first(grid.dims, &grid.direction(row, 0)));
    return {{"path", path},
            {"size", first(grid.dims, grid.size.val)},
            {"spacing", first(grid.dims, grid.spacing.val)},
            {"origin", first(grid.dims, grid.origin.val)},
            {"direction", direction}};
}

Geometry gridOf(const Json& image) {
    Geometry grid;
    grid.dims = static_cast<int>(image.at("size").size());
    for (int axis = 0; axis < std::min(grid.dims, 3); ++axis) {
        image.at("size").at(axis).get_to(grid.size[axis]);
        image.at("spacing").at(axis).get_to(grid.spacing[axis]);
        image.at("origin").at(axis).get_to(grid.origin[axis]);
        for (int column = 0; column < std::min(grid.dims, 3); ++column)
            image.at("direction").at(axis).at(column).get_to(grid.direction(axis, column));
    }
    grid.validate();
    return grid;
}

Json describe(const StageReport& stage) {
    return {{"name", stage.name},
            {"metric", stage.metric},
            {"levels", stage.levels},
            {"iterations", stage.iterations},
            {"initial_cost", stage.initialCost},
            {"final_cost", stage.finalCost},
            {"stop_reason", nameOf(stage.stopReason)},
            {"seconds", stage.seconds}};
}

} // namespace

Report readReport(const std::string& folder) {
    const std::filesystem::path path = std::filesystem::path(folder) / reportName;
    return namingFile(path.string(), [&] {
        try {
            const Json json = Json::parse(readText(path.string()));
            Report report{{}, gridOf(json.at("fixed")), gridOf(json.at("moving"))};
            for (const std::string& name : json.at("chain").get<std::vector<std::string>>())
                report.chain.push_back((path.parent_path() / name).string());
            return report;
        } catch (const Json::exception& error) {
            fail(std::string("it is not the report of a registration: ") + error.what());
        }
    });
}

std::string formatReport(const RegistrationResult& result, const SaveOptions& options, const std::string& warped,
                         const std::vector<std::string>& chain) {
    Json stages = Json::array();
    for (const StageReport& stage : result.stages)
        stages.push_back(describe(stage));
    const double foldedPercent =
        100 * static_cast<double>(result.foldedVoxels) / static_cast<double>(result.fixed.geometry().total());
    const Json report{{"verdict", nameOf(result.verdict)},
                      {"reason", result.reason},
                      {"device", result.device},
                      {"seconds", result.seconds},
                      {"skipped_levels", result.skippedLevels},
                      {"chain", chain},
                      {"warped", warped},
                      {"jacobian",
                       {{"min", result.minJacobian},
                        {"max", result.maxJacobian},
                        {"folded_voxels", result.foldedVoxels},
                        {"folded_percent", foldedPercent}}},
                      {"stages", stages},
                      {"fixed", describe(options.fixedPath, result.fixed.geometry())},
                      {"moving", describe(options.movingPath, result.moving.geometry())}};
    return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace detail

void readResultGrids(const String& folder, Geometry& fixed, Geometry& moving) {
    const detail::Report report = detail::readReport(folder);
    fixed = report.fixed;
    moving = report.moving;
}

} // namespace cv::oclreg
