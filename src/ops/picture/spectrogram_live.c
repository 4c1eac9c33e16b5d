/* A row of pixels is a fixed number of frames, and a line of text is two rows. Blocks are what
 * has arrived, so the frames are added up one by one, and the picture does not depend on them. */
#include "ops/picture/spectrogram_live.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/frames.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"
#include "ops/picture/spectrogram_axes.h"
#include "ops/picture/spectrogram_frames.h"
#include "picture/waterfall.h"

enum {
    ROWS_A_SECOND = 20,
    ROW_WITHOUT_RATE = 1024, /* samples */
    LONGEST_ROW = 1 << 30,
    /* The frames are those of a picture of this size, so the levels do not change with the window.
     */
    MODEL_ROWS = 1200,
    MODEL_PIXELS = 512
};

typedef struct {
    const spectrogram_request *request;
    const stream *info;
    report *problems;
    terminal_view (*measure_screen)(terminal_view last);
    terminal_view view;
    waterfall *fall;

    window taper;
    analyser *engine;
    frame_job frames;
    size_t bins, row_frames;
    size_t line_start, counted; /* the first frame of the line in hand, and how many it has */
    double *totals;             /* (2, bins) */

    row_grid grid; /* its rows are the pixels across the line */
    row_source *sources;
    double *levels; /* (2, pixels) */
} live_job;

/* A block's result is the exponent of each signal's samples, and then (signals, frames, bins). */
static char *power_of(const live_job *job, const frame_block *frames, size_t signal) {
    const size_t bytes = job->bins * dtype_size((dtype){job->frames.type.part, false});
    return (char *)frames->out + frames->signals * sizeof(double) + signal * frames->count * bytes;
}

static bool measure_block(void *context, const frame_block *frames) {
    const live_job *job = context;
    for (size_t signal = 0; signal < frames->signals; signal++) {
        const void *samples = frame_samples(frames, signal);
        const frame_scale scale = analyser_measure(job->engine, samples, frames->count);
        if (!scale.is_finite) {
            frames_note_non_finite(frames, signal);
        }
        ((int *)frames->out)[signal] = scale.exponent;
        analyser_power(job->engine, frames->scratch, samples, frames->count, scale.exponent,
                       power_of(job, frames, signal));
    }
    return true;
}

static bool follow_screen(live_job *job) {
    job->view = job->measure_screen != NULL ? job->measure_screen(job->view) : job->view;
    const size_t pixels = waterfall_fit(job->fall, job->view);
    if (job->sources == NULL || pixels != job->grid.rows) {
        free(job->sources);
        free(job->levels);
        job->grid.rows = pixels;
        job->sources = row_sources_create(&job->grid, job->frames.cut.size);
        job->levels = calloc(2 * pixels, sizeof *job->levels);
    }
    return (job->sources != NULL && job->levels != NULL) || report_no_memory(job->problems);
}

static void fill_row(const live_job *job, double *power, size_t frames, double *levels) {
    const double sum = analyser_describe(job->engine)->window_sum;
    const double added =
        job->request->average == AVERAGE_MEAN ? (double)(frames * job->frames.signals) : 1;
    for (size_t bin = 0; bin < job->bins; bin++) {
        const double gain = analyser_sides(job->engine, bin) / sum;
        power[bin] *= gain * gain / added;
    }
    for (size_t i = 0; i < job->grid.rows; i++) {
        const double pixel = row_power(&job->sources[i], power, job->bins);
        levels[i] = 10 * log10(pixel < LEAST_POWER ? LEAST_POWER : pixel);
    }
}

/* The last line may have only its first row, which then fills it. */
static bool end_line(live_job *job) {
    if (!follow_screen(job)) {
        return false;
    }
    double *second = job->levels + job->grid.rows;
    fill_row(job, job->totals, size_min(job->counted, job->row_frames), job->levels);
    if (job->counted > job->row_frames) {
        fill_row(job, job->totals + job->bins, job->counted - job->row_frames, second);
    } else {
        memcpy(second, job->levels, job->grid.rows * sizeof *second);
    }
    const double sample = (double)job->line_start * (double)job->frames.cut.hop;
    job->line_start += job->counted;
    job->counted = 0;
    memset(job->totals, 0, 2 * job->bins * sizeof *job->totals);
    return waterfall_add(job->fall, job->levels,
                         caption_time(job->info, sample, sample, NULL).from);
}

static void add_frame(const live_job *job, const frame_block *frames, size_t signal, size_t frame) {
    const bool single = dtype_precision(job->frames.type) == FFTK_SINGLE;
    const bool mean = job->request->average == AVERAGE_MEAN;
    const double factor = ldexp(1, 2 * ((const int *)frames->out)[signal]);
    const void *all = power_of(job, frames, signal);
    double *totals = job->totals + job->counted / job->row_frames * job->bins;
    for (size_t bin = 0, at = frame * job->bins; bin < job->bins; bin++, at++) {
        const double power =
            factor * (single ? ((const float *)all)[at] : ((const double *)all)[at]);
        const double total = totals[bin];
        totals[bin] = mean ? total + power : power > total || isnan(power) ? power : total;
    }
}

static bool add_block(void *context, const frame_block *frames) {
    live_job *job = context;
    for (size_t frame = 0; frame < frames->count; frame++) {
        for (size_t signal = 0; signal < frames->signals; signal++) {
            add_frame(job, frames, signal, frame);
        }
        if (++job->counted == 2 * job->row_frames && !end_line(job)) {
            return false;
        }
    }
    return true;
}

static bool plan(live_job *job, stream *input, const resources *limits) {
    const double wanted =
        signals_rate(job->info) != 0 ? signals_rate(job->info) / ROWS_A_SECOND : ROW_WITHOUT_RATE;
    const size_t row = (size_t)fmin(fmax(round(wanted), 1), LONGEST_ROW);
    const dtype type = dtype_working(job->request->precision, job->info->layout.type.is_complex);
    framing cut;
    job->grid.rows = MODEL_PIXELS;
    if (!spectrogram_choose_frames(job->request, &job->grid, size_mul(row, MODEL_ROWS), MODEL_ROWS,
                                   &job->taper, &cut, job->problems) ||
        !analyser_create(&(analyser_spec){type, cut.size, cut.hop, &job->taper, DETREND_NONE},
                         limits, &job->engine)) {
        return false;
    }
    const analyser_info *info = analyser_describe(job->engine);
    job->bins = info->bins;
    job->row_frames = size_max(1, (row + cut.hop / 2) / cut.hop);
    job->frames =
        (frame_job){.input = input,
                    .type = type,
                    .cut = cut,
                    .out = {info->bins * dtype_size((dtype){type.part, false}), sizeof(double)},
                    .scratch = {0, info->room_bytes},
                    .held_bytes = info->held_bytes + 2 * info->bins * sizeof *job->totals,
                    .needs_all_signals = true,
                    .is_live = true,
                    .compute = measure_block,
                    .gather = add_block,
                    .context = job};
    if (!frames_plan(&job->frames)) {
        return false;
    }
    job->totals = calloc(2 * job->bins, sizeof *job->totals);
    return job->totals != NULL || report_no_memory(job->problems);
}

static bool draw(live_job *job) {
    const caption_text caption = spectrogram_level_caption(job->info, job->request);
    const waterfall_spec spec = {.frequency = job->grid.frequency,
                                 .level = spectrogram_level_axis(job->request, &caption),
                                 .has_rate = signals_rate(job->info) != 0,
                                 .on_screen = job->measure_screen != NULL};
    return waterfall_open(&spec, &job->request->picture, job->problems, &job->fall) &&
           waterfall_close(job->fall,
                           frames_run(&job->frames) && (job->counted == 0 || end_line(job)));
}

bool spectrogram_live(stream *input, const spectrogram_request *request,
                      terminal_view (*measure_screen)(terminal_view last),
                      const resources *limits) {
    live_job job = {.request = request,
                    .info = input,
                    .problems = limits->report,
                    .measure_screen = measure_screen,
                    .view = request->picture.terminal};
    size_t length = 0;
    const bool ok = spectrogram_frequencies(job.info, request, job.problems, &job.grid) &&
                    window_load(request->window, limits, &job.taper) &&
                    signals_measure(input, 1, &length) &&
                    (signals_count(&job.info->layout) > 0 ||
                     report_fail(job.problems, "%s: the input is empty", job.info->name)) &&
                    plan(&job, input, limits) && draw(&job);
    frames_release(&job.frames);
    analyser_destroy(job.engine);
    window_release(&job.taper);
    free(job.totals);
    free(job.sources);
    free(job.levels);
    return ok;
}
