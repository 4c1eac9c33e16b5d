#include "jobs/analysis/signal_reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "tensor/part.h"

enum { SKIP_BYTES = 1 << 16 };

static void learn_shape(signal_reader *reader) {
    const layout *tensor = &source_describe(reader->input)->layout;
    reader->length = tensor->shape[tensor->rank - 1];
    reader->signals = 1;
    for (size_t axis = 0; axis + 1 < tensor->rank; axis++) {
        reader->signals = size_mul(reader->signals, tensor->shape[axis]);
    }
    reader->interleaved = tensor->order == ORDER_F && reader->signals > 1;
    reader->seekable = source_is_seekable(reader->input);
}

static bool settle(signal_reader *reader) {
    if (!reader->seekable && !source_settle(reader->input)) {
        return false;
    }
    learn_shape(reader);
    return true;
}

bool signal_reader_open(signal_reader *reader, source *input, dtype type, const resources *limits) {
    const source_info *info = source_describe(input);
    *reader = (signal_reader){.input = input, .limits = limits, .name = info->name, .type = type};
    if (info->layout.rank == 0) {
        return report_fail(limits->report, "%s: a scalar has no time axis", reader->name);
    }
    learn_shape(reader);
    return reader->interleaved || reader->signals == 1 || settle(reader);
}

void signal_reader_release(signal_reader *reader) {
    free(reader->kept);
    reader->kept = NULL;
}

size_t signal_reader_place(const signal_reader *reader, storage_order order, size_t signal) {
    const layout *tensor = &source_describe(reader->input)->layout;
    if (order == tensor->order) {
        return signal;
    }
    /* The two orders have the same digits, the other way round. */
    size_t place = 0;
    for (size_t digit = 0; digit + 1 < tensor->rank; digit++) {
        const size_t base = tensor->shape[order == ORDER_F ? digit : tensor->rank - 2 - digit];
        place = place * base + signal % base;
        signal /= base;
    }
    return place;
}

static size_t step_bytes(const signal_reader *reader) {
    return size_mul(reader->signals, dtype_size(reader->type));
}

static bool reserve(signal_reader *reader, size_t count) {
    if (count > reader->kept_capacity) {
        const size_t bytes = size_mul(count, step_bytes(reader));
        char *larger = bytes > PTRDIFF_MAX ? NULL : realloc(reader->kept, size_max(bytes, 1));
        if (larger == NULL) {
            return report_no_memory(reader->limits->report);
        }
        reader->kept = larger;
        reader->kept_capacity = count;
    }
    return true;
}

static bool read_on(signal_reader *reader, void *samples, size_t count) {
    size_t got = 0;
    if (reader->ended) {
        return true;
    }
    if (!source_read(reader->input, reader->type, samples, count * reader->signals, &got)) {
        return false;
    }
    reader->position += got / reader->signals;
    if (got < count * reader->signals) {
        reader->ended = true;
        reader->length = reader->position;
    }
    return true;
}

bool signal_reader_measure(signal_reader *reader, size_t limit, size_t *length) {
    if (reader->length == LENGTH_UNKNOWN && limit == SIZE_MAX && !settle(reader)) {
        return false;
    }
    /* Memory grows with what comes, since the limit may be far more than there is. */
    while (reader->length == LENGTH_UNKNOWN && reader->position < limit) {
        const size_t end = size_min(limit, 2 * reader->position + SKIP_BYTES);
        if (!reserve(reader, end) ||
            !read_on(reader, reader->kept + reader->position * step_bytes(reader),
                     end - reader->position)) {
            return false;
        }
    }
    *length = size_min(reader->length, limit);
    return *length > 0 ||
           report_fail(reader->limits->report, "%s: the input is empty", reader->name);
}

static bool skip_to(signal_reader *reader, size_t first) {
    const size_t most = size_ceil_div(SKIP_BYTES, step_bytes(reader));
    while (!reader->ended && reader->position < first) {
        if (!reserve(reader, most) ||
            !read_on(reader, reader->kept, size_min(most, first - reader->position))) {
            return false;
        }
        reader->kept_first = reader->position;
    }
    return true;
}

static bool fetch_from_stream(signal_reader *reader, size_t first, size_t end, size_t next_first,
                              char *samples) {
    const size_t step = step_bytes(reader);
    if (!skip_to(reader, first)) {
        return false;
    }
    const size_t old_end = size_min(end, reader->position);
    if (first < old_end) {
        memcpy(samples, reader->kept + (first - reader->kept_first) * step,
               (old_end - first) * step);
    }
    if (reader->ended || end <= reader->position) {
        return true;
    }
    if (!read_on(reader, samples + (reader->position - first) * step, end - reader->position)) {
        return false;
    }
    reader->kept_first = size_min(next_first, reader->position);
    const size_t overlap = reader->position - reader->kept_first;
    if (!reserve(reader, size_max(overlap, 1))) {
        return false;
    }
    memcpy(reader->kept, samples + (reader->kept_first - first) * step, overlap * step);
    return true;
}

/* Reverses `count` steps of `step` bytes, which are whole floats. */
static void reverse(char *steps, size_t count, size_t step) {
    for (size_t i = 0; i < count / 2; i++) {
        char *early = steps + i * step;
        char *late = steps + (count - 1 - i) * step;
        for (size_t at = 0; at < step; at += sizeof(float)) {
            char held[sizeof(float)];
            memcpy(held, early + at, sizeof held);
            memcpy(early + at, late + at, sizeof held);
            memcpy(late + at, held, sizeof held);
        }
    }
}

static bool fetch_from_file(const signal_reader *reader, size_t first, size_t count, char *samples,
                            size_t stride) {
    const size_t size = dtype_size(reader->type);
    const size_t width = reader->interleaved ? reader->signals : 1;
    const size_t from = reader->backward ? reader->length - first - count : first;
    for (size_t run = 0; run < reader->signals / width; run++) {
        char *row = samples + run * stride * size;
        if (!source_read_at(reader->input, reader->type, row, run * reader->length + from * width,
                            count * width)) {
            return false;
        }
        if (reader->backward) {
            reverse(row, count, width * size);
            part_take(PART_CONJ, reader->type, row, row, count * width);
        }
    }
    return true;
}

bool signal_reader_fetch(signal_reader *reader, size_t first, size_t end, size_t next_first,
                         void *samples, size_t stride) {
    if (!reader->seekable) {
        return fetch_from_stream(reader, first, end, next_first, samples);
    }
    return first >= reader->length ||
           fetch_from_file(reader, first, size_min(end, reader->length) - first, samples, stride);
}

size_t signal_reader_arrived(const signal_reader *reader) {
    return size_add(reader->position, source_ready(reader->input) / reader->signals);
}
