#!/usr/bin/env bash
# Runs clang-tidy on the C++ of the stand-alone build, tests and kernels included. An argument, a regular expression,
# narrows it to some folders: `scripts/tidy.sh metric`.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
work=$root/build/tidy

install_build_packages clang clang-tidy python3-dev
use_python_packages wheel
# Most of the time goes into library headers, so the preset's one file for each folder is several times as fast.
configure clang -B "$work" -DOCLREG_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$(command -v python)"
cmake --build "$work" --target oclreg_kernel_sources >/dev/null
# Of the files generated from a kernel, the 3D one is enough.
run-clang-tidy -quiet -j "$CMAKE_BUILD_PARALLEL_LEVEL" -p "$work" "^(?!.*\.(cl|2d)\.cpp$|.*/nanobind/|.*\.c$).*(${1:-})" 2>&1 |
    { grep -Ev '(warning|error)s? generated\.$|clang-tidy\S* .* -p=' || true; }
