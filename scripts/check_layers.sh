#!/usr/bin/env bash
# Checks that each folder of src/ includes only itself and the layers above it in the table of doc/architecture.md,
# and no public header of a later layer.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

# shellcheck disable=SC2016
grep -rn '^#include "' src | awk -F '[/"]' '
    NR == FNR {
        if (/^## /) inTable = /Layers/
        if (inTable && /^\| `/) {
            split($0, cells, "|")
            for (count = split(cells[2], names, "`"); count > 1; count -= 2) row[names[count - 1]] = FNR
            for (count = split(cells[4], names, "`"); count > 1; count -= 2) public[names[count - 1] ".hpp"] = FNR
        }
        next
    }
    {
        split($0, quoted, "\"")
        used = split(quoted[2], path, "/") > 1 ? path[1] : $2
    }
    !($2 in row) { print $0 ": the table lacks the layer " $2; failed = 1; next }
    used == "opencv2" && path[2] == "oclreg" && !(path[3] in public && public[path[3]] <= row[$2]) {
        print $0 ": it is not a header of " $2 " or of a layer above"
        failed = 1
    }
    used != $2 && used != "opencv2" && !(used in row && row[used] < row[$2]) {
        print $0 ": " used " is not above " $2
        failed = 1
    }
    END { exit failed }' doc/architecture.md -
