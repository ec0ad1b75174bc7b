#include "calls.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "values.hpp"

#include <map>

OCLREG_CHOICES(cv::oclreg::PairStatus, "pending", "success", "failure", "error");

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(PairList, "oclreg._types.Path | collections.abc.Iterable[tuple[oclreg._types.Path, "
                               "oclreg._types.Path] | collections.abc.Mapping[str, oclreg._types.Path | None]]");
OCLREG_HINTED_OBJECT(DeviceNames, "str | collections.abc.Sequence[str]");
OCLREG_HINTED_OBJECT(PairListener, "collections.abc.Callable[[PairReport], object]");

bool isPathLike(nb::handle value) {
    return nb::isinstance<nb::str>(value) || nb::hasattr(value, "__fspath__");
}

BatchPair asBatchPair(nb::handle given) {
    BatchPair pair;
    if (!nb::hasattr(given, "keys")) {
        if (isPathLike(given) || PySequence_Check(given.ptr()) == 0 || nb::len(given) != 2)
            refuse(std::string("a pair is (fixed, moving) or a dict, not ") + nb::repr(given).c_str());
        pair.fixed = asPath(nb::handle(given[0]));
        pair.moving = asPath(nb::handle(given[1]));
        return pair;
    }
    const std::map<String, String*> members = {
        {"fixed", &pair.fixed},         {"moving", &pair.moving},        {"name", &pair.name},
        {"transform", &pair.transform}, {"fixed_mask", &pair.fixedMask}, {"moving_mask", &pair.movingMask}};
    for (const nb::handle key : given.attr("keys")()) {
        const auto member = members.find(nb::str(key).c_str());
        if (member == members.end())
            refuse(std::string("a pair has fixed, moving, name, fixed_mask, moving_mask and transform, but no ") +
                   nb::repr(key).c_str());
        if (const nb::object value = given[key]; nb::bool_(value))
            *member->second = asPath(value);
    }
    return pair;
}

std::vector<PairReport> registerBatchOf(const PairList& given, const Path& folder, TransformKind transform,
                                        Metric metric, Preset preset, double smoothness, std::optional<size_t> memory,
                                        const DeviceNames& devices, int jobs, std::tuple<int, int> shard, bool redo,
                                        const std::optional<PairListener>& listener) {
    BatchOptions options;
    std::vector<BatchPair> pairs;
    if (isPathLike(given)) {
        options.otherInputs = {asPath(given)};
        pairs = withoutGil([&] { return readPairs(options.otherInputs[0]); });
    } else {
        for (const nb::handle pair : given)
            pairs.push_back(asBatchPair(pair));
    }
    options.registration.transform = transform;
    options.registration.metric = metric;
    options.registration.preset = preset;
    options.registration.smoothness = smoothness;
    options.registration.memoryBudget = memory.value_or(0);
    if (!nb::try_cast(nb::isinstance<nb::str>(devices) ? nb::make_tuple(devices) : nb::tuple(devices), options.devices))
        refuse("devices must be a name or a sequence of names");
    options.jobs = jobs;
    std::tie(options.shard, options.shards) = shard;
    options.redo = redo;
    options.interruptCheck = checkInterrupt;
    if (listener)
        options.onPair = [&](const PairReport& report) {
            const nb::gil_scoped_acquire held;
            (*listener)(nb::cast(report, nb::rv_policy::copy));
        };
    std::vector<PairReport> reports =
        withoutGil([&, where = asPath(folder)] { return registerBatch(pairs, where, options); });
    const auto isBad = [](const PairReport& report) { return report.inShard && report.status != PairStatus::Success; };
    if (const long bad = std::count_if(reports.begin(), reports.end(), isBad); bad > 0)
        nb::module_::import_("warnings")
            .attr("warn")(format("%ld of the pairs did not succeed; see their status and message", bad),
                          nb::module_::import_("oclreg.errors").attr("RegistrationWarning"));
    return reports;
}

} // namespace

void bindBatch(nb::module_& module) {
    nb::class_<PairReport>(module, "PairReport", "What has become of one pair of a batch.")
        .def_prop_ro(
            "name", [](const PairReport& self) { return textOf(self.pair.name); }, "Of its folder within the batch's.")
        .def_prop_ro("fixed", [](const PairReport& self) { return textOf(self.pair.fixed); })
        .def_prop_ro("moving", [](const PairReport& self) { return textOf(self.pair.moving); })
        .def_ro("status", &PairReport::status, "A `failure` is saved, but not to be trusted. An `error` has no result.")
        .def_prop_ro(
            "message", [](const PairReport& self) { return textOf(self.message); },
            "The verdict's grounds, or the error.")
        .def_ro("device", &PairReport::device)
        .def_ro("seconds", &PairReport::seconds, "Of the registration, without reading and writing.")
        .def_ro("resumed", &PairReport::resumed, "Whether an earlier run had finished it.")
        .def("__repr__", [](const PairReport& self) {
            return textOf("<oclreg.PairReport " + self.pair.name + ": " + nameOf(self.status) + ">");
        });
    module.def(
        "register_batch", registerBatchOf, "pairs"_a, "folder"_a, "transform"_a = "deformable", nb::kw_only(),
        "metric"_a = "auto", "preset"_a = "default", "smoothness"_a = 1.0, "memory"_a = nb::none(),
        "devices"_a = "auto", "jobs"_a = 1, "shard"_a = nb::make_tuple(0, 1), "redo"_a = false,
        "on_pair"_a = nb::none(),
        "Does what `oclreg batch` does, and returns the rows of its summary.\n\n"
        "`pairs` is a table's file, or holds tuples (fixed, moving) or dicts with that table's columns. `shard`\n"
        "is (I, N). `on_pair(report)` is called on this thread as each pair ends.");
}

} // namespace cv::oclreg::python
