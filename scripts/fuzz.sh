#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan: `scripts/fuzz.sh images|text|elastix [OPTION OF LIBFUZZER...]`.
# The corpus and any finding stay in build/fuzz/<kind>.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
kind=${1:?give images, text or elastix}
build=$root/build/fuzz

install_build_packages clang libclang-rt-dev llvm # Its symbolizer lets a known leak be recognised.
use_python_packages test
configure sanitize -B "$build" -DOCLREG_BUILD_FUZZERS=ON
cmake --build "$build" --target "oclreg_fuzz_$kind"
mkdir -p "$build/$kind/corpus"
scratch=$(mktemp -d -p /dev/shm) # Each input becomes a file.
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python "$root/test/python/fuzz_seeds.py" "$kind" "$build/$kind/corpus"
# Leaks are looked for once, at the end. After each input, Teem's known one would take half of the time.
OPENCV_OPENCL_RUNTIME=disabled "$build/bin/oclreg_fuzz_$kind" -max_total_time=600 -max_len=4096 -timeout=10 \
    -len_control=20 -detect_leaks=0 -dict=dictionary -artifact_prefix="$build/$kind/" -print_funcs=0 \
    -print_final_stats=1 "${@:2}" "$build/$kind/corpus"
