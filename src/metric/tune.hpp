#pragma once
#include <cstdio>
#include <cstdlib>
#include <string>
inline thread_local int tuneLevel = -1;
inline double tune(const char* n, double d) {
    const char* e = tuneLevel == 0 ? getenv((std::string(n) + "_0").c_str()) : nullptr;
    if (!e)
        e = getenv(n);
    return e ? atof(e) : d;
}
