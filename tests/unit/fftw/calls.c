/* From a problem to the public function that its form names. */
#include "unit/fftw/problem.h"

#define IN_C(name, ...)                                                                            \
    (task->is_single ? (void *)fftwf_##name(__VA_ARGS__) : (void *)fftw_##name(__VA_ARGS__))
#define DO_IN_C(name, ...) (task->is_single ? fftwf_##name(__VA_ARGS__) : fftw_##name(__VA_ARGS__))

/* Fortran has no header, and every argument is an address. Each precision tries one of the two
 * spellings of a name. */
#define ADDRESSES_1 const void *
#define ADDRESSES_3 ADDRESSES_1, ADDRESSES_1, ADDRESSES_1
#define ADDRESSES_4 ADDRESSES_3, ADDRESSES_1
#define ADDRESSES_5 ADDRESSES_4, ADDRESSES_1
#define ADDRESSES_6 ADDRESSES_5, ADDRESSES_1
#define ADDRESSES_7 ADDRESSES_6, ADDRESSES_1
#define ADDRESSES_8 ADDRESSES_7, ADDRESSES_1
#define ADDRESSES_9 ADDRESSES_8, ADDRESSES_1
#define ADDRESSES_10 ADDRESSES_9, ADDRESSES_1
#define ADDRESSES_12 ADDRESSES_9, ADDRESSES_3
#define ADDRESSES_13 ADDRESSES_12, ADDRESSES_1
#define ADDRESSES_14 ADDRESSES_13, ADDRESSES_1
#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) ADDRESSES_##count
#define ADDRESSES(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define IN_FORTRAN(name, ...)                                                                      \
    {                                                                                              \
        void sfftw_##name##__(ADDRESSES(__VA_ARGS__)), dfftw_##name##_(ADDRESSES(__VA_ARGS__));    \
        (task->is_single ? sfftw_##name##__ : dfftw_##name##_)(__VA_ARGS__);                       \
    }

#define C_GURU(family, ...)                                                                        \
    (task->form == GURU || task->form == SPLIT                                                     \
         ? IN_C(plan_guru_##family, rank, narrow, task->batch_rank, narrow + rank, __VA_ARGS__)    \
         : IN_C(plan_guru64_##family, rank, wide, task->batch_rank, wide + rank, __VA_ARGS__))

#define C_ANY_RANK(family, ...)                                                                    \
    (task->form == BASIC ? IN_C(plan_##family, rank, n, at.in, at.out, __VA_ARGS__)                \
     : task->form == ADVANCED                                                                      \
         ? IN_C(plan_many_##family, rank, n, n[rank], at.in, embed[IN], steps[IN], is[rank],       \
                at.out, embed[OUT], steps[OUT], os[rank], __VA_ARGS__)                             \
         : C_GURU(family, at.in, at.out, __VA_ARGS__))

#define C_FOURIER(family, ...)                                                                     \
    (task->form != FIXED_RANK ? C_ANY_RANK(family, __VA_ARGS__)                                    \
     : rank == 1              ? IN_C(plan_##family##_1d, n[0], at.in, at.out, __VA_ARGS__)         \
     : rank == 2              ? IN_C(plan_##family##_2d, n[0], n[1], at.in, at.out, __VA_ARGS__)   \
                 : IN_C(plan_##family##_3d, n[0], n[1], n[2], at.in, at.out, __VA_ARGS__))

#define FORTRAN_GURU(family, ...)                                                                  \
    IN_FORTRAN(plan_guru_##family, &plan, &rank, task->n, is, os, &task->batch_rank,               \
               task->n + rank, is + rank, os + rank, __VA_ARGS__)

#define FORTRAN_ANY_RANK(family, ...)                                                              \
    if (task->form == BASIC) {                                                                     \
        IN_FORTRAN(plan_##family, &plan, &rank, n, at.in, at.out, __VA_ARGS__)                     \
    } else if (task->form == ADVANCED) {                                                           \
        IN_FORTRAN(plan_many_##family, &plan, &rank, n, task->n + rank, at.in, embed[IN],          \
                   steps + IN, is + rank, at.out, embed[OUT], steps + OUT, os + rank, __VA_ARGS__) \
    } else {                                                                                       \
        FORTRAN_GURU(family, at.in, at.out, __VA_ARGS__)                                           \
    }

#define FORTRAN_FOURIER(family, ...)                                                               \
    if (task->form != FIXED_RANK) {                                                                \
        FORTRAN_ANY_RANK(family, __VA_ARGS__)                                                      \
    } else if (rank == 1) {                                                                        \
        IN_FORTRAN(plan_##family##_1d, &plan, n, at.in, at.out, __VA_ARGS__)                       \
    } else if (rank == 2) {                                                                        \
        IN_FORTRAN(plan_##family##_2d, &plan, n, n + 1, at.in, at.out, __VA_ARGS__)                \
    } else {                                                                                       \
        IN_FORTRAN(plan_##family##_3d, &plan, n, n + 1, n + 2, at.in, at.out, __VA_ARGS__)         \
    }

static const unsigned flags = FFTW_ESTIMATE | FFTW_UNALIGNED;

static void *plan_in_c(const problem *task, arrays at, const int steps[SIDES]) {
    const int rank = task->rank, *n = task->n, *is = task->strides[IN], *os = task->strides[OUT];
    const int *embed[] = {task->is_embedded[IN] ? task->embed[IN] : NULL,
                          task->is_embedded[OUT] ? task->embed[OUT] : NULL};
    const fftw_r2r_kind *k = task->kinds;
    fftw_iodim narrow[MOST_AXES];
    fftw_iodim64 wide[MOST_AXES];
    for (int axis = 0; axis < MOST_AXES; axis++) {
        narrow[axis] = (fftw_iodim){n[axis], is[axis], os[axis]};
        wide[axis] = (fftw_iodim64){n[axis], is[axis], os[axis]};
    }
    switch (task->family) {
    case DFT:
        return is_split(task)
                   ? C_GURU(split_dft, at.in, at.in_imaginary, at.out, at.out_imaginary, flags)
                   : C_FOURIER(dft, task->sign, flags);
    case R2C:
        return is_split(task) ? C_GURU(split_dft_r2c, at.in, at.out, at.out_imaginary, flags)
                              : C_FOURIER(dft_r2c, flags);
    case C2R:
        return is_split(task) ? C_GURU(split_dft_c2r, at.in, at.in_imaginary, at.out, flags)
                              : C_FOURIER(dft_c2r, flags);
    default:
        return task->form != FIXED_RANK ? C_ANY_RANK(r2r, k, flags)
               : rank == 1              ? IN_C(plan_r2r_1d, n[0], at.in, at.out, k[0], flags)
               : rank == 2
                   ? IN_C(plan_r2r_2d, n[0], n[1], at.in, at.out, k[0], k[1], flags)
                   : IN_C(plan_r2r_3d, n[0], n[1], n[2], at.in, at.out, k[0], k[1], k[2], flags);
    }
}

static void *plan_in_fortran(const problem *task, arrays at, const int steps[SIDES]) {
    const int rank = task->rank, *is = task->strides[IN], *os = task->strides[OUT];
    int n[MOST_RANK], k[MOST_RANK], embed[SIDES][MOST_RANK];
    for (int axis = 0; axis < rank; axis++) {
        n[rank - 1 - axis] = task->n[axis];
        k[rank - 1 - axis] = (int)task->kinds[axis];
        embed[IN][rank - 1 - axis] = task->embed[IN][axis];
        embed[OUT][rank - 1 - axis] = task->embed[OUT][axis];
    }
    void *plan = NULL;
    if (is_split(task) && task->family == DFT) {
        FORTRAN_GURU(split_dft, at.in, at.in_imaginary, at.out, at.out_imaginary, &flags)
    } else if (is_split(task) && task->family == R2C) {
        FORTRAN_GURU(split_dft_r2c, at.in, at.out, at.out_imaginary, &flags)
    } else if (is_split(task)) {
        FORTRAN_GURU(split_dft_c2r, at.in, at.in_imaginary, at.out, &flags)
    } else if (task->family == DFT) {
        FORTRAN_FOURIER(dft, &task->sign, &flags)
    } else if (task->family == R2C) {
        FORTRAN_FOURIER(dft_r2c, &flags)
    } else if (task->family == C2R) {
        FORTRAN_FOURIER(dft_c2r, &flags)
    } else if (task->form != FIXED_RANK) {
        FORTRAN_ANY_RANK(r2r, k, &flags)
    } else if (rank == 1) {
        IN_FORTRAN(plan_r2r_1d, &plan, n, at.in, at.out, k, &flags)
    } else if (rank == 2) {
        IN_FORTRAN(plan_r2r_2d, &plan, n, n + 1, at.in, at.out, k, k + 1, &flags)
    } else {
        IN_FORTRAN(plan_r2r_3d, &plan, n, n + 1, n + 2, at.in, at.out, k, k + 1, k + 2, &flags)
    }
    return plan;
}

void *problem_plan(const problem *task, arrays at) {
    const int last = task->rank > 0 ? task->rank - 1 : 0;
    const int steps[] = {task->strides[IN][last], task->strides[OUT][last]};
    return task->is_fortran ? plan_in_fortran(task, at, steps) : plan_in_c(task, at, steps);
}

/* `plan` is what C takes, and its address what Fortran does. */
#define EITHER(name, ...)                                                                          \
    if (task->is_fortran) {                                                                        \
        IN_FORTRAN(name, &__VA_ARGS__)                                                             \
    } else {                                                                                       \
        DO_IN_C(name, __VA_ARGS__);                                                                \
    }

void problem_execute(const problem *task, void *plan, const arrays *at) {
    if (at == NULL) {
        EITHER(execute, plan)
    } else if (is_split(task) && task->family == DFT) {
        EITHER(execute_split_dft, plan, at->in, at->in_imaginary, at->out, at->out_imaginary)
    } else if (is_split(task) && task->family == R2C) {
        EITHER(execute_split_dft_r2c, plan, at->in, at->out, at->out_imaginary)
    } else if (is_split(task)) {
        EITHER(execute_split_dft_c2r, plan, at->in, at->in_imaginary, at->out)
    } else if (task->family == DFT) {
        EITHER(execute_dft, plan, at->in, at->out)
    } else if (task->family == R2C) {
        EITHER(execute_dft_r2c, plan, at->in, at->out)
    } else if (task->family == C2R) {
        EITHER(execute_dft_c2r, plan, at->in, at->out)
    } else {
        EITHER(execute_r2r, plan, at->in, at->out)
    }
}

void problem_destroy(const problem *task, void *plan) {
    EITHER(destroy_plan, plan)
}
