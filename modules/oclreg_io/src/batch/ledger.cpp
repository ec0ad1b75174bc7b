#include "ledger.hpp"

#include "../file/text.hpp"
#include "../image/formats.hpp"
#include "../result/report.hpp"
#include "../table/table.hpp"
#include "opencv2/oclreg_io/images.hpp"
#include "pair_list.hpp"

#include <nlohmann/json.hpp>

namespace cv::oclreg {

String nameOf(PairStatus status) {
    switch (status) {
    case PairStatus::Success: return "success";
    case PairStatus::Failure: return "failure";
    case PairStatus::Error: return "error";
    default: return "pending";
    }
}

namespace detail {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* recordName = "batch.json";

std::string textOf(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Paths are relative to the batch's folder, so that a project can move as a whole.
Json describeInput(const std::string& input, const fs::path& base) {
    std::error_code ignored;
    std::vector<fs::path> files = {input};
    try {
        files = fs::is_directory(input, ignored) ? filesIn(input) : filesOf(input, true);
    } catch (const Exception&) { // Reading the image will name the cause.
    }
    Json described = Json::array();
    for (const fs::path& file : files)
        described.push_back(
            fs::weakly_canonical(fs::absolute(file, ignored), ignored).lexically_relative(base).string() + " " +
            std::to_string(fs::file_size(file, ignored)) + " " +
            std::to_string(fs::last_write_time(file, ignored).time_since_epoch().count()));
    return described;
}

/// The sizes of the files that the report in `folder` names.
Json describeOutputs(const fs::path& folder) {
    const Json report = Json::parse(readText((folder / reportName).string()));
    auto names = report.at("chain").get<std::vector<std::string>>();
    names.insert(names.end(), {report.at("warped").get<std::string>(), "overlay.png", reportName});
    Json sizes;
    for (const std::string& name : names)
        for (const fs::path& file : filesOf((folder / name).string(), true))
            sizes[file.filename().string()] = fs::file_size(file);
    return sizes;
}

std::string formatSummary(const std::vector<PairReport>& reports) {
    Table table;
    table.columns = {"name", "status", "seconds", "device", "fixed", "moving", "message"};
    for (const PairReport& report : reports) {
        const bool saved = report.status == PairStatus::Success || report.status == PairStatus::Failure;
        table.rows.emplace_back().cells = {
            report.pair.name, nameOf(report.status), saved ? toText(std::round(report.seconds * 1e3) / 1e3) : "",
            report.device,    report.pair.fixed,     report.pair.moving,
            report.message};
    }
    return formatTable(table);
}

} // namespace

Ledger::Ledger(const String& folder, const std::vector<BatchPair>& pairs, const BatchOptions& options)
    : folder_(folder), registration_(options.registration) {
    createFolder(folder_);
    realFolder_ = fs::canonical(folder_);
    std::vector<String> inputs = options.otherInputs;
    std::error_code ignored;
    for (const BatchPair& pair : pairs)
        for (const String& input : {pair.fixed, pair.moving, pair.fixedMask, pair.movingMask})
            if (fs::equivalent(input, folder_ / summaryName, ignored))
                inputs.push_back(input);
    checkOutput((folder_ / summaryName).string(), inputs);
}

RegistrationOptions Ledger::optionsOf(const BatchPair& pair) const {
    RegistrationOptions options = registration_;
    if (pair.transform.empty())
        return options;
    std::string known;
    for (int kind = 0; kind <= static_cast<int>(TransformKind::Deformable); ++kind) {
        options.transform = static_cast<TransformKind>(kind);
        if (nameOf(options.transform) == lowerCase(pair.transform))
            return options;
        known += " " + nameOf(options.transform);
    }
    fail("the transform " + excerpt(pair.transform) + " is none of:" + known);
}

std::string Ledger::fingerprintOf(const BatchPair& pair) const {
    Json fingerprint = {
        {"transform", pair.transform.empty() ? nameOf(registration_.transform) : lowerCase(pair.transform)},
        {"metric", nameOf(registration_.metric)},
        {"preset", nameOf(registration_.preset)},
        {"smoothness", registration_.smoothness},
        {"memory", registration_.memoryBudget}};
    for (const auto& [role, path] :
         {std::pair("fixed", pair.fixed), std::pair("moving", pair.moving), std::pair("fixed_mask", pair.fixedMask),
          std::pair("moving_mask", pair.movingMask)})
        if (!path.empty())
            fingerprint[role] = describeInput(path, realFolder_);
    return textOf(fingerprint);
}

void Ledger::recall(PairReport& report) const {
    const fs::path folder = folderOf(report.pair);
    PairReport recalled;
    try {
        std::error_code ignored;
        if (fs::exists(folder / recordName, ignored)) {
            const Json record = Json::parse(readText((folder / recordName).string()));
            for (const PairStatus status : {PairStatus::Success, PairStatus::Failure, PairStatus::Error})
                if (record.at("status") == nameOf(status) &&
                    textOf(record.at("inputs")) == fingerprintOf(report.pair) &&
                    (status == PairStatus::Error || record.at("outputs") == describeOutputs(folder)))
                    recalled = {{}, status, record.at("message"), record.at("device"), record.at("seconds")};
        }
    } catch (const std::exception&) { // A damaged record, or a missing output, leaves the pair to be done.
    }
    recalled.pair = report.pair;
    recalled.inShard = report.inShard;
    report = recalled;
}

void Ledger::erase(const BatchPair& pair) const {
    std::error_code ignored;
    if (!fs::is_directory(folderOf(pair), ignored))
        return;
    namingFile(folderOf(pair), [&] {
        for (const fs::path& file : filesIn(folderOf(pair)))
            if (const std::string name = file.filename().string();
                name == recordName || (name.rfind(".oclreg-", 0) == 0 && endsWith(name, ".partial")))
                fs::remove(file, ignored);
    });
}

void Ledger::record(const PairReport& report, const std::string& fingerprint) const {
    const fs::path folder = folderOf(report.pair);
    Json record = {{"status", nameOf(report.status)},
                   {"message", report.message},
                   {"device", report.device},
                   {"seconds", report.seconds},
                   {"inputs", Json::parse(fingerprint)}};
    if (report.status != PairStatus::Error)
        record["outputs"] = describeOutputs(folder);
    createFolder(folder);
    writeFile((folder / recordName).string(), textOf(record));
}

void Ledger::summarise(std::vector<PairReport>& reports) const {
    // Another shard may write its summary just before this one lands. Whichever writes last sees all that the other
    // had finished when it looks again, and mends the summary.
    for (std::string written;;) {
        for (PairReport& report : reports)
            if (!report.inShard && report.status != PairStatus::Success && report.status != PairStatus::Failure)
                recall(report);
        std::string text = formatSummary(reports);
        if (text == written)
            return;
        writeFile((folder_ / summaryName).string(), text);
        written = std::move(text);
    }
}

} // namespace detail
} // namespace cv::oclreg
