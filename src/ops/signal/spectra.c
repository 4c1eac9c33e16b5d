#include "ops/signal/spectra.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/signal/spectra_matrix.h"
#include "ops/transform/execute.h"
#include "signal/frame_fft.h"
#include "signal/kernels.h"
#include "signal/matrix_fft.h"
#include "tensor/arithmetic.h"
#include "tensor/broadcast.h"
#include "tensor/convert.h"
#include "tensor/part.h"

size_t spectrum_good_size(size_t least) {
    enum { LONG = 1 << 21 };
    return least >= LONG ? matrix_fft_good_size(least) : frame_fft_good_size(least);
}

/* With nothing `kept`, the forward transform. */
static operation padded_operation(const padding *pad, const layout *given, const kept_range *kept) {
    const bool forward = kept == NULL;
    const fftk_kind real_kind = forward ? FFTK_R2C : FFTK_C2R;
    operation transform = {.kind = pad->type.is_complex ? FFTK_C2C : real_kind,
                           .direction = forward ? FFTK_FORWARD : FFTK_INVERSE,
                           .type = {pad->type.part, true},
                           .rank = given->rank};
    for (size_t axis = 0; axis < given->rank; axis++) {
        transform.halved = pad->sizes[axis] != 0 ? axis : transform.halved;
    }
    for (size_t axis = 0; axis < given->rank; axis++) {
        const size_t size = pad->sizes[axis];
        const size_t bins = axis == transform.halved && !pad->type.is_complex ? size / 2 + 1 : size;
        if (size == 0) {
            transform.axes[axis] = operation_idle_axis(given->shape[axis]);
            continue;
        }
        transform.axes[axis] = (operation_axis){
            .before = placement_resize(given->shape[axis], forward ? size : bins),
            .after = forward ? placement_resize(bins, bins)
                             : (placement){size, kept[axis].count, kept[axis].count,
                                           kept[axis].first % size, 0},
            .transformed = true,
            .size = size,
        };
    }
    return transform;
}

bool spectrum_take(stream *samples, const padding *pad, int exponent, storage_order order) {
    operation forward = padded_operation(pad, &samples->layout, NULL);
    forward.input_exponent = exponent;
    if (pad->is_lazy) {
        return transform_stream(samples, &forward, order) && stream_make_seekable(samples) &&
               stream_reorder(samples, order);
    }
    return transform_and_settle(samples, &forward, order) && stream_reorder(samples, order);
}

bool spectrum_invert(stream *bins, const padding *pad, const kept_range *kept, int exponent,
                     storage_order order) {
    operation back = padded_operation(pad, &bins->layout, kept);
    back.output_exponent = exponent;
    return transform_stream(bins, &back, order);
}

void spectrum_cross(const void *context, dtype type, void *a, void *b, size_t first, size_t count) {
    (void)context;
    (void)first;
    part_take(PART_CONJ, type, b, b, count);
    multiply(type, a, a, b, count);
}

typedef struct {
    bin_rule rule;
    stream *other; /* or NULL */
} combination;

static bool fetch_combined(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const combination *both = self->state;
    const dtype own = self->layout.type;
    const dtype type = both->rule.needs_double ? dtype_working(FFTK_DOUBLE, true) : own;
    const bool converts = !dtype_equal(type, own);
    char *chunks = stream_chunk(self->limits, (size_t)2 * CHUNK_BYTES);
    bool well = chunks != NULL;
    for (*got = 0; well && *got < count;) {
        const size_t run = size_min(count - *got, CHUNK_BYTES / dtype_size(type));
        char *result = (char *)elements + *got * dtype_size(own);
        char *bins = converts ? chunks + CHUNK_BYTES : result;
        well =
            stream_read_at(self->inner, type, bins, first + *got, run) &&
            (both->other == NULL || stream_read_at(both->other, type, chunks, first + *got, run));
        if (well) {
            both->rule.apply(both->rule.context, type, bins, chunks, first + *got, run);
        }
        if (well && converts) {
            convert(own, result, type, bins, run, NULL);
        }
        *got += run;
    }
    free(chunks);
    return well;
}

static bool spread(stream *bins, const layout *common) {
    return stream_reorder(bins, common->order) &&
           (layout_elements(&bins->layout) == layout_elements(common) ||
            stream_broadcast(bins, common));
}

typedef struct {
    const bin_rule *rule;
    dtype own, type; /* of the bins as they are held, and as the rule takes them */
    char *bins;
} overwriting;

static bool overwrite_bins(void *context, const row_block *other) {
    const overwriting *self = context;
    char *held = self->bins + other->first * dtype_size(self->own);
    void *bins = dtype_equal(self->own, self->type) ? held : other->scratch;
    if (bins != held) {
        convert(self->type, bins, self->own, held, other->count, NULL);
    }
    self->rule->apply(self->rule->context, self->type, bins, other->inputs[0], other->first,
                      other->count);
    if (bins != held) {
        convert(self->own, held, self->type, bins, other->count, NULL);
    }
    return true;
}

static bool combine_in_place(stream *a, stream *b, const bin_rule *rule) {
    const dtype own = a->layout.type;
    const dtype type = rule->needs_double ? dtype_working(FFTK_DOUBLE, true) : own;
    const row_job job = {.inputs = {{b, type, 1}},
                         .rows = layout_elements(&a->layout),
                         .scratch = {dtype_size(type), 0},
                         .compute = overwrite_bins,
                         .context = &(overwriting){rule, own, type, stream_memory(a)}};
    const bool well = rows_run(&job, a->limits) && stream_finish(b);
    stream_close(b);
    return well;
}

/* Settling two spectra as one frees them before the inverse takes its own memory. */
bool spectrum_combine(stream *a, stream *b, const bin_rule *rule) {
    static const stream_methods methods = {.fetch = fetch_combined};
    layout common = a->layout;
    if (b != NULL && !(broadcast_layouts(&a->layout, &b->layout, &common) && spread(a, &common) &&
                       spread(b, &common))) {
        return false;
    }
    if (b != NULL && stream_memory(a) != NULL) {
        return combine_in_place(a, b, rule);
    }
    combination *both = stream_wrap(a, &methods, sizeof *both);
    if (both == NULL) {
        return false;
    }
    *both = (combination){*rule, b};
    if (b == NULL) {
        return true;
    }
    const bool is_lazy = a->access != ACCESS_ANYWHERE;
    a->access = ACCESS_NEARBY;
    return stream_keep(a, b) && (is_lazy || stream_settle(a));
}

/* The parts' peak scales the squares, so that they neither overflow nor vanish. */
double spectrum_peak(dtype type, void *bins, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    const double part = kernels->peak(bins, 2 * count);
    if (part == 0 || !isfinite(part)) {
        return part == 0 ? 0 : INFINITY;
    }
    kernels->scale(bins, bins, 2 * count, -ilogb(part));
    kernels->power(bins, bins, count);
    return ldexp(sqrt(kernels->peak(bins, count)), ilogb(part));
}

padding merger_padding(const merger *job) {
    padding pad = {.type = job->type, .is_lazy = job->is_lazy};
    for (size_t axis = 0; axis < MAX_RANK; axis++) {
        pad.sizes[axis] = job->least[axis] != 0 ? spectrum_good_size(job->least[axis]) : 0;
    }
    return pad;
}

typedef struct {
    bin_rule rule;
    size_t bins; /* of an item */
} item_rule;

static void apply_to_items(const void *context, dtype type, void *a, void *b, size_t first,
                           size_t count) {
    const item_rule *self = context;
    for (size_t done = 0; done < count;) {
        const size_t run = size_min(count - done, self->bins - (first + done) % self->bins);
        const size_t offset = done * dtype_size(type);
        self->rule.apply(self->rule.context, type, (char *)a + offset, (char *)b + offset,
                         (first + done) / self->bins, run);
        done += run;
    }
}

bool spectra_merge_taken(stream *a, stream *bins, const merger *job) {
    const padding pad = merger_padding(job);
    item_rule *each = arena_allocate(a->limits, 1, sizeof *each);
    if (each == NULL || !spectrum_take(a, &pad, job->exponents[0], a->layout.order)) {
        return false;
    }
    *each = (item_rule){job->rule, 1};
    kept_range kept[MAX_RANK] = {0};
    for (size_t axis = 0; axis < a->layout.rank; axis++) {
        kept[axis] =
            (kept_range){(size_t)(job->first[axis] + (ptrdiff_t)pad.sizes[axis]), job->count[axis]};
        each->bins *= pad.sizes[axis] != 0 ? a->layout.shape[axis] : 1;
    }
    return spectrum_combine(a, bins, &(bin_rule){apply_to_items, each, job->rule.needs_double}) &&
           spectrum_invert(a, &pad, kept, job->result_exponent, job->order);
}

bool spectra_merge(stream *a, stream *b, const merger *job) {
    if (matrix_suits(a, b, job)) {
        const storage_order order = matrix_order(a, job);
        merging *matrix =
            stream_reorder(a, order) && stream_reorder(b, order) ? matrix_start(b, job) : NULL;
        return matrix != NULL && matrix_merge(matrix, a);
    }
    const padding pad = merger_padding(job);
    return spectrum_take(b, &pad, job->exponents[1], a->layout.order) &&
           spectra_merge_taken(a, b, job);
}
