#!/usr/bin/env bash
# Runs the C++ suites under AddressSanitizer and UndefinedBehaviorSanitizer. doc/building.md says what that covers.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
build=$root/build/sanitize

install_build_packages clang libclang-rt-dev pocl-opencl-icd
configure sanitize "$@"
cmake --build "$build" --target opencv_test_oclreg opencv_test_oclreg_io

export UBSAN_OPTIONS=print_stacktrace=1 GTEST_BRIEF=1
# All tests on the CPU path, in two halves, and beside them those of the host code that drives a device.
halves=()
for half in 0 1; do
    GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=$half OPENCV_OPENCL_RUNTIME=disabled OCLREG_TEST_REQUIRE_OPENCL=0 \
        "$build/bin/opencv_test_oclreg" '--gtest_filter=-TilesOnCpu*' &
    halves+=($!)
done
status=0
"$build/bin/opencv_test_oclreg_io" || status=1
printf 'leak:%s\n' libpocl libLLVM >"$build/pocl-leaks" # PoCL's compiler leaks. The tests count our buffers themselves.
LSAN_OPTIONS="suppressions='$build/pocl-leaks':print_suppressions=0" OCLREG_TEST_REQUIRE_OPENCL=1 \
    "$build/bin/opencv_test_oclreg" '--gtest_filter=Context*:Image*:RegisterFaults*' || status=1
for half in "${halves[@]}"; do
    wait "$half" || status=1
done
exit $status
