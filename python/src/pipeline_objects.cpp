// Process objects, streamers and writers, which Python classes can extend.
#include "calls.hpp"
#include "context/selection.hpp"
#include "module.hpp"
#include "opencv2/oclreg_io.hpp"
#include "pipeline.hpp"
#include "values.hpp"

#include <nanobind/stl/shared_ptr.h>

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(PortSource, "ProcessObject | Transform | oclreg._types.ImageLike | None");
OCLREG_HINTED_OBJECT(PortValue, "Transform | oclreg._types.ImageLike");
OCLREG_HINTED_OBJECT(PortResult, "typing.Any");

thread_local bool isPipelineThread = false;

String classNameOf(nb::handle object) {
    return nb::cast<String>(object.type().attr("__name__"));
}

std::vector<String> portsOf(nb::handle object, const char* attribute) {
    const nb::object names = nb::getattr(object, attribute, nb::str("image"));
    std::vector<String> ports;
    if (nb::isinstance<nb::str>(names))
        return {nb::cast<String>(names)};
    if (!nb::try_cast(names, ports))
        refuse(classNameOf(object) + "." + attribute + " must be a sequence of names");
    return ports;
}

PortData asPortData(nb::handle value, Image (*convert)(nb::handle)) {
    if (nb::isinstance<Transform>(value))
        return nb::cast<Transform>(value);
    return value.is_none() ? Image() : convert(value);
}

/// In a `with` block of the current OpenCL context, so that calls with no `device` run on the pipeline's.
void executeInContext(nb::handle object, bool onOpenCL) {
    if (!onOpenCL) {
        object.attr("execute")();
        return;
    }
    const nb::object context = nb::cast(detail::currentContext());
    context.attr("__enter__")();
    try {
        object.attr("execute")();
    } catch (...) {
        context.attr("__exit__")();
        throw;
    }
    context.attr("__exit__")();
}

/// Each of these three lives inside the Python object whose methods it calls.
class ScriptedObject : public ProcessObject {
public:
    explicit ScriptedObject(nb::handle self)
        : ProcessObject(classNameOf(self), portsOf(self, "inputs"), portsOf(self, "outputs")), self_(self) {
        readProgram();
    }

    void readProgram() {
        String source, options;
        if (!nb::try_cast(nb::getattr(self_, "program", nb::str("")), source) ||
            !nb::try_cast(nb::getattr(self_, "build_options", nb::str("")), options))
            refuse(name() + ": its program and build_options must be strings");
        setProgram(source, options);
    }

    using ProcessObject::device;
    using ProcessObject::hasInput;
    using ProcessObject::input;
    using ProcessObject::inputChanged;
    using ProcessObject::kernel;
    using ProcessObject::setOutput;

private:
    void execute() override {
        const nb::gil_scoped_acquire held;
        executeInContext(self_, device() != "cpu");
    }

    nb::handle self_;
};

class ScriptedStreamer : public Streamer {
public:
    ScriptedStreamer(nb::handle self, const StreamOptions& options, int64 count)
        : Streamer(classNameOf(self), options, count), self_(self) {}

    Image read(int64 index) override {
        isPipelineThread = true;
        const nb::gil_scoped_acquire held;
        const nb::object given = self_.attr("read")(index);
        // A camera refills its array while this frame is still in the queue.
        return given.is_none() ? Image() : ownedImage(given);
    }

private:
    nb::handle self_;
};

class ScriptedWriter : public Writer {
public:
    ScriptedWriter(nb::handle self, int queueSize) : Writer(classNameOf(self), queueSize), self_(self) {}

    void write(int64 index, const Image& frame) override {
        isPipelineThread = true;
        const nb::gil_scoped_acquire held;
        self_.attr("write")(index, nb::cast(frame, nb::rv_policy::copy));
    }

private:
    nb::handle self_;
};

[[noreturn]] void lacksMethod(const ProcessObject& object, const char* method) {
    PyErr_SetString(PyExc_NotImplementedError, (object.name() + " needs a method " + method).c_str());
    throw nb::python_error();
}

ScriptedObject& scripted(ProcessObject& object) {
    auto* found = dynamic_cast<ScriptedObject*>(&object);
    if (found == nullptr)
        refuse(object.name() + " has no execute() of yours, so it cannot do this");
    return *found;
}

void setAttribute(nb::handle self, const nb::str& name, nb::handle value) {
    const nb::object old = nb::getattr(self, name, nb::none());
    if (PyObject_GenericSetAttr(self.ptr(), name.ptr(), value.ptr()) != 0)
        throw nb::python_error();
    // Anything else may have been changed in place.
    const bool plain =
        nb::isinstance<nb::int_>(value) || nb::isinstance<nb::float_>(value) || nb::isinstance<nb::str>(value);
    if (!nb::inst_ready(self) || name.c_str()[0] == '_' || (plain && old.type().is(value.type()) && old.equal(value)))
        return;
    if (auto* object = dynamic_cast<ScriptedObject*>(nb::cast<ProcessObject*>(self))) {
        object->modified();
        object->readProgram();
    }
}

nb::object connectPort(nb::pointer_and_handle<ProcessObject> self, const std::optional<PortSource>& source,
                       const String& input, const String& output) {
    if (source && nb::isinstance<ProcessObject>(*source))
        self.p->connect(asProcessObject(*source), input, output);
    else
        self.p->connect(source ? asPortData(*source, asImage) : Image(), input);
    return nb::borrow(self.h);
}

Image publishLike(ProcessObject& self, const ImageLike& like, const std::optional<DTypeLike>& dtype,
                  const String& port) {
    const Image model = asImage(like);
    Image made(model.geometry(), dtype ? asPixelType(*dtype) : model.pixelType(), model.channels(), model.frameAxes());
    scripted(self).setOutput(made, port);
    return made;
}

/// Each call gives a new Python object, but they share the record of the arrays that the kernel borrows.
nb::typed<nb::object, Kernel> kernelOf(nb::pointer_and_handle<ProcessObject> self, const String& name) {
    ScriptedObject& object = scripted(*self.p);
    nb::object kernel = nb::cast(withoutGil([&] { return object.kernel(name); }));
    const nb::object records = self.h.attr("__dict__").attr("setdefault")("_kernel_records", nb::dict());
    kernel.attr("__dict__") = records.attr("setdefault")(nb::make_tuple(name, self.h.attr("program")), nb::dict());
    return kernel;
}

void bindProcessObject(nb::module_& module) {
    nb::class_<ProcessObject, ScriptedObject>(
        module, "ProcessObject",
        "A step of a Pipeline. A subclass has a method execute(), which runs only when an input or a setting "
        "changed.\n\n"
        "Settings are its attributes whose names do not start with _. The attributes `inputs` and `outputs` name its\n"
        "ports, by default one `image` each; with no name, a method takes the first. `program` may hold OpenCL C, and\n"
        "`build_options` its compiler's options.")
        .def("__init__", [](nb::pointer_and_handle<ProcessObject> self) { new (self.p) ScriptedObject(self.h); })
        .def("__setattr__", setAttribute, "name"_a, "value"_a.none())
        .def("connect", connectPort, "source"_a.none(), "input"_a = "", nb::kw_only(), "output"_a = "",
             nb::sig("def connect(self, source: ProcessObject | Transform | oclreg._types.ImageLike | None, input: str "
                     "= '', *, output: str = '') -> typing.Self"),
             "Feeds a port from an output of another object, or with a constant, and returns this object.")
        .def("modified", &ProcessObject::modified, "Says that a setting was changed in place.")
        .def(
            "output",
            [](const ProcessObject& self, const String& port) {
                return nb::borrow<PortResult>(valueOfPort(self.output(port)));
            },
            "port"_a = "", "The latest Image or Transform of an output.")
        .def_prop_ro("runs", &ProcessObject::runs, "How often execute() has run to its end.")
        .def(
            "execute", [](const ProcessObject& self) { lacksMethod(self, "execute(self)"); },
            "Makes the outputs from the inputs, on the thread that runs the pipeline.")
        .def(
            "input",
            [](ProcessObject& self, const String& port) {
                return nb::borrow<PortResult>(valueOfPort(scripted(self).input(port)));
            },
            "port"_a = "", "The Image or Transform of an input. Do not write to it.")
        .def(
            "has_input", [](ProcessObject& self, const String& port) { return scripted(self).hasInput(port); },
            "port"_a = "")
        .def(
            "input_changed", [](ProcessObject& self, const String& port) { return scripted(self).inputChanged(port); },
            "port"_a = "", "Whether an input is new since execute() last ran to its end.")
        .def(
            "set_output",
            [](ProcessObject& self, const PortValue& value, const String& port) {
                scripted(self).setOutput(asPortData(value, ownedImage), port);
            },
            "value"_a, "port"_a = "",
            "Publishes a result. An array is copied. Other threads may read an Image later, so do not write to it "
            "again.")
        .def("output_like", publishLike, "like"_a, nb::kw_only(), "dtype"_a = nb::none(), "port"_a = "",
             "Publishes a new image like this one, for a kernel to fill.")
        .def("kernel", kernelOf, "name"_a, "A kernel of `program`, built once for the pipeline's context.")
        .def_prop_ro(
            "device", [](ProcessObject& self) { return scripted(self).device(); },
            "The pipeline's device, in execute().");
}

void bindStreamers(nb::module_& module) {
    nb::class_<Streamer, ProcessObject, ScriptedStreamer>(
        module, "Streamer",
        "A source of frames. A subclass has a method read(index), which a pipeline calls ahead on another thread.\n\n"
        "With a `count` of frames, several calls run at once. Otherwise they come in order, until one gives None.\n"
        "`frame_rate` limits the frames a second, and `queue_size` those that are read ahead.")
        .def(
            "__init__",
            [](nb::pointer_and_handle<Streamer> self, std::optional<int64> count, bool loop, double rate, int queue) {
                new (self.p) ScriptedStreamer(self.h, {loop, rate, queue}, count.value_or(-1));
            },
            "count"_a = nb::none(), nb::kw_only(), "loop"_a = false, "frame_rate"_a = 0.0, "queue_size"_a = 4)
        .def(
            "read",
            [](Streamer& self, int64 index) -> std::optional<ImageLike> {
                if (dynamic_cast<ScriptedStreamer*>(&self) != nullptr)
                    lacksMethod(self, "read(self, index)");
                const Image frame = withoutGil([&] { return self.read(index); });
                return frame.empty() ? std::nullopt : std::optional(hinted<ImageLike>(frame));
            },
            "index"_a, "A frame, or None after the last.")
        .def_prop_ro("frame_count",
                     [](const Streamer& self) { return self.count() < 0 ? std::nullopt : std::optional(self.count()); })
        .def_prop_ro("loop", [](const Streamer& self) { return self.options().loop; })
        .def_prop_ro("frame_rate", [](const Streamer& self) { return self.options().frameRate; })
        .def_prop_ro("queue_size", [](const Streamer& self) { return self.options().queueSize; })
        .def_prop_ro("frame_index", &Streamer::index, "Of the frame on the output, or -1 before the first.");

    nb::class_<FileStreamer, Streamer>(module, "FileStreamer", nb::is_final(),
                                       "Streams files such as `frame_#.mhd`, in the order of the digits at the #.")
        .def(
            "__init__",
            [](FileStreamer* self, const Path& pattern, bool loop, double rate, int queue) {
                withoutGil([&, text = asPath(pattern)] { new (self) FileStreamer(text, {loop, rate, queue}); });
            },
            "pattern"_a, nb::kw_only(), "loop"_a = false, "frame_rate"_a = 0.0, "queue_size"_a = 4)
        .def_prop_ro("numbers", &FileStreamer::numbers, "The digits of each file, as its name has them.");

    nb::class_<SeriesStreamer, Streamer>(module, "SeriesStreamer", nb::is_final(),
                                         "Streams the frames of a series, or the slices of a plain volume.")
        .def(
            "__init__",
            [](SeriesStreamer* self, const ImageLike& series, bool loop, double rate, int queue) {
                new (self) SeriesStreamer(asImage(series), {loop, rate, queue});
            },
            "series"_a, nb::kw_only(), "loop"_a = false, "frame_rate"_a = 0.0, "queue_size"_a = 4);
}

void bindWriters(nb::module_& module) {
    nb::class_<Writer, ProcessObject, ScriptedWriter>(
        module, "Writer",
        "A sink of frames. A subclass has a method write(index, frame), which a pipeline calls in order on another\n"
        "thread, up to `queue_size` frames behind. Its output is its input.")
        .def(
            "__init__",
            [](nb::pointer_and_handle<Writer> self, int queue) { new (self.p) ScriptedWriter(self.h, queue); },
            nb::kw_only(), "queue_size"_a = 4)
        .def(
            "write",
            [](Writer& self, int64 index, const Image& frame) {
                if (dynamic_cast<ScriptedWriter*>(&self) != nullptr)
                    lacksMethod(self, "write(self, index, frame)");
                withoutGil([&] { self.write(index, frame); });
            },
            "index"_a, "frame"_a);

    nb::class_<FileWriter, Writer>(module, "FileWriter", nb::is_final(),
                                   "Writes each frame to a file such as `out/frame_###.png`, and makes the folder.\n\n"
                                   "The #s become the frame's index, padded with zeros, or its entry of `numbers`.")
        .def(
            "__init__",
            [](FileWriter* self, const Path& pattern, bool compress, const std::vector<String>& numbers) {
                new (self) FileWriter(asPath(pattern), compress, numbers);
            },
            "pattern"_a, nb::kw_only(), "compress"_a = false, "numbers"_a = nb::tuple());
}

} // namespace

bool onPipelineThread() {
    return isPipelineThread;
}

std::shared_ptr<ProcessObject> asProcessObject(nb::handle object) {
    if (!nb::isinstance<ProcessObject>(object))
        throw nb::type_error(("expected a ProcessObject, not " + classNameOf(object)).c_str());
    if (!nb::inst_ready(object))
        throw nb::type_error((classNameOf(object) + ".__init__() must call super().__init__()").c_str());
    return nb::cast<std::shared_ptr<ProcessObject>>(object);
}

nb::object valueOfPort(const PortData& data) {
    return std::visit([](const auto& value) { return nb::cast(value, nb::rv_policy::copy); }, data);
}

void bindProcessObjects(nb::module_& module) {
    bindProcessObject(module);
    bindStreamers(module);
    bindWriters(module);
}

} // namespace cv::oclreg::python
