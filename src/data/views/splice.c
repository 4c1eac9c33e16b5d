/* As it is stored, the tensor is rows, each of which runs along the axis, and a place on the axis
 * is some neighbouring elements. Short rows are read many at a time and rearranged in the cache.
 * Long ones are read piece by piece, so that nothing is read that is not needed. */
#include "data/views/splice.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/store.h"
#include "tensor/copy.h"

enum {
    GAP_BYTES = 2 << 10,     /* reading through a gap up to this size is quicker than a new read */
    DIRECT_BYTES = 16 << 10, /* a run of this size is worth a read of its own */
    MOST_HELD_BYTES = 16 << 20,
    SHARE_OF_BUDGET = 16,
};

typedef struct {
    axis_piece taken;
    size_t start;    /* its first place in the result; SIZE_MAX after a piece of unknown length */
    size_t from_row; /* the elements in a row of its stream */
} placed_piece;

typedef struct {
    size_t place;      /* the elements in one */
    size_t row;        /* those in a row of the result; SIZE_MAX if all is one row */
    size_t batch_rows; /* how many short rows fill a chunk; 0 if they are long */
    bool has_zeros;
    bool probes; /* several pieces make a row, and the number of rows is unknown */
    bool ends_with_shortest;
    size_t end; /* the element at which that has ended it, or SIZE_MAX */
    size_t count;
    placed_piece pieces[];
} splice;

/* What is left of one fetch. */
typedef struct {
    char *to;
    size_t first, count;
    char *chunk; /* or NULL, until one is needed */
} request;

static size_t magnitude(ptrdiff_t step) {
    return step < 0 ? -(size_t)step : (size_t)step;
}

static void fill_zeros(dtype type, void *elements, size_t count) {
    memset(elements, type.part == SCALAR_PCMU8 ? 0x80 : 0, count * dtype_size(type));
}

static bool equip(const stream *self, request *wanted) {
    wanted->chunk = wanted->chunk != NULL ? wanted->chunk : stream_chunk(self->limits, CHUNK_BYTES);
    return wanted->chunk != NULL;
}

/* Every stream must have as many of the rows as the first. *rows is SIZE_MAX before that one. */
static bool agree_on_rows(const stream *self, const stream *from, size_t found, size_t *rows) {
    const size_t before = *rows;
    *rows = found;
    return before == SIZE_MAX || before == found ||
           stream_fail(from, "it is %s than %s, along an axis where they must agree",
                       found < before ? "shorter" : "longer", self->name);
}

/* The same while they are read, from `row` on. */
static bool meet_rows(const stream *self, const stream *from, size_t row, size_t found,
                      size_t *rows) {
    splice *all = self->state;
    if (!all->ends_with_shortest || *rows == SIZE_MAX || *rows == found) {
        return agree_on_rows(self, from, found, rows);
    }
    const bool is_shorter = found < *rows;
    *rows = size_min(found, *rows);
    all->end = (row + *rows) * all->row;
    splice_warn_of_cut(is_shorter ? self : from, is_shorter ? from : self, row + *rows);
    return true;
}

void splice_warn_of_cut(const stream *longer, const stream *shorter, size_t length) {
    report_warn(longer->limits->report, "%s: it is cut to the %zu samples of %s", longer->name,
                length, shorter->name);
}

void splice_end_with_shortest(stream *self) {
    ((splice *)self->state)->ends_with_shortest = true;
}

static void copy_piece(const splice *all, const placed_piece *piece, char *to, const char *from,
                       size_t rows, size_t size) {
    const axis_piece *taken = &piece->taken;
    const size_t bytes = all->place * size;
    const size_t to_row = all->row * size;
    const size_t from_row = piece->from_row * size;
    const ptrdiff_t step = taken->step * (ptrdiff_t)bytes;
    to += piece->start * bytes;
    from += taken->first * bytes;
    if (taken->step == 1) {
        copy_stepped(to, to_row, from, (ptrdiff_t)from_row, rows, taken->count * bytes);
    } else if (taken->count * taken->count < rows) {
        for (size_t i = 0; i < taken->count; i++) {
            copy_stepped(to + i * bytes, to_row, from + (ptrdiff_t)i * step, (ptrdiff_t)from_row,
                         rows, bytes);
        }
    } else {
        for (size_t i = 0; i < rows; i++) {
            copy_stepped(to + i * to_row, bytes, from + i * from_row, step, taken->count, bytes);
        }
    }
}

static bool fetch_short_rows(const stream *self, request *wanted, size_t *got) {
    const splice *all = self->state;
    const dtype type = self->layout.type;
    const size_t asked = size_min(wanted->count / all->row, all->batch_rows);
    const stream *loaded = NULL;
    size_t rows = SIZE_MAX;
    if (all->has_zeros) {
        fill_zeros(type, wanted->to, asked * all->row);
    }
    for (const placed_piece *each = all->pieces; each < all->pieces + all->count; each++) {
        stream *from = each->taken.from;
        if (from == NULL) {
            continue;
        }
        if (from != loaded &&
            !(equip(self, wanted) &&
              stream_fetch(from, type, wanted->chunk,
                           size_mul(wanted->first / all->row, each->from_row),
                           asked * each->from_row, got) &&
              meet_rows(self, from, wanted->first / all->row, *got / each->from_row, &rows))) {
            return false;
        }
        loaded = from;
        copy_piece(all, each, wanted->to, wanted->chunk, rows, dtype_size(type));
    }
    *got = size_min(rows, asked) * all->row;
    return true;
}

/* Zeros may be given only for a row that the streams have. */
static bool probe_row(const stream *self, size_t row, size_t *found) {
    const splice *all = self->state;
    *found = SIZE_MAX;
    for (const placed_piece *each = all->pieces; each < all->pieces + all->count; each++) {
        stream *from = each->taken.from;
        double element[2];
        size_t got = 0;
        if (from != NULL && !(stream_fetch(from, from->layout.type, element,
                                           size_mul(row, each->from_row), 1, &got) &&
                              meet_rows(self, from, row, got, found))) {
            return false;
        }
    }
    return true;
}

/* Whole places that are near each other, from the element `source` of the piece's stream on. */
static bool gather_places(const stream *self, const axis_piece *taken, size_t source, size_t places,
                          request *wanted, size_t *got) {
    const size_t place = ((const splice *)self->state)->place;
    const size_t size = dtype_size(self->layout.type);
    const size_t stride = magnitude(taken->step) * place;
    const size_t reach = (size_min(places, CHUNK_BYTES / size / stride) - 1) * stride;
    const size_t lead = taken->step < 0 ? reach : 0;
    if (!equip(self, wanted) || !stream_fetch(taken->from, self->layout.type, wanted->chunk,
                                              source - lead, reach + place, got)) {
        return false;
    }
    places = (*got + stride - place) / stride;
    copy_stepped(wanted->to, place * size, wanted->chunk + lead * size,
                 taken->step * (ptrdiff_t)(place * size), places, place * size);
    *got = places * place;
    return true;
}

static bool lie_near(ptrdiff_t step, size_t place_bytes) {
    return place_bytes < DIRECT_BYTES && size_mul(magnitude(step) - 1, place_bytes) <= GAP_BYTES;
}

/* Some elements of one piece in one row, from its element `within` on. */
static bool fetch_piece(const stream *self, const placed_piece *piece, size_t row, size_t within,
                        request *wanted, size_t *got) {
    const size_t place = ((const splice *)self->state)->place;
    const axis_piece *taken = &piece->taken;
    const dtype type = self->layout.type;
    const size_t count = size_min(wanted->count, size_mul(taken->count, place) - within);
    if (taken->from == NULL) {
        fill_zeros(type, wanted->to, count);
        *got = count;
        return true;
    }
    const size_t moved = size_mul(within / place, magnitude(taken->step));
    const size_t index = taken->step < 0 ? taken->first - moved : size_add(taken->first, moved);
    const size_t source =
        size_add(size_mul(row, piece->from_row), size_add(size_mul(index, place), within % place));
    if (taken->step == 1) {
        return stream_fetch(taken->from, type, wanted->to, source, count, got);
    }
    if (within % place == 0 && count > place && lie_near(taken->step, place * dtype_size(type))) {
        return gather_places(self, taken, source, count / place, wanted, got);
    }
    return stream_fetch(taken->from, type, wanted->to, source,
                        size_min(count, place - within % place), got);
}

static size_t piece_at(const splice *all, size_t place) {
    size_t low = 0;
    for (size_t high = all->count; high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        *(all->pieces[middle].start <= place ? &low : &high) = middle;
    }
    return low;
}

static size_t place_pieces(splice *all) {
    size_t length = 0;
    for (placed_piece *each = all->pieces; each < all->pieces + all->count; each++) {
        each->start = length;
        length = size_add(length, each->taken.count);
    }
    return length;
}

static bool fetch_run(stream *self, request *wanted, size_t *got) {
    splice *all = self->state;
    const size_t row = wanted->first / all->row;
    const size_t at = wanted->first % all->row;
    *got = 1;
    if (all->probes && !probe_row(self, row, got)) {
        return false;
    }
    while (*got > 0) {
        placed_piece *piece = &all->pieces[piece_at(all, at / all->place)];
        stream *from = piece->taken.from;
        const size_t within = at - piece->start * all->place;
        const bool is_open = piece->taken.count == LENGTH_UNKNOWN && all->count > 1;
        /* The pieces after a pipe have their places once it has been read to its end. */
        if ((is_open && !stream_skip(from, within - size_min(within, from->position))) ||
            !fetch_piece(self, piece, row,
                         size_min(within, size_mul(piece->taken.count, all->place)), wanted, got)) {
            return false;
        }
        if (*got > 0 || !is_open) {
            break;
        }
        piece->taken.count = from->position / all->place;
        (void)place_pieces(all);
        *got = 1;
    }
    return true;
}

static bool fetch_spliced(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const splice *all = self->state;
    request wanted = {elements, first, count, NULL};
    bool well = true;
    for (size_t step = 1; well && step > 0 && wanted.count > 0 && wanted.first < all->end;) {
        well = all->batch_rows > 0 && wanted.first % all->row == 0 && wanted.count >= all->row
                   ? fetch_short_rows(self, &wanted, &step)
                   : fetch_run(self, &wanted, &step);
        step = well ? step : 0;
        wanted.to += step * dtype_size(self->layout.type);
        wanted.first += step;
        wanted.count -= step;
    }
    free(wanted.chunk);
    *got = count - wanted.count;
    return well;
}

/* The element of the result up to which a piece has arrived; SIZE_MAX if all of it has. */
static size_t arrived_until(const splice *all, const placed_piece *piece) {
    const axis_piece *taken = &piece->taken;
    const size_t end =
        taken->from == NULL ? SIZE_MAX : size_add(taken->from->position, stream_ready(taken->from));
    if (end == SIZE_MAX || all->row != SIZE_MAX) {
        return end == SIZE_MAX ? end : size_mul(end / piece->from_row, all->row);
    }
    const size_t arrived = end / all->place;
    const size_t places =
        size_ceil_div(arrived - size_min(arrived, taken->first), magnitude(taken->step));
    return places >= taken->count ? SIZE_MAX : size_mul(size_add(piece->start, places), all->place);
}

static size_t spliced_ready(const stream *self) {
    const splice *all = self->state;
    const bool is_one_row = all->row == SIZE_MAX;
    const size_t first = is_one_row ? piece_at(all, self->position / all->place) : 0;
    size_t end = SIZE_MAX;
    for (size_t i = first; i < all->count; i++) {
        end = size_min(end, arrived_until(all, &all->pieces[i]));
        if (is_one_row && i + 1 < all->count && all->pieces[i].taken.count == LENGTH_UNKNOWN &&
            end == SIZE_MAX) {
            end = size_add(self->position, CHUNK_BYTES); /* it has ended, but not been read */
        }
    }
    return end == SIZE_MAX ? end : end - size_min(end, self->position);
}

static size_t place_elements(const layout *tensor, size_t axis) {
    size_t elements = 1;
    for (size_t inner = layout_stored_axis(tensor, axis) + 1; inner < tensor->rank; inner++) {
        elements = size_mul(elements, tensor->shape[layout_stored_axis(tensor, inner)]);
    }
    return elements;
}

/* Whether the piece, or the next of the same stream, returns to an earlier place. */
static bool goes_back(const axis_piece *piece, const axis_piece *end) {
    return piece->count > 0 &&
           (piece->step < 0 ||
            (piece + 1 < end && piece[1].from == piece->from &&
             piece[1].first <= piece->first + (piece->count - 1) * (size_t)piece->step));
}

/* Makes each pipe fit for the way in which it will be read. */
static bool prepare_pipes(size_t axis, const axis_piece *pieces, size_t count, bool probes) {
    const axis_piece *end = pieces + count;
    for (const axis_piece *each = pieces; each < end;) {
        stream *from = each->from;
        bool returns = probes;
        for (; each < end && each->from == from; each++) {
            returns = returns || (from != NULL && goes_back(each, end));
        }
        if (from == NULL || stream_is_seekable(from) ||
            !(returns || from->access == ACCESS_POURED)) {
            continue;
        }
        const layout *tensor = &from->layout;
        const size_t row = size_mul(tensor->shape[axis], place_elements(tensor, axis));
        const bool holds = from->access == ACCESS_IN_ORDER && row > 0 &&
                           layout_stored_axis(tensor, axis) > 0 &&
                           size_mul(row, dtype_size(tensor->type)) <=
                               size_min(MOST_HELD_BYTES, from->limits->memory / SHARE_OF_BUDGET);
        if (!(holds ? stream_hold_rows(from, row) : stream_settle(from))) {
            return false;
        }
    }
    return true;
}

/* Rows are read whole if they are short, and little of them is left out. */
static size_t count_batch_rows(const splice *all, size_t size) {
    const size_t place_bytes = all->place * size;
    size_t widest = 1;
    for (const placed_piece *each = all->pieces; each < all->pieces + all->count;) {
        const placed_piece *first = each;
        size_t covered = 0;
        for (; each < all->pieces + all->count && each->taken.from == first->taken.from; each++) {
            const axis_piece *taken = &each->taken;
            const size_t reads = lie_near(taken->step, place_bytes) ? magnitude(taken->step) : 1;
            covered = size_add(covered, size_mul(size_mul(taken->count, reads), place_bytes));
            covered = size_add(covered, GAP_BYTES);
        }
        if (size_mul(first->from_row, size) > size_min(covered, DIRECT_BYTES)) {
            return 0;
        }
        widest = size_max(widest, first->from_row);
    }
    return all->row == SIZE_MAX ? 0 : CHUNK_BYTES / size / widest;
}

static bool add_piece(stream *self, size_t axis, axis_piece taken) {
    splice *all = self->state;
    stream *from = taken.from = taken.from == self ? self->inner : taken.from;
    const bool is_new = all->count == 0 || all->pieces[all->count - 1].taken.from != from;
    if (from != NULL && from != self->inner && is_new && !stream_keep(self, from)) {
        return false;
    }
    if (from != NULL) {
        self->access = from->access < self->access ? from->access : self->access;
    }
    if (from != NULL && taken.step > 0 && from->layout.shape[axis] != LENGTH_UNKNOWN) {
        const size_t length = from->layout.shape[axis]; /* it may have become known only now */
        const size_t left = length - size_min(length, taken.first);
        taken.count = size_min(taken.count, size_ceil_div(left, (size_t)taken.step));
    }
    if (taken.count > 0) {
        taken.step = taken.count == 1 ? 1 : taken.step;
        all->has_zeros = all->has_zeros || from == NULL;
        all->pieces[all->count++] = (placed_piece){
            taken, 0, from == NULL ? 0 : size_mul(from->layout.shape[axis], all->place)};
    }
    return true;
}

/* The streams whose rows are counted already must have as many as each other. */
static bool count_rows(stream *self, size_t axis, const axis_piece *pieces, size_t count,
                       size_t *rows) {
    const size_t outermost = layout_stored_axis(&self->layout, 0);
    size_t known = self->layout.shape[outermost];
    *rows = known;
    for (size_t i = 0; axis != outermost && i < count; i++) {
        stream *from = pieces[i].from;
        if (from != NULL && pieces[i].count == 0 && !stream_learn_shape(from)) {
            return false;
        }
        if (from != NULL && from->layout.shape[outermost] == LENGTH_UNKNOWN) {
            *rows = LENGTH_UNKNOWN;
        } else if (from != NULL &&
                   !agree_on_rows(self, from, from->layout.shape[outermost], &known)) {
            return false;
        }
    }
    return true;
}

bool stream_splice(stream *self, size_t axis, const axis_piece *pieces, size_t count, dtype type) {
    static const stream_methods methods = {.fetch = fetch_spliced, .ready = spliced_ready};
    const size_t outermost = layout_stored_axis(&self->layout, 0);
    size_t rows = 0;
    if (!count_rows(self, axis, pieces, count, &rows) ||
        !prepare_pipes(axis, pieces, count,
                       axis != outermost && rows == LENGTH_UNKNOWN && count > 1) ||
        !count_rows(self, axis, pieces, count, &rows)) {
        return false;
    }
    splice *all = stream_wrap(self, &methods, sizeof *all + count * sizeof *all->pieces);
    if (all == NULL) {
        return false;
    }
    layout *tensor = &self->layout;
    bool may_end_sooner = false;
    size_t sure_length = 0;
    all->end = SIZE_MAX;
    all->place = size_max(place_elements(tensor, axis), 1);
    for (size_t i = 0; i < count; i++) {
        if (!add_piece(self, axis, pieces[i])) {
            return false;
        }
        const stream *from = pieces[i].from;
        const bool is_open = from != NULL && from->layout.shape[axis] == LENGTH_UNKNOWN;
        may_end_sooner = may_end_sooner || (is_open && pieces[i].count > 0);
        sure_length = size_add(sure_length,
                               is_open || pieces[i].count == LENGTH_UNKNOWN ? 0 : pieces[i].count);
    }
    const size_t length = place_pieces(all);
    tensor->type = type;
    tensor->shape[outermost] = rows;
    tensor->shape[axis] = may_end_sooner ? LENGTH_UNKNOWN : length;
    all->row = axis == outermost ? SIZE_MAX : size_max(size_mul(length, all->place), 1);
    all->probes = axis != outermost && rows == LENGTH_UNKNOWN && all->count > 1;
    all->batch_rows = count_batch_rows(all, dtype_size(type));
    size_t extent = size_mul(dtype_size(type), size_max(sure_length, 1));
    for (size_t other = 0; other < tensor->rank; other++) {
        const bool counts = other != axis && tensor->shape[other] != LENGTH_UNKNOWN;
        extent = size_mul(extent, counts ? size_max(tensor->shape[other], 1) : 1);
    }
    return extent <= PTRDIFF_MAX || stream_fail(self, "the result would be too large");
}
