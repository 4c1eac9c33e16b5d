#include "formats/audio/decoder.h"

#include <stdlib.h>

#include "base/checked.h"
#include "formats/audio/piece_ring.h"
#include "formats/recording.h"
#include "tensor/convert.h"

enum { MOST_SURVEYED = 1 << 17 }; /* pieces, which is days of sound */

static size_t pieces_waiting(const decoder *self) {
    return self->piece_count - self->next_piece;
}

/* Cuts until so many pieces wait, or no more can be cut. */
static bool cut_pieces(decoder *self, size_t wanted) {
    if (pieces_waiting(self) == 0) {
        self->next_piece = self->piece_count = 0;
    }
    while (pieces_waiting(self) < wanted && !self->ended) {
        audio_piece piece = {0};
        if (!self->methods->cut(self, &piece)) {
            return false;
        }
        if (piece.count == 0) {
            break;
        }
        if (self->piece_count == self->piece_room) {
            const size_t room = 2 * self->piece_room + 1;
            audio_piece *grown = realloc(self->pieces, size_mul(room, sizeof *grown));
            if (grown == NULL) {
                return report_no_memory(self->base.input->file.report);
            }
            self->pieces = grown;
            self->piece_room = room;
        }
        self->pieces[self->piece_count++] = piece;
    }
    return true;
}

static bool is_decoding_ahead(const decoder *self) {
    return self->ring != NULL && !piece_ring_is_empty(self->ring);
}

static bool holds_last(const decoder *self) {
    return self->ended && pieces_waiting(self) == 0 && !is_decoding_ahead(self);
}

static void let_go(decoder *self) {
    self->first += self->count;
    self->count = 0;
}

/* Moves past what is held, toward the element `wanted`. */
static bool advance(decoder *self, size_t wanted) {
    let_go(self);
    if (!cut_pieces(self, 1)) {
        return false;
    }
    if (!is_decoding_ahead(self)) {
        if (pieces_waiting(self) == 0) {
            return self->ended || self->methods->go_on(self);
        }
        if (self->first + self->pieces[self->next_piece].count <= wanted) {
            self->first += self->pieces[self->next_piece++].count;
            return true;
        }
    }
    self->ring = self->ring != NULL ? self->ring : piece_ring_open(self);
    bool well = self->ring != NULL;
    while (well && pieces_waiting(self) > 0 && !piece_ring_is_full(self->ring)) {
        piece_ring_add(self->ring, &self->pieces[self->next_piece++]);
        well = cut_pieces(self, 1);
    }
    return well && piece_ring_take(self->ring, &self->held, &self->count);
}

static void close_ring(decoder *self) {
    let_go(self);
    piece_ring_close(self->ring);
    self->ring = NULL;
}

static bool fetch_decoded(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    decoder *self = base->state;
    const dtype type = base->layout.type;
    for (*got = 0; *got < count;) {
        const size_t skipped = first + *got - self->first;
        if (skipped < self->count) {
            const size_t step = size_min(count - *got, self->count - skipped);
            convert(type, (char *)elements + *got * dtype_size(type), self->held_type,
                    (const char *)self->held + skipped * dtype_size(self->held_type), step, NULL);
            *got += step;
        } else if (holds_last(self)) {
            break;
        } else if (!advance(self, first + *got)) {
            return false;
        }
    }
    /* A job may read many files, one after another. */
    if (holds_last(self) && first + *got >= self->first + self->count) {
        close_ring(self);
    }
    return true;
}

static void release_decoder(void *state) {
    decoder *self = state;
    close_ring(self);
    self->methods->release(self);
    free(self->pieces);
}

void *decoder_push(opened_file *from, size_t size, const decoder_methods *methods) {
    static const stream_methods decoding = {.fetch = fetch_decoded, .release = release_decoder};
    decoder *self = file_wrap(from, &decoding, size);
    if (self != NULL) {
        self->methods = methods;
    }
    return self;
}

/* A file may hold less or more than it declares, so only its end tells the length. A job that knows
 * it needs no copy of the samples, but one that wants only a part should not wait for it. */
bool decoder_describe(decoder *self, opened_file *from, dtype type, size_t channels) {
    const bool wants_end = from->request->select.duration == 0 && from->request->role != ROLE_SIDE;
    if (wants_end && !cut_pieces(self, MOST_SURVEYED)) {
        return false;
    }
    size_t elements = 0;
    for (size_t i = 0; i < self->piece_count; i++) {
        elements += self->pieces[i].count;
    }
    from->tensor->layout =
        interleaved_layout(type, channels, self->ended ? elements / channels : LENGTH_UNKNOWN);
    return true;
}
