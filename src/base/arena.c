#include "base/arena.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

typedef struct arena_block {
    struct arena_block *before;
    void (*release)(void *thing);
    void *thing;
    max_align_t bytes[];
} arena_block;

static arena_block *add_block(const resources *limits, size_t bytes) {
    const size_t size = size_add(sizeof(arena_block), bytes);
    arena_block *block = size <= PTRDIFF_MAX ? calloc(1, size) : NULL;
    if (block == NULL) {
        (void)report_no_memory(limits->report);
        return NULL;
    }
    block->before = atomic_exchange(&limits->arena->last, block);
    return block;
}

void *arena_allocate(const resources *limits, size_t count, size_t size) {
    arena_block *block = add_block(limits, size_mul(count, size));
    return block == NULL ? NULL : block->bytes;
}

void *arena_copy(const resources *limits, const void *bytes, size_t count) {
    void *copy = arena_allocate(limits, count, 1);
    return copy == NULL ? NULL : memcpy(copy, bytes, count);
}

char *arena_text(const resources *limits, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t size = length < 0 ? SIZE_MAX : (size_t)length + 1;
    char *text = arena_allocate(limits, size, 1);
    if (text != NULL) {
        va_start(arguments, format);
        (void)vsnprintf(text, size, format, arguments); /* it was measured */
        va_end(arguments);
    }
    return text;
}

bool arena_defer(const resources *limits, void (*release)(void *thing), void *thing) {
    arena_block *block = add_block(limits, 0);
    if (block == NULL) {
        release(thing);
        return false;
    }
    block->release = release;
    block->thing = thing;
    return true;
}

/* A clean-up may still read what was added after it, so the memory goes last. */
void arena_release(arena *all) {
    arena_block *last = atomic_exchange(&all->last, NULL);
    for (const arena_block *block = last; block != NULL; block = block->before) {
        if (block->release != NULL) {
            block->release(block->thing);
        }
    }
    while (last != NULL) {
        arena_block *before = last->before;
        free(last);
        last = before;
    }
}
