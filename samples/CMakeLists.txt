# One program for each source file, named as OpenCV names its samples.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(example_oclreg_${name} "${source}")
  target_link_libraries(example_oclreg_${name} PRIVATE opencv_oclreg opencv_imgproc Threads::Threads)
endforeach()
