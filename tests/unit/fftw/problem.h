/* A transform as FFTW's manual describes one, and the many ways to ask for it. */
#ifndef TESTS_FFTW_PROBLEM_H
#define TESTS_FFTW_PROBLEM_H

#include <stdbool.h>

#include "fftw/fftw3.h"
#include "unit/engine/reference.h"

enum { MOST_RANK = 4, MOST_BATCH_RANK = 3, MOST_AXES = MOST_RANK + MOST_BATCH_RANK };

typedef enum { DFT, R2C, C2R, R2R, FAMILIES } family;
/* FIXED_RANK stands for the planners whose names end in _1d, _2d and _3d. */
typedef enum { FIXED_RANK, BASIC, ADVANCED, GURU, GURU64, SPLIT, SPLIT64, FORMS } form;
typedef enum { IN, OUT, SIDES } side;

typedef struct {
    family family;
    form form;
    bool is_single, is_fortran, in_place;
    int sign;
    int rank, batch_rank; /* the batch's axes come last */
    int n[MOST_AXES];
    fftw_r2r_kind kinds[MOST_RANK];
    int strides[SIDES][MOST_AXES]; /* in that side's elements */
    bool is_embedded[SIDES];
    int embed[SIDES][MOST_RANK];
} problem;

/* Only split forms use the imaginary ones. */
typedef struct {
    void *in, *out, *in_imaginary, *out_imaginary;
} arrays;

static inline bool is_complex(const problem *task, side of) {
    return task->family == DFT || task->family == (of == IN ? C2R : R2C);
}

static inline bool is_split(const problem *task) {
    return task->form >= SPLIT;
}

static inline bool is_halved(const problem *task, int axis) {
    return (task->family == R2C || task->family == C2R) && axis == task->rank - 1;
}

static inline int length_on(const problem *task, side of, int axis) {
    return is_halved(task, axis) && is_complex(task, of) ? task->n[axis] / 2 + 1 : task->n[axis];
}

void *problem_plan(const problem *task, arrays at);
/* With no arrays, on those that the plan was made for. */
void problem_execute(const problem *task, void *plan, const arrays *at);
void problem_destroy(const problem *task, void *plan);

/* By the manual's formulas, in place, on a dense array with the first axis outermost. */
void problem_solve(const problem *task, int sign, precise *data, size_t points);

#endif
