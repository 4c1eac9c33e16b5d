#include "ops/picture/spectrogram.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/text.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/catalog.h"
#include "ops/analysis/welch.h"
#include "ops/analysis/window_option.h"
#include "ops/picture/captions.h"
#include "ops/picture/picture_options.h"
#include "picture/heat_map.h"

typedef struct {
    double top, range; /* of the colour scale, in dB */
    average_mode average;
    bool is_live, has_wavelets;
} spectrogram_options;

static const choice averages[] = {{"mean", AVERAGE_MEAN}, {"max", AVERAGE_MAX}, {0}};
static const option_row rows[] = {
    {CHOICE("average", averages, spectrogram_options, average,
            "how the frames of a column are combined (default mean)")},
    {VALUE("max", "DB|auto", VALUE_OR_AUTO, spectrogram_options, top,
           "the top of the scale; auto is the greatest level (default 0 for audio and IQ, else "
           "auto)"),
     .hints = "auto"},
    {POSITIVE("range", "DB|auto", VALUE_OR_AUTO, spectrogram_options, range,
              "how far the scale reaches below that; auto is to the noise (default 120)"),
     .hints = "auto"},
    {FLAG("live", spectrogram_options, is_live,
          "draw a waterfall on the terminal, as the samples arrive")},
    {FLAG("wavelet", spectrogram_options, has_wavelets,
          "use the wavelets of cwt, on a logarithmic axis by default")},
};

/* Three decades, or for sound as far as the ear goes. */
static double lowest_on_log_axis(double highest) {
    return highest >= 2e3 && highest <= 1e5 ? 20 : highest / 1000;
}

static bool has_wavelets(const invocation *call) {
    return ((const spectrogram_options *)call->options)->has_wavelets;
}

static bool fill_levels(const invocation *call, spectrogram *job, size_t columns, double *levels) {
    return (has_wavelets(call) ? spectrogram_wavelet_levels : spectrogram_levels)(job, columns,
                                                                                  levels);
}

static bool choose_frequencies(const invocation *call, const stream *input, row_grid *grid) {
    const axis_scale *asked = &call_picture_options(call)->frequency_scale;
    const axis_scale scale = has_wavelets(call) && !given(call, asked) ? AXIS_LOG : *asked;
    const band *whole = &grid->whole;
    if (!call_band(call, input, &grid->whole)) {
        return false;
    }
    const double to = isfinite(whole->fmax) ? whole->fmax : whole->high;
    const double from = isfinite(whole->fmin) ? whole->fmin
                        : scale == AXIS_LOG && whole->low == 0
                            ? lowest_on_log_axis(fmin(to, whole->high))
                            : whole->low;
    if (from >= whole->high || to <= whole->low) {
        return stream_fail(input, "%s %.10g leaves nothing of its band, %.10g to %.10g %s",
                           to <= whole->low ? "--fmax" : "--fmin", to <= whole->low ? to : from,
                           whole->low, whole->high, band_unit_words(whole));
    }
    if (from >= to) {
        return call_fail(call, "--fmin %.10g is not below --fmax %.10g", from, to);
    }
    if (scale == AXIS_LOG && from <= 0) {
        return call_fail(call, "--freq-scale log cannot start at %g; give an --fmin above 0", from);
    }
    if (!caption_frequency(&call->limits, whole->unit, scale, &grid->frequency)) {
        return false;
    }
    grid->frequency.from = from;
    grid->frequency.to = to;
    return scale != AXIS_MEL ||
           (band_require_hertz(whole, input, "--freq-scale mel") &&
            (from >= 0 ||
             call_fail(call, "--freq-scale mel cannot start at %g; give --fmin 0 or more", from)));
}

static void release_window(void *job) {
    window_release(&((spectrogram *)job)->taper);
}

/* Waits for so many `samples` of a pipe. */
static spectrogram *prepare(invocation *call, size_t samples) {
    const spectrogram_options *options = call->options;
    spectrogram *job = arena_allocate(&call->limits, 1, sizeof *job);
    stream *input = job == NULL ? NULL : call_input(call, 0);
    if (input == NULL) {
        return NULL;
    }
    *job = (spectrogram){.input = input, .average = options->average};
    const bool well =
        (!has_wavelets(call) ||
         call_refuse(call, "size hop window win-length live", "does not apply to --wavelet")) &&
        call_frame_options(call, input, signals_rate(input), &job->frames) &&
        choose_frequencies(call, input, &job->grid) &&
        arena_defer(&call->limits, release_window, job) &&
        window_load(job->frames.window, &call->limits, &job->taper) &&
        signals_measure(input, samples, &samples) &&
        (signals_count(&input->layout) > 0 || stream_fail(input, "the input is empty"));
    return well ? job : NULL;
}

/* A pixel has the coordinates of its middle. */
static bool label_pixels(const spectrogram *job, panel_size panel) {
    stream *input = job->input;
    const axis *along = &job->grid.frequency;
    const size_t rank = input->layout.rank;
    axis_label frequency =
        band_label(&job->grid.whole, axis_value(along, 0.5 / (double)panel.height),
                   along->to - along->from, (double)panel.height);
    if (along->scale != AXIS_LINEAR) {
        double *values = arena_allocate(input->limits, panel.height, sizeof *values);
        if (values == NULL) {
            return false;
        }
        for (size_t row = 0; row < panel.height; row++) {
            values[row] = axis_value(along, ((double)row + 0.5) / (double)panel.height);
        }
        frequency = band_label(&job->grid.whole, 0, 0, 0);
        frequency.values = values;
    }
    axis_label *time = signals_axis(input);
    if (job->grid.whole.has_rate) {
        time->span *= (double)signals_length(&input->layout);
        time->per *= (double)panel.width;
        time->start += time->span / time->per / 2;
        time->center = 0;
        time->record = NULL;
    } else {
        *time = (axis_label){0};
    }
    labels_set_unit(&input->labels, rank, "dB");
    labels_insert_axis(&input->labels, rank, rank - 1, frequency);
    return true;
}

/* Unlike a picture's, these panels do not stand on one another, so there may be any number. */
static stream *open_pixels(invocation *call) {
    if (((const spectrogram_options *)call->options)->is_live) {
        return call_failure(call, "--live draws in text; %s",
                            call->is_last ? "give --to terminal to keep that in a file"
                                          : "it must be in the last link of a chain");
    }
    spectrogram *job =
        call_refuse(call, "dpi labels unit", "does not apply to the pixels; write PNG, SVG or PDF")
            ? prepare(call, SIZE_MAX)
            : NULL;
    if (job == NULL) {
        return NULL;
    }
    stream *input = job->input;
    layout pixels = input->layout;
    if (pixels.rank == MAX_RANK) {
        return call_failure(call, "%s: the pixels would have a rank above %d", input->name,
                            MAX_RANK);
    }
    const picture_request picture = call_picture(call, NULL);
    const panel_size panel = picture_panel_size(&picture, signals_count(&pixels));
    const size_t pixel_bytes = size_mul(signals_count(&pixels), sizeof(double));
    if (!picture_check_size(panel.width, panel.height, pixel_bytes, &call->limits)) {
        return NULL;
    }
    pixels.type = dtype_working(FFTK_DOUBLE, false);
    pixels.order = ORDER_C;
    pixels.shape[pixels.rank - 1] = job->grid.rows = panel.height;
    pixels.shape[pixels.rank++] = panel.width;
    double *levels = calloc(panel.width * panel.height, pixel_bytes);
    if ((levels == NULL && !report_no_memory(call->limits.report)) ||
        !fill_levels(call, job, panel.width, levels) || !label_pixels(job, panel)) {
        free(levels);
        return NULL;
    }
    return stream_show_memory(input, levels, &pixels) &&
                   stream_convert(input, dtype_working(job->frames.precision, false))
               ? input
               : NULL;
}

/* Audio and IQ have a full scale, unless their samples have a unit. */
static level_scale choose_scale(const invocation *call, const stream *input) {
    const spectrogram_options *options = call->options;
    const stream_origin *origin = &input->origin;
    const bool is_iq = origin->type.is_complex && (origin->format == format_from_name("raw") ||
                                                   origin->format == format_from_name("sigmf"));
    level_scale scale = {.unit = caption_unit(input, call_picture_options(call)->unit),
                         .top = given(call, &options->top) ? options->top : NAN,
                         .range = options->range};
    scale.has_full_scale = scale.unit == NULL && (format_is_audio(origin->format) || is_iq ||
                                                  dtype_kind(origin->type) == KIND_SCALED);
    scale.tops_at_full_scale = scale.has_full_scale && !given(call, &options->top);
    return scale;
}

/* The file's name, or `nameless` for a pipe, and for a name that the font cannot set. */
static bool choose_title(const invocation *call, const char *nameless, picture_request *picture) {
    const char *path = call->inputs[0];
    struct stat status;
    *picture = call_picture(call, nameless);
    if (call_picture_options(call)->title != NULL || path_is_standard(path) ||
        strncmp(path, "/dev/", strlen("/dev/")) == 0 ||
        (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))) {
        return true;
    }
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    char *clean = text_clean(name, strlen(name));
    picture->spare_title = nameless;
    picture->title = clean == NULL ? NULL : arena_text(&call->limits, "%s", clean);
    free(clean);
    return picture->title != NULL || report_no_memory(call->limits.report);
}

static bool draw_levels(const invocation *call, const spectrogram *job, const double *levels) {
    static const char *const windows[] = {
        [WINDOW_HANN] = "Hann ",         [WINDOW_HAMMING] = "Hamming ",
        [WINDOW_BLACKMAN] = "Blackman ", [WINDOW_BLACKMANHARRIS] = "Blackman–Harris ",
        [WINDOW_FLATTOP] = "flat-top ",  [WINDOW_RECT] = "rectangular ",
        [WINDOW_KAISER] = "Kaiser ",     [WINDOW_GIVEN] = ""};
    const stream *input = job->input;
    const size_t panels = signals_count(&input->layout);
    const char *title = has_wavelets(call)
                            ? "Scalogram (Morlet wavelets)"
                            : arena_text(&call->limits, "Spectrogram (%zu-sample %swindow)",
                                         job->taper.length, windows[job->taper.kind]);
    const char *const *names = caption_signals(input);
    picture_request picture = call_picture(call, NULL);
    const panel_size panel = picture_panel_size(&picture, panels);
    level_scale scale = choose_scale(call, input);
    heat_map map = {
        .y_axis = job->grid.frequency,
        .level_axis = level_scale_fit(&scale, levels, panels * panel.width * panel.height),
        .panels = panels,
        .names = panels > 1 || signals_names(input) != NULL ? names : NULL,
        .levels = levels,
        .bottom_row_first = true,
    };
    return title != NULL && names != NULL && choose_title(call, title, &picture) &&
           caption_time(input, &map.x_axis) && heat_map_write(&map, &picture, &call->limits);
}

/* One thread keeps up with a radio, and no other can draw while a signal restores the screen. */
static bool show_live(invocation *call) {
    if (call->names_format && call->format->medium != MEDIUM_TERMINAL) {
        return call_fail(call, "--live draws in text; give --to terminal to keep that in a file");
    }
    call->format = format_from_name("terminal");
    call->limits.threads = 1;
    call->limits.report->progress = NULL;
    spectrogram *job = call_refuse(call, "height dpi labels out-dir", "does not apply to --live")
                           ? prepare(call, 1)
                           : NULL;
    picture_request picture;
    return job != NULL && choose_title(call, NULL, &picture) &&
           spectrogram_live(job, call, &picture, choose_scale(call, job->input));
}

static bool show(invocation *call) {
    if (!call_refuse(call, "dtype order",
                     "does not apply to a picture; add --to npy for the pixels")) {
        return false;
    }
    if (((const spectrogram_options *)call->options)->is_live) {
        return show_live(call);
    }
    spectrogram *job = prepare(call, SIZE_MAX);
    if (job == NULL) {
        return false;
    }
    const picture_request picture = call_picture(call, NULL);
    const size_t panels = signals_count(&job->input->layout);
    const panel_size panel = picture_panel_size(&picture, panels);
    job->grid.rows = panel.height;
    double *levels = NULL;
    const bool well = heat_map_allocate(&picture, panels, &call->limits, &levels) &&
                      fill_levels(call, job, panel.width, levels) && draw_levels(call, job, levels);
    free(levels);
    return well;
}

const op spectrogram_op = {
    .name = "spectrogram",
    .summary = "draw level against time and frequency",
    .description =
        "One panel a channel, in dB: relative to a full-scale sine for audio and IQ, and\n"
        "otherwise in the input's unit, up to its greatest level. The size and hop suit\n"
        "the picture unless they are given. A pixel takes the mean power of its frames\n"
        "and the greatest of its bins. Writes PNG, SVG or PDF, and draws in colour on a\n"
        "terminal. As .npy, or to the next link of a chain, it gives the pixels in dB.\n"
        "--live draws ten lines of text for each second of a pipe, as it arrives.",
    .examples = EXAMPLES("fftk spectrogram speech.wav -o speech.png",
                         "fftk spectrogram music.wav --freq-scale log --title Duet -o music.pdf",
                         "fftk spectrogram capture.cu8 -r 2.4M --center-freq 100M -o radio.svg",
                         "fftk spectrogram speech.wav --width 224 --height 224 -o pixels.npy",
                         "fftk spectrogram --live --freq-scale log <music.wav"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_PIXELS,
    .options = &(const option_set)OPTION_SET(rows, spectrogram_options, .range = 120),
    .shared = SHARED({&frame_option_set, "size hop window win-length"}, {&band_option_set, NULL},
                     PICTURE_OPTIONS("freq-scale colormap labels unit"), PRECISION_OPTION,
                     RESAMPLE_OPTION),
    .open = open_pixels,
    .show = show,
};
