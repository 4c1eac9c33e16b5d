#include "fft/lanes/convolution.h"

#include "fft/ranges.h"

static pass_kernel *in_frequency(const passes *core, size_t level) {
    return core->kernels->convolution[core->list[level].radix].in_frequency;
}

static void spectrum_of_block(const passes *core, char *data, size_t level) {
    const pass *one = &core->list[level];
    if (level == 0) {
        one->fixed(data, NULL, one->span, one->span, 1);
        return;
    }
    in_frequency(core, level)(data, one->twiddles, one->span, one->span, 1);
    for (size_t part = 0; part < one->radix; part++) {
        spectrum_of_block(core, data + part * pass_block_bytes(core, level - 1), level - 1);
    }
}

/* The block of pass `top` that starts at element `first`, one whole pass after another. */
static void convolve_near(const convolution *filter, char *data, size_t first, size_t top) {
    const passes *core = filter->core;
    const kernel_table *kernels = core->kernels;
    char *block = data + first * element_bytes(kernels);
    size_t blocks[MAX_PASSES];
    blocks[top] = 1;
    for (size_t level = top; level > 0; level--) {
        const pass *one = &core->list[level];
        in_frequency(core, level)(block, one->twiddles, one->span, one->span, blocks[level]);
        blocks[level - 1] = blocks[level] * one->radix;
    }
    const convolution_kernels *leaf = &kernels->convolution[core->list[0].radix];
    const size_t bytes = filter->is_common ? complex_bytes(kernels) : element_bytes(kernels);
    (filter->is_common ? leaf->filter_all_lanes : leaf->filter)(
        block, (const char *)filter->spectrum + first * bytes, core->width, blocks[0]);
    for (size_t level = 1; level <= top; level++) {
        const pass *one = &core->list[level];
        one->fixed(block, one->twiddles, one->span, one->span, blocks[level]);
    }
}

static void convolve_block(const convolution *filter, char *data, size_t first, size_t level) {
    const passes *core = filter->core;
    if (level == 0 || pass_block_bytes(core, level - 1) <= NEAR_CACHE / 8) {
        convolve_near(filter, data, first, level);
        return;
    }
    const pass *one = &core->list[level];
    char *block = data + first * element_bytes(core->kernels);
    in_frequency(core, level)(block, one->twiddles, one->span, one->span, 1);
    for (size_t part = 0; part < one->radix; part++) {
        convolve_block(filter, data, first + part * one->span, level - 1);
    }
    one->fixed(block, one->twiddles, one->span, one->span, 1);
}

typedef struct {
    const convolution *filter;
    char *data;
    size_t level;
} shared_blocks;

static void convolve_blocks(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_blocks *job = context;
    const pass *one = &job->filter->core->list[job->level];
    for (size_t block = first; block < end; block++) {
        convolve_block(job->filter, job->data, block * one->radix * one->span, job->level);
    }
}

static void spectra_of_blocks(const void *context, size_t first, size_t end, unsigned worker) {
    (void)worker;
    const shared_blocks *job = context;
    const passes *core = job->filter->core;
    for (size_t block = first; block < end; block++) {
        spectrum_of_block(core, job->data + block * pass_block_bytes(core, job->level), job->level);
    }
}

/* The threads share the top passes, and then take the blocks of the level that is returned. */
static size_t descend(const convolution *filter, void *data, workers threads, range_task *finish) {
    const passes *core = filter->core;
    const shared_blocks job = {filter, data, passes_shared_level(core, core->count, threads.count)};
    for (size_t level = core->count - 1; level > job.level; level--) {
        pass_share(core, level, in_frequency(core, level), data, NULL, threads);
    }
    ranges_run(threads, core->list[job.level].blocks, 1, finish, &job);
    return job.level;
}

void convolution_spectrum(const passes *core, void *data, workers threads) {
    descend(&(convolution){.core = core}, data, threads, spectra_of_blocks);
}

void convolution_run(const convolution *filter, void *data, workers threads) {
    const passes *core = filter->core;
    for (size_t level = descend(filter, data, threads, convolve_blocks) + 1; level < core->count;
         level++) {
        pass_share(core, level, core->list[level].fixed, data, NULL, threads);
    }
}
