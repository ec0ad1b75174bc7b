#pragma once

#include "input.hpp"

#include <dlfcn.h>

namespace cv::oclreg::detail {

/// A function of a library that is loaded only when a file needs it, and then stays. `need` starts the error message.
template <typename Function>
Function* pluginFunction(const char* library, const char* name, const std::string& need) {
    void* const plugin = dlopen(library, RTLD_LAZY);
    if (plugin == nullptr)
        fail(need + ": " + dlerror());
    return reinterpret_cast<Function*>(dlsym(plugin, name));
}

} // namespace cv::oclreg::detail
