// What the generated cv2.oclreg needs beyond OpenCV's own converters.
#include "opencv2/oclreg.hpp"

// The generator's spellings of argument types.
using ocl_OpenCLExecutionContext = ocl::OpenCLExecutionContext;
using vector_Transform = std::vector<oclreg::Transform>;
using vector_Vec3d = std::vector<Vec3d>;

CV_PY_TO_CLASS(ocl::OpenCLExecutionContext)
CV_PY_FROM_CLASS(ocl::OpenCLExecutionContext)

template <>
struct PyOpenCV_Converter<std::optional<oclreg::PixelType>> {
    static PyObject* from(const std::optional<oclreg::PixelType>& type) {
        if (!type)
            Py_RETURN_NONE;
        return pyopencv_from(*type);
    }

    static bool to(PyObject* object, std::optional<oclreg::PixelType>& type, const ArgInfo& info) {
        oclreg::PixelType value{};
        if (!pyopencv_to(object, value, info))
            return false;
        type = object == Py_None ? std::nullopt : std::optional(value);
        return true;
    }
};

#define PYOPENCV_EXTRA_CONSTANTS_OCLREG {"BORDER_CUTOFF", oclreg::BORDER_CUTOFF},
