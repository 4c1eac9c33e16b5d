/* What a source is, for the files of io/ that make and change one. */
#ifndef IO_SOURCE_STATE_H
#define IO_SOURCE_STATE_H

#include "io/source_file.h"

struct source {
    source_file from;
    source_request request;
    resources limits;
    size_t position;       /* the elements that source_read has given */
    size_t looked_ahead;   /* the steps of the outermost axis that source_look_ahead holds */
    source *inner, *outer; /* the source that this one wraps, and the stage that wraps it */
};

/* With no file and no reader yet. NULL if there is no memory. */
source *source_create(const char *name, const resources *limits);

/* The steps of the outermost axis, from the start, that a stage can give without waiting. */
size_t source_stage_arrived(const source *input);

#endif
