// Command-line options that the command and the case runner share.
#pragma once

#include "opencv2/oclreg_io.hpp"

#include <CLI/CLI.hpp>

namespace cv::oclreg::app {

/// The values of an enumeration that runs from 0 to `last`, by name.
template <typename Enum>
std::vector<std::pair<std::string, Enum>> choicesUpTo(Enum last) {
    std::vector<std::pair<std::string, Enum>> choices;
    for (int value = 0; value <= static_cast<int>(last); ++value)
        choices.emplace_back(nameOf(static_cast<Enum>(value)), static_cast<Enum>(value));
    return choices;
}

/// An option whose value is one of `choices`, in any letter case.
template <typename Value>
CLI::Option* addChoice(CLI::App& command, const std::string& flag, Value& value,
                       const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::vector<std::string> names;
    std::string initial;
    for (const auto& [name, choice] : choices) {
        names.push_back(name);
        if (choice == value)
            initial = name;
    }
    const auto choose = [&value, choices](const std::string& given) {
        for (const auto& [name, choice] : choices)
            if (name == given)
                value = choice;
    };
    return command.add_option_function<std::string>(flag, choose, help)
        ->transform(CLI::IsMember(names, CLI::ignore_case))
        ->option_text(CLI::detail::join(names, "|") + (initial.empty() ? "" : " [" + initial + "]"));
}

/// An option that names a file or a folder. An empty name, as from an unset shell variable, is an error.
template <typename Path>
CLI::Option* addPath(CLI::App& command, const std::string& flag, Path& path, const std::string& help) {
    const auto notEmpty = [](const std::string& given) { return given.empty() ? "the name is empty" : ""; };
    return command.add_option(flag, path, help)->check(notEmpty)->type_name("PATH");
}

/// `--transform`, `--metric`, `--preset` and `--smoothness`.
inline void addMethodOptions(CLI::App& command, RegistrationOptions& options) {
    addChoice(command, "--transform", options.transform, choicesUpTo(TransformKind::Deformable), "What to fit");
    addChoice(command, "--metric", options.metric, choicesUpTo(Metric::Mind), "The measure of similarity");
    addChoice(command, "--preset", options.preset, choicesUpTo(Preset::Accurate), "Speed against accuracy");
    command.add_option("--smoothness", options.smoothness, "Higher gives a stiffer deformation")
        ->check(CLI::Range(0.25, 8.0))
        ->option_text("0.25..8 [1]");
}

constexpr int mostThreads = 4096;

inline void addThreadsOption(CLI::App& command) {
    command.add_option_function<int>("--threads", setNumThreads, "CPU threads; by default all cores")
        ->check(CLI::Range(1, mostThreads))
        ->option_text("N");
}

inline void addMemoryOption(CLI::App& command, size_t& budget) {
    std::map<std::string, double> units = {{"b", 1}};
    double factor = 1;
    for (const std::string prefix : {"k", "m", "g", "t"})
        units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = factor *= 1024;
    command
        .add_option_function<double>(
            "--memory", [&budget](double bytes) { budget = static_cast<size_t>(bytes); },
            "The most to use on the device, such as 1.5GB. By default what is free")
        ->transform(CLI::AsNumberWithUnit(units))
        ->check(CLI::Range(1.0, 1e18))
        ->option_text("SIZE");
}

/// `--device` and `--threads`.
inline void addDeviceOptions(CLI::App& command, std::string& device) {
    device = "auto";
    command.add_option("--device", device, "Where to compute")->option_text("auto|cpu|gpu|opencl|opencl:N [auto]");
    addThreadsOption(command);
}

} // namespace cv::oclreg::app
