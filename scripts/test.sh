#!/usr/bin/env bash
# Installs what is missing, builds oclreg on its own, and runs the C++ and Python tests.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages pocl-opencl-icd oclgrind mricron-data elastix
use_python_packages test
configure release "$@"
cmake --build "$root/build/release"
status=0
run_ctest "$root/build/release" || status=1
python -m pytest -q -n "$CMAKE_BUILD_PARALLEL_LEVEL" "$root/test/python" || status=1
exit $status
