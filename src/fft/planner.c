#include "fft/planner.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"

ISA_TABLES(kernel_table, kernels);
ISA_TABLES(cosine_table, cosines);

/* Small nodes and tables share chunks of this size; a large table has its own. */
enum { CHUNK_BYTES = 16 << 10 };

struct memory_chunk {
    memory_chunk *next;
    void *block;
};

planner planner_start(fftk_precision precision, bool dry) {
    planner plan = {.dry = dry};
    isa widest = ISA_SCALAR;
    (void)isa_select(&widest); /* a library has nobody to tell of a wrong FFTK_ISA */
    for (size_t set = (size_t)widest + 1; set-- > 0;) {
        /* Scalar code gains nothing over the narrowest vectors, and may not be tuned. */
        if (isa_available((isa)set) && (set != ISA_SCALAR || widest == ISA_SCALAR)) {
            plan.kernels[plan.kernel_count++] = kernels[set][precision];
        }
    }
    return plan;
}

isa kernel_isa(const kernel_table *build) {
    size_t set = ISA_COUNT - 1;
    while (set > 0 && kernels[set][FFTK_SINGLE] != build && kernels[set][FFTK_DOUBLE] != build) {
        set--;
    }
    return (isa)set;
}

const cosine_table *cosine_kernels(const kernel_table *build) {
    return OF_SAME_BUILD(cosines, build);
}

workers planner_workers(planner *plan, unsigned count) {
    plan->has_workers |= count > 1;
    return (workers){plan->status == FFTK_OK ? count : 1};
}

void planner_release(planner *plan) {
    while (plan->chunks != NULL) {
        memory_chunk *chunk = plan->chunks;
        plan->chunks = chunk->next;
        free(chunk->block);
        free(chunk);
    }
}

static void *new_chunk(planner *plan, size_t bytes) {
    memory_chunk *chunk = malloc(sizeof *chunk);
    void *block = chunk != NULL ? memory_allocate(bytes) : NULL;
    if (block == NULL) {
        free(chunk);
        plan->status = FFTK_NO_MEMORY;
        return NULL;
    }
    *chunk = (memory_chunk){plan->chunks, block};
    plan->chunks = chunk;
    return block;
}

static void *take(planner *plan, size_t wanted) {
    const size_t bytes = size_round_up(size_max(wanted, 1), CACHE_LINE);
    if (plan->status != FFTK_OK) {
        return NULL;
    }
    if (bytes > CHUNK_BYTES / 2) {
        return new_chunk(plan, bytes);
    }
    if (bytes > plan->spare_bytes) {
        plan->spare = new_chunk(plan, CHUNK_BYTES);
        if (plan->spare == NULL) {
            return NULL;
        }
        plan->spare_bytes = CHUNK_BYTES;
    }
    plan->spare += bytes;
    plan->spare_bytes -= bytes;
    return plan->spare - bytes;
}

void *planner_node(planner *plan, size_t bytes) {
    void *node = take(plan, bytes);
    return node != NULL ? memset(node, 0, bytes) : NULL;
}

void *planner_table(planner *plan, size_t count, size_t bytes_each) {
    const size_t bytes = size_mul(count, bytes_each);
    plan->bytes = size_add(plan->bytes, memory_footprint(bytes));
    return plan->dry ? NULL : take(plan, bytes);
}

void *planner_scratch(planner *plan, size_t count, size_t bytes_each) {
    if (plan->dry || plan->status != FFTK_OK) {
        return NULL;
    }
    void *scratch = memory_allocate(size_mul(count, bytes_each));
    plan->status = scratch != NULL ? FFTK_OK : FFTK_NO_MEMORY;
    return scratch;
}

bool planner_roots(planner *plan, size_t order, root_table *table) {
    if (plan->dry || plan->status != FFTK_OK) {
        return false;
    }
    plan->status = roots_create(table, order) ? FFTK_OK : FFTK_NO_MEMORY;
    return plan->status == FFTK_OK;
}
