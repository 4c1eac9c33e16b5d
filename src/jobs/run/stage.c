#include "jobs/run/stage.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "io/stage.h"
#include "jobs/run/frames_non_finite.h"
#include "jobs/run/frames_read.h"
#include "jobs/run/rows.h"
#include "signal/kernels.h"
#include "tensor/copy.h"

/* Signals, whose results are still in the cache when they are put among the others. */
enum { INTERLEAVED_AT_ONCE = 64 };

/* Buffers that a reading thread borrows. They keep their last result, which the next read often
 * starts in. */
typedef struct {
    job_block work;
    bool is_lent;
} workspace;

/* The result lies as the blocks come: (steps, rows, signals) if they go across the signals, and
 * otherwise (signals, steps, rows). */
typedef struct stage {
    frame_job frames; /* first, so that the runner's context is the stage too */
    stage_spec spec;
    const struct stage *earlier; /* that it reads, or NULL */
    size_t step_values;          /* of one signal */
    size_t apart_offset;

    pthread_mutex_t lending;
    pthread_cond_t returned;
    workspace *spaces;
    size_t next_unit; /* of a stream: the first not yet computed */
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

static bool compute_block(void *context, job_block *work) {
    const stage *self = context;
    const stage_spec *spec = &self->spec;
    const frame_block *frames = frames_of(work);
    const layout *tensor = &source_describe(self->frames.input)->layout;
    const size_t size = dtype_size(spec->result_type);
    const size_t length = result_length(self, frames->length);
    const size_t first_step = first_step_of(self, frames->first);
    const size_t end_step = first_step_of(self, frames->first + frames->count);
    frame_run run = {.first = frames->first,
                     .count = frames->count,
                     .length = frames->length,
                     .steps = size_min(end_step, length) - first_step,
                     .scratch = work->scratch};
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

static bool holds(const job_block *work, size_t element) {
    return element >= work->result_first && element - work->result_first < work->result_count;
}

static workspace *borrow(stage *self, size_t element) {
    workspace *found = NULL;
    (void)pthread_mutex_lock(&self->lending);
    while (found == NULL) {
        for (unsigned i = 0; i < self->frames.run.team.workers; i++) {
            workspace *space = &self->spaces[i];
            found =
                !space->is_lent && (found == NULL || holds(&space->work, element)) ? space : found;
        }
        if (found == NULL) {
            (void)pthread_cond_wait(&self->returned, &self->lending);
        }
    }
    found->is_lent = true;
    (void)pthread_mutex_unlock(&self->lending);
    return found;
}

static void give_back(stage *self, workspace *space) {
    (void)pthread_mutex_lock(&self->lending);
    space->is_lent = false;
    (void)pthread_cond_signal(&self->returned);
    (void)pthread_mutex_unlock(&self->lending);
}

static size_t unit_of(const stage *self, size_t element) {
    const frame_job *job = &self->frames;
    if (job->walk == WALK_ACROSS) {
        return frame_of_step(self, element / job->signals / self->step_values);
    }
    const size_t samples = signals_length(&source_describe(job->input)->layout);
    const size_t signal_values = result_length(self, samples) * self->step_values;
    return frames_unit(job, element / signal_values,
                       frame_of_step(self, element % signal_values / self->step_values));
}

/* Computes a block that starts with `first`, or for a stream the next one, and stops at `last`. */
static pump_result make_block(stage *self, job_block *work, size_t first, size_t last) {
    const block_job *run = &self->frames.run;
    work->result_count = 0;
    work->first = run->ordered_read ? self->next_unit : unit_of(self, first);
    work->count =
        size_min(run->block_units, size_max(unit_of(self, last), work->first) + 1 - work->first);
    if (work->in == NULL && !runner_equip(run, work, source_limits(self->frames.input)->report)) {
        return PUMP_FAILED;
    }
    const pump_result read = frames_read(&self->frames, work);
    if (read == PUMP_BLOCK) {
        (void)compute_block(self, work);
    }
    if (read == PUMP_BLOCK && run->ordered_read) {
        self->next_unit += work->count;
    }
    return read;
}

static bool fetch_result(void *context, void *elements, size_t first, size_t count, size_t *got) {
    stage *self = context;
    const size_t size = dtype_size(self->spec.result_type);
    workspace *space = borrow(self, first);
    const job_block *work = &space->work;
    pump_result made = PUMP_BLOCK;
    for (*got = 0; made == PUMP_BLOCK && *got < count;) {
        if (!holds(work, first + *got)) {
            made = make_block(self, &space->work, first + *got, first + count - 1);
            continue;
        }
        const size_t offset = first + *got - work->result_first;
        const size_t run = size_min(count - *got, work->result_count - offset);
        memcpy((char *)elements + *got * size, (const char *)work->result + offset * size,
               run * size);
        *got += run;
    }
    give_back(self, space);
    return made != PUMP_FAILED;
}

static size_t result_arrived(const void *context) {
    const stage *self = context;
    if (self->frames.walk != WALK_ACROSS) {
        return SIZE_MAX;
    }
    const size_t frames = frames_ready((void *)&self->frames, self->next_unit);
    const size_t steps = first_step_of(self, size_add(self->next_unit, frames));
    return size_mul(steps, self->step_values * self->frames.signals);
}

static void release_stage(void *context) {
    stage *self = context;
    for (unsigned i = 0; self->spaces != NULL && i < self->frames.run.team.workers; i++) {
        free(self->spaces[i].work.in);
    }
    if (self->spec.release != NULL) {
        self->spec.release(self->spec.context);
    }
    frames_release(&self->frames);
    (void)pthread_cond_destroy(&self->returned);
    (void)pthread_mutex_destroy(&self->lending);
    free(self->spaces);
    free(self);
}

static const stage_methods methods = {fetch_result, result_arrived, release_stage};

static bool plan_stage(stage *self, source *input) {
    const stage_spec *spec = &self->spec;
    const source_info *info = source_describe(input);
    report *problems = source_limits(input)->report;
    size_t length = 0;
    if (!signals_measure(input, 1, &length)) {
        return false;
    }
    if (spec->rows > 0 && info->layout.rank == MAX_RANK) {
        return report_fail(problems, "%s: the result's rank would be more than %d", info->name,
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
        .out = {size_mul(frame_bytes, signals_count(&info->layout) > 1 ? 2 : 1), 0},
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
    job->run.compute = compute_block;
    self->apart_offset = job->run.out.fixed / 2;
    self->spaces = calloc(job->run.team.workers, sizeof *self->spaces);
    return self->spaces != NULL || report_no_memory(problems);
}

static source_info describe_result(const stage *self) {
    const stage_spec *spec = &self->spec;
    source_info info = *source_describe(self->frames.input);
    layout *result = &info.layout;
    const size_t length = result_length(self, signals_length(result));
    result->type = spec->result_type;
    if (spec->rows > 0) {
        result->shape[result->rank++ - 1] = spec->rows;
        info.signal_names = info.signal_units = NULL;
    }
    result->shape[result->rank - 1] = length;
    result->order = result->rank > 1 && self->frames.walk == WALK_ACROSS ? ORDER_F : ORDER_C;
    info.rate = spec->rate != 0 ? spec->rate : info.rate;
    info.center_frequency = spec->has_center ? spec->center_frequency : info.center_frequency;
    return info;
}

bool stage_add(source **input, const stage_spec *spec) {
    const resources *limits = source_limits(*input);
    stage *self = malloc(sizeof *self);
    if (self == NULL) {
        if (spec->release != NULL) {
            spec->release(spec->context);
        }
        return report_no_memory(limits->report);
    }
    *self = (stage){
        .spec = *spec, .lending = PTHREAD_MUTEX_INITIALIZER, .returned = PTHREAD_COND_INITIALIZER};
    if (!plan_stage(self, *input)) {
        release_stage(self);
        return false;
    }
    /* Only now, since planning may have spooled that stage's result and released it. */
    self->earlier = source_fresh_stage(*input, &methods);
    source_info info = describe_result(self);
    const bool is_seekable = source_is_seekable(*input);
    if (spec->rows == 0 || self->frames.walk == WALK_ACROSS) {
        return source_wrap(input, &info, is_seekable, &methods, self, limits);
    }
    /* (signals, steps, rows) is in neither order. With steps and rows as one axis it is in C order,
     * and once that is reversed, it is the Fortran order of (signals, rows, steps). */
    layout result = info.layout;
    result.order = ORDER_F;
    info.layout.rank--;
    info.layout.shape[info.layout.rank - 1] = size_mul(spec->rows, signals_length(&result));
    return source_wrap(input, &info, is_seekable, &methods, self, limits) &&
           source_reorder(*input, ORDER_F) && source_reshape(*input, &result);
}

/* The last stage's own blocks go to the sink: that spares a copy, and lets all threads work on a
 * pipe. */
bool stage_drain(source *input, const destination *target) {
    const layout *tensor = &source_describe(input)->layout;
    const stage *last = source_fresh_stage(input, &methods);
    const row_job copy = {.inputs = {{input, tensor->type, 1}}, .rows = layout_elements(tensor)};
    if (last == NULL) {
        return rows_write(&copy, tensor, 1, target, source_limits(input));
    }
    if (!runner_write(&last->frames.run, tensor, target, source_limits(input))) {
        return false;
    }
    /* Only the first stage to meet a NaN knows where it stood. */
    const stage *witness = last;
    for (const stage *each = last->earlier; each != NULL; each = each->earlier) {
        witness = atomic_load(&each->frames.non_finite) != 0 ? each : witness;
    }
    frames_warn_of_non_finite(&witness->frames);
    return true;
}
