/* Seeded random problems, through every planner, against the direct transform. */
#include <math.h>
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/fftw/problem.h"
#include "unit/unit.h"

enum { TRIALS = 120, BRIEF_TRIALS = 25, MOST_POINTS = 1500, MOST_POINTS_OF_LARGE = 40000 };
static const double MOST_EPSILONS = 4;

static int below(uint64_t *seed, int end) {
    return (int)random_below(seed, (size_t)end);
}

static bool one_in(uint64_t *seed, int count) {
    return below(seed, count) == 0;
}

static int axes_of(const problem *task) {
    return task->rank + task->batch_rank;
}

static size_t points_of(const problem *task) {
    size_t points = 1;
    for (int axis = 0; axis < axes_of(task); axis++) {
        points *= (size_t)task->n[axis];
    }
    return points;
}

/* A large one outgrows the stack's work memory, and is copied a portion at a time. */
static void choose_lengths(problem *task, bool is_large, uint64_t *seed) {
    do {
        for (int axis = 0; axis < axes_of(task); axis++) {
            const int longest = one_in(seed, is_large ? 2 : 6) ? 70 : 7;
            const bool needs_two = axis < task->rank && task->kinds[axis] == FFTW_REDFT00;
            task->n[axis] = 1 + needs_two + below(seed, longest);
        }
    } while (points_of(task) > (is_large ? MOST_POINTS_OF_LARGE : MOST_POINTS));
}

/* Rows in C order, as the basic and advanced forms have them. */
static void choose_rows(problem *task, side of, uint64_t *seed) {
    const bool is_free = task->form == ADVANCED;
    const bool is_interleaved = is_free && one_in(seed, 3);
    task->is_embedded[of] = is_free && (task->is_fortran || one_in(seed, 2));
    int stride = is_interleaved ? task->n[task->rank] : is_free && one_in(seed, 4) ? 2 : 1;
    for (int axis = task->rank; axis-- > 0;) {
        int length = length_on(task, of, axis);
        if (task->is_embedded[of]) {
            length += below(seed, 3);
        } else if (task->in_place && is_halved(task, axis) && !is_complex(task, of)) {
            length = 2 * (length / 2 + 1);
        }
        task->embed[of][axis] = length;
        task->strides[of][axis] = stride;
        stride *= length;
    }
    task->strides[of][task->rank] = is_interleaved ? 1 : stride;
}

/* The axes in any order, with gaps, and some backwards. Inputs may also repeat. */
static void choose_strides(problem *task, side of, uint64_t *seed) {
    int order[MOST_AXES] = {0};
    for (int i = 0; i < axes_of(task); i++) {
        const int other = below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    int stride = one_in(seed, 4) ? 2 : 1;
    for (int i = 0; i < axes_of(task); i++) {
        const int axis = order[i];
        if (of == IN && !task->in_place && task->family != C2R && one_in(seed, 12)) {
            continue;
        }
        task->strides[of][axis] = one_in(seed, 8) ? -stride : stride;
        stride = stride * length_on(task, of, axis) + one_in(seed, 4);
    }
}

static problem random_problem(family of, form as, bool is_large, uint64_t *seed) {
    problem task = {of, .form = as, .sign = FFTW_FORWARD};
    task.is_single = one_in(seed, 2);
    task.is_fortran = as != GURU64 && as != SPLIT64 && one_in(seed, 3);
    task.in_place = one_in(seed, 2);
    if (of == C2R || (of == DFT && !is_split(&task) && one_in(seed, 2))) {
        task.sign = FFTW_BACKWARD;
    }
    task.rank = as == FIXED_RANK ? 1 + below(seed, 3) : below(seed, MOST_RANK + 1);
    task.batch_rank = as < ADVANCED ? 0 : as == ADVANCED ? 1 : below(seed, MOST_BATCH_RANK + 1);
    for (int axis = 0; of == R2R && axis < task.rank; axis++) {
        task.kinds[axis] = (fftw_r2r_kind)below(seed, FFTW_RODFT11 + 1);
    }
    choose_lengths(&task, is_large, seed);
    /* The same choices on both sides are the usual way to work in place. */
    const uint64_t before = *seed;
    (as <= ADVANCED ? choose_rows : choose_strides)(&task, IN, seed);
    *seed = task.in_place && one_in(seed, 2) ? before : *seed;
    (as <= ADVANCED ? choose_rows : choose_strides)(&task, OUT, seed);
    return task;
}

/* Room for all the arrays, counted in reals. What is no element holds a NaN. */
typedef struct {
    const problem *task;
    size_t reals;
    size_t origins[SIDES][2]; /* of the real and the imaginary parts */
    void *values;
} arena;

static int reals_each(const problem *task, side of) {
    return is_complex(task, of) && !is_split(task) ? 2 : 1;
}

static void put(const arena *room, size_t place, long double value) {
    if (room->task->is_single) {
        ((float *)room->values)[place] = (float)value;
    } else {
        ((double *)room->values)[place] = (double)value;
    }
}

static double get(const arena *room, size_t place) {
    return room->task->is_single ? ((float *)room->values)[place] : ((double *)room->values)[place];
}

static arena new_arena(const problem *task, bool in_place) {
    size_t before = 1;
    size_t after = 3;
    for (side of = IN; of < SIDES; of++) {
        for (int axis = 0; axis < axes_of(task); axis++) {
            const int span = task->strides[of][axis] * (length_on(task, of, axis) - 1);
            *(span < 0 ? &before : &after) += (size_t)(abs(span) * reals_each(task, of));
        }
    }
    arena room = {task, .reals = 0};
    for (side of = IN; of < SIDES; of++) {
        room.reals = in_place ? 0 : room.reals;
        room.origins[of][0] = room.reals + before;
        room.origins[of][1] = room.origins[of][0] + (is_split(task) ? before + after : 1);
        room.reals += (is_split(task) ? 2 : 1) * (before + after);
    }
    room.values = must_allocate(room.reals, sizeof(double));
    for (size_t place = 0; place < room.reals; place++) {
        put(&room, place, NAN);
    }
    return room;
}

static arrays arrays_in(const arena *room) {
    const size_t bytes = room->task->is_single ? sizeof(float) : sizeof(double);
    char *first = room->values;
    return (arrays){first + room->origins[IN][0] * bytes, first + room->origins[OUT][0] * bytes,
                    first + room->origins[IN][1] * bytes, first + room->origins[OUT][1] * bytes};
}

/* Where a part of a point of the dense array lies. False if that side does not store it. */
static bool locate(const arena *room, side of, size_t point, size_t part, size_t *place) {
    const problem *task = room->task;
    bool is_stored = part == 0 || is_complex(task, of);
    *place = room->origins[of][part];
    for (int axis = axes_of(task); axis-- > 0; point /= (size_t)task->n[axis]) {
        const int index = (int)(point % (size_t)task->n[axis]);
        is_stored &= index < length_on(task, of, axis);
        *place += (size_t)(index * task->strides[of][axis] * reals_each(task, of));
    }
    return is_stored;
}

static long double *part_of(precise *data, size_t index) {
    return index % 2 == 0 ? &data[index / 2].re : &data[index / 2].im;
}

/* Returns the result that the input should give. */
static precise *write_input(const arena *room, uint64_t *seed) {
    const problem *task = room->task;
    const size_t points = points_of(task);
    precise *data = must_allocate(points, sizeof *data);
    for (size_t i = 0; i < 2 * points; i += task->family == DFT ? 1 : 2) {
        *part_of(data, i) = random_value(seed);
    }
    if (task->family == C2R) {
        problem_solve(task, FFTW_FORWARD, data, points);
    }
    for (size_t i = 0, place = 0; i < 2 * points; i++) {
        if (locate(room, IN, i / 2, i % 2, &place)) {
            if (isnan(get(room, place))) {
                put(room, place, *part_of(data, i));
            }
            *part_of(data, i) = get(room, place);
        }
    }
    problem_solve(task, task->sign, data, points);
    return data;
}

/* Also fails if anything has changed that is not the output, or an input in place. */
static double error_of(const arena *room, precise *expected, double *before) {
    const problem *task = room->task;
    long double error = 0;
    long double size = 0;
    for (size_t i = 0, place = 0; i < 2 * points_of(task); i++) {
        if (locate(room, OUT, i / 2, i % 2, &place)) {
            const long double right = *part_of(expected, i);
            error += (get(room, place) - right) * (get(room, place) - right);
            size += right * right;
            before[place] = get(room, place);
        }
        if (task->in_place && locate(room, IN, i / 2, i % 2, &place)) {
            before[place] = get(room, place);
        }
    }
    for (size_t place = 0; place < room->reals; place++) {
        if (before[place] != get(room, place) &&
            !(isnan(before[place]) && isnan(get(room, place)))) {
            return INFINITY;
        }
    }
    return (double)sqrtl(error / size) / (task->is_single ? 0x1p-23 : 0x1p-52);
}

static void try_problem(const problem *task, int trial, uint64_t *seed) {
    /* FFTW's manual wants new arrays to be in place if the plan's were, but programs stray. */
    const bool has_new_arrays = one_in(seed, 2);
    const bool strays = has_new_arrays && task->form >= GURU && one_in(seed, 3);
    const arena room = new_arena(task, task->in_place);
    const arena other = new_arena(task, task->in_place != strays);
    const arrays at = arrays_in(&room), other_at = arrays_in(&other);
    void *plan = problem_plan(task, has_new_arrays ? other_at : at);
    ck_assert_msg(plan != NULL, "trial %d has no plan", trial);
    problem_execute(task, plan, &other_at); /* leaves NaNs in the plan's work memory */

    precise *expected = write_input(&room, seed);
    double *before = must_allocate(room.reals, sizeof *before);
    for (size_t place = 0; place < room.reals; place++) {
        before[place] = get(&room, place);
    }
    problem_execute(task, plan, has_new_arrays ? &at : NULL);
    const double error = error_of(&room, expected, before);
    ck_assert_msg(error <= MOST_EPSILONS, "trial %d is off by %g epsilons", trial, error);
    problem_destroy(task, plan);
    free(before);
    free(expected);
    free(other.values);
    free(room.values);
}

/* The forms that each family has; real-to-real transforms, which come last, have no split ones. */
enum { WAYS = FAMILIES * FORMS - 2 };

START_TEST(every_planner_gives_the_direct_transform) {
    uint64_t seed = 1 + (uint64_t)_i;
    for (int trial = 0; trial < (is_brief() ? BRIEF_TRIALS : TRIALS); trial++) {
        const problem task =
            random_problem((family)(_i / FORMS), (form)(_i % FORMS), trial % 16 == 0, &seed);
        fftw_plan_with_nthreads(1 + below(&seed, 2));
        fftwf_plan_with_nthreads(1 + below(&seed, 2));
        try_problem(&task, trial, &seed);
    }
}
END_TEST

/* The kinds that have kernels of their own while they are short, and go through copies after. */
static const problem apart[] = {
    {R2R, GURU, .kinds = {FFTW_R2HC}},  {R2R, GURU, .kinds = {FFTW_HC2R}},
    {R2R, GURU, .kinds = {FFTW_DHT}},   {DFT, SPLIT, .sign = FFTW_FORWARD},
    {R2C, SPLIT, .sign = FFTW_FORWARD}, {C2R, SPLIT, .sign = FFTW_BACKWARD}};
enum { APART = sizeof apart / sizeof *apart };

static problem batch_of(problem task, int length, int count, bool in_columns) {
    task.rank = task.batch_rank = 1;
    task.n[0] = length;
    task.n[1] = count;
    for (side of = IN; of < SIDES; of++) {
        task.strides[of][0] = in_columns ? count : 1;
        task.strides[of][1] = in_columns ? 1 : length_on(&task, of, 0);
    }
    return task;
}

START_TEST(every_short_length_is_right_alone_in_rows_and_in_columns) {
    uint64_t seed = 1;
    for (int length = 1; length <= 33; length++) {
        for (int layout = 0; layout < 3; layout++) {
            problem task = batch_of(apart[_i / 2], length, layout == 0 ? 1 : 19, layout == 2);
            task.is_single = _i % 2 == 0;
            task.in_place = one_in(&seed, 2);
            try_problem(&task, 10 * length + layout, &seed);
        }
    }
}
END_TEST

START_TEST(a_batch_of_a_prime_count_ends_in_a_shorter_portion) {
    uint64_t seed = 1;
    problem task = batch_of(apart[_i / 2], 36, 127, _i % 2 == 0);
    try_problem(&task, 0, &seed);
    task.in_place = true;
    try_problem(&task, 1, &seed);
}
END_TEST

START_TEST(threads_share_the_portions_and_change_no_bit) {
    const size_t reals = 80000; /* enough to wake a second thread */
    const int length = _i % 2 == 0 ? 7 : 48;
    const problem task = batch_of(apart[_i / 2], length, (int)reals / length, _i % 4 < 2);
    double *in = random_signal(2 * reals, 1);
    double *outs[2];
    for (int i = 0; i < 2; i++) {
        outs[i] = must_allocate(2 * reals, sizeof(double));
        fftw_plan_with_nthreads(1 + i);
        void *plan = problem_plan(&task, (arrays){in, outs[i], in + reals, outs[i] + reals});
        problem_execute(&task, plan, NULL);
        problem_destroy(&task, plan);
    }
    ck_assert(outs[0][0] != 0);
    ck_assert_mem_eq(outs[0], outs[1], 2 * reals * sizeof(double));
    free(outs[0]);
    free(outs[1]);
    free(in);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, every_short_length_is_right_alone_in_rows_and_in_columns, 0,
                        2 * APART);
    tcase_add_loop_test(cases, a_batch_of_a_prime_count_ends_in_a_shorter_portion, 0, 2 * APART);
    tcase_add_loop_test(cases, threads_share_the_portions_and_change_no_bit, 0, 2 * APART);
    tcase_add_loop_test(cases, every_planner_gives_the_direct_transform, 0, WAYS);
}
