find_package(CLI11 2 REQUIRED)

if(OCLREG_BUILD_TESTS)
  add_executable(oclreg_cases EXCLUDE_FROM_ALL ../perf/tools/run_cases.cpp)
  target_include_directories(oclreg_cases PRIVATE . ../src)
  target_link_libraries(oclreg_cases PRIVATE opencv_oclreg_io CLI11::CLI11)
endif()
