// Gathers the vectors of several steps into one buffer.
#include "transform/operations.h"

KERNEL void packVectors(GRID, IN(float) vectors, OUT(float) all, int place) {
    FOR_EACH_VOXEL(at)
        store(all + (Offset)place * VECTOR_BLOCK, at, load(vectors, at));
}
