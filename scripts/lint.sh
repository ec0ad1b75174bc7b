#!/usr/bin/env bash
# Checks the format of all C++, OpenCL and Python files and the order of the layers, and runs ruff, mypy and ShellCheck.
# See also tidy.sh.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

# on_files 'COMMAND' PATTERN...: runs it on the matching files that git does not ignore.
status=0
on_files() {
    echo "$1"
    # shellcheck disable=SC2086
    git ls-files -z --cached --others --exclude-standard -- "${@:2}" | xargs -0 $1 || status=1
}

install_packages git clang-format shellcheck
use_python_packages test
use_python_packages lint
on_files 'clang-format --dry-run --Werror' '*.c' '*.cpp' '*.hpp' '*.h' '*.cl'
on_files 'ruff format --check --quiet' '*.py'
on_files 'ruff check --quiet --output-format=concise' '*.py'
# The package's stub is made by the build, so test_wheel.py checks the package and the code that uses it.
on_files 'mypy' '*.py' ':!test' ':!python' ':!samples' ':!perf/survey' ':!misc/python/test'
on_files 'shellcheck' '*.sh' .ci/run
echo layers
scripts/check_layers.sh || status=1
exit $status
