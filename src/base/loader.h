/* Libraries that are loaded when a job needs them. Each brings others with it, and linking them
 * would slow the start of every command. */
#ifndef BASE_LOADER_H
#define BASE_LOADER_H

#include <stddef.h>

/* A function, and the place of its pointer in a struct of them. A list ends with no name. */
typedef struct {
    const char *name;
    size_t offset;
} loaded_symbol;

/* For a library's list of functions: a field of the struct, and its entry among the symbols. A name
 * may be a macro of the library's header. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator */
#define LOADED_POINTER(name) __typeof__(name) *name;
#define LOADED_NAME(name) #name
#define LOADED_SYMBOL(type, name) {LOADED_NAME(name), offsetof(type, name)},

/* Fills in the struct `functions` and gives NULL, or else gives the cause. The library stays
 * loaded. It is looked for at `path`, and then by its name alone. */
const char *loader_open(const char *path, const loaded_symbol *symbols, void *functions);

#endif
