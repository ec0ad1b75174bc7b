// The lines schedule on OpenCL. Each value is read once and written once, and stays in a register in between.
//
// A work item holds a segment of a line. It first finds the states that its segment leaves at both ends when it starts
// from zero. As the recurrence is linear, these add up to the true state on entering each segment. A line that is too
// long for one group takes several chunks, and a backward sweep over them first. Any padding lies before the start.
#pragma once

enum { SEGMENT = VARIANT_segment, ITEMS = VARIANT_items, STATE_FLOATS = 4 };

/// The work item's part of a chunk.
typedef struct {
    int line, number; ///< Which line, and which of its segments.
    int pitch;        ///< In work items, from one segment of a line to the next.
    bool active;
    Offset origin; ///< Of the line's first value.
} Share;

/// Neighbouring items take neighbouring lines. Where those are far apart in memory, values are `staged` in local
/// memory.
INLINE Share shareOf(const Lines lines, bool staged) {
    const int item = get_local_id(0);
    const int within = staged ? item / lines.segments : item % lines.bundle;
    Share share;
    share.line = (int)get_group_id(0) * lines.bundle + within;
    share.number = staged ? item % lines.segments : item / lines.bundle;
    share.pitch = staged ? 1 : lines.bundle;
    share.active = item < lines.bundle * lines.segments && share.line < lines.count;
    share.origin = (Offset)(share.line / lines.stride) * (lines.length * lines.stride) + share.line % lines.stride;
    return share;
}

/// Moves the group's chunks between their rows and `stage`, with neighbouring items at neighbouring addresses.
INLINE void moveStage(const LinesJob* job, int start, __local float* stage, bool loading) {
    const Lines lines = job->lines;
    const int first = (int)get_group_id(0) * lines.bundle, span = lines.segments * SEGMENT;
    const int count = min(lines.bundle, lines.count - first) * span;
    const uint perSpan = UINT_MAX / span + 1;
    const Offset origin = (Offset)first * lines.length;
    float values[SEGMENT];
    UNROLLED_FOR(k, SEGMENT) {
        const int slot = k * ITEMS + (int)get_local_id(0), used = loading ? min(slot, count - 1) : slot;
        const int row = mul_hi((uint)used, perSpan), place = start + used - row * span;
        if (loading)
            values[k] =
                gatherPixel(job->src, job->type,
                            origin + (uint)(row * lines.length + foldPlace(place, lines.length, job->extension)));
        else if (slot < count && place >= 0)
            (job->dst + origin)[(uint)(row * lines.length + place)] = stage[slot];
    }
    if (loading)
        UNROLLED_FOR(k, SEGMENT)
            stage[k * ITEMS + get_local_id(0)] = values[k];
}

INLINE Real valueAt(const LinesJob* job, const Share* share, int place) {
    return gatherPixel(job->src, job->type, share->origin + (uint)(place * job->lines.stride));
}

INLINE void publish(const State state, int sections, __local float* states) {
    FOR_EACH_SECTION(k) {
        states[2 * k * ITEMS + get_local_id(0)] = state.level[k];
        states[(2 * k + 1) * ITEMS + get_local_id(0)] = state.slope[k];
    }
}

/// The state after the `count` > 0 segments that are `step` work items apart and end with the one at `nearest`.
INLINE State stateAfter(const Recurrence* filter, int sections, __local const float* nearest, int step, int count) {
    State state = settledOn(filter, 0, 0.0f), own = state;
#pragma unroll 1
    for (__local const float* states = nearest + (count - 1) * step; count > 0; --count, states -= step) {
        FOR_EACH_SECTION(k) {
            own.level[k] = states[2 * k * ITEMS];
            own.slope[k] = states[(2 * k + 1) * ITEMS];
        }
        state = leap(filter, sections, state, own);
    }
    return state;
}

/// Filters a chunk, or if `scouting`, only leaves the backward state at its start for the chunk before it.
INLINE void filterChunk(const LinesJob* job, const Recurrence* filter, bool staged, int chunks, int chunk,
                        bool scouting, __local float* stage, __local float* forwards, __local float* backwards) {
    const Lines lines = job->lines;
    const Share share = shareOf(lines, staged);
    const int item = get_local_id(0), sections = job->sections, later = lines.segments - 1 - share.number;
    const int start = lines.length - (chunks - chunk) * lines.segments * SEGMENT, from = start + share.number * SEGMENT;
    const Offset carry = (Offset)share.line * chunks + chunk;

    float x[SEGMENT];
    if (staged)
        moveStage(job, start, stage, true);
    else if (share.active)
        UNROLLED_FOR(k, SEGMENT)
            x[k] = valueAt(job, &share, foldPlace(from + k, lines.length, job->extension));

    State forward = settledOn(filter, 0, 0.0f), backward = forward;
    if (share.active && share.number == 0) {
        if (chunk == 0)
            RUN_UP(forward, filter, sections, lines.length, job->extension, start, valueAt(job, &share, place));
        else if (!scouting)
            forward = job->carries[carry - 1];
    }
    if (share.active && later == 0) {
        if (chunk == chunks - 1)
            RUN_UP(backward, filter, sections, lines.length, job->extension, 0,
                   valueAt(job, &share, lines.length - 1 - place));
        else
            backward = job->carries[carry];
    }
    if (staged) {
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED_FOR(k, SEGMENT)
            x[k] = stage[item * SEGMENT + k];
    }
    if (share.active) {
        State atEnd = forward, atStart = backward;
        UNROLLED_FOR(k, SEGMENT) {
            advance(filter, sections, &atEnd, x[k]);
            advance(filter, sections, &atStart, x[SEGMENT - 1 - k]);
        }
        publish(atEnd, sections, forwards);
        publish(atStart, sections, backwards);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    if (share.active && scouting && share.number == 0)
        job->carries[carry - 1] = stateAfter(filter, sections, backwards + item, share.pitch, lines.segments);
    if (share.active && !scouting) {
        if (share.number > 0)
            forward = stateAfter(filter, sections, forwards + item - share.pitch, -share.pitch,
                                 min(share.number, lines.reach));
        if (later > 0)
            backward =
                stateAfter(filter, sections, backwards + item + share.pitch, share.pitch, min(later, lines.reach));
        // The two directions cross in the middle, and from there each step frees two registers.
        float y[SEGMENT];
        UNROLLED_FOR(k, SEGMENT) {
            const int back = SEGMENT - 1 - k;
            y[k] = respond(filter, sections, &forward, x[k], 1.0f, k <= back ? filter->centre * x[k] : y[k]);
            y[back] = respond(filter, sections, &backward, x[back], filter->parity,
                              k < back ? filter->centre * x[back] : y[back]);
        }
        UNROLLED_FOR(k, SEGMENT)
            if (staged)
                stage[item * SEGMENT + k] = y[k];
            else if (from + k >= 0)
                (job->dst + share.origin)[(uint)((from + k) * lines.stride)] = y[k];
        if (later == 0 && chunk < chunks - 1)
            job->carries[carry] = forward;
    }
    if (staged) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!scouting)
            moveStage(job, start, stage, false);
    }
}

#define FILTER_LINES(job, filter, segment, items, staged, chunked)                                                     \
    __local float stage_[VARIANT_staged ? ITEMS * SEGMENT : 1];                                                        \
    __local float forwards_[STATE_FLOATS * ITEMS], backwards_[STATE_FLOATS * ITEMS];                                   \
    const int chunks_ = (chunked) ? (job)->lines.chunks : 1;                                                           \
    for (int step_ = 1 - chunks_; step_ < chunks_; ++step_) {                                                          \
        filterChunk(job, filter, staged, chunks_, abs(step_), step_ < 0, stage_, forwards_, backwards_);               \
        if (chunked)                                                                                                   \
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                       \
    }
