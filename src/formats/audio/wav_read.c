/* The samples of plain WAV, where they lie. WAVs of one format that follow each other in the input
 * are the parts of one signal. */
#include <stdlib.h>

#include "base/checked.h"
#include "formats/audio/complaints.h"
#include "formats/audio/joined.h"
#include "formats/audio/wav_end.h"
#include "formats/recording.h"
#include "tensor/convert.h"

/* Places in the signal are counted in bytes. */
typedef struct {
    size_t place;
    size_t offset;
} part_start;

typedef struct {
    file_reader base;
    wav_contents part;  /* the latest */
    wav_contents first; /* with any description that follows its samples */
    size_t place;       /* of its first sample */
    size_t start;       /* of its header */
    bool ended;

    part_start *parts; /* in a file */
    size_t part_count;

    size_t taken;    /* of the latest part, in a pipe */
    size_t searched; /* of it, if its size is unknown */
    unsigned char block[];
} wav_reader;

static size_t whole_frames(const wav_reader *self, size_t bytes) {
    return bytes - bytes % self->part.frame_bytes;
}

static bool continues(const wav_contents *part, const wav_contents *next) {
    return next->is_plain && next->refusal == NULL && dtype_equal(next->type, part->type) &&
           next->channels == part->channels && next->rate == part->rate &&
           next->signal_digest == part->signal_digest && next->is_radio == part->is_radio &&
           next->center_frequency == part->center_frequency;
}

/* Ends the latest part, of which the input has `present` bytes, and starts the next if there is
 * one. */
static bool end_part(wav_reader *self, size_t present) {
    input_file *input = self->base.input;
    const size_t frame_bytes = self->part.frame_bytes;
    const size_t declared = self->place + whole_frames(self, self->part.data.size);
    size_t header = 0;
    wav_contents next;
    self->place += whole_frames(self, present);
    self->taken = self->searched = 0;
    self->ended = true;
    if (self->place < declared) {
        warn_of_early_end(input, self->place / frame_bytes, declared / frame_bytes);
        return true;
    }
    const wav_contents before = self->part;
    if (!wav_find_next(input, &self->part, &header)) {
        return false;
    }
    if (self->start == 0) {
        self->first = self->part;
    }
    if (self->start > 0 && !continues(&before, &self->part)) {
        return joined_refuse(input, self->start);
    }
    if (header == 0) {
        return true;
    }
    if (!wav_inspect_later(input, header, &next)) {
        return false;
    }
    if (next.is_cut) {
        warn_of_cut(input, self->place / frame_bytes);
        input_leave_out(input, "the header after its audio");
        return true;
    }
    if (!continues(&self->part, &next)) {
        return joined_refuse(input, header);
    }
    self->part = next;
    self->start = header;
    self->ended = false;
    return true;
}

static bool fetch_from_file(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const wav_reader *self = base->state;
    const size_t size = dtype_size(base->layout.type);
    const size_t start = first * size;
    size_t part = 0;
    for (size_t after = self->part_count; after - part > 1;) {
        const size_t middle = (part + after) / 2;
        *(self->parts[middle].place <= start ? &part : &after) = middle;
    }
    for (size_t done = 0, step = 0; done < count * size; done += step, part++) {
        const part_start *at = &self->parts[part];
        const size_t end = part + 1 < self->part_count ? at[1].place : self->place;
        step = size_min(count * size - done, end - start - done);
        if (!input_peek_all(self->base.input, (char *)elements + done,
                            at->offset + start + done - at->place, step, "the data ends early")) {
            return false;
        }
    }
    convert_byte_order(base->layout.type, BYTES_LITTLE, elements, count);
    *got = count;
    return true;
}

static bool list_parts(wav_reader *self) {
    input_file *input = self->base.input;
    for (size_t room = 0; !self->ended;) {
        if (self->part_count == room) {
            room = 2 * room + 1;
            part_start *grown = realloc(self->parts, size_mul(room, sizeof *grown));
            if (grown == NULL) {
                return report_no_memory(input->file.report);
            }
            self->parts = grown;
        }
        const byte_range *data = &self->part.data;
        self->parts[self->part_count++] = (part_start){self->place, data->offset};
        if (!wav_find_end(input, &self->part) ||
            !end_part(self, size_min(data->size, input->size - data->offset))) {
            return false;
        }
    }
    layout_settle(&self->base.tensor->layout, self->place / dtype_size(self->part.type));
    return true;
}

/* How many of the `wanted` bytes may be read next, as far as is known. Half a frame is dropped at a
 * cut, so none is handed out before the rest of it has come. */
static bool count_readable(wav_reader *self, size_t wanted, size_t *readable) {
    input_file *input = self->base.input;
    wav_contents *part = &self->part;
    if (part->data.size == SIZE_MAX && self->searched == self->taken) {
        const size_t count = size_min(size_round_up(wanted, part->frame_bytes),
                                      whole_frames(self, WAV_SEARCH_BYTES));
        if (!wav_search_end(input, part, self->searched, count, self->block)) {
            return false;
        }
        self->searched += count;
    }
    const size_t end =
        part->data.size == SIZE_MAX ? self->searched : whole_frames(self, part->data.size);
    *readable = size_min(wanted, end - self->taken);
    const size_t whole_end = whole_frames(self, self->taken + *readable);
    if (whole_end > self->taken) {
        *readable = whole_end - self->taken;
    } else if (*readable > 0) {
        unsigned char last = 0;
        size_t got = 0;
        const size_t offset = part->data.offset + whole_end + part->frame_bytes - 1;
        if (!input_peek(input, &last, offset, 1, &got)) {
            return false;
        }
        *readable *= got;
    }
    return true;
}

/* In a pipe: ends the latest part, unless its samples go on past the size that it declares. */
static bool reach_end(wav_reader *self) {
    if (self->taken == whole_frames(self, self->part.data.size) &&
        !wav_drop_stale_size(self->base.input, &self->part)) {
        return false;
    }
    self->searched = self->taken;
    return self->part.data.size == SIZE_MAX || end_part(self, self->taken);
}

/* Takes the next bytes of the signal, or skips them if `bytes` is NULL. */
static bool take(wav_reader *self, unsigned char *bytes, size_t count, size_t *got) {
    for (*got = 0; *got < count && !self->ended;) {
        const size_t wanted = size_min(count - *got, bytes == NULL ? WAV_SEARCH_BYTES : SIZE_MAX);
        size_t readable = 0;
        size_t step = 0;
        if (!count_readable(self, wanted, &readable) ||
            !input_read(self->base.input, bytes == NULL ? self->block : bytes + *got,
                        self->part.data.offset + self->taken, readable, &step)) {
            return false;
        }
        const bool ends = readable == 0 || step < readable;
        if (step < readable) {
            step = size_max(whole_frames(self, self->taken + step), self->taken) - self->taken;
        }
        self->taken += step;
        *got += step;
        if (ends && !reach_end(self)) {
            return false;
        }
    }
    return true;
}

static bool fetch_from_pipe(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    wav_reader *self = base->state;
    const size_t size = dtype_size(base->layout.type);
    const size_t start = size_mul(first, size);
    const size_t place = self->place + self->taken;
    size_t bytes = 0;
    if (start < place) {
        return input_fail(self->base.input, "internal error: a pipe cannot go back");
    }
    if (!take(self, NULL, start - place, &bytes) || !take(self, elements, count * size, &bytes)) {
        return false;
    }
    *got = bytes / size;
    convert_byte_order(base->layout.type, BYTES_LITTLE, elements, *got);
    return true;
}

static void release_parts(void *state) {
    free(((wav_reader *)state)->parts);
}

bool wav_open_plain(opened_file *from, wav_contents *first) {
    const bool is_seekable = from->input.is_seekable;
    static const stream_methods of_file = {.fetch = fetch_from_file, .release = release_parts};
    static const stream_methods of_pipe = {
        .fetch = fetch_from_pipe, .ready = file_ready, .release = release_parts};
    wav_reader *self = file_wrap(from, is_seekable ? &of_file : &of_pipe,
                                 sizeof *self + (is_seekable ? 0U : WAV_SEARCH_BYTES));
    if (self == NULL) {
        return false;
    }
    self->part = self->first = *first;
    self->base.tensor->layout = interleaved_layout(first->type, first->channels, LENGTH_UNKNOWN);
    self->base.tensor->access = is_seekable ? ACCESS_ANYWHERE : ACCESS_IN_ORDER;
    self->base.offset = first->data.offset;
    recording_label(from->tensor, first->rate);
    if (is_seekable && !list_parts(self)) {
        return false;
    }
    *first = self->first;
    return true;
}
