/* The rule by which every sample counts: see `counts_all` in power_fold.h. This is private to the
 * fold, and also declares what the rule needs of it. */
#ifndef OPS_ANALYSIS_POWER_FOLD_EVEN_H
#define OPS_ANALYSIS_POWER_FOLD_EVEN_H

#include "ops/analysis/power_fold.h"

enum { EVEN_STEPS = 4 }; /* places for a frame, from one hop to the next */

/* A block's result is a note for each run of each signal, and then their values. */
typedef struct {
    _Alignas(double) int exponents[CROSS_SUMS]; /* so that the values are aligned */
    bool is_spoilt;
} run_note;

typedef struct {
    run_note *note;
    char *values;
} run_slot;

/* The first frame of a run: of one signal, or of each of a cross spectrum's two. */
typedef struct {
    const char *samples[2];
} run_start;

run_slot fold_slot(const power_fold *fold, const frame_block *frames, size_t total, size_t run);
run_start fold_start(const power_fold *fold, const frame_block *frames, size_t total, size_t frame,
                     size_t shift);
void fold_sum(const power_fold *fold, void *scratch, run_start start, size_t count, run_slot slot);

/* Adds a slot to a total's sums. Unless it keeps the greatest, it weighs it by 2^exponent. */
void fold_add(const power_fold *fold, scaled_sums *sums, run_slot slot, int exponent);

/* What the rule adds for each total: to a block's result, and to what is held. */
size_t even_block_bytes(void);
size_t even_total_bytes(const power_fold *fold);
size_t even_held_bytes(const power_fold *fold);

bool even_create(power_fold *fold);
void even_release(power_fold *fold);

/* For one total of a block: on any thread, and then in order. The second takes the place of
 * fold_add, and settles the total at the signal's end. */
void even_sum(const power_fold *fold, const frame_block *frames, size_t total);
void even_add(power_fold *fold, const frame_block *frames, size_t total);

#endif
