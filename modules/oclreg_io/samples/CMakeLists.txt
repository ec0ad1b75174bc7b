# It has a kernel of its own.
if(NOT OCLREG_OPENCV_HAS_OPENCL)
  return()
endif()

add_executable(example_oclreg_stream_frames stream_frames.cpp)
target_link_libraries(example_oclreg_stream_frames PRIVATE opencv_oclreg_io opencv_imgproc)
find_library(OCLREG_highgui_LIBRARY opencv_highgui)
if(TARGET opencv_highgui OR (NOT OpenCV_FOUND AND OCLREG_highgui_LIBRARY))
  target_compile_definitions(example_oclreg_stream_frames PRIVATE WITH_WINDOW)
  target_link_libraries(example_oclreg_stream_frames PRIVATE opencv_highgui)
endif()

if(OCLREG_POCL_ICD)
  add_test(NAME example_oclreg_stream_frames
    COMMAND "${CMAKE_COMMAND}" -E env --unset=DISPLAY --unset=WAYLAND_DISPLAY $<TARGET_FILE:example_oclreg_stream_frames>)
  set_tests_properties(example_oclreg_stream_frames PROPERTIES
    PASS_REGULAR_EXPRESSION "Wrote 25 frames")
endif()
