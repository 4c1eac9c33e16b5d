/* What the reader of each format is given, and what it finds out. */
#ifndef IO_SOURCE_FILE_H
#define IO_SOURCE_FILE_H

#include "io/reader.h"
#include "io/source.h"

/* The source releases all of this, whether or not it opened. */
typedef struct {
    const source_request *request;
    const resources *limits;
    const char *path; /* NULL or "-" is standard input */
    input_file input;
    reader *chain;
    source_info info;

    char *data_path; /* if the samples are in another file than the one named */

    /* Of elements that lie in the input as they are, so that a live pipe can be measured. */
    size_t payload_offset;
    size_t slice_bytes;

    bool has_columns; /* signals lie side by side, as in audio and text: pairs are neighbours */
    bool is_table;    /* a single row or column is 1-D */
    bool has_picked;  /* the format's reader has applied --channel */
    char **names;     /* of the signals; one allocation, or NULL */
    char **units;     /* likewise, and empty where a signal has none */
} source_file;

/* The readers of the table of formats. */
bool npy_open(source_file *from);
bool raw_open(source_file *from);
bool sigmf_open(source_file *from);
bool safetensors_open(source_file *from);
bool npz_open(source_file *from);
bool cfl_open(source_file *from);
bool png_open(source_file *from);
bool tiff_open(source_file *from);
bool jpeg_open(source_file *from);
bool audio_open(source_file *from);
bool text_open(source_file *from);

#endif
