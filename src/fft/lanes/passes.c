/* Running the passes. */
#include "fft/lanes/passes.h"

#include "fft/lanes/chirp.h"
#include "fft/ranges.h"

/* With fewer blocks than this for each thread, the threads share each block instead. */
enum { BLOCKS_PER_THREAD = 4 };

static void run_pass(const passes *core, const pass *one, void *data, size_t blocks,
                     void *scratch) {
    if (one->fixed != NULL) {
        one->fixed(data, one->twiddles, one->span, one->span, blocks);
    } else if (one->chirp == NULL) {
        core->kernels->odd(data, one->twiddles, one->span, one->span, blocks, one->radix,
                           one->odd_roots, scratch);
    } else {
        lane_chirp_run(one->chirp, data, one->span, blocks, scratch);
    }
}

static void run_block(const passes *core, void *data, size_t first, size_t end, void *scratch) {
    const pass *top = &core->list[end - 1];
    if (end - first > 1 && pass_block_bytes(core, end - 2) > NEAR_CACHE / 4) {
        const size_t part_bytes = pass_block_bytes(core, end - 2);
        for (size_t part = 0; part < top->radix; part++) {
            run_block(core, (char *)data + part * part_bytes, first, end - 1, scratch);
        }
        run_pass(core, top, data, 1, scratch);
        return;
    }
    size_t blocks[MAX_PASSES];
    blocks[end - 1] = 1;
    for (size_t level = end - 1; level > first; level--) {
        blocks[level - 1] = blocks[level] * core->list[level].radix;
    }
    for (size_t level = first; level < end; level++) {
        run_pass(core, &core->list[level], data, blocks[level], scratch);
    }
}

void passes_run(const passes *core, void *data, size_t first, size_t end, void *scratch) {
    if (first >= end) {
        return;
    }
    if (core->length * core->width * element_bytes(core->kernels) <= NEAR_CACHE) {
        for (size_t level = first; level < end; level++) {
            run_pass(core, &core->list[level], data, core->list[level].blocks, scratch);
        }
        return;
    }
    const size_t bytes = pass_block_bytes(core, end - 1);
    const size_t blocks = core->list[end - 1].blocks;
    for (size_t block = 0; block < blocks; block++) {
        run_block(core, (char *)data + block * bytes, first, end, scratch);
    }
}

typedef struct {
    const passes *core;
    size_t level;
    pass_kernel *kernel;
    char *data, *scratch;
} shared_pass;

static void run_blocks(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_pass *job = context;
    const size_t bytes = pass_block_bytes(job->core, job->level);
    for (size_t block = first; block < end; block++) {
        run_block(job->core, job->data + block * bytes, 0, job->level + 1,
                  job->scratch + worker * job->core->scratch_bytes);
    }
}

static void run_butterflies(const void *context, size_t first, size_t end, unsigned worker) {
    const shared_pass *job = context;
    const pass *one = &job->core->list[job->level];
    char *data = job->data + first * element_bytes(job->core->kernels);
    const void *twiddles = pass_twiddles(job->core, one, first);
    const size_t blocks = job->core->list[job->level].blocks;
    if (job->kernel != NULL) {
        job->kernel(data, twiddles, one->span, end - first, blocks);
    } else {
        job->core->kernels->odd(data, twiddles, one->span, end - first, blocks, one->radix,
                                one->odd_roots, job->scratch + worker * job->core->scratch_bytes);
    }
}

void pass_share(const passes *core, size_t level, pass_kernel *kernel, void *data, void *scratch,
                workers threads) {
    const shared_pass job = {core, level, kernel, data, scratch};
    ranges_run(threads, core->list[level].span, 1, run_butterflies, &job);
}

size_t passes_shared_level(const passes *core, size_t end, unsigned threads) {
    size_t level = end - 1;
    while (level > 0 && core->list[level].blocks % threads != 0 &&
           core->list[level].blocks < (size_t)BLOCKS_PER_THREAD * threads) {
        level--;
    }
    return level;
}

void passes_share(const passes *core, void *data, size_t end, void *scratch, workers threads) {
    if (end == 0) {
        return;
    }
    const size_t level = passes_shared_level(core, end, threads.count);
    const shared_pass job = {core, level, NULL, data, scratch};
    ranges_run(threads, core->list[level].blocks, 1, run_blocks, &job);
    for (size_t above = level + 1; above < end; above++) {
        pass_share(core, above, core->list[above].fixed, data, scratch, threads);
    }
}
