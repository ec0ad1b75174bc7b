#!/usr/bin/env bash
# Runs the C++ suites under AddressSanitizer and UndefinedBehaviorSanitizer, on the CPU path with baseline kernels.
# The kernels keep their -O3: at -O1, Clang 14 takes minutes over each instrumented transform kernel.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages clang libclang-rt-dev
configure sanitize
cmake --build "$root/build/sanitize" --target opencv_test_oclreg opencv_test_oclreg_io
OPENCV_OPENCL_RUNTIME=disabled run_ctest "$root/build/sanitize" -R '^opencv_test_oclreg_(disabled|io)$'
