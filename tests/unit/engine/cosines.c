/* The cosine and sine kinds. */
#include <stdlib.h>

#include "unit/engine/trial.h"
#include "unit/unit.h"

enum { KINDS = 8 };

static fftk_kind kind_of(int index) {
    return (fftk_kind)(FFTK_DCT1 + index % KINDS);
}

static void check_along(fftk_kind kind, size_t outer, size_t length, size_t inner) {
    const size_t shape[] = {outer, length, inner};
    const size_t axis = 1;
    check_transform((fftk_spec){.kind = kind,
                                .direction = (fftk_direction)((length / 2 + outer) % 2),
                                .norm = (fftk_norm)((length + inner) % 3),
                                .rank = 3,
                                .shape = shape,
                                .axis_count = 1,
                                .axes = &axis});
}

START_TEST(short_rows_and_columns) {
    static const size_t batches[][2] = {{1, 1}, {19, 1}, {2, 2}, {1, 21}};
    const size_t *batch = batches[_i / KINDS];
    for (size_t length = kind_of(_i) == FFTK_DCT1 ? 2 : 1; length <= 72; length++) {
        if (length <= 18 || (length + (size_t)_i) % (is_brief() ? 15 : 3) == 0) {
            check_along(kind_of(_i), batch[0], length, batch[1]);
        }
    }
}
END_TEST

START_TEST(long_signals) {
    static const size_t lengths[] = {127, 250, 405, 1009, 1024, 1125, 2018, 4097};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        check_along(kind_of(_i), 1, lengths[i], 1);
    }
}
END_TEST

START_TEST(several_axes) {
    static const size_t shapes[][3] = {{5, 8, 8}, {2, 33, 50}, {7, 1, 9}};
    static const size_t axes[] = {2, 0};
    for (size_t i = 0; i < 6; i++) {
        const bool all = i < 2 || (i == 2 && kind_of(_i) != FFTK_DCT1);
        check_transform((fftk_spec){kind_of(_i), .direction = (fftk_direction)(i % 2),
                                    .norm = (fftk_norm)((i + (size_t)_i) % 3), .rank = 3,
                                    .shape = shapes[i % 3], .axis_count = 2,
                                    .axes = all ? NULL : axes});
    }
}
END_TEST

/* The transforms of the impulses are the matrix, whose columns must be orthonormal. */
START_TEST(ortho_is_orthonormal) {
    const size_t length = 6 + (size_t)_i / KINDS;
    const size_t shape[] = {length, length};
    const size_t axis = 1;
    const fftk_spec spec = {kind_of(_i),  FFTK_DOUBLE,    .norm = FFTK_NORM_ORTHO,
                            .rank = 2,    .shape = shape, .axis_count = 1,
                            .axes = &axis};
    double impulses[7 * 7] = {0};
    for (size_t i = 0; i < length; i++) {
        impulses[i * length + i] = 1;
    }
    double *matrix = guarded_run(&spec, impulses, (placement){0});
    for (size_t pair = 0; pair < length * length; pair++) {
        double product = 0;
        for (size_t k = 0; k < length; k++) {
            product += matrix[pair / length * length + k] * matrix[pair % length * length + k];
        }
        ck_assert_double_eq_tol(product, impulses[pair], 1e-14);
    }
    free(matrix);
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, short_rows_and_columns, 0, 4 * KINDS);
    tcase_add_loop_test(cases, long_signals, 0, KINDS);
    tcase_add_loop_test(cases, several_axes, 0, KINDS);
    tcase_add_loop_test(cases, ortho_is_orthonormal, 0, 2 * KINDS);
}
