/* What a call through FFTW's interface costs beside fftk_execute, on the same arrays. */
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#include "fft/fftk.h"
#include "fftw/fftw3.h"

enum {
    LONGEST = 1 << 16,
    ROUNDS = 15,
    POINTS_A_ROUND = 1 << 16,
    PLANS = 7,
    COUNT = PLANS * ROUNDS
};

typedef struct {
    fftk_plan *native;
    fftw_plan in_double;
    fftwf_plan in_single;
    void *in, *out, *work;
} rivals;

static double seconds(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* every POSIX system has this clock */
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double time_round(const rivals *all, bool is_native, int calls) {
    const double start = seconds();
    for (int call = 0; call < calls; call++) {
        if (is_native) {
            (void)fftk_execute(all->native, all->in, all->out, all->work);
        } else if (all->in_single != NULL) {
            fftwf_execute(all->in_single);
        } else {
            fftw_execute(all->in_double);
        }
    }
    return seconds() - start;
}

/* Gives the ratio of the times in each round. False if there is no memory. */
static bool race(int n, fftk_kind kind, fftk_precision precision, rivals all, double *ratios) {
    const fftk_spec spec = {kind, precision, .rank = 1, .shape = &(size_t){(size_t)n}};
    if (precision == FFTK_SINGLE) {
        all.in_single = kind == FFTK_R2C ? fftwf_plan_dft_r2c_1d(n, all.in, all.out, 0)
                                         : fftwf_plan_dft_1d(n, all.in, all.out, FFTW_FORWARD, 0);
    } else {
        all.in_double = kind == FFTK_R2C ? fftw_plan_dft_r2c_1d(n, all.in, all.out, 0)
                                         : fftw_plan_dft_1d(n, all.in, all.out, FFTW_FORWARD, 0);
    }
    const bool is_ready = (all.in_single != NULL || all.in_double != NULL) &&
                          fftk_plan_create(&spec, &all.native) == FFTK_OK &&
                          (all.work = fftw_malloc(fftk_work_size(all.native))) != NULL;
    for (int round = 0; is_ready && round < ROUNDS; round++) {
        double times[2];
        for (int turn = round; turn < round + 2; turn++) {
            times[turn % 2] = time_round(&all, turn % 2, POINTS_A_ROUND / n);
        }
        ratios[round] = times[0] / times[1];
    }
    fftw_free(all.work);
    fftk_plan_destroy(all.native);
    fftw_destroy_plan(all.in_double);
    fftwf_destroy_plan(all.in_single);
    return is_ready;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Where a plan's tables happen to lie changes its time a little, so several plans take part. */
int main(void) {
    static const int lengths[] = {256, 400, 512, 1000, 1024, 2048, 4096, LONGEST};
    static _Alignas(64) fftw_complex in[LONGEST], out[LONGEST];
    printf(
        "\n| Time over fftk_execute's | Complex, single | Complex, double | Real, single | Real, "
        "double |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        printf("| %d |", lengths[i]);
        for (int column = 0; column < 4; column++) {
            double ratios[COUNT];
            for (size_t plan = 0; plan < PLANS; plan++) {
                if (!race(lengths[i], column < 2 ? FFTK_C2C : FFTK_R2C,
                          (fftk_precision)(column % 2), (rivals){.in = in, .out = out},
                          ratios + plan * ROUNDS)) {
                    return EXIT_FAILURE;
                }
            }
            qsort(ratios, COUNT, sizeof *ratios, rising);
            printf(" %.3f |", ratios[COUNT / 2]);
        }
        printf("\n");
    }
    return EXIT_SUCCESS;
}
