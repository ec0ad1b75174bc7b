#include "calls.hpp"
#include "module.hpp"
#include "values.hpp"

namespace cv::oclreg::python {
namespace {

// Unless the caller says otherwise, a last axis of up to this length holds channels.
constexpr int mostImpliedChannels = 4;

/// What the caller says about the axes of an array, which are frames..., [z,] y, x[, channel].
struct Layout {
    std::optional<Geometry> geometry;
    std::optional<Numbers> spacing, origin;
    std::optional<ArrayLike> direction;
    std::optional<int> dims;
    std::optional<bool> channels;
    std::optional<Numbers> frameSpacing, frameOrigin;

    /// 0 if nothing says.
    int statedDims() const {
        int stated = geometry ? geometry->dims : dims.value_or(0);
        for (const std::optional<Numbers>& numbers : {spacing, origin})
            if (const size_t count = numbers ? asNumbers(*numbers, "spacing or origin").size() : 0;
                count > 1 && !stated)
                stated = static_cast<int>(count);
        if (direction && !stated)
            stated = asMatrix(*direction, "direction").rows;
        if ((dims || stated) && stated != 2 && stated != 3)
            refuse(format("an image has 2 or 3 dimensions, not %d", stated));
        return stated;
    }

    /// `sizes` starts with the array's last axis.
    bool hasChannels(const std::vector<int>& sizes, int stated) const {
        if (channels || static_cast<int>(sizes.size()) <= std::max(stated, 2))
            return channels.value_or(false);
        const auto fits = [&](int first) {
            return std::equal(&sizes[first], &sizes[first] + stated, geometry->size.val);
        };
        return geometry && fits(0) != fits(1) ? fits(1) : sizes[0] <= mostImpliedChannels;
    }

    std::vector<FrameAxis> frameAxes(const std::vector<int>& sizes) const {
        std::vector<FrameAxis> axes(sizes.size());
        for (size_t k = 0; k < axes.size(); ++k)
            axes[k].size = sizes[k];
        const auto fill = [&](const std::optional<Numbers>& given, double FrameAxis::*member, const char* what) {
            if (!given)
                return;
            const std::vector<double> values = asNumbers(*given, what);
            if (values.size() != axes.size())
                refuse(format("%s has %zu numbers, but there are %zu frame axes", what, values.size(), axes.size()));
            for (size_t k = 0; k < axes.size(); ++k)
                axes[k].*member = values[k];
        };
        fill(frameSpacing, &FrameAxis::spacing, "frame_spacing");
        fill(frameOrigin, &FrameAxis::origin, "frame_origin");
        return axes;
    }
};

Image wrap(const Pixels& pixels, const Layout& layout) {
    if (layout.geometry && (layout.spacing || layout.origin || layout.direction || layout.dims))
        refuse("give either a geometry, or spacing, origin, direction and dims");
    std::vector<int> sizes(pixels.shape.rbegin(), pixels.shape.rend());
    const int stated = layout.statedDims();
    int channels = 1;
    if (!sizes.empty() && layout.hasChannels(sizes, stated)) {
        channels = sizes[0];
        sizes.erase(sizes.begin());
    }
    const int axes = static_cast<int>(sizes.size()), dims = stated ? stated : std::clamp(axes, 2, 3);
    if (axes < dims)
        refuse(
            format("a %dD image needs an array with %d axes besides the channels, but this has %d", dims, dims, axes));
    const Image outline(
        makeGeometry({sizes.begin(), sizes.begin() + dims}, layout.spacing, layout.origin, layout.direction),
        pixels.type, channels, layout.frameAxes({sizes.begin() + dims, sizes.end()}));
    sizes.resize(dims);
    if (axes > dims)
        sizes.push_back(outline.frames());
    const Image image = outline.withPixels(pixels.matrix({sizes.rbegin(), sizes.rend()}, channels));
    return layout.geometry ? image.withGeometry(*layout.geometry) : image;
}

std::vector<size_t> shapeOf(const Image& image) {
    const Geometry& grid = image.geometry();
    std::vector<size_t> shape(image.channels() > 1 ? 1 : 0, image.channels());
    shape.insert(shape.end(), grid.size.val, grid.size.val + grid.dims);
    for (const FrameAxis& axis : image.frameAxes())
        shape.push_back(axis.size);
    return {shape.rbegin(), shape.rend()};
}

Array viewOf(const Image& image) {
    return arrayOver(withoutGil([&] { return image.mat(); }), shapeOf(image), image.pixelType(), false);
}

template <class Hinted, class Value>
Hinted ofFrameAxes(const Image& image, Value FrameAxis::*member) {
    std::vector<Value> values;
    for (const FrameAxis& axis : image.frameAxes())
        values.push_back(axis.*member);
    return tupleOf<Hinted>(values, static_cast<int>(values.size()));
}

void construct(nb::pointer_and_handle<Image> self, const ArrayLike& array, const std::optional<Geometry>& geometry,
               const std::optional<Numbers>& spacing, const std::optional<Numbers>& origin,
               const std::optional<ArrayLike>& direction, std::optional<int> dims, std::optional<bool> channels,
               const std::optional<Numbers>& frameSpacing, const std::optional<Numbers>& frameOrigin, bool copy) {
    const Pixels pixels(array, copy);
    new (self.p) Image(wrap(pixels, {geometry, spacing, origin, direction, dims, channels, frameSpacing, frameOrigin}));
    nb::setattr(self.h, "_lender", pixels.lender);
}

ImageHandle withGeometry(nb::pointer_and_handle<Image> self, const Geometry& geometry) {
    auto result = hinted<ImageHandle>(self.p->withGeometry(geometry));
    result.attr("__dict__").attr("update")(self.h.attr("__dict__"));
    return result;
}

Image emptyLike(const Image& image, const std::optional<DTypeLike>& dtype, std::optional<int> channels) {
    return {image.geometry(), dtype ? asPixelType(*dtype) : image.pixelType(), channels.value_or(image.channels()),
            image.frameAxes()};
}

void bindProperties(nb::class_<Image>& type) {
    type.def_prop_ro("array", viewOf,
                     "A read-only view of the pixels, which are first brought from their device if need be.")
        .def_prop_ro("geometry", [](const Image& self) { return self.geometry(); })
        .def_prop_ro(
            "shape",
            [](const Image& self) {
                const std::vector<size_t> shape = shapeOf(self);
                return tupleOf<IntTuple>(shape, static_cast<int>(shape.size()));
            },
            "That of `array`: frames, z, y, x and channels, as far as it has them.")
        .def_prop_ro("dtype",
                     [](const Image& self) {
                         return hinted<DType>(nb::module_::import_("numpy").attr("dtype")(nameOf(self.pixelType())));
                     })
        .def_prop_ro("channels", &Image::channels)
        .def_prop_ro("frames", &Image::frames, "The product of `frame_size`: 1 for a plain image.")
        .def_prop_ro(
            "frame_size", [](const Image& self) { return ofFrameAxes<IntTuple>(self, &FrameAxis::size); },
            "The lengths of the axes beyond x, y and z, such as time.")
        .def_prop_ro("frame_spacing",
                     [](const Image& self) { return ofFrameAxes<FloatTuple>(self, &FrameAxis::spacing); })
        .def_prop_ro("frame_origin",
                     [](const Image& self) { return ofFrameAxes<FloatTuple>(self, &FrameAxis::origin); })
        .def_prop_ro(
            "path", [](nb::handle_t<Image> self) { return pathOf(self); }, "The file that it was read from.")
        .def_prop_ro("transfers", &Image::transfers, "How often these pixels have been moved.");
}

} // namespace

nb::object asImageObject(nb::handle image) {
    if (nb::isinstance<Image>(image))
        return nb::borrow(image);
    const RunningCall call;
    return converter("image")(image);
}

nb::object asImageObjectOn(nb::handle image, const Geometry& grid, const char* what) {
    const RunningCall call;
    return nb::isinstance<Image>(image) ? nb::borrow(image) : converter("image")(image, grid, what);
}

nb::object lenderOf(nb::handle image) {
    return nb::getattr(image, "_lender", nb::none());
}

std::optional<std::filesystem::path> pathOf(nb::handle image) {
    return nb::cast<std::optional<std::filesystem::path>>(nb::getattr(image, "_path", nb::none()));
}

Image asImage(nb::handle image) {
    const nb::object object = asImageObject(image);
    auto result = nb::cast<Image>(object);
    if (!lenderOf(object).is_none())
        result.mat(Access::ReadWrite);
    return result;
}

Image ownedImage(nb::handle image) {
    const nb::object object = asImageObject(image);
    const auto pixels = nb::cast<Image>(object);
    return lenderOf(object).is_none() ? pixels : withoutGil([&] { return pixels.withPixels(pixels.mat().clone()); });
}

void bindImage(nb::module_& module) {
    nb::class_<TransferCounts>(module, "TransferCounts", "Counts of whole-image transfers.")
        .def_ro("uploads", &TransferCounts::uploads)
        .def_ro("downloads", &TransferCounts::downloads)
        .def_ro("between_contexts", &TransferCounts::betweenContexts)
        .def("__repr__", [](const TransferCounts& self) {
            return format("<oclreg.TransferCounts %d up, %d down, %d between contexts>", self.uploads, self.downloads,
                          self.betweenContexts);
        });

    nb::class_<Image> type(module, "Image", nb::dynamic_attr(),
                           "Pixels with a geometry. They may be on the host and on several devices at once.");
    type.def("__init__", construct, "array"_a, "geometry"_a = nb::none(), nb::kw_only(), "spacing"_a = nb::none(),
             "origin"_a = nb::none(), "direction"_a = nb::none(), "dims"_a = nb::none(), "channels"_a = nb::none(),
             "frame_spacing"_a = nb::none(), "frame_origin"_a = nb::none(), "copy"_a = false,
             "Wraps an array with the axes [frames...,] [z,] y, x[, channel].\n\n"
             "Of three or more axes, a last one of up to 4 values holds channels, unless `channels`, `dims` or the\n"
             "geometry says otherwise. A contiguous array is not copied, and each call sees its present values.\n"
             "With `copy`, the image has pixels of its own, which stay on a device between calls.")
        .def_static(
            "empty",
            [](const GridLike& grid, const DTypeLike& dtype, int channels) {
                return Image(asGeometry(grid), asPixelType(dtype), channels);
            },
            "grid"_a, "dtype"_a = "float32", "channels"_a = 1,
            "An image whose values are not set yet. Memory is allocated where it is first used.")
        .def("empty_like", emptyLike, "dtype"_a = nb::none(), "channels"_a = nb::none(),
             "An empty() image with this one's geometry and frames.")
        .def("with_geometry", withGeometry, "geometry"_a, "The same pixels on another grid of the same size.")
        .def(
            "__array__",
            [](const Image& self, const std::optional<DTypeLike>& dtype, std::optional<bool> copy) {
                return hinted<Array>(converter("exported")(viewOf(self), dtype, copy));
            },
            "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def("__reduce__", [](nb::handle_t<Image> self) { return hinted<State>(converter("reduced_image")(self)); })
        .def("__repr__", [](const Image& self) { return "<oclreg.Image " + self.toString() + ">"; });
    bindProperties(type);
}

} // namespace cv::oclreg::python
