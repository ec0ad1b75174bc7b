# oclreg_add_test_program(<name> <library under test> <source>...)
function(oclreg_add_test_program name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE
    "${PROJECT_SOURCE_DIR}/test" "${PROJECT_SOURCE_DIR}/src" "${OCLREG_OPENCL_HEADERS}")
  target_compile_definitions(${name} PRIVATE OCLREG_STANDALONE)
  target_link_libraries(${name} PRIVATE ${library} opencv_imgproc GTest::gtest Threads::Threads)
  oclreg_configure_target(${name})
endfunction()

function(oclreg_add_export_test library)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    add_test(NAME ${library}_exports
      COMMAND sh "${PROJECT_SOURCE_DIR}/test/check_exports.sh" "${CMAKE_NM}" $<TARGET_FILE:${library}>)
  endif()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS test_*.cpp)
oclreg_add_test_program(opencv_test_oclreg opencv_oclreg ${sources})
oclreg_add_export_test(opencv_oclreg)
add_executable(filter_driver python/filter_driver.cpp)
target_link_libraries(filter_driver PRIVATE opencv_oclreg)

# oclreg_add_test_run(<name> <gtest filter> [<VARIABLE=value>...])
function(oclreg_add_test_run name filter)
  add_test(NAME ${name} COMMAND opencv_test_oclreg "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

set(cpu_only OPENCV_OPENCL_RUNTIME=disabled OCLREG_TEST_REQUIRE_OPENCL=0)

# Everything runs on the CPU path and the strongest OpenCL device, and again with OpenCL off.
if(OCLREG_OPENCV_HAS_OPENCL)
  find_file(OCLREG_POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors)
  find_file(OCLREG_OCLGRIND_ICD liboclgrind-rt-icd.so PATHS /usr/lib /usr/local/lib PATH_SUFFIXES oclgrind)
  oclreg_add_test_run(opencv_test_oclreg_disabled "-TilesOnCpu*" ${cpu_only})
endif()
set(required OCLREG_TEST_REQUIRE_OPENCL=1)
if(NOT OCLREG_POCL_ICD)
  oclreg_add_test_run(opencv_test_oclreg "*")
else()
  oclreg_add_test_run(opencv_test_oclreg "*" ${required})
  # Copy mode takes PoCL down the path of a discrete GPU. As on such a machine, OpenCV gets a default context.
  oclreg_add_test_run(opencv_test_oclreg_copy_mode "Context*:Image*" ${required} "OCL_ICD_VENDORS=${OCLREG_POCL_ICD}"
                      OPENCV_OPENCL_BUFFER_FORCE_COPYING=1 OPENCV_OPENCL_DEVICE=:CPU:)
  add_test(NAME example_oclreg_worker_per_context COMMAND example_oclreg_worker_per_context)
  set_tests_properties(example_oclreg_worker_per_context PROPERTIES PASS_REGULAR_EXPRESSION "mean 14 from")

  # Each way to lose OpenCL gives its own reason.
  function(oclreg_expect_reason name setting reason)
    add_test(NAME oclreg_reason_${name} COMMAND example_oclreg_worker_per_context)
    set_tests_properties(oclreg_reason_${name} PROPERTIES ENVIRONMENT "${setting}" PASS_REGULAR_EXPRESSION "${reason}")
  endfunction()
  set(nothing "${CMAKE_CURRENT_BINARY_DIR}/no_vendors")
  file(MAKE_DIRECTORY "${nothing}")
  oclreg_expect_reason(no_loader "OPENCV_OPENCL_RUNTIME=${nothing}/libOpenCL.so" "loader .* cannot be loaded")
  oclreg_expect_reason(no_vendor_file "OCL_ICD_VENDORS=${nothing}" "no OpenCL vendor file in")
  oclreg_expect_reason(disabled OPENCV_OPENCL_DEVICE=disabled "disabled by OPENCV_OPENCL_DEVICE")
endif()

# The kernels of older processors, with the newer instruction sets hidden from OpenCV.
if("avx2" IN_LIST OCLREG_CPU_TARGETS AND "avx512" IN_LIST OCLREG_CPU_TARGETS)
  oclreg_add_test_run(opencv_test_oclreg_avx2 "-TilesOnCpu*" ${cpu_only} OPENCV_CPU_DISABLE=AVX512-SKX)
endif()
if("avx2" IN_LIST OCLREG_CPU_TARGETS AND "baseline" IN_LIST OCLREG_CPU_TARGETS)
  oclreg_add_test_run(opencv_test_oclreg_baseline "-TilesOnCpu*" ${cpu_only} OPENCV_CPU_DISABLE=AVX512-SKX,AVX2)
endif()

# PoCL accepts buffers of other contexts. Oclgrind keeps contexts apart, and reports every invalid access.
if(OCLREG_OCLGRIND_ICD)
  oclreg_add_test_run(opencv_test_oclreg_oclgrind "Context*:Image*" ${required} "OCL_ICD_VENDORS=${OCLREG_OCLGRIND_ICD}")
  set_tests_properties(opencv_test_oclreg_oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Invalid (read|write)")
  # Oclgrind lacks some of the intrinsics that optimising and inlining bring in.
  oclreg_add_test_run(opencv_test_oclreg_oclgrind_filters
    "Cast*:Shrink*:Gaussian.Other*:Sampler.Nearest:Sampler.Is*:Sampler.Interleaved*"
    ${required} "OCL_ICD_VENDORS=${OCLREG_OCLGRIND_ICD}" OCLGRIND_DATA_RACES=1 OPENCV_OPENCL_CACHE_DIR=disabled
    "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -Dalways_inline=unused")
  set_tests_properties(opencv_test_oclreg_oclgrind_filters PROPERTIES FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence")
  oclreg_add_test_run(opencv_test_oclreg_oclgrind_resampling
    "*/Resample.Edges*/1:*/Resample.Label*/1:*/Resample.Wild*/1:*/Resample.SplineAlong*/1:*/TransformOnGrid.Field*/1:*/TransformOnGrid.InverseReports*/1"
    ${required} "OCL_ICD_VENDORS=${OCLREG_OCLGRIND_ICD}" OCLGRIND_DATA_RACES=1 OPENCV_OPENCL_CACHE_DIR=disabled)
  set_tests_properties(opencv_test_oclreg_oclgrind_resampling PROPERTIES FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence")
endif()
