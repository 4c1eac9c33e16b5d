#include "picture/cairo_library.h"

#include <sys/mman.h>

#include "base/checked.h"
#include "base/loader.h"

#ifdef __APPLE__
#define LIBRARY_NAME "libcairo.2.dylib"
#else
#define LIBRARY_NAME "libcairo.so.2"
#endif

#ifdef CAIRO_LIBDIR
#define LIBRARY_PATH CAIRO_LIBDIR "/" LIBRARY_NAME
#else
#define LIBRARY_PATH LIBRARY_NAME
#endif

/* More than cairo and its libraries map, and than they allocate besides pixels. */
enum { LIBRARY_BYTES = 32 << 20, WORKING_BYTES = 4 << 20 };

#define CAIRO_SYMBOL(name) {"cairo_" #name, offsetof(cairo_library, name)},
static const loaded_symbol symbols[] = {CAIRO_FUNCTIONS(CAIRO_SYMBOL){NULL, 0}};

bool cairo_library_has_room(size_t bytes, report *problems) {
    const size_t wanted = size_add(bytes, WORKING_BYTES);
    void *room = mmap(NULL, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return (room != MAP_FAILED && munmap(room, wanted) == 0) || report_no_memory(problems);
}

bool cairo_library_load(cairo_library *cairo, report *problems) {
    const char *cause = loader_open(LIBRARY_PATH, symbols, cairo);
    if (cause != NULL) {
        return cairo_library_has_room(LIBRARY_BYTES, problems) &&
               report_fail(problems, "pictures need the cairo library, 1.16 or later: %s", cause);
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
