#include "data/run/frames_read.h"

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/copy.h"

enum {
    ROLLED_AT_ONCE = 4096, /* samples of each signal */
    SHORTEST_PIECE = 64,
    LONGEST_PIECE = 8192,
    LARGE_ROWS = BLOCK_BYTES /* bytes, which leave the cache before they could be turned round */
};

/* The samples of each signal that a block reads. */
typedef struct {
    size_t first, end;
} sample_range;

static const layout *tensor_of(const frame_job *job) {
    return &job->input->layout;
}

static bool is_interleaved(const frame_job *job) {
    return tensor_of(job)->order == ORDER_F && job->signals > 1;
}

/* Reflection reaches one sample beyond the frames, either way. */
static size_t margin_bytes(const frame_job *job) {
    return job->cut.edges == EDGES_ZERO ? 0 : CACHE_LINE;
}

static size_t room_offset(void) {
    return size_round_up(sizeof(frame_block), CACHE_LINE);
}

static size_t rows_offset(const frame_job *job) {
    return room_offset() + size_round_up(job->ends.room_bytes, CACHE_LINE);
}

size_t frames_lay_out(frame_job *job) {
    const size_t size = dtype_size(job->type);
    const size_t span = size_mul(framing_span(&job->cut, job->block_frames), size);
    job->row_bytes =
        size_round_up(size_add(span, 2 * margin_bytes(job)), span < CACHE_LINE ? size : CACHE_LINE);
    const size_t rows = size_round_up(size_mul(job->block_signals, job->row_bytes), CACHE_LINE);
    job->staging_offset = size_add(rows_offset(job), rows);
    const bool is_large = job->walk == WALK_ACROSS && is_interleaved(job) && rows > LARGE_ROWS &&
                          span > SHORTEST_PIECE * size && stream_is_seekable(job->input);
    const size_t fitting = size_min(BLOCK_BYTES / size / size_max(job->signals, 1), LONGEST_PIECE);
    job->piece = frames_roll(job) ? ROLLED_AT_ONCE
                 : is_large       ? size_max(fitting, SHORTEST_PIECE)
                                  : 0;
    if (job->piece > 0) {
        return size_add(job->staging_offset, size_mul(job->signals, job->piece * size));
    }
    const size_t whole =
        size_mul(size_mul(job->block_signals, signals_length(tensor_of(job))), size);
    return size_add(job->staging_offset, job->walk == WALK_WHOLE                           ? whole
                                         : job->walk == WALK_ACROSS && is_interleaved(job) ? rows
                                                                                           : 0);
}

size_t frames_in(const frame_job *job, size_t length) {
    return length == LENGTH_UNKNOWN    ? LENGTH_UNKNOWN
           : job->count_frames != NULL ? job->count_frames(job->context, length)
                                       : framing_count(&job->cut, length);
}

static sample_range samples_needed(const framing *cut, size_t frame, size_t count, size_t length) {
    const ptrdiff_t reflects = cut->edges != EDGES_ZERO;
    const ptrdiff_t start = framing_start(cut, frame);
    const ptrdiff_t end = start + (ptrdiff_t)framing_span(cut, count);
    const size_t first = start > reflects ? (size_t)(start - reflects) : 0;
    const size_t last = size_max(end > 0 ? (size_t)end : 0, reflects ? cut->before + 1 : 0);
    return (sample_range){size_min(first, length), size_min(last, length)};
}

/* Where a sample of the block's first signal stands in its row. */
static char *sample_at(const frame_job *job, const frame_block *frames, size_t sample) {
    const ptrdiff_t offset = (ptrdiff_t)sample - framing_start(&job->cut, frames->first);
    return (char *)frames->rows + offset * (ptrdiff_t)dtype_size(job->type);
}

/* Takes what overlaps from the block before, reads on, and keeps what the next block overlaps. */
static bool read_stream(frame_job *job, sample_range range, size_t next_first, char *samples) {
    const size_t step = job->signals * dtype_size(job->type);
    if (job->position < range.first) {
        if (!stream_skip(job->input, size_mul(range.first - job->position, job->signals))) {
            return false;
        }
        job->kept_first = job->position = range.first;
    }
    const size_t old_end = size_min(range.end, job->position);
    if (range.first < old_end) {
        memcpy(samples, job->kept + (range.first - job->kept_first) * step,
               (old_end - range.first) * step);
    }
    size_t got = 0;
    if (range.end <= job->position) {
        return true;
    }
    if (!stream_read(job->input, job->type, samples + (job->position - range.first) * step,
                     (range.end - job->position) * job->signals, &got)) {
        return false;
    }
    job->position += got / job->signals;
    job->kept_first = size_min(next_first, job->position);
    memcpy(job->kept, samples + (job->kept_first - range.first) * step,
           (job->position - job->kept_first) * step);
    return true;
}

/* Reads the samples of each signal from *position up to `end`, if it has them, into their rows. */
static bool read_pieces(const frame_job *job, const frame_block *frames, char *staging,
                        size_t *position, size_t end) {
    stream *input = job->input;
    const size_t size = dtype_size(job->type);
    while (*position < size_min(end, signals_length(tensor_of(job)))) {
        size_t got = size_min(end - *position, job->piece) * job->signals;
        if (!(stream_is_seekable(input)
                  ? stream_read_at(input, job->type, staging, *position * job->signals, got)
                  : stream_read(input, job->type, staging, got, &got))) {
            return false;
        }
        copy_transposed(sample_at(job, frames, *position), job->row_bytes / size, staging,
                        job->signals, got / job->signals, job->signals, size);
        *position += got / job->signals;
    }
    return true;
}

/* A stream is asked for its frames in order, so only a file can leave the samples that are kept. */
static bool roll(frame_job *job, const frame_block *frames, sample_range range, char *staging) {
    const size_t size = dtype_size(job->type);
    if (frames->first < job->rolled_frame || job->position < range.first) {
        job->position = range.first;
    }
    const size_t kept = job->position - range.first;
    for (size_t i = 0; kept > 0 && i < frames->signals; i++) {
        char *to = sample_at(job, frames, range.first) + i * job->row_bytes;
        memmove(to, to + (frames->first - job->rolled_frame) * job->cut.hop * size, kept * size);
    }
    job->rolled_frame = frames->first;
    return read_pieces(job, frames, staging, &job->position, range.end);
}

static bool read_samples(frame_job *job, const frame_block *frames, char *staging) {
    stream *input = job->input;
    const size_t length = signals_length(tensor_of(job));
    if (job->walk == WALK_WHOLE) {
        size_t count = frames->signals * length;
        return stream_is_seekable(input)
                   ? stream_read_at(input, job->type, staging, frames->first_signal * length, count)
                   : stream_read(input, job->type, staging, count, &count);
    }
    const sample_range range = samples_needed(&job->cut, frames->first, frames->count, length);
    if (range.first >= range.end) {
        return true;
    }
    if (frames_roll(job) && (frames->interleaved != NULL || job->signals == 1)) {
        return roll(job, frames, range, staging);
    }
    if (job->piece > 0 && frames->interleaved != NULL) {
        size_t position = range.first;
        return read_pieces(job, frames, staging, &position, range.end);
    }
    const size_t count = range.end - range.first;
    char *samples = frames->interleaved != NULL ? staging : sample_at(job, frames, range.first);
    if (!stream_is_seekable(input)) {
        const size_t next = frames->first + frames->count;
        return read_stream(job, range, samples_needed(&job->cut, next, 1, length).first, samples);
    }
    if (frames->interleaved != NULL) {
        return stream_read_at(input, job->type, samples, range.first * job->signals,
                              count * job->signals);
    }
    for (size_t i = 0; i < frames->signals; i++) {
        if (!stream_read_at(input, job->type, samples + i * job->row_bytes,
                            (frames->first_signal + i) * length + range.first, count)) {
            return false;
        }
    }
    return true;
}

/* Along a signal, units are counted as if its last block were full. */
size_t frames_unit(const frame_job *job, size_t signal, size_t frame) {
    return job->walk == WALK_ACROSS ? frame
           : job->walk == WALK_WHOLE
               ? signal
               : signal * size_round_up(job->frames, job->block_frames) + frame;
}

pump_result frames_read(void *context, job_block *work) {
    frame_job *job = context;
    frame_block *frames = (frame_block *)(void *)work->in;
    *frames = (frame_block){.signals = job->block_signals,
                            .first = work->first,
                            .count = work->count,
                            .out = work->out,
                            .scratch = work->scratch,
                            .job = job,
                            .rows = work->in + rows_offset(job) + margin_bytes(job),
                            .row_bytes = job->row_bytes,
                            .interleaved = is_interleaved(job) ? tensor_of(job) : NULL};
    if (job->walk == WALK_WHOLE) {
        frames->first_signal = work->first;
        frames->signals = work->count;
        frames->first = 0;
        frames->count = job->frames;
    } else if (job->walk == WALK_ALONG) {
        frames->first_signal = work->first / frames_unit(job, 1, 0);
        frames->first = work->first % frames_unit(job, 1, 0);
        frames->count = size_min(work->count, job->frames - frames->first);
    }
    if (!read_samples(job, frames, work->in + job->staging_offset)) {
        return PUMP_FAILED;
    }
    frames->length = signals_length(tensor_of(job));
    const size_t total = frames_in(job, frames->length);
    frames->count = size_min(frames->count, total - size_min(total, frames->first));
    if (frames->count == 0) {
        return PUMP_END;
    }
    /* What no frame needs of a stream is still read, so that its faults are seen. */
    const bool ends_stream = !stream_is_seekable(job->input) && job->walk == WALK_ACROSS &&
                             frames->first + frames->count == total;
    return block_if(!ends_stream || stream_skip(job->input, SIZE_MAX));
}

size_t frames_ready(void *context, size_t first) {
    const frame_job *job = context;
    const size_t waiting = stream_ready(job->input) / job->signals;
    const size_t arrived = size_min(size_add(job->position, waiting), PTRDIFF_MAX / 2);
    if (job->walk == WALK_WHOLE) {
        return stream_ready(job->input) / signals_length(tensor_of(job));
    }
    const ptrdiff_t spare =
        (ptrdiff_t)arrived - framing_start(&job->cut, first) - (ptrdiff_t)job->cut.size;
    return spare < 0 ? 0 : (size_t)spare / job->cut.hop + 1;
}

void frames_unpack(const frame_job *job, const job_block *work) {
    const frame_block *frames = frames_of(work);
    const size_t size = dtype_size(job->type);
    const size_t stride = job->row_bytes / size;
    const char *staging = work->in + job->staging_offset;
    const sample_range range =
        samples_needed(&job->cut, frames->first, frames->count, frames->length);
    const size_t count = range.end - size_min(range.first, range.end);
    const bool is_cleared = count == 0 || (job->walk == WALK_WHOLE && job->cut.edges == EDGES_ZERO);
    if (is_cleared) {
        memset(work->in + rows_offset(job), 0, frames->signals * job->row_bytes);
    }
    if (count > 0 && job->walk == WALK_WHOLE) {
        copy_strided(sample_at(job, frames, range.first), (size_t[]){stride, 1},
                     staging + range.first * size, (size_t[]){frames->length, 1}, 2,
                     (size_t[]){frames->signals, count}, size);
    } else if (count > 0 && frames->interleaved != NULL && job->piece == 0) {
        copy_transposed(sample_at(job, frames, range.first), stride, staging, job->signals, count,
                        job->signals, size);
    }
    for (size_t i = 0; !is_cleared && i < frames->signals; i++) {
        char *row = (char *)frames->rows + i * job->row_bytes;
        framing_pad(&job->cut, job->type, row, frames->first, frames->count, frames->length);
        if (job->cut.edges == EDGES_PREDICTED) {
            predictor_pad(&job->ends, work->in + room_offset(), frames->first_signal + i, &job->cut,
                          job->type, row, frames->first, frames->count, frames->length);
        }
    }
}

const void *frame_samples(const frame_block *frames, size_t signal) {
    const size_t row = frames->interleaved != NULL
                           ? signals_renumber(frames->interleaved, ORDER_C, signal)
                           : signal - frames->first_signal;
    return frames->rows + row * frames->row_bytes;
}
