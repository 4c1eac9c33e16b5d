/* A request as transforms of the engine's, and the copies round them. */
#ifndef FFTW_STAGES_H
#define FFTW_STAGES_H

#include "fftw/copy.h"
#include "fftw/request.h"

typedef enum { AT_IN, AT_OUT, AT_SCRATCH, PLACES } place;

typedef struct {
    place place;
    ptrdiff_t offset; /* in bytes */
} address;

/* Does one of three things. */
typedef struct {
    address from, to;
    fftk_plan *transform;
    copy_plan *copy;
    size_t hartley_bins; /* each becomes (re − im, re + im) */
} stage;

typedef struct {
    bool is_one_transform; /* from the input to the output, with no loop round it */
    bool allows_in_place;
    size_t scratch_bytes, work_bytes; /* the engine's work follows the scratch */
    size_t depth;
    copy_loop loops[MOST_DIMENSIONS]; /* over the part of the batch that the stages leave out */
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
