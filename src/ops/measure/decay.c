/* Each response is transformed once. A band's bins alone then give its envelope, at a low rate. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/measure/pair.h"
#include "ops/picture/picture_options.h"
#include "ops/picture/plot.h"
#include "ops/table.h"
#include "signal/frame_fft.h"
#include "signal/frequency_list.h"
#include "signal/kernels.h"
#include "signal/measure/reverberation.h"
#include "signal/octaves.h"

typedef struct {
    size_t fraction;
    band_list own; /* in place of the standard bands */
} decay_options;

enum { MOST_FRACTION = 24, LOWEST_HZ = 125, HIGHEST_HZ = 8000, ENVELOPE_HZ = 2000 };

static const option_row option_rows[] = {
    {POSITIVE("fraction", "N", VALUE_FRACTION, decay_options, fraction,
              "bands of 1/N octave (default 1)"),
     .most = MOST_FRACTION},
    {VALUE("band", "LO,HI", VALUE_BAND, decay_options, own,
           "measure this band in place of the standard ones; may be repeated")},
};

enum { SIGNAL, FREQUENCY, FIRST_RESULT, COLUMNS = FIRST_RESULT + DECAY_RESULTS };

/* In periods of a band's width: how far its filter spreads a click, mostly and at all. */
static const double SPREAD = 3, WHOLE_SPREAD = 16;

/* The bins of a band, and the transform that gives its envelope. */
typedef struct {
    size_t first, count;
    double *gains;
    const frame_fft *inverse; /* its own, or that of the band before */
    frame_fft own;
} band_filter;

typedef struct {
    stream *input;
    double rate;
    const band_edges *bands;
    size_t count, rows, length;
    frame_fft forward;
    band_filter *filters;
    size_t inverse_room_bytes, held_bytes;
    double *values; /* (COLUMNS, rows) */
    atomic_bool has_results;
} survey;

static bool list_bands(survey *all, const decay_options *options) {
    all->bands = options->own.values;
    all->count = options->own.count;
    for (size_t i = 0; i < all->count; i++) {
        if (all->bands[i].low <= 0 || all->bands[i].high > all->rate / 2) {
            return stream_fail(all->input, "a --band must lie above 0, and within %.10g Hz",
                               all->rate / 2);
        }
    }
    if (all->count > 0) {
        return true;
    }
    const size_t fraction = options->fraction;
    const double first = round(octave_step(fraction, LOWEST_HZ));
    const double last = fmin(round(octave_step(fraction, HIGHEST_HZ)),
                             floor(octave_step(fraction, all->rate / 2) - 0.5));
    if (last < first) {
        return stream_fail(all->input, "no band from %d Hz up fits its rate; give --band",
                           LOWEST_HZ);
    }
    all->count = (size_t)(last - first) + 1;
    band_edges *bands = arena_allocate(all->input->limits, all->count, sizeof *bands);
    for (size_t i = 0; bands != NULL && i < all->count; i++) {
        bands[i] = (band_edges){octave_frequency(fraction, first + (double)i - 0.5),
                                octave_frequency(fraction, first + (double)i + 0.5)};
    }
    all->bands = bands;
    return bands != NULL;
}

/* Takes out an offset and a drift, and scales the peak to 1. The direct sound is the first
 * sample within 20 dB of that, and clear of the noise. */
static size_t find_direct_sound(double *samples, size_t length) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t last = length / 10 + 1;
    kernels->detrend(samples, samples, length, 1, 1);
    const double peak = kernels->peak(samples, length);
    kernels->rescale(samples, length, -INFINITY, peak > 0 ? 1 / peak : 1, 0);
    const double noise = sqrt(kernels->energy(samples + length - last, last) / (double)last);
    const double least = fmin(fmax(0.1, 6 * noise), 0.9);
    size_t onset = 0;
    while (onset + 1 < length && fabs(samples[onset]) < least) {
        onset++;
    }
    return onset;
}

/* A gain that rises smoothly as `place` goes from −1 to 1, and passes half the power at 0. */
static double skirt(double place) {
    return place <= -1 ? 0 : place >= 1 ? 1 : sin(M_PI / 4 * (1 + sin(M_PI / 2 * place)));
}

/* The filter has no delay. Its skirts reach a quarter of the band's width to either side. */
static bool make_filter(survey *all, size_t which) {
    const resources *limits = all->input->limits;
    const band_edges edges = all->bands[which];
    band_filter *filter = &all->filters[which];
    const double size = (double)all->forward.size;
    const double spacing = all->rate / size;
    const double reach = fmin(pow(edges.high / edges.low, 0.25) - 1, 0.5);
    const size_t end =
        size_min((size_t)(edges.high * (1 + reach) / spacing) + 1, all->forward.bins);
    filter->first = size_min((size_t)ceil(edges.low * (1 - reach) / spacing), end);
    filter->count = end - filter->first;
    filter->gains = arena_allocate(limits, filter->count + 1, sizeof *filter->gains);
    if (filter->gains == NULL) {
        return false;
    }
    for (size_t i = 0; i < filter->count; i++) {
        const double frequency = (double)(filter->first + i) * spacing;
        filter->gains[i] = skirt((frequency / edges.low - 1) / reach) *
                           skirt((1 - frequency / edges.high) / reach);
    }
    const size_t points =
        frame_fft_good_size(size_max(filter->count, (size_t)fmin(ENVELOPE_HZ / spacing + 1, size)));
    const bool shares = which > 0 && filter[-1].inverse->size == points;
    filter->inverse = shares ? filter[-1].inverse : &filter->own;
    if (!shares && !frame_fft_create(&filter->own, dtype_working(FFTK_DOUBLE, true), points, 1,
                                     FFTK_INVERSE, limits)) {
        return false;
    }
    all->inverse_room_bytes = size_max(all->inverse_room_bytes, filter->own.room_bytes);
    all->held_bytes += filter->own.held_bytes + filter->count * sizeof *filter->gains;
    return true;
}

/* Of the `length` samples from the direct sound on. */
static void measure_band(survey *all, const double *spectrum, size_t length, size_t row,
                         void *memory) {
    const band_edges edges = all->bands[row % all->count];
    const band_filter *filter = &all->filters[row % all->count];
    const double size = (double)all->forward.size;
    const size_t points = filter->inverse->size;
    const frame_room room = frame_fft_room(filter->inverse, memory);
    double *bins = memset(room.spectra, 0, filter->inverse->spectrum_bytes);
    for (size_t i = 0; i < filter->count; i++) {
        bins[2 * i] = filter->gains[i] * spectrum[2 * (filter->first + i)];
        bins[2 * i + 1] = filter->gains[i] * spectrum[2 * (filter->first + i) + 1];
    }
    frame_fft_run(filter->inverse, &room, bins, room.frames);
    double *power = bins;
    signal_kernels_for(FFTK_DOUBLE)->power(power, room.frames, points);
    band_power band = {.power = power,
                       .count = (size_t)((double)length * (double)points / size),
                       .rate = all->rate / size * (double)points,
                       .width = edges.high - edges.low};
    const size_t early =
        (size_t)fmin(SPREAD * band.rate / band.width, (double)(points - band.count));
    band.early = signal_kernels_for(FFTK_DOUBLE)->sum(power + points - early, early);
    double results[DECAY_RESULTS];
    if (reverberation_measure(&band, results)) {
        all->has_results = true;
    }
    for (size_t i = 0; i < DECAY_RESULTS; i++) {
        all->values[(FIRST_RESULT + i) * all->rows + row] =
            isfinite(results[i]) ? results[i] : EMPTY_CELL;
    }
    all->values[FREQUENCY * all->rows + row] = sqrt(edges.low * edges.high);
}

/* The response is turned so that its direct sound comes first. Zeros at its end are no floor. */
static bool measure_signal(void *context, const row_block *work) {
    survey *all = context;
    const frame_room whole = frame_fft_room(&all->forward, work->scratch);
    double *samples = (void *)whole.spectra;
    double *turned = (void *)whole.frames;
    size_t length = all->length;
    if (!stream_read_at(all->input, dtype_working(FFTK_DOUBLE, false), samples,
                        work->first * length, length)) {
        return false;
    }
    while (length > 1 && samples[length - 1] == 0) {
        length--;
    }
    const size_t onset = find_direct_sound(samples, length);
    memcpy(turned, samples + onset, (length - onset) * sizeof *samples);
    memset(turned + length - onset, 0, (all->forward.size - length) * sizeof *samples);
    memcpy(turned + all->forward.size - onset, samples, onset * sizeof *samples);
    frame_fft_run(&all->forward, &whole, turned, whole.spectra);
    for (size_t row = work->first * all->count; row < (work->first + 1) * all->count; row++) {
        all->values[SIGNAL * all->rows + row] = (double)work->first + 1;
        measure_band(all, samples, length - onset, row,
                     (char *)work->scratch + all->forward.room_bytes);
    }
    return true;
}

static bool measure_signals(survey *all) {
    const resources *limits = all->input->limits;
    const size_t signals = signals_count(&all->input->layout);
    double padding = 0;
    for (size_t i = 0; i < all->count; i++) {
        padding =
            fmax(padding, WHOLE_SPREAD * all->rate / (all->bands[i].high - all->bands[i].low));
    }
    all->length = signals_length(&all->input->layout);
    all->rows = size_mul(signals, all->count);
    all->held_bytes = size_mul(all->rows, 2 * sizeof(double[COLUMNS]));
    const dtype type = dtype_working(FFTK_DOUBLE, false);
    const size_t size =
        frame_fft_good_size(all->length + (size_t)fmin(padding, (double)all->length));
    char subject[REPORT_LINE_BYTES];
    (void)snprintf(subject, sizeof subject, "%s: a response of %zu samples", all->input->name,
                   all->length);
    if (!budget_require(limits,
                        size_add(size_mul(2, frame_fft_memory(type, size, 1)), all->held_bytes),
                        "%s", subject)) {
        return false;
    }
    all->values = arena_allocate(limits, all->rows, sizeof(double[COLUMNS]));
    all->filters = arena_allocate(limits, all->count, sizeof *all->filters);
    bool well = all->values != NULL && all->filters != NULL &&
                frame_fft_create(&all->forward, type, size, 1, FFTK_FORWARD, limits);
    for (size_t i = 0; well && i < all->count; i++) {
        well = make_filter(all, i);
    }
    const row_job job = {.rows = signals,
                         .block_rows = 1,
                         .scratch.fixed = all->forward.room_bytes + all->inverse_room_bytes,
                         .held_bytes = all->held_bytes + all->forward.held_bytes,
                         .subject = subject,
                         .compute = measure_signal,
                         .context = all};
    well = well && rows_run(&job, limits);
    for (size_t i = 0; all->filters != NULL && i < all->count; i++) {
        frame_fft_release(&all->filters[i].own);
    }
    frame_fft_release(&all->forward);
    return well;
}

static bool prepare_input(stream *input) {
    size_t length = 0;
    if (input->layout.type.is_complex) {
        return stream_fail(input, "decay takes a real impulse response, but this is complex");
    }
    if (signals_rate(input) == 0) {
        return stream_fail(input, "decay needs the sample rate; give --rate");
    }
    return signals_require_time_unit(input, "decay") && signals_measure(input, 1, &length) &&
           stream_reorder(input, ORDER_C) && stream_settle(input);
}

static stream *open_decay(invocation *call) {
    static const char *const names[] = {"signal", "frequency", "edt",   "t20",
                                        "t30",    "c50_db",    "c80_db"};
    static const char *const units[] = {NULL, "Hz", "s", "s", "s", "dB", "dB"};
    const decay_options *options = call->options;
    pair opened;
    if ((options->own.count > 0 &&
         !call_refuse(call, "fraction", "and --band cannot both be given")) ||
        !call_check_picture_options(call) || !pair_open(call, true, &opened)) {
        return NULL;
    }
    survey all = {.input = opened.inputs[0], .rate = opened.rate};
    if (!prepare_input(all.input) || !list_bands(&all, options) || !measure_signals(&all) ||
        !stream_finish(all.input)) {
        return NULL;
    }
    if (!all.has_results) {
        return call_failure(call,
                            "%s: no band dies away by 20 dB, and more slowly than its filter; "
                            "decay takes an impulse response, as from a clap or from deconvolve",
                            all.input->name);
    }
    const size_t skipped = all.rows == all.count;
    const table_spec spec = {.columns = COLUMNS - skipped,
                             .rows = all.rows,
                             .names = names + skipped,
                             .units = units + skipped,
                             .has_key = true,
                             .words = skipped ? NULL : signals_names(all.input)};
    return table_of(all.input, &spec, all.values + skipped * all.rows);
}

static bool show_decay(invocation *call) {
    stream *table = open_decay(call);
    return table != NULL &&
           (table->layout.shape[0] < COLUMNS - 1 ||
            stream_fail(table,
                        "a picture shows the decay of one signal; pick it with --channel")) &&
           plot_stream(call, table, "Decay");
}

const op decay_op = {
    .name = "decay",
    .summary = "reverberation time and clarity of an impulse response",
    .description = "ISO 3382's EDT, T20 and T30 in seconds, and C50 and C80, in each octave from\n"
                   "125 Hz to 8 kHz that fits. The noise floor is taken out. A result that the\n"
                   "range above the noise cannot support is left empty.",
    .examples = EXAMPLES("fftk decay room.wav", "fftk decay room.wav --band 400,2500 --json"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .joins_inputs = true,
    .writes = WRITES_SPECTRUM,
    .options = &(const option_set)OPTION_SET(option_rows, decay_options, .fraction = 1),
    .shared = SHARED(PICTURE_OPTIONS("labels freq-scale")),
    .open = open_decay,
    .show = show_decay,
};
