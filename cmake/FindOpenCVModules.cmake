# Provides the targets opencv_core, opencv_imgproc and, where it exists, opencv_imgcodecs.
# Debian keeps OpenCVConfig.cmake in a package that pulls in every module, so plain libraries are accepted too.
find_package(OpenCV QUIET COMPONENTS core imgproc)
if(OpenCV_FOUND)
  return()
endif()

find_path(OpenCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
find_path(OpenCV_CONFIG_HEADERS opencv2/cvconfig.h PATH_SUFFIXES opencv5 opencv4 REQUIRED)
set(OpenCV_INCLUDE_DIRS "${OpenCV_HEADERS}" "${OpenCV_CONFIG_HEADERS}")
foreach(module core imgproc imgcodecs)
  find_library(OpenCV_${module}_LIBRARY opencv_${module})
  if(OpenCV_${module}_LIBRARY)
    add_library(opencv_${module} UNKNOWN IMPORTED)
    set_target_properties(opencv_${module} PROPERTIES
      IMPORTED_LOCATION "${OpenCV_${module}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OpenCV_INCLUDE_DIRS}")
  elseif(NOT module STREQUAL "imgcodecs")
    message(FATAL_ERROR "OpenCV's ${module} library was not found: install libopencv-${module}-dev or set OpenCV_DIR")
  endif()
endforeach()
