// Devices, contexts and threads.
#include "calls.hpp"
#include "context/selection.hpp"
#include "module.hpp"

namespace cv::oclreg::python {
namespace {

using Context = ocl::OpenCLExecutionContext;

/// The open `with` blocks. One that a thread never leaves is not closed, since OpenCV's state may be gone by then.
thread_local std::vector<std::pair<const Context*, ContextScope*>> openBlocks;

DeviceInfo infoOf(const Context& context) {
    const std::vector<DeviceInfo> devices = listDevices();
    const auto found = std::find_if(devices.begin(), devices.end(), [&](const DeviceInfo& info) {
        return info.device.ptr() == context.getDevice().ptr();
    });
    if (found == devices.end()) // After a fork.
        CV_Error(Error::OpenCLInitError, whyNoGpu());
    return *found;
}

nb::typed<nb::object, Context> enterBlock(nb::handle_t<Context> self) {
    const auto& context = nb::cast<const Context&>(self.inc_ref());
    openBlocks.emplace_back(&context, new ContextScope(context));
    return nb::borrow(self);
}

void leaveBlock(nb::handle_t<Context> self, const nb::args&) {
    if (openBlocks.empty() || openBlocks.back().first != nb::cast<const Context*>(self))
        refuse("this context is not the innermost one that this thread has entered");
    delete openBlocks.back().second;
    openBlocks.pop_back();
    self.dec_ref();
}

void bindDeviceInfo(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "DeviceInfo", "An OpenCL device and its limits.")
        .def_ro("id", &DeviceInfo::id, "`opencl:N`, the name that selects it.")
        .def_ro("name", &DeviceInfo::name)
        .def_ro("platform", &DeviceInfo::platform)
        .def_ro("version", &DeviceInfo::version)
        .def_ro("driver_version", &DeviceInfo::driverVersion)
        .def_ro("is_gpu", &DeviceInfo::isGpu)
        .def_ro("compute_units", &DeviceInfo::computeUnits)
        .def_ro("memory_bytes", &DeviceInfo::memoryBytes)
        .def_ro("max_allocation_bytes", &DeviceInfo::maxAllocationBytes)
        .def_ro("local_memory_bytes", &DeviceInfo::localMemoryBytes)
        .def_ro("max_work_group_size", &DeviceInfo::maxWorkGroupSize)
        .def_ro("has_doubles", &DeviceInfo::hasDoubles)
        .def_ro("has_images", &DeviceInfo::hasImages)
        .def("__repr__",
             [](const DeviceInfo& self) { return "<oclreg.DeviceInfo " + self.id + ", " + self.name + ">"; });
}

} // namespace

DeviceScope::DeviceScope(nb::handle device, const char* otherwise) {
    if (nb::isinstance<Context>(device)) {
        const auto& context = nb::cast<const Context&>(device);
        scope_.emplace(context);
        name = infoOf(context).id;
    } else if (device.is_none()) {
        name = openBlocks.empty() ? otherwise : infoOf(*openBlocks.back().first).id;
    } else if (!nb::try_cast(device, name)) {
        refuse(std::string("a device is a name or a Context, not ") + nb::repr(device).c_str());
    }
}

Context asContext(nb::handle device) {
    const DeviceScope scope(device, "opencl");
    return withoutGil([&] { return detail::contextFor(scope.name); });
}

void bindContexts(nb::module_& module) {
    bindDeviceInfo(module);
    module.def(
        "devices", [] { return withoutGil(listDevices); },
        "The usable OpenCL devices, strongest first. Entry N is `opencl:N`.");
    module.def(
        "why_no_gpu", [] { return withoutGil(whyNoGpu); },
        "Why `gpu` names no device, and what to do about it. Empty if there is a GPU.");
    module.def("release_spare_memory", releaseSpareMemory,
               "Returns the freed buffers that were kept for reuse to the drivers.");
    module.def("threads", getNumThreads, "The number of threads on which the CPU path runs.");
    module.def(
        "set_threads",
        [](int count) {
            if (count < 1)
                refuse(format("the number of threads is %d, but must be positive", count));
            setNumThreads(count);
        },
        "count"_a, "Sets threads() for the whole process. No other thread may be computing.");

    nb::class_<Context>(module, "Context",
                        "A new OpenCL context with a queue, on `gpu`, `opencl` or `opencl:N`.\n\n"
                        "Pass it as a `device`, or make it this thread's default in a `with` block.")
        .def(
            "__init__",
            [](Context* self, const String& device) {
                new (self) Context(withoutGil([&] { return createContext(device); }));
            },
            "device"_a = "opencl")
        .def_prop_ro("device", infoOf)
        .def(
            "finish", [](const Context& self) { withoutGil([&] { self.getQueue().finish(); }); },
            "Waits until all work in this context has ended.")
        .def("__enter__", enterBlock)
        .def("__exit__", leaveBlock, nb::sig("def __exit__(self, *exception: object) -> None"))
        .def("__repr__", [](const Context& self) {
            const DeviceInfo info = infoOf(self);
            return "<oclreg.Context on " + info.id + ", " + info.name + ">";
        });
}

} // namespace cv::oclreg::python
