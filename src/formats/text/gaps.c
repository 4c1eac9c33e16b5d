#include "formats/text/gaps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

/* Enough for the knots that are put aside for a block to be a fraction of it. */
enum { FEWEST_BLOCK_ROWS = 8 };

/* A value that is there. NaN while none is known. */
typedef struct {
    double place, value;
} knot;

typedef struct {
    stream *inner;
    spool *places;
    spool *aheads; /* for each block, the first knot of each part after it; NULL without NaNs */
    size_t rows;
    size_t parts; /* doubles in a row */
    size_t block_rows;
    bool holds;

    double *block;
    double *block_places;
    knot *behind, *ahead; /* the nearest of each part on either side of the block */
    size_t next_row;      /* the first that has not been `upper` */

    /* The rows on either side of the last sample. */
    double *lower, *upper;
    double lower_place, upper_place;
} gap_filler;

static size_t rows_in_block(const gap_filler *self, size_t block) {
    return size_min(self->block_rows, self->rows - block * self->block_rows);
}

static bool load_block(gap_filler *self, size_t block) {
    stream *inner = self->inner;
    const size_t signals = inner->layout.shape[0];
    const size_t first = block * self->block_rows;
    const size_t rows = rows_in_block(self, block);
    for (size_t i = 0; self->places == NULL && i < rows; i++) {
        self->block_places[i] = (double)(first + i);
    }
    if (!stream_read_at(inner, inner->layout.type, self->block, first * signals, rows * signals)) {
        return false;
    }
    for (size_t i = 0; inner->layout.type.is_complex && i < rows * self->parts; i += 2) {
        if (isnan(self->block[i]) || isnan(self->block[i + 1])) { /* it is missing as a whole */
            self->block[i] = self->block[i + 1] = NAN;
        }
    }
    return self->places == NULL || spool_read_at(self->places, self->block_places,
                                                 first * sizeof(double), rows * sizeof(double));
}

static double between(knot before, knot after, double place) {
    if (isnan(after.value) || place == before.place) {
        return isnan(before.value) ? after.value : before.value;
    }
    if (isnan(before.value) || place >= after.place) {
        return after.value;
    }
    const double share = (place - before.place) / (after.place - before.place);
    return before.value + share * (after.value - before.value);
}

static void patch_part(gap_filler *self, size_t part, size_t rows) {
    double *values = self->block + part;
    knot *before = &self->behind[part];
    for (size_t gap = 0, end = 0; gap < rows; gap = end + 1) {
        for (end = gap; end < rows && isnan(values[end * self->parts]); end++) {
        }
        const knot after = end < rows ? (knot){self->block_places[end], values[end * self->parts]}
                                      : self->ahead[part];
        for (size_t i = gap; i < end; i++) {
            values[i * self->parts] = between(*before, after, self->block_places[i]);
        }
        *before = end < rows ? after : *before;
    }
}

static bool load_patched(gap_filler *self, size_t block) {
    const size_t bytes = self->parts * sizeof(knot);
    if (!load_block(self, block) ||
        (self->aheads != NULL && !spool_read_at(self->aheads, self->ahead, block * bytes, bytes))) {
        return false;
    }
    for (size_t part = 0; self->aheads != NULL && part < self->parts; part++) {
        patch_part(self, part, rows_in_block(self, block));
    }
    return true;
}

/* A row that is no later than the one before it is passed over. */
static bool advance_to(gap_filler *self, double place) {
    while (self->upper_place < place && self->next_row < self->rows) {
        const size_t row = self->next_row % self->block_rows;
        if (row == 0 && !load_patched(self, self->next_row / self->block_rows)) {
            return false;
        }
        self->next_row++;
        if (self->block_places[row] > self->upper_place) {
            double *spare = self->lower;
            self->lower = self->upper;
            self->lower_place = self->upper_place;
            self->upper =
                memcpy(spare, self->block + row * self->parts, self->parts * sizeof(double));
            self->upper_place = self->block_places[row];
        }
    }
    return true;
}

static bool fetch_filled(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    gap_filler *self = base->state;
    const size_t doubles = base->layout.type.is_complex ? 2 : 1;
    double *out = elements;
    size_t sample = first * doubles / self->parts;
    size_t part = first * doubles % self->parts;
    for (size_t left = count * doubles; left > 0; sample++, part = 0) {
        const double place = (double)sample;
        if (!advance_to(self, place)) {
            return false;
        }
        const double share =
            self->holds ? 0 : (place - self->lower_place) / (self->upper_place - self->lower_place);
        for (; part < self->parts && left > 0; part++, left--) {
            *out++ = place >= self->upper_place
                         ? self->upper[part]
                         : self->lower[part] + share * (self->upper[part] - self->lower[part]);
        }
    }
    *got = count;
    return true;
}

/* From the last block to the first, so that no gap needs a search, however long it is. */
static bool find_aheads(gap_filler *self, size_t *filled) {
    const size_t bytes = self->parts * sizeof(knot);
    const size_t blocks = size_ceil_div(self->rows, self->block_rows);
    if (!spool_open(size_mul(blocks, bytes), self->inner->limits, &self->aheads)) {
        return false;
    }
    for (size_t part = 0; part < self->parts; part++) {
        self->behind[part] = self->ahead[part] = (knot){NAN, NAN};
    }
    for (size_t block = blocks; block-- > 0;) {
        if (!spool_write_at(self->aheads, self->ahead, block * bytes, bytes) ||
            !load_block(self, block)) {
            return false;
        }
        for (size_t row = rows_in_block(self, block); row-- > 0;) {
            const double *values = self->block + row * self->parts;
            for (size_t part = 0; part < self->parts; part++) {
                if (isnan(values[part])) {
                    ++*filled;
                } else {
                    self->ahead[part] = (knot){self->block_places[row], values[part]};
                }
            }
        }
    }
    return true;
}

static void release_filler(void *state) {
    gap_filler *self = state;
    spool_close(self->places);
    spool_close(self->aheads);
    free(self->block);
    free(self->block_places);
    free(self->behind);
    free(self->ahead);
    free(self->lower);
    free(self->upper);
}

static bool allocate(gap_filler *self) {
    self->block = calloc(size_mul(self->block_rows, self->parts), sizeof(double));
    self->block_places = calloc(self->block_rows, sizeof(double));
    self->behind = calloc(self->parts, sizeof(knot));
    self->ahead = calloc(self->parts, sizeof(knot));
    self->lower = calloc(self->parts, sizeof(double));
    self->upper = calloc(self->parts, sizeof(double));
    return (self->block != NULL && self->block_places != NULL && self->behind != NULL &&
            self->ahead != NULL && self->lower != NULL && self->upper != NULL) ||
           report_no_memory(self->inner->limits->report);
}

static bool fetch_unchanged(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return stream_fetch(self->inner, self->layout.type, elements, first, count, got);
}

bool gaps_fill(stream *rows, spool *places, size_t length, bool holds, bool may_have_nans,
               size_t *filled) {
    static const stream_methods filling = {.fetch = fetch_filled, .release = release_filler};
    static const stream_methods passing = {.fetch = fetch_unchanged, .release = release_filler};
    gap_filler *self = stream_wrap(rows, &filling, sizeof *self);
    if (self == NULL) {
        spool_close(places);
        return false;
    }
    layout *tensor = &rows->layout;
    self->inner = rows->inner;
    self->places = places;
    self->holds = holds;
    self->rows = tensor->shape[1];
    self->parts = tensor->shape[0] * (tensor->type.is_complex ? 2 : 1);
    self->block_rows = size_min(
        size_max(CHUNK_BYTES / sizeof(double) / self->parts, FEWEST_BLOCK_ROWS), self->rows);
    self->upper_place = -1;
    tensor->shape[1] = length;
    *filled = 0;
    if (!allocate(self) || (may_have_nans && !find_aheads(self, filled))) {
        return false;
    }
    *filled /= tensor->type.is_complex ? 2 : 1;
    if (places == NULL && *filled == 0) {
        rows->methods = &passing;
    } else {
        rows->access = ACCESS_IN_ORDER;
    }
    return true;
}
