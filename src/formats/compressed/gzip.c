/* gzip, through zlib. libarchive reads it too, but does not compare the checksum, and so gives
 * damaged numbers without a word. */
#include <stdlib.h>
#include <zlib.h>

#include "formats/compressed/compressed.h"

enum { GZIP_ONLY = MAX_WBITS + 16, OUT_BYTES = 1 << 17 };

/* Past the longest field that a header can skip. */
enum { TRIAL_BYTES = 1 << 17 };

typedef struct {
    z_stream stream;
    unsigned char out[OUT_BYTES];
} inflater;

static inflater *inflater_open(report *problems) {
    inflater *state = calloc(1, sizeof *state);
    if (state == NULL || inflateInit2(&state->stream, GZIP_ONLY) != Z_OK) {
        free(state);
        (void)report_no_memory(problems);
        return NULL;
    }
    return state;
}

static int inflater_step(inflater *state) {
    state->stream.next_out = state->out;
    state->stream.avail_out = sizeof state->out;
    return inflate(&state->stream, Z_NO_FLUSH);
}

static void inflater_close(inflater *state) {
    if (state != NULL) {
        (void)inflateEnd(&state->stream);
        free(state);
    }
}

/* Members may follow one another, and zeros may follow a member, as a tape's blocks leave them. */
static bool inflate_members(decompressor *self, inflater *state) {
    z_stream *zlib = &state->stream;
    for (int status = Z_OK;;) {
        if (zlib->avail_in == 0) {
            size_t got = 0;
            if (!decompressor_take(self, &got)) {
                return false;
            }
            if (got == 0) {
                return status == Z_STREAM_END || decompressor_fail(self, "it ends early");
            }
            zlib->next_in = self->in;
            zlib->avail_in = (uInt)got;
        }
        if (status == Z_STREAM_END && *zlib->next_in == 0) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        status = status == Z_STREAM_END ? inflateReset(zlib) : Z_OK;
        status = status == Z_OK ? inflater_step(state) : status;
        if (status != Z_OK && status != Z_STREAM_END) {
            return decompressor_fail(self, zlib->msg);
        }
        if (!decompressor_give(self, state->out, sizeof state->out - zlib->avail_out)) {
            return false;
        }
    }
}

bool gzip_decompress(feed *base) {
    inflater *state = inflater_open(base->source.file.report);
    const bool well = state != NULL && inflate_members((decompressor *)base, state);
    inflater_close(state);
    return well;
}

bool gzip_is_likely(input_file *input, bool *is_likely) {
    unsigned char *head = malloc(TRIAL_BYTES);
    inflater *state = inflater_open(input->file.report);
    size_t got = 0;
    const bool well = state != NULL && (head != NULL || report_no_memory(input->file.report)) &&
                      input_peek(input, head, 0, TRIAL_BYTES, &got);
    if (well) {
        state->stream.next_in = head;
        state->stream.avail_in = (uInt)got;
        const int status = inflater_step(state);
        /* Samples fail within a few bytes. Whatever gets further is gzip, even if it is damaged. */
        enum { TELLING_BYTES = 1024 };
        *is_likely = status == Z_STREAM_END || state->stream.total_out >= TELLING_BYTES ||
                     (status == Z_OK && state->stream.total_out > 0);
    }
    inflater_close(state);
    free(head);
    return well;
}
