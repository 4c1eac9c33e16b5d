#include "ops/signal/spectra_in_place.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/run/headroom.h"
#include "data/store.h"
#include "fft/estimate.h"

enum { LEAST_BYTES = 4 << 20, PIECE_BYTES = 1 << 18 };

/* The buffer, in C order. A real row has room for its bins. */
typedef struct {
    dtype type; /* of the samples */
    layout bins;
    size_t shape[MAX_RANK]; /* of the padded samples */
    size_t row;             /* samples from one row to the next */
    size_t axes[MAX_RANK], axis_count;
    ptrdiff_t sample_strides[MAX_RANK], bin_strides[MAX_RANK];
} buffer;

static buffer buffer_for(const layout *either, const padding *pad) {
    const size_t last = either->rank - 1;
    buffer self = {.type = pad->type, .bins = {{pad->type.part, true}, ORDER_C, either->rank, {0}}};
    for (size_t axis = 0; axis <= last; axis++) {
        self.bins.shape[axis] = self.shape[axis] =
            pad->sizes[axis] != 0 ? pad->sizes[axis] : either->shape[axis];
        self.axes[self.axis_count] = axis;
        self.axis_count += pad->sizes[axis] != 0;
    }
    const size_t per_bin = pad->type.is_complex ? 1 : 2;
    self.bins.shape[last] = pad->type.is_complex ? self.shape[last] : self.shape[last] / 2 + 1;
    self.row = self.bins.shape[last] * per_bin;
    size_t stride = 1;
    for (size_t axis = last + 1; axis-- > 0; stride = size_mul(stride, self.bins.shape[axis])) {
        self.bin_strides[axis] = (ptrdiff_t)stride;
        self.sample_strides[axis] = (ptrdiff_t)(axis == last ? 1 : stride * per_bin);
    }
    return self;
}

static fftk_spec spec_for(const buffer *self, fftk_direction direction, unsigned threads) {
    const bool forward = direction == FFTK_FORWARD;
    const fftk_kind real_kind = forward ? FFTK_R2C : FFTK_C2R;
    return (fftk_spec){.kind = self->type.is_complex ? FFTK_C2C : real_kind,
                       .precision = dtype_precision(self->type),
                       .direction = direction,
                       .rank = self->bins.rank,
                       .shape = self->shape,
                       .axis_count = self->axis_count,
                       .axes = self->axes,
                       .threads = threads,
                       .in_strides = forward ? self->sample_strides : self->bin_strides,
                       .out_strides = forward ? self->bin_strides : self->sample_strides};
}

/* Of two spectra, and the transform of one. */
static size_t bytes_needed(const buffer *self) {
    const fftk_spec spec = spec_for(self, FFTK_FORWARD, 1);
    return size_add(size_mul(2, layout_bytes(&self->bins)), plan_memory_estimate(&spec));
}

bool in_place_suits(const stream *either, const padding *pad) {
    const layout *tensor = &either->layout;
    if (tensor->rank == 0 || pad->sizes[tensor->rank - 1] == 0 ||
        (tensor->order != ORDER_C && layout_order_matters(tensor))) {
        return false;
    }
    const buffer self = buffer_for(tensor, pad);
    const size_t bytes = layout_bytes(&self.bins);
    const size_t room = either->limits->memory / 2;
    return bytes >= LEAST_BYTES && bytes <= room && bytes_needed(&self) <= room;
}

static bool transform(const buffer *self, void *memory, fftk_direction direction,
                      const stream *subject) {
    const fftk_spec spec = spec_for(self, direction, subject->limits->threads);
    fftk_plan *plan = NULL;
    fftk_status status = fftk_plan_create(&spec, &plan);
    status = status == FFTK_OK ? fftk_execute(plan, memory, memory, NULL) : status;
    fftk_plan_destroy(plan);
    return status == FFTK_OK || stream_fail(subject, "%s", fftk_strerror(status));
}

typedef struct {
    const buffer *to;
    char *memory;
    stream *samples;
    int exponent;
    atomic_bool failed;
} loading;

/* The samples that a row of the buffer starts with, and the place of the first in the input. */
static size_t row_source(const loading *job, size_t row, size_t *first) {
    const layout *given = &job->samples->layout;
    const size_t length = given->shape[given->rank - 1];
    size_t stride = length;
    *first = 0;
    for (size_t axis = given->rank - 1; axis-- > 0; row /= job->to->shape[axis]) {
        const size_t place = row % job->to->shape[axis];
        if (place >= given->shape[axis]) {
            return 0;
        }
        *first += place * stride;
        stride *= given->shape[axis];
    }
    return length;
}

static void load_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    loading *job = context;
    const buffer *to = job->to;
    const size_t size = dtype_size(to->type);
    const size_t end = size_min((piece + 1) * PIECE_BYTES, layout_bytes(&to->bins)) / size;
    for (size_t at = piece * PIECE_BYTES / size; at < end && !atomic_load(&job->failed);) {
        const size_t column = at % to->row;
        const size_t run = size_min(to->row - column, end - at);
        size_t first = 0;
        const size_t length = row_source(job, at / to->row, &first);
        const size_t given = size_min(run, length - size_min(column, length));
        char *place = job->memory + at * size;
        if (given > 0 && !stream_read_at(job->samples, to->type, place, first + column, given)) {
            atomic_store(&job->failed, true);
            return;
        }
        scaling_apply(to->type, place, place, given, -job->exponent);
        memset(place + given * size, 0, (run - given) * size);
        at += run;
    }
}

bool in_place_take(stream *samples, const padding *pad, int exponent) {
    const buffer self = buffer_for(&samples->layout, pad);
    const size_t bytes = layout_bytes(&self.bins);
    if (!stream_make_seekable(samples)) {
        return false;
    }
    report_reserve(samples->limits->report, bytes_needed(&self));
    loading job = {&self, memory_allocate(bytes), samples, exponent, false};
    if (job.memory == NULL) {
        return report_no_memory(samples->limits->report);
    }
    team_run(samples->limits->threads, size_ceil_div(bytes, PIECE_BYTES), load_piece, &job);
    if (atomic_load(&job.failed) || !transform(&self, job.memory, FFTK_FORWARD, samples)) {
        free(job.memory);
        return false;
    }
    return stream_show_memory(samples, job.memory, &self.bins);
}

typedef struct {
    buffer from;
    const char *memory;
    size_t firsts[MAX_RANK]; /* of what each axis keeps */
    int exponent;
} keeping;

static bool fetch_kept(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const keeping *kept = self->state;
    const buffer *from = &kept->from;
    const size_t size = dtype_size(from->type);
    const size_t last = self->layout.rank - 1;
    for (*got = 0; *got < count;) {
        size_t run = count - *got;
        size_t source = 0;
        size_t rest = first + *got;
        for (size_t axis = last + 1; axis-- > 0; rest /= self->layout.shape[axis]) {
            const size_t place = rest % self->layout.shape[axis];
            const size_t wrapped = (kept->firsts[axis] + place) % from->shape[axis];
            source += wrapped * (size_t)from->sample_strides[axis];
            if (axis == last) {
                run = size_min(run, self->layout.shape[axis] - place);
                run = size_min(run, from->shape[axis] - wrapped);
            }
        }
        memcpy((char *)elements + *got * size, kept->memory + source * size, run * size);
        *got += run;
    }
    return headroom_restore(from->type, elements, count, kept->exponent, self->limits->report);
}

bool in_place_invert(stream *bins, const padding *pad, const kept_range *kept, int exponent) {
    static const stream_methods methods = {.fetch = fetch_kept};
    const buffer from = buffer_for(&bins->layout, pad);
    char *memory = stream_memory(bins);
    keeping *state = transform(&from, memory, FFTK_INVERSE, bins)
                         ? stream_wrap(bins, &methods, sizeof *state)
                         : NULL;
    if (state == NULL) {
        return false;
    }
    *state = (keeping){.from = from, .memory = memory, .exponent = exponent};
    bins->layout.type = pad->type;
    for (size_t i = 0; i < from.axis_count; i++) {
        const size_t axis = from.axes[i];
        state->firsts[axis] = kept[axis].first;
        bins->layout.shape[axis] = kept[axis].count;
        bins->labels.axes[axis] = (axis_label){0};
    }
    return true;
}
