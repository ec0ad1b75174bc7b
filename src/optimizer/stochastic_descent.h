// The arguments of a stochastic step.
#pragma once

/// Each step fills a row of a journal: these, then JOURNAL_TERM values for each term, then the parts of two sums,
/// then for each term the parts of its gradient's squared length.
enum { JOURNAL_TIME, JOURNAL_GAIN, JOURNAL_HEAD };
enum { JOURNAL_COST, JOURNAL_COUNT, JOURNAL_WEIGHT, JOURNAL_TERM };
enum { GRADIENT_SQUARE, GRADIENT_AGREEMENT, GRADIENT_SUMS };

/// The fields of GainSchedule.
typedef struct {
    float scale, delay, decay, startTime, low, high, width;
    int adaptive;
} Gain;

typedef struct {
    int terms, relative, parts;
    int row, previousRow; ///< Their starts in the journal. Before the first step there is none: -1.
} Journal;
