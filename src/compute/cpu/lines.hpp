// The lines schedule on the CPU. A lane is a line. A bundle of lines is copied to scratch memory that stays in cache,
// filtered there and copied out. Lines that lie along memory are `staged`: transposed on the way in and out.
#pragma once

template <int first, int... lane>
INLINE Real interleave(Real a, Real b, std::integer_sequence<int, lane...>) {
    return Real{(lane % 2 == 0 ? a : b)[first + lane / 2]...};
}

INLINE void transpose(Real* square) {
    UNROLL for (int round = 1; round < LANES; round *= 2) {
        constexpr std::make_integer_sequence<int, LANES> lanes;
        Real mixed[LANES];
        UNROLLED_FOR(k, LANES / 2) {
            mixed[2 * k] = interleave<0>(square[k], square[k + LANES / 2], lanes);
            mixed[2 * k + 1] = interleave<LANES / 2>(square[k], square[k + LANES / 2], lanes);
        }
        UNROLLED_FOR(k, LANES)
            square[k] = mixed[k];
    }
}

/// Lines that are filtered together. In scratch memory, each place along them has `columns` vectors.
struct Bundle {
    Offset origin;
    int across; ///< Its neighbouring lines, or if staged, its rows of `stride` interleaved lines.
    int columns;
    bool staged;
};

/// The bundle that a thread most often takes next.
INLINE Bundle following(const Lines& lines, Bundle bundle) {
    bundle.origin += bundle.across * (bundle.staged ? (Offset)lines.length * lines.stride : 1);
    return bundle;
}

/// Reads `length` places from `start` on. load(offset, count) gives consecutive values.
template <class Load>
INLINE void readChunk(const Lines& lines, const Bundle& bundle, int start, int length, Real* x, Load load) {
    const Offset origin = bundle.origin + (Offset)start * lines.stride, row = (Offset)lines.length * lines.stride;
    if (bundle.staged) {
        for (int k = 0; k < length * lines.stride; k += LANES) {
            const int count = min(LANES, length * lines.stride - k);
            for (int lane = 0; lane < LANES; ++lane)
                x[k + lane] = load(origin + min(lane, bundle.across - 1) * row + k, count);
            transpose(x + k);
        }
        return;
    }
    for (int place = 0; place < length; ++place)
        for (int k = 0; k < bundle.across; k += LANES)
            *x++ = load(origin + (Offset)place * lines.stride + k, min(LANES, bundle.across - k));
}

INLINE void writeChunk(const Lines& lines, const Bundle& bundle, int start, int length, const Real* y, float* dst) {
    dst += bundle.origin + (Offset)start * lines.stride;
    if (bundle.staged) {
        for (int k = 0; k < length * lines.stride; k += LANES) {
            Real square[LANES];
            FOR_EACH_LANE(lane)
                square[lane] = y[k + lane];
            transpose(square);
            FOR_EACH_LANE(lane)
                if (lane < bundle.across)
                    storeLanes(dst + (Offset)lane * lines.length * lines.stride + k,
                               min(LANES, length * lines.stride - k), square[lane]);
        }
        return;
    }
    for (int place = 0; place < length; ++place)
        for (int k = 0; k < bundle.across; k += LANES)
            storeLanes(dst + (Offset)place * lines.stride + k, min(LANES, bundle.across - k), *y++);
}

/// Asks for the rows of a block of memory, a cache line at a time, so that they arrive while a chunk is filtered.
/// Without it, the processor would wait for memory and compute by turns, which takes twice as long.
struct Prefetcher {
    const char* row; ///< It may pass the end of the values, which a prefetch does not mind.
    Offset pitch;
    int rows, width, done;
};

INLINE Prefetcher prefetcherOf(const Lines& lines, const Bundle& bundle, int start, int length, const void* values,
                               int bytes) {
    const char* first = (const char*)values + (bundle.origin + (Offset)start * lines.stride) * bytes;
    const Offset pitch = (Offset)lines.stride * bytes;
    return bundle.staged ? Prefetcher{first, pitch * lines.length, bundle.across, length * (int)pitch, 0}
                         : Prefetcher{first, pitch, length, bundle.across * bytes, 0};
}

INLINE void prefetchNext(Prefetcher& block) {
    constexpr int cacheLine = 64;
    if (block.rows == 0)
        return;
    __builtin_prefetch(block.row + block.done, 0, 2);
    block.done += cacheLine;
    if (block.done >= block.width + cacheLine) { // A row may start anywhere within a line.
        __builtin_prefetch(block.row + block.pitch, 0, 2);
        block = {block.row + block.pitch, block.pitch, block.rows - 1, block.width, cacheLine};
    }
}

/// Both directions run at once, since each step must wait for the one before it. They cross in the middle.
template <int sections>
INLINE void filterColumn(const Recurrence filter, State* entering, State backward, const Real* x, Real* y, int step,
                         int length, Prefetcher& reading, Prefetcher& writing) {
    State forward = *entering;
    const auto both = [&](int front, int back, bool first) {
        prefetchNext(reading);
        prefetchNext(writing);
        y[front] = respond(&filter, sections, &forward, x[front], 1.0f, first ? filter.centre * x[front] : y[front]);
        y[back] = respond(&filter, sections, &backward, x[back], filter.parity,
                          first && front != back ? filter.centre * x[back] : y[back]);
    };
    int front = 0, back = (length - 1) * step;
    for (; front <= back; front += step, back -= step)
        both(front, back, true);
    for (; back >= 0; front += step, back -= step)
        both(front, back, false);
    *entering = forward;
}

/// A forward sweep filters the chunks. The state at the end of each comes from the lines.reach values after it, or if
/// the filter remembers too much for that, from a backward sweep before.
template <int sections>
INLINE void filterBundle(const Tile& tile, const LinesJob& job, const Recurrence* filter, const Bundle& bundle) {
    const Lines& lines = job.lines;
    const int columns = bundle.columns;
    const size_t vectors = (size_t)(lines.length / lines.chunks + 1 + lines.reach) * columns + LANES;
    const int endings = lines.reach > 0 ? 1 : lines.chunks;
    Real* x = (Real*)tile.scratch((2 * vectors + (size_t)(endings + 1) * columns * 4) * LANES);
    Real* y = x + vectors;
    State* forwards = (State*)(y + vectors);

    for (int step = 1 - endings; step < lines.chunks; ++step) {
        const int chunk = max(step, -step), start = (int)((Offset)lines.length * chunk / lines.chunks);
        const int length = (int)((Offset)lines.length * (chunk + 1) / lines.chunks) - start;
        const bool last = chunk == lines.chunks - 1;
        const int seen = length + (last ? 0 : lines.reach);
        if (job.type == PIXEL_FLOAT32)
            readChunk(lines, bundle, start, seen, x,
                      [&](Offset at, int count) { return loadLanes((const float*)job.src + at, count); });
        else
            readChunk(lines, bundle, start, seen, x, [&](Offset at, int count) {
                return readPixels(job.src, job.type, [&](auto* typed) { return loadLanes(typed + at, count); });
            });
        Prefetcher reading = prefetcherOf(lines, last ? following(lines, bundle) : bundle, last ? 0 : start + seen,
                                          length, job.src, lines.srcBytes);
        Prefetcher writing = job.src == (const uchar*)job.dst
                                 ? Prefetcher{}
                                 : prefetcherOf(lines, bundle, start, length, job.dst, sizeof(float));
        for (int column = 0; column < columns; ++column) {
            State* ending = forwards + min(chunk + 1, endings) * columns + column;
            State backward = *ending;
            if (last || seen > length)
                RUN_UP(backward, filter, sections, length, last ? job.extension : EXTEND_EDGE, 0,
                       x[(seen - 1 - place) * columns + column]);
            for (int place = seen - 1; place >= (step < 0 ? 0 : length); --place)
                advance(filter, sections, &backward, x[place * columns + column]);
            if (step < 0) {
                ending[-columns] = backward;
                continue;
            }
            if (chunk == 0)
                RUN_UP(forwards[column], filter, sections, length, job.extension, 0, x[place * columns + column]);
            filterColumn<sections>(*filter, forwards + column, backward, x + column, y + column, columns, length,
                                   reading, writing);
        }
        if (step >= 0)
            writeChunk(lines, bundle, start, length, y, job.dst);
    }
}

/// A task is lines.bundle rows if staged, and otherwise as many neighbouring lines.
INLINE void filterTask(const Tile& tile, const LinesJob& job, const Recurrence* filter, bool staged) {
    const Lines& lines = job.lines;
    const Offset row = (Offset)lines.length * lines.stride;
    const int perRow = staged ? 1 : (lines.stride + lines.bundle - 1) / lines.bundle;
    const int first = (staged ? tile.number : tile.number % perRow) * lines.bundle;
    const int count = min(lines.bundle, (staged ? lines.count / lines.stride : lines.stride) - first);
    for (int done = 0; done < count; done += staged ? LANES : count) {
        const Bundle bundle =
            staged ? Bundle{(first + done) * row, min(LANES, count - done), lines.stride, true}
                   : Bundle{tile.number / perRow * row + first, count, (count + LANES - 1) / LANES, false};
        if (job.sections == 1)
            filterBundle<1>(tile, job, filter, bundle);
        else
            filterBundle<2>(tile, job, filter, bundle);
    }
}

#define FILTER_LINES(job, filter, segment, items, staged, chunked)                                                     \
    (void)grid, (void)(segment), (void)(items), (void)(chunked), filterTask(tile, *(job), filter, staged)
