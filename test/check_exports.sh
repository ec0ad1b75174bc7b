#!/bin/sh
# check_exports.sh NM LIBRARY: fails if the library exports nothing of cv::oclreg, or anything else.
set -eu
names=$("$1" --dynamic --defined-only --demangle "$2" | cut -d ' ' -f 3-)
ours='^((typeinfo|typeinfo name|vtable) for |[^(<]* )?cv::oclreg::'
echo "$names" | grep -Eq "$ours"
! echo "$names" | grep -Ev "$ours"
