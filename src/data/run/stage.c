#include "data/run/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/blocks.h"
#include "data/run/frames_non_finite.h"
#include "data/run/frames_read.h"
#include "data/run/headroom.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "data/views/view.h"
#include "signal/kernels.h"
#include "tensor/copy.h"

/* Signals, whose results are still in the cache when they are put among the others. */
enum { INTERLEAVED_AT_ONCE = 64 };

/* The result lies as the blocks come: (steps, rows, signals) if they go across the signals, and
 * otherwise (signals, steps, rows). */
typedef struct stage {
    frame_job frames; /* first, so that the runner's context is the stage too */
    stage_spec spec;
    size_t step_values; /* of one signal */
    size_t apart_offset;
} stage;

static size_t result_length(const stage *self, size_t samples) {
    const stage_spec *spec = &self->spec;
    return samples == LENGTH_UNKNOWN ? LENGTH_UNKNOWN
           : spec->length != NULL    ? spec->length(spec->context, samples)
                                     : size_mul(framing_count(&spec->cut, samples), spec->steps);
}

static size_t first_step_of(const stage *self, size_t frame) {
    const stage_spec *spec = &self->spec;
    return spec->first_step != NULL ? spec->first_step(spec->context, frame)
                                    : size_mul(frame, spec->steps);
}

/* No frame gives more than spec.steps, so no leap passes the one that is sought. */
static size_t frame_of_step(const stage *self, size_t step) {
    size_t frame = 0;
    for (size_t leap = step / self->spec.steps; leap > 0;) {
        frame += leap;
        leap = (step - first_step_of(self, frame)) / self->spec.steps;
    }
    while (first_step_of(self, frame + 1) <= step) {
        frame++;
    }
    return frame;
}

static size_t count_frames(const void *context, size_t samples) {
    const stage *self = context;
    const size_t length = size_min(result_length(self, samples), PTRDIFF_MAX / 2);
    return length == 0 ? 0 : frame_of_step(self, length - 1) + 1;
}

static bool are_finite(dtype type, const void *values, size_t count) {
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    return isfinite(kernels->peak(values, type.is_complex ? 2 * count : count));
}

static void tell_length(const stage *self) {
    size_t *told = self->spec.input_length;
    const size_t length = signals_length(&self->frames.input->layout);
    if (told != NULL && *told != length) {
        *told = length;
    }
}

/* Only a read in order can learn the length, so threads do not race to tell it. */
static pump_result read_block(void *context, job_block *work) {
    const pump_result result = frames_read(context, work);
    tell_length(context);
    return result;
}

static bool compute_block(void *context, job_block *work) {
    const stage *self = context;
    const stage_spec *spec = &self->spec;
    const frame_block *frames = frames_of(work);
    const layout *tensor = &self->frames.input->layout;
    const size_t size = dtype_size(spec->result_type);
    const size_t length = result_length(self, frames->length);
    const size_t first_step = first_step_of(self, frames->first);
    const size_t end_step = first_step_of(self, frames->first + frames->count);
    bool overflows = false;
    frame_run run = {.first = frames->first,
                     .count = frames->count,
                     .length = frames->length,
                     .steps = size_min(end_step, length) - first_step,
                     .scratch = work->scratch,
                     .overflows = &overflows};
    const size_t values = run.steps * self->step_values;
    const bool across = self->frames.walk == WALK_ACROSS;
    const bool interleaves = across && frames->signals > 1;
    char *apart = work->out + (interleaves ? self->apart_offset : 0);

    frames_unpack(&self->frames, work);
    for (size_t i = 0; i < frames->signals; i++) {
        run.signal = across ? signals_renumber(tensor, ORDER_F, i) : frames->first_signal + i;
        run.samples = frame_samples(frames, run.signal);
        const size_t held = interleaves ? i % INTERLEAVED_AT_ONCE : i;
        run.out = apart + held * values * size;
        spec->compute(spec->context, &run);
        if (overflows) {
            return headroom_refuse(spec->result_type, self->frames.input->limits->report);
        }
        if (spec->warns_of_non_finite && !are_finite(spec->result_type, run.out, values)) {
            frames_note_non_finite(frames, run.signal);
        }
        if (interleaves && (held + 1 == INTERLEAVED_AT_ONCE || i + 1 == frames->signals)) {
            copy_transposed(work->out + (i - held) * size, frames->signals, apart, values, held + 1,
                            values, size);
        }
    }
    work->result = work->out;
    work->result_count = frames->signals * values;
    work->result_first = self->step_values * (across ? first_step * frames->signals
                                                     : frames->first_signal * length + first_step);
    return true;
}

static size_t first_result(const void *context, size_t unit) {
    const stage *self = context;
    const frame_job *job = &self->frames;
    if (job->walk == WALK_ACROSS) {
        return size_mul(first_step_of(self, unit), self->step_values * job->signals);
    }
    const size_t length = result_length(self, signals_length(&job->input->layout));
    const size_t units = frames_unit(job, 1, 0);
    const size_t step = size_min(first_step_of(self, unit % units), length);
    return (unit / units * length + step) * self->step_values;
}

static bool finish_stage(stream *result) {
    const stage *self = result->state;
    const bool well = frames_warn_of_non_finite(&self->frames);
    result->is_spoilt = result->inner->is_spoilt;
    return well;
}

static void release_stage(void *state) {
    stage *self = state;
    if (self->spec.release != NULL) {
        self->spec.release(self->spec.context);
    }
    frames_release(&self->frames);
}

static bool plan_stage(stage *self, stream *input) {
    const stage_spec *spec = &self->spec;
    report *problems = input->limits->report;
    size_t length = 0;
    if (!signals_measure(input, 1, &length)) {
        return false;
    }
    if (spec->rows > 0 && input->layout.rank == MAX_RANK) {
        return report_fail(problems, "%s: the result's rank would be more than %d", input->name,
                           MAX_RANK);
    }
    self->step_values = size_max(spec->rows, 1);
    const size_t frame_bytes =
        size_mul(size_mul(spec->steps, self->step_values), dtype_size(spec->result_type));
    frame_job *job = &self->frames;
    *job = (frame_job){
        .input = input,
        .type = spec->type,
        .cut = spec->cut,
        .out = {size_mul(frame_bytes, signals_count(&input->layout) > 1 ? 2 : 1), 0},
        .scratch = spec->scratch,
        .held_bytes = spec->held_bytes,
        .prefers_all_signals = spec->rows > 0,
        .is_live = true,
        .rolls = spec->rolls,
        .count_frames = count_frames,
        .context = self,
    };
    if (!frames_plan(job)) {
        return false;
    }
    tell_length(self);
    job->run.read = read_block;
    job->run.compute = compute_block;
    self->apart_offset = job->run.out.fixed / 2;
    return true;
}

static void describe_result(const stage *self, stream *result) {
    const stage_spec *spec = &self->spec;
    layout *tensor = &result->layout;
    *tensor = self->frames.input->layout;
    const size_t length = result_length(self, signals_length(tensor));
    tensor->type = spec->result_type;
    if (spec->rows > 0) {
        labels_insert_axis(&result->labels, tensor->rank, tensor->rank - 1, (axis_label){0});
        tensor->shape[tensor->rank++ - 1] = spec->rows;
    }
    tensor->shape[tensor->rank - 1] = length;
    tensor->order = tensor->rank > 1 && self->frames.walk == WALK_ACROSS ? ORDER_F : ORDER_C;
}

/* (signals, steps, rows) is in neither order. With steps and rows as one axis it is in C order, and
 * once that is reversed, it is the Fortran order of (signals, rows, steps). */
static bool show_apart(const stage *self, stream *result) {
    const tensor_labels labels = result->labels;
    layout tensor = result->layout;
    tensor.order = ORDER_F;
    result->layout.rank--;
    result->layout.shape[tensor.rank - 2] = size_mul(self->spec.rows, signals_length(&tensor));
    const bool well = blocks_show(result, &self->frames.run, first_result) &&
                      stream_spool(result) && stream_reorder_later(result, ORDER_F) &&
                      stream_reshape(result, &tensor);
    result->labels = labels;
    return well;
}

bool stage_add(stream *input, const stage_spec *spec) {
    static const stream_methods methods = {.finish = finish_stage, .release = release_stage};
    stage *self = stream_wrap(input, &methods, sizeof *self);
    if (self == NULL) {
        if (spec->release != NULL) {
            spec->release(spec->context);
        }
        return false;
    }
    self->spec = *spec;
    if (!plan_stage(self, input->inner)) {
        return false;
    }
    describe_result(self, input);
    return spec->rows == 0 || self->frames.walk == WALK_ACROSS
               ? blocks_show(input, &self->frames.run, first_result)
               : show_apart(self, input);
}
