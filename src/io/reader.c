#include "io/reader.h"

#include <stdlib.h>

#include "base/checked.h"
#include "tensor/convert.h"

void *reader_chunk(const resources *limits, size_t bytes) {
    void *chunk = malloc(size_max(bytes, 1));
    if (chunk == NULL) {
        (void)report_no_memory(limits->report);
    }
    return chunk;
}

void *reader_push(reader **chain, input_file *input, size_t size) {
    reader *added = calloc(1, size);
    if (added == NULL) {
        (void)report_no_memory(input->file.report);
        return NULL;
    }
    added->input = input;
    added->inner = *chain;
    if (*chain != NULL) {
        added->layout = (*chain)->layout;
        added->is_seekable = (*chain)->is_seekable;
    }
    *chain = added;
    return added;
}

void reader_close(reader *chain) {
    while (chain != NULL) {
        reader *inner = chain->inner;
        if (chain->release != NULL) {
            chain->release(chain);
        }
        free(chain);
        chain = inner;
    }
}

static bool read_converted(reader *from, dtype type, char *elements, size_t first, size_t count,
                           size_t *got) {
    char *chunk = reader_chunk(from->input->limits, CHUNK_BYTES);
    const size_t most = CHUNK_BYTES / dtype_size(from->layout.type);
    bool well = chunk != NULL;
    for (size_t fetched = most; well && fetched == most && *got < count; *got += fetched) {
        well = from->fetch(from, chunk, first + *got, size_min(count - *got, most), &fetched);
        if (well) {
            convert(type, elements + *got * dtype_size(type), from->layout.type, chunk, fetched,
                    NULL);
        }
    }
    free(chunk);
    return well;
}

bool reader_read(reader *from, dtype type, void *elements, size_t first, size_t count,
                 size_t *got) {
    const size_t total = layout_elements(&from->layout);
    *got = 0;
    if (first >= total || count == 0) {
        return true;
    }
    count = size_min(count, total - first);
    return dtype_equal(type, from->layout.type)
               ? from->fetch(from, elements, first, count, got)
               : read_converted(from, type, elements, first, count, got);
}

bool reader_read_all(reader *from, dtype type, void *elements, size_t first, size_t count) {
    size_t got = 0;
    return reader_read(from, type, elements, first, count, &got) &&
           (got == count || input_fail(from->input, "the data ends early"));
}

typedef struct {
    reader base;
    spool *store;
} spool_reader;

static bool fetch_spooled(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    const size_t size = dtype_size(self->layout.type);
    *got = count;
    return spool_read_at(((spool_reader *)self)->store, elements, first * size, count * size);
}

static void release_spool(reader *self) {
    spool_close(((spool_reader *)self)->store);
}

bool reader_push_spool(reader **chain, input_file *input, spool *store, const layout *tensor) {
    const layout described = *tensor; /* it may be part of the chain */
    reader_close(*chain);
    *chain = NULL;
    spool_reader *self = reader_push(chain, input, sizeof *self);
    if (self == NULL) {
        spool_close(store);
        return false;
    }
    self->base.fetch = fetch_spooled;
    self->base.release = release_spool;
    self->base.layout = described;
    self->base.is_seekable = true;
    self->store = store;
    return true;
}

void settle_length(layout *tensor, size_t elements) {
    if (!layout_is_known(tensor)) {
        tensor->shape[layout_stored_axis(tensor, 0)] =
            elements / size_max(layout_slice_elements(tensor), 1);
    }
}

/* Appends up to `count` elements. */
static bool put_aside(reader *from, spool *store, size_t count) {
    char *chunk = reader_chunk(from->input->limits, CHUNK_BYTES);
    const size_t size = dtype_size(from->layout.type);
    bool well = chunk != NULL;
    for (size_t done = 0, wanted = 0, got = 0; well && done < count && got == wanted; done += got) {
        wanted = size_min(count - done, CHUNK_BYTES / size);
        well = reader_read(from, from->layout.type, chunk, done, wanted, &got) &&
               spool_append(store, chunk, got * size);
    }
    free(chunk);
    return well;
}

/* The spool has the start of the stream, and the inner reader the rest. */
static bool fetch_held(reader *self, void *elements, size_t first, size_t count, size_t *got) {
    const size_t size = dtype_size(self->layout.type);
    const size_t held = spool_size(((spool_reader *)self)->store) / size;
    const size_t early = size_min(count, held - size_min(first, held));
    if ((early > 0 && !fetch_spooled(self, elements, first, early, got)) ||
        !reader_read(self->inner, self->layout.type, (char *)elements + early * size, first + early,
                     count - early, got)) {
        return false;
    }
    *got += early;
    return true;
}

bool reader_look_ahead(reader **chain, size_t steps) {
    reader *from = *chain;
    const resources *limits = from->input->limits;
    layout tensor = from->layout;
    const size_t wanted = size_mul(steps, size_max(layout_slice_elements(&tensor), 1));
    spool *store = NULL;
    if (!spool_open(0, limits, &store) || !put_aside(from, store, wanted)) {
        spool_close(store);
        return false;
    }
    const size_t held = spool_size(store) / dtype_size(tensor.type);
    if (held < wanted) {
        settle_length(&tensor, held);
        return reader_push_spool(chain, from->input, store, &tensor);
    }
    spool_reader *self = reader_push(chain, from->input, sizeof *self);
    if (self == NULL) {
        spool_close(store);
        return false;
    }
    self->base.fetch = fetch_held;
    self->base.release = release_spool;
    self->store = store;
    return true;
}

bool reader_settle(reader **chain) {
    const reader *from = *chain;
    return from->is_seekable ||
           ((!layout_is_known(&from->layout) ||
             spool_check_room(layout_bytes(&from->layout), from->input->limits)) &&
            reader_look_ahead(chain, SIZE_MAX));
}
