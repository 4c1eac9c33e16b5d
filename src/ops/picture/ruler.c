#include "ops/picture/ruler.h"

#include <stdlib.h>

#include "base/arena.h"
#include "ops/picture/captions.h"

typedef struct {
    double value;
    size_t place;
} listed_place;

/* What is not finite goes last. */
static int by_value(const void *first, const void *second) {
    const listed_place *a = first;
    const listed_place *b = second;
    const double x = isfinite(a->value) ? a->value : INFINITY;
    const double y = isfinite(b->value) ? b->value : INFINITY;
    return x != y ? (x > y) - (x < y) : (a->place > b->place) - (a->place < b->place);
}

static bool rises(const double *values, size_t count) {
    bool all = true;
    for (size_t i = 0; all && i < count; i++) {
        all = isfinite(values[i]) && (i == 0 || values[i] >= values[i - 1]);
    }
    return all;
}

static bool falls(const axis_label *even) {
    return (even->span < 0) != (even->per < 0);
}

static bool sort_list(const resources *limits, ruler *self) {
    size_t *ranks = arena_allocate(limits, self->length, sizeof *ranks);
    double *sorted = arena_allocate(limits, self->length, sizeof *sorted);
    listed_place *places = calloc(self->length, sizeof *places);
    if (ranks == NULL || sorted == NULL || places == NULL) {
        free(places);
        return report_no_memory(limits->report);
    }
    for (size_t i = 0; i < self->length; i++) {
        places[i] = (listed_place){self->label->values[i], i};
    }
    qsort(places, self->length, sizeof *places, by_value);
    for (size_t rank = 0; rank < self->length; rank++) {
        ranks[places[rank].place] = rank;
        sorted[rank] = places[rank].value;
        self->end -= isfinite(sorted[rank]) ? 0 : 1;
    }
    free(places);
    self->is_shuffled = true;
    self->ranks = ranks;
    self->sorted = sorted;
    return true;
}

bool ruler_open(const resources *limits, const axis_label *label, size_t length,
                const char *plain_name, ruler *opened) {
    if (caption_lists_signals(label)) { /* they stand evenly, and count from 1 as in --channel */
        const axis_label named = {.name = label->name, .names = label->names};
        const axis_label numbered = {.name = "channel", .start = 1, .span = 1, .per = 1};
        label = arena_copy(limits, label->names != NULL ? &named : &numbered, sizeof *label);
        if (label == NULL) {
            return false;
        }
    }
    *opened = (ruler){.label = label,
                      .length = length,
                      .end = length,
                      .is_shuffled = label->per != 0 && (label->is_wrapped || falls(label))};
    return caption_axis(limits, label, length, plain_name, &opened->along) &&
           (label->per != 0 || label->values == NULL || rises(label->values, length) ||
            sort_list(limits, opened));
}

size_t ruler_shuffled_rank(const ruler *self, size_t place) {
    if (self->ranks != NULL) {
        return self->ranks[place];
    }
    const size_t turned = self->label->is_wrapped ? place + self->length / 2 : place;
    const size_t unwrapped = turned < self->length ? turned : turned - self->length;
    return falls(self->label) ? self->length - 1 - unwrapped : unwrapped;
}

size_t ruler_shuffled_run(const ruler *self, size_t place, size_t cell) {
    const size_t rank = ruler_shuffled_rank(self, place);
    return self->ranks != NULL  ? 1
           : falls(self->label) ? rank + 1 - self->cuts[cell]
                                : self->cuts[cell + 1] - rank;
}

double ruler_coordinate(const ruler *self, size_t rank) {
    const axis_label *label = self->label;
    const size_t length = self->length;
    if (label->per == 0) {
        return self->sorted != NULL ? self->sorted[rank] : axis_coordinate(label, length, rank);
    }
    const size_t unwrapped = falls(label) ? length - 1 - rank : rank;
    return axis_coordinate(
        label, length, label->is_wrapped ? (unwrapped + length - length / 2) % length : unwrapped);
}

size_t ruler_find(const ruler *self, double value) {
    size_t low = self->first;
    for (size_t high = self->end; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (ruler_coordinate(self, middle) < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool ruler_set_scale(ruler *self, axis_scale scale, const stream *input) {
    self->along.scale = scale;
    if (scale != AXIS_LINEAR && ruler_find(self, 0) > 0) {
        return stream_fail(input, "this --freq-scale cannot show negative frequencies");
    }
    self->first = scale == AXIS_LOG ? ruler_find(self, nextafter(0, 1)) : 0;
    return self->first < self->end ||
           stream_fail(input, "none of its coordinates has a place on the axis");
}

/* How far any place lies from where even steps would put it, as a share of the axis. */
static double unevenness(const ruler *self, axis_scale scale) {
    const size_t last = self->end - 1;
    const axis whole = {
        .scale = scale, .from = ruler_coordinate(self, 0), .to = ruler_coordinate(self, last)};
    double most = 0;
    for (size_t rank = 1; rank < last; rank++) {
        most = fmax(most, fabs(axis_place(&whole, ruler_coordinate(self, rank)) -
                               (double)rank / (double)last));
    }
    return most;
}

axis_scale ruler_natural_scale(const ruler *self) {
    if (self->label->per != 0 || !axis_is_frequency(self->label) || self->end < 3 ||
        ruler_coordinate(self, 0) < 0) {
        return AXIS_LINEAR;
    }
    const double plain = unevenness(self, AXIS_LINEAR) / 2; /* another must be clearly better */
    const double log = ruler_coordinate(self, 0) > 0 ? unevenness(self, AXIS_LOG) : INFINITY;
    const double mel = self->along.unit == UNIT_HERTZ ? unevenness(self, AXIS_MEL) : INFINITY;
    return plain <= fmin(log, mel) + 1e-6 ? AXIS_LINEAR : log <= mel + 1e-6 ? AXIS_LOG : AXIS_MEL;
}

bool ruler_start_cells(const resources *limits, ruler *self, size_t most) {
    self->cuts = arena_allocate(limits, most + 1, sizeof *self->cuts);
    if (self->cuts != NULL) {
        self->cuts[0] = self->first;
    }
    return self->cuts != NULL;
}

bool ruler_cut(ruler *self, size_t end) {
    const bool adds = end > self->cuts[self->cells];
    if (adds) {
        self->cuts[++self->cells] = end;
    }
    return adds;
}

size_t ruler_search_cell(ruler *self, size_t rank) {
    if (rank < self->cuts[0] || rank >= self->cuts[self->cells]) {
        return SIZE_MAX;
    }
    size_t low = 0;
    for (size_t high = rank < self->cuts[1] ? 0 : self->cells; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (self->cuts[middle + 1] <= rank) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    self->latest = low;
    return low;
}
