/* Named values, written as one JSON object or as lines for a person. */
#ifndef OPS_TENSOR_FINDINGS_H
#define OPS_TENSOR_FINDINGS_H

#include "base/resources.h"
#include "data/files/output.h"
#include "tensor/integer.h"

/* Starts zeroed. A failed allocation is remembered, and reported when it is written. */
typedef struct {
    struct cJSON *object;
    bool failed;
} findings;

/* A person sees the underscores of a key as spaces. */
void findings_add_text(findings *list, const char *key, const char *text);
void findings_add_texts(findings *list, const char *key, const char *const *texts, size_t count);
void findings_add_flag(findings *list, const char *key, bool flag);
void findings_add_number(findings *list, const char *key, double number);
void findings_add_integer(findings *list, const char *key, exact_integer integer);
void findings_add_count(findings *list, const char *key, size_t count);
void findings_add_tuple(findings *list, const char *key, const size_t *counts, size_t count);

/* For JSON alone. The first takes the value over, and the second frees the lists. */
void findings_add_json(findings *list, const char *key, struct cJSON *value);
void findings_add_lists(findings *list, const char *key, findings *lists, size_t count);

/* Adds the list to those in the file: as a line of JSON, or else after a blank line. Frees it. */
bool findings_append(findings *list, bool as_json, output_file *file, report *problems);

/* As a file of its own. Frees the list. */
bool findings_write(findings *list, bool as_json, const char *path, const resources *limits);

void findings_discard(findings *list);

#endif
