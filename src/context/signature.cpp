#include "context/signature.hpp"

#include "context/elementwise.hpp"

#include <string_view>

namespace cv::oclreg::detail {
namespace {

struct ScalarType {
    const char* name;
    char kind;
    size_t bytes;
};

constexpr std::array<ScalarType, 11> scalars = {{{"char", 'i', 1},
                                                 {"uchar", 'u', 1},
                                                 {"short", 'i', 2},
                                                 {"ushort", 'u', 2},
                                                 {"int", 'i', 4},
                                                 {"uint", 'u', 4},
                                                 {"long", 'i', 8},
                                                 {"ulong", 'u', 8},
                                                 {"half", 'f', 2},
                                                 {"float", 'f', 4},
                                                 {"double", 'f', 8}}};

Number parseNumber(const std::string& text) {
    for (const ScalarType& scalar : scalars)
        for (const int count : {1, 2, 3, 4, 8, 16})
            if (const Number number{scalar.kind, scalar.bytes, count}; text == nameOfNumber(number))
                return number;
    return {};
}

Parameter readParameter(cl_kernel kernel, cl_uint index) {
    const auto query = OCLREG_CL(clGetKernelArgInfo);
    const std::string type = queryText(query, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const auto space =
        queryValue<cl_kernel_arg_address_qualifier>(query, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    Parameter parameter;
    parameter.name = queryText(query, kernel, index, CL_KERNEL_ARG_NAME);
    parameter.declaration = type;
    parameter.number = parseNumber(type.substr(0, type.find_last_not_of(" *") + 1));

    const auto access =
        queryValue<cl_kernel_arg_access_qualifier>(query, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    if (access != CL_KERNEL_ARG_ACCESS_NONE) {
        parameter.kind = Parameter::Kind::Texture;
        parameter.textureDims = type.find("image2d_t") != std::string::npos   ? 2
                                : type.find("image3d_t") != std::string::npos ? 3
                                                                              : 0;
        parameter.isWritten = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    } else if (type == "sampler_t") {
        parameter.kind = Parameter::Kind::Sampler;
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
        parameter.kind = Parameter::Kind::Local;
        parameter.declaration = "local " + type;
    } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        const auto qualifiers =
            queryValue<cl_kernel_arg_type_qualifier>(query, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
        parameter.kind = Parameter::Kind::Buffer;
        parameter.isConstant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        parameter.isWritten = !parameter.isConstant && !(qualifiers & CL_KERNEL_ARG_TYPE_CONST);
        parameter.declaration = (parameter.isConstant ? "constant " : "global ") + type;
    }
    return parameter;
}

} // namespace

Number numberOfDepth(int depth) {
    const std::string_view name = openclTypeOf(depth);
    return {depth >= CV_32F ? 'f' : name[0] == 'u' ? 'u' : 'i', static_cast<size_t>(CV_ELEM_SIZE1(depth)), 1};
}

std::string nameOfNumber(const Number& number) {
    for (const ScalarType& scalar : scalars)
        if (scalar.kind == number.kind && scalar.bytes == number.bytes)
            return scalar.name + (number.count > 1 ? std::to_string(number.count) : "");
    return "a type that OpenCL lacks";
}

std::vector<Parameter> readSignature(cl_kernel kernel, size_t count) {
    std::vector<Parameter> parameters;
    for (cl_uint index = 0; index < count; ++index)
        parameters.push_back(readParameter(kernel, index));
    for (size_t index = 0; index < count; ++index) {
        const Parameter& integer = parameters[index];
        if (integer.kind != Parameter::Kind::Value || !isInteger(integer.number) || integer.number.count != 1)
            continue;
        for (Parameter& array : parameters)
            for (size_t i = 0; i < companionCount; ++i)
                if (integer.name == array.name + companionSuffixes[i])
                    array.companions[i] = index;
    }
    return parameters;
}

} // namespace cv::oclreg::detail
