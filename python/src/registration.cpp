#include "calls.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "values.hpp"

OCLREG_CHOICES(cv::oclreg::StopReason, "converged", "iteration-limit", "no-overlap", "cancelled");

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(ProgressListener, "collections.abc.Callable[[str, float], object]");

/// Pickles the listed members, in their order.
template <class Type, class... Members>
void pickleMembers(nb::class_<Type>& type, Members... members) {
    type.def("__getstate__",
             [=](const Type& self) { return hinted<State>(nb::make_tuple<nb::rv_policy::copy>(self.*members...)); });
    type.def("__setstate__", [=](Type* self, const State& state) {
        Type value;
        size_t index = 0;
        ((value.*members = nb::cast<std::decay_t<decltype(value.*members)>>(state[index++])), ...);
        new (self) Type(std::move(value));
    });
}

std::function<bool(const Progress&)> reporterTo(const std::optional<ProgressListener>& listener) {
    return [&listener](const Progress& progress) {
        checkInterrupt();
        if (!listener)
            return true;
        const nb::gil_scoped_acquire held;
        const nb::object answer = (*listener)(progress.stage, progress.fraction);
        // NumPy's comparisons give a bool of its own. A 0, as from write(""), is no request to stop.
        const bool isBool = nb::cast<String>(answer.type().attr("__name__")).rfind("bool", 0) == 0;
        return !isBool || static_cast<bool>(nb::bool_(answer));
    };
}

Result registerOf(const ImageLike& fixed, const ImageLike& moving, TransformKind transform, Metric metric,
                  Preset preset, double smoothness, const std::optional<ImageLike>& fixedMask,
                  const std::optional<ImageLike>& movingMask, const std::optional<Transform>& initial,
                  const std::optional<ArrayLike>& fixedPoints, const std::optional<ArrayLike>& movingPoints,
                  std::optional<size_t> memory, const std::optional<ProgressListener>& progress, const Device& device) {
    Result result;
    const auto input = [&](const nb::object& image) {
        result.inputs.emplace_back(pathOf(image));
        return asImage(image);
    };
    result.fixedObject = nb::borrow<ImageHandle>(asImageObject(fixed));
    result.movingObject = nb::borrow<ImageHandle>(asImageObject(moving));
    const Image target = input(result.fixedObject), source = input(result.movingObject);
    RegistrationOptions options;
    options.transform = transform;
    options.metric = metric;
    options.preset = preset;
    options.smoothness = smoothness;
    if (fixedMask)
        options.fixedMask = input(asImageObjectOn(*fixedMask, target.geometry(), "fixed_mask"));
    if (movingMask)
        options.movingMask = input(asImageObjectOn(*movingMask, source.geometry(), "moving_mask"));
    options.initial = initial.value_or(Transform());
    if (fixedPoints)
        options.fixedLandmarks = asPoints(*fixedPoints, target.geometry().dims, "fixed_points").values;
    if (movingPoints)
        options.movingLandmarks = asPoints(*movingPoints, target.geometry().dims, "moving_points").values;
    options.memoryBudget = memory.value_or(0);
    options.progress = reporterTo(progress);
    static_cast<RegistrationResult&>(result) = onDevice(device, [&](const String& name) {
        options.device = name;
        return registerImages(target, source, options);
    });
    if (result.verdict == Verdict::Failure)
        nb::module_::import_("warnings")
            .attr("warn")("the registration failed. " + result.reason,
                          nb::module_::import_("oclreg.errors").attr("RegistrationWarning"));
    return result;
}

/// With the present values of the arrays that its images borrow.
RegistrationResult withImages(const Result& self) {
    RegistrationResult result = static_cast<const RegistrationResult&>(self);
    result.fixed = asImage(nb::handle(self.fixedObject));
    result.moving = asImage(nb::handle(self.movingObject));
    return result;
}

void save(const Result& self, const Path& folder, const std::optional<Path>& field, std::optional<size_t> memory,
          const Device& device) {
    SaveOptions options;
    for (const auto& path : self.inputs)
        options.otherInputs.push_back(path.value_or(""));
    if (!self.inputs.empty()) {
        options.fixedPath = options.otherInputs[0];
        options.movingPath = options.otherInputs[1];
    }
    options.fieldPath = asPath(field);
    options.memoryBudget = memory.value_or(0);
    onDevice(device, [&, where = asPath(folder), result = withImages(self)](const String& name) {
        options.device = name;
        saveResult(result, where, options);
    });
}

Image warp(const Result& self, const std::optional<ImageLike>& image, Interpolation interpolation, double outside,
           const Device& device) {
    const RegistrationResult result = withImages(self);
    const Image source =
        image ? asImage(asImageObjectOn(*image, result.moving.geometry(), "the image")) : result.moving;
    ResampleOptions options;
    options.interpolation = interpolation;
    options.outsideValue = outside;
    return onDevice(device, [&](const String& name) {
        options.device = name;
        return resample(source, result.transform, result.fixed.geometry(), options);
    });
}

Image overlayOf(const Result& self) {
    return withoutGil(
        [result = withImages(self)] { return Image(drawOverlay(result.fixed, result.moving, result.transform)); });
}

void bindStageReport(nb::module_& module) {
    nb::class_<StageReport> type(module, "StageReport", "What one stage of a registration did.");
    type.def_ro("name", &StageReport::name, "`search`, or the kind of transform.")
        .def_ro("metric", &StageReport::metric)
        .def_ro("levels", &StageReport::levels)
        .def_ro("iterations", &StageReport::iterations, "Over all levels.")
        .def_ro("initial_cost", &StageReport::initialCost, "At the start of its last level.")
        .def_ro("final_cost", &StageReport::finalCost)
        .def_ro("stop_reason", &StageReport::stopReason)
        .def_ro("seconds", &StageReport::seconds)
        .def("__repr__", [](const StageReport& self) {
            return format("<oclreg.StageReport %s: cost %.4g after %d iterations>", self.name.c_str(), self.finalCost,
                          self.iterations);
        });
    pickleMembers(type, &StageReport::name, &StageReport::metric, &StageReport::levels, &StageReport::iterations,
                  &StageReport::initialCost, &StageReport::finalCost, &StageReport::stopReason, &StageReport::seconds);
}

void bindResult(nb::module_& module) {
    nb::class_<Result> type(module, "Result", "The mapping that register() found, and how it got there.");
    type.def_ro("transform", &Result::transform, "From fixed to moving points.")
        .def_ro("fixed", &Result::fixedObject)
        .def_ro("moving", &Result::movingObject)
        .def_ro("verdict", &Result::verdict, "Whether the result can be trusted.")
        .def_ro("reason", &Result::reason, "The grounds for the verdict.")
        .def_ro("device", &Result::device, "The device that did the work.")
        .def_ro("stages", &Result::stages, nb::rv_policy::copy)
        .def_ro("skipped_levels", &Result::skippedLevels, "How often the images were halved first, to fit the memory.")
        .def_ro("min_jacobian", &Result::minJacobian)
        .def_ro("max_jacobian", &Result::maxJacobian)
        .def_ro("folded_voxels", &Result::foldedVoxels)
        .def_ro("seconds", &Result::seconds)
        .def("save", save, "folder"_a, nb::kw_only(), "field"_a = nb::none(), "memory"_a = nb::none(), deviceArgument(),
             "Writes what `oclreg register` does: `warped`, `overlay.png`, the transform and `report.json`.\n\n"
             "The file `field` also receives the whole mapping as one displacement field.")
        .def("warp", warp, "image"_a = nb::none(), nb::kw_only(), "interpolation"_a = "linear", "outside"_a = 0.0,
             deviceArgument(), "Carries the moving image, or another in its space, onto the fixed grid.")
        .def("overlay", overlayOf, "An RGB picture, fixed in magenta and moving in green, before and after.")
        .def("__repr__", [](const Result& self) {
            return format("<oclreg.Result %s on %s in %.2f s. %s>", nameOf(self.verdict).c_str(), self.device.c_str(),
                          self.seconds, self.reason.c_str());
        });
    pickleMembers(type, &Result::transform, &Result::fixedObject, &Result::movingObject, &Result::verdict,
                  &Result::reason, &Result::device, &Result::stages, &Result::skippedLevels, &Result::minJacobian,
                  &Result::maxJacobian, &Result::foldedVoxels, &Result::seconds, &Result::inputs);
}

} // namespace

void bindRegistration(nb::module_& module) {
    bindStageReport(module);
    bindResult(module);
    module.def(
        "register", registerOf, "fixed"_a, "moving"_a, "transform"_a = "deformable", nb::kw_only(), "metric"_a = "auto",
        "preset"_a = "default", "smoothness"_a = 1.0, "fixed_mask"_a = nb::none(), "moving_mask"_a = nb::none(),
        "initial"_a = nb::none(), "fixed_points"_a = nb::none(), "moving_points"_a = nb::none(),
        "memory"_a = nb::none(), "progress"_a = nb::none(), deviceArgument(),
        "Finds the transform T for which moving(T(x)) matches fixed(x).\n\n"
        "`smoothness` runs from 0.25 to 8. Only the non-zero voxels of a mask count. `initial` is refined in\n"
        "place of the start search. The points are landmarks that should meet. A job of more than `memory`\n"
        "bytes skips fine levels. `progress(stage, fraction)` may return False to end with the estimate so far.\n"
        "A result that cannot be trusted comes with a RegistrationWarning.");
}

} // namespace cv::oclreg::python
