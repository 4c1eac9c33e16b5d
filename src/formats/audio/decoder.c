#include "formats/audio/decoder.h"

#include "base/checked.h"
#include "tensor/convert.h"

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
        } else if (self->ended) {
            break;
        } else {
            self->first += self->count;
            self->count = 0;
            if (!self->decode(self)) {
                return false;
            }
        }
    }
    return true;
}

static void release_decoder(void *state) {
    decoder *self = state;
    if (self->release != NULL) {
        self->release(self);
    }
}

void *decoder_push(opened_file *from, size_t size, bool (*decode)(decoder *self)) {
    static const stream_methods methods = {.fetch = fetch_decoded, .release = release_decoder};
    decoder *self = file_wrap(from, &methods, size);
    if (self != NULL) {
        self->decode = decode;
    }
    return self;
}
