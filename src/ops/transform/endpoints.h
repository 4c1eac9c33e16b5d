/* Where a part of a transform reads and writes: a stream and a sink, or a temporary file. */
#ifndef OPS_TRANSFORM_ENDPOINTS_H
#define OPS_TRANSFORM_ENDPOINTS_H

#include "data/files/spool.h"
#include "data/sink.h"
#include "data/stream.h"
#include "tensor/placement.h"

/* Stops a method at the first value that has no room to grow by `bits`. The read then fails with
 * nothing reported, and `place` is 1 more than where it began. */
typedef struct {
    int bits;
    atomic_size_t place;
} size_alarm;

/* Positions count elements of `type`. One that cannot seek takes them in rising order only. */
typedef struct {
    dtype type;
    stream *input;
    spool *file; /* in place of `input` */
    size_t file_offset;
    /* Unless `period` is 0, only `kept` elements of each period show, after the first `skipped`. */
    size_t period, skipped, kept;
    size_t consumed;   /* from an input that cannot seek */
    int exponent;      /* what is read is divided by 2^exponent */
    size_alarm *alarm; /* may be NULL */
} inlet;

bool inlet_is_seekable(const inlet *in);

/* *got is less than `count` only at the end of a stream of unknown length. */
bool inlet_read(inlet *in, void *elements, size_t first, size_t count, size_t *got);

/* Reads what is left of a pipe, so that its faults are seen. */
bool inlet_read_rest(inlet *in);

/* Reads part of the result of `move`, applied to the elements from `origin` on. */
bool inlet_read_placed(inlet *in, size_t origin, const placement *move, void *elements,
                       size_t first, size_t count);

typedef struct {
    dtype type;
    sink *output;
    bool real_part; /* is all that `output` takes */
    spool *file;    /* in place of `output` */
    size_t file_offset;
    int exponent;     /* what is written is multiplied by 2^exponent */
    report *problems; /* hears if that is too much for the type */
} outlet;

bool outlet_is_seekable(const outlet *out);

/* Gives results their exponent and their part, in place. outlet_write does this first. */
bool outlet_prepare(const outlet *out, void *elements, size_t count);
bool outlet_write(const outlet *out, void *elements, size_t first, size_t count);

#endif
