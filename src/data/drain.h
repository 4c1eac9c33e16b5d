/* The way out of a stream: all of its elements, on all threads, into a file or elsewhere. These are
 * for a stream that nothing has read yet. */
#ifndef DATA_DRAIN_H
#define DATA_DRAIN_H

#include "data/sink.h"
#include "data/stream.h"

/* Writes the stream as a file, which appears whole or not at all. A path of NULL or "-" is
 * standard output. The output keeps up with a live pipe. */
bool stream_drain(stream *self, const char *path, const sink_request *request);

/* Hands the elements to `put` as they are. The stream then knows its length. */
bool stream_pour_through(stream *self, sink_function *put, void *context);

/* Writes them to a sink that was opened for the stream's layout. */
bool stream_pour(stream *self, sink *output);

/* Makes the stream what a reader would find in that file, without writing one. */
bool stream_as_written(stream *self, const sink_request *request);

#endif
