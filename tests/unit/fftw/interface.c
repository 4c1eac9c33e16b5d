/* What the stand-in for FFTW does besides transforms, and at the edges of what is valid. */
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "fftw/fftw3.h"
#include "unit/unit.h"

START_TEST(invalid_problems_get_no_plan) {
    fftw_complex data[4];
    double *reals = data[0];
    const int huge[] = {INT_MAX, INT_MAX, INT_MAX, INT_MAX};
    const fftw_iodim64 far = {4, PTRDIFF_MIN, PTRDIFF_MAX};
    ck_assert_ptr_null(fftw_plan_dft_1d(0, data, data, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_dft_r2c_2d(2, -2, reals, data, 0));
    ck_assert_ptr_null(fftw_plan_dft(-1, huge, data, data, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_dft(4, huge, data, data, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_guru64_dft(1, &far, 0, NULL, data, data, FFTW_FORWARD, 0));
    ck_assert_ptr_null(fftw_plan_r2r_1d(1, reals, reals, FFTW_REDFT00, 0));
    ck_assert_ptr_null(fftw_plan_r2r_1d(4, reals, reals, (fftw_r2r_kind)11, 0));
    ck_assert_ptr_null(
        fftw_plan_many_dft(0, NULL, -1, data, NULL, 1, 1, data, NULL, 1, 1, FFTW_FORWARD, 0));
    fftw_destroy_plan(NULL);
}
END_TEST

START_TEST(an_empty_batch_does_nothing) {
    fftw_complex data[2] = {{1, 2}, {3, 4}};
    fftw_plan plan =
        fftw_plan_many_dft(1, (int[]){2}, 0, data, NULL, 1, 2, data, NULL, 1, 2, FFTW_FORWARD, 0);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    ck_assert_mem_eq(data, ((double[]){1, 2, 3, 4}), sizeof data);
}
END_TEST

START_TEST(any_number_of_axes_of_length_one_is_fine) {
    int n[200];
    for (int axis = 0; axis < 200; axis++) {
        n[axis] = axis == 77 ? 2 : 1;
    }
    fftw_complex data[2] = {{1, 2}, {3, 5}};
    fftw_plan plan = fftw_plan_dft(200, n, data, data, FFTW_FORWARD, 0);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    ck_assert_mem_eq(data, ((double[]){4, 7, -2, -3}), sizeof data);
}
END_TEST

START_TEST(a_plan_needs_no_arrays_and_its_copy_outlives_it) {
    fftwf_plan plan = fftwf_plan_dft_r2c_1d(2, NULL, NULL, FFTW_WISDOM_ONLY);
    fftwf_plan copy = fftwf_copy_plan(plan);
    fftwf_destroy_plan(plan);
    fftwf_complex out[2];
    fftwf_execute_dft_r2c(copy, (float[]){5, 3}, out);
    fftwf_destroy_plan(copy);
    ck_assert(out[0][0] == 8 && out[0][1] == 0 && out[1][0] == 2 && out[1][1] == 0);
}
END_TEST

/* The manual's way to get a backward transform from the split planners. */
START_TEST(swapped_parts_of_interleaved_numbers_go_backward) {
    double data[8] = {0, 0, 1, 0};
    const fftw_iodim row = {4, 2, 2};
    fftw_plan plan = fftw_plan_guru_split_dft(1, &row, 0, NULL, data + 1, data, data + 1, data, 0);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    const double powers_of_i[] = {1, 0, 0, 1, -1, 0, 0, -1};
    for (size_t i = 0; i < 8; i++) {
        ck_assert_double_eq_tol(data[i], powers_of_i[i], 1e-15);
    }
}
END_TEST

START_TEST(a_plan_tells_of_itself) {
    fftw_plan plan = fftw_plan_dft_1d(1024, NULL, NULL, FFTW_FORWARD, 0);
    double add = 0, mul = 0, fmas = 0;
    fftw_flops(plan, &add, &mul, &fmas);
    ck_assert_double_eq(add + mul + 2 * fmas, 5 * 1024 * 10);
    ck_assert_double_eq(fftw_estimate_cost(plan), 5 * 1024 * 10);
    char *text = fftw_sprint_plan(plan);
    ck_assert_pstr_eq(strstr(text, "(fftk-dft (dft 1024 "), text);
    char printed[100] = "";
    FILE *file = fmemopen(printed, sizeof printed, "w");
    fftw_fprint_plan(plan, file);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_str_eq(printed, text);
    free(text);
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(wisdom_is_read_to_its_end_and_no_further) {
    char *text = fftw_export_wisdom_to_string();
    ck_assert(fftw_import_wisdom_from_string(text));
    free(text);
    ck_assert(!fftw_import_wisdom_from_string("(fftw-3.3.10 fftw_wisdom (cut"));
    ck_assert(!fftw_import_wisdom_from_string("(other)"));
    ck_assert(!fftw_import_wisdom_from_string(""));
    ck_assert(!fftw_import_wisdom_from_filename("no-such-folder/wisdom"));
    ck_assert(!fftw_export_wisdom_to_filename("no-such-folder/wisdom"));

    FILE *file = tmpfile();
    ck_assert_ptr_nonnull(file);
    fftwf_export_wisdom_to_file(file);
    ck_assert_int_ne(fputs("(fftw-3.3.8 fftw_wisdom #x1\n  (solver 0 #x2)\n)!", file), EOF);
    rewind(file);
    ck_assert(fftwf_import_wisdom_from_file(file));
    ck_assert(fftw_import_wisdom_from_file(file));
    ck_assert_int_eq(getc(file), '!');
    ck_assert_int_eq(fclose(file), 0);
}
END_TEST

static void assert_wisdom_is(const char *expected) {
    char *text = fftw_export_wisdom_to_string();
    ck_assert_pstr_eq(text, expected);
    free(text);
}

START_TEST(wisdom_is_kept_until_it_is_forgotten) {
    static const char first[] = "(fftw-3.3.8 fftw_wisdom #x1\n  (b 0 #x2)\n  (a 0 #x3)\n)\n";
    fftw_forget_wisdom();
    ck_assert(fftw_import_wisdom_from_string(first));
    ck_assert(fftw_import_wisdom_from_string("(fftw-3.3.10 fftw_wisdom\n)\n"));
    ck_assert(!fftw_import_wisdom_from_string("(fftw-3.3.8 fftwf_wisdom #x1 (single 0 #x4))"));
    ck_assert(!fftw_import_wisdom_from_string("(fftw-3.3.8 fftw_wisdom #x1 (cut 0 #x4)"));
    assert_wisdom_is(first);
    ck_assert(fftw_import_wisdom_from_string("(fftw-3.3.8 fftw_wisdom #x1 (a 0 #x3) (a 0 #x34))"));
    assert_wisdom_is("(fftw-3.3.8 fftw_wisdom #x1\n  (b 0 #x2)\n  (a 0 #x3)\n  (a 0 #x34)\n)\n");
    fftw_cleanup();
    char *text = fftw_export_wisdom_to_string();
    ck_assert_ptr_null(strchr(text + 1, '('));
    free(text);
}
END_TEST

START_TEST(each_precision_has_its_own_count_of_threads) {
    ck_assert(fftw_init_threads());
    fftw_plan_with_nthreads(3);
    ck_assert_int_eq(fftw_planner_nthreads(), 3);
    ck_assert_int_eq(fftwf_planner_nthreads(), 1);
    fftw_cleanup_threads();
    ck_assert_int_eq(fftw_planner_nthreads(), 1);
}
END_TEST

START_TEST(memory_is_aligned_and_its_size_cannot_wrap) {
    float *block = fftwf_alloc_real(3);
    ck_assert(block != NULL && (uintptr_t)block % 64 == 0);
    ck_assert_int_eq(fftwf_alignment_of(block), 0);
    ck_assert_int_eq(fftwf_alignment_of(block + 1), sizeof(float));
    fftwf_free(block);
    ck_assert_ptr_null(fftw_alloc_complex(SIZE_MAX / sizeof(fftw_complex) + 2));
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, invalid_problems_get_no_plan);
    tcase_add_test(cases, an_empty_batch_does_nothing);
    tcase_add_test(cases, any_number_of_axes_of_length_one_is_fine);
    tcase_add_test(cases, a_plan_needs_no_arrays_and_its_copy_outlives_it);
    tcase_add_test(cases, swapped_parts_of_interleaved_numbers_go_backward);
    tcase_add_test(cases, a_plan_tells_of_itself);
    tcase_add_test(cases, wisdom_is_read_to_its_end_and_no_further);
    tcase_add_test(cases, wisdom_is_kept_until_it_is_forgotten);
    tcase_add_test(cases, each_precision_has_its_own_count_of_threads);
    tcase_add_test(cases, memory_is_aligned_and_its_size_cannot_wrap);
}
