#include "formats/arrays/npy.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/payload.h"
#include "formats/arrays/plain_write.h"
#include "formats/catalog.h"
#include "formats/labels_json.h"

#define NPY_MAGIC "\x93NUMPY"

enum {
    NPY_MAGIC_BYTES = 6,
    MOST_PLAIN_BYTES = 1024, /* of a header that fftk writes with no labels */
    MOST_HEADER_BYTES = 1 << 20,
    VERSION_END = NPY_MAGIC_BYTES + 2,
    ALIGNMENT = 64,
    GROWTH_DIGITS = 21, /* NumPy leaves room for the outermost length to grow */
    WORD_BYTES = 32,
    MOST_LOADED_BYTES = 10000, /* NumPy refuses a longer header */
    MOST_LABEL_BYTES = MOST_LOADED_BYTES - MOST_PLAIN_BYTES,
};

/* Labels follow the dictionary as a comment, which NumPy skips. */
static const char label_mark[] = "# fftk";

static const struct {
    const char *code;
    dtype type;
} types[] = {
    {"b1", {SCALAR_BOOL, false}},     {"i1", {SCALAR_INT8, false}},
    {"i2", {SCALAR_INT16, false}},    {"i4", {SCALAR_INT32, false}},
    {"i8", {SCALAR_INT64, false}},    {"u1", {SCALAR_UINT8, false}},
    {"u2", {SCALAR_UINT16, false}},   {"u4", {SCALAR_UINT32, false}},
    {"u8", {SCALAR_UINT64, false}},   {"f2", {SCALAR_FLOAT16, false}},
    {"V2", {SCALAR_BFLOAT16, false}}, {"f4", {SCALAR_FLOAT32, false}},
    {"f8", {SCALAR_FLOAT64, false}},  {"c8", {SCALAR_FLOAT32, true}},
    {"c16", {SCALAR_FLOAT64, true}},
};
enum { TYPE_COUNT = sizeof types / sizeof types[0] };

static const char *type_code(dtype type) {
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        if (dtype_equal(type, types[i].type)) {
            return types[i].code;
        }
    }
    return NULL;
}

static bool npy_holds(dtype type) {
    return type_code(type) != NULL;
}

/* What numpy.save writes, up to the end of the dictionary. *spare is what it leaves after that. */
static size_t write_dictionary(const layout *tensor, byte_order bytes, unsigned char *header,
                               size_t *spare) {
    const bool fortran = tensor->order == ORDER_F && layout_order_matters(tensor);
    const bool big =
        bytes == BYTES_BIG || (bytes == BYTES_NATIVE && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    const char *mark = dtype_size(tensor->type) == 1 ? "|" : big ? ">" : "<";
    const size_t start = VERSION_END + 2;
    const size_t used =
        start + (size_t)snprintf((char *)header + start, MOST_PLAIN_BYTES - start,
                                 "{'descr': '%s%s', 'fortran_order': %s, 'shape': %s, }", mark,
                                 type_code(tensor->type), fortran ? "True" : "False",
                                 layout_shape_text(tensor).text);
    *spare = 0;
    if (tensor->rank > 0) {
        const size_t growing = tensor->shape[fortran ? tensor->rank - 1 : 0];
        *spare = GROWTH_DIGITS - (size_t)snprintf(NULL, 0, "%zu", growing);
    }
    return used;
}

/* Completes a header of which `used` bytes are filled, and `needed` spoken for. Gives its size. */
static size_t close_header(unsigned char *header, size_t used, size_t needed) {
    const size_t size = size_round_up(needed + 2, ALIGNMENT);
    memset(header + used, ' ', size - used);
    header[size - 1] = '\n';
    memcpy(header, NPY_MAGIC "\1", VERSION_END);
    store_little(header + VERSION_END, size - VERSION_END - 2, 2);
    return size;
}

static size_t write_plain_header(const layout *tensor, byte_order bytes, unsigned char *header) {
    size_t spare = 0;
    const size_t used = write_dictionary(tensor, bytes, header, &spare);
    return close_header(header, used, used + spare);
}

/* The header is a Python dictionary, in whatever spacing, quotes and order its writer chose. */
typedef struct {
    const char *next;
    const input_file *input;
    payload data;
} parser;

static bool accept(parser *in, const char *token) {
    in->next += strspn(in->next, " \t\r\n");
    const size_t length = strlen(token);
    const bool found = strncmp(in->next, token, length) == 0;
    in->next += found ? length : 0;
    return found;
}

static bool parse_string(parser *in, char word[WORD_BYTES]) {
    (void)accept(in, "u");
    if (!accept(in, "'") && !accept(in, "\"")) {
        return false;
    }
    const char *end = strchr(in->next, in->next[-1]);
    if (end == NULL) {
        return false;
    }
    (void)snprintf(word, WORD_BYTES, "%.*s", (int)(end - in->next), in->next);
    in->next = end + 1;
    return true;
}

static bool parse_type(parser *in) {
    char word[WORD_BYTES];
    if (accept(in, "[")) {
        return input_fail(in->input, "a structured array cannot be read; save one of its fields");
    }
    if (!parse_string(in, word)) {
        return false;
    }
    in->data.bytes = word[0] == '<' ? BYTES_LITTLE : word[0] == '>' ? BYTES_BIG : BYTES_NATIVE;
    const char *code = word + (word[0] != '\0' && strchr("<>|=", word[0]) != NULL);
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        if (strcmp(strcmp(code, "?") == 0 ? "b1" : code, types[i].code) == 0) {
            in->data.layout.type = types[i].type;
            return true;
        }
    }
    if (code[0] == 'O') {
        return input_fail(in->input,
                          "the type '%s' holds pickled objects, and reading those would run their "
                          "code; save it as numbers",
                          word);
    }
    return input_fail(in->input,
                      "the type '%s' cannot be read; save it as integers, floats of up "
                      "to 64 bits, or complex128",
                      word);
}

static bool parse_order(parser *in) {
    const bool fortran = accept(in, "True");
    in->data.layout.order = fortran ? ORDER_F : ORDER_C;
    return fortran || accept(in, "False");
}

static bool parse_shape(parser *in) {
    layout *tensor = &in->data.layout;
    const char *closing = accept(in, "(") ? ")" : accept(in, "[") ? "]" : NULL;
    if (closing == NULL) {
        return false;
    }
    for (tensor->rank = 0; !accept(in, closing);) {
        if (accept(in, "-")) {
            return input_fail(in->input, "its shape has a negative length");
        }
        if (!isdigit((unsigned char)*in->next)) {
            return false;
        }
        if (tensor->rank == MAX_RANK) {
            return input_fail(in->input, "its rank is above the limit of %d", MAX_RANK);
        }
        char *end = NULL;
        const unsigned long long length = strtoull(in->next, &end, 10);
        if (length > PTRDIFF_MAX) {
            return input_fail(in->input, "its shape is too large");
        }
        tensor->shape[tensor->rank++] = (size_t)length;
        in->next = end + (*end == 'L');
        if (!accept(in, ",")) {
            return accept(in, closing);
        }
    }
    return true;
}

static bool parse_dictionary(parser *in) {
    static const struct {
        const char *key;
        bool (*parse)(parser *in);
    } fields[] = {{"descr", parse_type}, {"fortran_order", parse_order}, {"shape", parse_shape}};
    enum { FIELD_COUNT = sizeof fields / sizeof fields[0] };
    bool seen[FIELD_COUNT] = {false};
    if (!accept(in, "{")) {
        return false;
    }
    for (size_t count = 0; count < FIELD_COUNT; count++) {
        char key[WORD_BYTES];
        if ((count > 0 && !accept(in, ",")) || !parse_string(in, key) || !accept(in, ":")) {
            return false;
        }
        size_t field = 0;
        while (field < FIELD_COUNT && strcmp(key, fields[field].key) != 0) {
            field++;
        }
        if (field == FIELD_COUNT || seen[field] || !fields[field].parse(in)) {
            return false;
        }
        seen[field] = true;
    }
    (void)accept(in, ",");
    return accept(in, "}");
}

static const char cut_short[] = "the .npy header is cut short";

static bool locate_dictionary(input_file *input, size_t *offset, size_t *length) {
    unsigned char lead[VERSION_END + 4];
    if (!input_peek_all(input, lead, 0, sizeof lead, cut_short)) {
        return false;
    }
    if (memcmp(lead, NPY_MAGIC, NPY_MAGIC_BYTES) != 0) {
        return input_fail(input, "it does not start as an .npy file does");
    }
    const unsigned version = lead[NPY_MAGIC_BYTES];
    if (version < 1 || version > 3) {
        return input_fail(input, ".npy version %u cannot be read, only 1 to 3", version);
    }
    const size_t width = version == 1 ? 2 : 4;
    *offset = VERSION_END + width;
    *length = (size_t)load_little(lead + VERSION_END, width);
    return *length <= MOST_HEADER_BYTES ||
           input_fail(input, "an .npy header of %zu bytes is above the limit of 1 MiB", *length);
}

bool npy_open(opened_file *from) {
    size_t offset = 0;
    size_t length = 0;
    if (!locate_dictionary(&from->input, &offset, &length)) {
        return false;
    }
    char *text = calloc(length + 1, 1);
    if (text == NULL) {
        return report_no_memory(from->input.file.report);
    }
    parser in = {.next = text, .input = &from->input, .data.offset = offset + length};
    const bool parsed =
        input_peek_all(&from->input, text, offset, length, cut_short) &&
        (parse_dictionary(&in) || input_fail(&from->input, "the .npy header is damaged at byte %zu",
                                             offset + (size_t)(in.next - text)));
    const bool opened = parsed && payload_open(from, &in.data) &&
                        (!accept(&in, label_mark) ||
                         labels_parse(from->tensor, in.next, length - (size_t)(in.next - text),
                                      "in Python, numpy.save(FILE, numpy.load(FILE)) drops them"));
    free(text);
    return opened;
}

/* A very short stream changes what the header says of the order, and so perhaps its size. */
static bool waits_for_length(const layout *tensor) {
    unsigned char header[MOST_PLAIN_BYTES];
    layout shorter = *tensor;
    const size_t size = write_plain_header(tensor, BYTES_NATIVE, header);
    size_t *length = &shorter.shape[layout_stored_axis(tensor, 0)];
    for (*length = 0; *length <= 2; ++*length) {
        if (write_plain_header(&shorter, BYTES_NATIVE, header) != size) {
            return true;
        }
    }
    return false;
}

static const unsigned char *make_header(const writer *self, size_t *size) {
    const layout *tensor = &self->layout;
    unsigned char *header = arena_allocate(self->limits, MOST_LOADED_BYTES, 1);
    if (header == NULL) {
        return NULL;
    }
    if (!self->request->is_for_fftk || !labels_exist(self->labels, tensor->rank)) {
        *size = write_plain_header(tensor, self->request->bytes, header);
        return header;
    }
    char *labels = labels_print(self->labels, tensor, MOST_LABEL_BYTES, self->limits->report);
    if (labels == NULL) {
        return NULL;
    }
    size_t spare = 0;
    size_t used = write_dictionary(tensor, self->request->bytes, header, &spare);
    used += (size_t)snprintf((char *)header + used, MOST_LOADED_BYTES - used, " %s %s", label_mark,
                             labels);
    const size_t needed = used + spare + labels_spare_bytes(labels);
    free(labels);
    *size = close_header(header, used, size_max(needed + 2, *size) - 2);
    return header;
}

static bool open_writer(const writer *model, writer **opened) {
    const plain_frame frame = {
        .make_header = make_header, .needs_length = true, .bytes = model->request->bytes};
    return plain_writer_open(model, &frame, opened);
}

static bool plan_npy(const char *name, const layout *delivered, report *problems, sink_plan *plan) {
    return sink_plan_choose_type(name, delivered->type, npy_holds, problems, plan) &&
           sink_plan_check_rank(name, delivered, problems, plan);
}

const file_format npy_format = {
    .name = "npy",
    .extensions = "npy",
    .family = FAMILY_ARRAY,
    .has_shape = true,
    .has_either_order = true,
    .is_shared = true,
    SIGNATURES(BYTES(NPY_MAGIC)),
    .open = npy_open,
    .plan = plan_npy,
    .waits_for_length = waits_for_length,
    .create = open_writer,
};
