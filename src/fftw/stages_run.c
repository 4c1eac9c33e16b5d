#include "fftw/stages.h"

typedef struct {
    const stage_list *list;
    fftk_precision precision;
    char *places[PLACES];
} running;

#define TURN_TO_HARTLEY(bins, count)                                                               \
    for (size_t i = 0; i < 2 * (count); i += 2) {                                                  \
        const __typeof__(*(bins)) re = (bins)[i], im = (bins)[i + 1];                              \
        (bins)[i] = re - im;                                                                       \
        (bins)[i + 1] = re + im;                                                                   \
    }

static char *locate(const running *run, address at, ptrdiff_t in, ptrdiff_t out) {
    const bool is_input = at.place == AT_IN || at.place == AT_IN_IMAGINARY;
    return run->places[at.place] + (at.offset + (at.place == AT_SCRATCH ? 0 : is_input ? in : out));
}

static void run_stage(const running *run, const stage *one, const char *from, void *to) {
    if (one->transform != NULL) {
        /* It has its work memory and a layout that suits it, so it cannot fail. */
        (void)fftk_execute(one->transform, from, to,
                           run->places[AT_SCRATCH] + run->list->scratch_bytes);
    } else if (one->copy != NULL) {
        if (from != to) {
            copy_plan_run(one->copy, from, to);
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

void stages_run(const stage_list *list, fftk_precision precision, const arrays *at, char *work) {
    running run = {list, precision, {at->in, at->out, at->in_imaginary, at->out_imaginary}};
    run.places[AT_SCRATCH] = work;
    run_from_level(&run, 0, 0, 0);
}
