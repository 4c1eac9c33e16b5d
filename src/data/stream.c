#include "data/stream.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/format.h"
#include "data/store.h"
#include "data/stream_link.h"
#include "tensor/convert.h"

typedef struct stream_list {
    stream *first;
    struct stream_list *rest;
} stream_list;

static const stream_methods no_methods = {0};

void *stream_chunk(const resources *limits, size_t bytes) {
    void *chunk = malloc(size_max(bytes, 1));
    if (chunk == NULL) {
        (void)report_no_memory(limits->report);
    }
    return chunk;
}

void stream_record(const stream *self, const char *format, ...) {
    char cause[REPORT_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments); /* a longer one is cut */
    va_end(arguments);
    report_record(self->limits->report, "%s: %s", self->name, cause);
}

static void close_at_end(void *self) {
    stream_close(self);
}

stream *stream_create(const char *name, const resources *limits) {
    stream *self = arena_allocate(limits, 1, sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    self->name = name;
    self->origin.format = &no_format;
    self->access = ACCESS_ANYWHERE;
    self->limits = limits;
    self->methods = &no_methods;
    return arena_defer(limits, close_at_end, self) ? self : NULL;
}

void *stream_link(stream *self, const stream_methods *methods, size_t state_bytes) {
    stream *inner = malloc(sizeof *inner);
    void *state = calloc(1, size_max(state_bytes, 1));
    if (inner == NULL || state == NULL) {
        free(inner);
        free(state);
        (void)report_no_memory(self->limits->report);
        return NULL;
    }
    *inner = *self;
    self->position = 0;
    self->methods = methods;
    self->state = state;
    self->inner = inner;
    self->others = NULL;
    self->is_finished = false;
    return state;
}

void *stream_wrap(stream *self, const stream_methods *methods, size_t state_bytes) {
    return self->access != ACCESS_POURED || stream_settle(self)
               ? stream_link(self, methods, state_bytes)
               : NULL;
}

bool stream_keep(stream *self, stream *other) {
    stream_list *added = arena_allocate(self->limits, 1, sizeof *added);
    if (added != NULL) {
        *added = (stream_list){other, self->others};
        self->others = added;
    }
    return added != NULL;
}

static bool fetch_shared(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    stream *const *shared = self->state;
    return stream_fetch(*shared, self->layout.type, elements, first, count, got);
}

stream *stream_share(stream *shared) {
    static const stream_methods methods = {.fetch = fetch_shared};
    stream *self = shared->access != ACCESS_POURED || stream_settle(shared)
                       ? stream_create(shared->name, shared->limits)
                       : NULL;
    stream **state = self == NULL ? NULL : (stream **)stream_wrap(self, &methods, sizeof(stream *));
    if (state == NULL) {
        return NULL;
    }
    *state = shared;
    self->layout = shared->layout;
    self->labels = shared->labels;
    self->origin = shared->origin;
    self->access = shared->access;
    return self;
}

bool stream_become(stream *self, stream *settled) {
    if (!stream_finish(self)) {
        return false;
    }
    stream_close(self);
    stream taken = *settled;
    taken.name = self->name;
    taken.labels = self->labels;
    taken.origin = self->origin;
    taken.is_spoilt = self->is_spoilt;
    *self = taken;
    *settled = (stream){.methods = &no_methods};
    return true;
}

void stream_close(stream *self) {
    if (self == NULL) {
        return;
    }
    if (self->methods->release != NULL) {
        self->methods->release(self->state);
    }
    free(self->state);
    for (const stream_list *each = self->others; each != NULL; each = each->rest) {
        stream_close(each->first);
    }
    stream_close(self->inner);
    free(self->inner);
    self->methods = &no_methods;
    self->state = self->inner = NULL;
    self->others = NULL;
}

static bool fetch_converted(stream *self, dtype type, char *elements, size_t first, size_t count,
                            size_t *got) {
    char *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    const size_t most = CHUNK_BYTES / dtype_size(self->layout.type);
    bool well = chunk != NULL;
    for (size_t fetched = most; well && fetched == most && *got < count; *got += fetched) {
        well =
            self->methods->fetch(self, chunk, first + *got, size_min(count - *got, most), &fetched);
        if (well) {
            convert(type, elements + *got * dtype_size(type), self->layout.type, chunk, fetched,
                    NULL);
        }
    }
    free(chunk);
    return well;
}

bool stream_fetch(stream *self, dtype type, void *elements, size_t first, size_t count,
                  size_t *got) {
    const size_t total = layout_elements(&self->layout);
    *got = 0;
    if (first >= total || count == 0) {
        return true;
    }
    if (self->methods->fetch == NULL || self->access == ACCESS_POURED) {
        return stream_fail(self, "internal error: a stream was read before it was settled");
    }
    count = size_min(count, total - first);
    if (!(dtype_equal(type, self->layout.type)
              ? self->methods->fetch(self, elements, first, count, got)
              : fetch_converted(self, type, elements, first, count, got))) {
        return false;
    }
    if (self->access == ACCESS_IN_ORDER) {
        const bool ends_here = *got < count && (*got > 0 || first == self->position);
        self->position = first + *got;
        if (ends_here) {
            layout_settle(&self->layout, self->position);
        }
    }
    return true;
}

bool stream_read_at(stream *self, dtype type, void *elements, size_t first, size_t count) {
    size_t got = 0;
    return stream_fetch(self, type, elements, first, count, &got) &&
           (got == count || stream_fail(self, "the data ends early"));
}

bool stream_read(stream *self, dtype type, void *elements, size_t count, size_t *got) {
    const size_t first = self->position;
    const bool well = stream_fetch(self, type, elements, first, count, got);
    self->position = first + *got;
    return well;
}

bool stream_skip(stream *self, size_t count) {
    const dtype type = self->layout.type;
    void *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t wanted = 0, got = 0; well && count > 0 && got == wanted; count -= got) {
        wanted = size_min(count, CHUNK_BYTES / dtype_size(type));
        well = stream_read(self, type, chunk, wanted, &got);
    }
    free(chunk);
    return well;
}

/* The elements of `self` in the steps that have arrived `within` it. A step may be larger than a
 * pipe holds. So until one is whole, a share of it counts, or it would be read element by element.
 */
static size_t ready_from(const stream *self, const stream *within) {
    const size_t ready = stream_ready(within);
    const size_t taken = size_max(layout_slice_elements(&within->layout), 1);
    const size_t made = size_max(layout_slice_elements(&self->layout), 1);
    if (ready == SIZE_MAX) {
        return ready;
    }
    return ready >= taken ? size_mul(ready / taken, made) : size_mul(ready, made) / taken;
}

size_t stream_ready(const stream *self) {
    if (self->access != ACCESS_IN_ORDER) {
        return SIZE_MAX;
    }
    if (self->methods->ready != NULL) {
        return self->methods->ready(self);
    }
    size_t ready = self->inner != NULL ? ready_from(self, self->inner) : SIZE_MAX;
    for (const stream_list *each = self->others; each != NULL; each = each->rest) {
        ready = size_min(ready, ready_from(self, each->first));
    }
    return ready;
}

static bool finish_within(stream *self, stream *within) {
    const bool well = stream_finish(within);
    self->is_spoilt = self->is_spoilt || within->is_spoilt;
    return well;
}

bool stream_finish(stream *self) {
    if (self->is_finished) {
        return true;
    }
    self->is_finished = true;
    bool well = self->inner == NULL || finish_within(self, self->inner);
    for (const stream_list *each = self->others; well && each != NULL; each = each->rest) {
        well = finish_within(self, each->first);
    }
    return well && (self->methods->finish == NULL || self->methods->finish(self));
}
