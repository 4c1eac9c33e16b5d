/* The public functions that take no plan, in the precision of the file that includes this. */
#include <stdlib.h>

#include "base/checked.h"
#include "fftw/plan.h"
#include "fftw/wisdom.h"

/* No longer than FFTW's own, since a linked program has room for just so much. */
const char API(version)[] = "fftw-3.3.10-fftk";
const char API(cc)[] = "cc";
const char API(codelet_optim)[] = "";

/* FFTW's interface makes this a global. */
static atomic_int planner_threads = 1;

int API(init_threads)(void) {
    return 1;
}

void API(plan_with_nthreads)(int threads) {
    planner_threads = threads > 1 ? threads : 1;
}

int API(planner_nthreads)(void) {
    return planner_threads;
}

void API(cleanup)(void) {
    planner_threads = 1;
}

void API(cleanup_threads)(void) {
    planner_threads = 1;
}

/* Planning is always safe in threads, and takes no time worth a limit. */
void API(make_planner_thread_safe)(void) {
}

void API(set_timelimit)(double seconds) {
    (void)seconds;
}

/* The engine has its own threads. */
void API(threads_set_callback)(void (*loop)(void *(*work)(char *), char *jobs, size_t job_size,
                                            int count, void *data),
                               void *data) {
    (void)loop;
    (void)data;
}

void API(forget_wisdom)(void) {
}

void API(export_wisdom)(API(write_char_func) write_char, void *data) {
    for (const char *next = EMPTY_WISDOM; *next != '\0'; next++) {
        write_char(*next, data);
    }
}

void API(export_wisdom_to_file)(FILE *file) {
    (void)fputs(EMPTY_WISDOM, file); /* the caller has the file's error flag */
}

int API(export_wisdom_to_filename)(const char *path) {
    return wisdom_write_path(EMPTY_WISDOM, path);
}

char *API(export_wisdom_to_string)(void) {
    return strdup(EMPTY_WISDOM);
}

int API(import_wisdom)(API(read_char_func) read_char, void *data) {
    return wisdom_read(read_char, data);
}

int API(import_wisdom_from_file)(FILE *file) {
    return wisdom_read_file(file);
}

int API(import_wisdom_from_filename)(const char *path) {
    return wisdom_read_path(path);
}

int API(import_wisdom_from_string)(const char *text) {
    return wisdom_read_string(text);
}

int API(import_system_wisdom)(void) {
    return wisdom_read_path(SYSTEM_WISDOM);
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
