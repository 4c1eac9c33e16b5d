/* Labels as JSON, for the formats that can hold text. docs/labels.md gives the layout. */
#ifndef FORMATS_LABELS_JSON_H
#define FORMATS_LABELS_JSON_H

#include "data/stream.h"

struct cJSON;

enum {
    LABELS_VERSION = 1,
    LABELS_MOST_BYTES = 16 << 20,
    LABELS_MOST_RECORDS = 16, /* one inside another; older ones are not written */
};

/* The words for a transform_family and for a pad_mode. Each list ends with NULL. */
extern const char *const labels_family_words[], *const labels_pad_words[];

/* One line of ASCII, which the caller frees; NULL after a failure. The longest lists are left out
 * until, with its spare bytes, it takes at most `most` bytes, which must be some thousands. An axis
 * of unknown length is written with a length of null and no list. */
char *labels_print(const tensor_labels *labels, const layout *tensor, size_t most,
                   report *problems);

/* How much longer that text could be with other lengths. A header that leaves this much room has
 * the same size before and after a stream ends. */
size_t labels_spare_bytes(const char *text);

/* Gives the stream the labels that the text holds, or fails if they do not fit its shape. The
 * message then ends with `way_out`. */
bool labels_parse(stream *tensor, const char *text, size_t bytes, const char *way_out);

/* The same for JSON that is parsed already. */
bool labels_from_json(stream *tensor, const struct cJSON *root, const char *way_out);

/* The list `axes` of `info --json`, which the caller deletes. NULL if there is no memory. */
struct cJSON *labels_public_axes(const tensor_labels *labels, const layout *tensor);

/* A finite number that reads back to the bit, which cJSON's own do not always. */
struct cJSON *json_exact_number(double value);

#endif
