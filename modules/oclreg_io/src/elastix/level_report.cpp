#include "level_report.hpp"

#include "../file/text.hpp"

namespace cv::oclreg::detail {

namespace {

using Row = const IterationRecord&;
/// elastix sorts its columns by name.
using Columns = std::map<std::string, std::function<std::string(Row)>>;

bool hasAdaptiveGain(const ParameterFile& file) {
    return file.word("Optimizer") == "AdaptiveStochasticGradientDescent";
}

void addLineColumns(Columns& columns) {
    static const char* const ends[] = {"---", "WolfeSatisfied", "MaxNrIterations", "RoundingError", "AscentSearchDir"};
    columns["1a:SrchDirNr"] = [](Row row) { return std::to_string(row.line.number); };
    columns["1b:LineItNr"] = [](Row row) { return row.line.trial < 0 ? "start" : std::to_string(row.line.trial); };
    columns["4b:||SearchDir||"] = [](Row row) { return withSixDecimals(row.line.directionNorm); };
    columns["4c:DirGradient"] = [](Row row) { return withSixDecimals(row.line.slope); };
    columns["5:Phase"] = [](Row row) { return row.line.end == LineRecord::End::NotYet ? "LineOptimizing" : "Main"; };
    columns["6a:Wolfe1"] = [](Row row) { return row.line.decreased ? "true" : "false"; };
    columns["6b:Wolfe2"] = [](Row row) { return row.line.flattened ? "true" : "false"; };
    columns["7:LinSrchStopCondition"] = [](Row row) { return ends[static_cast<int>(row.line.end)]; };
}

void addTermColumns(Columns& columns, const std::vector<CostTerm>& terms, bool several) {
    for (size_t k = 0; k < terms.size(); ++k) {
        const std::string number = std::to_string(k);
        const bool exact = terms[k].exactStride != Vec3i();
        if (exact)
            columns["ExactMetric" + number] = [k](Row row) {
                return row.exactTerms.empty() ? "" : withSixDecimals(row.exactTerms[k]);
            };
        if (!several)
            continue;
        columns["2:Metric" + number] = [k](Row row) { return withSixDecimals(row.terms[k]); };
        columns["4:||Gradient" + number + "||"] = [k](Row row) { return withSixDecimals(row.termGradients[k]); };
        columns["Time" + number + "[ms]"] = [](Row) { return "0.0"; }; // Terms are not timed.
        if (exact)
            columns["ExactMetric"] = [&terms](Row row) {
                double sum = 0;
                for (size_t term = 0; term < row.exactTerms.size(); ++term)
                    sum += terms[term].weight * row.exactTerms[term];
                return withSixDecimals(sum);
            };
    }
}

const char* stoppingCondition(const ParameterFile& file, LevelRecord::End end) {
    using End = LevelRecord::End;
    const std::string optimizer = file.word("Optimizer");
    const bool regular = optimizer == "RegularStepGradientDescent";
    switch (end) {
    case End::SmallGradient:
        return regular ? "Minimum gradient magnitude has been reached" : "The gradient magnitude has (nearly) vanished";
    case End::ShortStep: return regular ? "Minimum step size has been reached" : "The last step size was (nearly) zero";
    case End::SmallChange: return "Almost no decrease in function value anymore";
    case End::Wolfe: return "Wolfe conditions are not satisfied";
    case End::Curvature:
        return optimizer == "ConjugateGradient" ? "The beta factor became infinite" : "The diagonal matrix is invalid";
    default: return "Maximum number of iterations has been reached";
    }
}

} // namespace

std::string withSixDecimals(double value) {
    return withDecimals(value, 6);
}

std::string iterationTable(const ParameterFile& file, const ParametricLevel& level, const LevelRecord& record) {
    const bool adaptive = hasAdaptiveGain(file), lines = level.steps.kind >= StepRule::Kind::Lbfgs;
    const auto field = [](double IterationRecord::*member) {
        return [member](Row row) { return withSixDecimals(row.*member); };
    };
    Columns columns;
    columns["1:ItNr"] = [&](Row row) { return std::to_string(&row - record.iterations.data()); };
    columns["2:Metric"] = field(&IterationRecord::cost);
    columns[lines ? "3:StepLength" : adaptive ? "3b:StepSize" : "3:StepSize"] = field(&IterationRecord::step);
    columns[lines ? "4a:||Gradient||" : "4:||Gradient||"] = field(&IterationRecord::gradientNorm);
    // Iterations are not timed one by one, so each gets their mean.
    columns["Time[ms]"] = [&](Row) {
        return withSixDecimals(1000 * record.seconds / static_cast<double>(record.iterations.size()));
    };
    if (adaptive)
        columns["3a:Time"] = field(&IterationRecord::time);
    if (lines)
        addLineColumns(columns);
    addTermColumns(columns, level.terms, file.word("Registration") == "MultiMetricMultiResolutionRegistration");

    std::string table;
    for (const auto& column : columns)
        table += column.first + '\t';
    table.back() = '\n';
    for (Row row : record.iterations) {
        for (const auto& column : columns)
            table += column.second(row) + '\t';
        table.back() = '\n';
    }
    return table;
}

std::string levelSummary(const ParameterFile& file, const LevelRecord& record, size_t number) {
    std::string text = format("Resolution: %zu\nTime spent in resolution %zu (%zu iterations): ", number, number,
                              record.iterations.size()) +
                       withSixDecimals(record.seconds) +
                       " s.\nStopping condition: " + stoppingCondition(file, record.end) + ".";
    const GainSchedule& gain = record.gain;
    if (hasAdaptiveGain(file))
        for (const auto& [key, value] : {std::pair{"SP_a", gain.scale},
                                         {"SP_A", gain.delay},
                                         {"SP_alpha", gain.decay},
                                         {"SigmoidMax", gain.sigmoidHigh},
                                         {"SigmoidMin", gain.sigmoidLow},
                                         {"SigmoidScale", gain.sigmoidWidth}})
            text += std::string("\n( ") + key + " " + toText(value) + " )";
    return text;
}

} // namespace cv::oclreg::detail
