# Shared by the scripts in this folder, which source it.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

apt_as_root() {
    local sudo=()
    if [ "$(id -u)" != 0 ]; then
        command -v sudo >/dev/null || fail "installing packages needs root or sudo: apt-get $*"
        sudo=(sudo)
    fi
    # apt waits for dpkg's lock but not for that of its lists, and CI runs two scripts at once.
    flock "$root/scripts" "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

update_package_lists() {
    # One broken third-party source must not stop us. If a list that we need is missing, the next step says so.
    apt_as_root update || true
}

# Installs those of the named Debian packages that are missing. If none is, it needs neither root nor a network.
install_packages() {
    command -v dpkg-query >/dev/null || fail "this script is for Debian and Ubuntu; see doc/building.md for other systems"
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    echo "Installing ${missing[*]}"
    update_package_lists
    apt_as_root install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# OpenCV opens the OpenCL loader by its unversioned name, which is in ocl-icd-opencl-dev.
install_build_packages() {
    # shellcheck disable=SC2046
    install_packages $(cat "$root/scripts/packages-build.txt") libgtest-dev "$@"
}

# use_python_packages NAME: makes build/venv, installs scripts/requirements-NAME.txt there and puts it on the PATH.
use_python_packages() {
    local venv=$root/build/venv requirements=requirements-$1.txt
    if ! cmp -s "$root/scripts/$requirements" "$venv/$requirements"; then
        install_packages python3-venv ca-certificates
        /usr/bin/python3 -m venv "$venv"
        "$venv/bin/python" -m pip install --quiet --no-compile -r "$root/scripts/$requirements"
        cp "$root/scripts/$requirements" "$venv/"
    fi
    PATH=$venv/bin:$PATH
}

# configure PRESET [CMAKE OPTION...]
configure() {
    cmake -S "$root" --log-level=WARNING --preset "$@" >/dev/null
}

# run_ctest FOLDER [CTEST OPTION...]
run_ctest() {
    ctest --output-on-failure --no-tests=error --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --test-dir "$@"
}
