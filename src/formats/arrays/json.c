#include "formats/arrays/json.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BYTES = 64 << 20 };

bool json_read(input_file *input, size_t offset, size_t length, cJSON **root) {
    static const char cut_short[] = "the JSON is cut short";
    if (length == 0 || length > MOST_BYTES) {
        return input_fail(input,
                          length == 0 ? "it is empty" : "the JSON is above the limit of 64 MiB");
    }
    char last = 0;
    if (!input_peek_all(input, &last, offset + length - 1, 1, cut_short)) {
        return false;
    }
    char *text = calloc(length + 1, 1);
    bool parsed = (text != NULL || report_no_memory(input->file.report)) &&
                  input_peek_all(input, text, offset, length, cut_short);
    if (parsed) {
        const char *end = text;
        *root = cJSON_ParseWithOpts(text, &end, true);
        parsed = *root != NULL || input_fail(input, "the JSON is damaged at byte %zu",
                                             offset + (size_t)(end - text));
    }
    free(text);
    return parsed;
}

bool json_number(const input_file *input, const cJSON *object, const char *key, double *value) {
    const cJSON *field = json_member(object, key);
    if (field == NULL || cJSON_IsNull(field)) {
        return true;
    }
    *value = field->valuedouble;
    return (cJSON_IsNumber(field) && isfinite(*value)) ||
           input_fail(input, "%s is not a number", key);
}

bool json_count(const input_file *input, const cJSON *object, const char *key, size_t least,
                size_t *count) {
    double value = (double)least;
    if (!json_number(input, object, key, &value)) {
        return false;
    }
    if (value < (double)least || value > 0x1p53 || value != floor(value)) {
        return input_fail(input, "%s is %g, not a whole number from %zu up", key, value, least);
    }
    *count = (size_t)value;
    return true;
}
