/* Text and CSV output: one line for each step of the outermost stored axis. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/team.h"
#include "io/writer.h"
#include "tensor/convert.h"

enum { FIELD_BYTES = 64, PIECE_FIELDS = 1024, PIECES = 16 };

/* Finding the digits is slow, so the threads each make a piece of the text. */
typedef struct {
    writer base;
    char separator;
    size_t columns; /* LENGTH_UNKNOWN for a stream that is one line */
    bool has_begun;

    const char *elements;
    size_t first;
    size_t count;
    size_t lengths[PIECES];
    char pieces[PIECES][PIECE_FIELDS * FIELD_BYTES];
} text_writer;

/* Tries the digits that typed numbers have before those that every number needs. */
static size_t print_float(char *text, double value, bool is_single, bool with_sign) {
    if (isnan(value)) {
        return (size_t)(stpcpy(text, with_sign ? "+nan" : "nan") - text);
    }
    const int most = is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int digits = most - 2;; digits++) {
        const int length =
            snprintf(text, FIELD_BYTES / 2, with_sign ? "%+.*g" : "%.*g", digits, value);
        if (digits == most ||
            (is_single ? (float)strtod(text, NULL) == (float)value : strtod(text, NULL) == value)) {
            return (size_t)length;
        }
    }
}

static size_t print_element(char *text, dtype type, const void *element) {
    if (type.part == SCALAR_UINT64) {
        uint64_t whole = 0;
        memcpy(&whole, element, sizeof whole);
        return (size_t)snprintf(text, FIELD_BYTES, "%" PRIu64, whole);
    }
    if (dtype_kind(type) != KIND_FLOAT) {
        int64_t whole = 0;
        convert((dtype){SCALAR_INT64, false}, &whole, type, element, 1, NULL);
        return (size_t)snprintf(text, FIELD_BYTES, "%" PRId64, whole);
    }
    double parts[2];
    convert((dtype){SCALAR_FLOAT64, true}, parts, type, element, 1, NULL);
    const bool is_single = type.part != SCALAR_FLOAT64;
    size_t length = print_float(text, parts[0], is_single, false);
    if (type.is_complex) {
        length += print_float(text + length, parts[1], is_single, true);
        text[length++] = 'j';
    }
    return length;
}

static void print_piece(void *context, size_t piece, unsigned worker) {
    text_writer *self = context;
    const dtype type = self->base.layout.type;
    char *text = self->pieces[piece];
    (void)worker;
    for (size_t i = piece * PIECE_FIELDS; i < size_min((piece + 1) * PIECE_FIELDS, self->count);
         i++) {
        const size_t column = (self->first + i) % self->columns;
        if (column > 0) {
            *text++ = self->separator;
        }
        text += print_element(text, type, self->elements + i * dtype_size(type));
        if (column + 1 == self->columns) {
            *text++ = '\n';
        }
    }
    self->lengths[piece] = (size_t)(text - self->pieces[piece]);
}

/* A name stays text: a spreadsheet takes none for a formula, and no reader for a comment. */
static bool write_name(output_file *output, const char *name) {
    const bool is_formula = name[0] != '\0' && strchr("=+-@", name[0]) != NULL;
    const bool is_quoted = strpbrk(name, ",;\t\"#\r\n") != NULL;
    bool written = output_write(output, "\"", is_quoted) && output_write(output, "'", is_formula);
    while (written && *name != '\0') {
        const size_t plain = strcspn(name, "\"");
        const bool has_quote = name[plain] != '\0';
        written =
            output_write(output, name, plain) && output_write(output, "\"\"", has_quote ? 2 : 0);
        name += plain + has_quote;
    }
    return written && output_write(output, "\"", is_quoted);
}

static bool begin(text_writer *self) {
    const sink_request *request = self->base.request;
    const bool has_header = !self->has_begun && request->column_names != NULL;
    self->has_begun = true;
    for (size_t i = 0; has_header && i < self->columns; i++) {
        if (!write_name(self->base.output, request->column_names[i]) ||
            !output_write(self->base.output, i + 1 < self->columns ? &self->separator : "\n", 1)) {
            return false;
        }
    }
    return true;
}

static bool put_text(writer *base, const void *elements, size_t first, size_t count) {
    text_writer *self = (text_writer *)base;
    if (!begin(self)) {
        return false;
    }
    for (size_t done = 0; done < count; done += self->count) {
        self->elements = (const char *)elements + done * dtype_size(base->layout.type);
        self->first = first + done;
        self->count = size_min(count - done, (size_t)PIECES * PIECE_FIELDS);
        const size_t pieces = size_ceil_div(self->count, PIECE_FIELDS);
        team_run(base->limits->threads, pieces, print_piece, self);
        for (size_t piece = 0; piece < pieces; piece++) {
            if (!output_write(base->output, self->pieces[piece], self->lengths[piece])) {
                return false;
            }
        }
    }
    return true;
}

static bool finish_text(writer *base) {
    text_writer *self = (text_writer *)base;
    const bool is_unended = self->columns == LENGTH_UNKNOWN && self->has_begun;
    return begin(self) && output_write(base->output, "\n", is_unended);
}

bool text_writer_open(const writer *model, writer **opened) {
    text_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    const layout *tensor = &model->layout;
    self->base.put = put_text;
    self->base.finish = finish_text;
    self->separator = model->request->format == FORMAT_CSV ? ',' : '\t';
    self->columns = tensor->rank == 0      ? 1
                    : model->request->rows ? tensor->shape[tensor->rank - 1]
                                           : layout_slice_elements(tensor);
    return true;
}
