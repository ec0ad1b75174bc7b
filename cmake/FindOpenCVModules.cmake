# Provides the targets opencv_core, opencv_imgproc and opencv_imgcodecs, as far as they are installed, and sets
# OpenCV_VERSION and OpenCV_INCLUDE_DIRS. The installed package uses this file too.
# Debian keeps OpenCVConfig.cmake in a package that pulls in every module, so plain libraries are accepted as well.
find_package(OpenCV QUIET COMPONENTS core imgproc)
if(OpenCV_FOUND)
  return()
endif()

find_path(OpenCV_HEADERS opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4)
find_path(OpenCV_CONFIG_HEADERS opencv2/cvconfig.h PATH_SUFFIXES opencv5 opencv4)
if(NOT OpenCV_HEADERS OR NOT OpenCV_CONFIG_HEADERS)
  return()
endif()

file(READ "${OpenCV_HEADERS}/opencv2/core/version.hpp" text)
string(REGEX MATCH "CV_VERSION_MAJOR +([0-9]+)[^0-9]+([0-9]+)" text "${text}")
set(OpenCV_VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2})
set(OpenCV_INCLUDE_DIRS "${OpenCV_HEADERS}" "${OpenCV_CONFIG_HEADERS}")
foreach(module core imgproc imgcodecs)
  find_library(OpenCV_${module}_LIBRARY opencv_${module})
  if(OpenCV_${module}_LIBRARY AND NOT TARGET opencv_${module})
    add_library(opencv_${module} UNKNOWN IMPORTED)
    set_target_properties(opencv_${module} PROPERTIES
      IMPORTED_LOCATION "${OpenCV_${module}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${OpenCV_INCLUDE_DIRS}")
  endif()
endforeach()
