#define DIM 2
#include "transform/point_mapper_body.hpp"
