/* FFTW itself, where the process has it. It owns the plans that FFTW's MPI library makes, and so
 * must hear of threads and wisdom too. */
#ifndef FFTW_ORIGINAL_H
#define FFTW_ORIGINAL_H

#include <stdatomic.h>
#include <stdbool.h>

#include "base/private.h"

/* What the last search for one function found. */
typedef struct {
    _Atomic(void *) function;
    atomic_ullong loads; /* how many libraries the process had loaded by then */
} original_search;

/* NULL if no other library has it. A library that has it is never unloaded. */
void *original_find(original_search *last, const char *name) PRIVATE(original_find);

/* Loads one of FFTW's libraries, if it is installed. */
void original_load(const char *library) PRIVATE(original_load);

/* FFTW's planner serves one thread at a time, and the wisdom that we keep does too. FFTW calls some
 * of its public functions, which are ours, so a thread may take the lock again. */
void original_lock(void) PRIVATE(original_lock);
void original_unlock(void) PRIVATE(original_unlock);

/* FFTW's function of that name, in the precision of the file, or NULL. */
#define ORIGINAL(name)                                                                             \
    __extension__({                                                                                \
        static original_search last;                                                               \
        (__typeof__(&API(name)))original_find(&last, PRIVATE_EXPAND(API(name)));                   \
    })

#endif
