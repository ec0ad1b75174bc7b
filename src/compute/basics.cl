// Kernels that the engine itself needs.

KERNEL void fillWords(GRID, OUT(uint) words, uint value) {
    FOR_EACH_VOXEL(at)
        store(words, at, asBits(splatIndex((int)value)));
}

KERNEL void sumValues(GRID, OUT(float) partials, IN(float) values) {
    Real sum[1] = {splat(0.0f)};
    FOR_EACH_TERM(at)
        sum[0] += at.active ? load(values, at) : 0.0f;
    STORE_SUMS(partials, sum, 1);
}

KERNEL void findGreatest(GRID, OUT(float) partials, IN(float) values) {
    Real greatest[1] = {splat(-FLT_MAX)};
    FOR_EACH_TERM(at)
        greatest[0] = fmax(at.active ? load(values, at) : greatest[0], greatest[0]);
    STORE_MAXIMA(partials, greatest, 1);
}
