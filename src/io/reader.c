#include "io/reader.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/convert.h"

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
    alignas(CACHE_LINE) char chunk[CHUNK_BYTES];
    const size_t most = sizeof chunk / dtype_size(from->layout.type);
    for (size_t fetched = most; fetched == most && *got < count; *got += fetched) {
        if (!from->fetch(from, chunk, first + *got, size_min(count - *got, most), &fetched)) {
            return false;
        }
        convert(type, elements + *got * dtype_size(type), from->layout.type, chunk, fetched, NULL);
    }
    return true;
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

static bool drain(reader *from, spool *store) {
    alignas(CACHE_LINE) char chunk[CHUNK_BYTES];
    const size_t size = dtype_size(from->layout.type);
    const size_t most = sizeof chunk / size;
    for (size_t done = 0, got = most; got == most; done += got) {
        if (!reader_read(from, from->layout.type, chunk, done, most, &got) ||
            !spool_append(store, chunk, got * size)) {
            return false;
        }
    }
    return true;
}

bool reader_settle(reader **chain) {
    reader *from = *chain;
    if (from->is_seekable) {
        return true;
    }
    const resources *limits = from->input->limits;
    layout tensor = from->layout;
    spool *store = NULL;
    if ((layout_is_known(&tensor) && !spool_check_room(layout_bytes(&tensor), limits)) ||
        !spool_open(0, limits, &store) || !drain(from, store)) {
        spool_close(store);
        return false;
    }
    settle_length(&tensor, spool_size(store) / dtype_size(tensor.type));
    return reader_push_spool(chain, from->input, store, &tensor);
}
