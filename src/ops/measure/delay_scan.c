/* Pearson's coefficient needs each operand's sum and squares over the overlap. From one lag to the
 * next, one place enters the overlap and one leaves, so those are running sums. Along an outer axis
 * a place is a whole slice, and the running sums are the operands of the axis within. */
#include "ops/measure/delay_scan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/kernels.h"

enum { LAST = LAG_AXES - 1, RUN = 4096, SKIP = 256, LEAST_SAMPLED = 1 << 14 };

static const double LEAST_OVERLAP_SHARE = 0.25;

/* A spread below this share of an operand's energy is the rounding of the running sums. */
static const double LEAST_SPREAD = 1e-13;

/* A coefficient counts if rounding changes it by less than this. */
static const double MOST_ERROR = 3e-3;

/* A match below this share of the best one is of no use. */
static const double NEAR_SHARE = 0.6;

/* Coefficients this near are a tie, which goes to more overlap and to equal loudness. */
static const double TIE = 1e-10;
static const double SAME_LEVEL = 1e-6;

/* An operand along the axes that are left. */
typedef struct {
    stream *samples; /* or NULL, if it is `held` */
    totals held;
    size_t elements;
} source;

typedef struct {
    scan_task task;
    const lag_range *range;
    size_t parts;
    totals entering[2], leaving[2];
    double *products;
    ptrdiff_t lags[LAG_AXES];
    size_t place; /* among the correlation's sums */

    lag_survey *survey;
} scan;

/* Up to RUN places, with zeros about the source. */
static bool fetch(const scan *self, const source *from, ptrdiff_t first, size_t count, totals to) {
    const size_t parts = self->parts;
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    if (from->samples != NULL) {
        if (!delay_operand_read(from->samples, to.sums, first, count)) {
            return false;
        }
        if (parts == 1) {
            kernels->multiply(to.squares, to.sums, to.sums, count);
        } else {
            kernels->power(to.squares, to.sums, count);
        }
        return true;
    }
    const size_t before = first < 0 ? size_min((size_t)-first, count) : 0;
    const size_t start = first < 0 ? 0 : size_min((size_t)first, from->elements);
    const size_t inside = size_min(count - before, from->elements - start);
    if (inside < count) {
        memset(to.sums, 0, count * parts * sizeof(double));
        memset(to.squares, 0, count * sizeof(double));
    }
    memcpy(to.sums + before * parts, from->held.sums + start * parts,
           inside * parts * sizeof(double));
    memcpy(to.squares + before, from->held.squares + start, inside * sizeof(double));
    return true;
}

/* Where the overlap starts in an operand. It is as long as the other, with the zeros about it. */
static ptrdiff_t overlap_start_in(size_t operand, ptrdiff_t lag) {
    return operand == 0 ? lag : -lag;
}

typedef struct {
    double re, im, squares;
} running;

/* The places of an operand that overlap at the first lag of an axis. The ledger has the middle. */
typedef struct {
    size_t from, middle_from, middle_to, to;
} stretch;

static stretch first_overlap(const scan *self, const source *of, size_t operand, size_t axis) {
    const ptrdiff_t lag = self->range->first[axis];
    const size_t from =
        overlap_start_in(operand, lag) > 0 ? (size_t)overlap_start_in(operand, lag) : 0;
    const size_t to = from + delay_operands_shared(self->task.operands, axis, lag);
    stretch found = {from, of->samples != NULL ? from : to, to, to};
    ledger_narrow(self->task.operands->parts[operand].book, &found.middle_from, &found.middle_to);
    return found;
}

static bool add_running(const scan *self, const source *of, size_t from, size_t to,
                        running *total) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const totals run = self->entering[0];
    for (; from < to; from += RUN) {
        const size_t count = size_min(RUN, to - from);
        if (!fetch(self, of, (ptrdiff_t)from, count, run)) {
            return false;
        }
        total->re += self->parts == 1 ? kernels->sum(run.sums, count) : 0;
        for (size_t i = 0; self->parts == 2 && i < count; i++) {
            total->re += run.sums[2 * i];
            total->im += run.sums[2 * i + 1];
        }
        total->squares += kernels->sum(run.squares, count);
    }
    return true;
}

static bool start_running(const scan *self, const source *of, size_t operand, running *total) {
    const stretch shared = first_overlap(self, of, operand, LAST);
    const moments middle = shared.middle_from == shared.middle_to
                               ? (moments){0}
                               : ledger_box(self->task.operands->parts[operand].book,
                                            &shared.middle_from, &shared.middle_to);
    *total = (running){creal(middle.sum), cimag(middle.sum), middle.squares};
    return add_running(self, of, shared.from, shared.middle_from, total) &&
           add_running(self, of, shared.middle_to, shared.to, total);
}

/* Of one lag, each times the number of samples that overlap. */
typedef struct {
    double samples;
    double covariance; /* its real part */
    double power;      /* its squared magnitude */
    double spreads[2];
} comparison;

static void consider(scan *self, ptrdiff_t lag, const comparison *at, bool is_sampled) {
    const double n = at->samples;
    const double product = at->spreads[0] * at->spreads[1];
    if (n < self->task.least_overlap || at->spreads[0] <= n * self->task.least_spreads[0] ||
        at->spreads[1] <= n * self->task.least_spreads[1]) {
        return;
    }
    lag_survey *survey = self->survey;
    if (product <= n * n * self->task.least_product) {
        survey->has_drowned = true;
        return;
    }
    const double squared = fmin(at->power / product, 1);
    const bool is_level =
        fabs(at->spreads[0] / at->spreads[1] * self->task.level_ratio - 1) < SAME_LEVEL;
    const double shortfall =
        1 - (n / self->task.least_overlap * LEAST_OVERLAP_SHARE + is_level) / 2;
    const double scores[] = {at->power / (n * n), squared * (1 - TIE * shortfall)};
    if (is_sampled) {
        survey->usual_sum += scores[0];
        survey->usual_match += squared * n;
        survey->sampled++;
    }
    self->lags[LAST] = lag;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        if (fabs((double)self->lags[axis]) > self->task.most_lag) {
            return;
        }
    }
    const size_t way = self->parts == 1 && at->covariance < 0;
    lag_match *best[] = {&survey->strongest[way], &survey->closest[way]};
    const delay_operand *parts = self->task.operands->parts;
    for (size_t i = 0; i < 2; i++) {
        if (scores[i] > best[i]->score) {
            *best[i] = (lag_match){.score = scores[i],
                                   .coefficient = sqrt(squared),
                                   .is_level = is_level,
                                   .share = sqrt(product / parts[0].energy / parts[1].energy) / n};
            memcpy(best[i]->lags, self->lags, sizeof self->lags);
        }
    }
}

static inline void move(running *total, totals entering, totals leaving, size_t i, size_t parts) {
    total->re += entering.sums[i * parts] - leaving.sums[i * parts];
    total->squares += entering.squares[i] - leaving.squares[i];
    if (parts == 2) {
        total->im += entering.sums[2 * i + 1] - leaving.sums[2 * i + 1];
    }
}

/* What enters and leaves one operand's overlap in SKIP lags. */
typedef struct {
    running after;
    double least_spread, most_sum; /* at any of them */
} passage;

/* The overlap never spreads less than the part of it that stays, of at least `staying` samples. */
static passage pass_over(const scan *self, size_t operand, size_t first, running before,
                         double rows, double staying) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const totals *sides[] = {&self->entering[operand], &self->leaving[operand]};
    running moved[2];
    for (size_t i = 0; i < 2; i++) {
        moved[i] = (running){.re = kernels->sum(sides[i]->sums + first, SKIP),
                             .squares = kernels->sum(sides[i]->squares + first, SKIP)};
    }
    const double sum = before.re - moved[1].re;
    const double squares = before.squares - moved[1].squares;
    return (passage){.after = {.re = sum + moved[0].re, .squares = squares + moved[0].squares},
                     .least_spread = squares - sum * sum / staying,
                     .most_sum = fabs(before.re) +
                                 sqrt(2 * SKIP * rows * fabs(moved[0].squares + moved[1].squares))};
}

/* Moves the totals over SKIP lags of real operands, from `at` of the run on, if none of those can
 * come near the best so far. */
static bool skip_lags(const scan *self, running totals_of[2], ptrdiff_t lag, size_t at, size_t run,
                      double rows) {
    const lag_survey *survey = self->survey;
    const size_t shared = delay_operands_shared(self->task.operands, LAST, lag);
    if (shared <= 2 * (size_t)SKIP) {
        return false;
    }
    const double staying = rows * (double)(shared - SKIP);
    const passage a = pass_over(self, 0, at, totals_of[0], rows, staying);
    const passage b = pass_over(self, 1, run - at - SKIP, totals_of[1], rows, staying);
    const double most = signal_kernels_for(FFTK_DOUBLE)->peak(self->products + at, SKIP) +
                        a.most_sum * b.most_sum / staying;
    const double power = most * most / (NEAR_SHARE * NEAR_SHARE);
    const double closest = fmax(survey->closest[0].score, survey->closest[1].score);
    if (power > fmax(survey->strongest[0].score, survey->strongest[1].score) ||
        a.least_spread <= 0 || power > closest * a.least_spread * b.least_spread) {
        return false;
    }
    totals_of[0] = a.after;
    totals_of[1] = b.after;
    return true;
}

/* Few lags beat the best so far, and the test for that needs no division. */
__attribute__((always_inline)) static inline void compare_run(scan *self, running totals_of[2],
                                                              ptrdiff_t first, size_t count,
                                                              double rows, size_t parts) {
    const lag_survey *survey = self->survey;
    const ptrdiff_t in_a = (ptrdiff_t)self->task.operands->shapes[0][LAST];
    const ptrdiff_t in_b = (ptrdiff_t)self->task.operands->shapes[1][LAST];
    const double mean_weight = self->task.is_whitened ? 0 : 1;
    running a = totals_of[0];
    running b = totals_of[1];
    size_t next_sample =
        (self->task.sampling - self->place % self->task.sampling) % self->task.sampling;
    for (size_t i = 0; i < count; i++) {
        const ptrdiff_t lag = first + (ptrdiff_t)i;
        if (parts == 1 && i % SKIP == 0 && i + SKIP <= size_min(count, next_sample)) {
            running later[] = {a, b};
            if (skip_lags(self, later, lag, i, count, rows)) {
                a = later[0];
                b = later[1];
                i += SKIP - 1;
                continue;
            }
        }
        const double n =
            rows * (double)((lag + in_b < in_a ? lag + in_b : in_a) - (lag > 0 ? lag : 0));
        double re = n * self->products[i * parts] - mean_weight * a.re * b.re;
        double im = 0;
        double of_a = n * a.squares - a.re * a.re;
        double of_b = n * b.squares - b.re * b.re;
        if (parts == 2) {
            re -= mean_weight * a.im * b.im;
            im = n * self->products[2 * i + 1] - mean_weight * (a.im * b.re - a.re * b.im);
            of_a -= a.im * a.im;
            of_b -= b.im * b.im;
        }
        const double power = parts == 2 ? re * re + im * im : re * re;
        const size_t way = parts == 1 && re < 0;
        if (power > survey->strongest[way].score * n * n ||
            power > survey->closest[way].score * of_a * of_b || i == next_sample) {
            consider(self, lag, &(comparison){n, re, power, {of_a, of_b}}, i == next_sample);
            next_sample += i == next_sample ? self->task.sampling : 0;
        }
        move(&a, self->entering[0], self->leaving[0], i, parts);
        move(&b, self->entering[1], self->leaving[1], count - 1 - i, parts);
    }
    totals_of[0] = a;
    totals_of[1] = b;
}

/* `rows` overlap along the outer axes. */
static bool scan_line(scan *self, const source of[2], double rows) {
    const lag_range *range = self->range;
    const ptrdiff_t in_a = (ptrdiff_t)of[0].elements;
    const ptrdiff_t in_b = (ptrdiff_t)of[1].elements;
    const dtype type = dtype_working(FFTK_DOUBLE, self->parts == 2);
    running overlapping[2];
    if (!start_running(self, &of[0], 0, &overlapping[0]) ||
        !start_running(self, &of[1], 1, &overlapping[1])) {
        return false;
    }
    for (size_t done = 0; done < range->count[LAST]; done += RUN) {
        const size_t count = size_min(RUN, range->count[LAST] - done);
        const ptrdiff_t lag = range->first[LAST] + (ptrdiff_t)done;
        const ptrdiff_t end = lag + (ptrdiff_t)count;
        if (!stream_read_at(self->task.all->sums, type, self->products, self->place, count) ||
            !fetch(self, &of[0], lag + in_b, count, self->entering[0]) ||
            !fetch(self, &of[0], lag, count, self->leaving[0]) ||
            !fetch(self, &of[1], -end, count, self->entering[1]) ||
            !fetch(self, &of[1], in_a - end, count, self->leaving[1])) {
            return false;
        }
        if (self->parts == 1) {
            compare_run(self, overlapping, lag, count, rows, 1);
        } else {
            compare_run(self, overlapping, lag, count, rows, 2);
        }
        self->place += count;
    }
    return true;
}

/* Adds slice `place` of a source, times `sign`, to the source within. One that it lacks is zero. */
static bool add_slice(const scan *self, const source *from, ptrdiff_t place, double sign,
                      const source *to) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const totals run = self->entering[0];
    if (place < 0 || (size_t)place >= from->elements / to->elements) {
        return true;
    }
    for (size_t done = 0; done < to->elements; done += RUN) {
        const size_t count = size_min(RUN, to->elements - done);
        if (!fetch(self, from, (ptrdiff_t)((size_t)place * to->elements + done), count, run)) {
            return false;
        }
        if (sign < 0) {
            kernels->rescale(run.sums, count * self->parts, -INFINITY, sign, 0);
            kernels->rescale(run.squares, count, -INFINITY, sign, 0);
        }
        kernels->add(to->held.sums + done * self->parts, run.sums, count * self->parts);
        kernels->add(to->held.squares + done, run.squares, count);
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than LAG_AXES */
static bool scan_axis(scan *self, size_t axis, const source of[2], double rows) {
    if (axis == LAST) {
        return scan_line(self, of, rows);
    }
    const lag_range *range = self->range;
    const ptrdiff_t lengths[] = {(ptrdiff_t)self->task.operands->shapes[0][axis],
                                 (ptrdiff_t)self->task.operands->shapes[1][axis]};
    source within[2] = {0};
    bool well = true;
    for (size_t i = 0; well && i < 2; i++) {
        const size_t elements = within[i].elements = of[i].elements / (size_t)lengths[i];
        double *memory = within[i].held.sums = calloc(elements, (self->parts + 1) * sizeof *memory);
        well = memory != NULL || report_no_memory(self->task.all->sums->limits->report);
        within[i].held.squares = well ? memory + elements * self->parts : NULL;
        const stretch shared = first_overlap(self, &of[i], i, axis);
        if (well && shared.middle_from < shared.middle_to) {
            ledger_slabs(self->task.operands->parts[i].book, shared.middle_from, shared.middle_to,
                         within[i].held);
        }
        for (size_t place = shared.from; well && place < shared.to; place++) {
            well = (place >= shared.middle_from && place < shared.middle_to) ||
                   add_slice(self, &of[i], (ptrdiff_t)place, 1, &within[i]);
        }
    }
    for (size_t step = 0; well && step < range->count[axis]; step++) {
        const ptrdiff_t lag = self->lags[axis] = range->first[axis] + (ptrdiff_t)step;
        const double shared = (double)delay_operands_shared(self->task.operands, axis, lag);
        well = scan_axis(self, axis + 1, within, rows * shared) &&
               add_slice(self, &of[0], lag + lengths[1], 1, &within[0]) &&
               add_slice(self, &of[0], lag, -1, &within[0]) &&
               add_slice(self, &of[1], -lag - 1, 1, &within[1]) &&
               add_slice(self, &of[1], lengths[0] - lag - 1, -1, &within[1]);
    }
    free(within[0].held.sums);
    free(within[1].held.sums);
    return well;
}

double delay_least_overlap(const delay_operands *operands) {
    double most = 1;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        most *= (double)delay_operands_shared(operands, axis, 0);
    }
    return ceil(most * LEAST_OVERLAP_SHARE);
}

double lag_match_bar(const lag_match best[2], size_t way) {
    return fmax(best[way].score, NEAR_SHARE * NEAR_SHARE * best[1 - way].score);
}

bool delay_scan_prepare(const delay_operands *operands, const correlation *sums, bool is_whitened,
                        double most_lag, scan_task *task) {
    const delay_operand *parts = operands->parts;
    const double least_share = sums->rounding / MOST_ERROR;
    *task = (scan_task){
        .operands = operands,
        .all = sums,
        .samples = {delay_operands_open(operands, 0, false),
                    delay_operands_open(operands, 1, false)},
        .is_whitened = is_whitened,
        .most_lag = most_lag,
        .least_overlap = delay_least_overlap(operands),
        .least_spreads = {LEAST_SPREAD * parts[0].energy, LEAST_SPREAD * parts[1].energy},
        .least_product = least_share * least_share * parts[0].energy * parts[1].energy,
        .level_ratio = ldexp(1, 2 * (parts[0].exponent - parts[1].exponent)),
        .sampling = layout_elements(&sums->sums->layout) / LEAST_SAMPLED | 1};
    return task->samples[0] != NULL && task->samples[1] != NULL;
}

bool delay_scan(const scan_task *task, const lag_range *range, lag_survey *survey) {
    enum { BUFFERS = 5, BUFFER_REALS = 3 * RUN + 24 }; /* in different cache sets */
    scan self = {*task, range, task->operands->type.is_complex ? 2 : 1, .survey = survey};
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        self.place = self.place * task->all->range.count[axis] +
                     (size_t)(range->first[axis] - task->all->range.first[axis]);
    }
    source of[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        of[i].samples = task->samples[i];
        of[i].elements = layout_elements(&of[i].samples->layout);
    }
    double *memory =
        stream_chunk(task->all->sums->limits, (size_t)BUFFERS * BUFFER_REALS * sizeof *memory);
    totals *runs[] = {&self.entering[0], &self.entering[1], &self.leaving[0], &self.leaving[1]};
    for (size_t i = 0; memory != NULL && i < BUFFERS - 1; i++) {
        double *buffer = memory + (i + 1) * BUFFER_REALS;
        *runs[i] = (totals){buffer + RUN + 8, buffer};
    }
    self.products = memory;
    const bool well = memory != NULL && scan_axis(&self, LAG_AXES - task->operands->axes, of, 1);
    free(memory);
    return well;
}
