#include "ops/picture/spectrogram.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/window_option.h"
#include "ops/old/deliver.h"
#include "ops/picture/spectrogram_axes.h"
#include "ops/picture/spectrogram_frames.h"
#include "ops/picture/spectrogram_levels.h"
#include "picture/heat_map.h"
#include "tensor/convert.h"

typedef struct {
    const spectrogram_request *request;
    const resources *limits;
    const stream *info;
    stream *input;
    size_t signals, length;
    window taper;
    row_grid grid;
    panel_size panel;
    double *levels;
} spectrogram;

/* Unlike a picture's, these panels do not stand on one another, so there may be any number. */
static bool allocate_pixels(spectrogram *job) {
    const size_t pixel_bytes = size_mul(job->signals, sizeof *job->levels);
    if (!picture_check_size(job->panel.width, job->panel.height, pixel_bytes, job->limits)) {
        return false;
    }
    job->levels = calloc(job->panel.width * job->panel.height, pixel_bytes);
    return job->levels != NULL || report_no_memory(job->limits->report);
}

static bool allocate_levels(spectrogram *job) {
    const picture_request *picture = &job->request->picture;
    job->signals = signals_count(&job->info->layout);
    if (job->signals == 0) {
        return report_fail(job->limits->report, "%s: the input is empty", job->info->name);
    }
    job->panel = picture_panel_size(picture, job->signals);
    job->grid.rows = job->panel.height;
    return format_is_picture(job->request->pixels.format)
               ? heat_map_allocate(picture, job->signals, job->limits, &job->levels)
               : allocate_pixels(job);
}

static bool measure_levels(spectrogram *job) {
    const dtype type = dtype_working(job->request->precision, job->info->layout.type.is_complex);
    level_spec spec = {job->input,         type,
                       &job->taper,        .average = job->request->average,
                       .grid = &job->grid, .columns = job->panel.width};
    return spectrogram_choose_frames(job->request, &job->grid, job->length, job->panel.width,
                                     &job->taper, &spec.cut, job->limits->report) &&
           spectrogram_levels(&spec, job->levels);
}

static bool write_rows(const spectrogram *job, dtype type, sink *output) {
    const size_t width = job->panel.width;
    void *row = calloc(width, dtype_size(type));
    bool ok = row != NULL || report_no_memory(job->limits->report);
    for (size_t i = 0; ok && i < job->signals * job->panel.height; i++) {
        convert(type, row, dtype_working(FFTK_DOUBLE, false), job->levels + i * width, width, NULL);
        ok = sink_write(output, row, width);
    }
    free(row);
    return ok;
}

static bool write_pixels(const spectrogram *job) {
    const spectrogram_request *request = job->request;
    layout pixels = job->info->layout;
    if (pixels.rank == MAX_RANK) {
        return report_fail(job->limits->report, "%s: the pixels would have a rank above %d",
                           job->info->name, MAX_RANK);
    }
    pixels.type = dtype_working(request->precision, false);
    pixels.order = ORDER_C;
    pixels.shape[pixels.rank - 1] = job->panel.height;
    pixels.shape[pixels.rank++] = job->panel.width;
    sink *output = NULL;
    return old_sink_open(&(destination){.path = request->picture.path, .request = request->pixels},
                         &pixels, job->limits, &output) &&
           sink_finish(output, write_rows(job, pixels.type, output));
}

/* It does not name the file, since a pipe must give the same bytes. */
static void describe(const spectrogram *job, char *title, size_t capacity) {
    static const char *const windows[] = {
        [WINDOW_HANN] = "Hann ",         [WINDOW_HAMMING] = "Hamming ",
        [WINDOW_BLACKMAN] = "Blackman ", [WINDOW_BLACKMANHARRIS] = "Blackman–Harris ",
        [WINDOW_FLATTOP] = "flat-top ",  [WINDOW_RECT] = "rectangular ",
        [WINDOW_KAISER] = "Kaiser ",     [WINDOW_GIVEN] = ""};
    (void)snprintf(title, capacity, "Spectrogram (%zu-sample %swindow)", job->taper.length,
                   windows[job->taper.kind]);
}

static bool draw(const spectrogram *job) {
    const spectrogram_request *request = job->request;
    const stream *info = job->info;
    const size_t panels = job->signals;
    const char **numbers = caption_numbers(&info->layout, info->layout.rank - 1, panels);
    const caption_text caption = spectrogram_level_caption(info, request);
    const heat_map map = {
        .x_axis = caption_time(info, 0, (double)job->length, "Time (samples)"),
        .y_axis = job->grid.frequency,
        .level_axis = spectrogram_level_axis(request, &caption),
        .panels = panels,
        .names = signals_names(info) != NULL ? signals_names(info)
                 : panels > 1                ? numbers
                                             : NULL,
        .levels = job->levels,
        .bottom_row_first = true,
    };
    char title[80];
    describe(job, title, sizeof title);
    picture_request picture = request->picture;
    picture.title = picture.title != NULL ? picture.title : title;
    const bool ok = numbers != NULL ? heat_map_write(&map, &picture, job->limits)
                                    : report_no_memory(job->limits->report);
    free((void *)numbers);
    return ok;
}

bool spectrogram_run(stream *input, const spectrogram_request *request, const resources *limits) {
    spectrogram job = {.request = request, .limits = limits, .info = input, .input = input};
    const bool ok = spectrogram_frequencies(job.info, request, limits->report, &job.grid) &&
                    window_load(request->window, limits, &job.taper) &&
                    signals_measure(input, SIZE_MAX, &job.length) && allocate_levels(&job) &&
                    measure_levels(&job) &&
                    (format_is_picture(request->pixels.format) ? draw(&job) : write_pixels(&job));
    window_release(&job.taper);
    free(job.levels);
    return ok;
}
