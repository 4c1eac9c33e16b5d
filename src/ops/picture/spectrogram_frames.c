/* The window length, transform size and hop that suit a picture. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "ops/analysis/window_option.h"
#include "ops/picture/spectrogram.h"

enum {
    SHORTEST_WINDOW = 16,
    USUAL_WINDOW = 256, /* a low picture gets no less, lest leakage fill it */
    LONGEST_WINDOW = 1 << 17,
    LONGEST_MEASURED = 1 << 14,
    MOST_PADDING = 8,
    UNSEEN_PADDING = 16,    /* more raises a peak by less than 0.02 dB */
    SPARE_POINTS = 1 << 25, /* of transforms in all: work that nobody waits for */
    FRAMES_A_COLUMN = 4,    /* so that a column's frames are centred on it to an eighth */
    COARSEST_OVERLAP = 8,   /* the power of frames that are this close can be interpolated */
    FINEST_OVERLAP = 32     /* frames that are closer look alike */
};

/* Where a log or mel axis is judged: a little below its middle, where most of the detail is. */
static const double TYPICAL_PLACE = 0.4;

/* A bin for each row, unless that smears time over far more pixels than it resolves. A window of L
 * samples blurs L / 2 samples and 2 / L cycles per sample, which are as many pixels at
 * L² = 4·column / row. Speech and music look best with somewhat more. */
static size_t choose_window_length(const row_grid *grid, size_t length, size_t columns) {
    const double row = row_grid_spacing(grid, TYPICAL_PLACE);
    const double balanced = 1.6 * sqrt(4 * ((double)length / (double)columns) / row);
    const double wanted = fmin(fmin(fmax(1 / row, USUAL_WINDOW), balanced), (double)length / 4);
    return (size_t)exp2(round(log2(fmin(fmax(wanted, SHORTEST_WINDOW), LONGEST_WINDOW))));
}

/* Σw / max w: frames that far apart give every sample about the same weight. */
static bool find_covering_hop(const window *taper, size_t length, size_t *hop, report *problems) {
    window model = *taper;
    model.length = taper->kind == WINDOW_GIVEN ? length : size_min(length, LONGEST_MEASURED);
    double *weights = memory_allocate(size_mul(model.length, sizeof *weights));
    if (weights == NULL) {
        return report_no_memory(problems);
    }
    window_fill(&model, model.length, weights);
    double sum = 0;
    double peak = 0;
    for (size_t i = 0; i < model.length; i++) {
        sum += weights[i];
        peak = fmax(peak, fabs(weights[i]));
    }
    free(weights);
    const double share = fabs(sum) / peak / (double)model.length;
    if (!(share > 1e-9)) {
        return report_fail(problems, "the weights of --window sum to 0, so it gives no level");
    }
    *hop = (size_t)fmin(fmax(1, share * (double)length + 1e-3), (double)(SIZE_MAX / 4));
    return true;
}

/* A window that spans many columns blurs them all, so where a frame for each would take long, fewer
 * frames show the same. */
static size_t choose_hop(size_t covering, size_t window_length, size_t length, size_t columns) {
    const size_t column_samples = length / columns;
    const size_t fine = size_min(column_samples, window_length / FINEST_OVERLAP);
    const size_t affordable = length / size_max(2UL * SPARE_POINTS / window_length, 2);
    const size_t coarse =
        size_min(affordable, size_min(window_length, 2 * covering) / COARSEST_OVERLAP);
    const size_t usual = size_max(column_samples / FRAMES_A_COLUMN, fine);
    return size_max(1, size_min(covering, coarse > column_samples ? coarse : usual));
}

/* Zeros after the window interpolate between its bins exactly, where that costs little. */
static size_t choose_size(const row_grid *grid, size_t window_length, size_t frames) {
    size_t size = window_length;
    while (size / window_length < MOST_PADDING && size < LONGEST_WINDOW &&
           (double)size * row_grid_spacing(grid, 0) < 2 &&
           size_mul(frames, 2 * size) <= SPARE_POINTS) {
        size *= 2;
    }
    return size;
}

/* Where a --size far beyond the window would take long, a smaller one gives the same pixels. */
static size_t trim_size(const row_grid *grid, size_t size, size_t window_length, size_t frames) {
    while (size % 2 == 0 && size / 2 / UNSEEN_PADDING >= window_length &&
           (double)size * row_grid_spacing(grid, 0) >= 4 && size_mul(frames, size) > SPARE_POINTS) {
        size /= 2;
    }
    return size;
}

bool spectrogram_choose_frames(spectrogram *job, size_t length, size_t columns, power_fold *fold) {
    const frame_options *asked = &job->frames;
    const row_grid *grid = &job->grid;
    window *taper = &job->taper;
    report *problems = job->input->limits->report;
    const size_t span = asked->win_length != 0 ? asked->win_length
                        : asked->size != 0     ? asked->size
                        : taper->length != 0   ? taper->length
                                               : choose_window_length(grid, length, columns);
    size_t covering = 0;
    if (!window_fit(taper, span, asked->size != 0 ? asked->size : span, problems) ||
        !find_covering_hop(taper, span, &covering, problems)) {
        return false;
    }
    if (asked->hop > span) {
        report_warn(problems,
                    "--hop %zu is more than the window's %zu samples, so some are skipped",
                    asked->hop, span);
    }
    const size_t hop = asked->hop != 0 ? asked->hop : choose_hop(covering, span, length, columns);
    const size_t frames = length / hop + 1;
    const size_t size = asked->size == 0  ? choose_size(grid, span, frames)
                        : asked->hop == 0 ? trim_size(grid, asked->size, span, frames)
                                          : asked->size;
    *fold = (power_fold){.input = job->input,
                         .type = frame_options_type(asked, job->input),
                         .cut = framing_padded(size, hop, PAD_ZERO),
                         .taper = taper,
                         .average = job->average,
                         .needs_all_signals = true};
    if (asked->hop == 0) {
        fold->cut.after += (hop + size % 2) / 2; /* the last samples get a frame near them too */
    }
    return true;
}
