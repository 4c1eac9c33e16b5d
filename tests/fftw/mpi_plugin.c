/* A user of FFTW's MPI library, whose plans stay FFTW's. CI runs it as a program that is linked to
 * the stand-in, and as a plugin that Python loads with the stand-in preloaded. */
#include <fftw3-mpi.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 256 };

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition))

static void fail(const char *condition) {
    (void)fprintf(stderr, "mpi_plugin.c: not so: %s\n", condition);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static fftw_plan plan_with(fftw_complex *data, unsigned flags) {
    return fftw_mpi_plan_dft_2d(SIDE, SIDE, data, data, MPI_COMM_WORLD, FFTW_FORWARD, flags);
}

/* An impulse at 0 has 1 in every bin. */
static void check_values(fftw_plan plan, fftw_complex *data, ptrdiff_t rows, ptrdiff_t first_row) {
    for (int on_new_arrays = 0; on_new_arrays <= 1; on_new_arrays++) {
        memset(data, 0, (size_t)rows * SIDE * sizeof *data);
        data[0][0] = first_row == 0;
        on_new_arrays ? fftw_mpi_execute_dft(plan, data, data) : fftw_execute(plan);
        for (ptrdiff_t i = 0; i < rows * SIDE; i++) {
            EXPECT(hypot(data[i][0] - 1, data[i][1]) < 1e-12);
        }
    }
}

static void check_wisdom(fftw_complex *data) {
    const unsigned remembered = FFTW_ESTIMATE | FFTW_WISDOM_ONLY;
    fftw_mpi_gather_wisdom(MPI_COMM_WORLD);
    fftw_mpi_broadcast_wisdom(MPI_COMM_WORLD);
    char *wisdom = fftw_export_wisdom_to_string();
    fftw_forget_wisdom();
    EXPECT(plan_with(data, remembered) == NULL);
    EXPECT(fftw_import_wisdom_from_string(wisdom));
    fftw_plan plan = plan_with(data, remembered);
    EXPECT(plan != NULL);
    fftw_destroy_plan(plan);
    free(wisdom);
}

int main(void) {
    int granted = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    EXPECT(strstr(fftw_version, "fftk") != NULL);
    EXPECT(fftw_init_threads());
    fftw_mpi_init();
    fftw_plan_with_nthreads(2);

    ptrdiff_t rows = 0, first_row = 0;
    const ptrdiff_t count = fftw_mpi_local_size_2d(SIDE, SIDE, MPI_COMM_WORLD, &rows, &first_row);
    fftw_complex *data = fftw_alloc_complex((size_t)count);
    fftw_plan plan = plan_with(data, FFTW_ESTIMATE);
    char *description = fftw_sprint_plan(plan);
    EXPECT(strstr(description, "-thr-") != NULL);
    free(description);
    check_values(plan, data, rows, first_row);
    fftw_destroy_plan(plan);
    check_wisdom(data);

    fftw_free(data);
    fftw_mpi_cleanup();
    fftw_cleanup_threads();
    return MPI_Finalize();
}
