// The lane types as scalars: a work item is one lane.
#pragma once

typedef float Real;
typedef int Index;
typedef uint Bits;
typedef int Mask;

#define splat(x) ((float)(x))
#define splatIndex(x) ((int)(x))
#define toReal(x) ((float)(x))
#define toIndex(x) ((int)(x))
#define asBits(x) as_uint(x)
#define asReal(x) as_float(x)
#define asIndex(x) as_int(x)
#define anyLane(mask) (mask)
#define allLanes(mask) (mask)
