/* The views that only renumber elements. */
#include "data/views/view.h"

#include <string.h>

#include "base/checked.h"
#include "data/drain.h"
#include "data/stream_link.h"

/* A pipe cannot go back for the other half of a complex number, so the last one is kept. */
typedef struct {
    double parts[2];
    size_t next; /* the number after that one */
} halved_number;

static bool fetch_reshaped(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    return stream_fetch(self->inner, self->layout.type, elements, first, count, got);
}

static size_t reshaped_ready(const stream *self) {
    return stream_ready(self->inner);
}

static bool pour_reshaped(stream *self, sink *output) {
    return stream_pour(self->inner, output);
}

/* After the layout has changed from the inner stream's. */
static void keep_end_labels(stream *self) {
    const layout *before = &self->inner->layout;
    const layout *after = &self->layout;
    const axis_label *labelled = self->inner->labels.axes;
    const size_t most = size_min(before->rank, after->rank);
    self->labels = (tensor_labels){.name = self->labels.name, .unit = self->labels.unit};
    size_t kept = 1;
    for (; kept <= most && before->shape[before->rank - kept] == after->shape[after->rank - kept];
         kept++) {
        self->labels.axes[after->rank - kept] = labelled[before->rank - kept];
    }
    for (size_t axis = 0; axis + kept <= most && before->shape[axis] == after->shape[axis];
         axis++) {
        self->labels.axes[axis] = labelled[axis];
    }
}

static bool renumber(stream *self, const stream_methods *methods, layout tensor, bool is_complex) {
    if ((methods->pour != NULL ? stream_link : stream_wrap)(self, methods, sizeof(halved_number)) ==
        NULL) {
        return false;
    }
    self->layout = tensor;
    self->layout.type = (dtype){self->inner->layout.type.part, is_complex};
    keep_end_labels(self);
    return true;
}

bool stream_reshape(stream *self, const layout *tensor) {
    static const stream_methods methods = {
        .fetch = fetch_reshaped, .ready = reshaped_ready, .pour = pour_reshaped};
    return renumber(self, &methods, *tensor, self->layout.type.is_complex);
}

bool stream_convert(stream *self, dtype type) {
    static const stream_methods methods = {.fetch = fetch_reshaped};
    if (!dtype_equal(type, self->layout.type) && stream_wrap(self, &methods, 0) == NULL) {
        return false;
    }
    self->layout.type = type;
    return true;
}

bool stream_drop_axis(stream *self, size_t axis) {
    layout tensor = self->layout;
    layout_drop_axis(&tensor, axis);
    if (!stream_reshape(self, &tensor)) {
        return false;
    }
    self->labels = self->inner->labels;
    labels_remove_axis(&self->labels, tensor.rank + 1, axis);
    return true;
}

static bool fetch_paired(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    stream *inner = self->inner;
    size_t parts = 0;
    if (!stream_fetch(inner, inner->layout.type, elements, size_mul(2, first), 2 * count, &parts)) {
        return false;
    }
    *got = parts / 2;
    return parts % 2 == 0 || stream_fail(self, "--in-pairs: the last value has no partner");
}

static size_t pairs_ready(const stream *self) {
    const size_t parts = stream_ready(self->inner);
    return parts == SIZE_MAX ? parts : parts / 2;
}

bool stream_pair(stream *self, const layout *tensor) {
    static const stream_methods methods = {.fetch = fetch_paired, .ready = pairs_ready};
    if (!renumber(self, &methods, *tensor, true)) {
        return false;
    }
    self->labels.name = NULL;
    return true;
}

static bool fetch_half(stream *self, char *to, size_t part, size_t *got) {
    halved_number own = {0};
    halved_number *held = stream_is_seekable(self) ? &own : self->state;
    const size_t size = dtype_size(self->layout.type);
    *got = 1;
    if (held->next != part / 2 + 1 &&
        !stream_fetch(self->inner, self->inner->layout.type, held->parts, part / 2, 1, got)) {
        return false;
    }
    held->next = *got == 1 ? part / 2 + 1 : 0;
    memcpy(to, (char *)held->parts + part % 2 * size, *got * size);
    return true;
}

static bool fetch_unpaired(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    *got = 0;
    for (size_t step = 1; step > 0 && *got < count; *got += step) {
        char *to = (char *)elements + *got * dtype_size(self->layout.type);
        const size_t whole = (first + *got) % 2 == 0 ? (count - *got) / 2 : 0;
        if (!(whole == 0 ? fetch_half(self, to, first + *got, &step)
                         : stream_fetch(self->inner, self->inner->layout.type, to,
                                        (first + *got) / 2, whole, &step))) {
            return false;
        }
        step *= whole == 0 ? 1 : 2;
    }
    return true;
}

bool stream_unpair(stream *self, const layout *tensor) {
    static const stream_methods methods = {.fetch = fetch_unpaired};
    return renumber(self, &methods, *tensor, false);
}
