#!/usr/bin/env bash
# Fuzzes the parsers under ASan and UBSan: `scripts/fuzz.sh images|text [SECONDS]`. The corpus and any finding stay in
# build/sanitize/fuzz-images or fuzz-text.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
kind=${1:?give images or text}
work=$root/build/sanitize/fuzz-$kind

install_build_packages clang libclang-rt-dev
use_python_packages test
configure sanitize
cmake --build "$root/build/sanitize" --target "oclreg_fuzz_$kind"
mkdir -p "$work/corpus" "$work/scratch"
cd "$work/scratch"
python "$root/test/python/fuzz_seeds.py" "$kind" ../corpus
OPENCV_OPENCL_RUNTIME=disabled "../../bin/oclreg_fuzz_$kind" -max_total_time="${2:-600}" -max_len=4096 -timeout=60 \
    -artifact_prefix=../ -print_funcs=0 -print_final_stats=1 ../corpus
