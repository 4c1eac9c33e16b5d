/* What the reader of each format is given, and what it finds out. */
#ifndef IO_ORIGIN_H
#define IO_ORIGIN_H

#include "io/reader.h"
#include "io/source.h"

/* The source releases all of this, whether or not it opened. */
typedef struct {
    const source_request *request;
    input_file input;
    reader *chain;
    source_info info;

    char *data_path; /* if the samples are in another file than the one named */

    /* Of elements that lie in the input as they are, so that a live pipe can be measured. */
    size_t payload_offset;
    size_t slice_bytes;

    bool has_columns;   /* signals lie side by side, as in audio and text: pairs are neighbours */
    bool is_table;      /* a single row or column is 1-D */
    size_t time_column; /* from 1, and not among the signals; 0 if there is none */
    char **names;       /* of the signals; one allocation, or NULL */
} origin;

/* Each leaves the file's tensor in `chain`. */
bool npy_open(origin *from);
bool raw_open(origin *from, dtype type, byte_order bytes);
bool audio_open(origin *from);
bool text_open(origin *from);

/* Also opens the input, which is the data file that the metadata describes. */
bool sigmf_open(origin *from, const char *path, const resources *limits);

#endif
