#include "ops/measure/transfer_pair.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"

enum { PIECE = 4096 }; /* samples */

/* Each size has a loop of its own, in which a copy is one move. */
static inline void copy_each(char *to, size_t to_step, const char *from, size_t from_step,
                             size_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * to_step * size, from + i * from_step * size, size);
    }
}

static void copy_strided(void *to, size_t to_step, const void *from, size_t from_step, size_t count,
                         size_t size) {
    if (size == sizeof(float)) {
        copy_each(to, to_step, from, from_step, count, sizeof(float));
    } else if (size == sizeof(double)) {
        copy_each(to, to_step, from, from_step, count, sizeof(double));
    } else {
        copy_each(to, to_step, from, from_step, count, size);
    }
}

/* The elements from a sample to the next of its signal. */
static size_t step_of(const stream *both) {
    return both->layout.order == ORDER_F ? signals_count(&both->layout) : 1;
}

static size_t start_of(const stream *both, size_t side) {
    return both->layout.order == ORDER_F ? signals_renumber(&both->layout, ORDER_C, side)
                                         : side * signals_length(&both->layout);
}

/* Writes every `stride`th element. */
static bool read_side(stream *both, dtype type, size_t side, size_t first, size_t count, char *to,
                      size_t stride) {
    const size_t step = step_of(both);
    const size_t size = dtype_size(type);
    const size_t most = size_max(CHUNK_BYTES / size / step, 1);
    char *chunk = stream_chunk(both->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t done = 0; well && done < count; done += most) {
        const size_t taken = size_min(most, count - done);
        well = stream_read_at(both, type, chunk, start_of(both, side) + (first + done) * step,
                              (taken - 1) * step + 1);
        copy_strided(to + done * stride * size, stride, chunk, step, well ? taken : 0, size);
    }
    free(chunk);
    return well;
}

bool pair_read(stream *both, size_t side, size_t first, size_t count, double complex *samples) {
    return read_side(both, dtype_working(FFTK_DOUBLE, true), side, first, count, (char *)samples,
                     1);
}

/* The two signals alone, interleaved, each from its own start. */
typedef struct {
    size_t starts[SIDES];

    /* Of a pipe: its latest samples in a ring, and room for a piece of all its signals. */
    char *ring, *piece;
    size_t capacity, filled;
    bool has_ended;
} aligned;

static void release_aligned(void *state) {
    free(((aligned *)state)->ring);
    free(((aligned *)state)->piece);
}

static void set_lag(stream *self, ptrdiff_t lag) {
    aligned *view = self->state;
    view->starts[lag < 0 ? STIMULUS : RESPONSE] = (size_t)labs(lag);
    self->layout.shape[1] -= layout_is_known(&self->layout) ? (size_t)labs(lag) : 0;
}

static aligned *wrap(stream *self, const stream_methods *methods) {
    const axis_label time = *signals_axis(self);
    aligned *view = stream_wrap(self, methods, sizeof *view);
    if (view != NULL) {
        self->layout =
            (layout){self->layout.type, ORDER_F, 2, {SIDES, signals_length(&self->layout)}};
        self->labels = (tensor_labels){.axes[1] = time};
    }
    return view;
}

/* The first sample of a side among the elements from `first` on. */
static size_t sample_from(size_t first, size_t side) {
    return (first + 1 - side) / SIDES;
}

static bool fetch_anywhere(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const aligned *view = self->state;
    const dtype type = self->layout.type;
    bool well = true;
    for (size_t side = 0; well && side < SIDES; side++) {
        const size_t from = sample_from(first, side);
        well =
            read_side(self->inner, type, side, view->starts[side] + from,
                      sample_from(first + count, side) - from,
                      (char *)elements + (from * SIDES + side - first) * dtype_size(type), SIDES);
    }
    *got = count;
    return well;
}

stream *pair_aligned(stream *both, ptrdiff_t lag, size_t length) {
    static const stream_methods methods = {.fetch = fetch_anywhere};
    stream *view = stream_share(both);
    const bool is_same = lag == 0 && signals_count(&both->layout) == SIDES &&
                         length >= signals_length(&both->layout);
    if (view == NULL || is_same) {
        return view;
    }
    if (wrap(view, &methods) == NULL) {
        return NULL;
    }
    set_lag(view, lag);
    view->layout.shape[1] = size_min(view->layout.shape[1], length);
    return view;
}

static size_t piece_of(const stream *pipe) {
    return size_max((size_t)PIECE * SIDES / step_of(pipe), 1);
}

static bool fill_ring(stream *self, size_t until) {
    aligned *view = self->state;
    stream *pipe = self->inner;
    const size_t size = dtype_size(self->layout.type);
    const size_t step = step_of(pipe);
    while (view->filled < until && !view->has_ended) {
        const size_t place = view->filled % view->capacity;
        const size_t wanted =
            size_min(size_min(piece_of(pipe), until - view->filled), view->capacity - place);
        size_t got = 0;
        if (!stream_read(pipe, self->layout.type, view->piece, wanted * step, &got)) {
            return false;
        }
        for (size_t side = 0; side < SIDES; side++) {
            copy_strided(view->ring + (place * SIDES + side) * size, SIDES,
                         view->piece + start_of(pipe, side) * size, step, got / step, size);
        }
        view->filled += got / step;
        view->has_ended = got < wanted * step;
    }
    return true;
}

static void copy_from_ring(const stream *self, char *elements, size_t first, size_t end) {
    const aligned *view = self->state;
    const size_t size = dtype_size(self->layout.type);
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t at = sample_from(first, side); at < sample_from(end, side);) {
            const size_t place = (view->starts[side] + at) % view->capacity;
            const size_t taken = size_min(sample_from(end, side) - at, view->capacity - place);
            copy_strided(elements + (at * SIDES + side - first) * size, SIDES,
                         view->ring + (place * SIDES + side) * size, SIDES, taken, size);
            at += taken;
        }
    }
}

static bool fetch_in_order(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const aligned *view = self->state;
    const size_t lag = view->starts[STIMULUS] + view->starts[RESPONSE];
    for (*got = 0; *got < count;) {
        const size_t from = first + *got;
        const size_t wanted = size_min(from + PIECE, first + count);
        if (!fill_ring(self, sample_from(wanted, STIMULUS) + lag)) {
            return false;
        }
        const size_t end = size_min(wanted, (view->filled - lag) * SIDES);
        if (end <= from) {
            break;
        }
        copy_from_ring(self, (char *)elements + *got * dtype_size(self->layout.type), from, end);
        *got = end - first;
    }
    return true;
}

static stream *head_of_pipe(stream *both, size_t length) {
    static const stream_methods methods = {.fetch = fetch_in_order, .release = release_aligned};
    const size_t size = dtype_size(both->layout.type);
    aligned *view = wrap(both, &methods);
    if (view == NULL) {
        return NULL;
    }
    view->capacity = length + PIECE;
    view->ring = stream_chunk(both->limits, view->capacity * SIDES * size);
    view->piece = stream_chunk(both->limits, piece_of(both->inner) * step_of(both->inner) * size);
    stream *head = stream_create(both->name, both->limits);
    if (view->ring == NULL || view->piece == NULL || head == NULL || !fill_ring(both, length)) {
        return NULL;
    }
    char *copy = stream_chunk(both->limits, length * SIDES * size);
    if (copy == NULL) {
        return NULL;
    }
    memcpy(copy, view->ring, view->filled * SIDES * size);
    const layout shape = {both->layout.type, ORDER_F, 2, {SIDES, view->filled}};
    return stream_show_memory(head, copy, &shape) ? head : NULL;
}

stream *pair_head(stream *both, size_t length) {
    if (both->layout.order == ORDER_C && !stream_make_seekable(both)) {
        return NULL;
    }
    return stream_is_seekable(both) ? pair_aligned(both, 0, length) : head_of_pipe(both, length);
}

void pair_align_pipe(stream *both, ptrdiff_t lag) {
    set_lag(both, lag);
}
