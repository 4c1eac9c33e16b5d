#include "ops/signal/spectra_matrix.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/run/headroom.h"
#include "data/store.h"
#include "data/views/view.h"
#include "signal/matrix_fft.h"
#include "tensor/convert.h"

enum { LEAST_BYTES = 2 << 20, BINS_AT_ONCE = 1024 };

/* How an item lies in its padded signal. The axes are the transformed ones, as they are stored. */
typedef struct {
    size_t rank, axes[MAX_RANK], strides[MAX_RANK];
    size_t items, size;
} laying;

static laying laying_of(const layout *tensor, const merger *job) {
    laying self = {.items = 1, .size = 1};
    for (size_t position = 0; position < tensor->rank; position++) {
        const size_t axis = layout_stored_axis(tensor, position);
        self.axes[self.rank] = axis;
        self.rank += job->least[axis] != 0;
        self.items *= job->least[axis] != 0 ? 1 : tensor->shape[axis];
    }
    for (size_t i = self.rank; i-- > 0; self.size = size_mul(self.size, job->least[self.axes[i]])) {
        self.strides[i] = self.size;
    }
    self.size = self.size < SIZE_MAX / 2 ? spectrum_good_size(self.size) : SIZE_MAX;
    return self;
}

bool matrix_suits(const stream *a, const stream *b, const merger *job) {
    const size_t of_b = laying_of(&b->layout, job).items;
    bool is_inside = false;
    for (size_t axis = 0; axis < a->layout.rank; axis++) {
        const size_t length = a->layout.shape[axis];
        if (job->least[axis] == 0 &&
            ((is_inside && length != 1) || (of_b != 1 && b->layout.shape[axis] != length))) {
            return false;
        }
        is_inside = is_inside || job->least[axis] != 0;
    }
    const laying own = laying_of(&a->layout, job);
    const size_t bytes = size_mul(own.size, dtype_size(job->type));
    return own.items > 0 && of_b > 0 && bytes >= LEAST_BYTES &&
           size_mul(own.items + 1, bytes) <= a->limits->memory / 2;
}

storage_order matrix_order(const stream *a, const merger *job) {
    return laying_of(&a->layout, job).items == 1 ? a->layout.order : ORDER_C;
}

/* An operand, and the matrix that has one of its items. */
typedef struct {
    stream *samples;
    int exponent;
    char *matrix;
    size_t pitch; /* see matrix_row_take */
    size_t item;  /* or SIZE_MAX, before the first */
} operand;

struct merging {
    const merger *job;
    const resources *limits;
    laying shape;
    matrix_fft fft;
    operand a, b;
    const operand *loading;
    unsigned workers;
    char *rooms;
    double *row_peaks;
    double complex at_zero;
    atomic_bool failed;
};

/* The samples from `place` of the padded signal on that are all an operand's, or all padding. */
typedef struct {
    bool is_padding;
    size_t first, count;
} sample_run;

static sample_run run_at(const laying *shape, const layout *given, size_t item, size_t place) {
    sample_run run = {.first = item};
    for (size_t i = 0; i < shape->rank; i++) {
        const size_t length = given->shape[shape->axes[i]];
        const size_t index = place / shape->strides[i];
        if (index >= length) {
            return (sample_run){true, 0, (i == 0 ? shape->size : shape->strides[i - 1]) - place};
        }
        run = (sample_run){false, run.first * length + index, length - index};
        place %= shape->strides[i];
    }
    return run;
}

static void load_row(void *context, size_t row, unsigned worker) {
    (void)worker;
    merging *self = context;
    const operand *from = self->loading;
    const dtype type = self->fft.type;
    const size_t length = self->fft.length;
    for (size_t done = 0; done < length && !atomic_load(&self->failed);) {
        const sample_run run =
            run_at(&self->shape, &from->samples->layout, from->item, row * length + done);
        const size_t count = size_min(run.count, length - done);
        char *to = from->matrix + row * from->pitch + done * dtype_size(type);
        if (run.is_padding) {
            memset(to, 0, count * dtype_size(type));
        } else if (stream_read_at(from->samples, type, to, run.first, count)) {
            scaling_apply(type, to, to, count, -from->exponent);
        } else {
            atomic_store(&self->failed, true);
        }
        done += count;
    }
}

static bool load(merging *self, operand *from, size_t item) {
    if (from->item == item) {
        return true;
    }
    from->item = item;
    self->loading = from;
    team_run(self->limits->threads, from->pitch != 0 ? self->fft.rows : 1, load_row, self);
    if (from->pitch != 0 && !atomic_load(&self->failed)) {
        matrix_fft_columns(&self->fft, FFTK_FORWARD, from->matrix);
    }
    return !atomic_load(&self->failed);
}

void matrix_release(merging *self) {
    matrix_fft_release(&self->fft);
    free(self->b.matrix);
    free(self->rooms);
    free(self->row_peaks);
    *self = (merging){0};
}

static void release_at_end(void *self) {
    matrix_release(self);
}

merging *matrix_start(stream *b, const merger *job) {
    merging *self = arena_allocate(b->limits, 1, sizeof *self);
    if (self == NULL || !arena_defer(b->limits, release_at_end, self) || !stream_make_seekable(b)) {
        return NULL;
    }
    *self = (merging){.job = job, .limits = b->limits, .shape = laying_of(&b->layout, job)};
    matrix_fft *fft = &self->fft;
    *fft = matrix_fft_plan(job->type, self->shape.size);
    if (!matrix_fft_create(fft, self->limits)) {
        return NULL;
    }
    const bool is_short =
        b->layout.shape[self->shape.axes[0]] * self->shape.strides[0] <= fft->length;
    const size_t bytes = (is_short ? 1 : fft->rows) * fft->pitch;
    self->workers = budget_team(self->limits, bytes + fft->rows * fft->pitch, fft->room_bytes,
                                fft->bin_rows, false)
                        .workers;
    self->b = (operand){b, job->exponents[1], memory_allocate(bytes), is_short ? 0 : fft->pitch,
                        SIZE_MAX};
    self->rooms = memory_allocate(self->workers * fft->room_bytes);
    self->row_peaks = calloc(fft->bin_rows, sizeof *self->row_peaks);
    const bool well = (self->b.matrix != NULL && self->rooms != NULL && self->row_peaks != NULL) ||
                      report_no_memory(self->limits->report);
    return well ? self : NULL;
}

static void measure_row(void *context, size_t index, unsigned worker) {
    merging *self = context;
    const dtype type = {self->fft.type.part, true};
    const matrix_row row =
        matrix_fft_row(&self->fft, index, self->rooms + worker * self->fft.room_bytes);
    matrix_row_take(&row, self->b.matrix, self->b.pitch, row.bins[0]);
    if (index == 0) {
        convert(dtype_working(FFTK_DOUBLE, true), &self->at_zero, type, row.bins[0], 1, NULL);
    }
    self->row_peaks[index] = spectrum_peak(type, row.bins[0], self->fft.length);
}

bool matrix_measure(merging *self, double *peaks, double complex *sums) {
    for (size_t item = 0; item < self->shape.items; item++) {
        if (!load(self, &self->b, item)) {
            return false;
        }
        team_run(self->workers, self->fft.bin_rows, measure_row, self);
        peaks[item] =
            scaling_peak(dtype_working(FFTK_DOUBLE, false), self->row_peaks, self->fft.bin_rows);
        sums[item] = self->at_zero;
    }
    return true;
}

static void merge_row(void *context, size_t index, unsigned worker) {
    const merging *self = context;
    const matrix_fft *fft = &self->fft;
    const bin_rule *rule = &self->job->rule;
    const dtype own = {fft->type.part, true};
    const dtype type = rule->needs_double ? dtype_working(FFTK_DOUBLE, true) : own;
    const matrix_row row = matrix_fft_row(fft, index, self->rooms + worker * fft->room_bytes);
    matrix_row_take(&row, self->a.matrix, self->a.pitch, row.bins[0]);
    matrix_row_take(&row, self->b.matrix, self->b.pitch, row.bins[1]);
    const size_t run = size_min(BINS_AT_ONCE, fft->length / 4);
    for (size_t done = 0; done < fft->length; done += run) {
        char *of_a = row.bins[0] + done * dtype_size(own);
        char *of_b = row.bins[1] + done * dtype_size(own);
        if (dtype_equal(type, own)) {
            rule->apply(rule->context, type, of_a, of_b, self->a.item, run);
            continue;
        }
        char *wide_b = row.spare + run * dtype_size(type);
        convert(type, row.spare, own, of_a, run, NULL);
        convert(type, wide_b, own, of_b, run, NULL);
        rule->apply(rule->context, type, row.spare, wide_b, self->a.item, run);
        convert(own, of_a, type, row.spare, run, NULL);
    }
    matrix_row_put(&row, row.bins[0], self->a.matrix);
}

typedef struct {
    laying shape;
    size_t length, pitch, item_bytes;
    size_t origin; /* of the first result, in the padded signal */
    int exponent;
    char *matrices;
} results;

static bool fetch_results(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const results *held = self->state;
    const laying *shape = &held->shape;
    const size_t size = dtype_size(self->layout.type);
    for (*got = 0; *got < count;) {
        size_t rest = first + *got;
        size_t place = held->origin;
        const size_t line = self->layout.shape[shape->axes[shape->rank - 1]];
        size_t run = size_min(count - *got, line - rest % line);
        for (size_t i = shape->rank; i-- > 0; rest /= self->layout.shape[shape->axes[i]]) {
            place += rest % self->layout.shape[shape->axes[i]] * shape->strides[i];
        }
        place %= shape->size;
        run = size_min(run, held->length - place % held->length);
        memcpy((char *)elements + *got * size,
               held->matrices + rest * held->item_bytes + place / held->length * held->pitch +
                   place % held->length * size,
               run * size);
        *got += run;
    }
    return headroom_restore(self->layout.type, elements, count, held->exponent,
                            self->limits->report);
}

/* It takes the matrices over, also after a failure. */
static bool show_results(stream *a, const merging *self, char *matrices) {
    static const stream_methods methods = {.fetch = fetch_results};
    const merger *job = self->job;
    const matrix_fft *fft = &self->fft;
    layout tensor = a->layout;
    tensor.type = job->type;
    results *held =
        stream_show_memory(a, matrices, &tensor) ? stream_wrap(a, &methods, sizeof *held) : NULL;
    if (held == NULL) {
        return false;
    }
    ptrdiff_t origin = (ptrdiff_t)fft->size;
    for (size_t i = 0; i < self->shape.rank; i++) {
        const size_t axis = self->shape.axes[i];
        origin += job->first[axis] * (ptrdiff_t)self->shape.strides[i];
        a->layout.shape[axis] = job->count[axis];
        a->labels.axes[axis] = (axis_label){0};
    }
    *held = (results){self->shape,    fft->length,          fft->pitch, fft->rows * fft->pitch,
                      (size_t)origin, job->result_exponent, matrices};
    return true;
}

bool matrix_merge(merging *self, stream *a) {
    const size_t items = laying_of(&a->layout, self->job).items;
    const size_t item_bytes = self->fft.rows * self->fft.pitch;
    stream *b = self->b.samples;
    report_reserve(a->limits->report, (items + 1) * item_bytes);
    char *matrices = memory_allocate(items * item_bytes);
    bool well =
        (matrices != NULL || report_no_memory(a->limits->report)) && stream_make_seekable(a);
    for (size_t item = 0; well && item < items; item++) {
        self->a = (operand){a, self->job->exponents[0], matrices + item * item_bytes,
                            self->fft.pitch, SIZE_MAX};
        well = load(self, &self->b, item % self->shape.items) && load(self, &self->a, item);
        if (well) {
            team_run(self->workers, self->fft.bin_rows, merge_row, self);
            matrix_fft_columns(&self->fft, FFTK_INVERSE, self->a.matrix);
        }
    }
    well = well && stream_finish(b);
    stream_close(b);
    if (!well) {
        free(matrices);
    }
    well = well && show_results(a, self, matrices);
    matrix_release(self);
    return well;
}
