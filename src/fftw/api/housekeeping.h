/* The public functions for threads and memory, in the precision of the file that includes this. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/team.h"
#include "fft/cache.h"
#include "fftw/original.h"
#include "fftw/plan.h"

/* No longer than FFTW's own, since a linked program has room for just so much. */
const char API(version)[] = "fftw-3.3.10-fftk";
const char API(cc)[] = "cc";
const char API(codelet_optim)[] = "";

/* Tells FFTW too, if the process has it. The arguments are the function's name and its own. */
#define PASS_ON(name, ...)                                                                         \
    do {                                                                                           \
        __typeof__(&API(name)) function = ORIGINAL(name);                                          \
        if (function != NULL) {                                                                    \
            original_lock();                                                                       \
            (void)function(__VA_ARGS__);                                                           \
            original_unlock();                                                                     \
        }                                                                                          \
    } while (0)

/* FFTW's interface makes these globals. */
static atomic_int planner_threads = 1;
static atomic_bool threads_are_asked;

/* A program that is linked to the stand-in and to FFTW's MPI library lacks FFTW's threads. */
static void start_threads_of_fftw(void) {
    if (ORIGINAL(init_threads) == NULL && ORIGINAL(execute) != NULL) {
        original_load(LIBRARY "_threads.so.3");
    }
    PASS_ON(init_threads);
}

/* As in FFTW, the threads outlast the plans, since some programs plan anew for each transform. */
int API(init_threads)(void) {
    if (!atomic_exchange(&threads_are_asked, true)) {
        team_hold();
    }
    start_threads_of_fftw();
    return 1;
}

/* Unless its threads have been started, FFTW would forget its wisdom here. */
void API(plan_with_nthreads)(int threads) {
    (void)API(init_threads)();
    PASS_ON(plan_with_nthreads, threads);
    planner_threads = threads > 1 ? threads : 1;
}

int API(planner_nthreads)(void) {
    return planner_threads;
}

void API(cleanup)(void) {
    API(forget_wisdom)();
    PASS_ON(cleanup);
    cache_clear();
    planner_threads = 1;
}

void API(cleanup_threads)(void) {
    API(cleanup)();
    PASS_ON(cleanup_threads);
    if (atomic_exchange(&threads_are_asked, false)) {
        team_let_go();
    }
}

/* These three matter only to FFTW. Our planning is safe in threads and takes no time worth a limit,
 * and the engine has its own threads. */
void API(make_planner_thread_safe)(void) {
    PASS_ON(make_planner_thread_safe);
}

void API(set_timelimit)(double seconds) {
    PASS_ON(set_timelimit, seconds);
}

void API(threads_set_callback)(void (*loop)(void *(*work)(char *), char *jobs, size_t job_size,
                                            int count, void *data),
                               void *data) {
    PASS_ON(threads_set_callback, loop, data);
}

/* A program may hold thousands of arrays, so only those that waste little get whole huge pages. */
void *API(malloc)(size_t bytes) {
    if (bytes >= (size_t)16 << 20) {
        return memory_allocate(bytes);
    }
    void *block = NULL;
    return posix_memalign(&block, CACHE_LINE, size_max(bytes, 1)) == 0 ? block : NULL;
}

real *API(alloc_real)(size_t count) {
    return API(malloc)(size_mul(count, sizeof(real)));
}

API(complex) * API(alloc_complex)(size_t count) {
    return API(malloc)(size_mul(count, sizeof(API(complex))));
}

void API(free)(void *block) {
    free(block);
}

/* Any plan runs on any alignment, but programs expect FFTW's answer. */
int API(alignment_of)(real *array) { /* NOLINT(readability-non-const-parameter) */
    return (int)((uintptr_t)array % 16);
}
