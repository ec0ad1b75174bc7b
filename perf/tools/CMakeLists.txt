# One benchmark program for each bench_*.cpp.
file(GLOB sources CONFIGURE_DEPENDS bench_*.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name} PRIVATE opencv_oclreg opencv_imgproc)
endforeach()
