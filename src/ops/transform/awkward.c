#include "ops/transform/awkward.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "data/run/headroom.h"
#include "fft/factors.h"
#include "ops/transform/factors.h"
#include "signal/oversampled_fft.h"
#include "tensor/copy.h"

enum { SHORTEST = 1 << 19, LARGEST_QUICK_FACTOR = 100, MOST_CHANNELS = 64, READ_AT_ONCE = 1 << 16 };

static size_t channels_of(const operation *item) {
    return item->rank == 2 ? item->axes[1].size : 1;
}

/* A cosine is the real part of the sum, and a sine that of i times the sum. So is the transform to
 * real numbers, of half the spectrum. */
static oversampled_spec spec_of(const operation *item) {
    const size_t size = item->axes[0].size;
    oversampled_spec spec = {.type = operation_input_type(item),
                             .length = item->axes[0].before.to_length,
                             .period = kind_period(item->kind, size)};
    if (kind_is_real_to_real(item->kind)) {
        const fftk_kind kind = operation_cosine_kind(item);
        const unsigned type = kind_type(kind);
        spec.turns = kind_is_sine(kind);
        spec.twice_a = type == 2 || type == 4 ? 1 : spec.turns ? 2 : 0;
        spec.twice_b = type >= 3 ? 1 : spec.turns ? 2 : 0;
    }
    return spec;
}

static size_t buffer_bytes(const operation *item, const oversampled_fft *fft) {
    const size_t frames = channels_of(item) * OVERSAMPLED_RUN;
    return size_max(fft->room_bytes,
                    size_max(frames, READ_AT_ONCE) * dtype_size((dtype){item->type.part, true}));
}

bool awkward_suits(const operation *item, size_t budget) {
    const size_t size = item->axes[0].size;
    if (item->rank > 2 || !item->axes[0].transformed || item->adjoint || item->sharers > 1 ||
        (item->rank == 2 && !operation_axis_is_idle(&item->axes[1])) ||
        channels_of(item) > MOST_CHANNELS || size < SHORTEST || size > OVERSAMPLED_LONGEST ||
        (kind_is_real_to_real(item->kind) && item->type.is_complex)) {
        return false;
    }
    const oversampled_spec spec = spec_of(item);
    const oversampled_fft fft = oversampled_plan(&spec);
    const size_t worker = fft.fft.room_bytes + 3 * buffer_bytes(item, &fft);
    return without_factors(spec.period, LARGEST_QUICK_FACTOR) > 1 &&
           size_add(size_mul(channels_of(item), fft.matrix_bytes), worker) <= budget;
}

bool awkward_seeks(const operation *item) {
    const placement *move = &item->axes[0].before;
    return move->count > move->from_length - move->from || move->count > move->to_length - move->to;
}

typedef struct {
    const operation *item;
    size_t channels, block_frames;
    bool reorders;
    oversampled_fft fft;
    char *matrices;
    portion ends;
    _Atomic double peaks[MOST_CHANNELS];
    int exponents[MOST_CHANNELS];
} awkward_job;

static char *matrix_of(const awkward_job *job, size_t channel) {
    return job->matrices + channel * job->fft.matrix_bytes;
}

static size_t frames_read(const awkward_job *job, size_t block) {
    return size_min(job->block_frames, job->fft.spec.length - block * job->block_frames);
}

static pump_result read_frames(void *context, size_t block, workspace *space) {
    const awkward_job *job = context;
    const size_t n = job->channels;
    const placement move = job->item->axes[0].before;
    const placement wide = {move.from_length * n, move.to_length * n, move.count * n, move.from * n,
                            move.to * n};
    return block_if(inlet_read_placed(job->ends.in, job->ends.in_first, &wide, space->data,
                                      block * job->block_frames * n, frames_read(job, block) * n));
}

/* Weighs the first and the last of `length` values, where they are among these. A bin that has no
 * mirror image also loses its imaginary part. */
static void weigh_ends(dtype type, char *values, size_t first, size_t count, size_t length,
                       end_weights weights, const bool are_real[2]) {
    for (size_t end = 0; end < 2; end++) {
        if (end == 0 ? first == 0 : first + count == length) {
            char *value = values + end * (count - 1) * dtype_size(type);
            multiply_by_real(type, value, 1, end == 0 ? weights.first : weights.last);
            if (are_real[end]) {
                drop_imaginary_part(type, value);
            }
        }
    }
}

static double ortho_gain(const operation *item) {
    return item->norm == FFTK_NORM_ORTHO ? sqrt(2) : 1;
}

static bool put_frames(void *context, size_t block, workspace *space) {
    awkward_job *job = context;
    const operation *item = job->item;
    const dtype type = job->fft.spec.type;
    const size_t first = block * job->block_frames;
    const size_t count = frames_read(job, block);
    const bool is_half = item->kind == FFTK_C2R;
    const bool are_real[] = {is_half, is_half && item->axes[0].size % 2 == 0};
    const end_weights weights = kind_is_real_to_real(item->kind)
                                    ? operation_end_weights(item, false, ortho_gain(item) / 2)
                                    : (end_weights){are_real[0] ? 0.5 : 1, are_real[1] ? 0.5 : 1};
    if (job->channels > 1) {
        workspace_transpose(space, count, job->channels, type);
    }
    for (size_t channel = 0; channel < job->channels; channel++) {
        char *samples = space->data + channel * count * dtype_size(type);
        weigh_ends(type, samples, first, count, job->fft.spec.length, weights, are_real);
        if (type.is_complex && item->direction == FFTK_INVERSE) {
            part_take(PART_CONJ, type, samples, samples, count);
        }
        const double peak = scaling_peak(type, samples, count);
        for (double known = 0;
             peak > known && !atomic_compare_exchange_weak(&job->peaks[channel], &known, peak);) {
        }
        oversampled_put(&job->fft, matrix_of(job, channel), samples, first, count);
    }
    return true;
}

/* Gives results of one signal, before their placement, in the workspace's scratch. */
static char *results_of(const awkward_job *job, size_t channel, size_t first, size_t count,
                        workspace *space) {
    const operation *item = job->item;
    const dtype bins = {item->type.part, true};
    const dtype type = operation_output_type(item);
    char *values =
        oversampled_get(&job->fft, matrix_of(job, channel), first, count,
                        operation_scale(item, 0) * (type.is_complex ? 1 : 2), space->scratch);
    if (!type.is_complex || item->direction == FFTK_INVERSE) {
        part_take(type.is_complex ? PART_CONJ : PART_REAL, bins, values, values, count);
    }
    const bool is_half = item->kind == FFTK_R2C;
    weigh_ends(type, values, first, count, item->axes[0].after.from_length,
               kind_is_real_to_real(item->kind)
                   ? operation_end_weights(item, true, ortho_gain(item))
                   : (end_weights){1, 1},
               (bool[]){is_half, is_half && item->axes[0].size % 2 == 0});
    return headroom_restore(type, values, count, job->exponents[channel], space->report) ? values
                                                                                         : NULL;
}

/* Some results of some signals. */
typedef struct {
    size_t channel, channels, first, count;
} result_block;

static size_t blocks_in_signal(const awkward_job *job) {
    return size_ceil_div(job->item->axes[0].after.to_length, OVERSAMPLED_RUN);
}

static result_block result_block_at(const awkward_job *job, size_t block) {
    const size_t first = block % blocks_in_signal(job) * OVERSAMPLED_RUN;
    return (result_block){block / blocks_in_signal(job), job->reorders ? 1 : job->channels, first,
                          size_min(OVERSAMPLED_RUN, job->item->axes[0].after.to_length - first)};
}

static pump_result get_results(void *context, size_t block, workspace *space) {
    const awkward_job *job = context;
    const result_block part = result_block_at(job, block);
    const dtype type = operation_output_type(job->item);
    const size_t size = dtype_size(type);
    if (!workspace_reserve(space, job->fft.room_bytes)) {
        return PUMP_FAILED;
    }
    for (size_t done = 0; done < part.channels * part.count;) {
        const placement_run run =
            placement_run_at(&job->item->axes[0].after, part.first + done % part.count);
        const size_t count = size_min(run.count, part.count - done % part.count);
        const char *values =
            run.is_zero ? memset(space->scratch, 0, count * size)
                        : results_of(job, part.channel + done / part.count, run.from, count, space);
        if (values == NULL) {
            return PUMP_FAILED;
        }
        memcpy(space->data + done * size, values, count * size);
        done += count;
    }
    if (part.channels > 1) {
        workspace_transpose(space, part.channels, part.count, type);
    }
    return PUMP_BLOCK;
}

static bool write_results(void *context, size_t block, workspace *space) {
    const awkward_job *job = context;
    const result_block part = result_block_at(job, block);
    const size_t first =
        part.channel * job->item->axes[0].after.to_length + part.first * part.channels;
    return outlet_write(job->ends.out, space->data, job->ends.out_first + first,
                        part.channels * part.count);
}

static bool run_item(awkward_job *job) {
    const traversal reading = {.read = read_frames,
                               .write = put_frames,
                               .context = job,
                               .blocks = size_ceil_div(job->fft.spec.length, job->block_frames),
                               .reads_inlet = true,
                               .buffer_bytes = buffer_bytes(job->item, &job->fft),
                               .held_bytes = job->channels * job->fft.matrix_bytes};
    const traversal writing = {.read = get_results,
                               .write = write_results,
                               .context = job,
                               .blocks =
                                   blocks_in_signal(job) * (job->reorders ? job->channels : 1),
                               .writes_outlet = true,
                               .buffer_bytes = reading.buffer_bytes,
                               .worker_bytes = 3 * reading.buffer_bytes,
                               .held_bytes = reading.held_bytes};
    const portion halves[] = {portion_share(&job->ends, 0, 2), portion_share(&job->ends, 1, 2)};
    const int bits = operation_growth(job->item) + 2 * HEADROOM_SPARE_BITS;
    bool well = traversal_run(&reading, &halves[0]);
    for (size_t i = 0; well && i < job->channels; i++) {
        job->exponents[i] =
            scaling_excess(job->item->type, atomic_exchange(&job->peaks[i], 0), bits);
        well = oversampled_transform(&job->fft, matrix_of(job, i), job->exponents[i],
                                     job->ends.limits);
    }
    return well && traversal_run(&writing, &halves[1]);
}

bool awkward_run(const operation *item, size_t items, bool reorders, const portion *ends) {
    const oversampled_spec spec = spec_of(item);
    awkward_job job = {.item = item,
                       .channels = channels_of(item),
                       .block_frames = READ_AT_ONCE / channels_of(item),
                       .reorders = reorders,
                       .fft = oversampled_plan(&spec)};
    job.matrices = memory_allocate(job.channels * job.fft.matrix_bytes);
    bool well = (job.matrices != NULL || report_no_memory(ends->limits->report)) &&
                oversampled_create(&job.fft, ends->limits);
    for (size_t index = 0; well && index < items; index++) {
        job.ends = portion_item(ends, item, index, items);
        well = run_item(&job);
    }
    oversampled_release(&job.fft);
    free(job.matrices);
    return well;
}
