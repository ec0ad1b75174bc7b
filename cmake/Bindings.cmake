# oclreg_wrap_headers(<header>...) gives the named headers of the current module, and no others, to the generator of
# OpenCV's Python bindings. Call it from the module's own CMakeLists.txt.
#
# That generator's parser knows neither `namespace a::b` nor default values of members, so it gets copies without
# them. It takes only what lies under a module's location, so later modules are told that this one is where the copies
# are. The compiler still reads the originals: the generator includes a header by its name from `opencv2/` on.
macro(oclreg_wrap_headers)
  set(location "${CMAKE_CURRENT_BINARY_DIR}/bindings")
  set(copies "")
  foreach(header ${ARGN})
    set(original "${CMAKE_CURRENT_LIST_DIR}/include/opencv2/${header}")
    set(copy "${location}/include/simplified/opencv2/${header}")
    oclreg_simplify_header("${original}" "${copy}")
    list(APPEND copies "${copy}")
  endforeach()
  file(GLOB converters "${CMAKE_CURRENT_LIST_DIR}/misc/python/pyopencv_*.hpp")
  foreach(converter IN LISTS converters)
    file(MAKE_DIRECTORY "${location}/misc/python")
    configure_file("${converter}" "${location}/misc/python" COPYONLY)
  endforeach()
  set(OPENCV_MODULE_${the_module}_LOCATION "${location}" PARENT_SCOPE)
  set(OPENCV_MODULE_${the_module}_HEADERS "${copies}" PARENT_SCOPE)
  target_include_directories(${the_module} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>")
endmacro()

function(oclreg_simplify_header original copy)
  file(READ "${original}" text)
  string(REPLACE "namespace cv::oclreg {" "namespace cv { namespace oclreg {" text "${text}")
  string(REPLACE "} // namespace cv::oclreg" "} }" text "${text}")
  string(REGEX REPLACE "(CV_PROP[^=;]*) =[^;]*;" "\\1;" text "${text}")
  # One type that it does not know would cost all of cv2 its typing stubs.
  string(REGEX REPLACE "std::optional<([A-Za-z]+)>" "\\1" text "${text}")
  file(WRITE "${copy}.new" "${text}")
  configure_file("${copy}.new" "${copy}" COPYONLY) # An unchanged copy keeps its time.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
endfunction()
