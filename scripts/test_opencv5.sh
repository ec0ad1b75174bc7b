#!/usr/bin/env bash
# Builds with Clang against conda-forge's OpenCV 5.0, which has no OpenCL, and runs the C++ tests.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
work=$root/build/opencv5
prefix=$work/conda

install_build_packages clang libgomp1
if [ ! -d "$prefix/include/opencv5" ]; then
    command -v micromamba >/dev/null || fail "this needs micromamba on the PATH"
    # Only what core and imgproc load. The package's full list of dependencies has Qt, FFmpeg and OpenVINO in it.
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps \
        libopencv=5.0 libstdcxx libgcc libblas libcblas liblapack libopenblas libgfortran5 ||
        fail "micromamba could not install OpenCV 5.0 from conda-forge"
fi

# That OpenCV needs the newer C++ library beside it.
configure clang -B "$work/build" -DOpenCV_ROOT="$prefix" -DOCLREG_WITH_IMGCODECS=OFF \
    -DCMAKE_EXE_LINKER_FLAGS="-L\"$prefix/lib\" -Wl,-rpath,\"$prefix/lib\"" "$@"
cmake --build "$work/build" -- -k 0
run_ctest "$work/build"
