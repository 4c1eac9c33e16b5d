/* A file format: what it is called, what it can hold, and who reads and writes it. Each is defined
 * in formats/, and the layers that include this know none by name. */
#ifndef DATA_FORMAT_H
#define DATA_FORMAT_H

#include "base/resources.h"
#include "data/options.h"

struct opened_file;
struct output_file;
struct sink_plan;
struct writer;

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

/* What a picture is drawn on. */
typedef enum { MEDIUM_PIXELS, MEDIUM_SVG, MEDIUM_PDF, MEDIUM_TERMINAL } picture_medium;

/* The first bytes of a file, where '?' is any byte. A list ends with a length of 0. */
typedef struct {
    const char *bytes;
    size_t length;
    const char *label; /* what a refusal calls such a file, or NULL */
} signature;

enum { LONGEST_SIGNATURE = 12 };

/* Each must be long enough that no table's header starts with it. */
#define LABELLED(text, label)                                                                      \
    { text, sizeof(text) - 1, label }
#define BYTES(text) LABELLED(text, NULL)
#define SIGNATURES(...) .signatures = ((const signature[]){__VA_ARGS__, {NULL, 0, NULL}})

typedef struct file_format {
    const char *name;
    const char *extensions;  /* set apart by spaces; a file is written with the first, and
                              * the description of a pair with the second */
    unsigned family;         /* a sum of format_family */
    const char *other_names; /* or NULL: more words for completion to offer */
    bool trusts_extension;   /* otherwise the first bytes decide */
    bool opens_its_files;    /* otherwise the reader is given the input open, and not empty */
    bool has_shape;          /* its files state one of any rank, so that pairs are a last axis */
    bool has_members;
    bool has_either_order; /* C or Fortran, as --order says */
    bool holds_every_type;
    bool holds_labels;  /* all of them, so a table needs no row for its first column */
    bool has_time_last; /* it holds signals, so a time on another axis is moved there */
    bool is_shared;     /* the ranks of fftk-mpi can each read and write their part of a file */
    bool is_readable;   /* by a person, so it may go to a terminal */
    bool has_levels;    /* its integers are shades from black up, so it has no use for fractions */
    picture_medium medium;
    const signature *signatures;
    bool may_lack_signature; /* so its extension counts, for a file that is not text */
    /* Or NULL. For a file that has no signature: whether its first few thousand bytes fit. */
    bool (*recognises)(const unsigned char *head, size_t got);
    option_use reading, writing; /* its own options; either may have no set */

    /* Wraps from->tensor in a stream of the file's elements, and labels it. */
    bool (*open)(struct opened_file *from);
    /* Settles the types in a plan that holds the request, or refuses what the format cannot hold.
     */
    bool (*plan)(const char *name, const layout *delivered, report *problems,
                 struct sink_plan *plan);
    /* Or NULL. The order of its elements, if its own options choose that. */
    storage_order (*order)(const option_values *values);
    /* Or NULL. Whether nothing can be written of such a stream before its length is known. */
    bool (*waits_for_length)(const layout *tensor);
    /* Starts from a copy of `model`, and sets *opened before anything can fail. */
    bool (*create)(const struct writer *model, struct writer **opened);
    /* Of a pair: writes the second file, once the first is complete. */
    bool (*describe)(const struct writer *data, struct output_file *description);
    /* Of a pair, or NULL: refuses to replace a second file that is something else. */
    bool (*may_replace_description)(const char *path, const resources *limits);
    const char *refusal; /* of a format that is known only to say how to convert it */
} file_format;

/* That of a stream that no file holds, and of a name or an extension that is not known. */
extern const file_format no_format;

static inline bool format_is_text(const file_format *format) {
    return format->family == FAMILY_TEXT;
}

static inline bool format_is_audio(const file_format *format) {
    return format->family == FAMILY_AUDIO;
}

/* Or an image. */
static inline bool format_is_picture(const file_format *format) {
    return (format->family & (FAMILY_PICTURE | FAMILY_IMAGE)) != 0;
}

/* Whether fftk writes the format, and it is of one of these families. */
bool format_is_written(const file_format *format, unsigned families);

/* The one that its files are written with, without the dot. */
typedef struct {
    char text[16];
} extension_text;
extension_text format_extension(const file_format *format);

/* What follows the last dot of the file's own name; empty if there is none. */
const char *path_extension(const char *path);

/* The path with another extension, in the letter case of its own. The caller frees what this and
 * the next give, which is NULL if there is no memory. */
char *path_sibling(const char *path, const char *extension);

/* One file of a FAMILY_PAIR format, from the name of either or from the stem that they share. */
typedef enum { PAIR_DATA, PAIR_DESCRIPTION } pair_part;
char *pair_path(const char *path, const file_format *format, pair_part part);

/* Whether the path stands for standard input or output. */
bool path_is_standard(const char *path);

#endif
