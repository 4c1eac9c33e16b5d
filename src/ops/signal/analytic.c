/* The analytic signal is x + i·y, where y is x with each frequency a quarter turn behind. That
 * takes two real transforms, which are the jobs that rfft and irfft run, and so go out of core
 * where they must. */
#include "ops/signal/analytic.h"

#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/stream.h"
#include "data/views/view.h"
#include "ops/old/deliver.h"
#include "ops/transform/transform.h"
#include "tensor/arithmetic.h"
#include "tensor/copy.h"
#include "tensor/part.h"

enum {
    TURNED_AT_ONCE = 256,
    JOINED_AT_ONCE = 8192,
    MAGNITUDE_FRAME = 64,
};

typedef struct {
    stream *spectrum;
    dtype type;
    union {
        float singles[2 * TURNED_AT_ONCE];
        double doubles[2 * TURNED_AT_ONCE];
    } minus_i;
} turner;

typedef struct {
    stream *signal, *quadrature;
    dtype type; /* of both */
    bool is_envelope;
    int exponent; /* the quadrature is that of the signal over 2^exponent */
} joiner;

/* The bins at 0 and at the Nyquist frequency become imaginary, and so irfft drops them. */
static bool fetch_turned(void *context, void *elements, size_t first, size_t count, size_t *got) {
    const turner *self = context;
    *got = count;
    if (!stream_read_at(self->spectrum, self->type, elements, first, count)) {
        return false;
    }
    for (size_t done = 0; done < count; done += TURNED_AT_ONCE) {
        char *bins = (char *)elements + done * dtype_size(self->type);
        multiply(self->type, bins, bins, &self->minus_i, size_min(count - done, TURNED_AT_ONCE));
    }
    return true;
}

static bool turn_spectrum(stream **spectrum) {
    static const old_methods methods = {.fetch = fetch_turned, .release = free};
    const stream *info = *spectrum;
    turner *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory((*spectrum)->limits->report);
    }
    self->spectrum = *spectrum;
    self->type = info->layout.type;
    for (size_t i = 0; i < TURNED_AT_ONCE; i++) {
        if (dtype_precision(self->type) == FFTK_DOUBLE) {
            self->minus_i.doubles[2 * i + 1] = -1;
        } else {
            self->minus_i.singles[2 * i + 1] = -1;
        }
    }
    return source_wrap(spectrum, info, true, &methods, self, (*spectrum)->limits);
}

/* Between a signal of that description and its half spectrum. */
static bool transform_into(stream **result, stream *input, fftk_direction direction,
                           const stream *signal, const analytic_options *options) {
    const size_t length = signals_length(&signal->layout);
    const transform_request request = {.name = "hilbert",
                                       .kind = direction == FFTK_FORWARD ? FFTK_R2C : FFTK_C2R,
                                       .direction = direction,
                                       .precision = options->precision,
                                       .axes_taken = 1,
                                       .size_count = 1,
                                       .sizes = &length};
    const destination held = {
        .into = result, .signal = signal, .request.order = signal->layout.order};
    return transform_run(&request, input, &held);
}

static bool note_non_finite(void *context, const frame_block *frames) {
    (void)context;
    for (size_t i = 0; i < frames->signals; i++) {
        frames_note_non_finite(frames, frames->first_signal + i);
    }
    return true;
}

static bool warn_of_non_finite(stream *signal, fftk_precision precision) {
    frame_job search = {.input = signal,
                        .type = dtype_working(precision, false),
                        .cut = {.size = 1, .hop = 1},
                        .compute = note_non_finite};
    const bool well = frames_plan(&search) && frames_run(&search);
    frames_release(&search);
    return well;
}

static bool turn_signal(stream *signal, const analytic_options *options, stream **quadrature) {
    stream *spectrum = NULL;
    const bool well = transform_into(&spectrum, signal, FFTK_FORWARD, signal, options) &&
                      turn_spectrum(&spectrum) &&
                      transform_into(quadrature, spectrum, FFTK_INVERSE, signal, options);
    stream_close(spectrum);
    return well;
}

static bool fetch_scaled(void *context, void *elements, size_t first, size_t count, size_t *got) {
    const joiner *self = context;
    *got = count;
    if (!stream_read_at(self->signal, self->type, elements, first, count)) {
        return false;
    }
    scaling_apply(self->type, elements, elements, count, -self->exponent);
    return true;
}

static void keep(void *context) {
    (void)context;
}

static bool turn_scaled_signal(joiner *self, const analytic_options *options) {
    static const old_methods methods = {.fetch = fetch_scaled, .release = keep};
    stream info = *self->signal;
    info.layout.type = self->type;
    stream *scaled = NULL;
    const bool well = source_wrap(&scaled, &info, true, &methods, self, self->signal->limits) &&
                      turn_signal(scaled, options, &self->quadrature);
    stream_close(scaled);
    return well;
}

/* The spectrum is up to the length times the samples. */
static bool take_quadrature(joiner *self, const analytic_options *options) {
    double peak = 0;
    if (!headroom_peak(self->signal, self->type, &peak) ||
        (!isfinite(peak) && !warn_of_non_finite(self->signal, options->precision))) {
        return false;
    }
    const size_t length = signals_length(&self->signal->layout);
    self->exponent = scaling_excess(self->type, peak, scaling_growth(length) + HEADROOM_SPARE_BITS);
    return (self->exponent != 0 ? turn_scaled_signal(self, options)
                                : turn_signal(self->signal, options, &self->quadrature)) &&
           stream_reorder(self->quadrature, self->signal->layout.order);
}

/* `room` holds the two parts apart, and then joined. */
static bool join(const joiner *self, char *room, void *result, size_t first, size_t count) {
    const size_t size = dtype_size(self->type);
    void *joined = self->is_envelope ? room + 2 * count * size : result;
    if (!stream_read_at(self->signal, self->type, room, first, count) ||
        !stream_read_at(self->quadrature, self->type, room + count * size, first, count) ||
        !headroom_restore(self->type, room + count * size, count, self->exponent,
                          self->signal->limits->report)) {
        return false;
    }
    copy_transposed(joined, 2, room, count, 2, count, size);
    if (self->is_envelope) {
        part_take(PART_ABS, (dtype){self->type.part, true}, result, joined, count);
    }
    return true;
}

static bool fetch_joined(void *context, void *elements, size_t first, size_t count, size_t *got) {
    const joiner *self = context;
    const size_t size = dtype_size((dtype){self->type.part, !self->is_envelope});
    char *room = memory_allocate(4 * dtype_size(self->type) * JOINED_AT_ONCE);
    bool well = room != NULL || report_no_memory(self->signal->limits->report);
    for (size_t done = 0; well && done < count; done += JOINED_AT_ONCE) {
        well = join(self, room, (char *)elements + done * size, first + done,
                    size_min(count - done, JOINED_AT_ONCE));
    }
    free(room);
    *got = count;
    return well;
}

static void release_joiner(void *context) {
    joiner *self = context;
    stream_close(self->quadrature);
    free(self);
}

static bool join_quadrature(stream **input, const analytic_options *options) {
    static const old_methods methods = {.fetch = fetch_joined, .release = release_joiner};
    joiner *self = malloc(sizeof *self);
    if (self == NULL) {
        return report_no_memory((*input)->limits->report);
    }
    *self = (joiner){.signal = *input,
                     .type = dtype_working(options->precision, false),
                     .is_envelope = options->is_envelope};
    if (!take_quadrature(self, options)) {
        release_joiner(self);
        return false;
    }
    stream info = **input;
    info.layout.type = dtype_working(options->precision, !options->is_envelope);
    return source_wrap(input, &info, true, &methods, self, (*input)->limits);
}

static void take_magnitude(const void *type, const frame_run *run) {
    part_take(PART_ABS, *(const dtype *)type, run->out, run->samples, run->steps);
}

static size_t same_length(const void *context, size_t samples) {
    (void)context;
    return samples;
}

/* The magnitude lies about 0 Hz, whatever the signal's centre was. */
static bool magnitude_stage(stream **input, fftk_precision precision) {
    static const dtype types[] = {
        [FFTK_SINGLE] = {SCALAR_FLOAT32, true}, [FFTK_DOUBLE] = {SCALAR_FLOAT64, true}};
    const stage_spec spec = {.type = types[precision],
                             .cut = {.size = MAGNITUDE_FRAME, .hop = MAGNITUDE_FRAME},
                             .result_type = dtype_working(precision, false),
                             .steps = MAGNITUDE_FRAME,
                             .length = same_length,
                             .warns_of_non_finite = true,
                             .compute = take_magnitude,
                             .context = (void *)&types[precision]};
    const bool well = stage_add(*input, &spec);
    signals_axis(*input)->center = 0;
    return well;
}

bool analytic_stage(stream **input, const analytic_options *options) {
    const stream *info = *input;
    if (!info->layout.type.is_complex) {
        size_t length = 0;
        return stream_settle(*input) && signals_measure(*input, 1, &length) &&
               join_quadrature(input, options);
    }
    return options->is_envelope
               ? magnitude_stage(input, options->precision)
               : report_fail((*input)->limits->report,
                             "%s: hilbert takes real input, but this is complex (%s); use envelope "
                             "for its magnitude, or first cast --part real",
                             info->name, dtype_name(info->layout.type));
}
