#include "io/temporary.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "io/files/spool.h"
#include "io/stage.h"

/* A job may hold a few such results at once, beside its own work. */
enum { SHARE_OF_BUDGET = 8 };

typedef struct {
    char *memory;
    spool *file; /* in place of `memory` */
    size_t size; /* of an element */
} store;

typedef struct {
    writer base;
    store *held;
} temporary_writer;

static void release_store(void *self) {
    store *held = self;
    if (held != NULL) {
        free(held->memory);
        spool_close(held->file);
        free(held);
    }
}

static bool fetch_stored(void *self, void *elements, size_t first, size_t count, size_t *got) {
    const store *held = self;
    *got = count;
    if (held->memory == NULL) {
        return spool_read_at(held->file, elements, first * held->size, count * held->size);
    }
    memcpy(elements, held->memory + first * held->size, count * held->size);
    return true;
}

static bool put_stored(writer *base, const void *elements, size_t first, size_t count) {
    const store *held = ((temporary_writer *)base)->held;
    if (held->memory == NULL) {
        return spool_write_at(held->file, elements, first * held->size, count * held->size);
    }
    memcpy(held->memory + first * held->size, elements, count * held->size);
    return true;
}

static bool finish_stored(writer *base) {
    static const stage_methods methods = {.fetch = fetch_stored, .release = release_store};
    temporary_writer *self = (temporary_writer *)base;
    const sink_request *request = base->request;
    source_info info = request->signal != NULL ? *request->signal
                                               : (source_info){.name = "an intermediate result"};
    info.layout = base->layout;
    store *held = self->held;
    self->held = NULL;
    *request->into = NULL;
    return source_wrap(request->into, &info, true, &methods, held, base->limits);
}

static void release_writer(writer *base) {
    release_store(((temporary_writer *)base)->held);
}

bool temporary_writer_open(const writer *model, writer **opened) {
    temporary_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    const bool is_known = layout_is_known(&model->layout);
    const size_t bytes = layout_bytes(&model->layout);
    self->base.put = put_stored;
    self->base.finish = finish_stored;
    self->base.release = release_writer;
    self->base.is_seekable = is_known;
    self->held = calloc(1, sizeof *self->held);
    if (self->held == NULL) {
        return report_no_memory(model->limits->report);
    }
    self->held->size = dtype_size(model->layout.type);
    if (!is_known || bytes > model->limits->memory / SHARE_OF_BUDGET) {
        return spool_open(is_known ? bytes : 0, model->limits, &self->held->file);
    }
    report_reserve(model->limits->report, bytes);
    self->held->memory = memory_allocate(bytes);
    return self->held->memory != NULL || report_no_memory(model->limits->report);
}
