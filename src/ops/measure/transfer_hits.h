/* A stimulus of short hits. Each is taken whole with all of its response, so it needs no window. */
#ifndef OPS_MEASURE_TRANSFER_HITS_H
#define OPS_MEASURE_TRANSFER_HITS_H

#include "ops/measure/transfer_pair.h"
#include "signal/measure/measure_kernels.h"
#include "signal/scaling.h"

/* The mean square of each cell of a signal, about the straight line on which it rests. */
typedef struct {
    double *levels;
    double complex offset, slope; /* at sample 0, and for each sample */
    double peak, median, floor;
} side_levels;

typedef struct {
    stream *both; /* seekable */
    size_t length, cell, cells;
    side_levels sides[SIDES];
} pair_levels;

/* Release them whatever became of this. */
bool pair_levels_read(stream *both, pair_levels *levels);
void pair_levels_release(pair_levels *levels);

/* Whether the stimulus rests for most of the time. */
bool pair_levels_are_sparse(const pair_levels *levels);

/* Whether it keeps about one strength, and is no mere drift. */
bool pair_levels_are_steady(const pair_levels *levels);

/* The sample near which a signal first has a fair part of its strength. */
size_t pair_levels_onset(const pair_levels *levels, size_t side);

typedef struct {
    size_t count; /* 0 if the stimulus is of another kind */
    bool is_cut;  /* there is only one, and the signals end while its response rings */
    size_t size;  /* of the frames */
    ptrdiff_t lag;
    scaled_sums sums[CROSS_SUMS]; /* the caller frees the values of the first */
    double noise;                 /* what the response's floor adds to each bin of its power */
} hit_sums;

/* Frames have at least `least_size` samples. With `as_one`, all of the signals are one hit, if both
 * have come to rest at their end. */
bool hits_sum(const pair_levels *levels, size_t least_size, bool as_one, hit_sums *hits);

#endif
