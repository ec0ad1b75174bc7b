# Checks that the OpenCV that was found will do, and sets OCLREG_OPENCV_HAS_OPENCL.
foreach(module core imgproc)
  if(NOT TARGET opencv_${module})
    oclreg_missing("OpenCV's ${module} library was not found: install it or set OpenCV_DIR")
  endif()
endforeach()
if(OpenCV_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "oclreg needs OpenCV 4.6 or later, as in Debian 12 and Ubuntu 24.04, but found "
                      "${OpenCV_VERSION}. Set OpenCV_DIR to a newer one.")
endif()

# The Khronos headers are needed either way; the OpenCL library is not, because OpenCV loads it at run time.
find_path(OCLREG_OPENCL_HEADERS CL/cl.h)
if(NOT OCLREG_OPENCL_HEADERS)
  oclreg_missing("CL/cl.h was not found: install it or set OCLREG_OPENCL_HEADERS")
endif()

find_file(cvconfig opencv2/cvconfig.h PATHS ${OpenCV_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE)
find_file(cvconfig opencv2/cvconfig.h PATH_SUFFIXES opencv5 opencv4 NO_CACHE REQUIRED)
file(STRINGS "${cvconfig}" definition REGEX "^#define HAVE_OPENCL$")
if(definition)
  set(OCLREG_OPENCV_HAS_OPENCL ON)
else()
  set(OCLREG_OPENCV_HAS_OPENCL OFF)
  message(WARNING "This OpenCV was built without OpenCL (see ${cvconfig}), so oclreg will run on the CPU only. "
                  "For a GPU, set OpenCV_DIR to an OpenCV that was built with WITH_OPENCL=ON.")
endif()
