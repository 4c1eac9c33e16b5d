/* The JSON that describes a file's elements. */
#ifndef FORMATS_ARRAYS_JSON_H
#define FORMATS_ARRAYS_JSON_H

#include <cJSON.h>

#include "data/files/input.h"

/* Parses that stretch of the input. The caller deletes *root. */
bool json_read(input_file *input, size_t offset, size_t length, cJSON **root);

/* A field that is absent leaves *value as it is. */
bool json_number(const input_file *input, const cJSON *object, const char *key, double *value);

/* A whole number from `least` up, which is also what an absent field gives. */
bool json_count(const input_file *input, const cJSON *object, const char *key, size_t least,
                size_t *count);

static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

#endif
