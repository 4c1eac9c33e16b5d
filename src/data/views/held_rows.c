/* A pipe cannot go back, so the row that it gave last is kept. */
#include <string.h>

#include "base/checked.h"
#include "data/views/splice.h"

typedef struct {
    size_t length; /* of a row */
    size_t number; /* of the one that is held, or SIZE_MAX */
    char elements[];
} held_row;

static bool fetch_rows(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    held_row *held = self->state;
    const dtype type = self->layout.type;
    const size_t size = dtype_size(type);
    const size_t length = size_max(held->length, 1);
    *got = 0;
    for (size_t wanted = 0, step = 0; step == wanted && *got < count; *got += step) {
        char *to = (char *)elements + *got * size;
        const size_t row = (first + *got) / length;
        const size_t within = (first + *got) % length;
        wanted = (count - *got - 1) / length * length;
        if (row != held->number && within == 0 && wanted > 0) {
            if (!stream_fetch(self->inner, type, to, first + *got, wanted, &step)) {
                return false;
            }
            continue;
        }
        step = length;
        if (row != held->number &&
            !stream_fetch(self->inner, type, held->elements, row * step, step, &step)) {
            return false;
        }
        held->number = step == length ? row : SIZE_MAX;
        wanted = size_min(count - *got, length - within);
        step = step == length ? wanted : 0;
        memcpy(to, held->elements + within * size, step * size);
    }
    return true;
}

static size_t rows_ready(const stream *self) {
    const held_row *held = self->state;
    const size_t end = size_add(self->inner->position, stream_ready(self->inner));
    return end == SIZE_MAX ? end
                           : end - size_min(end, size_add(end % held->length, self->position));
}

bool stream_hold_rows(stream *self, size_t row_elements) {
    static const stream_methods methods = {.fetch = fetch_rows, .ready = rows_ready};
    held_row *held =
        stream_wrap(self, &methods, sizeof *held + row_elements * dtype_size(self->layout.type));
    if (held != NULL) {
        held->length = row_elements;
        held->number = SIZE_MAX;
    }
    return held != NULL;
}
