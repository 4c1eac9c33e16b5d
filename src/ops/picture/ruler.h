/* An axis of a tensor, laid along a side of a picture. The "rank" of a place is its number in
 * rising order of the coordinates, whichever way they are stored. */
#ifndef OPS_PICTURE_RULER_H
#define OPS_PICTURE_RULER_H

#include "data/stream.h"
#include "picture/axis.h"

typedef struct {
    axis along; /* ruler_open leaves its ends to the caller */
    const axis_label *label;
    size_t length;
    size_t first, end; /* the ranks that have a place on the axis */

    bool is_shuffled; /* otherwise a place is its own rank */

    /* Of a list that does not rise, and otherwise NULL. */
    const size_t *ranks;
    const double *sorted;

    /* The ranks are cut into cells, each of which ends where the next begins. */
    size_t cells;
    size_t *cuts;  /* cells + 1 */
    size_t latest; /* the cell that was last asked for */
} ruler;

/* `plain_name` is for an axis with no label. The scale starts linear. */
bool ruler_open(const resources *limits, const axis_label *label, size_t length,
                const char *plain_name, ruler *opened);

/* Refuses a scale that would hide negative frequencies. A log scale leaves out 0. */
bool ruler_set_scale(ruler *self, axis_scale scale, const stream *input);

/* The scale on which listed frequencies are most evenly spaced. */
axis_scale ruler_natural_scale(const ruler *self);

double ruler_coordinate(const ruler *self, size_t rank);

/* Of the ranks with a place, the first that lies at `value` or beyond; or else `end`. */
size_t ruler_find(const ruler *self, double value);

size_t ruler_shuffled_rank(const ruler *self, size_t place);

static inline size_t ruler_rank(const ruler *self, size_t place) {
    return self->is_shuffled ? ruler_shuffled_rank(self, place) : place;
}

/* Makes room for `most` cells. Then each cut adds one that ends there, unless it would be empty,
 * and tells whether it did. */
bool ruler_start_cells(const resources *limits, ruler *self, size_t most);
bool ruler_cut(ruler *self, size_t end);

size_t ruler_search_cell(ruler *self, size_t rank);

/* The cell of a place, or SIZE_MAX if it is in none. It is quickest for places in order. */
static inline size_t ruler_cell(ruler *self, size_t place) {
    const size_t rank = ruler_rank(self, place);
    const size_t *cuts = self->cuts + self->latest;
    if (rank >= cuts[0] && rank < cuts[1]) {
        return self->latest;
    }
    const bool is_next = rank == cuts[1] && self->latest + 1 < self->cells;
    return is_next ? ++self->latest : ruler_search_cell(self, rank);
}

size_t ruler_shuffled_run(const ruler *self, size_t place, size_t cell);

/* How many places from that one on are sure to be in its cell, which may be none. */
static inline size_t ruler_run(const ruler *self, size_t place, size_t cell) {
    return cell == SIZE_MAX    ? 1
           : self->is_shuffled ? ruler_shuffled_run(self, place, cell)
                               : self->cuts[cell + 1] - place;
}

#endif
