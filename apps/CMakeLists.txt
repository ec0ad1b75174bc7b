find_package(CLI11 2 QUIET)
if(NOT CLI11_FOUND)
  oclreg_missing("CLI11 2 was not found")
endif()

add_executable(oclreg main.cpp register.cpp warp.cpp points.cpp files.cpp describe.cpp devices.cpp mapping.cpp
  elastix.cpp batch.cpp motion.cpp)
target_include_directories(oclreg PRIVATE ../src)
target_compile_definitions(oclreg PRIVATE OCLREG_VERSION="${PROJECT_VERSION}")
target_link_libraries(oclreg PRIVATE opencv_oclreg_io CLI11::CLI11 Threads::Threads)
oclreg_configure_target(oclreg)

add_executable(oclreg_demo demo.cpp)
target_link_libraries(oclreg_demo PRIVATE opencv_oclreg_io)

if(OCLREG_BUILD_TESTS)
  foreach(name cases motion poses)
    add_executable(oclreg_${name} ../perf/tools/run_${name}.cpp)
    target_include_directories(oclreg_${name} PRIVATE . ../src)
    target_link_libraries(oclreg_${name} PRIVATE opencv_oclreg_io CLI11::CLI11)
  endforeach()
  target_sources(oclreg_cases PRIVATE ../perf/tools/scores.cpp)
endif()
