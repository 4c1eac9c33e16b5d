#include "data/files/spool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/group.h"
#include "data/files/descriptor.h"
#include "data/files/temporary.h"

enum { MOST_IN_MEMORY = 4 << 20, SHARE_OF_BUDGET = 16, BUFFER_SHARE = 8, NAME_BYTES = 256 };

struct spool {
    descriptor file;
    group_file *shared;    /* in place of `file` and `memory` */
    unsigned char *memory; /* until there is a file; zero past `size` */
    size_t capacity;
    size_t allowance;
    size_t size;
    char name[NAME_BYTES];
};

static spool empty_spool(const resources *limits) {
    return (spool){.file = {.number = -1, .report = limits->report},
                   .allowance = size_min(MOST_IN_MEMORY, limits->memory / SHARE_OF_BUDGET)};
}

const char *spool_directory(void) {
    const char *directory = getenv("TMPDIR");
    return directory == NULL || directory[0] == '\0' ? "/tmp" : directory;
}

static bool move_to_file(spool *store, size_t bytes) {
    const char *directory = spool_directory();
    (void)snprintf(store->name, sizeof store->name, "temporary file in %s (TMPDIR)", directory);
    store->file.name = store->name;
    store->file.number = temporary_create_nameless(store->file.report->temporaries, directory);
    if (store->file.number < 0) {
        return report_errno(store->file.report, store->name);
    }
    if (!descriptor_check_room(&store->file, bytes) ||
        !descriptor_write_at(&store->file, store->memory, 0, store->size)) {
        return false;
    }
    free(store->memory);
    store->memory = NULL;
    return true;
}

static bool make_room(spool *store, size_t bytes) {
    if (store->file.number >= 0 || bytes <= store->capacity) {
        return true;
    }
    if (bytes > store->allowance) {
        return move_to_file(store, bytes);
    }
    const size_t capacity = size_min(size_max(bytes, 2 * store->capacity), store->allowance);
    unsigned char *grown = realloc(store->memory, capacity);
    if (grown == NULL) {
        return report_no_memory(store->file.report);
    }
    memset(grown + store->capacity, 0, capacity - store->capacity);
    store->memory = grown;
    store->capacity = capacity;
    return true;
}

static bool fill_with_zeros(spool *store, size_t bytes) {
    return make_room(store, bytes) &&
           (store->file.number < 0 || ftruncate(store->file.number, (off_t)bytes) == 0 ||
            report_errno(store->file.report, store->name));
}

bool spool_open(size_t bytes, const resources *limits, spool **opened) {
    spool *store = malloc(sizeof *store);
    if (store == NULL) {
        return report_no_memory(limits->report);
    }
    *store = empty_spool(limits);
    group *all = limits->group;
    if (!(all != NULL ? all->open_scratch(all, bytes, &store->shared)
                      : fill_with_zeros(store, bytes))) {
        spool_close(store);
        return false;
    }
    store->size = bytes;
    *opened = store;
    return true;
}

bool spool_open_buffer(size_t bytes, const resources *limits, spool **opened) {
    if (bytes == 0 || bytes > limits->memory / BUFFER_SHARE) {
        return spool_open(bytes, limits, opened);
    }
    report_reserve(limits->report, bytes);
    if (!spool_open(0, limits, opened)) {
        return false;
    }
    spool *store = *opened;
    store->memory = calloc(bytes, 1);
    store->size = store->capacity = store->allowance = bytes;
    if (store->memory == NULL) {
        spool_close(store);
        *opened = NULL;
        return report_no_memory(limits->report);
    }
    return true;
}

bool spool_check_room(size_t bytes, const resources *limits) {
    if (limits->group != NULL && bytes > 0) {
        spool *shared = NULL;
        const bool fits = spool_open(bytes, limits, &shared) && group_meet(limits->group, 0, NULL);
        spool_close(shared);
        return fits;
    }
    spool trial = empty_spool(limits);
    const bool fits = bytes <= trial.allowance || move_to_file(&trial, bytes);
    descriptor_discard(&trial.file);
    return fits;
}

void spool_close(spool *store) {
    if (store != NULL) {
        descriptor_discard(&store->file);
        group_close(store->shared);
        free(store->memory);
        free(store);
    }
}

size_t spool_size(const spool *store) {
    return store->size;
}

bool spool_read_at(const spool *store, void *bytes, size_t offset, size_t count) {
    if (size_add(offset, count) > store->size) {
        return report_fail(store->file.report, "internal error: a read past the end of a spool");
    }
    if (store->shared != NULL) {
        return store->shared->read_at(store->shared, bytes, offset, count);
    }
    if (store->memory == NULL) {
        return descriptor_read_at(&store->file, bytes, offset, count);
    }
    memcpy(bytes, store->memory + offset, count);
    return true;
}

bool spool_write_at(spool *store, const void *bytes, size_t offset, size_t count) {
    if (store->shared != NULL) {
        return store->shared->write_at(store->shared, bytes, offset, count);
    }
    const size_t end = size_add(offset, count);
    if (end > store->size) {
        if (!make_room(store, end)) {
            return false;
        }
        store->size = end;
    }
    if (store->memory == NULL) {
        return descriptor_write_at(&store->file, bytes, offset, count);
    }
    memcpy(store->memory + offset, bytes, count);
    return true;
}

bool spool_append(spool *store, const void *bytes, size_t count) {
    return spool_write_at(store, bytes, store->size, count);
}
