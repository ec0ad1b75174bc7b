// Kernels that the engine itself needs.

KERNEL void fillWords(GRID, OUT(uint) words, uint value) {
    FOR_EACH_VOXEL(at)
        store(words, at, asBits(splatIndex((int)value)));
}
