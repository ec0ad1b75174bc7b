// The arguments of the lines schedule, laid out alike on the host, on OpenCL and in the CPU kernels.
#pragma once

/// A filter whose response at a distance j >= 1 is a sum of decaying waves: result[i] = centre * x[i] + what the
/// sections give for the values before i + parity * what they give for the values after i.
///
/// A section with the poles p and q keeps a level and a slope, like a damped spring that x pulls. This form stays
/// accurate in float as the poles approach 1, where the usual difference equation loses all its digits.
typedef struct {
    float centre;
    float parity;       ///< 1, or -1 for an odd response.
    float inertia[2];   ///< p q, for each section.
    float stiffness[2]; ///< (1 - p) (1 - q).
    float output[2][2]; ///< The weights of the level and the slope.
    float leap[2][4];   ///< The matrix, by rows, that takes a level and a slope across a segment of zeros.
} Recurrence;

/// Values are an array [count / stride][length][stride], and a line runs along its middle axis.
typedef struct {
    int length, stride, count;
    int chunks;   ///< The pieces of a line that are on chip one after another.
    int segments; ///< OpenCL: the work items that share a chunk.
    int bundle;   ///< The lines of one task.
    int reach; ///< After how many segments a value is forgotten. On the CPU: after how many values, or 0 if too many.
    int srcBytes; ///< The size of a value of the source.
} Lines;

/// How a line goes on beyond its ends.
enum {
    EXTEND_EDGE,
    EXTEND_MIRROR,      ///< About the end values: c b | a b c.
    EXTEND_MIRROR_AGAIN ///< The same for a line so short that one reflection is not enough.
};

/// The mirrored values that start a recurrence: enough for poles up to 0.44.
enum { MIRROR_RUN_UP = 20 };
