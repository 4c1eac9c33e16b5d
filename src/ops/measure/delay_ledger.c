#include "ops/measure/delay_ledger.h"

#include <math.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "signal/kernels.h"

enum {
    MOST_SLABS = 1 << 14,
    LEAST_STEP = 64,
    LEAST_SLAB = 256,         /* elements */
    FILLED_AT_ONCE = 1 << 18, /* by one thread */
    RUN = 8192,
};

bool ledger_create(ledger *self, const stream *tensor) {
    const layout *given = &tensor->layout;
    const bool flattens = given->rank > 1 && given->shape[0] < 2 * (size_t)LEAST_STEP;
    *self = (ledger){.rank = flattens ? 1 : given->rank,
                     .parts = given->type.is_complex ? 2 : 1,
                     .is_flattened = flattens};
    memcpy(self->shape, given->shape, self->rank * sizeof *self->shape);
    self->shape[0] = flattens ? layout_elements(given) : given->shape[0];
    self->slice = layout_elements(given) / self->shape[0];
    self->step =
        size_max(size_max(LEAST_STEP, LEAST_SLAB / self->slice), self->shape[0] / MOST_SLABS);
    self->slabs = size_ceil_div(self->shape[0], self->step);
    const size_t count = self->slabs * self->slice;
    double *memory = arena_allocate(tensor->limits, count, (self->parts + 1) * sizeof *memory);
    self->entries = (totals){memory != NULL ? memory + count : NULL, memory};
    return memory != NULL;
}

static size_t slab_start(const ledger *self, size_t slab) {
    return size_min(slab * self->step, self->shape[0]);
}

static double complex sum_at(const ledger *self, size_t entry) {
    const double *sum = self->entries.sums + entry * self->parts;
    return self->parts == 2 ? sum[0] + I * sum[1] : sum[0];
}

/* It overwrites the values. */
static void enter(const ledger *self, double *values, size_t first, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    const size_t parts = self->parts;
    const size_t span = self->slice == 1 ? self->step : self->slice;
    for (size_t at = first, run = 0; at < first + count; at += run, values += run * parts) {
        run = size_min(first + count - at, span - at % span);
        const size_t entry = at / self->slice / self->step * self->slice + at % self->slice;
        double *sums = self->entries.sums + entry * parts;
        double *squares = self->entries.squares + entry;
        if (self->slice == 1) {
            *squares += kernels->energy(values, run * parts);
            *sums += parts == 1 ? kernels->sum(values, run) : 0;
            for (size_t i = 0; parts == 2 && i < 2 * run; i++) {
                sums[i % 2] += values[i];
            }
            continue;
        }
        kernels->add(sums, values, run * parts);
        if (parts == 2) {
            kernels->power_add(squares, values, run);
        } else {
            kernels->multiply(values, values, values, run);
            kernels->add(squares, values, run);
        }
    }
}

typedef struct {
    const ledger *book;
    stream *tensor;
    double peak;
} filling;

static bool fill_slabs(void *context, const row_block *slabs) {
    const filling *job = context;
    const ledger *self = job->book;
    const size_t end = slab_start(self, slabs->first + slabs->count) * self->slice;
    double *peak = slabs->out;
    *peak = 0;
    for (size_t at = slab_start(self, slabs->first) * self->slice; at < end; at += RUN) {
        const size_t count = size_min(RUN, end - at);
        if (!stream_read_at(job->tensor, job->tensor->layout.type, slabs->scratch, at, count)) {
            return false;
        }
        *peak =
            fmax(*peak, signal_kernels_for(FFTK_DOUBLE)->peak(slabs->scratch, count * self->parts));
        enter(self, slabs->scratch, at, count);
    }
    return true;
}

static bool keep_peak(void *context, const row_block *slabs) {
    filling *job = context;
    job->peak = fmax(job->peak, *(const double *)slabs->out);
    return true;
}

bool ledger_fill(ledger *self, stream *tensor, moments *all, double *peak) {
    const size_t count = self->slabs * self->slice;
    memset(self->entries.squares, 0, count * (self->parts + 1) * sizeof(double));
    filling state = {self, tensor, 0};
    const row_job job = {.rows = self->slabs,
                         .block_rows = size_ceil_div(FILLED_AT_ONCE, self->step * self->slice),
                         .out.fixed = sizeof(double),
                         .scratch.fixed = RUN * self->parts * sizeof(double),
                         .compute = fill_slabs,
                         .gather = keep_peak,
                         .context = &state};
    const bool well = rows_run(&job, tensor->limits);
    *peak = state.peak;
    *all = (moments){.squares = signal_kernels_for(FFTK_DOUBLE)->sum(self->entries.squares, count),
                     .count = (double)(self->shape[0] * self->slice)};
    for (size_t i = 0; i < count; i++) {
        all->sum += sum_at(self, i);
    }
    return well;
}

/* Makes running sums along an axis of `length` places, each of `stride` values; or undoes that. */
static void accumulate(double *values, size_t count, size_t length, size_t stride, bool undoes) {
    for (double *line = values; line < values + count; line += length * stride) {
        for (size_t i = stride; !undoes && i < length * stride; i++) {
            line[i] += line[i - stride];
        }
        for (size_t i = length * stride; undoes && i-- > stride;) {
            line[i] -= line[i - stride];
        }
    }
}

static void accumulate_slices(const ledger *self, totals slices, size_t count, bool undoes) {
    for (size_t axis = 1, stride = self->slice; axis < self->rank; axis++) {
        const size_t length = self->shape[axis];
        stride /= length;
        accumulate(slices.sums, count * self->parts, length, stride * self->parts, undoes);
        accumulate(slices.squares, count, length, stride, undoes);
    }
}

void ledger_close(ledger *self, double complex mean, double gain) {
    const size_t count = self->slabs * self->slice;
    const double means[] = {creal(mean), cimag(mean)};
    for (size_t slab = 0; slab < self->slabs; slab++) {
        const double depth = (double)(slab_start(self, slab + 1) - slab_start(self, slab));
        for (size_t i = slab * self->slice; i < (slab + 1) * self->slice; i++) {
            for (size_t part = 0; part < 2 && part < self->parts; part++) {
                double *sum = &self->entries.sums[i * self->parts + part];
                self->entries.squares[i] -= means[part] * (2 * *sum - depth * means[part]);
                *sum = (*sum - depth * means[part]) * gain;
            }
            self->entries.squares[i] *= gain * gain;
        }
    }
    accumulate_slices(self, self->entries, count, false);
    accumulate(self->entries.sums, count * self->parts, self->slabs, self->slice * self->parts,
               false);
    accumulate(self->entries.squares, count, self->slabs, self->slice, false);
}

void ledger_narrow(const ledger *self, size_t *from, size_t *to) {
    const size_t first = size_round_up(*from, self->step);
    const size_t end = *to == self->shape[0] ? *to : *to - *to % self->step;
    const bool has_any = !self->is_flattened && first < end;
    *from = has_any ? first : *to;
    *to = has_any ? end : *to;
}

void ledger_widen(const ledger *self, size_t *from, size_t *to) {
    *from -= *from % self->step;
    *to = size_min(size_round_up(*to, self->step), self->shape[0]);
}

moments ledger_box(const ledger *self, const size_t *from, const size_t *to) {
    moments inside = {.count = 1};
    for (size_t axis = 0; axis < self->rank; axis++) {
        inside.count *= from[axis] < to[axis] ? (double)(to[axis] - from[axis]) : 0;
    }
    for (unsigned corner = 0; inside.count > 0 && corner < 1U << self->rank; corner++) {
        size_t entry = 0;
        double sign = 1;
        for (size_t axis = 0; axis < self->rank; axis++) {
            const bool is_end = (corner >> axis & 1) != 0;
            const size_t place = is_end ? to[axis] : from[axis];
            const size_t before = axis == 0 ? size_ceil_div(place, self->step) : place;
            entry = entry * self->shape[axis] + before - 1;
            sign *= before == 0 ? 0 : is_end ? 1 : -1;
        }
        inside.sum += sign != 0 ? sign * sum_at(self, entry) : 0;
        inside.squares += sign != 0 ? sign * self->entries.squares[entry] : 0;
    }
    return inside;
}

static void take_difference(double *to, const double *entries, size_t first, size_t end,
                            size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] = entries[(end - 1) * count + i] - (first > 0 ? entries[(first - 1) * count + i] : 0);
    }
}

void ledger_slabs(const ledger *self, size_t from, size_t to, totals each) {
    const size_t first = from / self->step;
    const size_t end = size_ceil_div(to, self->step);
    take_difference(each.sums, self->entries.sums, first, end, self->slice * self->parts);
    take_difference(each.squares, self->entries.squares, first, end, self->slice);
    accumulate_slices(self, each, self->slice, true);
}
