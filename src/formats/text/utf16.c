#include "formats/text/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"

enum { SOURCE_BYTES = 1 << 16 };

typedef struct {
    unpacker base;
    input_file source;
    iconv_t converter;
    size_t offset;       /* in the source */
    size_t held;         /* bytes of a character that the last block cut */
    size_t next, filled; /* in `text` */
    char block[SOURCE_BYTES];
    char text[2 * SOURCE_BYTES];
} decoder;

/* Leaves no text at the end of the source. */
static bool decode_block(decoder *self) {
    size_t got = 0;
    if (!input_read(&self->source, self->block + self->held, self->offset,
                    SOURCE_BYTES - self->held, &got)) {
        return false;
    }
    self->offset += got;
    self->held += got;
    char *from = self->block;
    char *to = self->text;
    size_t room = sizeof self->text;
    if (iconv(self->converter, &from, &self->held, &to, &room) == SIZE_MAX &&
        (errno != EINVAL || got == 0)) {
        return input_fail(&self->source,
                          "it starts as UTF-16 text, but is cut or damaged at byte %zu; give "
                          "--in-dtype if it is raw numbers",
                          self->offset - self->held);
    }
    memmove(self->block, from, self->held);
    self->next = 0;
    self->filled = sizeof self->text - room;
    return true;
}

static bool read_decoded(unpacker *base, void *bytes, size_t count, size_t *got) {
    decoder *self = (decoder *)base;
    for (*got = 0; *got < count;) {
        if (self->next == self->filled && !decode_block(self)) {
            return false;
        }
        if (self->filled == 0 && self->held == 0) {
            break;
        }
        const size_t step = size_min(count - *got, self->filled - self->next);
        memcpy((char *)bytes + *got, self->text + self->next, step);
        self->next += step;
        *got += step;
    }
    return true;
}

static void close_decoder(unpacker *base) {
    decoder *self = (decoder *)base;
    (void)iconv_close(self->converter);
    input_close(&self->source);
    free(self);
}

bool utf16_decode(input_file *input) {
    unsigned char mark[2] = {0};
    size_t got = 0;
    if (!input_peek(input, mark, 0, sizeof mark, &got)) {
        return false;
    }
    if (mark[0] + mark[1] != 0xFE + 0xFF) {
        return true;
    }
    decoder *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(input->file.report);
    }
    self->base = (unpacker){.read = read_decoded, .close = close_decoder};
    self->converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)self->converter == -1) {
        free(self);
        return input_fail(input, "this system cannot convert UTF-16 text");
    }
    input_unpack(input, &self->base, &self->source);
    return true;
}
