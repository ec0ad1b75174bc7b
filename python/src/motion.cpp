#include "calls.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "values.hpp"

#include <mutex>

OCLREG_CHOICES(cv::oclreg::FrameStatus, "tracked", "recovered", "lost");

namespace cv::oclreg::python {
namespace {

MotionOptions motionOptions(TransformKind transform, const std::optional<ImageLike>& mask,
                            Interpolation interpolation = Interpolation::Linear, double outside = 0,
                            const std::optional<DTypeLike>& dtype = std::nullopt) {
    MotionOptions options;
    options.transform = transform;
    options.mask = asImage(mask);
    options.resampling.interpolation = interpolation;
    options.resampling.outsideValue = outside;
    if (dtype)
        options.resampling.pixelType = asPixelType(*dtype);
    return options;
}

std::tuple<Image, std::vector<FrameMotion>>
correctMotionOf(const ImageLike& series, const std::optional<ImageLike>& reference, TransformKind transform,
                const std::optional<ImageLike>& mask, Interpolation interpolation, double outside,
                const std::optional<DTypeLike>& dtype, const Device& device) {
    MotionOptions options = motionOptions(transform, mask, interpolation, outside, dtype);
    const bool isIndex = reference && nb::isinstance(*reference, nb::module_::import_("numbers").attr("Integral"));
    if (isIndex)
        options.referenceFrame = nb::cast<int64>(*reference);
    const Image frames = asImage(series);
    Image fixed;
    if (reference && !isIndex) {
        const Geometry grid = withoutGil([&] { return SeriesStreamer(frames).read(0).geometry(); });
        fixed = asImage(asImageObjectOn(*reference, grid, "reference"));
    }
    options.progress = [](const Progress&) { checkInterrupt(); };
    const MotionResult result = onDevice(device, [&](const String& name) {
        options.device = name;
        return correctMotion(frames, fixed, options);
    });
    const auto isLost = [](const FrameMotion& motion) { return motion.status == FrameStatus::Lost; };
    if (const long lost = std::count_if(result.frames.begin(), result.frames.end(), isLost); lost > 0)
        nb::module_::import_("warnings")
            .attr("warn")(format("%ld frames are blank or unlike the reference; their status is 'lost'", lost),
                          nb::module_::import_("oclreg.errors").attr("RegistrationWarning"));
    return {result.corrected, result.frames};
}

struct LockedTracker {
    explicit LockedTracker(MotionTracker made) : tracker(std::move(made)) {}
    MotionTracker tracker;
    std::mutex mutex;
};

void bindFrameMotion(nb::module_& module) {
    nb::class_<FrameMotion> type(module, "FrameMotion", "The motion of one frame.");
    type.def_ro("transform", &FrameMotion::transform, "From reference points to those of the frame.")
        .def_prop_ro(
            "translation",
            [](const FrameMotion& self) { return tupleOf<FloatTuple>(self.translation, self.transform.dims()); },
            "How far the middle of the reference has moved.")
        .def_prop_ro(
            "angles",
            [](const FrameMotion& self) {
                return self.transform.dims() == 2 ? tupleOf<FloatTuple>(&self.angles[2], 1)
                                                  : tupleOf<FloatTuple>(self.angles, 3);
            },
            "Of the nearest rotation, in radians: one in 2D, and in 3D about x, y and z.")
        .def_ro("step", &FrameMotion::step, "How far the reference's detail has moved since the frame before.")
        .def_ro("match", &FrameMotion::match, "The mean squared correlation of small patches, from 0 to 1.")
        .def_ro("status", &FrameMotion::status, "A `lost` frame keeps the last good transform.")
        .def("__repr__", [](const FrameMotion& self) {
            return format("<oclreg.FrameMotion %s, step %.3g, match %.2f>", nameOf(self.status).c_str(), self.step,
                          self.match);
        });
    type.def("__getstate__", [](const FrameMotion& self) {
        return hinted<State>(nb::make_tuple<nb::rv_policy::copy>(
            self.transform, tupleOf<FloatTuple>(self.translation, 3), tupleOf<FloatTuple>(self.angles, 3), self.step,
            self.match, self.status));
    });
    type.def("__setstate__", [](FrameMotion* self, const State& state) {
        new (self) FrameMotion{nb::cast<Transform>(state[0]),
                               asVector(nb::handle(state[1]), 3, 0, "translation"),
                               asVector(nb::handle(state[2]), 3, 0, "angles"),
                               nb::cast<double>(state[3]),
                               nb::cast<double>(state[4]),
                               nb::cast<FrameStatus>(state[5])};
    });
}

} // namespace

void bindMotion(nb::module_& module) {
    bindFrameMotion(module);
    module.def(
        "correct_motion", correctMotionOf, "series"_a, "reference"_a = nb::none(), nb::kw_only(),
        "transform"_a = "rigid", "mask"_a = nb::none(), "interpolation"_a = "linear", "outside"_a = 0.0,
        "dtype"_a = nb::none(), deviceArgument(),
        "Aligns the frames of a series, or the slices of a plain volume. Returns them, and the motion of each.\n\n"
        "`reference` is an image or the index of a frame, by default 0. Only its voxels within `mask` count.");
    module.def(
        "write_motion_table",
        [](const Path& path, const std::vector<FrameMotion>& frames) {
            withoutGil([&, name = asPath(path)] { writeMotionTable(name, frames); });
        },
        "path"_a, "frames"_a, "Writes the CSV file that `oclreg motion` does.");

    nb::class_<LockedTracker>(module, "MotionTracker", "Follows frames against one reference, each from the last.")
        .def(
            "__init__",
            [](LockedTracker* self, const ImageLike& reference, TransformKind transform,
               const std::optional<ImageLike>& mask, const Device& device) {
                MotionOptions options = motionOptions(transform, mask);
                new (self) LockedTracker(onDevice(device, [&, fixed = asImage(reference)](const String& name) {
                    options.device = name;
                    return MotionTracker(fixed, options);
                }));
            },
            "reference"_a, nb::kw_only(), "transform"_a = "rigid", "mask"_a = nb::none(), deviceArgument())
        .def(
            "track",
            [](LockedTracker& self, const ImageLike& frame) {
                return withoutGil([&, pixels = asImage(frame)] {
                    const std::lock_guard lock(self.mutex);
                    return self.tracker.track(pixels);
                });
            },
            "frame"_a);

    nb::class_<MotionCorrection, ProcessObject>(
        module, "MotionCorrection", nb::is_final(),
        "Aligns the input `image` with `reference`, or with its first frame. The outputs are `image` and `transform`.")
        .def(
            "__init__",
            [](MotionCorrection* self, TransformKind transform, const std::optional<ImageLike>& mask,
               Interpolation interpolation, double outside, const std::optional<DTypeLike>& dtype) {
                new (self) MotionCorrection(motionOptions(transform, mask, interpolation, outside, dtype));
            },
            "transform"_a = "rigid", nb::kw_only(), "mask"_a = nb::none(), "interpolation"_a = "linear",
            "outside"_a = 0.0, "dtype"_a = nb::none())
        .def_prop_ro("motion", &MotionCorrection::motion, nb::rv_policy::copy, "Of the latest frame.");
}

} // namespace cv::oclreg::python
