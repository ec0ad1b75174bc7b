// Any transform as a list of steps for a kernel. transform/chain_plan.hpp makes the list.
#pragma once

#include "transform/linear_map.h"

/// In 3D, the kernel of a spline through landmarks is r or r^3, times I - coupling u u' for the unit vector u.
typedef struct {
    int cubic;
    Scalar coupling;
} KernelShape;

/// A step takes a point p in its own index space to `map` p + `push` v(p), in the index space of the next step.
typedef struct {
    LinearMap map;
    LinearMap push;   ///< Turns the world displacement v into that space.
    Grid grid;        ///< The nodes of v; for a thin plate, a list of landmarks.
    Scalar corner[3]; ///< Of a field that has been cut down to a box, the index of its first node.
    KernelShape shape;
    int operation;
    int place; ///< Where its vectors start, in blocks of VECTOR_BLOCK; for a part of a sum, the depth of that sum.
} Step;

/// Most chains end with their first step, which therefore travels by value. The others are in a buffer.
typedef struct {
    LinearMap head; ///< From the voxels of the kernel's grid.
    Step first;
    int others;
} Chain;
