#include "base/loader.h"

#include <dlfcn.h>
#include <string.h>

/* Homebrew and Nix keep libraries off the loader's path. That path still serves a program that has
 * been moved to another machine. */
static void *open_library(const char *path) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const char *slash = strrchr(path, '/');
    return handle != NULL || slash == NULL ? handle : dlopen(slash + 1, RTLD_LAZY | RTLD_LOCAL);
}

const char *loader_open(const char *path, const loaded_symbol *symbols, void *functions) {
    void *handle = open_library(path);
    if (handle == NULL) {
        return dlerror();
    }
    for (; symbols->name != NULL; symbols++) {
        const void *function = dlsym(handle, symbols->name);
        if (function == NULL) {
            return dlerror();
        }
        memcpy((char *)functions + symbols->offset, (const void *)&function, sizeof function);
    }
    return NULL;
}
