#!/usr/bin/env bash
# Builds oclreg as an extra module of the distribution's OpenCV source package, and runs its tests there,
# those of cv2.oclreg included.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
work=$root/build/in-tree

# Takes the source from the archive that the binary package comes from. The system's own lists stay as they are.
fetch_source() {
    local archive suite apt=$work/apt
    [ -n "$(apt-cache madison libopencv-core-dev)" ] || update_package_lists
    read -r _ _ _ _ archive suite _ < <(apt-cache madison libopencv-core-dev) || fail "no archive has OpenCV"
    rm -rf "$apt"
    mkdir -p "$apt/lists/partial"
    echo "deb-src $archive ${suite%/*} ${suite##*/}" >"$apt/sources.list"
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt")
    apt-get "${options[@]}" update
    (cd "$apt" && apt-get "${options[@]}" source opencv >/dev/null)
    mv "$apt"/opencv-*/ "$work/opencv"
    rm -rf "$apt"
}

install_build_packages dpkg-dev xz-utils pocl-opencl-icd python3-dev python3-numpy
[ -d "$work/opencv" ] || fetch_source

# The package has no 3rdparty folder, and the tests need none of these. -O0 halves the time of the build.
options=()
for feature in TIFF WEBP OPENJPEG JASPER OPENEXR PROTOBUF FLATBUFFERS QUIRC ITT IPP ADE FFMPEG GSTREAMER V4L 1394 GTK \
    VTK LAPACK EIGEN VA VA_INTEL OBSENSOR; do
    options+=("-DWITH_$feature=OFF")
done
# OpenCV 4.6 asks numpy.distutils for this, which Python 3.12 lacks.
options+=("-DPYTHON3_NUMPY_INCLUDE_DIRS=$(/usr/bin/python3 -c 'import numpy; print(numpy.get_include())')")
cmake -S "$work/opencv" -B "$work/build" -G Ninja --log-level=WARNING -Wno-dev --no-warn-unused-cli "${options[@]}" \
    -DOPENCV_EXTRA_MODULES_PATH="$root/modules" -DBUILD_LIST=ts,oclreg,oclreg_io,python3 \
    -DBUILD_opencv_apps=OFF -DBUILD_JAVA=OFF -DPYTHON3_EXECUTABLE=/usr/bin/python3 -DOPENCL_INCLUDE_DIR=/usr/include \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O0 -DCMAKE_CXX_FLAGS=-DCL_TARGET_OPENCL_VERSION=120 -DCPU_DISPATCH= \
    -DOCLREG_CPU_TARGETS=baseline -DOCLREG_UNITY=ON -DOCLREG_WERROR=ON "$@" >/dev/null
cmake --build "$work/build" --target opencv_test_oclreg opencv_test_oclreg_io opencv_perf_oclreg opencv_python3 -- -k 0
# The suites that run once for each device are slow on the CPU path without optimisation, so they run on OpenCL only.
GTEST_FILTER='-Devices/*/0' OCLREG_TEST_REQUIRE_OPENCL=1 run_ctest "$work/build" --tests-regex opencv_test_oclreg
PYTHONPATH=$work/build/python_loader /usr/bin/python3 -B "$root/misc/python/test/test_oclreg.py"
# One pass over each benchmark's first case.
"$work/build/bin/opencv_perf_oclreg" --gtest_filter='*/0' --perf_force_samples=1 | tail -n 20
