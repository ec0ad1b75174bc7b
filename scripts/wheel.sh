#!/usr/bin/env bash
# Builds a wheel in build/wheel that brings its libraries along, so it needs no OpenCV. It reuses build/release.
# PYTHON names another interpreter; from 3.12 on, the wheel serves all later versions too.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
build=$root/build/release
out=$root/build/wheel

install_build_packages python3-dev libtbb-dev
use_python_packages wheel
configure release "$@"
work=$(mktemp -d)
# pip configures the folder in its own way.
cp "$build/CMakeCache.txt" "$work"
trap 'cp "$work/CMakeCache.txt" "$build"; rm -rf "$work" "$build/.skbuild-info.json"' EXIT
# Debian's imgcodecs, for BMP, PNM and WebP, would bring 180 MB of libraries.
"${PYTHON:-python}" -m pip wheel --quiet --no-deps --wheel-dir "$work/plain" --config-settings "build-dir=$build" \
    --config-settings cmake.define.OCLREG_WITH_IMGCODECS=OFF "$root"

wheel unpack --dest "$work/files" "$work"/plain/*.whl >/dev/null
binaries=("$work"/files/*/oclreg/{_core.*so,lib/*,bin/*})
python "$root/scripts/slim_opencv.py" "$work/opencv" "${binaries[@]}"
LD_LIBRARY_PATH=$work/opencv auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl 2>"$work/log" ||
    fail "auditwheel failed: $(cat "$work/log")"

# Each library that came along has a licence, which Debian keeps with its package.
wheel unpack --dest "$work/whole" "$work"/repaired/*.whl >/dev/null
licences=$(echo "$work"/whole/*/*.dist-info)/licenses
for library in "$work"/whole/*/oclreg.libs/*; do
    name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\.so.*//')
    package=$(dpkg-query --search "*/$name.so.*" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$package/copyright" "$licences/$package"
done
rm -rf "$out"
mkdir "$out"
wheel pack --dest-dir "$out" "$work"/whole/* >/dev/null
echo "$out"/*.whl
