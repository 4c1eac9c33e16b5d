#include "formats/audio/piece_ring.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/team.h"
#include "formats/audio/complaints.h"

enum { MOST_THREADS = 8, SLOTS_FOR_EACH = 2, SHARE_OF_BUDGET = 8 };

typedef enum { PIECE_PENDING, PIECE_WHOLE, PIECE_DAMAGED, PIECE_FAILED } piece_state;

typedef struct {
    audio_piece piece;
    piece_state state;
    void *elements;
    size_t room; /* in elements */
} slot;

struct piece_ring {
    const decoder *owner;
    size_t slot_count;
    size_t taken;
    pthread_t helpers[MOST_THREADS];
    size_t helper_count, most_helpers;

    pthread_mutex_t lock; /* guards what follows, but not a piece that is being decoded */
    pthread_cond_t changed;
    size_t begun, added;
    bool is_closing;
    slot slots[MOST_THREADS * SLOTS_FOR_EACH];
};

static piece_state decode_slot(const decoder *owner, slot *work) {
    if (work->piece.count > work->room) {
        free(work->elements);
        work->elements = stream_chunk(owner->base.input->limits,
                                      work->piece.count * dtype_size(owner->held_type));
        work->room = work->elements == NULL ? 0 : work->piece.count;
    }
    bool is_whole = false;
    if (work->elements == NULL ||
        !owner->methods->decode(owner, &work->piece, work->elements, &is_whole)) {
        return PIECE_FAILED;
    }
    return is_whole ? PIECE_WHOLE : PIECE_DAMAGED;
}

/* Called with the lock, which it gives up meanwhile. */
static void decode_or_wait(piece_ring *ring) {
    if (ring->begun == ring->added) {
        (void)pthread_cond_wait(&ring->changed, &ring->lock);
        return;
    }
    slot *work = &ring->slots[ring->begun++ % ring->slot_count];
    (void)pthread_mutex_unlock(&ring->lock);
    const piece_state state = decode_slot(ring->owner, work);
    (void)pthread_mutex_lock(&ring->lock);
    work->state = state;
    (void)pthread_cond_broadcast(&ring->changed);
}

static void *help(void *context) {
    piece_ring *ring = context;
    (void)pthread_mutex_lock(&ring->lock);
    while (!ring->is_closing) {
        decode_or_wait(ring);
    }
    (void)pthread_mutex_unlock(&ring->lock);
    return NULL;
}

piece_ring *piece_ring_open(const decoder *owner) {
    const resources *limits = owner->base.input->limits;
    const size_t thread_bytes =
        SLOTS_FOR_EACH * (size_t)PIECE_ELEMENTS * dtype_size(owner->held_type);
    const size_t threads = size_min(size_min(limits->threads, MOST_THREADS),
                                    limits->memory / SHARE_OF_BUDGET / thread_bytes);
    piece_ring *ring = stream_chunk(limits, sizeof *ring);
    if (ring != NULL) {
        *ring = (piece_ring){.owner = owner,
                             .slot_count = threads > 1 ? SLOTS_FOR_EACH * threads : 1,
                             .most_helpers = size_max(threads, 1) - 1,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER};
    }
    return ring;
}

void piece_ring_close(piece_ring *ring) {
    if (ring == NULL) {
        return;
    }
    (void)pthread_mutex_lock(&ring->lock);
    ring->is_closing = true;
    (void)pthread_cond_broadcast(&ring->changed);
    (void)pthread_mutex_unlock(&ring->lock);
    for (size_t i = 0; i < ring->helper_count; i++) {
        (void)pthread_join(ring->helpers[i], NULL);
    }
    for (size_t i = 0; i < ring->slot_count; i++) {
        free(ring->slots[i].elements);
    }
    (void)pthread_cond_destroy(&ring->changed);
    (void)pthread_mutex_destroy(&ring->lock);
    free(ring);
}

bool piece_ring_is_full(const piece_ring *ring) {
    return ring->added - ring->taken == ring->slot_count;
}

bool piece_ring_is_empty(const piece_ring *ring) {
    return ring->added == ring->taken;
}

/* A helper starts only once there is a piece for it. If it cannot, the others do its share. */
void piece_ring_add(piece_ring *ring, const audio_piece *piece) {
    (void)pthread_mutex_lock(&ring->lock);
    slot *work = &ring->slots[ring->added++ % ring->slot_count];
    work->piece = *piece;
    work->state = PIECE_PENDING;
    (void)pthread_cond_signal(&ring->changed);
    (void)pthread_mutex_unlock(&ring->lock);
    if (ring->helper_count < size_min(ring->most_helpers, ring->added - ring->taken - 1)) {
        ring->helper_count += team_start_thread(&ring->helpers[ring->helper_count], help, ring);
    }
}

bool piece_ring_take(piece_ring *ring, const void **elements, size_t *count) {
    const slot *oldest = &ring->slots[ring->taken % ring->slot_count];
    (void)pthread_mutex_lock(&ring->lock);
    while (oldest->state == PIECE_PENDING) {
        decode_or_wait(ring);
    }
    (void)pthread_mutex_unlock(&ring->lock);
    if (oldest->state != PIECE_WHOLE) {
        return oldest->state == PIECE_DAMAGED &&
               refuse_damage(ring->owner->base.input, oldest->piece.start);
    }
    *elements = oldest->elements;
    *count = oldest->piece.count;
    ring->taken++;
    return true;
}
