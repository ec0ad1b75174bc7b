# The entry for OPENCV_EXTRA_MODULES_PATH. The module itself is the repository's root, so OpenCV is sent there.
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
include("${root}/CMakeLists.txt")
set(OPENCV_MODULE_opencv_oclreg_LOCATION "${root}" CACHE INTERNAL "")
