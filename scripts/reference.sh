#!/usr/bin/env bash
# Builds the API reference with Doxygen. Any warning, such as an undocumented public name, is an error.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_packages doxygen
doxygen doc/Doxyfile
echo "The reference is $root/build/reference/index.html"
