/* Most requests are one strided transform. Long split arrays, and layouts that the engine cannot
 * transform in place, go through dense copies in scratch memory. */
#include "fftw/stages.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"

/* How much of a batch is copied at a time: what stays in a cache. It must not depend on the
 * threads, since the engine chooses its algorithm by it. */
enum { PORTION_BYTES = 64 << 10 };

typedef uint64_t dimension_set;

/* An array of the request's shape. */
typedef struct {
    address at;
    bool is_complex;
    ptrdiff_t strides[MOST_DIMENSIONS]; /* in reals */
} view;

typedef struct {
    request job;   /* one portion of the batch */
    request *rest; /* what the portions leave over, unless it is empty */
    ptrdiff_t real_bytes;
    stage_list *list;
    size_t engine_bytes;
    bool has_failed;
} builder;

static size_t length_in(const view *array, const dimension *along) {
    return array->is_complex && along->role == ALONG_HALVED ? along->length / 2 + 1 : along->length;
}

static view callers_view(const builder *b, place side) {
    const family of = b->job.call.family;
    view array = {{side, 0}, side == AT_IN ? reads_complex(of) : writes_complex(of), {0}};
    for (size_t i = 0; i < b->job.count; i++) {
        array.strides[i] = side == AT_IN ? b->job.dimensions[i].in : b->job.dimensions[i].out;
    }
    return array;
}

/* Dense, in the scratch memory from the byte `end` on, which moves past it. */
static view scratch_view(builder *b, bool is_complex, size_t *end) {
    view array = {{AT_SCRATCH, (ptrdiff_t)*end}, is_complex, {0}};
    size_t reals = is_complex ? 2 : 1;
    for (size_t i = b->job.count; i-- > 0;) {
        array.strides[i] = (ptrdiff_t)reals;
        reals *= length_in(&array, &b->job.dimensions[i]);
    }
    *end += size_round_up(reals * (size_t)b->real_bytes, CACHE_LINE);
    b->list->scratch_bytes = size_max(b->list->scratch_bytes, *end);
    return array;
}

static view moved(const builder *b, view array, ptrdiff_t reals) {
    array.at.offset += reals * b->real_bytes;
    return array;
}

/* Between a complex view and a real one, it moves the real parts. */
static void add_copy(builder *b, const view *from, const view *to) {
    const bool is_complex = from->is_complex && to->is_complex;
    const copy_mode mode = !is_complex || !b->job.call.is_split ? COPY_PLAIN
                           : from->at.place == AT_IN            ? COPY_JOINING
                                                                : COPY_PARTING;
    const size_t reals_each = is_complex && mode == COPY_PLAIN ? 2 : 1;
    copy_loop loops[MOST_DIMENSIONS];
    for (size_t i = 0; i < b->job.count; i++) {
        loops[i] = (copy_loop){length_in(from, &b->job.dimensions[i]),
                               from->strides[i] * b->real_bytes, to->strides[i] * b->real_bytes};
    }
    copy_plan *copy =
        copy_plan_create(loops, b->job.count, reals_each * (size_t)b->real_bytes, mode);
    b->has_failed |= copy == NULL;
    b->list->stages[b->list->count++] = (stage){from->at, to->at, .copy = copy};
}

static void add_transform(builder *b, fftk_kind kind, dimension_set along, const view *from,
                          const view *to) {
    size_t shape[MOST_DIMENSIONS], axes[MOST_DIMENSIONS];
    ptrdiff_t in[MOST_DIMENSIONS], out[MOST_DIMENSIONS];
    const bool is_inverse =
        kind == FFTK_C2R || (kind == FFTK_C2C && b->job.call.sign != FFTW_FORWARD);
    fftk_spec spec = {.kind = kind,
                      .precision = b->job.call.precision,
                      .direction = is_inverse ? FFTK_INVERSE : FFTK_FORWARD,
                      .norm = is_inverse ? FFTK_NORM_FORWARD : FFTK_NORM_BACKWARD, /* no scaling */
                      .shape = shape,
                      .axes = axes,
                      .threads = b->job.call.threads,
                      .in_strides = in,
                      .out_strides = out};
    size_t halved = SIZE_MAX;
    for (size_t i = 0; i < b->job.count; i++) {
        const dimension *one = &b->job.dimensions[i];
        if (one->role == ALONG_HALVED) {
            halved = spec.rank;
        } else if (along >> i & 1) {
            axes[spec.axis_count++] = spec.rank;
        } else if (one->length == 1) {
            continue;
        }
        shape[spec.rank] = one->length;
        in[spec.rank] = from->strides[i] / (from->is_complex ? 2 : 1);
        out[spec.rank++] = to->strides[i] / (to->is_complex ? 2 : 1);
    }
    if (halved != SIZE_MAX) {
        axes[spec.axis_count++] = halved;
    }
    fftk_plan *transform = NULL;
    b->has_failed |= fftk_plan_create(&spec, &transform) != FFTK_OK;
    b->engine_bytes = size_max(b->engine_bytes, fftk_work_size(transform));
    b->list->stages[b->list->count++] = (stage){from->at, to->at, .transform = transform};
}

static void add_short(builder *b, size_t axis, const view *from, const view *to) {
    dimension laid[MOST_DIMENSIONS];
    for (size_t i = 0; i < b->job.count; i++) {
        laid[i] = b->job.dimensions[i];
        laid[i].in = from->strides[i];
        laid[i].out = to->strides[i];
    }
    short_plan *made = short_plan_create(&b->job.call, laid, b->job.count, axis);
    b->has_failed |= made == NULL;
    b->list->stages[b->list->count++] = (stage){from->at, to->at, .short_axis = made};
}

/* The half-complex order has the real parts of the bins, and then their imaginary parts backwards,
 * without those that are always 0. */
static void add_packing(builder *b, size_t axis, const view *bins, const view *packed,
                        bool unpacks) {
    dimension *along = &b->job.dimensions[axis];
    const dimension whole = *along;
    view sides[] = {*bins, *packed};
    *along = (dimension){.length = whole.length / 2 + 1, .role = ALONG_BATCH};
    add_copy(b, &sides[unpacks], &sides[!unpacks]);
    along->length = (whole.length - 1) / 2;
    if (along->length > 0) {
        sides[0] = moved(b, *bins, bins->strides[axis] + 1);
        sides[1] = moved(b, *packed, packed->strides[axis] * (ptrdiff_t)(whole.length - 1));
        sides[1].strides[axis] *= -1;
        add_copy(b, &sides[unpacks], &sides[!unpacks]);
    }
    *along = whole;
}

/* R2HC, HC2R or DHT. Their bins lie in the scratch memory, after the bytes that are `taken`. */
static void add_half_complex(builder *b, size_t axis, const view *from, const view *to,
                             size_t taken) {
    const int kind = b->job.dimensions[axis].role;
    b->job.dimensions[axis].role = ALONG_HALVED;
    const view bins = scratch_view(b, true, &taken);
    if (kind == FFTW_HC2R) {
        add_packing(b, axis, &bins, from, true);
        add_transform(b, FFTK_C2R, 0, &bins, to);
    } else {
        add_transform(b, FFTK_R2C, 0, from, &bins);
        if (kind == FFTW_DHT) {
            const size_t count = length_in(&bins, b->job.dimensions) * (size_t)bins.strides[0] / 2;
            b->list->stages[b->list->count++] = (stage){bins.at, bins.at, .hartley_bins = count};
        }
        add_packing(b, axis, &bins, to, false);
    }
    b->job.dimensions[axis].role = kind;
}

static dimension_set with_role(const request *job, int role) {
    dimension_set found = 0;
    for (size_t i = 0; i < job->count; i++) {
        found |= (dimension_set)(job->dimensions[i].role == role) << i;
    }
    return found;
}

/* The first stage goes to `to`, and the others stay there. */
static void add_axes_in_turn(builder *b, const view *from, const view *to, size_t taken) {
    static const fftk_kind cosines[] = {FFTK_DCT1, FFTK_DCT3, FFTK_DCT2, FFTK_DCT4,
                                        FFTK_DST1, FFTK_DST3, FFTK_DST2, FFTK_DST4};
    for (int kind = FFTW_REDFT00; kind <= FFTW_RODFT11; kind++) {
        const dimension_set along = with_role(&b->job, kind);
        if (along != 0) {
            add_transform(b, cosines[kind - FFTW_REDFT00], along, from, to);
            from = to;
        }
    }
    for (size_t axis = 0; axis < b->job.count; axis++) {
        if (short_suits(&b->job.call, &b->job.dimensions[axis])) {
            add_short(b, axis, from, to);
            from = to;
        } else if (is_half_complex(b->job.dimensions[axis].role)) {
            add_half_complex(b, axis, from, to, taken);
            from = to;
        }
    }
}

/* Whether each signal's result takes the signal's own place, as the engine needs. */
static bool stays_in_place(const request *job) {
    const bool reads_bins = job->call.family == COMPLEX_TO_REAL;
    size_t row = 0;
    size_t nearest = SIZE_MAX;
    bool stays = !(is_halved(job->call.family) && job->call.is_split);
    for (const dimension *one = job->dimensions; one < job->dimensions + job->count; one++) {
        if (one->role == ALONG_HALVED) {
            row = 2 * (one->length / 2 + 1);
            stays &= one->in == (reads_bins ? 2 : 1) && one->out == (reads_bins ? 1 : 2);
        } else {
            nearest = size_min(nearest, stride_size(one->in));
            stays &= one->in == one->out;
        }
    }
    return stays && nearest >= row;
}

static size_t points_of(const request *job) {
    size_t points = 1;
    for (size_t i = 0; i < job->count; i++) {
        points = size_mul(points, job->dimensions[i].length);
    }
    return points;
}

/* Leaves the outer part of the batch to loops. Neighbours in a cache line stay together. */
static void take_portion(builder *b) {
    for (dimension *one = b->job.dimensions; one < b->job.dimensions + b->job.count; one++) {
        if (one->role != ALONG_BATCH) {
            continue;
        }
        const size_t each = points_of(&b->job) / one->length * 2 * (size_t)b->real_bytes;
        const size_t apart = size_max(1, size_min(stride_size(one->in), stride_size(one->out)));
        const size_t in_a_line = CACHE_LINE / (apart * (size_t)b->real_bytes);
        size_t kept = size_min(one->length, size_max(1, size_max(in_a_line, PORTION_BYTES / each)));
        kept -= kept < one->length && kept > in_a_line ? kept % size_max(in_a_line, 1) : 0;
        while (!b->rest->is_empty && one->length % kept != 0) {
            kept--;
        }
        const ptrdiff_t step = (ptrdiff_t)kept * b->real_bytes;
        if (one->length % kept != 0) {
            b->rest->is_empty = false;
            b->rest->dimensions[one - b->job.dimensions].length = one->length % kept;
            b->list->rest_in = (ptrdiff_t)(one->length / kept) * one->in * step;
            b->list->rest_out = (ptrdiff_t)(one->length / kept) * one->out * step;
        }
        if (kept < one->length) {
            b->list->loops[b->list->depth++] =
                (copy_loop){one->length / kept, one->in * step, one->out * step};
            b->list->portions *= one->length / kept;
        }
        one->length = kept;
    }
}

/* Threads take separate portions, unless those are a few large ones, which the engine shares. */
static void share_portions(builder *b) {
    stage_list *list = b->list;
    const size_t each = points_of(&b->job) * 2 * (size_t)b->real_bytes;
    const unsigned wanted = threads_worth(b->job.call.threads, each * list->portions);
    const unsigned threads = (unsigned)size_min(wanted, list->portions);
    if (threads > threads_worth(wanted, each) || has_items_for(wanted, list->portions)) {
        list->threads = (workers){threads};
        b->job.call.threads = 1;
    }
}

static void add_stages(builder *b, bool in_place) {
    const call *of = &b->job.call;
    size_t axes = 0;
    size_t short_axes = 0;
    bool needs_bins = false;
    bool outputs_coincide = false;
    for (const dimension *one = b->job.dimensions; one < b->job.dimensions + b->job.count; one++) {
        axes += one->role != ALONG_BATCH;
        short_axes += short_suits(of, one);
        needs_bins |= is_half_complex(one->role);
        outputs_coincide |= one->out == 0;
    }
    const bool only_copies = axes == 0;
    const bool stays = stays_in_place(&b->job) || (b->job.count == 1 && short_axes == 1);
    /* Where one signal's result may land on another signal, all must be read first. */
    const bool reads_all_first = in_place && (!stays || outputs_coincide);
    const bool is_short = !only_copies && short_axes == axes && !reads_all_first &&
                          !outputs_coincide && (axes == 1 || !is_halved(of->family));
    if (!reads_all_first && (needs_bins || of->is_split)) {
        take_portion(b);
    }
    if (!outputs_coincide) {
        share_portions(b);
    }
    const view in = callers_view(b, AT_IN);
    const view out = callers_view(b, AT_OUT);
    const bool gathers = reads_all_first || (of->is_split && in.is_complex && !is_short);
    const bool scatters = outputs_coincide || (of->is_split && out.is_complex && !is_short);
    b->list->allows_in_place = in_place || (stays && !outputs_coincide && !only_copies);
    size_t taken = 0;
    const view from = gathers ? scratch_view(b, in.is_complex, &taken) : in;
    if (gathers) {
        add_copy(b, &in, &from);
    }
    if (only_copies) {
        add_copy(b, &from, &out);
        return;
    }
    const view to = !scatters                           ? out
                    : gathers && !is_halved(of->family) ? from
                                                        : scratch_view(b, out.is_complex, &taken);
    if (of->family == REAL_TO_REAL || is_short) {
        add_axes_in_turn(b, &from, &to, taken);
    } else {
        const fftk_kind kind = !in.is_complex ? FFTK_R2C : out.is_complex ? FFTK_C2C : FFTK_C2R;
        add_transform(b, kind, with_role(&b->job, ALONG_FOURIER), &from, &to);
    }
    if (scatters) {
        add_copy(b, &to, &out);
    }
}

static int outermost_first(const void *a, const void *b) {
    const size_t first = stride_size(((const dimension *)a)->in);
    const size_t second = stride_size(((const dimension *)b)->in);
    return (first < second) - (first > second);
}

/* Leaves in `job` what the list's portions do not cover. */
static stage_list *build_list(request *job, bool in_place) {
    /* A Hartley transform has four stages, and each side may have a copy. */
    stage_list *list = calloc(1, sizeof *list + 4 * (job->count + 1) * sizeof(stage));
    if (list == NULL) {
        return NULL;
    }
    list->portions = list->threads.count = 1;
    if (job->is_empty) {
        list->allows_in_place = true;
        return list;
    }
    const bool is_single = job->call.precision == FFTK_SINGLE;
    builder b = {*job, job, is_single ? sizeof(float) : sizeof(double), .list = list};
    job->is_empty = true;
    add_stages(&b, in_place);
    list->worker_bytes = size_round_up(size_add(list->scratch_bytes, b.engine_bytes), CACHE_LINE);
    list->work_bytes = size_mul(list->worker_bytes, list->threads.count);
    list->is_one_stage = list->count == 1 && list->depth == 0;
    if (b.has_failed) {
        stages_destroy(list);
        return NULL;
    }
    return list;
}

stage_list *stages_create(const request *asked, bool in_place) {
    if (asked->is_refused || (!asked->is_empty && points_of(asked) > PTRDIFF_MAX / 64)) {
        return NULL;
    }
    request left = *asked;
    qsort(left.dimensions, left.count, sizeof(dimension), outermost_first);
    stage_list *first = build_list(&left, in_place);
    for (stage_list *last = first; last != NULL && !left.is_empty; last = last->rest) {
        last->rest = build_list(&left, in_place);
        if (last->rest == NULL) {
            stages_destroy(first);
            return NULL;
        }
        first->work_bytes = size_max(first->work_bytes, last->rest->work_bytes);
    }
    return first;
}

void stages_destroy(stage_list *list) {
    while (list != NULL) {
        for (size_t i = 0; i < list->count; i++) {
            fftk_plan_destroy(list->stages[i].transform);
            free(list->stages[i].short_axis);
            free(list->stages[i].copy);
        }
        stage_list *rest = list->rest;
        free(list);
        list = rest;
    }
}
