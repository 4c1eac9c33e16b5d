/* The file formats, by name and by extension. */
#ifndef IO_FORMAT_H
#define IO_FORMAT_H

#include <stdbool.h>

typedef enum {
    FORMAT_UNSPECIFIED,
    FORMAT_NPY,
    FORMAT_RAW,
    FORMAT_SIGMF,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_WAV,
    FORMAT_FLAC,
    FORMAT_AIFF,
    FORMAT_OTHER_AUDIO, /* whatever else libsndfile reads */
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_PDF,
} file_format;

/* Both match in any letter case, and give FORMAT_UNSPECIFIED for what they do not know. */
file_format format_from_name(const char *name);
file_format format_from_extension(const char *path);

const char *format_extension(file_format format);
bool format_is_audio(file_format format);
bool format_is_picture(file_format format);

#endif
