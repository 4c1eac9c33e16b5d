/* Stretches of all the signals in a source, whatever its storage order, from a file or a pipe.
 *
 * Time is the last axis, and each index of the other axes is a signal. */
#ifndef JOBS_SIGNAL_READER_H
#define JOBS_SIGNAL_READER_H

#include "io/source.h"

typedef struct {
    source *input;
    const resources *limits;
    const char *name;
    dtype type; /* that the samples are read as */
    size_t signals;
    size_t length; /* LENGTH_UNKNOWN until a stream has ended */
    bool seekable;
    bool interleaved; /* stretches come as (samples, signals) */
    bool backward;    /* set on a seekable reader: time runs from the end, and conjugated */

    /* The rest is private. A stream's samples from kept_first up to `position` are kept, since
     * the next stretch overlaps them. */
    char *kept;
    size_t kept_capacity, kept_first, position;
    bool ended;
} signal_reader;

/* Takes a fresh or settled source, which stays the caller's. A pipe that brings one signal after
 * another is spooled. Release the reader after a failure too. */
bool signal_reader_open(signal_reader *reader, source *input, dtype type, const resources *limits);
void signal_reader_release(signal_reader *reader);

/* Before the first stretch: the signals' length, or `limit` if they are longer. A stream is read
 * that far ahead, or spooled if the limit is SIZE_MAX. An empty input is an error. */
bool signal_reader_measure(signal_reader *reader, size_t limit, size_t *length);

/* Where the signal numbered `signal` in `order` stands among the signals as they are stored. */
size_t signal_reader_place(const signal_reader *reader, storage_order order, size_t signal);

/* Reads the samples from `first` up to `end`, or to the end of the signals if that comes before.
 * Unless they are interleaved, each signal starts `stride` elements after the one before.
 * A stream takes one call at a time, and the next must not start before `next_first`. */
bool signal_reader_fetch(signal_reader *reader, size_t first, size_t end, size_t next_first,
                         void *samples, size_t stride);

/* The samples of a stream that have arrived, counted from its start: at least this many. */
size_t signal_reader_arrived(const signal_reader *reader);

#endif
