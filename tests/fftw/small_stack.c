/* Plans, runs and wisdom on threads whose stacks range from the least up to ample. */
#include <fftw3.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { AMPLE_BYTES = 80 << 10, STEP_BYTES = 4 << 10 };

/* Between them they have the largest kernels, and the deepest plans. */
static const int shapes[][2] = {{1, 8},   {1, 256},   {1, 271},  {40, 27},  {1, 6416},
                                {1, 800}, {1, 10007}, {211, 64}, {2018, 3}, {1, 47053}};

/* An impulse at 0 has 1 in every bin. Bins are `step` reals apart. */
static bool spreads_an_impulse(fftw_plan plan, double *in, const double *out, size_t points,
                               size_t bins, size_t step) {
    if (plan == NULL) {
        return false;
    }
    memset(in, 0, 2 * points * sizeof *in);
    in[0] = 1;
    fftw_execute(plan);
    free(fftw_sprint_plan(plan));
    fftw_destroy_plan(plan);
    bool is_right = true;
    for (size_t i = 0; i < bins; i++) {
        is_right &= fabs(out[i * step] - 1) < 1e-9;
    }
    return is_right;
}

static bool transforms(const int n[2]) {
    const size_t points = (size_t)n[0] * (size_t)n[1], half = (size_t)n[0] * ((size_t)n[1] / 2 + 1);
    fftw_complex *in = fftw_alloc_complex(points), *out = fftw_alloc_complex(points);
    const fftw_r2r_kind kinds[] = {FFTW_DHT, FFTW_REDFT01};
    const bool is_right =
        in != NULL && out != NULL &&
        spreads_an_impulse(fftw_plan_dft(2, n, in, out, FFTW_FORWARD, 0), *in, *out, points, points,
                           2) &&
        spreads_an_impulse(fftw_plan_dft_r2c(2, n, *in, out, 0), *in, *out, points, half, 2) &&
        spreads_an_impulse(fftw_plan_dft_c2r(2, n, in, *out, 0), *in, *out, points, points, 1) &&
        spreads_an_impulse(fftw_plan_r2r(2, n, *in, *in, kinds, 0), *in, *in, points, points, 1);
    fftw_free(in);
    fftw_free(out);
    return is_right;
}

static void *use_it_all(void *verdict) {
    bool is_right = fftw_init_threads();
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        fftw_plan_with_nthreads(1 + (int)i % 2);
        is_right &= transforms(shapes[i]);
    }
    char *wisdom = fftw_export_wisdom_to_string();
    *(bool *)verdict = is_right && fftw_import_wisdom_from_string(wisdom);
    free(wisdom);
    fftw_cleanup_threads();
    return NULL;
}

/* The sizes rise, since a new thread may be given a larger stack that an earlier one has left. */
int main(void) {
    const size_t least = (size_t)PTHREAD_STACK_MIN;
    for (size_t bytes = least; bytes == least || bytes <= AMPLE_BYTES; bytes += STEP_BYTES) {
        pthread_attr_t attributes;
        pthread_t thread;
        bool is_right = false;
        if (pthread_attr_init(&attributes) != 0 ||
            pthread_attr_setstacksize(&attributes, bytes) != 0 ||
            pthread_create(&thread, &attributes, use_it_all, &is_right) != 0 ||
            pthread_join(thread, NULL) != 0 || pthread_attr_destroy(&attributes) != 0 ||
            !is_right) {
            (void)fprintf(stderr, "small_stack.c: failed with %zu bytes\n", bytes);
            return 1;
        }
    }
    return 0;
}
