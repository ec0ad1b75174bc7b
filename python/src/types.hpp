// The Python types of arguments, as nanobind checks them and as the generated stub names them.
#pragma once

#include "opencv2/oclreg.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

namespace cv::oclreg::python {

namespace nb = nanobind;
using namespace nb::literals;

inline bool isAnything(PyObject*) {
    return true;
}

/// Any object. The function that takes it converts it, and so can say what is wrong with it.
#define OCLREG_HINTED_OBJECT(Type, hint)                                                                               \
    class Type : public nb::object {                                                                                   \
        NB_OBJECT_DEFAULT(Type, object, hint, isAnything)                                                              \
    }

OCLREG_HINTED_OBJECT(Array, "oclreg._types.Array");
OCLREG_HINTED_OBJECT(ArrayLike, "numpy.typing.ArrayLike");
OCLREG_HINTED_OBJECT(DType, "numpy.dtype[typing.Any]");
OCLREG_HINTED_OBJECT(DTypeLike, "numpy.typing.DTypeLike");
OCLREG_HINTED_OBJECT(Device, "oclreg._types.Device");
OCLREG_HINTED_OBJECT(GridLike, "oclreg._types.GridLike");
OCLREG_HINTED_OBJECT(ImageHandle, "Image");
OCLREG_HINTED_OBJECT(ImageLike, "oclreg._types.ImageLike");
OCLREG_HINTED_OBJECT(Integers, "oclreg._types.Integers");
OCLREG_HINTED_OBJECT(Numbers, "oclreg._types.Numbers");
OCLREG_HINTED_OBJECT(Path, "oclreg._types.Path");
OCLREG_HINTED_OBJECT(FloatTuple, "tuple[float, ...]");
OCLREG_HINTED_OBJECT(IntTuple, "tuple[int, ...]");
OCLREG_HINTED_OBJECT(State, "tuple[typing.Any, ...]");

[[noreturn]] void refuse(const std::string& cause);

/// An enumeration whose values count from 0, as one of the strings that OCLREG_CHOICES lists.
template <class Enum, class Caster>
struct ChoiceCaster {
    using Value = Enum;
    template <class>
    using Cast = Enum;

    bool from_python(nb::handle source, uint32_t, nb::detail::cleanup_list*) noexcept {
        return nb::try_cast(source, given);
    }

    template <class>
    bool can_cast() const {
        return position() < std::size(Caster::names);
    }

    explicit operator Enum() const {
        if (!can_cast<Enum>())
            refuse("'" + given + "' is not one of " + Caster::list);
        return static_cast<Enum>(position());
    }

    static nb::handle from_cpp(Enum value, nb::rv_policy, nb::detail::cleanup_list*) noexcept {
        const auto index = static_cast<size_t>(value);
        return index < std::size(Caster::names) ? PyUnicode_FromString(Caster::names[index]) : nullptr;
    }

private:
    size_t position() const {
        return std::find(std::begin(Caster::names), std::end(Caster::names), given) - std::begin(Caster::names);
    }

    std::string given;
};

} // namespace cv::oclreg::python

/// For use at file scope. The names are in the order of the values.
#define OCLREG_CHOICES(Enum, ...)                                                                                      \
    template <>                                                                                                        \
    struct nanobind::detail::type_caster<Enum> : cv::oclreg::python::ChoiceCaster<Enum, type_caster<Enum>> {           \
        static constexpr auto Name = const_name("typing.Literal[" #__VA_ARGS__ "]");                                   \
        static constexpr const char* names[] = {__VA_ARGS__};                                                          \
        static constexpr const char* list = #__VA_ARGS__;                                                              \
    }

OCLREG_CHOICES(cv::oclreg::Interpolation, "nearest", "linear", "bspline", "label");
OCLREG_CHOICES(cv::oclreg::TransformKind, "translation", "rigid", "similarity", "affine", "homography", "bspline",
               "deformable");
OCLREG_CHOICES(cv::oclreg::Metric, "auto", "mean-squares", "correlation", "local-correlation", "mutual-information",
               "mind");
OCLREG_CHOICES(cv::oclreg::Preset, "fast", "default", "accurate");
OCLREG_CHOICES(cv::oclreg::Verdict, "success", "failure", "cancelled");
