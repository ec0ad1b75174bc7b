// Kernels of the user's own OpenCL C.
#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {
enum class TextureBorder { Constant, Replicate, Reflect, Wrap };
static_assert(static_cast<int>(TextureBorder::Wrap) == BORDER_WRAP);
} // namespace
} // namespace cv::oclreg::python

OCLREG_CHOICES(cv::oclreg::python::TextureBorder, "constant", "replicate", "reflect", "wrap");

namespace cv::oclreg::python {
namespace {

OCLREG_HINTED_OBJECT(WorkSize, "oclreg._types.Integers | Geometry | Image");

using KernelArgument = nb::pointer_and_handle<Kernel>;

/// By argument name, the Python Images that borrow an array. Each run uploads them, and downloads those it writes.
nb::dict borrowedBy(nb::handle kernel) {
    return nb::borrow<nb::dict>(kernel.attr("__dict__").attr("setdefault")("_borrowed", nb::dict()));
}

void setPixels(KernelArgument kernel, const String& name, nb::handle value, Texels texels) {
    const bool written = kernel.p->writesTo(name);
    const nb::object image = converter("kernel_image")(value, written, name);
    const Image pixels = nb::cast<Image>(image);
    withoutGil([&] { kernel.p->set(name, pixels, texels); });
    if (lenderOf(image).is_none())
        borrowedBy(kernel.h).attr("pop")(name, nb::none());
    else
        borrowedBy(kernel.h)[name.c_str()] = image;
}

void setArgument(KernelArgument kernel, const String& name, nb::handle value, Texels texels) {
    const auto setBytes = [&](const nb::bytes& bytes) { kernel.p->setBytes(name, bytes.data(), bytes.size()); };
    if (nb::isinstance<Geometry>(value))
        kernel.p->set(name, nb::cast<const Geometry&>(value));
    else if (nb::isinstance<Sampler>(value))
        kernel.p->set(name, nb::cast<const Sampler&>(value));
    else if (nb::isinstance<LocalMemory>(value))
        kernel.p->set(name, nb::cast<const LocalMemory&>(value));
    else if (nb::isinstance<nb::bytes>(value))
        setBytes(nb::borrow<nb::bytes>(value));
    else if (const Kernel::Number type = kernel.p->typeOf(name); type.kind != 0)
        setBytes(
            nb::bytes(converter("kernel_number")(value, format("%c%zu", type.kind, type.bytes), type.count, name)));
    else if (nb::isinstance<nb::int_>(value) || nb::isinstance<nb::float_>(value))
        refuse("the kernel has no argument '" + name +
               "' of a built-in number type; pass a struct or a typedef as bytes");
    else
        setPixels(kernel, name, value, texels);
}

template <Texels texels>
nb::typed<nb::object, Kernel> setArguments(KernelArgument self, const nb::kwargs& arguments) {
    for (const auto& [name, value] : arguments)
        setArgument(self, nb::cast<String>(name), value, texels);
    return nb::borrow(self.h);
}

Event launch(KernelArgument self, const WorkSize& size, const std::vector<Event>& after) {
    const bool isGrid = nb::isinstance<Geometry>(size) || nb::isinstance<Image>(size);
    const size_t dims = isGrid ? asGeometry(size).dims : asNumbers(size, "size").size();
    size_t count = 0;
    if (dims < 1 || dims > 3 ||
        (dims == 1 && !nb::try_cast(PySequence_Check(size.ptr()) ? size[0] : nb::object(size), count)))
        refuse("size must be 1 to 3 whole numbers that are not negative");
    const Vec3i counts = isGrid     ? asGeometry(size).size
                         : dims > 1 ? asCounts(size, static_cast<int>(dims), "size")
                                    : Vec3i();

    std::vector<Image> written;
    for (const auto& [name, image] : borrowedBy(self.h))
        if (const Image pixels = asImage(image); self.p->writesTo(nb::cast<String>(name)))
            written.push_back(pixels);
    return withoutGil([&] {
        Event event = dims == 1   ? self.p->run(count, after)
                      : dims == 2 ? self.p->run(Size(counts[0], counts[1]), after)
                                  : self.p->run(counts, after);
        for (const Image& image : written)
            image.flush();
        return event;
    });
}

void build(Kernel* self, const String& source, const String& name, const String& options,
           const std::optional<Integers>& groupSize, bool timed, const Device& device) {
    const ocl::OpenCLExecutionContext context = asContext(device);
    Kernel kernel = withoutGil([&] { return Kernel(source, name, options, context); });
    if (groupSize) {
        const int dims = std::min(static_cast<int>(asNumbers(*groupSize, "group_size").size()), 3);
        const Vec3i size = asCounts(*groupSize, dims, "group_size");
        kernel.setGroupSize(size[0], size[1], size[2]);
    }
    new (self) Kernel(kernel.setTimed(timed));
}

} // namespace

void bindKernel(nb::module_& module) {
    nb::class_<Event>(module, "Event", "The end of one launch.")
        .def(
            "wait", [](const Event& self) { withoutGil([&] { self.wait(); }); }, "Blocks until the launch has ended.")
        .def_prop_ro("is_complete", &Event::isComplete)
        .def(
            "milliseconds", [](const Event& self) { return withoutGil([&] { return self.milliseconds(); }); },
            "Waits, and gives the time on the device. The kernel must be `timed`.");
    nb::class_<LocalMemory>(module, "LocalMemory", "The value of a `local` pointer: the bytes for each work group.")
        .def(nb::init<size_t>(), "size"_a);
    nb::class_<Sampler>(module, "Sampler", "The value of a `sampler_t`. Wrapping and reflecting need `normalized`.")
        .def(
            "__init__",
            [](Sampler* self, bool linear, TextureBorder border, bool normalized) {
                new (self) Sampler{linear, static_cast<int>(border), normalized};
            },
            nb::kw_only(), "linear"_a = false, "border"_a = "replicate", "normalized"_a = false);

    nb::class_<Kernel>(module, "Kernel", nb::dynamic_attr(),
                       "A kernel of your own OpenCL C, with arguments by name. It is for one thread at a time.")
        .def("__init__", build, "source"_a, "name"_a, nb::kw_only(), "options"_a = "", "group_size"_a = nb::none(),
             "timed"_a = false, deviceArgument())
        .def("set", setArguments<Texels::Exact>, nb::sig("def set(self, /, **arguments: object) -> Kernel"),
             "Sets arguments, which keep their values between runs.\n\n"
             "Pointers and images take an Image or an array. Numbers are converted to the declared type, and a\n"
             "struct takes bytes. A Geometry fills NAME_size, _spacing, _to_world and _to_index.")
        .def("set_normalized", setArguments<Texels::Normalized>,
             nb::sig("def set_normalized(self, /, **arguments: object) -> Kernel"),
             "As set(), but `read_imagef` sees 8- and 16-bit integers scaled to [0, 1], or [-1, 1] if signed.")
        .def("run", launch, "size"_a, nb::kw_only(), "after"_a = nb::tuple(),
             "Launches exactly so many work items along x, y and z, or one for each voxel of an image.\n\n"
             "It waits only if the kernel writes to a NumPy array.");
}

} // namespace cv::oclreg::python
