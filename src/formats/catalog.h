/* All the formats, and how a name, an extension or a file's first bytes pick one. */
#ifndef FORMATS_CATALOG_H
#define FORMATS_CATALOG_H

#include "data/reading.h"
#include "data/sink_plan.h"
#include "data/writer.h"

/* In the order in which messages list them. Each NAME is the NAME_format of a file in formats/. */
/* clang-format off */
#define FORMATS(X) \
    X(npy) X(raw) X(sigmf) X(safetensors) X(npz) X(cfl) X(text) X(csv) \
    X(xlsx) X(hex) X(c_header) \
    X(wav) X(flac) X(aiff) X(other_audio) X(aac) X(mp4) X(matroska) X(undecoded) \
    X(png) X(tiff) X(jpeg) X(svg) X(pdf) X(terminal) \
    X(matlab) X(netcdf) X(hdf5) X(fits) X(edf) \
    X(parquet) X(tdms) X(miniseed) X(sac) X(excel) X(pickle) X(other_image) \
    X(gzip) X(bzip2) X(xz) X(zstd) X(lz4) X(seven_zip) X(tar)
/* clang-format on */

#define DECLARE_FORMAT(name) extern const file_format name##_format;
FORMATS(DECLARE_FORMAT)

/* It ends with NULL. */
extern const file_format *const all_formats[];

/* The names of types, for completion to offer. */
extern const char type_hints[];

/* Both match in any letter case, and give &no_format for what they do not know. */
const file_format *format_from_name(const char *name);
const file_format *format_from_extension(const char *path);

/* The type that an IQ type's name stands for, as a format or as an extension. */
bool format_implied_type(const char *name, dtype *type, byte_order *bytes);

/* Names as "a, b or c". */
typedef struct {
    char text[256];
} format_list;
format_list formats_written(unsigned families);
format_list formats_read(void);
format_list formats_with_members(void);

/* For completion: the words that --from and --to take. */
void list_input_formats(char *words, size_t size);
void list_output_formats(char *words, size_t size);

/* The signature that a file's first `got` bytes match, or NULL. `format` may be NULL. */
const signature *format_signature(const unsigned char *head, size_t got,
                                  const file_format **format);

/* Corrects the format that the extension suggests by the first bytes. What is not known is text. */
bool format_recognise(input_file *input, const file_format **format);

/* Corrects what a text extension suggests, if the first bytes are those of a refused format. */
bool format_recognise_refused(input_file *input, const file_format **format);

/* Makes the format raw, if the first bytes cannot be text. */
bool format_recognise_raw(input_file *input, const file_format **format);

#endif
