#include "race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "unit/engine/reference.h"

enum { LEAST_ROUNDS = 9 };
/* In epsilons, for fftk, both FFTWs and MKL, whose own error is near 1000 at 68545 in double. */
static const double MOST_DISAGREEMENT[RUNNERS] = {12, 12, 12, 10000};
/* Many short rounds find the moments when nothing else disturbs the processor. Two threads need
 * long ones, since an idle core is slow to come up to speed. */
static const double ROUND_SECONDS = 0.001, THREAD_ROUND_SECONDS = 0.08, RACE_SECONDS = 0.5;

typedef struct {
    fftk_spec spec;
    size_t real_bytes;
    double *signal;
    void *in, *out;
} track;

typedef struct {
    const track *on;
    fftk_plan *plan;
    void *work;
} own_plan;

static void require(bool holds, const char *otherwise) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

static double now(void) {
    struct timespec time;
    require(clock_gettime(CLOCK_MONOTONIC, &time) == 0, "there is no clock");
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void *aligned(size_t bytes) {
    void *block = memory_allocate(bytes);
    require(block != NULL, "out of memory");
    return memset(block, 0, bytes);
}

static track lay_track(const bench_case *which) {
    track laid = {.spec = case_spec(which, 1),
                  .real_bytes = which->precision == FFTK_SINGLE ? sizeof(float) : sizeof(double)};
    const size_t reals = input_reals(&laid.spec);
    laid.signal = must_allocate(reals, sizeof(double));
    uint64_t seed = 1;
    for (size_t i = 0; i < reals; i++) {
        const double value = random_value(&seed);
        laid.signal[i] = which->precision == FFTK_SINGLE ? (float)value : value;
    }
    laid.in = aligned(reals * laid.real_bytes);
    laid.out = aligned(output_reals(&laid.spec) * laid.real_bytes);
    return laid;
}

static void fill_input(const track *on) {
    const size_t reals = input_reals(&on->spec);
    if (on->spec.precision == FFTK_DOUBLE) {
        memcpy(on->in, on->signal, reals * sizeof(double));
        return;
    }
    for (size_t i = 0; i < reals; i++) {
        ((float *)on->in)[i] = (float)on->signal[i];
    }
}

static void clear_track(track *on) {
    free(on->signal);
    free(on->in);
    free(on->out);
}

static void execute_own(void *context) {
    const own_plan *own = context;
    require(fftk_execute(own->plan, own->on->in, own->on->out, own->work) == FFTK_OK,
            "fftk failed");
}

static void destroy_own(void *context) {
    own_plan *own = context;
    fftk_plan_destroy(own->plan);
    free(own->work);
    free(own);
}

static peer_plan prepare_own(const track *on, unsigned threads, double *seconds) {
    own_plan *own = must_allocate(1, sizeof *own);
    fftk_spec spec = on->spec;
    spec.threads = threads;
    const double start = now(); /* once, since an equal plan would share this one's tables */
    require(fftk_plan_create(&spec, &own->plan) == FFTK_OK, "fftk has no plan");
    *seconds = now() - start;
    own->on = on;
    own->work = aligned(fftk_work_size(own->plan));
    return (peer_plan){own, execute_own, destroy_own};
}

static double time_runs(const peer_plan *runner, size_t runs) {
    const double start = now();
    for (size_t run = 0; run < runs; run++) {
        runner->execute(runner->plan);
    }
    return (now() - start) / (double)runs;
}

double race_alone(const peer_plan *runner) {
    double best = INFINITY;
    for (const double end = now() + RACE_SECONDS / 5; now() < end;) {
        best = fmin(best, time_runs(runner, 4));
    }
    return best;
}

/* Destroys the plans. */
static void run_rounds(const track *on, const peer_plan *runners, size_t count,
                       double round_seconds, double *seconds) {
    const double end = now() + RACE_SECONDS;
    for (int round = 0; round < LEAST_ROUNDS || now() < end; round++) {
        for (size_t i = 0; i < count; i++) {
            if (runners[i].plan == NULL) {
                continue;
            }
            fill_input(on);
            const double best = round > 0 ? seconds[i] : time_runs(&runners[i], 1);
            seconds[i] = fmin(best, time_runs(&runners[i], 1 + (size_t)(round_seconds / best)));
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (runners[i].plan != NULL) {
            runners[i].destroy(runners[i].plan);
        }
    }
}

static long double *widened_output(const track *on) {
    const size_t reals = output_reals(&on->spec);
    long double *values = must_allocate(reals, sizeof *values);
    for (size_t i = 0; i < reals; i++) {
        values[i] = on->spec.precision == FFTK_SINGLE ? ((const float *)on->out)[i]
                                                      : ((const double *)on->out)[i];
    }
    return values;
}

race_result race_peers(const bench_case *which, const peer peers[PEERS], bool with_errors) {
    race_result result = {0};
    track on = lay_track(which);
    peer_plan runners[RUNNERS] = {prepare_own(&on, 1, &result.planning_seconds)};
    for (size_t i = 0; i < PEERS; i++) {
        runners[1 + i] = peer_prepare(&peers[i], which, on.in, on.out);
    }
    long double *expected = with_errors ? reference_transform(&on.spec, on.signal) : NULL;
    for (size_t i = 0; i < RUNNERS; i++) {
        if (runners[i].plan != NULL) {
            fill_input(&on);
            memset(on.out, 0, output_reals(&on.spec) * on.real_bytes);
            runners[i].execute(runners[i].plan);
            expected = expected != NULL ? expected : widened_output(&on);
            const double error =
                error_in_epsilons(on.out, which->precision, expected, output_reals(&on.spec));
            if (i == PEERS && !(error < MOST_DISAGREEMENT[i])) {
                (void)fprintf(stderr, "%s is left out: it is off by %.2g epsilons\n",
                              peers[i - 1].name, error);
                runners[i].destroy(runners[i].plan);
                runners[i].plan = NULL;
                continue;
            }
            require(error < MOST_DISAGREEMENT[i], "the results disagree");
            result.error[i] = with_errors ? error : 0;
        }
    }
    free(expected);
    run_rounds(&on, runners, RUNNERS, ROUND_SECONDS, result.seconds);
    clear_track(&on);
    return result;
}

double race_threads(const bench_case *which) {
    track on = lay_track(which);
    double seconds[2] = {0};
    const peer_plan runners[2] = {prepare_own(&on, 1, seconds), prepare_own(&on, 2, seconds)};
    const size_t bytes = output_reals(&on.spec) * on.real_bytes;
    fill_input(&on);
    runners[0].execute(runners[0].plan);
    void *alone = memcpy(must_allocate(bytes, 1), on.out, bytes);
    memset(on.out, 0, bytes);
    runners[1].execute(runners[1].plan);
    require(memcmp(alone, on.out, bytes) == 0, "two threads give other bits than one");
    free(alone);
    run_rounds(&on, runners, 2, THREAD_ROUND_SECONDS, seconds);
    clear_track(&on);
    return seconds[0] / seconds[1];
}
