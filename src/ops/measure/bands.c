#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/analysis/welch.h"
#include "ops/every.h"
#include "ops/measure/bands_levels.h"
#include "ops/measure/pair.h"
#include "ops/picture/captions.h"
#include "ops/picture/picture_options.h"
#include "ops/table.h"
#include "picture/chart.h"
#include "signal/frequency_list.h"
#include "signal/octaves.h"

typedef struct {
    size_t fraction;
    band_list own; /* in place of the standard bands */
    weighting curve;
    bool db;
} bands_options;

enum { MOST_FRACTION = 96 };

static const choice weightings[] = {{"A", WEIGHTING_A}, {"C", WEIGHTING_C}, {0}};
static const option_row option_rows[] = {
    {POSITIVE("fraction", "N", VALUE_FRACTION, bands_options, fraction,
              "bands of 1/N octave (default 3)"),
     .most = MOST_FRACTION},
    {VALUE("band", "LO,HI", VALUE_BAND, bands_options, own,
           "measure this band in place of the standard ones; may be repeated")},
    {CHOICE("weighting", weightings, bands_options, curve,
            "weigh the frequencies as a sound level meter does")},
    {FLAG("db", bands_options, db, "write decibels")},
};

enum { FREQUENCY, LOW, HIGH, FIRST_LEVEL };
enum { USUAL_SIZE = 1 << 16, MOST_SIZE = 1 << 19, LEAST_SIZE = 16, WANTED_BINS = 6, FEW_BINS = 2 };
enum { USUAL_FMIN = 20, USUAL_FMAX = 20000, PLOT_DEPTH_DB = 100 };

typedef struct {
    const bands_options *options;
    stream *input;
    const resources *limits;
    levels_request request;
    size_t signals;
    double *values; /* (FIRST_LEVEL + signals, request.count) */
} band_table;

static double *column_of(const band_table *all, size_t column) {
    return all->values + column * all->request.count;
}

static bool make_room(band_table *all, size_t count) {
    const size_t bytes = size_mul(size_add(FIRST_LEVEL, all->signals), count * sizeof(double));
    if (!budget_require(all->limits, bytes, "the bands of %zu signals", all->signals)) {
        return false;
    }
    all->values = arena_allocate(all->limits, 1, bytes);
    all->request.count = count;
    return all->values != NULL;
}

/* The nominal 20 Hz and 20 kHz are a quarter of a percent above the exact frequencies, which are
 * edges for some fractions. The slack keeps a band that only touches them out. */
static bool list_standard_bands(band_table *all) {
    const band *range = &all->request.range;
    const size_t fraction = all->options->fraction;
    const double from = isfinite(range->fmin) ? range->fmin : USUAL_FMIN;
    const double to = isfinite(range->fmax) ? range->fmax : USUAL_FMAX;
    const double slack = 1.003;
    if (!range->is_in_hertz || from <= 0) {
        return stream_fail(all->input, "the standard bands need %s, or --band",
                           !range->is_in_hertz ? "the sample rate; give --rate"
                                               : "frequencies above 0; give a higher --fmin");
    }
    const double first =
        fmax(round(octave_step(fraction, from)),
             range->low > 0 ? ceil(octave_step(fraction, range->low) + 0.5) : -INFINITY);
    const double last = fmin(round(octave_step(fraction, fmax(to / slack, from))),
                             floor(octave_step(fraction, range->high) - 0.5));
    if (to < from || range->high <= 0 || !(first <= last)) {
        return report_fail(all->limits->report,
                           "%s: no band from %.10g to %.10g Hz fits within %.10g to %.10g Hz; give "
                           "--fmin and --fmax, or --band",
                           all->input->name, from, to, range->low, range->high);
    }
    if (!make_room(all, (size_t)(last - first) + 1)) {
        return false;
    }
    for (size_t i = 0; i < all->request.count; i++) {
        column_of(all, FREQUENCY)[i] = octave_frequency(fraction, first + (double)i);
        column_of(all, LOW)[i] = octave_frequency(fraction, first + (double)i - 0.5);
        column_of(all, HIGH)[i] = octave_frequency(fraction, first + (double)i + 0.5);
    }
    return true;
}

static bool list_own_bands(band_table *all) {
    const band *range = &all->request.range;
    const double slack = 1e-9 * range->rate; /* a rate from time stamps is rounded */
    if (!make_room(all, all->options->own.count)) {
        return false;
    }
    for (size_t i = 0; i < all->request.count; i++) {
        const band_edges own = all->options->own.values[i];
        if (own.low < range->low - (range->two_sided ? slack : 0) ||
            own.high > range->high + slack) {
            return report_fail(all->limits->report,
                               "%s: --band %.10g,%.10g reaches beyond %.10g to %.10g %s",
                               all->input->name, own.low, own.high, range->low, range->high,
                               band_unit_words(range));
        }
        const bool is_geometric = own.low > 0 && !range->two_sided;
        column_of(all, FREQUENCY)[i] =
            is_geometric ? sqrt(own.low * own.high) : (own.low + own.high) / 2;
        column_of(all, LOW)[i] = own.low;
        column_of(all, HIGH)[i] = own.high;
    }
    return true;
}

static double width_of(const band_table *all, size_t which) {
    return column_of(all, HIGH)[which] - column_of(all, LOW)[which];
}

/* The bins must also part each band from an offset. Frames far longer than the signal gain nothing.
 */
static bool choose_size(band_table *all, size_t asked) {
    const band *range = &all->request.range;
    double narrowest = INFINITY;
    for (size_t i = 0; i < all->request.count; i++) {
        const double gap = column_of(all, LOW)[i] - range->center;
        narrowest = fmin(narrowest, fmin(width_of(all, i), gap > 0 ? 2 * gap : INFINITY));
    }
    size_t size = USUAL_SIZE;
    while (size < MOST_SIZE && (double)size * narrowest < WANTED_BINS * range->rate) {
        size *= 2;
    }
    size_t length = 0;
    if (!signals_measure(all->input, size, &length)) {
        return false;
    }
    while (size > LEAST_SIZE && size / 4 >= length) {
        size /= 2;
    }
    all->request.size = asked != 0 ? size_round_up(asked, LEVELS_HOPS) : size;
    return true;
}

static void drop_first_bands(band_table *all, size_t dropped) {
    const size_t kept = all->request.count - dropped;
    for (size_t column = 0; column < FIRST_LEVEL + all->signals; column++) {
        memmove(all->values + column * kept, column_of(all, column) + dropped,
                kept * sizeof *all->values);
    }
    all->request.count = kept;
}

/* A band that the bins cannot resolve would show its neighbours' level. Of the standard bands,
 * those are the first. */
static bool keep_resolved_bands(band_table *all) {
    const size_t length = signals_length(&all->input->layout);
    const double finest =
        FEW_BINS * all->request.range.rate / (double)size_min(all->request.size, length);
    const char *remedy = length <= all->request.size ? "record for longer" : "raise --size";
    size_t narrow = 0;
    for (size_t i = 0; i < all->request.count; i++) {
        narrow += width_of(all, i) < finest;
    }
    if (narrow == 0) {
        return true;
    }
    if (all->options->own.count > 0 || narrow == all->request.count) {
        return report_fail(all->limits->report,
                           "%s: the bins cannot resolve a band narrower than %.4g; widen it, or %s",
                           all->input->name, finest, remedy);
    }
    report_warn(all->limits->report,
                "%s: the bands below %.4g Hz are left out, since the bins cannot resolve them; to "
                "get them, %s",
                all->input->name, column_of(all, LOW)[narrow], remedy);
    drop_first_bands(all, narrow);
    return true;
}

static void warn_of_silence(const band_table *all) {
    const size_t count = all->request.count;
    size_t zeros = 0;
    while (zeros < all->signals * count && column_of(all, FIRST_LEVEL)[zeros] == 0) {
        zeros++;
    }
    if (zeros == all->signals * count) {
        report_warn(all->limits->report, "%s: the input is silent in every band", all->input->name);
    }
}

static bool measure_bands(invocation *call, band_table *all) {
    const bands_options *options = call->options;
    pair opened;
    if ((options->own.count > 0 &&
         !call_refuse(call, "fraction fmin fmax", "and --band cannot both be given")) ||
        !call_check_picture_options(call) || !pair_open(call, false, &opened)) {
        return false;
    }
    stream *input = opened.inputs[0];
    *all = (band_table){options, input, &call->limits, .request.curve = options->curve};
    frame_options frames = {0};
    size_t length = 0;
    if (!call_frame_options(call, input, opened.rate, &frames) ||
        !signals_require_time_unit(input, "bands") ||
        !call_band(call, input, &all->request.range) || !signals_measure(input, 1, &length) ||
        (options->curve != WEIGHTING_NONE &&
         !band_require_hertz(&all->request.range, input, "--weighting"))) {
        return false;
    }
    all->signals = signals_count(&input->layout);
    if (all->signals == 0) {
        return stream_fail(input, "the input is empty");
    }
    if (!(options->own.count > 0 ? list_own_bands : list_standard_bands)(all) ||
        !choose_size(all, frames.size)) {
        return false;
    }
    all->request.low = column_of(all, LOW);
    all->request.high = column_of(all, HIGH);
    if (!levels_measure(input, &all->request, column_of(all, FIRST_LEVEL)) ||
        !keep_resolved_bands(all)) {
        return false;
    }
    warn_of_silence(all);
    double *levels = column_of(all, FIRST_LEVEL);
    for (size_t i = 0; options->db && i < all->signals * all->request.count; i++) {
        levels[i] = levels[i] > 0 ? 20 * log10(levels[i]) : decibels(0, 0, 20);
    }
    return true;
}

static stream *open_bands(invocation *call) {
    static const char *const fixed[] = {"frequency", "low", "high"};
    band_table all;
    if (!measure_bands(call, &all)) {
        return NULL;
    }
    const size_t columns = FIRST_LEVEL + all.signals;
    const char **units = (const char **)arena_allocate(all.limits, columns, sizeof *units);
    for (size_t i = 0; units != NULL && i < columns; i++) {
        units[i] = i < FIRST_LEVEL   ? all.request.range.unit
                   : all.options->db ? "dB"
                                     : signals_unit(all.input, i - FIRST_LEVEL);
    }
    const table_spec spec = {
        .columns = columns,
        .rows = all.request.count,
        .names = table_names(all.input, fixed, FIRST_LEVEL, all.options->db ? "rms_db" : "rms"),
        .units = units,
        .has_key = true};
    return units == NULL || spec.names == NULL ? NULL : table_of(all.input, &spec, all.values);
}

static bool draw_bands(const invocation *call, const band_table *all) {
    static const char *const quantities[] = {"RMS", "A-weighted RMS", "C-weighted RMS"};
    const bands_options *options = all->options;
    curve *bars = arena_allocate(all->limits, all->signals, sizeof *bars);
    const char *const *names = caption_signals(all->input);
    if (bars == NULL || names == NULL) {
        return false;
    }
    for (size_t i = 0; i < all->signals; i++) {
        bars[i] = (curve){.name = all->signals > 1 ? names[i] : NULL,
                          .points = all->request.count,
                          .y = column_of(all, FIRST_LEVEL + i),
                          .left = column_of(all, LOW),
                          .right = column_of(all, HIGH)};
    }
    bool is_geometric = options->own.count == 0 || !all->request.range.two_sided;
    for (size_t i = 0; i < all->request.count; i++) {
        is_geometric = is_geometric && column_of(all, LOW)[i] > 0;
    }
    const caption_text label =
        caption_quantity(quantities[options->curve], MEASURE_AMPLITUDE,
                         caption_unit(all->input, call_picture_options(call)->unit), options->db);
    chart_panel panel = {.y_axis = {.name = label.text},
                         .limits = call_value_limits(call),
                         .curves = bars,
                         .count = all->signals};
    panel.limits.depth = options->db ? PLOT_DEPTH_DB : 0;
    chart content = {.panels = &panel, .count = 1};
    const picture_request picture = call_picture(call, "Bands");
    return caption_frequency(all->limits, all->request.range.unit,
                             is_geometric ? AXIS_LOG : AXIS_LINEAR, &content.x_axis) &&
           chart_write(&content, &picture, all->limits);
}

static bool show_bands(invocation *call) {
    band_table all;
    return measure_bands(call, &all) && draw_bands(call, &all);
}

const op bands_op = {
    .name = "bands",
    .summary = "RMS in thirds of an octave, or in any bands",
    .description = "The RMS of each signal in IEC 61260's base-ten thirds of an octave, from\n"
                   "--fmin 20 to --fmax 20k as far as they fit. As a picture it is bars.",
    .examples = EXAMPLES("fftk bands speech.wav --db --weighting A",
                         "fftk bands music.wav --db --fraction 1 -o octaves.png",
                         "fftk bands scope.csv --band 30,70 --band 900,1100 --json"),
    .operands = {"INPUT"},
    .joins_inputs = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_SPECTRUM,
    .options = &(const option_set)OPTION_SET(option_rows, bands_options, .fraction = 3),
    .shared = SHARED(EVERY_OPTION, {&frame_option_set, "size"}, {&band_option_set, NULL},
                     PICTURE_OPTIONS("max range labels unit"), PRECISION_OPTION, RESAMPLE_OPTION),
    .open = open_bands,
    .show = show_bands,
};
