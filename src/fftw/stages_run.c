#include "fftw/stages.h"

#include <stdint.h>

typedef struct {
    const stage_list *list;
    fftk_precision precision;
    char *places[PLACES]; /* of the first portion and the first thread, or of those in hand */
    ptrdiff_t in_apart, out_apart; /* from the real parts of split arrays to the imaginary ones */
} running;

#define TURN_TO_HARTLEY(bins, count)                                                               \
    for (size_t i = 0; i < 2 * (count); i += 2) {                                                  \
        const __typeof__(*(bins)) re = (bins)[i], im = (bins)[i + 1];                              \
        (bins)[i] = re - im;                                                                       \
        (bins)[i + 1] = re + im;                                                                   \
    }

static void run_stage(const running *run, const stage *one, void *from, void *to) {
    const ptrdiff_t from_apart = one->from.place == AT_IN ? run->in_apart : run->out_apart;
    if (one->transform != NULL) {
        /* It has its work memory and a layout that suits it, so it cannot fail. */
        (void)fftk_execute(one->transform, from, to,
                           run->places[AT_SCRATCH] + run->list->scratch_bytes);
    } else if (one->short_axis != NULL) {
        short_plan_run(one->short_axis,
                       &(arrays){from, to, (char *)from + from_apart, (char *)to + run->out_apart});
    } else if (one->copy != NULL) {
        if (from != to) {
            copy_plan_run(one->copy, from, to, from_apart);
        }
    } else if (run->precision == FFTK_SINGLE) {
        TURN_TO_HARTLEY((float *)to, one->hartley_bins)
    } else {
        TURN_TO_HARTLEY((double *)to, one->hartley_bins)
    }
}

static void run_portions(const void *context, size_t first, size_t end, unsigned worker) {
    const stage_list *list = ((const running *)context)->list;
    for (size_t portion = first; portion < end; portion++) {
        running run = *(const running *)context;
        run.places[AT_SCRATCH] += worker * list->worker_bytes;
        size_t left = portion;
        for (size_t level = list->depth; level-- > 0; left /= list->loops[level].count) {
            const copy_loop *loop = &list->loops[level];
            run.places[AT_IN] += (ptrdiff_t)(left % loop->count) * loop->from;
            run.places[AT_OUT] += (ptrdiff_t)(left % loop->count) * loop->to;
        }
        for (const stage *one = list->stages; one < list->stages + list->count; one++) {
            run_stage(&run, one, run.places[one->from.place] + one->from.offset,
                      run.places[one->to.place] + one->to.offset);
        }
    }
}

static ptrdiff_t distance(const void *from, const void *to) {
    return to != NULL ? (ptrdiff_t)((uintptr_t)to - (uintptr_t)from) : 0;
}

void stages_run(const stage_list *list, fftk_precision precision, const arrays *at, char *work) {
    running run = {list,
                   precision,
                   {at->in, at->out},
                   distance(at->in, at->in_imaginary),
                   distance(at->out, at->out_imaginary)};
    run.places[AT_SCRATCH] = work;
    for (; run.list != NULL && run.list->count > 0; run.list = run.list->rest) {
        ranges_run(run.list->threads, run.list->portions, 1, run_portions, &run);
        run.places[AT_IN] += run.list->rest_in;
        run.places[AT_OUT] += run.list->rest_out;
    }
}
