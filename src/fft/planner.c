#include "fft/planner.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "fft/cache.h"

ISA_TABLES(kernel_table, kernels);
ISA_TABLES(cosine_table, cosines);

/* Small nodes and tables share chunks of this size; a large table has its own. */
enum { CHUNK_BYTES = 16 << 10 };

struct memory_chunk {
    memory_chunk *next;
    void *block;
    void (*release)(void *block);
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
        chunk->release(chunk->block);
        free(chunk);
    }
}

/* The block is NULL if there was no memory for it. */
static void *keep(planner *plan, void *block, void (*release)(void *)) {
    memory_chunk *chunk = block != NULL ? malloc(sizeof *chunk) : NULL;
    if (chunk == NULL) {
        if (block != NULL) {
            release(block);
        }
        plan->status = FFTK_NO_MEMORY;
        return NULL;
    }
    *chunk = (memory_chunk){plan->chunks, block, release};
    plan->chunks = chunk;
    return block;
}

static void *new_chunk(planner *plan, size_t bytes) {
    return keep(plan, memory_allocate(bytes), free);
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

typedef struct {
    const void *built;
    planner memory;
} shared_part;

typedef struct {
    const planner *plan;
    part_builder *build;
    const void *context;
} part_order;

static bool make_part(void *item, void *context, size_t *held_bytes) {
    shared_part *part = item;
    const part_order *order = context;
    planner *own = &part->memory;
    *own = *order->plan;
    own->chunks = NULL;
    own->bytes = own->spare_bytes = 0;
    part->built = order->build(own, order->context);
    *held_bytes = SIZE_MAX; /* it goes with its last plan, which has counted it */
    if (own->status != FFTK_OK) {
        planner_release(own);
    }
    return own->status == FFTK_OK;
}

static void release_part(void *item) {
    planner_release(&((shared_part *)item)->memory);
}

const void *planner_share(planner *plan, part_builder *build, const void *context,
                          const size_t key[MOST_PART_WORDS]) {
    static const cache_kind parts = {sizeof(shared_part), make_part, release_part};
    if (plan->dry || plan->status != FFTK_OK) {
        return build(plan, context);
    }
    enum { OWN_WORDS = 4, WORDS = OWN_WORDS + MOST_PART_WORDS };
    size_t whole_key[WORDS] = {(uintptr_t)build, (uintptr_t)plan->kernels[0], plan->largest_direct,
                               (size_t)fegetround()};
    memcpy(whole_key + OWN_WORDS, key, MOST_PART_WORDS * sizeof *key);
    part_order order = {plan, build, context};
    const shared_part *part = keep(plan, cache_take(&parts, whole_key, WORDS, &order), cache_drop);
    if (part == NULL) {
        return NULL;
    }
    plan->bytes = size_add(plan->bytes, part->memory.bytes);
    return part->built;
}
