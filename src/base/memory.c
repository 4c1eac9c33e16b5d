#include "base/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/checked.h"

enum { HUGE_PAGE = 2 << 20 };

/* Clearing one huge page takes about as long as faulting in a quarter of it in small ones. */
static size_t alignment_for(size_t bytes) {
    return bytes >= HUGE_PAGE / 4 ? HUGE_PAGE : CACHE_LINE;
}

size_t memory_footprint(size_t bytes) {
    return size_round_up(bytes, alignment_for(bytes));
}

void *memory_allocate(size_t bytes) {
    const size_t alignment = alignment_for(bytes);
    const size_t rounded = memory_footprint(size_max(bytes, 1));
    void *block = NULL;
    if (rounded > PTRDIFF_MAX / 2 || posix_memalign(&block, alignment, rounded) != 0) {
        return NULL;
    }
#if defined(HAVE_MADVISE) && defined(MADV_HUGEPAGE)
    if (alignment == HUGE_PAGE) {
        (void)madvise(block, rounded, MADV_HUGEPAGE); /* advice: the memory works without it */
    }
#endif
    return block;
}
