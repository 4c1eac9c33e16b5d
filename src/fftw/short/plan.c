#include "fftw/short/plan.h"

#include <stdlib.h>

#include "fft/isa.h"
#include "fft/roots.h"

/* One instruction set has the kernels. Wider vectors would gain little on so few values. */
#if defined(__x86_64__)
#define SHORT_BUILD(X, stem) X(AVX2, avx2, stem)
#elif defined(__aarch64__)
#define SHORT_BUILD(X, stem) X(NEON, neon, stem)
#else
#define SHORT_BUILD(X, stem)
#endif

#define DECLARE(SET, set, stem) ISA_DECLARE(SET, set, short_table, stem)
#define TABLES(stem)                                                                               \
    SHORT_BUILD(DECLARE, stem)                                                                     \
    static const short_table *const stem[ISA_COUNT][2] = {{NULL}, SHORT_BUILD(ISA_ROW, stem)}
TABLES(short_alone);
TABLES(short_lanes);
TABLES(short_tiles);

typedef struct {
    size_t count;
    ptrdiff_t in, out; /* in reals */
} loop;

struct short_plan {
    _Alignas(ROOT_BYTES) union {
        float in_single[ROOT_BYTES / sizeof(float) * LONGEST_SHORT];
        double in_double[ROOT_BYTES / sizeof(double) * LONGEST_SHORT];
    } roots;
    bool is_tile;
    short_call in_lanes, alone;
    size_t full_rounds, left_over; /* how often each runs, to cover the last loop */
    ptrdiff_t real_bytes;
    size_t depth;
    loop loops[]; /* the outermost first; the kernels do the last */
};

/* ISA_SCALAR if there is none that this process may use. */
static isa set_with_kernels(void) {
    isa set = ISA_SCALAR;
    (void)isa_select(&set); /* a library has nobody to tell of a wrong FFTK_ISA */
    while (set != ISA_SCALAR && (short_alone[set][0] == NULL || !isa_available(set))) {
        set--;
    }
    return set;
}

bool short_suits(const call *of, const dimension *along) {
    return (of->is_split ? along->role != ALONG_BATCH : is_half_complex(along->role)) &&
           along->length >= 2 && along->length <= LONGEST_SHORT && set_with_kernels() != ISA_SCALAR;
}

static short_kind kind_of(const call *of, int role) {
    return role == FFTW_DHT                                     ? SHORT_HARTLEY
           : role == FFTW_HC2R || of->family == COMPLEX_TO_REAL ? SHORT_FROM_BINS
           : of->family == COMPLEX_TO_COMPLEX                   ? SHORT_COMPLEX
                                                                : SHORT_TO_BINS;
}

static void put_real(short_plan *plan, size_t at, double value) {
    if (plan->real_bytes == sizeof(float)) {
        plan->roots.in_single[at] = (float)value;
    } else {
        plan->roots.in_double[at] = value;
    }
}

static bool fill_roots(short_plan *plan, size_t length) {
    root_table table;
    if (!roots_create(&table, length)) {
        return false;
    }
    const size_t width = tile_width(length);
    for (size_t k = 0; k < length; k++) {
        const root value = roots_get(&table, plan->is_tile ? k / width * (k % width) : k);
        const size_t at = plan->is_tile ? k : k * ROOT_BYTES / (size_t)plan->real_bytes;
        put_real(plan, at, value.re);
        put_real(plan, at + (plan->is_tile ? LONGEST_SHORT : 1), value.im);
    }
    roots_destroy(&table);
    return true;
}

/* Dimensions that follow on from each other share a loop. */
static void gather_loops(short_plan *plan, const dimension *dimensions, size_t count, size_t axis) {
    plan->loops[plan->depth++] = (loop){.count = 1};
    for (const dimension *one = dimensions; one < dimensions + count; one++) {
        if (one == dimensions + axis || one->length == 1) {
            continue;
        }
        loop next = {one->length, one->in, one->out};
        const loop *outer = &plan->loops[plan->depth - 1];
        if (outer->count == 1 || (outer->in == next.in * (ptrdiff_t)next.count &&
                                  outer->out == next.out * (ptrdiff_t)next.count)) {
            next.count *= outer->count;
            plan->depth--;
        }
        plan->loops[plan->depth++] = next;
    }
}

static void choose_kernels(short_plan *plan, const call *of, const dimension *along, isa set) {
    const short_kind kind = kind_of(of, along->role);
    const loop across = plan->loops[plan->depth - 1];
    const short_table *wide = short_lanes[set][of->precision];
    short_kernel *tile = short_tiles[set][of->precision]->by_length[along->length][kind];
    plan->is_tile = tile != NULL && along->in == 1 && along->out == 1;
    plan->alone = (short_call){
        plan->is_tile ? tile : short_alone[set][of->precision]->by_length[along->length][kind],
        {along->length, of->is_split, along->in, along->out, across.in, across.out, &plan->roots}};
    if (!plan->is_tile && across.in == 1 && across.out == 1) {
        plan->in_lanes = (short_call){wide->by_length[along->length][kind], plan->alone.layout};
        plan->in_lanes.layout.in_next = plan->in_lanes.layout.out_next = (ptrdiff_t)wide->signals;
        plan->full_rounds = across.count / wide->signals;
    }
    plan->left_over = across.count - plan->full_rounds * wide->signals;
}

short_plan *short_plan_create(const call *of, const dimension *dimensions, size_t count,
                              size_t axis) {
    const isa set = set_with_kernels();
    short_plan *plan = set != ISA_SCALAR ? calloc(1, sizeof *plan + count * sizeof(loop)) : NULL;
    if (plan == NULL) {
        return NULL;
    }
    plan->real_bytes = of->precision == FFTK_SINGLE ? sizeof(float) : sizeof(double);
    gather_loops(plan, dimensions, count, axis);
    choose_kernels(plan, of, &dimensions[axis], set);
    if (!fill_roots(plan, dimensions[axis].length)) {
        free(plan);
        return NULL;
    }
    return plan;
}

short_call short_plan_as_call(const short_plan *plan) {
    return plan->loops[0].count == 1 ? plan->alone : (short_call){0};
}

static arrays moved(const short_plan *plan, const arrays *at, const loop *along, size_t index) {
    return arrays_moved(at, (ptrdiff_t)index * along->in * plan->real_bytes,
                        (ptrdiff_t)index * along->out * plan->real_bytes);
}

static void run_from_level(const short_plan *plan, const loop *along, const arrays *at) {
    if (along + 1 < plan->loops + plan->depth) {
        for (size_t i = 0; i < along->count; i++) {
            const arrays inner = moved(plan, at, along, i);
            run_from_level(plan, along + 1, &inner);
        }
        return;
    }
    if (plan->full_rounds > 0) {
        short_call_run(&plan->in_lanes, *at, plan->full_rounds);
    }
    if (plan->left_over > 0) {
        short_call_run(&plan->alone, moved(plan, at, along, along->count - plan->left_over),
                       plan->left_over);
    }
}

void short_plan_run(const short_plan *plan, const arrays *at) {
    run_from_level(plan, plan->loops, at);
}
