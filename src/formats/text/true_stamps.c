#include "formats/text/true_stamps.h"

#include <math.h>

enum { JUDGED_SIGNALS = 16, JUDGED_ROWS = 1 << 16 };

/* Roots of the mean square, in ticks and in steps. Less jitter takes under 1% from any tone. */
static const double STRAY = 0.02;
static const double HARMFUL_JITTER = 0.04;

/* In standard deviations. */
static const double BEYOND_CHANCE = 5;

bool stamps_miss_ticks(cell_store *times, double tick, bool *do_miss) {
    double last = 0;
    double squares = 0;
    double count = 0;
    row_walk walk = walk_of(times, WALK_DOWN);
    for (const double *time; (time = walk_next(&walk)) != NULL; last = *time) {
        const double ticks = (*time - last) / tick;
        if (ticks > 0.2) {
            squares += pow(ticks - round(ticks), 2);
            count++;
        }
    }
    *do_miss = squares > STRAY * STRAY * count;
    return !walk.failed;
}

typedef struct {
    size_t slot;
    double before[2];
    double sum, squares;
} witness;

/* A sample that was taken late stands off the middle of its neighbours by its slope times that. */
static void hear(witness *signal, double value, double lateness) {
    const double off = signal->before[1] - (signal->before[0] + value) / 2;
    const double agreement = off * (value - signal->before[0]) * lateness;
    if (isfinite(agreement)) {
        signal->sum += agreement;
        signal->squares += agreement * agreement;
    }
    signal->before[0] = signal->before[1];
    signal->before[1] = value;
}

bool values_follow_stamps(table *in, double step, bool *do_follow) {
    witness signals[JUDGED_SIGNALS];
    size_t count = 0;
    for (size_t i = 0; i < in->typed && count < JUDGED_SIGNALS; i++) {
        if (in->columns[i].role == ROLE_SIGNAL) {
            signals[count++] = (witness){i, {NAN, NAN}, 0, 0};
        }
    }
    double before[2] = {NAN, NAN};
    double excess = 0;
    row_walk walk = walk_of(&in->cells, in->is_falling ? WALK_UP : WALK_DOWN);
    for (const double *row; walk.taken < JUDGED_ROWS && (row = walk_next(&walk)) != NULL;) {
        const double time = row[in->columns[in->time].trend.slot];
        const double lateness =
            time - before[0] < 3 * step ? (before[1] - (before[0] + time) / 2) / step : NAN;
        /* The neighbours' own jitter adds half to its square. */
        excess += isnan(lateness) ? 0 : lateness * lateness / 1.5 - HARMFUL_JITTER * HARMFUL_JITTER;
        for (witness *signal = signals; signal < signals + count; signal++) {
            hear(signal, row[signal->slot], lateness);
        }
        before[0] = before[1];
        before[1] = time;
    }
    *do_follow = false;
    for (const witness *signal = signals; excess > 0 && signal < signals + count; signal++) {
        *do_follow = *do_follow || signal->sum > BEYOND_CHANCE * sqrt(signal->squares);
    }
    return !walk.failed;
}
