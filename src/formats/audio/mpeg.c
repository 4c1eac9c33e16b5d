/* MP3, through libmpg123. libsndfile stops at a guessed length, or where the first of several
 * joined tracks ends. Here each track is opened anew, so that each loses its encoder's delay and
 * padding.
 *
 * One handle walks through the frames without decoding them, and judges what lies between. Each
 * piece is decoded by a handle of its own, which starts a few frames early. */
#include <mpg123.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "formats/audio/complaints.h"
#include "formats/audio/decoder.h"
#include "formats/audio/joined.h"
#include "formats/audio/tags.h"
#include "formats/catalog.h"
#include "formats/optional.h"
#include "formats/recording.h"

enum { FRAME_HEADER_BYTES = 4, LONGEST_FRAME = 4096, TRUSTED_RUN = 8, MOST_JUNK = 1 << 16 };
enum { WINDOW_BYTES = 1 << 15 };

/* What a decoder needs before its samples have the bits of one that began with the track. */
enum {
    FILTER_CYCLE = 8,      /* frames, after which the filter bank adds in the same order again */
    RESERVOIR_BYTES = 511, /* of earlier frames, which a frame may use */
    OVERLAPPING_FRAMES = 2 /* that reach into the samples of the next */
};

/* clang-format off */
#define MPG123_FUNCTIONS(X) \
    X(mpg123_decode_frame) X(mpg123_delete) X(mpg123_errcode) \
    X(mpg123_framebyframe_next) X(mpg123_framedata) X(mpg123_framepos) X(mpg123_getformat) \
    X(mpg123_length) X(mpg123_new) X(mpg123_open_handle) \
    X(mpg123_param) X(mpg123_replace_reader_handle) X(mpg123_spf)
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

/* A handle, and the bytes that it sees. It asks for each header and each frame on its own. */
typedef struct {
    mpg123_handle *handle;
    input_file *input;
    size_t start, position, end;
    bool failed; /* a read did, and the report has the cause */
    size_t window_start, window_bytes;
    unsigned char window[WINDOW_BYTES];
} mpeg_source;

typedef struct {
    size_t frame_end; /* of the last frame passed, or 0 */
    size_t next_frame, frame_samples;
    size_t samples;
    size_t declared_samples; /* or 0 */
    size_t most_samples;     /* the rest is the encoder's padding */
    bool has_stopped;
    size_t hole;       /* where it has, if frames go on after other bytes; or 0 */
    audio_piece piece; /* the start of the next one */
} mpeg_track;

typedef struct {
    decoder base;
    mpg123_library library;
    mpeg_format format;
    mpeg_track track;
    mpeg_source source;
} mpeg_reader;

static ssize_t read_bytes(void *context, void *bytes, size_t count) {
    mpeg_source *self = context;
    const size_t left = self->end - size_min(self->position, self->end);
    count = size_min(size_min(count, left), WINDOW_BYTES);
    if (self->position < self->window_start ||
        self->position + count > self->window_start + self->window_bytes) {
        self->window_start = self->position;
        if (!input_read(self->input, self->window, self->position, size_min(left, WINDOW_BYTES),
                        &self->window_bytes)) {
            self->failed = true;
            self->window_bytes = 0;
            return -1;
        }
        count = size_min(count, self->window_bytes);
    }
    memcpy(bytes, self->window + (self->position - self->window_start), count);
    self->position += count;
    return (ssize_t)count;
}

/* The decoder is not told where the end is, or it would guess a length from that. */
static off_t seek(void *context, off_t offset, int whence) {
    mpeg_source *self = context;
    const off_t target = offset + (whence == SEEK_CUR ? (off_t)(self->position - self->start) : 0);
    if (whence == SEEK_END || target < 0) {
        return -1;
    }
    self->position = self->start + (size_t)target;
    return target;
}

static bool create_handle(const mpg123_library *library, mpeg_source *source, long more_flags) {
    const long flags = MPG123_QUIET | MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_SKIP_ID3V2 |
                       MPG123_NO_FRANKENSTEIN | MPG123_NO_PEEK_END | MPG123_FORCE_SEEKABLE;
    mpg123_handle *handle = source->handle = library->mpg123_new(NULL, NULL);
    return (handle != NULL &&
            library->mpg123_param(handle, MPG123_FLAGS, flags | more_flags, 0) == MPG123_OK &&
            library->mpg123_replace_reader_handle(handle, read_bytes, seek, NULL) == MPG123_OK) ||
           report_no_memory(source->input->file.report);
}

/* Leaves format->rate 0 if no frame is near `offset`. */
static bool open_source(const mpg123_library *library, mpeg_source *source, size_t offset,
                        mpeg_format *format) {
    int encoding = 0;
    source->start = source->position = offset;
    if (library->mpg123_open_handle(source->handle, source) != MPG123_OK ||
        library->mpg123_getformat(source->handle, &format->rate, &format->channels, &encoding) !=
            MPG123_OK) {
        format->rate = 0;
        return !source->failed && (library->mpg123_errcode(source->handle) != MPG123_OUT_OF_MEM ||
                                   report_no_memory(source->input->file.report));
    }
    return encoding == MPG123_ENC_FLOAT_32 ||
           input_fail(source->input, "this libmpg123 gives no floats; " DECODE_ELSEWHERE);
}

static bool open_at(mpeg_reader *self, size_t offset, mpeg_format *format) {
    if (!tags_skip(self->source.input, &offset) ||
        !open_source(&self->library, &self->source, offset, format)) {
        return false;
    }
    const off_t declared = format->rate == 0 ? 0 : self->library.mpg123_length(self->source.handle);
    self->track = (mpeg_track){.declared_samples = declared > 0 ? (size_t)declared : 0,
                               .piece.start = offset};
    return true;
}

static size_t frame_start(const mpeg_reader *self) {
    return self->source.start + (size_t)self->library.mpg123_framepos(self->source.handle);
}

/* Other bytes often look like a frame or two, but not like a run of them. */
static bool starts_run(mpeg_reader *self) {
    if (self->library.mpg123_framebyframe_next(self->source.handle) != MPG123_OK) {
        return self->source.position >= self->source.end;
    }
    for (size_t count = 0; count < TRUSTED_RUN; count++) {
        const size_t frame_end = self->source.position;
        if (self->library.mpg123_framebyframe_next(self->source.handle) != MPG123_OK) {
            return self->source.position >= self->source.end &&
                   self->source.end - frame_end < LONGEST_FRAME;
        }
        if (frame_start(self) != frame_end) {
            return false;
        }
    }
    return true;
}

/* Opens the first track that starts between two offsets. Leaves format->rate 0 if none does. */
static bool open_track(mpeg_reader *self, size_t offset, size_t limit, mpeg_format *format) {
    for (format->rate = 0; offset < size_min(limit, self->source.end); format->rate = 0) {
        if (!open_at(self, offset, format)) {
            return false;
        }
        if (format->rate == 0) {
            offset = size_max(self->source.position, self->source.start + 1);
            continue;
        }
        const size_t junk = (size_t)self->library.mpg123_framepos(self->source.handle);
        if (junk == 0 || self->track.declared_samples > 0) {
            return true;
        }
        offset = self->source.start + junk;
        if (starts_run(self)) {
            return open_at(self, offset, format);
        }
        offset++;
    }
    return !self->source.failed;
}

/* What follows the last track, from `offset` on, where the bytes are `head`. */
static bool judge_rest(const mpeg_reader *self, size_t offset, const unsigned char *head,
                       bool is_sized) {
    const input_file *input = self->base.base.input;
    if (self->source.end - offset >= LONGEST_FRAME) {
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

static bool open_next_track(decoder *base) {
    mpeg_reader *self = (mpeg_reader *)base;
    input_file *input = self->base.base.input;
    if (self->track.hole != 0) {
        return refuse_damage(input, self->track.hole);
    }
    const size_t samples = self->track.samples;
    const size_t declared = self->track.declared_samples;
    size_t last = size_max(self->track.frame_end, self->source.start + FRAME_HEADER_BYTES);
    unsigned char head[JOINED_HEAD_BYTES] = {0};
    size_t got = 0;
    mpeg_format format = {0};
    if (!tags_skip(input, &last) || !input_read(input, head, last, sizeof head, &got)) {
        return false;
    }
    if (last < self->source.end && joined_starts(head, got)) {
        return joined_refuse(input, last);
    }
    if (!open_track(self, last, SIZE_MAX, &format)) {
        return false;
    }
    /* Only a track that has all its declared samples shows that a gap after it held none. */
    const bool is_whole = declared > 0 && samples >= declared;
    if (format.rate != 0 && self->source.start > last && !is_whole) {
        return refuse_damage(input, last);
    }
    if (format.rate != 0 &&
        (format.rate != self->format.rate || format.channels != self->format.channels)) {
        return joined_refuse(input, self->source.start);
    }
    if (samples < declared) {
        warn_of_early_end(input, samples, declared);
    }
    self->base.ended = format.rate == 0;
    return !self->base.ended || last >= self->source.end ||
           judge_rest(self, last, head, declared > 0);
}

/* Only the first frame is decoded, to learn whether the library trims this track, and by how much.
 */
static void pass_first_frame(mpeg_reader *self, size_t *samples) {
    mpeg_track *track = &self->track;
    unsigned char *decoded = NULL;
    size_t bytes = 0;
    off_t number = 0;
    track->has_stopped = self->library.mpg123_decode_frame(self->source.handle, &number, &decoded,
                                                           &bytes) != MPG123_OK;
    *samples = bytes / sizeof(float) / (size_t)self->format.channels;
    track->next_frame = (size_t)number;
    track->frame_samples = (size_t)self->library.mpg123_spf(self->source.handle);
    track->most_samples =
        number > 0 || *samples < track->frame_samples ? track->declared_samples : SIZE_MAX;
}

/* Counts the samples of one more frame, unless the track has stopped. */
static bool pass_frame(mpeg_reader *self) {
    mpeg_track *track = &self->track;
    size_t samples = track->frame_samples;
    if (track->frame_end == 0) {
        pass_first_frame(self, &samples);
    } else {
        track->has_stopped =
            self->library.mpg123_framebyframe_next(self->source.handle) != MPG123_OK;
        size_t after_tags = track->frame_end;
        if (!track->has_stopped && frame_start(self) > after_tags) {
            if (!tags_skip(self->source.input, &after_tags)) {
                return false;
            }
            track->has_stopped = after_tags < frame_start(self);
            track->hole = track->has_stopped ? after_tags : 0;
        }
    }
    if (!track->has_stopped) {
        track->frame_end = self->source.position;
        track->next_frame++;
        track->samples = size_min(track->samples + samples, track->most_samples);
    }
    return !self->source.failed;
}

/* The frame that was just passed becomes one of those that lead into the next piece. Gives the
 * least that it adds to the reservoir. */
static size_t lead_with_frame(mpeg_reader *self) {
    enum { PADDED_BIT = 9, MPEG_1_BIT = 19, CHECKSUM_BYTES = 2 };
    audio_piece *next = &self->track.piece;
    unsigned long header = 0;
    size_t bytes = 0;
    (void)self->library.mpg123_framedata(self->source.handle, &header, NULL, &bytes);
    if (next->lead == 0) {
        next->start = frame_start(self);
        next->frame_bytes = bytes - (header >> PADDED_BIT & 1);
    }
    next->lead += self->track.frame_samples * (size_t)self->format.channels;
    const size_t side_bytes = CHECKSUM_BYTES + ((header >> MPEG_1_BIT & 1) != 0 ? 32U : 17U);
    return size_max(bytes, side_bytes + 1) - side_bytes;
}

static bool cut_piece(decoder *base, audio_piece *piece) {
    mpeg_reader *self = (mpeg_reader *)base;
    mpeg_track *track = &self->track;
    const size_t channels = (size_t)self->format.channels;
    const size_t before = track->samples;
    *piece = track->piece;
    track->piece = (audio_piece){0};
    for (size_t reservoir = 0, settled = 0; !track->has_stopped && settled < OVERLAPPING_FRAMES;) {
        const bool leads =
            reservoir > 0 || (track->next_frame % FILTER_CYCLE == 0 &&
                              (track->samples - before) * channels >= PIECE_ELEMENTS);
        if (!pass_frame(self)) {
            return false;
        }
        if (leads && !track->has_stopped) {
            settled += reservoir >= RESERVOIR_BYTES;
            reservoir += lead_with_frame(self);
        }
    }
    piece->end = self->source.end;
    piece->count = (track->samples - before) * channels;
    base->ended = track->has_stopped && track->frame_end >= self->source.end &&
                  track->samples >= track->declared_samples;
    return true;
}

/* Gives how many elements came, with those of the lead. */
static size_t decode_frames(const mpg123_library *library, mpg123_handle *handle,
                            const audio_piece *piece, float *elements) {
    const size_t total = piece->lead + piece->count;
    size_t done = 0;
    unsigned char *decoded = NULL;
    size_t bytes = 0;
    while (done < total &&
           library->mpg123_decode_frame(handle, NULL, &decoded, &bytes) == MPG123_OK) {
        const size_t step = size_min(bytes / sizeof(float), total - done);
        if (done >= piece->lead && step > 0) {
            memcpy(elements + (done - piece->lead), decoded, step * sizeof(float));
        }
        done += step;
    }
    return done;
}

/* A piece with a lead starts at a frame that is known to be one, and is no track's header. */
static bool decode_piece(const decoder *base, const audio_piece *piece, void *elements,
                         bool *is_whole) {
    const mpg123_library *library = &((const mpeg_reader *)base)->library;
    mpeg_source *source = calloc(1, sizeof *source);
    if (source == NULL) {
        return report_no_memory(base->base.input->file.report);
    }
    source->input = base->base.input;
    source->end = piece->end;
    const bool is_within = piece->lead > 0;
    mpeg_format format = {0};
    bool well = create_handle(library, source,
                              is_within ? MPG123_NO_READAHEAD | MPG123_IGNORE_INFOFRAME : 0);
    if (well && is_within) {
        (void)library->mpg123_param(source->handle, MPG123_FREEFORMAT_SIZE,
                                    (long)piece->frame_bytes, 0);
    }
    well = well && open_source(library, source, piece->start, &format);
    *is_whole =
        well && format.rate != 0 &&
        decode_frames(library, source->handle, piece, elements) == piece->lead + piece->count;
    well = well && !source->failed;
    library->mpg123_delete(source->handle);
    free(source);
    return well;
}

static void release_decoder(decoder *base) {
    mpeg_reader *self = (mpeg_reader *)base;
    if (self->source.handle != NULL) {
        self->library.mpg123_delete(self->source.handle);
    }
}

bool mpeg_open(opened_file *from, size_t start, size_t end) {
    static const decoder_methods methods = {cut_piece, decode_piece, open_next_track,
                                            release_decoder};
    mpeg_reader *self = decoder_push(from, sizeof *self, &methods);
    if (self == NULL || !optional_load(LIBRARY_MPG123, symbols, &self->library, from->tensor->name,
                                       from->limits->report)) {
        return false;
    }
    self->source.input = &from->input;
    self->source.end = end;
    if (!create_handle(&self->library, &self->source, 0) ||
        !tags_trim(&from->input, &self->source.end) ||
        !open_track(self, start, size_add(start, MOST_JUNK), &self->format)) {
        return false;
    }
    if (self->format.rate == 0) {
        return input_fail(&from->input, "it cannot be read as MP3: no frame starts in its first "
                                        "64 KiB; for another format, " DECODE_ELSEWHERE);
    }
    self->base.held_type = (dtype){SCALAR_FLOAT32, false};
    if (!decoder_describe(&self->base, from, self->base.held_type, (size_t)self->format.channels)) {
        return false;
    }
    recording_label(from->tensor, (double)self->format.rate);
    return true;
}
