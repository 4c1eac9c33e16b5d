/* What is kept of two inputs while they are compared, so that a cause can be sought afterwards.
 *
 * One input is "fixed": a sketch and a few elements of it are enough, so it may be a pipe. The
 * other is "moved": it is read again for each move that is worth a trial. While the two match,
 * nothing is done, since the moved one can stand in for the fixed one so far. */
#ifndef OPS_TENSOR_DIFF_EVIDENCE_H
#define OPS_TENSOR_DIFF_EVIDENCE_H

#include "data/files/spool.h"
#include "data/run/rows.h"
#include "ops/tensor/diff_sketch.h"

enum { PROBES = 32, EVIDENCE_BLOCK = BLOCK_BYTES / (2 * sizeof(double)) };

typedef struct {
    size_t place;
    double value[2];
} probe;

typedef struct {
    stream *inputs[2];
    dtype types[2];      /* in which the blocks come */
    size_t fixed, moved; /* which of the inputs */
    size_t elements;
    const resources *limits;

    sketch *live; /* of a fixed pipe, from `live_from` on; NULL while the inputs match */
    size_t live_from;
    probe probes[PROBES]; /* of the fixed input, about the largest error */

    /* Of two pipes, the moved one is copied. If that fails, only the cause is lost. */
    spool *copy;
    resources copy_limits;
    report copy_problems;
    bool is_lost;
} evidence;

/* The inputs have as many elements, in one storage order. `kept` must not move until it ends. */
void evidence_start(evidence *kept, stream *given, stream *reference, const dtype types[2],
                    const resources *limits);
void evidence_end(evidence *kept);

/* Takes each block in turn. `spare` has room for 2·EVIDENCE_BLOCK doubles. */
bool evidence_take(evidence *kept, const row_block *part, bool matches_so_far, double *spare);

/* For a block with the largest error so far, at its place `largest_at`. */
void evidence_probe(evidence *kept, const row_block *part, size_t largest_at);

/* The rest are for after the last block, unless the evidence `is_lost`. */
bool evidence_sketch_fixed(const evidence *kept, sketch *result);
bool evidence_sketch_moved(const evidence *kept, const move *how, sketch *result);

/* Whether the move brings each probe an element within `error` of it. */
bool evidence_allows(const evidence *kept, const move *how, double error, bool *allows);

#endif
