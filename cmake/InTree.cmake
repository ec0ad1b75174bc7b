# Builds a module inside OpenCV's tree. These are macros because OpenCV's own commands look at the calling file's
# folder, and return from that file in OpenCV's first pass.
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Bindings.cmake")
get_filename_component(OCLREG_ROOT "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)

# oclreg_require_in_tree(<module> <variable>...) turns the module off, and says why, unless all variables are true.
macro(oclreg_require_in_tree module)
  foreach(variable ${ARGN})
    if(NOT ${variable})
      message(STATUS "Module opencv_${module} is disabled because ${variable} is not set; see its doc/building.md")
      ocv_module_disable(${module})
    endif()
  endforeach()
endmacro()

# oclreg_define_in_tree(<module> <dependency>...) is ocv_define_module without tests.
macro(oclreg_define_in_tree module)
  set(OPENCV_MODULE_IS_PART_OF_WORLD OFF)
  ocv_add_module(${module} ${ARGN} WRAP python)
  # OpenCV's stricter warnings, which differ from release to release, are not ours.
  ocv_warnings_disable(CMAKE_CXX_FLAGS -Wshadow -Wundef -Wmissing-declarations -Wmissing-prototypes -Wsign-promo)
  ocv_glob_module_sources()
  ocv_module_include_directories()
  ocv_create_module()
  ocv_add_samples()
  oclreg_configure_library(${the_module})
endmacro()

# oclreg_configure_in_tree_test(<target> <include folder>...), if OpenCV's options made that target.
function(oclreg_configure_in_tree_test target)
  if(TARGET ${target})
    oclreg_configure_target(${target})
    target_include_directories(${target} PRIVATE "${OCLREG_ROOT}/src" ${ARGN})
  endif()
endfunction()
