#include "ops/stretches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"

enum { MOST_STRETCHES = 1 << 24 }; /* of uneven samples, where most would then be empty */

static size_t sample_bytes(const stream *input) {
    return size_mul(signals_count(&input->layout), dtype_size(input->layout.type));
}

/* Each bound is rounded by itself, so that the stretches do not drift. */
static size_t samples_in(const stretches *self, double count) {
    return (size_t)fmin(round(count * self->seconds * self->rate), 0x1p62);
}

static bool check_times(stream *input, double seconds, double rate) {
    const double *times = signals_axis(input)->values;
    for (size_t i = 1; times != NULL && i < signals_length(&input->layout); i++) {
        if (!(times[i] >= times[i - 1])) {
            return stream_fail(input, "--every needs the rows in the order of their times");
        }
    }
    if (times != NULL) {
        const size_t length = signals_length(&input->layout);
        return (times[length - 1] - times[0]) / seconds <= MOST_STRETCHES ||
               stream_fail(input, "--every: %.10g s is too short for these times", seconds);
    }
    if (rate == 0) {
        return stream_fail(input, "--every needs the sample rate; give --rate");
    }
    return seconds * rate >= 1 ||
           stream_fail(input, "--every: %.10g s is less than a sample at %.10g Hz", seconds, rate);
}

stretches *stretches_create(stream *input, double seconds, double rate) {
    stretches *self = arena_allocate(input->limits, 1, sizeof *self);
    size_t length = 0;
    if (self == NULL || !signals_measure(input, 1, &length) ||
        !signals_require_time_unit(input, "--every")) {
        return NULL;
    }
    *self = (stretches){.input = input, .seconds = seconds, .rate = signals_rate(input)};
    self->rate = self->rate != 0 ? self->rate : rate;
    if (!check_times(input, seconds, self->rate)) {
        return NULL;
    }
    const size_t bytes = size_mul(samples_in(self, 1.5) + 2, sample_bytes(input));
    const bool comes_in_time = input->layout.order == ORDER_F || signals_count(&input->layout) == 1;
    if (input->access != ACCESS_IN_ORDER || !comes_in_time || signals_axis(input)->values != NULL ||
        bytes > input->limits->memory / 8 || sample_bytes(input) == 0) {
        return stream_make_seekable(input) ? self : NULL;
    }
    self->held = stream_chunk(input->limits, bytes);
    return self->held != NULL && arena_defer(input->limits, free, self->held) ? self : NULL;
}

static void advance_by_times(stretches *self, const double *times, double index) {
    const size_t total = signals_length(&self->input->layout);
    const double step = total > 1 ? (times[total - 1] - times[0]) / (double)(total - 1) : 0;
    const double end = times[0] + (index + 1 - 1e-9) * self->seconds;
    self->now.time = times[0] + index * self->seconds;
    self->is_last = times[total - 1] < end || times[total - 1] + step < end + self->seconds / 2;
    self->now.length = 0;
    while (self->now.first + self->now.length < total &&
           (self->is_last || times[self->now.first + self->now.length] < end)) {
        self->now.length++;
    }
}

/* Drops the stretch before, and waits for `wanted` samples or the end. */
static bool hold(stretches *self, size_t wanted) {
    stream *input = self->input;
    const size_t size = sample_bytes(input);
    const size_t signals = signals_count(&input->layout);
    size_t got = 0;
    self->held_length -= self->now.length;
    memmove(self->held, self->held + self->now.length * size, self->held_length * size);
    const bool well = stream_read(input, input->layout.type, self->held + self->held_length * size,
                                  (wanted - self->held_length) * signals, &got);
    self->held_length += got / signals;
    return well;
}

bool stretches_advance(stretches *self) {
    const axis_label *axis = signals_axis(self->input);
    const double index = (double)self->count++;
    self->now.first += self->now.length;
    if (axis->values != NULL) {
        advance_by_times(self, axis->values, index);
        return true;
    }
    const size_t length = samples_in(self, index + 1) - self->now.first;
    const size_t wanted = size_max(samples_in(self, index + 1.5) - self->now.first, length + 1);
    if (self->held != NULL && !hold(self, wanted)) {
        return false;
    }
    const size_t left = self->held != NULL ? self->held_length
                                           : signals_length(&self->input->layout) - self->now.first;
    self->is_last = left < wanted;
    self->now.length = self->is_last ? left : length;
    self->now.time = (axis->start * self->rate + (double)self->now.first) / self->rate;
    return true;
}

typedef struct {
    const stretches *all;
    stretch which;
} shown_stretch;

static bool fetch_stretch(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    const stretches *from = ((const shown_stretch *)self->state)->all;
    const stretch which = ((const shown_stretch *)self->state)->which;
    const dtype type = self->layout.type;
    const size_t size = dtype_size(type);
    *got = count;
    if (from->held != NULL) {
        memcpy(elements, from->held + first * size, count * size);
        return true;
    }
    if (self->layout.order == ORDER_F) {
        return stream_read_at(from->input, type, elements,
                              which.first * signals_count(&self->layout) + first, count);
    }
    const size_t total = signals_length(&from->input->layout);
    bool well = true;
    for (size_t done = 0, run = 0; well && done < count; done += run) {
        const size_t place = (first + done) % which.length;
        run = size_min(count - done, which.length - place);
        well = stream_read_at(from->input, type, (char *)elements + done * size,
                              (first + done) / which.length * total + which.first + place, run);
    }
    return well;
}

stream *stretches_show(const stretches *self, stretch which, const resources *limits) {
    static const stream_methods methods = {.fetch = fetch_stretch};
    const stream *input = self->input;
    stream *shown = stream_create(input->name, limits);
    shown_stretch *state = shown == NULL ? NULL : stream_wrap(shown, &methods, sizeof *state);
    if (state == NULL) {
        return NULL;
    }
    *state = (shown_stretch){self, which};
    shown->layout = input->layout;
    shown->layout.shape[input->layout.rank - 1] = which.length;
    shown->labels = input->labels;
    shown->origin = input->origin;
    shown->access = self->held != NULL ? ACCESS_ANYWHERE : input->access;
    return axis_take(limits, signals_axis(shown), signals_length(&input->layout), which.first, 1,
                     which.length)
               ? shown
               : NULL;
}
