#include "ops/measure/bands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "ops/analysis/welch.h"
#include "ops/measure/bands_levels.h"
#include "ops/old/deliver.h"
#include "ops/old/table_write.h"
#include "ops/picture/captions.h"
#include "picture/chart.h"

enum { FREQUENCY, LOW, HIGH, FIRST_LEVEL };
enum { USUAL_SIZE = 1 << 16, MOST_SIZE = 1 << 19, LEAST_SIZE = 16, WANTED_BINS = 6, FEW_BINS = 2 };
enum { NAME_BYTES = 48, PLOT_DEPTH_DB = 100 };

/* IEC 61260's base-ten octave is a ratio of 10^0.3, and its bands are counted from 1 kHz. */
static const double OCTAVE_DECADES = 0.3;
static const double REFERENCE_HZ = 1000;

typedef struct {
    const bands_options *options;
    const stream *info;
    const resources *limits;
    levels_request request;
    size_t signals;
    double *values; /* (FIRST_LEVEL + signals, request.count) */
} band_table;

static double *column_of(const band_table *all, size_t column) {
    return all->values + column * all->request.count;
}

/* Band k has its middle at step k. If the fraction is even, 1 kHz is an edge and no middle. */
static double frequency_at(size_t fraction, double step) {
    const double steps = step + (fraction % 2 == 0 ? 0.5 : 0);
    return REFERENCE_HZ * pow(10, OCTAVE_DECADES * steps / (double)fraction);
}

static double step_of(size_t fraction, double frequency) {
    return log10(frequency / frequency_at(fraction, 0)) * (double)fraction / OCTAVE_DECADES;
}

static bool make_room(band_table *all, size_t count) {
    const size_t bytes = size_mul(size_add(FIRST_LEVEL, all->signals), count * sizeof(double));
    if (!budget_require(all->limits, bytes, "the bands of %zu signals", all->signals)) {
        return false;
    }
    all->values = calloc(1, bytes);
    all->request.count = count;
    return all->values != NULL || report_no_memory(all->limits->report);
}

/* The nominal 20 Hz and 20 kHz are a quarter of a percent above the exact frequencies, which are
 * edges for some fractions. The slack keeps a band that only touches them out. */
static bool list_standard_bands(band_table *all) {
    const bands_options *options = all->options;
    const band *range = &all->request.range;
    const size_t fraction = options->fraction;
    const double slack = 1.003;
    if (signals_rate(all->info) == 0 || options->fmin <= 0) {
        return report_fail(
            all->limits->report, "%s: the standard bands need %s, or --band", all->info->name,
            signals_rate(all->info) == 0 ? "the sample rate; give --rate"
                                         : "frequencies above 0; give a higher --fmin");
    }
    const double first =
        fmax(round(step_of(fraction, options->fmin)),
             range->low > 0 ? ceil(step_of(fraction, range->low) + 0.5) : -INFINITY);
    const double last = fmin(round(step_of(fraction, fmax(options->fmax / slack, options->fmin))),
                             floor(step_of(fraction, range->high) - 0.5));
    if (options->fmax < options->fmin || range->high <= 0 || !(first <= last)) {
        return report_fail(all->limits->report,
                           "%s: no band from %.10g to %.10g Hz fits within %.10g to %.10g Hz; give "
                           "--fmin and --fmax, or --band",
                           all->info->name, options->fmin, options->fmax, range->low, range->high);
    }
    if (!make_room(all, (size_t)(last - first) + 1)) {
        return false;
    }
    for (size_t i = 0; i < all->request.count; i++) {
        column_of(all, FREQUENCY)[i] = frequency_at(fraction, first + (double)i);
        column_of(all, LOW)[i] = frequency_at(fraction, first + (double)i - 0.5);
        column_of(all, HIGH)[i] = frequency_at(fraction, first + (double)i + 0.5);
    }
    return true;
}

static bool list_own_bands(band_table *all) {
    const band *range = &all->request.range;
    const double slack = 1e-9 * range->rate; /* a rate from time stamps is rounded */
    if (!make_room(all, all->options->own->count)) {
        return false;
    }
    for (size_t i = 0; i < all->request.count; i++) {
        const band_edges own = all->options->own->values[i];
        if (own.low < range->low - (range->two_sided ? slack : 0) ||
            own.high > range->high + slack) {
            return report_fail(
                all->limits->report, "%s: --band %.10g,%.10g reaches beyond %.10g to %.10g %s",
                all->info->name, own.low, own.high, range->low, range->high,
                signals_rate(all->info) != 0 ? "Hz" : "cycles per sample; give --rate");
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
static bool choose_size(band_table *all, stream *input) {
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
    if (!signals_measure(input, size, &length)) {
        return false;
    }
    while (size > LEAST_SIZE && size / 8 >= length) {
        size /= 2;
    }
    all->request.size =
        all->options->size != 0 ? size_round_up(all->options->size, LEVELS_HOPS) : size;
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
    const size_t length = signals_length(&all->info->layout);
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
    if (all->options->own->count > 0 || narrow == all->request.count) {
        return report_fail(all->limits->report,
                           "%s: the bins cannot resolve a band narrower than %.4g; widen it, or %s",
                           all->info->name, finest, remedy);
    }
    report_warn(all->limits->report,
                "%s: the bands below %.4g Hz are left out, since the bins cannot resolve them; to "
                "get them, %s",
                all->info->name, column_of(all, LOW)[narrow], remedy);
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
        report_warn(all->limits->report, "%s: the input is silent in every band", all->info->name);
    }
}

/* Signals keep their own names. Others are named for the quantity, and numbered if several. */
static bool write_bands(const band_table *all, const destination *target) {
    static const char *const fixed[] = {"frequency", "low", "high"};
    const char *quantity = all->options->db ? "rms_db" : "rms";
    const char *const *own = signals_names(all->info);
    const size_t columns = FIRST_LEVEL + all->signals;
    const char **names = calloc(columns, sizeof *names);
    char(*numbered)[NAME_BYTES] = calloc(columns, sizeof *numbered);
    bool well = (names != NULL && numbered != NULL) || report_no_memory(all->limits->report);
    for (size_t i = 0; well && i < columns; i++) {
        (void)snprintf(numbered[i], NAME_BYTES, "%s_%zu", quantity, i + 1 - FIRST_LEVEL);
        names[i] = i < FIRST_LEVEL     ? fixed[i]
                   : own != NULL       ? own[i - FIRST_LEVEL]
                   : all->signals == 1 ? quantity
                                       : numbered[i];
    }
    const table_spec spec = {.columns = columns, .rows = all->request.count, .names = names};
    well = well && table_write(&spec, all->values, target, all->limits);
    free(numbered);
    free((void *)names);
    return well;
}

static bool draw_bands(const band_table *all) {
    static const char *const quantities[] = {"RMS", "A-weighted RMS", "C-weighted RMS"};
    const bands_options *options = all->options;
    const layout *tensor = &all->info->layout;
    curve *bars = calloc(all->signals, sizeof *bars);
    const char **numbers = caption_numbers(tensor, tensor->rank - 1, all->signals);
    const char *const *names =
        signals_names(all->info) != NULL ? signals_names(all->info) : numbers;
    bool well = (bars != NULL && numbers != NULL) || report_no_memory(all->limits->report);
    for (size_t i = 0; well && i < all->signals; i++) {
        bars[i] = (curve){.name = all->signals > 1 ? names[i] : NULL,
                          .points = all->request.count,
                          .y = column_of(all, FIRST_LEVEL + i),
                          .left = column_of(all, LOW),
                          .right = column_of(all, HIGH)};
    }
    bool is_geometric = options->own->count == 0 || !all->request.range.two_sided;
    for (size_t i = 0; i < all->request.count; i++) {
        is_geometric = is_geometric && column_of(all, LOW)[i] > 0;
    }
    const caption_text label =
        caption_quantity(quantities[options->curve], MEASURE_AMPLITUDE,
                         caption_unit(all->info, options->unit), options->db);
    chart_panel panel = {.y_axis = {.name = label.text},
                         .limits = options->levels,
                         .curves = bars,
                         .count = all->signals};
    panel.limits.depth = options->db ? PLOT_DEPTH_DB : 0;
    const chart content = {
        .x_axis = caption_frequency(all->info, is_geometric ? AXIS_LOG : AXIS_LINEAR, 0, 0),
        .panels = &panel,
        .count = 1};
    well = well && chart_write(&content, options->plot, all->limits);
    free((void *)numbers);
    free(bars);
    return well;
}

static bool measure_bands(band_table *all, stream *input) {
    const bands_options *options = all->options;
    report *problems = all->limits->report;
    size_t length = 0;
    if (!band_find(all->info, options->center, problems, &all->request.range) ||
        !signals_measure(input, 1, &length)) {
        return false;
    }
    all->signals = signals_count(&all->info->layout);
    if (all->signals == 0) {
        return report_fail(problems, "%s: the input is empty", all->info->name);
    }
    if (options->curve != WEIGHTING_NONE && signals_rate(all->info) == 0) {
        return report_fail(problems, "%s: --weighting needs the sample rate; give --rate",
                           all->info->name);
    }
    if (!(options->own->count > 0 ? list_own_bands : list_standard_bands)(all) ||
        !choose_size(all, input)) {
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

bool bands_run(stream *input, const bands_options *options, const destination *target) {
    band_table all = {.options = options,
                      .info = input,
                      .limits = input->limits,
                      .request = {.curve = options->curve, .precision = options->precision}};
    const bool well = measure_bands(&all, input) &&
                      (options->plot != NULL ? draw_bands(&all) : write_bands(&all, target));
    free(all.values);
    return well;
}
