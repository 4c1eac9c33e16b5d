/* Batches, strided axes and several axes at once. */
#include <stdlib.h>
#include <string.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { KINDS = 3, MOST_AXES = 4, RANDOM_CASES = 10, SHAPES_PER_CASE = 30 };

static void check_along(fftk_kind kind, size_t outer, size_t length, size_t inner) {
    const size_t shape[] = {outer, length, inner};
    const size_t axis = 1;
    check_transform((fftk_spec){.kind = kind,
                                .direction = (fftk_direction)((length / 2 + outer + inner) % 2),
                                .norm = (fftk_norm)(length % 3),
                                .rank = 3,
                                .shape = shape,
                                .axis_count = 1,
                                .axes = &axis});
}

START_TEST(rows_and_columns) {
    static const size_t longer[] = {72, 81, 97, 125, 128, 143, 211, 289, 343, 400, 422};
    static const size_t batches[][2] = {{3, 1}, {35, 1}, {2, 2}, {1, 5}, {2, 12}, {1, 16}, {1, 53}};
    const size_t *batch = batches[_i / KINDS];
    const size_t step = is_brief() ? 4 : 1;
    for (size_t length = 1 + (size_t)_i % step; length <= 64; length += step) {
        check_along((fftk_kind)(_i % KINDS), batch[0], length, batch[1]);
    }
    for (size_t i = (size_t)_i % step; i < sizeof longer / sizeof *longer; i += step) {
        check_along((fftk_kind)(_i % KINDS), batch[0], longer[i], batch[1]);
    }
}
END_TEST

START_TEST(random_axes_of_random_shapes) {
    static const size_t longest[MOST_AXES + 1] = {0, 3000, 100, 24, 11};
    uint64_t seed = (uint64_t)_i + 1;
    for (size_t round = 0; round < SHAPES_PER_CASE; round++) {
        const size_t rank = 1 + random_below(&seed, MOST_AXES);
        size_t shape[MOST_AXES] = {0};
        size_t axes[MOST_AXES] = {0};
        for (size_t axis = 0; axis < rank; axis++) {
            shape[axis] = 1 + random_below(&seed, longest[rank]);
            const size_t other = random_below(&seed, axis + 1);
            axes[axis] = axes[other];
            axes[other] = axis;
        }
        check_transform((fftk_spec){.kind = (fftk_kind)random_below(&seed, KINDS),
                                    .direction = (fftk_direction)random_below(&seed, 2),
                                    .norm = (fftk_norm)random_below(&seed, 3),
                                    .rank = rank,
                                    .shape = shape,
                                    .axis_count = 1 + random_below(&seed, rank),
                                    .axes = round % 4 == 0 ? NULL : axes});
    }
}
END_TEST

START_TEST(beyond_the_near_caches) {
    static const size_t shapes[][3] = {{1, 256, 320}, {32, 48, 40}, {1, 2100, 34}, {1, 30000, 2}};
    check_transform((fftk_spec){
        .kind = (fftk_kind)(_i % KINDS), .rank = 3, .shape = shapes[_i / KINDS], .threads = 2});
}
END_TEST

/* Whether a prime factor gets a direct butterfly or a convolution depends on its own axis alone.
 * The first axis of each shape has a factor on which the rules for the two axes disagree. */
START_TEST(each_axis_is_done_as_it_would_be_alone) {
    static const fftk_kind kinds[] = {FFTK_C2C, FFTK_C2C, FFTK_R2C};
    static const size_t shapes[][2] = {{1393 /* 7·199 */, 8}, {163, 1300}, {263, 16}};
    const size_t *shape = shapes[_i];
    const size_t axes[] = {0, 1};
    const size_t halfway[] = {shape[0], kinds[_i] == FFTK_R2C ? shape[1] / 2 + 1 : shape[1]};
    const fftk_spec both = {kinds[_i], FFTK_DOUBLE, .rank = 2, .shape = shape};
    const fftk_spec rows = {kinds[_i],      FFTK_DOUBLE,     .rank = 2,
                            .shape = shape, .axis_count = 1, .axes = &axes[1]};
    const fftk_spec columns = {FFTK_C2C,         FFTK_DOUBLE,     .rank = 2,
                               .shape = halfway, .axis_count = 1, .axes = &axes[0]};
    double *in = random_signal(input_reals(&both), 1);
    double *together = guarded_run(&both, in, (placement){0});
    double *between = guarded_run(&rows, in, (placement){0});
    double *in_turn = guarded_run(&columns, between, (placement){0});
    ck_assert(memcmp(together, in_turn, output_reals(&both) * sizeof(double)) == 0);
    free(in), free(together), free(between), free(in_turn);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, each_axis_is_done_as_it_would_be_alone, 0, 3);
    tcase_add_loop_test(cases, rows_and_columns, 0, 7 * KINDS);
    tcase_add_loop_test(cases, random_axes_of_random_shapes, 0, is_brief() ? 3 : RANDOM_CASES);
    tcase_add_loop_test(cases, beyond_the_near_caches, 0, 4 * KINDS);
}
