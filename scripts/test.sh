#!/usr/bin/env bash
# Installs what is missing, builds oclreg on its own and as a wheel, and runs the C++ and Python tests.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_build_packages pocl-opencl-icd oclgrind mricron-data elastix
use_python_packages test
use_python_packages lint
configure release "$@"
cmake --build "$root/build/release"
wheel=$("$root/scripts/wheel.sh" | tail -n 1)
python -m pip install --quiet --no-deps --force-reinstall "$wheel"
status=0
run_ctest "$root/build/release" || status=1
python -m pytest -q -n "$CMAKE_BUILD_PARALLEL_LEVEL" --dist loadgroup "$root/test/python" || status=1
exit $status
