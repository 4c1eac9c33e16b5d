/* The lags of the outermost axis are cut into shares. A glance at a share, which reads its sums
 * and the ledgers but no samples, bounds the scores within it. The most promising shares are
 * scanned first, and then those whose bounds could still compete with what they gave. */
#include "ops/measure/delay_survey.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "data/run/rows.h"
#include "signal/whole_kernels.h"

enum { LAST = LAG_AXES - 1, RUN = 8192, LEAST_SHARE = 1 << 14, FEWEST_SHARED = 1 << 18 };
enum { STRONGEST, CLOSEST, SCORES };

/* The lags that have one bound, along the axes within the outermost. */
static const size_t BLOCK_EDGES[LAG_AXES] = {1, 16, 64};

typedef struct {
    double bounds[SCORES][2]; /* of the squared scores, each way */
    lag_survey usual;         /* its usual values, about */
} glance;

typedef struct {
    const scan_task *task;
    size_t outer, edges[LAG_AXES], blocks[LAG_AXES]; /* of a share */
    glance *glances;                                 /* or NULL */
    lag_survey seed, *total;
} surveying;

static lag_range share_of(const surveying *self, size_t share) {
    lag_range range = self->task->all->range;
    const size_t first = share * self->edges[self->outer];
    range.first[self->outer] += (ptrdiff_t)first;
    range.count[self->outer] = size_min(self->edges[self->outer], range.count[self->outer] - first);
    return range;
}

static size_t clamp(ptrdiff_t place, size_t length) {
    return place < 0 ? 0 : size_min((size_t)place, length);
}

/* The totals of whole slabs that overlap at all of these lags, or that hold what does at any. */
static moments overlapping(const surveying *self, size_t operand, const lag_range *lags,
                           bool at_all) {
    const delay_operands *operands = self->task->operands;
    const ledger *book = operands->parts[operand].book;
    size_t from[LAG_AXES];
    size_t to[LAG_AXES];
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        const ptrdiff_t spread = (ptrdiff_t)lags->count[axis] - 1;
        const ptrdiff_t start = operand == 0 ? lags->first[axis] : -lags->first[axis] - spread;
        const ptrdiff_t end = start + (ptrdiff_t)operands->shapes[1 - operand][axis];
        from[axis] = clamp(start + (at_all ? spread : 0), operands->shapes[operand][axis]);
        to[axis] = clamp(end + (at_all ? 0 : spread), operands->shapes[operand][axis]);
    }
    (at_all ? ledger_narrow : ledger_widen)(book, from + self->outer, to + self->outer);
    return ledger_box(book, from + self->outer, to + self->outer);
}

static double spread_of(moments part) {
    return part.count > 0 ? part.squares - creal(part.sum * conj(part.sum)) / part.count : 0;
}

/* The overlap never spreads less than a part of it, and Cauchy's inequality bounds what the rest
 * adds to its sum. `reach` is the greatest sum of the block, and the greatest negated one. */
static void bound_block(const surveying *self, const lag_range *lags, const double reach[2],
                        glance *seen) {
    const scan_task *task = self->task;
    moments core[2];
    double rims[2];
    double most = INFINITY;
    for (size_t i = 0; i < 2; i++) {
        const moments hull = overlapping(self, i, lags, false);
        core[i] = overlapping(self, i, lags, true);
        rims[i] = sqrt((hull.count - core[i].count) * fabs(hull.squares - core[i].squares));
        most = fmin(most, hull.count);
    }
    if (most < task->least_overlap) {
        return;
    }
    const double least = fmax(fmax(core[0].count, core[1].count), task->least_overlap);
    const double spreads = fmax(spread_of(core[0]), 0) * fmax(spread_of(core[1]), 0);
    const bool is_known =
        spreads > task->least_product && 2 * fmin(core[0].count, core[1].count) >= most;
    const double slack = (cabs(core[0].sum) + rims[0]) * rims[1] + cabs(core[1].sum) * rims[0];
    const double complex means = core[0].sum * conj(core[1].sum);
    const bool is_complex = task->operands->type.is_complex;
    for (size_t way = 0; way < (is_complex ? 1 : 2); way++) {
        const double gain = slack + (is_complex ? cabs(means)
                                     : way == 0 ? -creal(means)
                                                : creal(means));
        const double sum = is_complex ? M_SQRT2 * fmax(reach[0], reach[1]) : reach[way];
        const double top =
            fmax(sum + (task->is_whitened ? 0 : gain / (gain > 0 ? least : most)), 0);
        const double squared = task->is_whitened ? 0 : top * top / spreads;
        seen->bounds[STRONGEST][way] = fmax(seen->bounds[STRONGEST][way], top * top);
        seen->bounds[CLOSEST][way] =
            is_known ? fmax(seen->bounds[CLOSEST][way], squared) : INFINITY;
    }
}

/* The whole slabs of the overlap stand for all of it. */
static void sample_lag(const surveying *self, size_t place, double complex sum, lag_survey *usual) {
    const scan_task *task = self->task;
    lag_range lag = task->all->range;
    double n = 1;
    for (size_t axis = LAG_AXES; axis-- > 0; lag.count[axis] = 1) {
        lag.first[axis] += (ptrdiff_t)(place % lag.count[axis]);
        place /= lag.count[axis];
        n *= (double)delay_operands_shared(task->operands, axis, lag.first[axis]);
    }
    const moments a = overlapping(self, 0, &lag, true);
    const moments b = overlapping(self, 1, &lag, true);
    if (n >= task->least_overlap && spread_of(a) > 0 && spread_of(b) > 0) {
        sum -= task->is_whitened ? 0 : n * a.sum * conj(b.sum) / (a.count * b.count);
        const double power = creal(sum * conj(sum));
        usual->usual_sum += power;
        usual->usual_match +=
            fmin(power * a.count * b.count / (n * n * spread_of(a) * spread_of(b)), 1) * n;
        usual->sampled++;
    }
}

static double complex sum_among(dtype type, const void *sums, size_t i) {
    double parts[2] = {0};
    const size_t count = type.is_complex ? 2 : 1;
    for (size_t part = 0; part < count; part++) {
        parts[part] = dtype_precision(type) == FFTK_DOUBLE
                          ? ((const double *)sums)[i * count + part]
                          : ((const float *)sums)[i * count + part];
    }
    return parts[0] + I * parts[1];
}

/* Finds how far the sums of each block reach, and samples them. */
static bool read_share(const surveying *self, size_t share, char *sums, double (*reaches)[2]) {
    const scan_task *task = self->task;
    const lag_range range = share_of(self, share);
    const dtype type = task->all->sums->layout.type;
    const whole_kernels *kernels = whole_kernels_for(dtype_precision(type));
    const size_t total = range.count[0] * range.count[1] * range.count[2];
    const size_t start = share * self->edges[self->outer] * (total / range.count[self->outer]);
    for (size_t done = 0; done < total; done += RUN) {
        const size_t count = size_min(RUN, total - done);
        if (!stream_read_at(task->all->sums, type, sums, start + done, count)) {
            return false;
        }
        for (size_t i = 0; i < count;) {
            const size_t column = (done + i) % range.count[LAST];
            const size_t row = (done + i) / range.count[LAST] % range.count[1] / self->edges[1];
            const size_t end = size_min(count, i + range.count[LAST] - column);
            size_t block = row * self->blocks[LAST] + column / self->edges[LAST];
            for (size_t run = self->edges[LAST] - column % self->edges[LAST]; i < end;
                 i += run, run = self->edges[LAST]) {
                run = size_min(run, end - i);
                kernels->reach(sums + i * dtype_size(type), type.is_complex ? 2 * run : run,
                               reaches[block++]);
            }
        }
        for (size_t at = size_round_up(start + done, task->sampling); at < start + done + count;
             at += task->sampling) {
            sample_lag(self, at, sum_among(type, sums, at - start - done),
                       &self->glances[share].usual);
        }
    }
    return true;
}

static bool glance_at(void *context, const row_block *share) {
    const surveying *self = context;
    const lag_range range = share_of(self, share->first);
    const size_t blocks = self->blocks[1] * self->blocks[LAST];
    double(*reaches)[2] = share->out;
    for (size_t i = 0; i < blocks; i++) {
        reaches[i][0] = reaches[i][1] = -INFINITY;
    }
    const bool well = read_share(self, share->first, share->scratch, reaches);
    for (size_t i = 0; well && i < blocks; i++) {
        lag_range lags = range;
        for (size_t axis = LAG_AXES, rest = i; axis-- > 0; rest /= self->blocks[axis]) {
            const size_t first = rest % self->blocks[axis] * self->edges[axis];
            lags.first[axis] += (ptrdiff_t)first;
            lags.count[axis] = size_min(self->edges[axis], lags.count[axis] - first);
        }
        bound_block(self, &lags, reaches[i], &self->glances[share->first]);
    }
    return well;
}

static bool could_compete(const glance *seen, const lag_survey *best) {
    bool could = false;
    for (size_t way = 0; way < 2; way++) {
        could = could || seen->bounds[STRONGEST][way] >= lag_match_bar(best->strongest, way) ||
                seen->bounds[CLOSEST][way] >= lag_match_bar(best->closest, way);
    }
    return could;
}

static bool scan_share(void *context, const row_block *share) {
    const surveying *self = context;
    lag_survey *found = share->out;
    if (self->glances != NULL && !could_compete(&self->glances[share->first], &self->seed)) {
        *found = self->glances[share->first].usual;
        return true;
    }
    const lag_range range = share_of(self, share->first);
    *found = self->seed;
    return delay_scan(self->task, &range, found);
}

static bool add_share(void *context, const row_block *share) {
    lag_survey *total = ((const surveying *)context)->total;
    const lag_survey *found = share->out;
    for (size_t way = 0; way < 2; way++) {
        if (found->strongest[way].score > total->strongest[way].score) {
            total->strongest[way] = found->strongest[way];
        }
        if (found->closest[way].score > total->closest[way].score) {
            total->closest[way] = found->closest[way];
        }
    }
    total->usual_sum += found->usual_sum;
    total->usual_match += found->usual_match;
    total->sampled += found->sampled;
    total->has_drowned = total->has_drowned || found->has_drowned;
    return true;
}

static bool scan_most_promising(surveying *self, size_t shares, size_t score) {
    size_t best = 0;
    double highest = 0;
    for (size_t share = 0; share < shares; share++) {
        const double *bounds = self->glances[share].bounds[score];
        const double bound = fmax(bounds[0], bounds[1]);
        if (bound > highest && isfinite(bound)) {
            highest = bound;
            best = share;
        }
    }
    const lag_range range = share_of(self, best);
    const bool well = highest == 0 || delay_scan(self->task, &range, &self->seed);
    self->seed.usual_sum = self->seed.usual_match = self->seed.sampled = 0;
    return well;
}

bool delay_survey(const delay_operands *operands, const correlation *sums, bool is_whitened,
                  double most_lag, lag_survey *survey) {
    const resources *limits = sums->sums->limits;
    const size_t lags = layout_elements(&sums->sums->layout);
    const ledger *books[] = {operands->parts[0].book, operands->parts[1].book};
    *survey = (lag_survey){0};
    scan_task task;
    if (!delay_scan_prepare(operands, sums, is_whitened, most_lag, &task)) {
        return false;
    }
    surveying self = {&task, LAG_AXES - operands->axes, .total = survey};
    const size_t outer_lags = sums->range.count[self.outer];
    const bool divides =
        lags >= FEWEST_SHARED && !books[0]->is_flattened && !books[1]->is_flattened;
    for (size_t axis = 0; axis < LAG_AXES; axis++) {
        self.edges[axis] = BLOCK_EDGES[axis];
        self.blocks[axis] =
            axis == self.outer ? 1 : size_ceil_div(sums->range.count[axis], self.edges[axis]);
    }
    self.edges[self.outer] = !divides ? outer_lags
                                      : size_max(size_max(books[0]->step, books[1]->step),
                                                 LEAST_SHARE / (lags / outer_lags));
    const size_t shares = size_ceil_div(outer_lags, self.edges[self.outer]);
    const row_job glancing = {.rows = shares,
                              .block_rows = 1,
                              .out.fixed = self.blocks[1] * self.blocks[LAST] * sizeof(double[2]),
                              .scratch.fixed = RUN * sizeof(double complex),
                              .compute = glance_at,
                              .context = &self};
    const row_job scanning = {.rows = shares,
                              .block_rows = 1,
                              .out.fixed = sizeof *survey,
                              .compute = scan_share,
                              .gather = add_share,
                              .context = &self};
    self.glances = divides ? calloc(shares, sizeof *self.glances) : NULL;
    bool well = (!divides ||
                 ((self.glances != NULL || report_no_memory(limits->report)) &&
                  rows_run(&glancing, limits) && scan_most_promising(&self, shares, STRONGEST) &&
                  scan_most_promising(&self, shares, CLOSEST)));
    *survey = self.seed;
    well = well && rows_run(&scanning, limits);
    free(self.glances);
    for (size_t way = 0; way < 2; way++) {
        survey->strongest[way].score = sqrt(survey->strongest[way].score);
        survey->closest[way].score = sqrt(survey->closest[way].score);
    }
    survey->usual_sum = sqrt(survey->usual_sum / fmax(survey->sampled, 1));
    survey->usual_match = sqrt(survey->usual_match / fmax(survey->sampled, 1));
    return well;
}
