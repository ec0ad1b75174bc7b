# One file for both builds: inside OpenCV (through modules/oclreg) and stand-alone.
if(COMMAND ocv_define_module)
  include("${CMAKE_CURRENT_LIST_DIR}/cmake/InTree.cmake")
  return()
endif()

cmake_minimum_required(VERSION 3.21)
project(oclreg VERSION 0.1.0 LANGUAGES C CXX)

option(OCLREG_BUILD_IO "Build the file module and the oclreg command" ON)
option(OCLREG_BUILD_TESTS "Build the tests, samples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_options(-Wall -Wextra)

include(cmake/FindOpenCVModules.cmake)
include(cmake/Kernels.cmake)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(opencv_oclreg SHARED ${sources})
target_include_directories(opencv_oclreg PUBLIC include PRIVATE src)
target_compile_definitions(opencv_oclreg PRIVATE CVAPI_EXPORTS)
target_link_libraries(opencv_oclreg PUBLIC opencv_core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
oclreg_add_kernels(opencv_oclreg)

if(OCLREG_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  add_subdirectory(test)
endif()

if(OCLREG_BUILD_IO)
  add_subdirectory(modules/oclreg_io)
  add_subdirectory(apps)
endif()
