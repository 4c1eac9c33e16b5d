#include "picture/cairo_library.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>

#include "base/checked.h"

#ifdef __APPLE__
#define LIBRARY_NAME "libcairo.2.dylib"
#else
#define LIBRARY_NAME "libcairo.so.2"
#endif

/* More than cairo and its libraries map, and than they allocate besides pixels. */
enum { LIBRARY_BYTES = 32 << 20, WORKING_BYTES = 4 << 20 };

#define CAIRO_SYMBOL(name) {"cairo_" #name, offsetof(cairo_library, name)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {CAIRO_FUNCTIONS(CAIRO_SYMBOL)};

bool cairo_library_has_room(size_t bytes, report *problems) {
    const size_t wanted = size_add(bytes, WORKING_BYTES);
    void *room = mmap(NULL, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return (room != MAP_FAILED && munmap(room, wanted) == 0) || report_no_memory(problems);
}

/* Homebrew and Nix keep cairo off the loader's path. That path still serves a program that has
 * been moved to another machine. */
static void *open_library(void) {
    void *handle = NULL;
#ifdef CAIRO_LIBDIR
    handle = dlopen(CAIRO_LIBDIR "/" LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL);
#endif
    return handle != NULL ? handle : dlopen(LIBRARY_NAME, RTLD_LAZY | RTLD_LOCAL);
}

bool cairo_library_load(cairo_library *cairo, report *problems) {
    void *handle = open_library();
    if (handle == NULL) {
        return cairo_library_has_room(LIBRARY_BYTES, problems) &&
               report_fail(problems, "pictures need the cairo library: %s", dlerror());
    }
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        const void *function = dlsym(handle, symbols[i].name);
        if (function == NULL) {
            return report_fail(problems, "pictures need cairo 1.16 or later: %s", dlerror());
        }
        memcpy((char *)cairo + symbols[i].offset, &function, sizeof function);
    }
    return cairo_library_has_room(0, problems);
}

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier): as Clang names it */
#endif

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
/* fontconfig holds its patterns by offsets, which LeakSanitizer cannot follow. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif
