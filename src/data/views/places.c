/* The views that keep, repeat or add places along one axis, and what they make of its label. */
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/store.h"
#include "data/views/splice.h"
#include "data/views/view.h"
#include "tensor/part.h"

/* More zeros than this on an axis of names leave it with none. */
enum { MOST_ADDED_NAMES = 1 << 16 };

static bool splice_own(stream *self, size_t axis, const axis_piece *pieces, size_t count) {
    return stream_splice(self, axis, pieces, count, self->layout.type);
}

bool stream_slice(stream *self, size_t axis, size_t first, ptrdiff_t step, size_t count) {
    const size_t length = self->layout.shape[axis];
    return (first == 0 && step == 1 && count == length) ||
           (splice_own(self, axis, &(axis_piece){self, first, count, step}, 1) &&
            axis_take(self->limits, &self->labels.axes[axis], length, first, step, count));
}

static bool fail_past_the_end(const stream *self) {
    return stream_fail(self, "--start is at or past its end");
}

static bool fetch_some(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return stream_fetch(self->inner, self->layout.type, elements, first, count, got) &&
           (*got > 0 || first > 0 || fail_past_the_end(self));
}

static size_t some_ready(const stream *self) {
    return stream_ready(self->inner);
}

bool stream_cut(stream *self, size_t start, size_t length) {
    static const stream_methods not_empty = {.fetch = fetch_some, .ready = some_ready};
    const size_t axis = self->layout.rank - 1;
    const size_t whole = self->layout.shape[axis];
    if (whole == LENGTH_UNKNOWN) {
        return stream_slice(self, axis, start, 1, length) &&
               (start == 0 || stream_wrap(self, &not_empty, 0) != NULL);
    }
    return start > 0 && start >= whole
               ? fail_past_the_end(self)
               : stream_slice(self, axis, start, 1, size_min(length, whole - start));
}

bool stream_pick(stream *self, const size_t *picks, size_t count) {
    if (self->layout.shape[0] == LENGTH_UNKNOWN && !stream_settle(self)) {
        return false;
    }
    const size_t length = self->layout.shape[0];
    axis_piece *pieces = stream_chunk(self->limits, size_mul(count, sizeof *pieces));
    for (size_t i = 0; pieces != NULL && i < count; i++) {
        pieces[i] = (axis_piece){self, picks[i], 1, 1};
    }
    const bool well = pieces != NULL && splice_own(self, 0, pieces, count);
    free(pieces);
    return well && axis_pick(self->limits, &self->labels.axes[0], length, picks, count);
}

static bool fetch_conjugate(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const dtype type = self->layout.type;
    if (!stream_fetch(self->inner, type, elements, first, count, got)) {
        return false;
    }
    part_take(PART_CONJ, type, elements, elements, *got);
    return true;
}

bool stream_run_backward(stream *self, dtype type) {
    static const stream_methods conjugating = {.fetch = fetch_conjugate};
    if (!stream_settle(self)) {
        return false;
    }
    const size_t axis = self->layout.rank - 1;
    const size_t length = self->layout.shape[axis];
    return stream_splice(self, axis, &(axis_piece){self, length - 1, length, -1}, 1, type) &&
           (!type.is_complex || stream_wrap(self, &conjugating, 0) != NULL);
}

/* The added places get `stem` and a number, or no text if that is NULL. */
static bool pad_texts(const resources *limits, const char *const **texts, const char *stem,
                      size_t before, size_t length, size_t after) {
    if (*texts == NULL || before + after > MOST_ADDED_NAMES) {
        *texts = NULL;
        return true;
    }
    const char **all = (const char **)arena_allocate(limits, before + length + after, sizeof *all);
    bool well = all != NULL;
    for (size_t i = 0, added = 0; well && i < before + length + after; i++) {
        all[i] = i >= before && i < before + length ? (*texts)[i - before]
                 : stem == NULL                     ? ""
                                                    : arena_text(limits, "%s%zu", stem, ++added);
        well = all[i] != NULL;
    }
    *texts = all;
    return well;
}

/* Only coordinates that rise or fall evenly say where the new places lie. */
static bool pad_label(const resources *limits, axis_label *axis, size_t before, size_t length,
                      size_t after) {
    if (axis->is_wrapped || axis->values != NULL) {
        *axis = (axis_label){.name = axis->name, .names = axis->names, .units = axis->units};
    } else if (axis->per != 0) {
        axis->start -= (double)before * axis->span / axis->per;
    }
    return pad_texts(limits, &axis->names, "zero", before, length, after) &&
           pad_texts(limits, &axis->units, NULL, before, length, after);
}

bool stream_pad(stream *self, size_t axis, size_t before, size_t after) {
    const size_t length = self->layout.shape[axis];
    const axis_piece pieces[] = {{NULL, 0, before, 1}, {self, 0, length, 1}, {NULL, 0, after, 1}};
    dtype type = self->layout.type;
    if (type.part == SCALAR_IQU8) { /* it has no zero */
        type = dtype_working(FFTK_SINGLE, type.is_complex);
    }
    return (before == 0 && after == 0) ||
           (stream_splice(self, axis, pieces, 3, type) &&
            pad_label(self->limits, &self->labels.axes[axis], before, length, after));
}

static bool roll_texts(const resources *limits, const char *const **texts, size_t length,
                       size_t shift) {
    if (*texts == NULL) {
        return true;
    }
    const char **rolled = (const char **)arena_allocate(limits, length, sizeof *rolled);
    for (size_t i = 0; rolled != NULL && i < length; i++) {
        rolled[(i + shift) % length] = (*texts)[i];
    }
    *texts = rolled;
    return rolled != NULL;
}

bool stream_roll(stream *self, size_t axis, size_t shift) {
    const size_t length = self->layout.shape[axis];
    const axis_piece pieces[] = {{self, length - shift, shift, 1}, {self, 0, length - shift, 1}};
    axis_label *label = &self->labels.axes[axis];
    return shift == 0 || (splice_own(self, axis, pieces, 2) &&
                          roll_texts(self->limits, &label->names, length, shift) &&
                          roll_texts(self->limits, &label->units, length, shift));
}
