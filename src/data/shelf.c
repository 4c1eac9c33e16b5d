#include "data/shelf.h"

#include <stdlib.h>

#include "base/arena.h"

typedef struct {
    const spool *shelf;
    size_t offset;
} shelved;

static bool fetch_shelved(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const shelved *place = self->state;
    const size_t size = dtype_size(self->layout.type);
    *got = count;
    return spool_read_at(place->shelf, elements, place->offset + first * size, count * size);
}

static void close_shelf(void *shelf) {
    spool_close(shelf);
}

static bool append_all(stream *self, spool *shelf) {
    const size_t size = dtype_size(self->layout.type);
    char *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t got = CHUNK_BYTES / size; well && got == CHUNK_BYTES / size;) {
        well = stream_read(self, self->layout.type, chunk, got, &got) &&
               (got == 0 || spool_append(shelf, chunk, got * size));
    }
    free(chunk);
    return well;
}

bool stream_shelve(stream *self, spool **shelf) {
    static const stream_methods methods = {.fetch = fetch_shelved};
    if (*shelf == NULL &&
        !(spool_open(0, self->limits, shelf) && arena_defer(self->limits, close_shelf, *shelf))) {
        return false;
    }
    const shelved place = {*shelf, spool_size(*shelf)};
    if (!append_all(self, *shelf) || !stream_finish(self)) {
        return false;
    }
    stream_close(self);
    self->access = ACCESS_ANYWHERE;
    shelved *state = stream_wrap(self, &methods, sizeof *state);
    if (state != NULL) {
        *state = place;
    }
    return state != NULL;
}
