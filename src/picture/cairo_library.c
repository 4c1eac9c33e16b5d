#include "picture/cairo_library.h"

#include <dlfcn.h>
#include <string.h>

#ifdef __APPLE__
static const char library_name[] = "libcairo.2.dylib";
#else
static const char library_name[] = "libcairo.so.2";
#endif

#define CAIRO_SYMBOL(name) {"cairo_" #name, offsetof(cairo_library, name)},
static const struct {
    const char *name;
    size_t offset;
} symbols[] = {CAIRO_FUNCTIONS(CAIRO_SYMBOL)};

bool cairo_library_load(cairo_library *cairo, report *problems) {
    void *handle = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (handle == NULL) {
        return report_fail(problems, "pictures need the cairo library: %s", dlerror());
    }
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        const void *function = dlsym(handle, symbols[i].name);
        if (function == NULL) {
            return report_fail(problems, "pictures need cairo 1.16 or later: %s", dlerror());
        }
        memcpy((char *)cairo + symbols[i].offset, &function, sizeof function);
    }
    return true;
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
