#include "base/loaded.h"

#include <stddef.h>

/* A program that links the archive may be static, and then cannot load a library. */
#if defined(PIC) && defined(__ELF__)
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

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

/* The function, if the library or one that it needs has it, and that is not this one. */
static void *find_through(const char *path, const char *name) {
    static const char within_self = 0;
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (library == NULL) {
        return NULL;
    }
    void *function = dlsym(library, name);
    Dl_info owner, self;
    const bool is_kept = function != NULL && dladdr(function, &owner) &&
                         dladdr(&within_self, &self) && owner.dli_fbase != self.dli_fbase &&
                         dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) != NULL;
    (void)dlclose(library); /* it only lowers a count */
    return is_kept ? function : NULL;
}

/* RTLD_NEXT would miss what a plugin has brought with RTLD_LOCAL. The list is walked anew for each
 * library, since dlopen during a walk could deadlock with another thread's. */
void *loaded_function(const char *name) {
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

#else

void *loaded_function(const char *name) {
    (void)name;
    return NULL;
}

#endif
