#include "data/store.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "data/drain.h"
#include "data/stream_link.h"

enum {
    SHARE_OF_BUDGET = 8, /* a job may hold a few results at once, beside its own work */
    LOAD_BLOCK_BYTES = 2 << 20,
};

typedef struct {
    char *memory;
    spool *file; /* in place of `memory` */
    size_t size; /* of an element */
} store;

static void release_store(void *state) {
    store *held = state;
    free(held->memory);
    spool_close(held->file);
}

static bool fetch_stored(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const store *held = self->state;
    *got = count;
    if (held->memory == NULL) {
        return spool_read_at(held->file, elements, first * held->size, count * held->size);
    }
    memcpy(elements, held->memory + first * held->size, count * held->size);
    return true;
}

static bool put_stored(void *context, const void *elements, size_t first, size_t count) {
    const store *held = context;
    if (held->memory == NULL) {
        return spool_write_at(held->file, elements, first * held->size, count * held->size);
    }
    memcpy(held->memory + first * held->size, elements, count * held->size);
    return true;
}

static bool show_store(stream *self, store held, const layout *tensor) {
    static const stream_methods methods = {.fetch = fetch_stored, .release = release_store};
    const layout shown = *tensor; /* it may be that of a stream that is about to close */
    const bool finished = stream_finish(self);
    stream_close(self);
    store *state = finished ? stream_link(self, &methods, sizeof *state) : NULL;
    if (state == NULL) {
        release_store(&held);
        return false;
    }
    *state = held;
    self->layout = shown;
    self->access = ACCESS_ANYWHERE;
    return true;
}

bool stream_show_spool(stream *self, spool *store_file, const layout *tensor) {
    return show_store(self, (store){NULL, store_file, dtype_size(tensor->type)}, tensor);
}

bool stream_show_memory(stream *self, void *elements, const layout *tensor) {
    return show_store(self, (store){elements, NULL, dtype_size(tensor->type)}, tensor);
}

void *stream_memory(const stream *self) {
    const bool is_stored = self->methods != NULL && self->methods->fetch == fetch_stored;
    return is_stored ? ((const store *)self->state)->memory : NULL;
}

/* What comes in order may be of any length, so it goes to a spool: memory then stays flat. */
static bool open_store(const stream *self, bool spools, store *held) {
    const resources *limits = self->limits;
    const size_t bytes = layout_bytes(&self->layout);
    if (!layout_is_known(&self->layout)) {
        return spool_open(0, limits, &held->file);
    }
    if (spools || self->access == ACCESS_IN_ORDER || bytes > limits->memory / SHARE_OF_BUDGET) {
        return spool_open(bytes, limits, &held->file);
    }
    report_reserve(limits->report, bytes);
    held->memory = memory_allocate(size_max(bytes, 1));
    return held->memory != NULL || report_no_memory(limits->report);
}

static bool settle(stream *self, bool spools) {
    if (self->access == ACCESS_ANYWHERE) {
        return true;
    }
    store held = {.size = dtype_size(self->layout.type)};
    if (!open_store(self, spools, &held) || !stream_pour_through(self, put_stored, &held)) {
        release_store(&held);
        return false;
    }
    return show_store(self, held, &self->layout);
}

bool stream_settle(stream *self) {
    return settle(self, false);
}

bool stream_spool(stream *self) {
    return settle(self, true);
}

bool stream_make_seekable(stream *self) {
    return stream_is_seekable(self) || stream_settle(self);
}

bool stream_learn_shape(stream *self) {
    return layout_is_known(&self->layout) || stream_settle(self);
}

static size_t held_elements(const stream *self) {
    const store *held = self->state;
    return spool_size(held->file) / held->size;
}

/* The spool has the start of the stream, and the inner stream the rest. */
static bool fetch_held(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const size_t held = held_elements(self);
    const size_t early = size_min(count, held - size_min(first, held));
    char *later = (char *)elements + early * dtype_size(self->layout.type);
    if ((early > 0 && !fetch_stored(self, elements, first, early, got)) ||
        !stream_fetch(self->inner, self->layout.type, later, first + early, count - early, got)) {
        return false;
    }
    *got += early;
    return true;
}

static size_t held_ready(const stream *self) {
    const size_t held = held_elements(self);
    return size_add(held - size_min(held, self->position), stream_ready(self->inner));
}

/* Appends what the inner stream has next, until the spool has `count` elements. */
static bool hold_up_to(stream *self, size_t count) {
    const store *held = self->state;
    char *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t wanted = 0, got = 0; well && held_elements(self) < count && got == wanted;) {
        wanted = size_min(count - held_elements(self), CHUNK_BYTES / held->size);
        well = stream_read(self->inner, self->layout.type, chunk, wanted, &got) &&
               spool_append(held->file, chunk, got * held->size);
    }
    free(chunk);
    return well;
}

static const stream_methods holding = {
    .fetch = fetch_held, .ready = held_ready, .release = release_store};

bool stream_look_ahead(stream *self, size_t steps) {
    const size_t wanted = size_mul(steps, size_max(layout_slice_elements(&self->layout), 1));
    if (layout_is_known(&self->layout) || wanted == SIZE_MAX || self->access == ACCESS_POURED) {
        return stream_learn_shape(self);
    }
    if (self->methods != &holding) {
        store *added = stream_wrap(self, &holding, sizeof *added);
        if (added == NULL || !spool_open(0, self->limits, &added->file)) {
            return false;
        }
        added->size = dtype_size(self->layout.type);
    }
    if (!hold_up_to(self, wanted)) {
        return false;
    }
    if (held_elements(self) >= wanted) {
        return true;
    }
    layout_settle(&self->layout, held_elements(self));
    store *held = self->state;
    spool *all = held->file;
    held->file = NULL;
    return stream_show_spool(self, all, &self->layout);
}

typedef struct {
    stream *input;
    dtype type;
    char *elements;
    size_t total;
    size_t block;
    atomic_bool failed;
} loading;

static void load_block(void *context, size_t block, unsigned worker) {
    loading *job = context;
    const size_t first = block * job->block;
    (void)worker;
    if (!atomic_load(&job->failed) &&
        !stream_read_at(job->input, job->type, job->elements + first * dtype_size(job->type), first,
                        size_min(job->block, job->total - first))) {
        atomic_store(&job->failed, true);
    }
}

bool stream_load(stream *self, dtype type, void **elements) {
    if (!(self->access == ACCESS_POURED ? stream_settle(self) : stream_learn_shape(self))) {
        return false;
    }
    loading job = {
        self, type, NULL, layout_elements(&self->layout), LOAD_BLOCK_BYTES / dtype_size(type),
        false};
    job.elements = memory_allocate(size_max(size_mul(job.total, dtype_size(type)), 1));
    if (job.elements == NULL) {
        return stream_fail(self, "out of memory for a tensor of shape %s",
                           layout_shape_text(&self->layout).text);
    }
    team_run(stream_is_seekable(self) ? self->limits->threads : 1,
             size_ceil_div(job.total, job.block), load_block, &job);
    if (atomic_load(&job.failed)) {
        free(job.elements);
        return false;
    }
    *elements = job.elements;
    return true;
}
