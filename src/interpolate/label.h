// Label interpolation: the label of greatest linear weight.
#pragma once

#include "interpolate/cell.h"

/// The offset of a voxel that holds that label. A label is a whole pixel, as gatherWord() sees it. Ties go upward.
OUTLINED Index labelVoxel(GLOBAL const uchar* pixels, int bytes, int words, const Cell cell) {
    Index voxels[CORNERS];
    Real weights[CORNERS];
    Mask same[CORNERS][CORNERS];
    UNROLLED_FOR(corner, CORNERS) {
        voxels[corner] = cell.first;
        weights[corner] = splat(1.0f);
        FOR_EACH_AXIS(axis) {
            voxels[corner] += (corner >> axis & 1) * cell.step[axis];
            weights[corner] *= corner >> axis & 1 ? cell.fraction[axis] : 1.0f - cell.fraction[axis];
        }
        UNROLLED_FOR(other, CORNERS)
            same[corner][other] = splatIndex(-1);
    }
    for (int word = 0; word < words; ++word) {
        Bits values[CORNERS];
        UNROLLED_FOR(corner, CORNERS)
            values[corner] = gatherWord(pixels, bytes, voxels[corner], words, word);
        UNROLLED_FOR(corner, CORNERS)
            UNROLLED_FOR(other, CORNERS)
                if (other < corner)
                    same[corner][other] &= values[corner] == values[other];
    }
    Mask uniform = splatIndex(-1);
    UNROLLED_FOR(corner, CORNERS)
        uniform &= same[corner][0];
    if (!anyLane(uniform == 0))
        return cell.first;
    // The last corner of each label collects the whole weight of that label.
    Index best = cell.first;
    Real greatest = splat(0.0f);
    UNROLLED_FOR(corner, CORNERS) {
        Real total = weights[corner];
        UNROLLED_FOR(other, CORNERS)
            if (other < corner)
                total += same[corner][other] != 0 ? weights[other] : 0.0f;
        best = total >= greatest ? voxels[corner] : best;
        greatest = fmax(total, greatest);
    }
    return best;
}
