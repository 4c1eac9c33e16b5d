/* MP3, through libmpg123. libsndfile stops at a guessed length, or where the first of several
 * joined tracks ends. Here each track is opened anew, so that each loses its encoder's delay and
 * padding. */
#include <mpg123.h>
#include <stdio.h>

#include "base/checked.h"
#include "formats/audio/complaints.h"
#include "formats/audio/decoder.h"
#include "formats/audio/joined.h"
#include "formats/audio/tags.h"
#include "formats/catalog.h"
#include "formats/optional.h"
#include "formats/recording.h"

enum { FRAME_HEADER_BYTES = 4, LONGEST_FRAME = 4096, TRUSTED_RUN = 8, MOST_JUNK = 1 << 16 };

/* clang-format off */
#define MPG123_FUNCTIONS(X) \
    X(mpg123_decode_frame) X(mpg123_delete) X(mpg123_errcode) \
    X(mpg123_framebyframe_next) X(mpg123_framepos) X(mpg123_getformat) \
    X(mpg123_length) X(mpg123_new) X(mpg123_open_handle) \
    X(mpg123_param) X(mpg123_replace_reader_handle)
/* clang-format on */

typedef struct {
    MPG123_FUNCTIONS(LOADED_POINTER)
} mpg123_library;

#define SYMBOL(name) LOADED_SYMBOL(mpg123_library, name)
static const loaded_symbol symbols[] = {MPG123_FUNCTIONS(SYMBOL){NULL, 0}};

typedef struct {
    long rate;
    int channels;
} mpeg_format;

typedef struct {
    decoder base;
    mpg123_library library;
    mpg123_handle *handle;
    mpeg_format format;
    size_t end;
    bool failed; /* a read did, and the report has the cause */

    size_t track_start;
    size_t position;
    size_t frame_end; /* of the last frame decoded in this track, or 0 */
    size_t track_samples;
    size_t declared_samples; /* or 0 */
} mpeg_reader;

static ssize_t read_bytes(void *context, void *bytes, size_t count) {
    mpeg_reader *self = context;
    size_t got = 0;
    count = size_min(count, self->end - size_min(self->position, self->end));
    if (!input_read(self->base.base.input, bytes, self->position, count, &got)) {
        self->failed = true;
        return -1;
    }
    self->position += got;
    return (ssize_t)got;
}

/* The decoder is not told where the end is, or it would guess a length from that. */
static off_t seek(void *context, off_t offset, int whence) {
    mpeg_reader *self = context;
    const off_t target =
        offset + (whence == SEEK_CUR ? (off_t)(self->position - self->track_start) : 0);
    if (whence == SEEK_END || target < 0) {
        return -1;
    }
    self->position = self->track_start + (size_t)target;
    return target;
}

/* Leaves format->rate 0 if no frame is near `offset`. */
static bool open_at(mpeg_reader *self, size_t offset, mpeg_format *format) {
    int encoding = 0;
    if (!tags_skip(self->base.base.input, &offset)) {
        return false;
    }
    self->track_start = self->position = offset;
    self->frame_end = self->track_samples = 0;
    if (self->library.mpg123_open_handle(self->handle, self) != MPG123_OK ||
        self->library.mpg123_getformat(self->handle, &format->rate, &format->channels, &encoding) !=
            MPG123_OK) {
        format->rate = 0;
        return !self->failed && (self->library.mpg123_errcode(self->handle) != MPG123_OUT_OF_MEM ||
                                 report_no_memory(self->base.base.input->file.report));
    }
    const off_t declared = self->library.mpg123_length(self->handle);
    self->declared_samples = declared > 0 ? (size_t)declared : 0;
    return encoding == MPG123_ENC_FLOAT_32 ||
           input_fail(self->base.base.input, "this libmpg123 gives no floats; " DECODE_ELSEWHERE);
}

/* Other bytes often look like a frame or two, but not like a run of them. */
static bool starts_run(mpeg_reader *self) {
    if (self->library.mpg123_framebyframe_next(self->handle) != MPG123_OK) {
        return self->position >= self->end;
    }
    for (size_t count = 0; count < TRUSTED_RUN; count++) {
        const size_t frame_end = self->position;
        if (self->library.mpg123_framebyframe_next(self->handle) != MPG123_OK) {
            return self->position >= self->end && self->end - frame_end < LONGEST_FRAME;
        }
        if (self->track_start + (size_t)self->library.mpg123_framepos(self->handle) != frame_end) {
            return false;
        }
    }
    return true;
}

/* Opens the first track that starts between two offsets. Leaves format->rate 0 if none does. */
static bool open_track(mpeg_reader *self, size_t offset, size_t limit, mpeg_format *format) {
    for (format->rate = 0; offset < size_min(limit, self->end); format->rate = 0) {
        if (!open_at(self, offset, format)) {
            return false;
        }
        if (format->rate == 0) {
            offset = size_max(self->position, self->track_start + 1);
            continue;
        }
        const size_t junk = (size_t)self->library.mpg123_framepos(self->handle);
        if (junk == 0 || self->declared_samples > 0) {
            return true;
        }
        offset = self->track_start + junk;
        if (starts_run(self)) {
            return open_at(self, offset, format);
        }
        offset++;
    }
    return !self->failed;
}

/* What follows the last track, from `offset` on, where the bytes are `head`. */
static bool judge_rest(const mpeg_reader *self, size_t offset, const unsigned char *head,
                       bool is_sized) {
    const input_file *input = self->base.base.input;
    if (self->end - offset >= LONGEST_FRAME) {
        if (!is_sized) {
            return refuse_damage(input, offset);
        }
        warn_of_stray_bytes(input, offset);
    } else if (head[0] != 0xFF) {
        input_leave_out(input, "the data after its audio");
    } else if (!is_sized) {
        warn_of_cut(input, self->base.first / (size_t)self->format.channels);
    }
    return true;
}

static bool open_next_track(mpeg_reader *self) {
    input_file *input = self->base.base.input;
    const size_t samples = self->track_samples;
    const size_t declared = self->declared_samples;
    size_t last = size_max(self->frame_end, self->track_start + FRAME_HEADER_BYTES);
    unsigned char head[JOINED_HEAD_BYTES] = {0};
    size_t got = 0;
    mpeg_format format = {0};
    if (!tags_skip(input, &last) || !input_read(input, head, last, sizeof head, &got)) {
        return false;
    }
    if (last < self->end && joined_starts(head, got)) {
        return joined_refuse(input, last);
    }
    if (!open_track(self, last, SIZE_MAX, &format)) {
        return false;
    }
    /* Only a track that has all its declared samples shows that a gap after it held none. */
    const bool is_whole = declared > 0 && samples >= declared;
    if (format.rate != 0 && self->track_start > last && !is_whole) {
        return refuse_damage(input, last);
    }
    if (format.rate != 0 &&
        (format.rate != self->format.rate || format.channels != self->format.channels)) {
        return joined_refuse(input, self->track_start);
    }
    if (samples < declared) {
        warn_of_early_end(input, samples, declared);
    }
    self->base.ended = format.rate == 0;
    return !self->base.ended || last >= self->end || judge_rest(self, last, head, declared > 0);
}

static bool decode_more(decoder *base) {
    mpeg_reader *self = (mpeg_reader *)base;
    unsigned char *samples = NULL;
    size_t bytes = 0;
    off_t number = 0;
    const int status = self->library.mpg123_decode_frame(self->handle, &number, &samples, &bytes);
    if (self->failed) {
        return false;
    }
    if (status != MPG123_OK) {
        return open_next_track(self);
    }
    const size_t frame_start =
        self->track_start + (size_t)self->library.mpg123_framepos(self->handle);
    if (self->frame_end != 0 && frame_start > self->frame_end) {
        size_t after_tags = self->frame_end;
        if (!tags_skip(base->base.input, &after_tags)) {
            return false;
        }
        if (after_tags < frame_start) {
            return refuse_damage(base->base.input, after_tags);
        }
    }
    self->frame_end = self->position;
    base->held = samples;
    base->count = bytes / sizeof(float);
    self->track_samples += base->count / (size_t)self->format.channels;
    return true;
}

static void release_decoder(decoder *base) {
    mpeg_reader *self = (mpeg_reader *)base;
    self->library.mpg123_delete(self->handle);
}

static bool create_handle(mpeg_reader *self) {
    const long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_SKIP_ID3V2 |
                       MPG123_NO_FRANKENSTEIN | MPG123_NO_PEEK_END | MPG123_FORCE_SEEKABLE;
    self->handle = self->library.mpg123_new(NULL, NULL);
    return self->handle != NULL &&
           self->library.mpg123_param(self->handle, MPG123_FLAGS, flags, 0) == MPG123_OK &&
           self->library.mpg123_replace_reader_handle(self->handle, read_bytes, seek, NULL) ==
               MPG123_OK;
}

bool mpeg_open(opened_file *from, size_t start, size_t end) {
    mpeg_reader *self = decoder_push(from, sizeof *self, decode_more);
    if (self == NULL || !optional_load(LIBRARY_MPG123, symbols, &self->library, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    self->base.release = release_decoder;
    self->end = end;
    if (!create_handle(self)) {
        return report_no_memory(from->limits->report);
    }
    if (!tags_trim(&from->input, &self->end) ||
        !open_track(self, start, size_add(start, MOST_JUNK), &self->format)) {
        return false;
    }
    if (self->format.rate == 0) {
        return input_fail(&from->input, "it cannot be read as MP3: no frame starts in its first "
                                        "64 KiB; for another format, " DECODE_ELSEWHERE);
    }
    self->base.held_type = (dtype){SCALAR_FLOAT32, false};
    from->tensor->layout =
        interleaved_layout(self->base.held_type, (size_t)self->format.channels, LENGTH_UNKNOWN);
    recording_label(from->tensor, (double)self->format.rate);
    return true;
}
