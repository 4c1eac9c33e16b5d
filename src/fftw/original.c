#include "fftw/original.h"

#include <dlfcn.h>
#include <pthread.h>

#include "base/loaded.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned lock_depth;

/* The calls fail only for a lock that is not valid. */
void original_lock(void) {
    if (lock_depth++ == 0) {
        (void)pthread_mutex_lock(&lock);
    }
}

void original_unlock(void) {
    if (--lock_depth == 0) {
        (void)pthread_mutex_unlock(&lock);
    }
}

/* A program that links the archive may be static, and then cannot load a library. */
#if defined(PIC) && defined(__ELF__)
#include <link.h>

static int count_loads(struct dl_phdr_info *library, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = library->dlpi_adds;
    return 1;
}

void *original_find(original_search *last, const char *name) {
    if (last->function == NULL) {
        unsigned long long loads = 0;
        (void)dl_iterate_phdr(count_loads, &loads);
        if (loads != last->loads) {
            void *found = loaded_function(name);
            if (found != NULL) {
                last->function = found;
            }
            last->loads = loads;
        }
    }
    return last->function;
}

void original_load(const char *library) {
    if (dlopen(library, RTLD_LAZY | RTLD_LOCAL) == NULL) {
        (void)dlerror();
    }
}

#else

void *original_find(original_search *last, const char *name) {
    if (last->function == NULL) {
        last->function = dlsym(RTLD_NEXT, name);
    }
    return last->function;
}

void original_load(const char *library) {
    (void)library;
}

#endif
