/* Sources that compute or hold their elements, where the others read them from a file. */
#ifndef IO_STAGE_H
#define IO_STAGE_H

#include "io/source.h"

typedef struct {
    /* As a reader's: see io/reader.h. */
    bool (*fetch)(void *self, void *elements, size_t first, size_t count, size_t *got);
    /* Of a stream, the elements from the start that need no waiting; SIZE_MAX for all. Or NULL. */
    size_t (*arrived)(const void *self);
    /* Or NULL. It is called once nothing will fetch again, which spooling brings forward. */
    void (*release)(void *self);
} stage_methods;

/* Replaces *input by a source that `self` serves, and releases `self` if that fails. The new source
 * wraps the old one, unless that is NULL: closing either closes both. */
bool source_wrap(source **input, const source_info *info, bool is_seekable,
                 const stage_methods *methods, void *self, const resources *limits);

/* The `self` of a source that has these methods, and that nothing has read or rearranged. Otherwise
 * NULL. */
void *source_fresh_stage(const source *input, const stage_methods *methods);

#endif
