/* The view that mixes signals. In Fortran order the signals are interleaved in frames;
 * in C order each is one run. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"
#include "signal/scaling.h"

/* Frames of more signals than this are taken apart first, as they would not fit a chunk. */
enum { MOST_INTERLEAVED = CHUNK_BYTES / 16 };

static bool prepare(stream *self) {
    if (self->layout.order == ORDER_F && self->layout.shape[0] <= MOST_INTERLEAVED) {
        return true;
    }
    return stream_reorder(self, ORDER_C) && stream_make_seekable(self);
}

typedef bool chunk_fetch(stream *self, void *chunk, void *elements, size_t first, size_t count,
                         size_t *got);

/* Each call has a chunk of its own, since many threads may read at once. */
static bool fetch_through_chunk(chunk_fetch *fetch, stream *self, void *elements, size_t first,
                                size_t count, size_t *got) {
    void *chunk = memory_allocate(CHUNK_BYTES);
    const bool fetched = chunk != NULL ? fetch(self, chunk, elements, first, count, got)
                                       : report_no_memory(self->limits->report);
    free(chunk);
    return fetched;
}

static bool read_frames(stream *from, dtype type, void *chunk, size_t frame, size_t *frames) {
    const size_t signals = from->layout.shape[0];
    size_t got = 0;
    const bool read =
        stream_fetch(from, type, chunk, size_mul(frame, signals), *frames * signals, &got);
    *frames = got / signals;
    return read;
}

/* The inner loop has a fixed length so that it becomes vector code. */
static void mix_stereo(float *restrict mean, const float *restrict frames, size_t count) {
    enum { GROUP = 8 };
    size_t done = 0;
    for (; done + GROUP <= count; done += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            mean[done + i] = 0.5F * frames[2 * (done + i)] + 0.5F * frames[2 * (done + i) + 1];
        }
    }
    for (; done < count; done++) {
        mean[done] = 0.5F * frames[2 * done] + 0.5F * frames[2 * done + 1];
    }
}

/* A sum that overflows is done again, of terms that are divided first. */
static void mix(double *mean, const double *frames, size_t count, size_t signals, size_t parts) {
    for (size_t frame = 0; frame < count; frame++) {
        for (size_t part = 0; part < parts; part++) {
            const double *terms = frames + frame * signals * parts + part;
            double sum = 0;
            for (size_t signal = 0; signal < signals; signal++) {
                sum += terms[signal * parts];
            }
            double value = isinf(sum) ? 0 : sum / (double)signals;
            for (size_t signal = 0; isinf(sum) && signal < signals; signal++) {
                value += terms[signal * parts] / (double)signals;
            }
            mean[frame * parts + part] = value;
        }
    }
}

static bool mix_frames(stream *self, void *chunk, void *elements, size_t first, size_t count,
                       size_t *got) {
    const dtype type = self->layout.type;
    const size_t signals = self->inner->layout.shape[0];
    const size_t parts = type.is_complex ? 2 : 1;
    const size_t most = CHUNK_BYTES / (signals * dtype_size(type));
    *got = 0;
    for (size_t frames = most; frames == most && *got < count; *got += frames) {
        frames = size_min(count - *got, most);
        if (!read_frames(self->inner, type, chunk, first + *got, &frames)) {
            return false;
        }
        if (type.part == SCALAR_FLOAT32) {
            mix_stereo((float *)elements + *got, chunk, frames);
        } else {
            mix((double *)elements + *got * parts, chunk, frames, signals, parts);
        }
    }
    return true;
}

/* Each value counts `weight` times. */
static bool add_runs(stream *self, double *run, double *sums, size_t first, size_t count,
                     double weight) {
    const dtype type = self->layout.type;
    const size_t length = layout_elements(&self->layout);
    const size_t reals = type.is_complex ? 2 * count : count;
    memset(sums, 0, count * dtype_size(type));
    for (size_t signal = 0; signal < self->inner->layout.shape[0]; signal++) {
        if (!stream_read_at(self->inner, type, run, signal * length + first, count)) {
            return false;
        }
        for (size_t i = 0; i < reals; i++) {
            sums[i] += weight * run[i];
        }
    }
    return true;
}

/* Sums that overflow are done again, over a power of two. */
static bool mix_runs(stream *self, void *chunk, void *elements, size_t first, size_t count,
                     size_t *got) {
    const dtype type = self->layout.type;
    const size_t signals = self->inner->layout.shape[0];
    const size_t parts = type.is_complex ? 2 : 1;
    for (*got = 0; *got < count;) {
        const size_t step = size_min(count - *got, CHUNK_BYTES / dtype_size(type));
        double *mean = (double *)elements + *got * parts;
        if (!add_runs(self, chunk, mean, first + *got, step, 1)) {
            return false;
        }
        const bool fits = isfinite(scaling_peak(type, mean, step));
        const double weight = fits ? 1 : ldexp(1, -scaling_growth(signals));
        if (!fits && !add_runs(self, chunk, mean, first + *got, step, weight)) {
            return false;
        }
        for (size_t i = 0; i < step * parts; i++) {
            mean[i] /= weight * (double)signals;
        }
        *got += step;
    }
    return true;
}

static bool fetch_mean(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    chunk_fetch *fetch = self->inner->layout.order == ORDER_F ? mix_frames : mix_runs;
    return fetch_through_chunk(fetch, self, elements, first, count, got);
}

bool stream_mix(stream *self, fftk_precision precision) {
    static const stream_methods mixing = {.fetch = fetch_mean};
    if (!prepare(self) || stream_wrap(self, &mixing, 0) == NULL) {
        return false;
    }
    layout *tensor = &self->layout;
    const bool exact_in_single = tensor->order == ORDER_F && tensor->shape[0] == 2 &&
                                 dtype_equal(tensor->type, (dtype){SCALAR_PCM16, false});
    const fftk_precision own = exact_in_single ? FFTK_SINGLE : FFTK_DOUBLE;
    tensor->type = dtype_working(own, tensor->type.is_complex);
    self->labels.unit = signals_common_unit(self->inner);
    self->labels.axes[0] = (axis_label){0};
    labels_remove_axis(&self->labels, tensor->rank, 0);
    layout_drop_axis(tensor, 0);
    return stream_convert(self, dtype_working(precision, tensor->type.is_complex));
}
