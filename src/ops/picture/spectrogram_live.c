/* A row of pixels is a fixed number of frames of all the signals, and a line of text is two rows.
 */
#include <stdlib.h>

#include "base/checked.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/spectrogram.h"
#include "picture/waterfall.h"

enum { ROWS_A_SECOND = 20, SAMPLES_A_ROW_WITHOUT_RATE = 1024, LONGEST_ROW = 1 << 30 };

static const double LATEST_START = 1e5; /* seconds */

/* The frames are those of a picture of this size, so the levels do not change with the window. */
enum { MODEL_ROWS = 1200, MODEL_PIXELS = 512 };

typedef struct {
    const invocation *call;
    power_fold fold;
    size_t row_frames;
    terminal_view view;
    waterfall *fall;
    level_scale scale;

    scaled_sums rows[2]; /* the power of the line in hand… */
    size_t filled;       /* …in so many of them */
    size_t first_frame;

    row_grid *grid; /* its rows are the pixels across the line */
    row_source *sources;
    double *levels; /* (2, pixels), and room for row_levels */
} live_view;

static bool follow_screen(live_view *live) {
    const invocation *call = live->call;
    live->view = call->prints_to_screen ? call->front->measure_screen(live->view) : live->view;
    const size_t pixels = waterfall_fit(live->fall, live->view);
    if (live->sources == NULL || pixels != live->grid->rows) {
        free(live->sources);
        free(live->levels);
        live->grid->rows = pixels;
        live->sources = row_sources_create(live->grid, live->fold.cut.size);
        live->levels = calloc(3 * pixels, sizeof *live->levels);
    }
    return (live->sources != NULL && live->levels != NULL) || report_no_memory(call->limits.report);
}

/* The margin has no room for a date or a Unix time, so those count from the first sample. */
static double time_of_line(const live_view *live) {
    const band *range = &live->grid->whole;
    const axis_label *time = signals_axis(live->fold.input);
    const double sample = (double)live->first_frame * (double)live->fold.cut.hop;
    const double start = time->has_dates || fabs(time->start) > LATEST_START ? 0 : time->start;
    return range->is_in_hertz ? start + sample / range->rate : sample;
}

/* The last line may have only its first row, which then fills it. */
static bool end_line(live_view *live) {
    if (!follow_screen(live)) {
        return false;
    }
    for (size_t row = 0; row < 2; row++) {
        const double *power = live->rows[size_min(row, live->filled - 1)].values;
        row_levels(live->sources, live->grid->rows, power, live->fold.bins, 0,
                   live->levels + row * live->grid->rows);
    }
    live->filled = 0;
    waterfall_rescale(live->fall,
                      level_scale_follow(&live->scale, live->levels, 2 * live->grid->rows));
    return waterfall_add(live->fall, live->levels, time_of_line(live));
}

static bool add_signal(void *context, power_total *total) {
    live_view *live = context;
    const power_fold *fold = &live->fold;
    const bool is_mean = fold->average == AVERAGE_MEAN;
    scaled_sums *row = &live->rows[live->filled];
    if (total->signal == 0) {
        scaled_sums_clear(row);
    }
    (is_mean ? scaled_sums_add : scaled_sums_max)(row, FFTK_DOUBLE, total->sums->values,
                                                  total->sums->exponent);
    if (total->signal + 1 < fold->signals) {
        return true;
    }
    const double divisor = total->divisor * (is_mean ? (double)fold->signals : 1);
    spectrogram_scale(fold, row->values, ldexp(1 / divisor, row->exponent));
    live->first_frame = live->filled == 0 ? total->first : live->first_frame;
    return ++live->filled < 2 || end_line(live);
}

static size_t row_end(const void *context, size_t frame) {
    const live_view *live = context;
    return (frame / live->row_frames + 1) * live->row_frames;
}

static bool plan(live_view *live, spectrogram *job) {
    const band *range = &job->grid.whole;
    const double wanted =
        range->is_in_hertz ? range->rate / ROWS_A_SECOND : SAMPLES_A_ROW_WITHOUT_RATE;
    const size_t row = (size_t)fmin(fmax(round(wanted), 1), LONGEST_ROW);
    power_fold *fold = &live->fold;
    job->grid.rows = MODEL_PIXELS;
    if (!spectrogram_choose_frames(job, size_mul(row, MODEL_ROWS), MODEL_ROWS, fold)) {
        return false;
    }
    live->row_frames = size_max(1, (row + fold->cut.hop / 2) / fold->cut.hop);
    fold->is_live = true;
    fold->stretch_end = row_end;
    fold->visit = add_signal;
    fold->context = live;
    fold->held_bytes = size_mul(fold->cut.size, (range->two_sided ? 2 : 1) * sizeof(double));
    if (!power_fold_plan(fold)) {
        return false;
    }
    double *power = calloc(2 * fold->bins, sizeof *power);
    if (power == NULL) {
        return report_no_memory(job->input->limits->report);
    }
    live->rows[0] = (scaled_sums){.count = fold->bins, .values = power};
    live->rows[1] = (scaled_sums){.count = fold->bins, .values = power + fold->bins};
    return true;
}

bool spectrogram_live(spectrogram *job, const invocation *call, const picture_request *picture,
                      level_scale scale) {
    const waterfall_spec spec = {.frequency = job->grid.frequency,
                                 .has_rate = job->grid.whole.is_in_hertz,
                                 .on_screen = call->prints_to_screen};
    live_view live = {.call = call, .view = picture->terminal, .scale = scale, .grid = &job->grid};
    if (spec.on_screen) {
        call->front->guard_screen(waterfall_farewell(picture));
    }
    const bool well = plan(&live, job) &&
                      waterfall_open(&spec, picture, call->limits.report, &live.fall) &&
                      waterfall_close(live.fall, power_fold_run(&live.fold) &&
                                                     (live.filled == 0 || end_line(&live)));
    if (spec.on_screen) {
        call->front->guard_screen(NULL);
    }
    power_fold_release(&live.fold);
    free(live.rows[0].values);
    free(live.sources);
    free(live.levels);
    return well;
}
