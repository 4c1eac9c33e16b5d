/* .safetensors: the length of a JSON header, the header, and the tensors that it places. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/text.h"
#include "data/files/bytes.h"
#include "formats/arrays/json.h"
#include "formats/arrays/members.h"
#include "formats/arrays/payload.h"
#include "formats/arrays/plain_write.h"
#include "formats/catalog.h"
#include "formats/labels_json.h"
#include "tensor/convert.h"

enum { LENGTH_BYTES = 8, WIDEST_SIZE = 20 };

/* fftk's keys in the metadata. The second names the array that the others are about. */
#define METADATA "__metadata__"
#define KEY_LABELS "fftk"
#define KEY_ARRAY "fftk_array"
#define KEY_COMPLEX "fftk_complex"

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

static const char *own_text(const cJSON *metadata, const char *key) {
    return cJSON_GetStringValue(json_member(metadata, key));
}

static bool join_pairs(const input_file *input, layout *tensor) {
    if (tensor->rank == 0 || tensor->shape[tensor->rank - 1] != 2 || tensor->type.is_complex ||
        dtype_kind(tensor->type) != KIND_FLOAT) {
        return input_fail(input,
                          "%s of shape %s is no list of pairs, as " KEY_COMPLEX
                          " in its metadata says; remove that key",
                          dtype_name(tensor->type), layout_shape_text(tensor).text);
    }
    tensor->rank--;
    tensor->type.is_complex = true;
    return true;
}

static bool place_entry(const input_file *input, const cJSON *entry, size_t header_end,
                        member *placed) {
    layout *tensor = &placed->layout;
    size_t ends[2] = {0};
    size_t count = 0;
    if (!read_type(input, entry, &tensor->type) ||
        !read_sizes(input, entry, "shape", MAX_RANK, tensor->shape, &tensor->rank) ||
        !read_sizes(input, entry, "data_offsets", 2, ends, &count)) {
        return false;
    }
    placed->offset = header_end + (ends[1] > ends[0] ? ends[0] : 0);
    return (count == 2 && size_add(ends[0], layout_bytes(tensor)) == ends[1]) ||
           input_fail(input, "the data_offsets of %s do not fit %s of shape %s", entry->string,
                      dtype_name(tensor->type), layout_shape_text(tensor).text);
}

static bool read_numbers(const member_list *list, const member *which, double *numbers,
                         size_t first, size_t count) {
    const dtype type = which->layout.type;
    void *held = stream_chunk(list->from->limits, count * dtype_size(type));
    const bool well =
        held != NULL &&
        input_peek_all(&list->from->input, held, which->offset + first * dtype_size(type),
                       count * dtype_size(type), "the data is cut short");
    if (well) {
        convert_byte_order(type, BYTES_LITTLE, held, count);
        convert(dtype_working(FFTK_DOUBLE, false), numbers, type, held, count, NULL);
    }
    free(held);
    return well;
}

/* `metadata` is NULL unless it is about this entry. */
static bool open_entry(const member_list *list, const cJSON *entry, const member *chosen,
                       const cJSON *metadata, size_t header_end) {
    opened_file *from = list->from;
    const char *labels = own_text(metadata, KEY_LABELS);
    member placed = {0};
    if (!place_entry(&from->input, entry, header_end, &placed) ||
        (own_text(metadata, KEY_COMPLEX) != NULL && !join_pairs(&from->input, &placed.layout))) {
        return false;
    }
    from->tensor->layout = placed.layout;
    return (labels != NULL || member_label(list, chosen)) &&
           payload_open(
               from, &(payload){placed.layout, BYTES_LITTLE, placed.offset, .is_member = true}) &&
           (labels == NULL || labels_parse(from->tensor, labels, strlen(labels),
                                           "remove the key " KEY_LABELS " from its metadata"));
}

/* An entry that cannot be read fails only if it is picked. */
static bool list_entries(member_list *list, const cJSON *root, size_t header_end) {
    if (!cJSON_IsObject(root)) {
        return input_fail(&list->from->input, "it does not start as a .safetensors file does");
    }
    member *all =
        arena_allocate(list->from->limits, (size_t)cJSON_GetArraySize(root) + 1, sizeof *all);
    report unheard = {0};
    const input_file quiet = {.file = {-1, "", &unheard}};
    list->all = all;
    for (const cJSON *item = root->child; all != NULL && item != NULL; item = item->next) {
        member *each = &all[list->count++];
        each->name = item->string;
        each->kind = strcmp(item->string, METADATA) == 0           ? MEMBER_GROUP
                     : place_entry(&quiet, item, header_end, each) ? MEMBER_ARRAY
                                                                   : MEMBER_NAME;
    }
    return all != NULL;
}

static void note_what_is_left_out(const opened_file *from, const cJSON *root, const cJSON *entry) {
    const cJSON *metadata = json_member(root, METADATA);
    bool has_more = cJSON_GetArraySize(root) > 1 + (metadata != NULL);
    const cJSON *field = NULL;
    cJSON_ArrayForEach(field, metadata) {
        has_more |= field->string == NULL ||
                    !name_is_listed(field->string, KEY_LABELS " " KEY_ARRAY " " KEY_COMPLEX);
    }
    if (has_more) {
        input_leave_out(&from->input, "its other arrays or its metadata");
    } else if (strcmp(entry->string, member_name_to_write(from->request->values)) != 0) {
        input_leave_out(&from->input, "the name of its array, which --name would keep");
    }
}

static bool open_safetensors(opened_file *from) {
    unsigned char lead[LENGTH_BYTES];
    if (!input_peek_all(&from->input, lead, 0, sizeof lead, "the header is cut short")) {
        return false;
    }
    const size_t length = (size_t)load_little(lead, sizeof lead);
    cJSON *root = NULL;
    member_list list = {from, .read_numbers = read_numbers};
    const member *chosen = json_read(&from->input, sizeof lead, length, &root) &&
                                   list_entries(&list, root, sizeof lead + length)
                               ? member_choose(&list)
                               : NULL;
    bool opened = chosen != NULL;
    if (opened) {
        const cJSON *entry = cJSON_GetArrayItem(root, (int)(chosen - list.all));
        const cJSON *metadata = json_member(root, METADATA);
        const char *described = own_text(metadata, KEY_ARRAY);
        const bool is_described = described != NULL && strcmp(described, entry->string) == 0;
        note_what_is_left_out(from, root, entry);
        opened =
            open_entry(&list, entry, chosen, is_described ? metadata : NULL, sizeof lead + length);
    }
    cJSON_Delete(root);
    return opened;
}

/* NULL for a type that the format lacks. */
static const char *type_name(dtype type) {
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        if (dtype_equal(type, types[i].type)) {
            return types[i].name;
        }
    }
    return NULL;
}

static bool check_array_name(const char *name, report *problems) {
    char *clean = text_clean(name, strlen(name));
    const bool is_good =
        clean != NULL && strcmp(clean, name) == 0 && *name != '\0' && strcmp(name, METADATA) != 0;
    free(clean);
    return is_good ||
           report_fail(
               problems,
               "--name: an array's name is printable UTF-8, and neither empty nor " METADATA);
}

static bool plan_safetensors(const char *name, const layout *delivered, report *problems,
                             sink_plan *plan) {
    if (!check_array_name(member_name_to_write(plan->request.values), problems) ||
        !sink_plan_choose_type(name, delivered->type, NULL, problems, plan)) {
        return false;
    }
    const dtype type = plan->written;
    if (type_name((dtype){type.part, false}) == NULL) {
        return report_fail(problems, "%s: --dtype %s is only for raw%s files; add --to raw", name,
                           dtype_name(type), type.is_complex ? "" : " and audio");
    }
    return delivered->rank < MAX_RANK || (type_name(type) != NULL && !plan->splits_pairs) ||
           report_fail(problems, "%s: pairs would pass the limit of rank %d", name, MAX_RANK);
}

/* Each of these adds to *spare how much longer other lengths could make its text. */

static bool add_sizes(cJSON *entry, const char *key, const size_t *sizes, size_t count,
                      size_t *spare) {
    cJSON *list = cJSON_AddArrayToObject(entry, key);
    bool well = list != NULL;
    for (size_t i = 0; well && i < count; i++) {
        char text[WIDEST_SIZE + 1];
        *spare += WIDEST_SIZE - (size_t)snprintf(text, sizeof text, "%zu",
                                                 sizes[i] != LENGTH_UNKNOWN ? sizes[i] : 0);
        well = cJSON_AddItemToArray(list, cJSON_CreateRaw(text));
    }
    return well;
}

static bool add_entry(cJSON *entry, layout tensor, size_t *spare) {
    const size_t ends[] = {0, layout_bytes(&tensor)};
    if (type_name(tensor.type) == NULL) {
        tensor.type.is_complex = false;
        tensor.shape[tensor.rank++] = 2;
    }
    return cJSON_AddStringToObject(entry, "dtype", type_name(tensor.type)) != NULL &&
           add_sizes(entry, "shape", tensor.shape, tensor.rank, spare) &&
           add_sizes(entry, "data_offsets", ends, 2, spare);
}

static bool add_metadata(cJSON *root, const writer *self, const char *name, size_t *spare) {
    const bool has_labels = labels_exist(self->labels, self->layout.rank);
    const bool has_pairs = type_name(self->layout.type) == NULL;
    if (!has_labels && !has_pairs) {
        return true;
    }
    cJSON *metadata = cJSON_AddObjectToObject(root, METADATA);
    char *labels = has_labels ? labels_print(self->labels, &self->layout, LABELS_MOST_BYTES,
                                             self->limits->report)
                              : NULL;
    const bool added =
        cJSON_AddStringToObject(metadata, KEY_ARRAY, name) != NULL &&
        (!has_pairs || cJSON_AddStringToObject(metadata, KEY_COMPLEX, "pairs") != NULL) &&
        (!has_labels || cJSON_AddStringToObject(metadata, KEY_LABELS, labels) != NULL);
    *spare += labels != NULL ? labels_spare_bytes(labels) : 0;
    free(labels);
    return added;
}

/* Spaces after the JSON align the elements, and keep them in place when a stream's length is
 * filled in. */
static const unsigned char *make_header(const writer *self, size_t *size) {
    const char *name = member_name_to_write(self->request->values);
    size_t spare = 0;
    cJSON *root = cJSON_CreateObject();
    char *text = add_metadata(root, self, name, &spare) &&
                         add_entry(cJSON_AddObjectToObject(root, name), self->layout, &spare)
                     ? cJSON_PrintUnformatted(root)
                     : NULL;
    cJSON_Delete(root);
    if (text == NULL) {
        (void)report_no_memory(self->limits->report);
        return NULL;
    }
    const size_t length = strlen(text);
    *size = size_max(*size, size_round_up(LENGTH_BYTES + length + spare, LENGTH_BYTES));
    unsigned char *header = arena_allocate(self->limits, *size + 1, 1);
    if (header != NULL) {
        const size_t width = *size - LENGTH_BYTES;
        (void)snprintf((char *)store_little(header, width, LENGTH_BYTES), width + 1, "%-*s",
                       (int)width, text);
    }
    cJSON_free(text);
    return header;
}

static bool open_writer(const writer *model, writer **opened) {
    static const plain_frame frame = {
        .make_header = make_header, .needs_length = true, .bytes = BYTES_LITTLE};
    return plain_writer_open(model, &frame, opened);
}

const file_format safetensors_format = {
    .name = "safetensors",
    .extensions = "safetensors",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_members = true,
    .holds_labels = true,
    .holds_every_type = true,
    SIGNATURES(BYTES("????\0\0\0\0{")),
    .reading = {&member_option_set, NULL},
    .writing = {&array_option_set, NULL},
    .open = open_safetensors,
    .plan = plan_safetensors,
    .create = open_writer,
};
