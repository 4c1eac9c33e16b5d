/* The JSON that describes a file's elements. */
#ifndef IO_ARRAYS_JSON_H
#define IO_ARRAYS_JSON_H

#include <cJSON.h>

#include "io/files/input.h"

/* Parses that stretch of the input. The caller deletes *root. */
bool json_read(input_file *input, size_t offset, size_t length, cJSON **root);

static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

#endif
