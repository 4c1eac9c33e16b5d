/* .safetensors: the length of a JSON header, the header, and the tensors that it places. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/json.h"
#include "formats/arrays/members.h"
#include "formats/arrays/payload.h"
#include "formats/catalog.h"

enum { LENGTH_BYTES = 8 };

static const struct {
    const char *name;
    dtype type;
} types[] = {
    {"BOOL", {SCALAR_BOOL, false}},     {"I8", {SCALAR_INT8, false}},
    {"I16", {SCALAR_INT16, false}},     {"I32", {SCALAR_INT32, false}},
    {"I64", {SCALAR_INT64, false}},     {"U8", {SCALAR_UINT8, false}},
    {"U16", {SCALAR_UINT16, false}},    {"U32", {SCALAR_UINT32, false}},
    {"U64", {SCALAR_UINT64, false}},    {"F16", {SCALAR_FLOAT16, false}},
    {"BF16", {SCALAR_BFLOAT16, false}}, {"F32", {SCALAR_FLOAT32, false}},
    {"F64", {SCALAR_FLOAT64, false}},   {"C64", {SCALAR_FLOAT32, true}},
};

static bool read_type(const input_file *input, const cJSON *entry, dtype *type) {
    const char *name = cJSON_GetStringValue(json_member(entry, "dtype"));
    for (size_t i = 0; name != NULL && i < sizeof types / sizeof types[0]; i++) {
        if (strcmp(name, types[i].name) == 0) {
            *type = types[i].type;
            return true;
        }
    }
    return input_fail(input, "the type '%s' of %s cannot be read; save it as float16 or float32",
                      name == NULL ? "" : name, entry->string);
}

static bool read_sizes(const input_file *input, const cJSON *entry, const char *key, size_t most,
                       size_t *sizes, size_t *count) {
    const cJSON *list = json_member(entry, key);
    const cJSON *item = cJSON_IsArray(list) ? list->child : list;
    for (*count = 0; cJSON_IsNumber(item) && *count < most; item = item->next) {
        const double size = item->valuedouble;
        if (size < 0 || size > 0x1p53 || size != floor(size)) {
            break;
        }
        sizes[(*count)++] = (size_t)size;
    }
    return (cJSON_IsArray(list) && item == NULL) ||
           input_fail(input, "the %s of %s is no list of up to %zu sizes", key, entry->string,
                      most);
}

static bool open_entry(opened_file *from, const cJSON *entry, size_t header_end) {
    const input_file *input = &from->input;
    payload data = {.bytes = BYTES_LITTLE, .is_member = true};
    layout *tensor = &data.layout;
    size_t ends[2] = {0};
    size_t count = 0;
    if (!read_type(input, entry, &tensor->type) ||
        !read_sizes(input, entry, "shape", MAX_RANK, tensor->shape, &tensor->rank) ||
        !read_sizes(input, entry, "data_offsets", 2, ends, &count)) {
        return false;
    }
    if (count != 2 || size_add(ends[0], layout_bytes(tensor)) != ends[1]) {
        return input_fail(input, "the data_offsets of %s do not fit %s of shape %s", entry->string,
                          dtype_name(tensor->type), layout_shape_text(tensor).text);
    }
    data.offset = header_end + (ends[1] > ends[0] ? ends[0] : 0);
    return payload_open(from, &data);
}

static bool pick_entry(const opened_file *from, const cJSON *root, const cJSON **entry) {
    if (!cJSON_IsObject(root)) {
        return input_fail(&from->input, "it does not start as a .safetensors file does");
    }
    const char **names = (const char **)calloc((size_t)cJSON_GetArraySize(root) + 1, sizeof *names);
    if (names == NULL) {
        return report_no_memory(from->limits->report);
    }
    size_t count = 0;
    for (const cJSON *item = root->child; item != NULL; item = item->next) {
        names[count++] = strcmp(item->string, "__metadata__") == 0 ? NULL : item->string;
    }
    size_t index = 0;
    const bool picked = member_pick(from, names, count, "", &index);
    if (picked && count > 1) {
        input_leave_out(&from->input, "its other arrays or its metadata");
    }
    *entry = cJSON_GetArrayItem(root, (int)index);
    free((void *)names);
    return picked;
}

bool safetensors_open(opened_file *from) {
    unsigned char lead[LENGTH_BYTES];
    if (!input_peek_all(&from->input, lead, 0, sizeof lead, "the header is cut short")) {
        return false;
    }
    const size_t length = (size_t)load_little(lead, sizeof lead);
    cJSON *root = NULL;
    const cJSON *entry = NULL;
    const bool opened = json_read(&from->input, sizeof lead, length, &root) &&
                        pick_entry(from, root, &entry) &&
                        open_entry(from, entry, sizeof lead + length);
    cJSON_Delete(root);
    return opened;
}
