#!/usr/bin/env bash
# Installs what is missing, builds oclreg and registers two images, or a head scan with a distorted copy of itself.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

usage="usage: $0 [FIXED MOVING [options of 'oclreg register']]"
case $#:${1:-} in
*:-h | *:--help) echo "$usage" && exit ;;
1:* | *:-*) fail "$usage" ;;
esac
for image in "${@:1:2}"; do
    [ -e "$image" ] || fail "$image does not exist"
done

if [ $# = 0 ]; then install_build_packages mricron-data; else install_build_packages; fi
configure release
cmake --build "$root/build/release" --target oclreg oclreg_demo

if [ $# = 0 ]; then
    exec "$root/build/release/bin/oclreg_demo" oclreg-demo
fi
output=(--output oclreg-result)
for argument in "${@:3}"; do
    case $argument in -o* | --output | --output=*) output=() ;; esac
done
exec "$root/build/release/bin/oclreg" register "$@" "${output[@]}"
