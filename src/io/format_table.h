/* The one table of formats: what each is called, how it starts, and who reads and writes it. */
#ifndef IO_FORMAT_TABLE_H
#define IO_FORMAT_TABLE_H

#include "io/sink_plan.h"
#include "io/source_file.h"
#include "io/writer.h"

/* The first bytes of a file, where '?' is any byte. A list ends with a length of 0. */
typedef struct {
    const char *bytes;
    size_t length;
    const char *label; /* what a refusal calls such a file, or NULL */
} signature;

enum { LONGEST_SIGNATURE = 12 };

typedef struct {
    const char *name;
    const char *extensions; /* set apart by spaces; a file is written with the first, and
                             * the description of a pair with the second */
    unsigned family;        /* a sum of format_family */
    bool trusts_extension;  /* otherwise the first bytes decide */
    bool opens_its_files;   /* otherwise the reader is given the input open, and not empty */
    bool has_shape;
    bool has_members;
    const signature *signatures;

    /* Leaves the file's tensor in from->chain. */
    bool (*open)(source_file *from);
    /* Settles the types in a plan that holds the request, or refuses what the format cannot hold.
     */
    bool (*plan)(const char *name, const layout *delivered, report *problems, sink_plan *plan);
    /* Starts from a copy of `model`, and sets *opened before anything can fail. */
    bool (*create)(const writer *model, writer **opened);
    /* Of a pair: writes the second file, once the first is complete. */
    bool (*describe)(const writer *data, output_file *description);
    const char *refusal; /* of a format that is known only to say how to convert it */
} format_row;

extern const format_row format_table[FORMAT_COUNT];

/* The signature that a file's first `got` bytes match, or NULL. `format` may be NULL. */
const signature *format_signature(const unsigned char *head, size_t got, file_format *format);

/* Corrects the format that the extension suggests by the first bytes. What is not known is text. */
bool format_recognise(input_file *input, file_format *format);

/* Corrects what a text extension suggests, if the first bytes are those of a refused format. */
bool format_recognise_refused(input_file *input, file_format *format);

/* Makes the format raw, if the first bytes cannot be text. */
bool format_recognise_raw(input_file *input, file_format *format);

/* Refuses FORMAT_UNDECODED by name. */
bool undecoded_open(source_file *from);

#endif
