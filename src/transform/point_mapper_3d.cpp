#define DIM 3
#include "transform/point_mapper_body.hpp"
