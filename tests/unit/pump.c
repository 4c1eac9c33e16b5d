#include <sched.h>
#include <stdint.h>

#include "base/pump.h"
#include "unit/unit.h"

enum { THREADS = 5, BLOCKS = 300, BAD_BLOCK = 77 };

typedef enum { STAGE_READ, STAGE_COMPUTE, STAGE_WRITE, STAGE_NONE } stage;

/* The plain counters are safe only if the pump keeps its order. */
typedef struct {
    stage failing;
    size_t carried[THREADS];
    size_t read, written, shown;
    bool disordered;
} journal;

static pump_result read_block(void *context, size_t block, unsigned worker) {
    journal *seen = context;
    if (block == BLOCKS) {
        return PUMP_END;
    }
    seen->carried[worker] = seen->read++;
    return seen->failing == STAGE_READ && block == BAD_BLOCK ? PUMP_FAILED : PUMP_BLOCK;
}

static bool compute_block(void *context, size_t block, unsigned worker) {
    (void)worker;
    if (block % 7 == 0) {
        (void)sched_yield(); /* lets later blocks overtake */
    }
    return ((const journal *)context)->failing != STAGE_COMPUTE || block != BAD_BLOCK;
}

static bool write_block(void *context, size_t block, unsigned worker) {
    journal *seen = context;
    if (seen->failing == STAGE_WRITE && block == BAD_BLOCK) {
        return false;
    }
    seen->disordered = seen->disordered || block != seen->written || block != seen->carried[worker];
    seen->written++;
    return true;
}

static void show(void *context, size_t done, size_t total) {
    (void)total;
    ((journal *)context)->shown = done;
}

START_TEST(blocks_keep_their_order_up_to_the_end_or_a_failure) {
    journal seen = {.failing = (stage)_i};
    report problems = {.progress = show, .context = &seen};
    const pump_job job = {read_block, compute_block, write_block, true, true, SIZE_MAX, &seen};
    const bool done = pump_run(&job, &(resources){.threads = THREADS, .report = &problems});
    ck_assert(done == (seen.failing == STAGE_NONE));
    ck_assert(!seen.disordered);
    ck_assert_uint_eq(seen.written, done ? BLOCKS : BAD_BLOCK);
    ck_assert_uint_eq(seen.shown, seen.written);
}
END_TEST

static pump_result count_block(void *context, size_t block, unsigned worker) {
    (void)worker;
    ((unsigned *)context)[block]++;
    return PUMP_BLOCK;
}

START_TEST(unordered_blocks_are_each_read_once) {
    unsigned reads[BLOCKS + 1] = {0};
    report problems = {0};
    const pump_job job = {.read = count_block, .blocks = BLOCKS, .context = reads};
    ck_assert(pump_run(&job, &(resources){.threads = THREADS, .report = &problems}));
    for (size_t block = 0; block <= BLOCKS; block++) {
        ck_assert_uint_eq(reads[block], block < BLOCKS);
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_loop_test(cases, blocks_keep_their_order_up_to_the_end_or_a_failure, 0,
                        STAGE_NONE + 1);
    tcase_add_test(cases, unordered_blocks_are_each_read_once);
}
