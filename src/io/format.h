/* The file formats, by name and by extension. */
#ifndef IO_FORMAT_H
#define IO_FORMAT_H

#include "tensor/dtype.h"

typedef enum {
    FORMAT_UNSPECIFIED,
    FORMAT_NPY,
    FORMAT_RAW,
    FORMAT_SIGMF,
    FORMAT_ZIP,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_WAV,
    FORMAT_FLAC,
    FORMAT_AIFF,
    FORMAT_OTHER_AUDIO, /* MP3, and whatever else libsndfile reads */
    FORMAT_UNDECODED,   /* audio and video that are known only to say how to convert them */
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_PDF,
    FORMAT_TERMINAL, /* a picture drawn in text */
    FORMAT_COUNT
} file_format;

/* One bit each, so that a set of families is their sum. */
typedef enum {
    FAMILY_NONE = 0,
    FAMILY_ARRAY = 1,
    FAMILY_TEXT = 2,
    FAMILY_AUDIO = 4,
    FAMILY_PICTURE = 8,
} format_family;
enum { TENSOR_FAMILIES = FAMILY_ARRAY | FAMILY_TEXT | FAMILY_AUDIO };

/* Both match in any letter case, and give FORMAT_UNSPECIFIED for what they do not know. */
file_format format_from_name(const char *name);
file_format format_from_extension(const char *path);

/* The type that an IQ type's name stands for, as a format or as an extension. */
bool format_implied_type(const char *name, dtype *type, byte_order *bytes);

/* What follows the last dot of the file's own name; empty if there is none. */
const char *path_extension(const char *path);

/* Whether the path stands for standard input or output. */
bool path_is_standard(const char *path);

/* Without the dot. */
typedef struct {
    char text[16];
} extension_text;
extension_text format_extension(file_format format);

bool format_is_text(file_format format);
bool format_is_audio(file_format format);
bool format_is_picture(file_format format);

/* Whether fftk writes the format, and it is of one of these families. */
bool format_is_written(file_format format, unsigned families);

/* All such formats, as "a, b or c". */
typedef struct {
    char text[128];
} format_list;
format_list formats_written(unsigned families);

#endif
