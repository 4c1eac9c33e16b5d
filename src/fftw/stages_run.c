#include "fftw/stages.h"

#include <stdint.h>

typedef struct {
    const stage_list *list;
    fftk_precision precision;
    char *places[PLACES];
    ptrdiff_t in_apart, out_apart; /* from the real parts of split arrays to the imaginary ones */
} running;

#define TURN_TO_HARTLEY(bins, count)                                                               \
    for (size_t i = 0; i < 2 * (count); i += 2) {                                                  \
        const __typeof__(*(bins)) re = (bins)[i], im = (bins)[i + 1];                              \
        (bins)[i] = re - im;                                                                       \
        (bins)[i + 1] = re + im;                                                                   \
    }

static char *locate(const running *run, address at, ptrdiff_t in, ptrdiff_t out) {
    return run->places[at.place] + (at.offset + (at.place == AT_SCRATCH ? 0
                                                 : at.place == AT_IN    ? in
                                                                        : out));
}

static void run_stage(const running *run, const stage *one, const char *from, void *to) {
    if (one->transform != NULL) {
        /* It has its work memory and a layout that suits it, so it cannot fail. */
        (void)fftk_execute(one->transform, from, to,
                           run->places[AT_SCRATCH] + run->list->scratch_bytes);
    } else if (one->copy != NULL) {
        if (from != to) {
            copy_plan_run(one->copy, from, to,
                          one->from.place == AT_IN ? run->in_apart : run->out_apart);
        }
    } else if (run->precision == FFTK_SINGLE) {
        TURN_TO_HARTLEY((float *)to, one->hartley_bins)
    } else {
        TURN_TO_HARTLEY((double *)to, one->hartley_bins)
    }
}

static void run_from_level(const running *run, size_t level, ptrdiff_t in, ptrdiff_t out) {
    const stage_list *list = run->list;
    if (level < list->depth) {
        const copy_loop *loop = &list->loops[level];
        for (ptrdiff_t i = 0; i < (ptrdiff_t)loop->count; i++) {
            run_from_level(run, level + 1, in + i * loop->from, out + i * loop->to);
        }
        return;
    }
    for (const stage *one = list->stages; one < list->stages + list->count; one++) {
        run_stage(run, one, locate(run, one->from, in, out), locate(run, one->to, in, out));
    }
}

static ptrdiff_t distance(const void *from, const void *to) {
    return (ptrdiff_t)((uintptr_t)to - (uintptr_t)from);
}

void stages_run(const stage_list *list, fftk_precision precision, const arrays *at, char *work) {
    running run = {list,
                   precision,
                   {at->in, at->out},
                   distance(at->in, at->in_imaginary),
                   distance(at->out, at->out_imaginary)};
    run.places[AT_SCRATCH] = work;
    run_from_level(&run, 0, 0, 0);
}
