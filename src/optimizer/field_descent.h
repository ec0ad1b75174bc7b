// What the kernels of FieldDescent take.
#pragma once

typedef struct {
    float voxels[3];   ///< In a unit of length, along each axis.
    float keep[2];     ///< Of the mean gradient and of its mean square. Zero at first.
    float rate;        ///< The step of a steady gradient, in units of length.
    float longestStep; ///< In units of length.
    float damping;     ///< Added to the root mean square, so that weak gradients give short steps.
} AdamStep;
