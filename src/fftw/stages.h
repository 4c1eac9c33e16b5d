/* A request as transforms of the engine's, and the copies round them. */
#ifndef FFTW_STAGES_H
#define FFTW_STAGES_H

#include "fft/ranges.h"
#include "fftw/copy.h"
#include "fftw/short/plan.h"

typedef enum { AT_IN, AT_OUT, AT_SCRATCH, PLACES } place;

typedef struct {
    place place;
    ptrdiff_t offset; /* in bytes */
} address;

/* Does one of four things. */
typedef struct {
    address from, to;
    fftk_plan *transform;
    short_plan *short_axis;
    copy_plan *copy;
    size_t hartley_bins; /* each becomes (re − im, re + im) */
} stage;

typedef struct stage_list {
    bool is_one_stage; /* from the input to the output, with no loop round it */
    bool allows_in_place;
    size_t scratch_bytes, worker_bytes; /* the engine's work follows the scratch */
    size_t work_bytes;                  /* for all the threads, and for the rest too */
    workers threads;                    /* that take separate portions */
    size_t depth, portions;
    copy_loop loops[MOST_DIMENSIONS]; /* over the part of the batch that the stages leave out */
    struct stage_list *rest;     /* for the end of a batch that is no whole number of portions */
    ptrdiff_t rest_in, rest_out; /* in bytes, to where that starts */
    size_t count;
    stage stages[];
} stage_list;

/* NULL if the request is invalid, or there is no memory. */
stage_list *stages_create(const request *asked, bool in_place) PRIVATE(stages_create);
void stages_destroy(stage_list *list) PRIVATE(stages_destroy);

/* `work` has work_bytes, and is aligned to a cache line. */
void stages_run(const stage_list *list, fftk_precision precision, const arrays *at, char *work)
    PRIVATE(stages_run);

#endif
