#include "formats/text/step_profile.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "tensor/median.h"

enum { SAMPLED_STEPS = 4096, LONGEST_BURST = 256, FEWEST_BURSTS = 8 };

static size_t count_up_to(const double *sorted, size_t count, double limit) {
    size_t below = 0;
    while (below < count && sorted[below] <= limit) {
        below++;
    }
    return below;
}

static bool is_near(double a, double b) {
    return fabs(a - b) <= 0.01 * b;
}

bool step_is_resolution(double step) {
    return is_near(step, pow(10, round(log10(step)))) || is_near(step, 60);
}

/* Steps of one and two ticks are rounding if the longer are common, and else rows were lost. */
static bool is_noisy(const double *steps, size_t count, double typical) {
    const size_t single = count_up_to(steps, count, 1.5 * typical);
    const size_t doubled = count_up_to(steps, count, 2.5 * typical) - single;
    const bool is_exact = is_near(steps[0], typical);
    return steps[0] <= 0.75 * typical ||
           (doubled >= 4 && 8 * doubled >= count && (!is_exact || step_is_resolution(typical)));
}

static step_profile profile_of(const double *steps, size_t count, size_t rows, double mean) {
    const size_t still = size_min(count_up_to(steps, count, 0), count - 1);
    const size_t tiny = size_min(count_up_to(steps, count, mean / 5), count - 1);
    const double median = steps[still + (count - still - 1) / 2];
    step_profile profile = {.typical = median > 0 ? median : mean};
    profile.repeats = 4 * (still - count_up_to(steps, still, -mean / 1e6)) >= count;
    const size_t bursts = (count - tiny) * rows / size_max(count, 1);
    if (profile.repeats) {
        profile.tick = profile.typical;
    } else if (2 * tiny >= count && bursts >= FEWEST_BURSTS && bursts * LONGEST_BURST >= rows) {
        profile.tick = steps[tiny + (count - tiny) / 2];
    }
    profile.is_noisy = profile.tick == 0 && is_noisy(steps, count, profile.typical);
    return profile;
}

/* One step from each stretch, at a place that varies so that no pattern hides. */
bool profile_steps(const cell_store *times, double mean, report *problems, step_profile *profile) {
    const size_t stretch = size_ceil_div(times->rows - 1, SAMPLED_STEPS);
    const size_t count = (times->rows - 1) / stretch;
    double *steps = malloc(count * sizeof *steps);
    bool is_read = steps != NULL || report_no_memory(problems);
    for (size_t i = 0; is_read && i < count; i++) {
        double pair[2] = {0};
        is_read = cells_read(times, pair, i * stretch + (i * 2654435761U >> 8) % stretch, 2);
        steps[i] = pair[1] - pair[0];
    }
    if (is_read) {
        sort_doubles(steps, count);
        *profile = profile_of(steps, count, times->rows, mean);
    }
    free(steps);
    return is_read;
}
