/* A tensor as a flat array in a C header. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/files/bytes.h"
#include "formats/arrays/members.h"
#include "formats/arrays/raw.h"
#include "formats/catalog.h"
#include "formats/digits/notation.h"
#include "tensor/convert.h"

enum { TEXT_BYTES = 1 << 16, LINE_WIDTH = 72, WIDEST_PART = 8 };

/* Floats of 16 bits have no type in C, and go as their bits. */
static const char *const c_types[SCALAR_COUNT] = {
    [SCALAR_BOOL] = "uint8_t",     [SCALAR_INT8] = "int8_t",       [SCALAR_INT16] = "int16_t",
    [SCALAR_INT32] = "int32_t",    [SCALAR_INT64] = "int64_t",     [SCALAR_UINT8] = "uint8_t",
    [SCALAR_UINT16] = "uint16_t",  [SCALAR_UINT32] = "uint32_t",   [SCALAR_UINT64] = "uint64_t",
    [SCALAR_FLOAT16] = "uint16_t", [SCALAR_BFLOAT16] = "uint16_t", [SCALAR_FLOAT32] = "float",
    [SCALAR_FLOAT64] = "double",   [SCALAR_PCMU8] = "uint8_t",     [SCALAR_PCM8] = "int8_t",
    [SCALAR_PCM16] = "int16_t",    [SCALAR_PCM24] = "int32_t",     [SCALAR_PCM32] = "int32_t",
    [SCALAR_IQU8] = "uint8_t"};

static const char keywords[] =
    "alignas alignof asm auto bool break case char const constexpr continue default do double else "
    "enum extern false float for goto if inline int long main nullptr register restrict return "
    "short "
    "signed sizeof static static_assert struct switch thread_local true typedef typeof union "
    "unsigned void volatile while";

typedef struct {
    writer base;
    power_table powers;
    size_t column, used;
    char text[TEXT_BYTES];
} header_writer;

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_identifier(const char *name) {
    bool is_lower = true;
    for (const char *at = name; *at != '\0'; at++) {
        if (!is_name_letter(*at)) {
            return false;
        }
        is_lower = is_lower && !isupper((unsigned char)*at);
    }
    return *name != '\0' && !isdigit((unsigned char)*name) &&
           !(is_lower && name_is_listed(name, keywords));
}

/* The file's stem, with an underscore for each letter that C does not allow. */
static const char *name_after_file(const writer *self) {
    const char *path = output_name(self->output);
    if (strcmp(path, "standard output") == 0) {
        return "data";
    }
    const char *slash = strrchr(path, '/');
    const char *file = slash == NULL ? path : slash + 1;
    const char *dot = strrchr(file, '.');
    const size_t length = dot == NULL ? strlen(file) : (size_t)(dot - file);
    char *name = arena_text(self->limits, "data_%.*s", (int)length, file);
    if (name == NULL) {
        return NULL;
    }
    for (char *at = name; *at != '\0'; at++) {
        *at = (char)(is_name_letter(*at) ? *at : '_');
    }
    const char *stem = name + strlen("data_");
    return is_identifier(stem) ? stem : name;
}

/* Quotients stand for what has no digits. The macros would need <math.h>, whose names, such as y1,
 * a file may have too. */
static char *print_float(char *text, const power_table *powers, double value, bool is_single) {
    if (!isfinite(value)) {
        return stpcpy(stpcpy(text, isnan(value) ? "0.0"
                                   : value < 0  ? "-1.0"
                                                : "1.0"),
                      is_single ? "f / 0.0f" : " / 0.0");
    }
    char *end = print_real(text, powers, value, is_single);
    *end = '\0';
    return stpcpy(stpcpy(end, strpbrk(text, ".e") == NULL ? ".0" : ""), is_single ? "f" : "");
}

static char *print_part(char *text, const header_writer *self, const void *element) {
    const dtype part = {self->base.layout.type.part, false};
    const size_t width = dtype_size(part);
    if (part.part == SCALAR_FLOAT32 || part.part == SCALAR_FLOAT64) {
        double value = 0;
        convert((dtype){SCALAR_FLOAT64, false}, &value, part, element, 1, NULL);
        return print_float(text, &self->powers, value, part.part == SCALAR_FLOAT32);
    }
    unsigned char bytes[WIDEST_PART];
    memcpy(bytes, element, width);
    convert_byte_order(part, BYTES_LITTLE, bytes, 1);
    const uint64_t bits = load_little(bytes, width);
    if (*c_types[part.part] == 'u') {
        return stpcpy(print_unsigned(text, bits), bits > INT32_MAX ? "u" : "");
    }
    const uint64_t sign = (uint64_t)1 << (8 * width - 1);
    const int64_t value = (int64_t)((bits ^ sign) - sign);
    return value == INT64_MIN ? stpcpy(text, "INT64_MIN") : print_signed(text, value);
}

static bool flush(header_writer *self) {
    const size_t used = self->used;
    self->used = 0;
    return output_write(self->base.output, self->text, used);
}

static bool put_parts(writer *base, const void *elements, size_t first, size_t count) {
    (void)first;
    header_writer *self = (header_writer *)base;
    const size_t size = dtype_size(base->layout.type);
    const size_t width = dtype_size((dtype){base->layout.type.part, false});
    for (size_t at = 0; at < count * size; at += width) {
        if (self->used > TEXT_BYTES - 2 * NUMBER_BYTES && !flush(self)) {
            return false;
        }
        const bool starts_line = self->column >= LINE_WIDTH && at % size == 0;
        char *start = self->text + self->used;
        char *end = stpcpy(start, starts_line ? "\n    " : " ");
        end = stpcpy(print_part(end, self, (const char *)elements + at), ",");
        self->used += (size_t)(end - start);
        self->column = (starts_line ? 0 : self->column) + (size_t)(end - start);
    }
    return true;
}

/* The shape comes last, since a pipe tells it only at its end. */
static bool finish_header(writer *base) {
    const layout *tensor = &base->layout;
    if (layout_elements(tensor) == 0) {
        return report_fail(base->limits->report,
                           "%s: the tensor is empty, which no array of C can be",
                           output_name(base->output));
    }
    const char *end =
        arena_text(base->limits, "\n}; /* %s of shape %s%s */\n\n#endif\n",
                   dtype_name(tensor->type), layout_shape_text(tensor).text,
                   tensor->order == ORDER_F && tensor->rank > 1 ? ", in Fortran order" : "");
    return end != NULL && flush((header_writer *)base) &&
           output_write(base->output, end, strlen(end));
}

static bool create_header(const writer *model, writer **opened) {
    header_writer *self = writer_create(model, sizeof *self, opened);
    const char *typed = array_name_given(model->request->values);
    const char *name = typed != NULL ? typed : name_after_file(model);
    if (self == NULL || name == NULL) {
        return false;
    }
    self->base.put = put_parts;
    self->base.finish = finish_header;
    self->column = LINE_WIDTH;
    power_table_fill(&self->powers);
    self->used =
        (size_t)snprintf(self->text, sizeof self->text,
                         "#ifndef FFTK_ARRAY_%s\n#define FFTK_ARRAY_%s\n\n#include <stdint.h>\n\n"
                         "static const %s %s[] = {",
                         name, name, c_types[model->layout.type.part], name);
    return self->used < sizeof self->text ||
           report_fail(model->limits->report, "--name: it is too long");
}

static bool plan_header(const char *name, const layout *delivered, report *problems,
                        sink_plan *plan) {
    const char *typed = array_name_given(plan->request.values);
    return (typed == NULL || is_identifier(typed) ||
            report_fail(problems,
                        "--name '%s': a name in C has letters, digits and _, starts with no digit, "
                        "and is no keyword",
                        typed)) &&
           raw_plan(name, delivered, problems, plan);
}

const file_format c_header_format = {
    .name = "c",
    .extensions = "h",
    .family = FAMILY_ARRAY,
    .has_members = true,
    .has_either_order = true,
    .holds_every_type = true,
    .is_readable = true,
    .plan = plan_header,
    .create = create_header,
};
