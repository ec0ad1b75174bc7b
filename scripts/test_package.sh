#!/usr/bin/env bash
# Uses oclreg from outside the checkout: a moved installation, the Debian package, and FetchContent.
# With --full, it also installs the package on this system and removes it again, and compiles the fetched source.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
[[ $* == "" || $* == --full ]] || fail "usage: $0 [--full]"
full=${1:-}
build=$root/build/release

# build_user NAME [CMAKE OPTION...]: builds the user's project in the folder NAME, and runs it.
build_user() {
    configure_user "$@"
    cmake --build "$1" >"$1.log" || { cat "$1.log" && fail "the user's project did not build"; }
    "$1/register_pair"
}

configure_user() {
    cmake -S user -B "$@" -G Ninja --log-level=WARNING >/dev/null
}

check_command() {
    "$1" register fixed.nii.gz moving.bmp --transform translation -o result >/dev/null
}

# The manual's first C++ and CMake blocks.
check_first_program() {
    mkdir manual
    for block in cpp:align.cpp cmake:CMakeLists.txt; do
        sed -n "/^\`\`\`${block%:*}/,\${/^\`\`\`\$/q;/^\`/!p}" "$root/doc/getting-started.md" >"manual/${block#*:}"
    done
    cmake -S manual -B manual/build -G Ninja -DCMAKE_PREFIX_PATH="$work/moved" >/dev/null
    cmake --build manual/build >/dev/null
    moved/bin/oclreg convert moving.bmp moving.nii.gz
    manual/build/align
}

check_installed_tree() {
    cmake --install "$build" --prefix "$work/installed" >/dev/null
    mv installed moved
    build_user with-cmake -DCMAKE_PREFIX_PATH="$work/moved" -DWITH_ITK=ON
    with-cmake/oclreg_then_itk
    with-cmake/itk_then_oclreg
    check_command moved/bin/oclreg
    [[ $(ldd moved/bin/oclreg with-cmake/register_pair) != *"$root"* ]] || fail "the installation uses the checkout"
    check_first_program

    local -x PKG_CONFIG_PATH
    PKG_CONFIG_PATH=$(dirname "$(find "$work/moved" -name oclreg.pc)")
    # shellcheck disable=SC2046
    c++ -std=c++17 user/register_pair.cpp -o with-pkg-config $(pkg-config --cflags --libs oclreg) \
        -Wl,-rpath,"$(pkg-config --variable=libdir oclreg)"
    ./with-pkg-config
}

check_debian_package() {
    cpack --config "$build/CPackConfig.cmake" -B "$work" >/dev/null
    local package=("$work"/oclreg_*.deb)
    apt-get --simulate --no-remove --no-install-recommends install "${package[0]}" >/dev/null
    dpkg-deb --extract "${package[0]}" unpacked
    # Debian's elastix and OpenCV are installed, so dpkg knows their files.
    local taken
    taken=$(find unpacked ! -type d -printf '/%P\0' | xargs -0 dpkg-query --search 2>/dev/null | grep -v '^oclreg:' || true)
    [ -z "$taken" ] || fail "other packages own these files: $taken"
    check_command unpacked/usr/bin/oclreg
    [ -n "$full" ] || return 0

    ! dpkg-query --status oclreg &>/dev/null || fail "oclreg is installed on this system: remove it first"
    (
        trap 'apt_as_root purge -y oclreg >/dev/null' EXIT
        apt_as_root install -y --no-remove --no-install-recommends "${package[0]}" >/dev/null
        build_user with-package
        check_command /usr/bin/oclreg
    )
}

check_fetch_content() {
    # A repository of the working tree as it is, with what is not committed yet.
    git init --quiet --bare --initial-branch=main oclreg.git
    local git=(git --git-dir="$work/oclreg.git" --work-tree="$root" -c user.name=test -c user.email=)
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --message "The working tree"
    local options=(-DREPOSITORY="file://$work/oclreg.git" -DOCLREG_CPU_TARGETS=baseline -DOCLREG_UNITY=ON)
    if [ -n "$full" ]; then
        build_user fetched "${options[@]}" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0
    else
        configure_user fetched "${options[@]}"
    fi
}

install_build_packages dpkg-dev file git pkgconf libinsighttoolkit5-dev elastix
configure release
cmake --build "$build" --target oclreg

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rx "$work" # apt reads the package as a user of its own.
cd "$work"
cp -r "$root/test/package" user
for check in check_installed_tree check_debian_package check_fetch_content; do
    echo "-- $check"
    "$check"
done
