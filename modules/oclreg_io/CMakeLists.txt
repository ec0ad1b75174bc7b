option(OCLREG_WITH_IMGCODECS "Read and write TIFF, BMP, PNM and WebP through OpenCV's imgcodecs" ON)

find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
# Debian's NIFTIConfig.cmake names files that it does not ship, and libdeflate has none before 1.15.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(opencv_oclreg_io SHARED ${sources})
target_include_directories(opencv_oclreg_io PUBLIC include)
target_include_directories(opencv_oclreg_io SYSTEM PRIVATE "${NIFTI_INCLUDE_DIR}" "${DEFLATE_INCLUDE_DIR}")
target_compile_definitions(opencv_oclreg_io PRIVATE CVAPI_EXPORTS)
target_link_libraries(opencv_oclreg_io
  PUBLIC opencv_oclreg
  PRIVATE opencv_imgproc "${NIFTI_LIBRARY}" "${DEFLATE_LIBRARY}" ZLIB::ZLIB PNG::PNG JPEG::JPEG
          nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(opencv_oclreg_io PROPERTIES BUILD_RPATH "$ORIGIN" INSTALL_RPATH "$ORIGIN")

if(OCLREG_WITH_IMGCODECS AND TARGET opencv_imgcodecs)
  add_library(opencv_oclreg_imgcodecs MODULE plugin/imgcodecs.cpp)
  target_link_libraries(opencv_oclreg_imgcodecs PRIVATE opencv_imgcodecs opencv_core)
  add_dependencies(opencv_oclreg_io opencv_oclreg_imgcodecs)
endif()

if(OCLREG_BUILD_TESTS)
  file(GLOB test_sources CONFIGURE_DEPENDS test/*.cpp)
  add_executable(opencv_test_oclreg_io ${test_sources} ../../test/test_main.cpp)
  target_include_directories(opencv_test_oclreg_io PRIVATE ../../test ../../src)
  target_compile_definitions(opencv_test_oclreg_io PRIVATE OCLREG_STANDALONE)
  target_link_libraries(opencv_test_oclreg_io PRIVATE opencv_oclreg_io GTest::gtest)
  add_test(NAME opencv_test_oclreg_io COMMAND opencv_test_oclreg_io)
endif()
