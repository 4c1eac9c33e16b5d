/* The cross-correlation chooses the peak. Its coefficient over the overlap then places it. */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "ops/inputs.h"
#include "ops/measure/delay_operands.h"
#include "ops/signal/spectra.h"
#include "ops/table.h"
#include "signal/frame_fft.h"

enum { SECONDS, SAMPLES, CORRELATION, COLUMNS };
enum { MOST_MOVES = 8, MARGIN = 16, MARGIN_SHARE = 8, LONGEST_REFINED = 1 << 22 };

static const dtype WIDE = {SCALAR_FLOAT64, true};

/* Whitening leaves alone what lies this far under the mean power: there, the signals' ends would
 * outweigh what they hold. */
static const double PHAT_FLOOR = 1e-4;

/* So much lower a coefficient still counts as the same. */
static const double SAME_COEFFICIENT = 0.02;

/* A trough is the answer only if it is clearly deeper than the peak is high. */
static const double INVERTED_MARGIN = 1.05;

/* A peak is in doubt if it is below both: a coefficient, and a multiple of the RMS of all lags. */
static const double WEAK_COEFFICIENT = 0.5;
static const double WEAK_HEIGHT = 8;

typedef struct {
    bool phat;
    double max_lag;
    axis_list axes;
} delay_options;

static const option_row option_rows[] = {
    {FLAG("phat", delay_options, phat, "give all frequencies the same weight, as echoes call for")},
    {NOT_NEGATIVE("max-lag", "TIME", VALUE_TIME, delay_options, max_lag,
                  "look no further than this, either way")},
    {VALUE("axes", "LIST", VALUE_AXES, delay_options, axes,
           "the axes to work along (default: time, or else the last that is longer than 1)"),
     .letters = "a", .alias = "axis"},
};

typedef struct {
    double height;
    size_t place;
} extreme;

typedef struct {
    const delay_options *options;
    const resources *limits;
    delay_operands operands;
    size_t before[LAG_AXES], counts[LAG_AXES]; /* of the lags below 0, and of all */
    stream *plain;           /* the correlation that is not whitened, for each lag in C order */
    extreme highest, lowest; /* of the one that is searched */
    double energy;
    lag_surface surface;
} search;

static bool is_complex(const search *self) {
    return self->operands.type.is_complex;
}

/* The context is the floor of the whitening, or NULL for none. */
static void cross(const void *context, dtype type, void *of_a, void *of_b, size_t first,
                  size_t count) {
    (void)type;
    (void)first;
    double *a = of_a;
    const double *b = of_b;
    const double *floor = context;
    for (size_t i = 0; i < 2 * count; i += 2) {
        const double re = a[i] * b[i] + a[i + 1] * b[i + 1];
        const double im = a[i + 1] * b[i] - a[i] * b[i + 1];
        const double gain = floor != NULL ? 1 / (sqrt(re * re + im * im) + *floor) : 1;
        a[i] = re * gain;
        a[i + 1] = im * gain;
    }
}

/* Gives it settled, or NULL. Whitened, the abrupt ends of the two signals would match each other.
 * So they are faded. */
static stream *correlate(const search *self, bool whitens) {
    const delay_operands *operands = &self->operands;
    const size_t missing = LAG_AXES - operands->axes;
    padding pad = {.type = operands->type};
    kept_range kept[LAG_AXES];
    for (size_t i = 0; i < operands->axes; i++) {
        pad.sizes[i] = frame_fft_good_size(self->counts[missing + i]);
        kept[i] = (kept_range){pad.sizes[i] - self->before[missing + i], self->counts[missing + i]};
    }
    stream *spectra[2];
    for (size_t i = 0; i < 2; i++) {
        spectra[i] = delay_operands_open(operands, i, whitens);
        if (spectra[i] == NULL || !spectrum_take(spectra[i], &pad, 0, ORDER_C)) {
            return NULL;
        }
    }
    const double floor = PHAT_FLOOR * sqrt(operands->parts[0].energy * operands->parts[1].energy);
    const bin_rule rule = {cross, whitens ? &floor : NULL, true};
    return spectrum_combine(spectra[0], spectra[1], &rule) &&
                   spectrum_invert(spectra[0], &pad, kept, 0, ORDER_C) && stream_settle(spectra[0])
               ? spectra[0]
               : NULL;
}

static void lags_at(const search *self, size_t place, ptrdiff_t lags[LAG_AXES]) {
    for (size_t axis = LAG_AXES; axis-- > 0; place /= self->counts[axis]) {
        lags[axis] = (ptrdiff_t)(place % self->counts[axis]) - (ptrdiff_t)self->before[axis];
    }
}

static bool is_allowed(const search *self, const ptrdiff_t lags[LAG_AXES]) {
    bool within = true;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        within = within && fabs((double)lags[axis]) <= self->surface.most_lag;
    }
    return within;
}

static bool note_extremes(void *context, const row_block *rows) {
    enum { LAST = LAG_AXES - 1 };
    search *self = context;
    const double *values = rows->inputs[0];
    const bool has_parts = is_complex(self);
    double energy = 0;
    for (size_t i = 0; i < rows->count;) {
        ptrdiff_t lags[LAG_AXES];
        lags_at(self, rows->first + i, lags);
        const size_t end = i + self->counts[LAST] - (rows->first + i) % self->counts[LAST];
        for (; i < size_min(end, rows->count); i++, lags[LAST]++) {
            const double height = has_parts ? hypot(values[2 * i], values[2 * i + 1]) : values[i];
            energy += height * height;
            if (height > self->highest.height && is_allowed(self, lags)) {
                self->highest = (extreme){height, rows->first + i};
            }
            if (-height > self->lowest.height && is_allowed(self, lags)) {
                self->lowest = (extreme){-height, rows->first + i};
            }
        }
    }
    self->energy += energy;
    return true;
}

/* Fills the surface from a correlation, about the centre that its box has. */
static bool load_surface(search *self, stream *correlation) {
    const delay_operands *operands = &self->operands;
    lag_box *box = &self->surface.box;
    for (size_t axis = LAG_AXES - operands->axes; axis < LAG_AXES; axis++) {
        const ptrdiff_t lag = box->centre[axis];
        const size_t in_a = operands->shapes[0][axis];
        const size_t in_b = operands->shapes[1][axis];
        const size_t shared = size_min(in_a - size_min(lag > 0 ? (size_t)lag : 0, in_a),
                                       in_b - size_min(lag < 0 ? (size_t)-lag : 0, in_b));
        box->radius[axis] = self->counts[axis] > 1 ? lag_box_radius(operands->axes, shared) : 0;
    }
    free(self->surface.values);
    double complex *values = self->surface.values = calloc(lag_box_count(box), sizeof *values);
    bool well = values != NULL || report_no_memory(self->limits->report);
    for (size_t i = 0; well && i < lag_box_count(box); i++) {
        ptrdiff_t lags[LAG_AXES];
        lag_box_lags(box, i, lags);
        size_t place = 0;
        bool exists = true;
        for (size_t axis = 0; axis < LAG_AXES; axis++) {
            const size_t index = (size_t)(lags[axis] + (ptrdiff_t)self->before[axis]);
            exists = exists && index < self->counts[axis];
            place = place * self->counts[axis] + index;
        }
        well = !exists || stream_read_at(correlation, WIDE, &values[i], place, 1);
    }
    return well;
}

static bool find_near(search *self, stream *correlation, extreme start, height_rule rule,
                      lag_peak *peak) {
    lags_at(self, start.place, self->surface.box.centre);
    self->surface.rule = rule;
    if (!load_surface(self, correlation)) {
        return false;
    }
    *peak = lag_peak_find(&self->surface);
    return true;
}

/* Leaves the surface with the rule of the peak that it chose. */
static bool choose_peak(search *self, stream *correlation, lag_peak *peak) {
    const row_job job = {.inputs = {{correlation, dtype_working(FFTK_DOUBLE, is_complex(self)), 1}},
                         .rows = layout_elements(&correlation->layout),
                         .gather = note_extremes,
                         .context = self};
    const height_rule upright = is_complex(self) ? HEIGHT_MAGNITUDE : HEIGHT_POSITIVE;
    lag_peak trough = {0};
    self->highest.height = self->lowest.height = -INFINITY;
    if (!rows_run(&job, self->limits) ||
        !find_near(self, correlation, self->highest, upright, peak) ||
        (self->lowest.height > fmax(peak->height / 2, 0) &&
         !find_near(self, correlation, self->lowest, HEIGHT_NEGATIVE, &trough))) {
        return false;
    }
    const bool is_inverted = trough.height > INVERTED_MARGIN * fmax(peak->height, 0);
    *peak = is_inverted ? trough : *peak;
    self->surface.rule = is_inverted ? HEIGHT_NEGATIVE : upright;
    return true;
}

static bool load_coefficients(search *self, const lag_peak *about) {
    lag_surface *surface = &self->surface;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        surface->box.centre[axis] = lround(about->lags[axis]);
    }
    overlap sums[2] = {0};
    const bool well = load_surface(self, self->plain) &&
                      delay_operands_overlap(&self->operands, 0, &surface->box, &sums[0]) &&
                      delay_operands_overlap(&self->operands, 1, &surface->box, &sums[1]);
    for (size_t i = 0; well && i < lag_box_count(&surface->box); i++) {
        ptrdiff_t lags[LAG_AXES];
        lag_box_lags(&surface->box, i, lags);
        surface->values[i] = overlap_coefficient(surface->values[i], overlap_at(&sums[0], lags),
                                                 overlap_at(&sums[1], lags));
    }
    free(sums[0].cells);
    free(sums[1].cells);
    return well;
}

/* The top of a broad peak can lie beyond the box, which then follows it. */
static bool place_peak(search *self, lag_peak *peak) {
    bool has_strayed = true;
    for (int move = 0; has_strayed && move < MOST_MOVES; move++) {
        if (!load_coefficients(self, peak)) {
            return false;
        }
        if (self->options->phat) {
            peak->height = lag_peak_height(&self->surface, peak->lags);
            break;
        }
        *peak = lag_peak_climb(&self->surface, *peak);
        has_strayed = lag_peak_has_strayed(&self->surface.box, peak);
    }
    return true;
}

/* What lies just outside the overlap, such as silence before A starts, pulls a broad peak aside.
 * So the peak is placed again with B cut to the inside of the overlap, unless that loses the match.
 * On a long signal the pull is too small to matter. */
static bool refine_peak(search *self, lag_peak *peak) {
    delay_operands *operands = &self->operands;
    const size_t missing = LAG_AXES - operands->axes;
    size_t kept = 1;
    for (size_t axis = missing; axis < LAG_AXES; axis++) {
        const size_t in_b = operands->shapes[1][axis];
        const ptrdiff_t lag = lround(peak->lags[axis]);
        const ptrdiff_t beyond = lag + (ptrdiff_t)in_b - (ptrdiff_t)operands->shapes[0][axis];
        const margins outside = {lag < 0 ? (size_t)-lag : 0, beyond > 0 ? (size_t)beyond : 0};
        const size_t shared = in_b - size_min(outside.before + outside.after, in_b);
        const size_t margin = size_min(MARGIN, shared / MARGIN_SHARE);
        operands->parts[1].cut[axis - missing] =
            (margins){outside.before + margin, outside.after + margin};
        kept *= shared - 2 * margin;
    }
    if (self->options->phat || kept == 0 || kept > LONGEST_REFINED) {
        return true;
    }
    stream_close(self->plain);
    self->plain = correlate(self, false);
    lag_peak inner = *peak;
    if (self->plain == NULL || !place_peak(self, &inner)) {
        return false;
    }
    if (inner.height > fmin(peak->height, 1) * (1 - SAME_COEFFICIENT)) {
        *peak = inner;
    }
    return true;
}

static bool check_peak(const search *self, const pair *both, const lag_peak *peak,
                       double prominence) {
    report *problems = self->limits->report;
    bool is_at_limit = false;
    bool is_at_end = false;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const double place = peak->lags[axis] + (double)self->before[axis];
        const bool moves = self->counts[axis] > 1;
        is_at_limit |= moves && fabs(peak->lags[axis]) > self->surface.most_lag - 0.5;
        is_at_end |= moves && (place < 2 || place + 3 > (double)self->counts[axis]);
    }
    if (is_at_limit || is_at_end) {
        return report_fail(problems, "%s: the best match is at the edge of its range; %s",
                           pair_name(both, 0),
                           is_at_limit ? "raise --max-lag"
                                       : "the two hardly overlap there, so give a lower --max-lag");
    }
    return peak->height >= WEAK_COEFFICIENT || prominence >= WEAK_HEIGHT ||
           report_fail(problems,
                       "%s: no delay stands out: the two have little in common%s; correlate gives "
                       "the match at every lag",
                       pair_name(both, 0),
                       isfinite(self->surface.most_lag) ? " within --max-lag" : "");
}

static stream *tabulate(const search *self, const pair *both, const lag_peak *peak) {
    static const char *const names[] = {"seconds", "samples", "correlation"};
    const char *const units[COLUMNS] = {[SECONDS] = both->rate != 0 ? "s" : NULL};
    const size_t rows = self->operands.axes;
    const double sign = self->surface.rule == HEIGHT_NEGATIVE ? -1 : 1;
    double values[COLUMNS * LAG_AXES];
    for (size_t row = 0; row < rows; row++) {
        /* Further digits are rounding, and would hide that a delay is whole. */
        const double samples = round(peak->lags[self->operands.listed[row]] * 1e4) / 1e4 + 0.0;
        values[SECONDS * rows + row] = samples / (both->rate != 0 ? both->rate : 1);
        values[SAMPLES * rows + row] = samples;
        values[CORRELATION * rows + row] = sign * fmin(peak->height, 1);
    }
    return table_of(both->inputs[0],
                    &(table_spec){.columns = COLUMNS, .rows = rows, .names = names, .units = units},
                    values);
}

static bool find_delay(search *self, const pair *both, lag_peak *peak) {
    double lags = 1;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        self->before[axis] = self->operands.shapes[1][axis] - 1;
        self->counts[axis] = self->operands.shapes[0][axis] + self->before[axis];
        lags *= (double)self->counts[axis];
    }
    self->plain = correlate(self, false);
    stream *searched =
        self->plain != NULL && self->options->phat ? correlate(self, true) : self->plain;
    if (searched == NULL || !choose_peak(self, searched, peak)) {
        return false;
    }
    const double prominence = peak->height / sqrt(self->energy / lags);
    return place_peak(self, peak) && refine_peak(self, peak) &&
           check_peak(self, both, peak, prominence);
}

/* Under --axes, time may be any axis, or the rate may label none. */
static double rate_of(const invocation *call, const pair *both) {
    double rate = both->rate;
    for (size_t i = 0; rate == 0 && i < 2; i++) {
        rate = labels_sample_rate(&pair_input(both, i)->labels, pair_input(both, i)->layout.rank);
    }
    return rate != 0 ? rate : call_stated_rate(call);
}

static stream *open_delay(invocation *call) {
    const delay_options *options = call->options;
    pair both;
    if (!pair_open(call, true, &both)) {
        return NULL;
    }
    both.rate = rate_of(call, &both);
    const bool is_limited = given(call, &options->max_lag);
    if (is_limited && both.rate == 0) {
        return call_failure(
            call, "--max-lag needs the sample rate; give --rate, or --rate 1 to count samples");
    }
    const double rounding = 1 + 1e-12;
    search self = {.options = options,
                   .limits = &call->limits,
                   .surface.most_lag =
                       is_limited ? options->max_lag * both.rate * rounding : INFINITY};
    lag_peak peak;
    const bool well = delay_operands_find(&both, &options->axes, &self.operands) &&
                      find_delay(&self, &both, &peak);
    free(self.surface.values);
    stream_close(self.plain);
    return well ? tabulate(&self, &both, &peak) : NULL;
}

const op delay_op = {
    .name = "delay",
    .summary = "by how much one signal or image comes later than another",
    .description =
        "The delay of A after B, to a fraction of a sample, and the correlation of their\n"
        "overlap there, which is negative if one is inverted. With --axes there is a row\n"
        "for each axis. One input stands for both.",
    .operands = {"A", "B"},
    .takes_one_too = true,
    .selects_all = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, delay_options, 0),
    .shared = SHARED(RESAMPLE_OPTION, PRECISION_OPTION),
    .examples = EXAMPLES("fftk cast birdsong.wav --start 250ms -o late-start.wav",
                         "fftk delay birdsong.wav late-start.wav --max-lag 1",
                         "fftk delay image.npy image.npy --axes 0,1 --phat --json"),
    .open = open_delay,
};
