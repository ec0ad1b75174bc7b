file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(opencv_test_oclreg ${sources})
target_include_directories(opencv_test_oclreg PRIVATE . ../src)
target_compile_definitions(opencv_test_oclreg PRIVATE OCLREG_STANDALONE)
target_link_libraries(opencv_test_oclreg PRIVATE opencv_oclreg opencv_imgproc GTest::gtest Threads::Threads)

# oclreg_add_test_run(<name> <gtest filter> [<VARIABLE=value>...])
function(oclreg_add_test_run name filter)
  add_test(NAME ${name} COMMAND opencv_test_oclreg "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()

# Everything runs on the CPU path and the strongest OpenCL device, and again with OpenCL off.
if(OCLREG_OPENCV_HAS_OPENCL)
  find_file(OCLREG_POCL_ICD pocl.icd PATHS /etc/OpenCL/vendors)
  find_file(OCLREG_OCLGRIND_ICD liboclgrind-rt-icd.so PATHS /usr/lib /usr/local/lib PATH_SUFFIXES oclgrind)
  oclreg_add_test_run(opencv_test_oclreg_disabled "*" OPENCV_OPENCL_RUNTIME=disabled OCLREG_TEST_REQUIRE_OPENCL=0)
endif()
set(required OCLREG_TEST_REQUIRE_OPENCL=1)
if(NOT OCLREG_POCL_ICD)
  oclreg_add_test_run(opencv_test_oclreg "*")
else()
  oclreg_add_test_run(opencv_test_oclreg "*" ${required})
  # Copy mode takes PoCL down the path of a discrete GPU, which also gives OpenCV a default context.
  oclreg_add_test_run(opencv_test_oclreg_copy_mode "Context*:Image*" ${required} "OCL_ICD_VENDORS=${OCLREG_POCL_ICD}"
                      OPENCV_OPENCL_BUFFER_FORCE_COPYING=1 OPENCV_OPENCL_DEVICE=:CPU:)
  add_test(NAME example_oclreg_worker_per_context COMMAND example_oclreg_worker_per_context)
  set_tests_properties(example_oclreg_worker_per_context PROPERTIES PASS_REGULAR_EXPRESSION "mean 14 from")
endif()

# PoCL accepts buffers of other contexts. Oclgrind keeps contexts apart, and reports every invalid access.
if(OCLREG_OCLGRIND_ICD)
  oclreg_add_test_run(opencv_test_oclreg_oclgrind "Context*:Image*" ${required} "OCL_ICD_VENDORS=${OCLREG_OCLGRIND_ICD}")
  set_tests_properties(opencv_test_oclreg_oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Invalid (read|write)")
endif()
