/* Slabs go to and from the ranks that hold their stripes, by all-to-all.
 *
 * What passes between a slab's *asker* and one *holder* is a stream of bytes: the holder's stripes
 * in turn, each row by row. A call moves a limited piece of every stream, so that the buffers stay
 * small, and no count passes the range of an int. */
#include <stdlib.h>

#include "base/memory.h"
#include "mpi/state.h"
#include "tensor/copy.h"

enum { LEAST_BUFFER_BYTES = 1 << 20, BUFFERS_IN_SHARE = 16, MOST_BUFFER_BYTES = 1 << 30 };

typedef struct {
    const group_matrix *matrix;
    const slab *part;
    size_t first_stripe; /* of the holder */
    size_t column, end;  /* where the slab meets the holder's stripes */
    size_t bytes;
} stream;

static group_share stripes_of(const world *all, const group_matrix *matrix, size_t rank) {
    return group_share_of(size_ceil_div(matrix->columns, matrix->width), rank, all->base.size);
}

static stream stream_between(const world *all, note_kind kind, size_t asker, size_t holder) {
    const note *asked = &all->notes[asker];
    if (asked->kind != kind || asker == holder) {
        return (stream){0};
    }
    const group_matrix *matrix = &all->traffic.matrices[asked->subject];
    const slab *part = &asked->part;
    const group_share held = stripes_of(all, matrix, holder);
    const size_t column = size_max(part->column, held.first * matrix->width);
    const size_t end =
        size_min(part->column + part->columns, (held.first + held.count) * matrix->width);
    const size_t columns = end - size_min(end, column);
    return (stream){matrix, part, held.first,
                    column, end,  columns * part->rows * part->element_size};
}

/* Every rank works out the same bound, and so makes the same number of calls. */
static size_t longest_stream(const world *all, note_kind kind) {
    size_t longest = 0;
    for (size_t rank = 0; rank < all->base.size; rank++) {
        const note *asked = &all->notes[rank];
        if (asked->kind == kind) {
            const group_matrix *matrix = &all->traffic.matrices[asked->subject];
            const size_t held = stripes_of(all, matrix, 0).count * matrix->width;
            const slab *part = &asked->part;
            longest =
                size_max(longest, size_min(part->columns, held) * part->rows * part->element_size);
        }
    }
    return longest;
}

/* Evenly spaced runs of bytes. */
typedef struct {
    char *at;
    size_t count, bytes, step;
} runs;

/* Where the stream's next bytes, `most` at most, are: in the asker's `elements`, or if that is
 * NULL, in the holder's slots. */
static runs find_runs(const stream *flow, char *elements, size_t position, size_t most) {
    const group_matrix *matrix = flow->matrix;
    const slab *part = flow->part;
    const size_t size = part->element_size;
    const size_t stripe_bytes = part->rows * matrix->width * size;
    const size_t column = flow->column + position / stripe_bytes * matrix->width;
    const size_t offset = position % stripe_bytes;
    const size_t row_bytes = size_min(matrix->width, flow->end - column) * size;
    const size_t left = size_min(part->rows * row_bytes - offset, most);
    if (elements == NULL) {
        const size_t slot = column / matrix->width - flow->first_stripe;
        return (runs){matrix->memory + slot * matrix->slot_bytes + part->row * row_bytes + offset,
                      1, left, 0};
    }
    const size_t step = part->columns * size;
    const size_t within = offset % row_bytes;
    const size_t bytes = size_min(row_bytes - within, left);
    return (runs){elements + offset / row_bytes * step + (column - part->column) * size + within,
                  bytes == row_bytes ? left / row_bytes : 1, bytes, step};
}

static void copy_piece(const stream *flow, char *elements, size_t first, size_t count, char *packed,
                       bool packs) {
    for (size_t done = 0; done < count;) {
        const runs next = find_runs(flow, elements, first + done, count - done);
        if (packs) {
            copy_runs(packed + done, next.bytes, next.at, next.step, next.count, next.bytes);
        } else {
            copy_runs(next.at, next.step, packed + done, next.bytes, next.count, next.bytes);
        }
        done += next.count * next.bytes;
    }
}

/* One side of a call: what this rank sends, or what it receives. */
typedef struct {
    bool asks; /* the bytes are those of its own slab, and not of its stripes */
    char *buffer;
    int *counts, *places;
} side;

static stream stream_with(const world *all, note_kind kind, const side *own, size_t peer) {
    const size_t self = all->base.rank;
    return stream_between(all, kind, own->asks ? self : peer, own->asks ? peer : self);
}

static void lay_out(const world *all, note_kind kind, const side *own, size_t first) {
    size_t place = 0;
    for (size_t peer = 0; peer < all->base.size; peer++) {
        const size_t bytes = stream_with(all, kind, own, peer).bytes;
        const size_t count = size_min(bytes - size_min(bytes, first), all->traffic.pair_bytes);
        own->counts[peer] = (int)count;
        own->places[peer] = (int)place;
        place += count;
    }
}

static void copy_side(const world *all, note_kind kind, const side *own, char *elements,
                      size_t first, bool packs) {
    for (size_t peer = 0; peer < all->base.size; peer++) {
        const stream flow = stream_with(all, kind, own, peer);
        if (flow.bytes > 0) {
            copy_piece(&flow, own->asks ? elements : NULL, first, (size_t)own->counts[peer],
                       own->buffer + own->places[peer], packs);
        }
    }
}

void exchange_slabs(world *all, note_kind kind, char *elements) {
    const exchange *traffic = &all->traffic;
    const size_t size = all->base.size;
    const size_t longest = longest_stream(all, kind);
    for (size_t first = 0; first < longest; first += traffic->pair_bytes) {
        int *const tables = traffic->tables;
        const side out = {kind == NOTE_PUT, traffic->buffers, tables, tables + size};
        const side in = {kind == NOTE_GET, traffic->buffers + size * traffic->pair_bytes,
                         tables + 2 * size, tables + 3 * size};
        lay_out(all, kind, &out, first);
        lay_out(all, kind, &in, first);
        copy_side(all, kind, &out, elements, first, true);
        MPI_Alltoallv(out.buffer, out.counts, out.places, MPI_BYTE, in.buffer, in.counts, in.places,
                      MPI_BYTE, MPI_COMM_WORLD);
        copy_side(all, kind, &in, elements, first, false);
    }
}

static bool reserve_buffers(world *all, const group_matrix *matrix) {
    exchange *traffic = &all->traffic;
    const size_t share = stripes_of(all, matrix, 0).count * matrix->slot_bytes;
    const size_t bytes =
        size_min(size_max(share / BUFFERS_IN_SHARE, LEAST_BUFFER_BYTES), MOST_BUFFER_BYTES);
    const size_t pair_bytes = size_min(size_max(bytes / all->base.size, 1), all->most_bytes);
    if (pair_bytes > traffic->pair_bytes) {
        free(traffic->buffers);
        traffic->buffers = memory_allocate(size_mul(2 * pair_bytes, all->base.size));
        traffic->pair_bytes = pair_bytes;
    }
    return traffic->buffers != NULL || report_no_memory(all->report);
}

static bool hold(group *base, const group_matrix *matrix, size_t *number) {
    world *all = (world *)base;
    for (*number = 0; *number < MOST_MATRICES; ++*number) {
        if (all->traffic.matrices[*number].columns == 0) {
            const bool held =
                reserve_buffers(all, matrix) && group_meet(base, matrix->columns, NULL) &&
                group_meet(base, matrix->width, NULL) && group_meet(base, matrix->slot_bytes, NULL);
            all->traffic.matrices[*number] = held ? *matrix : (group_matrix){0};
            return held;
        }
    }
    return report_fail(all->report, "internal error: too many grids at once");
}

static void release(group *base, size_t number) {
    ((world *)base)->traffic.matrices[number] = (group_matrix){0};
}

static bool put(group *base, size_t number, const slab *part, const char *elements) {
    return world_round((world *)base, (note){NOTE_PUT, number, .part = *part}, (char *)elements);
}

static bool get(group *base, size_t number, const slab *part, char *elements) {
    return world_round((world *)base, (note){NOTE_GET, number, .part = *part}, elements);
}

void exchange_install(group *functions) {
    functions->hold = hold;
    functions->release = release;
    functions->put = put;
    functions->get = get;
}
