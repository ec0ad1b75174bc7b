# Provides the targets opencv_core, opencv_imgproc and, where it exists, opencv_imgcodecs.
# Debian keeps OpenCVConfig.cmake in a package that pulls in every module, so plain libraries are accepted too.
function(oclreg_check_opencv_version version)
  if(version VERSION_LESS 4.6)
    message(FATAL_ERROR "oclreg needs OpenCV 4.6 or later, as in Debian 12 and Ubuntu 24.04, but found ${version}. "
                        "Set OpenCV_DIR to a newer one.")
  endif()
endfunction()

find_package(OpenCV QUIET COMPONENTS core imgproc)
if(OpenCV_FOUND)
  oclreg_check_opencv_version(${OpenCV_VERSION})
  return()
endif()

find_path(OpenCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
find_path(OpenCV_CONFIG_HEADERS opencv2/cvconfig.h PATH_SUFFIXES opencv5 opencv4 REQUIRED)
file(READ "${OpenCV_HEADERS}/opencv2/core/version.hpp" text)
string(REGEX MATCH "CV_VERSION_MAJOR +([0-9]+)[^0-9]+([0-9]+)" text "${text}")
oclreg_check_opencv_version(${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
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
