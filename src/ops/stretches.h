/* Cutting an input into stretches of equal time. A last one of under half joins the one before. */
#ifndef OPS_STRETCHES_H
#define OPS_STRETCHES_H

#include "data/stream.h"

typedef struct {
    double time;
    size_t first, length;
} stretch;

/* It lasts until the job ends. */
typedef struct {
    stream *input;
    double seconds;

    stretch now; /* that stretches_advance came to */
    bool is_last;

    /* The rest is private. */
    size_t count;
    double rate;
    char *held; /* of a pipe: the samples from that stretch on */
    size_t held_length;
} stretches;

/* These give NULL or false after a failure. */

/* `rate` is that of an input whose labels have none, or 0. */
stretches *stretches_create(stream *input, double seconds, double rate);

/* Comes to the first stretch, or to the next. A pipe is read half a stretch further. */
bool stretches_advance(stretches *self);

/* A stretch, as a stream of a job with these limits. Of a pipe, only the latest can be shown. */
stream *stretches_show(const stretches *self, stretch which, const resources *limits);

#endif
