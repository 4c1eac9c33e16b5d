#include "fftw/original.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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

typedef struct {
    size_t skipped;
    char *path;
} library_pick;

static int copy_path(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_pick *pick = context;
    if (pick->skipped-- > 0) {
        return 0;
    }
    pick->path = strdup(library->dlpi_name);
    return 1;
}

/* The function, if the library or one that it needs has it, and that is no stand-in. */
static void *find_through(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library == NULL) {
        return NULL;
    }
    void *function = dlsym(library, name);
    Dl_info owner, self;
    const bool is_kept = function != NULL && dladdr(function, &owner) && dladdr(&lock, &self) &&
                         owner.dli_fbase != self.dli_fbase &&
                         dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) != NULL;
    (void)dlclose(library); /* it only lowers a count */
    return is_kept ? function : NULL;
}

/* RTLD_NEXT would miss what a plugin has brought with RTLD_LOCAL. The list is walked anew for each
 * library, since dlopen during a walk could deadlock with another thread's. */
static void *search(const char *name) {
    void *function = NULL;
    for (size_t index = 1; function == NULL; index++) {
        library_pick pick = {index, NULL};
        if (dl_iterate_phdr(copy_path, &pick) == 0) {
            break;
        }
        function = pick.path != NULL ? find_through(pick.path, name) : NULL;
        free(pick.path);
    }
    (void)dlerror(); /* the misses are not the program's */
    return function;
}

void *original_find(original_search *last, const char *name) {
    if (last->function == NULL) {
        unsigned long long loads = 0;
        (void)dl_iterate_phdr(count_loads, &loads);
        if (loads != last->loads) {
            void *found = search(name);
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
