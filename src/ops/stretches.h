/* Cutting an input into stretches of equal time. A last one of under half joins the one before. */
#ifndef OPS_STRETCHES_H
#define OPS_STRETCHES_H

#include "data/stream.h"

/* It lasts until the job ends. */
typedef struct {
    stream *input;
    double seconds;

    /* Of the stretch that stretches_advance came to. */
    double time;
    size_t first, length;
    bool is_last;

    /* The rest is private. */
    size_t count;
    double rate;
    char *held; /* of a pipe: the samples from `first` on */
    size_t held_length;
} stretches;

/* These give NULL or false after a failure. */

/* `rate` is that of an input whose labels have none, or 0. */
stretches *stretches_create(stream *input, double seconds, double rate);

/* Comes to the first stretch, or to the next. A pipe is read half a stretch further. */
bool stretches_advance(stretches *self);

/* That stretch, as a stream of a job with these limits. */
stream *stretches_show(const stretches *self, const resources *limits);

#endif
