/* One transform of each operand, broadcast and padded so that nothing wraps round. */
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "jobs/analysis/convolve.h"
#include "signal/frame_fft.h"
#include "tensor/broadcast.h"
#include "tensor/copy.h"
#include "tensor/multiply.h"

typedef struct {
    const convolve_task *task;
    layout result, padded, spectrum;
    size_t strides[MAX_RANK]; /* of the padded tensor */
    size_t axes[MAX_RANK], axis_count;
    fftk_plan *forward, *inverse;
    char *samples, *spectra[2];
} whole_convolution;

static bool lay_out(whole_convolution *job) {
    const convolve_task *task = job->task;
    const convolution *shapes = &task->shapes;
    job->padded = job->result;
    for (size_t axis = 0; axis < shapes->rank; axis++) {
        if (shapes->convolved[axis]) {
            job->padded.shape[axis] = frame_fft_good_size(shapes->a[axis] + shapes->b[axis] - 1);
            job->axes[job->axis_count++] = axis;
        }
    }
    broadcast_strides(&job->padded, shapes->rank, job->strides);
    job->spectrum = job->padded;
    job->spectrum.type.is_complex = true;
    if (!task->type.is_complex) {
        size_t *halved = &job->spectrum.shape[job->axes[job->axis_count - 1]];
        *halved = *halved / 2 + 1;
    }
    /* The samples, two spectra, and an operand as it is loaded or the transform's work. */
    const size_t needed = size_mul(layout_bytes(&job->spectrum), 4);
    return needed <= task->limits->memory ||
           report_fail(task->limits->report,
                       "working along these --axes needs %zu MiB, which is more than --memory "
                       "allows; only the last axis streams",
                       size_ceil_div(needed, 1 << 20));
}

static bool succeeded(fftk_status status, report *problems) {
    return status == FFTK_OK || report_fail(problems, "%s", fftk_strerror(status));
}

static bool make_plan(const whole_convolution *job, fftk_direction direction, fftk_plan **plan) {
    const fftk_kind real_kind = direction == FFTK_FORWARD ? FFTK_R2C : FFTK_C2R;
    const fftk_spec spec = {
        .kind = job->padded.type.is_complex ? FFTK_C2C : real_kind,
        .precision = dtype_precision(job->padded.type),
        .direction = direction,
        .rank = job->padded.rank,
        .shape = job->padded.shape,
        .axis_count = job->axis_count,
        .axes = job->axes,
        .threads = job->task->limits->threads,
    };
    return succeeded(fftk_plan_create(&spec, plan), job->task->limits->report);
}

/* The operand starts `offset` elements into the padded tensor. */
static bool transform_operand(const whole_convolution *job, source *input, const size_t *shape,
                              size_t offset, void *spectrum) {
    const size_t rank = job->padded.rank;
    const size_t size = dtype_size(job->padded.type);
    void *elements = NULL;
    if (!source_load(input, job->padded.type, &elements)) {
        return false;
    }
    size_t box[MAX_RANK];
    size_t strides[MAX_RANK];
    broadcast_strides(&source_describe(input)->layout, rank, strides);
    for (size_t axis = 0; axis < rank; axis++) {
        box[axis] = job->task->shapes.convolved[axis] ? shape[axis] : job->padded.shape[axis];
    }
    memset(job->samples, 0, layout_bytes(&job->padded));
    copy_strided(job->samples + offset * size, job->strides, elements, strides, rank, box, size);
    free(elements);
    return succeeded(fftk_execute(job->forward, job->samples, spectrum, NULL),
                     job->task->limits->report);
}

/* Conjugating B's spectrum reverses B about its start, so A is moved on to meet it. */
static bool convolve_padded(const whole_convolution *job) {
    const convolve_task *task = job->task;
    const convolution *shapes = &task->shapes;
    const size_t bins = layout_elements(&job->spectrum);
    size_t delay = 0;
    for (size_t i = 0; shapes->correlate && i < job->axis_count; i++) {
        delay += (shapes->b[job->axes[i]] - 1) * job->strides[job->axes[i]];
    }
    if (!transform_operand(job, task->a, shapes->a, delay, job->spectra[0]) ||
        !transform_operand(job, task->b, shapes->b, 0, job->spectra[1])) {
        return false;
    }
    if (shapes->correlate) {
        part_take(PART_CONJ, job->spectrum.type, job->spectra[1], job->spectra[1], bins);
    }
    multiply(job->spectrum.type, job->spectra[0], job->spectra[0], job->spectra[1], bins);
    return succeeded(fftk_execute(job->inverse, job->spectra[0], job->samples, NULL),
                     task->limits->report);
}

static bool write_kept(const whole_convolution *job, const block_output *output) {
    const convolution *shapes = &job->task->shapes;
    const size_t size = dtype_size(job->padded.type);
    size_t first = 0;
    for (size_t i = 0; i < job->axis_count; i++) {
        const size_t axis = job->axes[i];
        first += convolution_range(shapes->mode, shapes->a[axis], shapes->b[axis]).first *
                 job->strides[axis];
    }
    copy_range(job->spectra[0], job->samples + first * size, job->strides, shapes->rank,
               job->result.shape, size, 0, layout_elements(&job->result));
    return block_output_write(output, job->spectra[0], 0, job->result.shape[0]);
}

static bool allocate(whole_convolution *job) {
    job->samples = memory_allocate(layout_bytes(&job->padded));
    job->spectra[0] = memory_allocate(layout_bytes(&job->spectrum));
    job->spectra[1] = memory_allocate(layout_bytes(&job->spectrum));
    return (job->samples != NULL && job->spectra[0] != NULL && job->spectra[1] != NULL) ||
           report_no_memory(job->task->limits->report);
}

bool convolve_whole(const convolve_task *task) {
    whole_convolution job = {.task = task,
                             .result = convolution_result(&task->shapes, task->type, ORDER_C)};
    block_output output = {0};
    const bool well = lay_out(&job) &&
                      block_output_open(&output, task->target, &job.result, task->limits) &&
                      (layout_elements(&job.result) == 0 ||
                       (allocate(&job) && make_plan(&job, FFTK_FORWARD, &job.forward) &&
                        make_plan(&job, FFTK_INVERSE, &job.inverse) && convolve_padded(&job) &&
                        write_kept(&job, &output)));
    fftk_plan_destroy(job.forward);
    fftk_plan_destroy(job.inverse);
    free(job.samples);
    free(job.spectra[0]);
    free(job.spectra[1]);
    return block_output_close(&output, well);
}
