#include "ops/measure/transfer_sums.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/convert.h"

typedef struct {
    const analyser *engine;
    frame_job job;
    size_t spectra_bytes; /* of a batch of frames */
    transfer_sums *found;
} summing;

typedef struct {
    int exponents[CROSS_SUMS];
    double sums[]; /* (CROSS_SUMS, bins) */
} block_sums;

/* The scratch is the analyser's room, a batch of spectra of each signal, and the sums in the
 * working precision. */
static bool sum_block(void *context, const frame_block *frames) {
    const summing *self = context;
    const analyser_info *info = analyser_describe(self->engine);
    const dtype working = {self->job.type.part, false};
    const measure_kernels *kernels = measure_kernels_for(dtype_precision(working));
    const size_t spectrum_bytes = 2 * info->bins * dtype_size(working);
    const size_t hop_bytes = size_mul(self->job.cut.hop, dtype_size(self->job.type));
    char *spectra = (char *)frames->scratch + info->room_bytes;
    char *narrow = spectra + 2 * self->spectra_bytes;
    int exponents[2];
    for (size_t i = 0; i < 2; i++) {
        exponents[i] =
            analyser_measure(self->engine, frame_samples(frames, i), frames->count).exponent;
    }
    memset(narrow, 0, CROSS_SUMS * info->bins * dtype_size(working));
    for (size_t first = 0; first < frames->count; first += info->batch) {
        const size_t count = size_min(info->batch, frames->count - first);
        for (size_t i = 0; i < 2; i++) {
            analyser_transform_scaled(self->engine, frames->scratch,
                                      (const char *)frame_samples(frames, i) + first * hop_bytes,
                                      count, exponents[i], spectra + i * self->spectra_bytes);
        }
        for (size_t i = 0; i < count; i++) {
            const char *x = spectra + i * spectrum_bytes;
            kernels->cross_add(narrow, x, x + self->spectra_bytes, info->bins);
        }
    }
    block_sums *out = frames->out;
    out->exponents[CROSS_XX] = 2 * exponents[0];
    out->exponents[CROSS_YY] = 2 * exponents[1];
    out->exponents[CROSS_RE] = out->exponents[CROSS_IM] = exponents[0] + exponents[1];
    convert(dtype_working(FFTK_DOUBLE, false), out->sums, working, narrow, CROSS_SUMS * info->bins,
            NULL);
    return true;
}

static bool add_block(void *context, const frame_block *frames) {
    transfer_sums *found = ((const summing *)context)->found;
    block_sums *out = frames->out;
    for (size_t i = 0; i < CROSS_SUMS; i++) {
        scaled_sums_add(&found->sums[i], out->sums + i * found->sums[i].count, out->exponents[i]);
    }
    found->frames += frames->count;
    return true;
}

bool transfer_sums_gather(const welch *average, stream *input, transfer_sums *found) {
    const analyser_info *info = analyser_describe(average->engine);
    const dtype type = average->frames.type;
    const size_t real_bytes = dtype_size((dtype){type.part, false});
    const size_t sums_bytes = CROSS_SUMS * info->bins * sizeof(double);
    summing self = {.engine = average->engine, .found = found};
    self.spectra_bytes = size_round_up(info->batch * info->bins * 2 * real_bytes, CACHE_LINE);
    self.job = (frame_job){
        .input = input,
        .type = type,
        .cut = average->frames.cut,
        .out.fixed = sizeof(block_sums) + sums_bytes,
        .scratch.fixed =
            info->room_bytes + 2 * self.spectra_bytes + CROSS_SUMS * info->bins * real_bytes,
        .held_bytes = info->held_bytes + 3 * sums_bytes, /* sums, their excess, and the table */
        .needs_all_signals = true,
        .compute = sum_block,
        .gather = add_block,
        .context = &self,
    };
    bool well = frames_plan(&self.job);
    found->memory = well ? memory_allocate(2 * sums_bytes) : NULL;
    well = well && (found->memory != NULL || report_no_memory(input->limits->report));
    for (size_t i = 0; well && i < CROSS_SUMS; i++) {
        double *values = found->memory + 2 * i * info->bins;
        found->sums[i] = (scaled_sums){info->bins, values, values + info->bins, 0};
        scaled_sums_clear(&found->sums[i]);
    }
    well = well && frames_run(&self.job);
    frames_release(&self.job);
    return well;
}
