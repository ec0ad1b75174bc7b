// The lines schedule. Its two forms are included here and not by the preludes, since no other kernel needs them.
#include "compute/recurrence.h"

#ifndef __cplusplus
#include "compute/opencl/lines.h"
#else
#include <compute/cpu/lines.hpp> // Angle brackets keep it out of the OpenCL text.
#endif

/// `src` may be `dst`. `carries` holds a State for each chunk of each line, on OpenCL, if there are several chunks.
KERNEL void filterLines(GRID, GLOBAL const uchar* src, GLOBAL float* dst, GLOBAL State* carries, Lines lines,
                        Recurrence filter, int type, int sections, int extension, int segment, int items, int staged,
                        int chunked) {
    const LinesJob job = {src, dst, carries, lines, VARIANT(type), VARIANT(sections), VARIANT(extension)};
    FILTER_LINES(&job, &filter, VARIANT(segment), VARIANT(items), VARIANT(staged), VARIANT(chunked));
}
