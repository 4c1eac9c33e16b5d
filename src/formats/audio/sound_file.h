/* Lets libsndfile work on our own inputs and outputs, which may be spools. */
#ifndef FORMATS_AUDIO_SOUND_FILE_H
#define FORMATS_AUDIO_SOUND_FILE_H

#include <sndfile.h>

#include "base/loader.h"
#include "data/files/input.h"
#include "data/files/output.h"

/* clang-format off */
#define SNDFILE_FUNCTIONS(X) \
    X(sf_close) X(sf_command) X(sf_error) X(sf_get_string) X(sf_open_virtual) X(sf_readf_double) \
    X(sf_readf_float) X(sf_readf_int) X(sf_readf_short) X(sf_strerror) X(sf_write_int)
/* clang-format on */

typedef struct {
    SNDFILE_FUNCTIONS(LOADED_POINTER)
} sndfile_library;

/* Starts zeroed, with one of the first two members set. It must not move while it is open. */
typedef struct {
    input_file *input; /* seekable */
    output_file *output;

    /* A field of the input that libsndfile is to see with another value. */
    size_t patch_offset;
    size_t patch_width;
    unsigned char patch[8];
    size_t start;              /* and it is to see only the bytes from here… */
    size_t end;                /* …to here, */
    size_t gap_start, gap_end; /* without these */

    size_t position; /* in the input, not from `start` */
    bool failed;     /* a read or write did, and the report has the cause */
    SNDFILE *handle;
    sndfile_library library;
} sound_file;

/* Unless `failed` is set, the message is left to the caller. libsndfile keeps its own reason in a
 * global, which another thread may have replaced. */
bool sound_file_open(sound_file *file, SF_INFO *info, report *problems);

/* Does nothing if the file is not open. */
bool sound_file_close(sound_file *file);

#endif
