/* Text and CSV output: one line for each step of the outermost stored axis. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "base/team.h"
#include "data/writer.h"
#include "formats/catalog.h"
#include "formats/digits/notation.h"
#include "formats/text/fields.h"
#include "tensor/convert.h"

enum { FIELD_BYTES = 3 * NUMBER_BYTES, PIECE_FIELDS = 2048, PIECES = 8, RUN_FIELDS = 128 };

enum { TIME_DIGITS = 6 }; /* to which a step of time is given */

/* The threads each make a piece of the text. */
typedef struct {
    writer base;
    char separator;
    size_t columns; /* LENGTH_UNKNOWN for a stream that is one line */
    bool has_begun;
    const old_signal *timed; /* or NULL: the signal whose times and names make this a table */
    double ticks;            /* in a second: the times are rounded to them */
    power_table powers;

    const char *elements;
    size_t first;
    size_t count;
    size_t lengths[PIECES];
    char pieces[PIECES][PIECE_FIELDS * FIELD_BYTES];
} text_writer;

/* Some elements, in the widest type of their kind. */
typedef union {
    double parts[2 * RUN_FIELDS];
    int64_t integers[RUN_FIELDS];
    uint64_t naturals[RUN_FIELDS];
} widened_run;

static dtype widest_of_kind(dtype type) {
    if (dtype_kind(type) == KIND_FLOAT) {
        return (dtype){SCALAR_FLOAT64, type.is_complex};
    }
    return (dtype){type.part == SCALAR_UINT64 ? SCALAR_UINT64 : SCALAR_INT64, false};
}

static char *print_field(char *text, const text_writer *self, dtype widest, const widened_run *run,
                         size_t index) {
    if (widest.part != SCALAR_FLOAT64) {
        return widest.part == SCALAR_UINT64 ? print_unsigned(text, run->naturals[index])
                                            : print_signed(text, run->integers[index]);
    }
    const bool is_single = self->base.layout.type.part != SCALAR_FLOAT64;
    if (!widest.is_complex) {
        return print_real(text, &self->powers, run->parts[index], is_single);
    }
    const double imaginary = run->parts[2 * index + 1];
    text = print_real(text, &self->powers, run->parts[2 * index], is_single);
    *text = '+';
    text += isnan(imaginary) || signbit(imaginary) == 0;
    text = print_real(text, &self->powers, imaginary, is_single);
    *text = 'j';
    return text + 1;
}

static char *print_time(char *text, const text_writer *self, size_t row) {
    const double time = self->timed->start_time + (double)row / self->timed->rate;
    const double ticks = time * self->ticks;
    text = print_real(text, &self->powers, fabs(ticks) < 1e15 ? rint(ticks) / self->ticks : time,
                      false);
    *text = self->separator;
    return text + 1;
}

static void print_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    text_writer *self = context;
    const dtype type = self->base.layout.type;
    const dtype widest = widest_of_kind(type);
    const size_t first = piece * PIECE_FIELDS;
    const size_t count = size_min(PIECE_FIELDS, self->count - first);
    size_t column = (self->first + first) % self->columns;
    char *text = self->pieces[piece];
    widened_run run;
    for (size_t i = 0; i < count; i++) {
        if (i % RUN_FIELDS == 0) {
            convert(widest, &run, type, self->elements + (first + i) * dtype_size(type),
                    size_min(RUN_FIELDS, count - i), NULL);
        }
        if (column > 0) {
            *text++ = self->separator;
        } else if (self->timed != NULL) {
            text = print_time(text, self, (self->first + first + i) / self->columns);
        }
        text = print_field(text, self, widest, &run, i % RUN_FIELDS);
        if (++column == self->columns) {
            *text++ = '\n';
            column = 0;
        }
    }
    self->lengths[piece] = (size_t)(text - self->pieces[piece]);
}

bool text_write_name(output_file *output, const char *name) {
    const bool is_formula = name_is_formula(span_of(name));
    const bool is_quoted = strpbrk(name, ",;\"'#") != NULL;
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

/* As "az (g)" and "az[g]" do. */
static bool names_unit(const char *name, const char *unit) {
    const char *opening = strpbrk(name, "([");
    return opening != NULL && strstr(opening, unit) != NULL;
}

static bool write_signal_name(output_file *output, const old_signal *signal, size_t index) {
    const char *name = signal->signal_names[index];
    const char *unit = signal->signal_units != NULL ? signal->signal_units[index] : "";
    char both[REPORT_LINE_BYTES];
    const bool adds_unit = *unit != '\0' && !names_unit(name, unit) &&
                           (size_t)snprintf(both, sizeof both, "%s (%s)", name, unit) < sizeof both;
    return text_write_name(output, adds_unit ? both : name);
}

static bool write_timed_header(const text_writer *self) {
    output_file *output = self->base.output;
    bool written = text_write_name(output, "time (s)");
    for (size_t i = 0; written && i < self->columns; i++) {
        written =
            output_write(output, &self->separator, 1) && write_signal_name(output, self->timed, i);
    }
    return written && output_write(output, "\n", 1);
}

static bool begin(text_writer *self) {
    const sink_request *request = self->base.request;
    if (!self->has_begun && self->timed != NULL) {
        self->has_begun = true;
        return write_timed_header(self);
    }
    const bool has_header = !self->has_begun && request->column_names != NULL;
    self->has_begun = true;
    for (size_t i = 0; has_header && i < self->columns; i++) {
        if (!text_write_name(self->base.output, request->column_names[i]) ||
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
    power_table_fill(&self->powers);
    self->base.put = put_text;
    self->base.finish = finish_text;
    self->separator = model->request->format == &csv_format ? ',' : '\t';
    self->columns = tensor->rank == 0      ? 1
                    : model->request->rows ? tensor->shape[tensor->rank - 1]
                                           : layout_slice_elements(tensor);
    const old_signal *signal = model->request->signal;
    if (signal != NULL && signal->signal_names != NULL && signal->rate != 0 &&
        !model->request->rows && !model->request->pairs) {
        self->timed = signal;
        self->ticks = pow(10, ceil(log10(signal->rate)) + TIME_DIGITS);
    }
    return true;
}
