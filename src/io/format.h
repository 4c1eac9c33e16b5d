/* The file formats, by name and by extension. */
#ifndef IO_FORMAT_H
#define IO_FORMAT_H

#include "tensor/dtype.h"

typedef enum {
    FORMAT_UNSPECIFIED,
    FORMAT_NPY,
    FORMAT_RAW,
    FORMAT_SIGMF,
    FORMAT_SAFETENSORS,
    FORMAT_NPZ,
    FORMAT_CFL,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_WAV,
    FORMAT_FLAC,
    FORMAT_AIFF,
    FORMAT_OTHER_AUDIO, /* MP3, and whatever else libsndfile reads */
    FORMAT_UNDECODED,   /* audio and video that are known only to say how to convert them */
    FORMAT_PNG,
    FORMAT_TIFF,
    FORMAT_JPEG,
    FORMAT_SVG,
    FORMAT_PDF,
    FORMAT_TERMINAL, /* a picture drawn in text */
    /* These too are known only to say how to convert them. */
    FORMAT_HDF5,
    FORMAT_MATLAB,
    FORMAT_PARQUET,
    FORMAT_EXCEL,
    FORMAT_PICKLE,
    FORMAT_OTHER_IMAGE,
    FORMAT_GZIP,
    FORMAT_BZIP2,
    FORMAT_XZ,
    FORMAT_ZSTD,
    FORMAT_LZ4,
    FORMAT_7Z,
    FORMAT_COUNT
} file_format;

/* One bit each, so that a set of families is their sum. */
typedef enum {
    FAMILY_NONE = 0,
    FAMILY_ARRAY = 1,
    FAMILY_TEXT = 2,
    FAMILY_AUDIO = 4,
    FAMILY_PICTURE = 8, /* drawn, with axes and colours */
    FAMILY_IMAGE = 16,  /* a tensor's elements as pixels */
    FAMILY_PAIR = 32,   /* a file of elements, and another that describes them */
} format_family;
enum { TENSOR_FAMILIES = FAMILY_ARRAY | FAMILY_TEXT | FAMILY_AUDIO | FAMILY_IMAGE | FAMILY_PAIR };

/* Both match in any letter case, and give FORMAT_UNSPECIFIED for what they do not know. */
file_format format_from_name(const char *name);
file_format format_from_extension(const char *path);

/* The type that an IQ type's name stands for, as a format or as an extension. */
bool format_implied_type(const char *name, dtype *type, byte_order *bytes);

/* What follows the last dot of the file's own name; empty if there is none. */
const char *path_extension(const char *path);

/* The path with another extension, in the letter case of its own. The caller frees what this and
 * the next give, which is NULL if there is no memory. */
char *path_sibling(const char *path, const char *extension);

/* One file of a FAMILY_PAIR format, from the name of either or from the stem that they share. */
typedef enum { PAIR_DATA, PAIR_DESCRIPTION } pair_part;
char *pair_path(const char *path, file_format format, pair_part part);

/* Whether the path stands for standard input or output. */
bool path_is_standard(const char *path);

/* Without the dot. */
typedef struct {
    char text[16];
} extension_text;
extension_text format_extension(file_format format);

bool format_is_text(file_format format);
bool format_is_audio(file_format format);
bool format_is_picture(file_format format); /* or an image */

/* Whether its files state a shape of any rank, so that pairs are a last axis. */
bool format_has_shape(file_format format);

/* Whether fftk writes the format, and it is of one of these families. */
bool format_is_written(file_format format, unsigned families);

/* All such formats, as "a, b or c". */
typedef struct {
    char text[128];
} format_list;
format_list formats_written(unsigned families);

#endif
