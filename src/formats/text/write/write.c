/* The one writer of text: a line for each step of the outermost stored axis. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/team.h"
#include "formats/text/text.h"
#include "formats/text/write/frame.h"
#include "formats/text/write/styles.h"
#include "tensor/convert.h"

enum { FIELD_BYTES = 4 * NUMBER_BYTES, PIECE_FIELDS = 2048, PIECES = 8, RUN_FIELDS = 128 };

typedef struct {
    writer base;
    const table_style *style;
    table_frame frame;
    power_table powers;
    bool has_begun;

    /* Words, and the styles that have no separator, go through this a cell at a time. */
    table_page page;
    char *added;
    size_t added_bytes;
    printed_date date;

    /* Of lines of numbers, the threads each make a piece. */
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
        return self->base.request->is_results && cell_is_empty(run->parts[index])
                   ? text
                   : print_real(text, &self->powers, run->parts[index], is_single);
    }
    const double imaginary = run->parts[2 * index + 1];
    text = print_real(text, &self->powers, run->parts[2 * index], is_single);
    *text = '+';
    text += isnan(imaginary) || signbit(imaginary) == 0;
    text = print_real(text, &self->powers, imaginary, is_single);
    *text = 'j';
    return text + 1;
}

static void print_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    text_writer *self = context;
    const table_frame *frame = &self->frame;
    const char separator = self->style->separator;
    const dtype type = self->base.layout.type;
    const dtype widest = widest_of_kind(type);
    const size_t first = piece * PIECE_FIELDS;
    const size_t count = size_min(PIECE_FIELDS, self->count - first);
    const size_t columns = frame->columns;
    size_t line = (self->first + first) / columns;
    size_t column = (self->first + first) % columns;
    char *text = self->pieces[piece];
    printed_date date = {0};
    widened_run run;
    for (size_t i = 0; i < count; i++) {
        if (i % RUN_FIELDS == 0) {
            convert(widest, &run, type, self->elements + (first + i) * dtype_size(type),
                    size_min(RUN_FIELDS, count - i), NULL);
        }
        if (column == 0 && frame->has_lead) {
            text = print_coordinate(text, &frame->down, &self->powers, line, &date);
            *text++ = separator;
        }
        text = print_field(text, self, widest, &run, i % RUN_FIELDS);
        *text++ = separator;
        if (++column == columns) {
            text[-1] = '\n';
            column = 0;
            line++;
        }
    }
    self->lengths[piece] = (size_t)(text - self->pieces[piece]);
}

static bool write_pieces(text_writer *self) {
    const size_t pieces = size_ceil_div(self->count, PIECE_FIELDS);
    team_run(self->base.limits->threads, pieces, print_piece, self);
    bool well = true;
    for (size_t piece = 0; well && piece < pieces; piece++) {
        well = output_write(self->base.output, self->pieces[piece], self->lengths[piece]);
    }
    return well;
}

static bool lacks_memory(const text_writer *self) {
    return report_no_memory(self->base.limits->report);
}

static bool add_cell(text_writer *self, table_cell cell) {
    table_page *page = &self->page;
    if (cell.text == NULL || !self->style->add(page, &cell)) {
        return lacks_memory(self);
    }
    page->column = (page->column + 1) % page->width;
    page->line += page->column == 0;
    return true;
}

/* Frees the text, which is NULL if there was no memory for it. */
static bool add_made(text_writer *self, char *text, bool is_word) {
    const bool added = add_cell(self, (table_cell){.text = text, .is_word = is_word});
    free(text);
    return added;
}

static bool leads_with_words(const table_frame *frame) {
    return frame->has_lead && (frame->down.label.names != NULL || frame->is_turned);
}

static bool add_lead(text_writer *self, size_t line) {
    const table_side *down = &self->frame.down;
    if (leads_with_words(&self->frame)) {
        return add_made(self, frame_line_name(&self->frame, line), true);
    }
    char text[NUMBER_BYTES + 1];
    *print_coordinate(text, down, &self->powers, line, &self->date) = '\0';
    return add_cell(self, (table_cell){text, down->form >= AS_MONTHS,
                                       axis_coordinate(&down->label, down->length, line)});
}

static bool has_coded_column(const table_frame *frame) {
    const axis_label *columns = &frame->across.label;
    return columns->coded.name != NULL && columns->names != NULL && !frame->is_paired;
}

/* That which a cell's number stands for, or NULL. */
static const char *word_for(const table_frame *frame, size_t column, double value) {
    const axis_label *columns = &frame->across.label;
    const bool is_coded = has_coded_column(frame) && value >= 1 && value == floor(value) &&
                          value <= (double)columns->coded.count &&
                          strcmp(columns->names[column], columns->coded.name) == 0;
    return is_coded ? columns->coded.words[(size_t)value - 1] : NULL;
}

static bool add_elements(text_writer *self) {
    const dtype type = self->base.layout.type;
    const dtype widest = widest_of_kind(type);
    const size_t columns = self->frame.columns;
    bool well = true;
    for (size_t i = 0; well && i < self->count; i++) {
        const char *element = self->elements + i * dtype_size(type);
        char text[FIELD_BYTES] = "";
        double value = 0;
        if (self->style->separator != 0) {
            widened_run run;
            convert(widest, &run, type, element, 1, NULL);
            *print_field(text, self, widest, &run, 0) = '\0';
        }
        if (!type.is_complex) {
            convert((dtype){SCALAR_FLOAT64, false}, &value, type, element, 1, NULL);
        }
        const size_t place = self->first + i;
        const char *word = word_for(&self->frame, place % columns, value);
        well = (place % columns > 0 || !self->frame.has_lead || add_lead(self, place / columns)) &&
               add_cell(self, (table_cell){word != NULL ? word : text, word != NULL, value});
    }
    return well;
}

static bool write_arranged(text_writer *self) {
    char *bytes = NULL;
    size_t count = 0;
    FILE *text = open_memstream(&bytes, &count);
    if (text == NULL) {
        return lacks_memory(self);
    }
    self->style->arrange(&self->page, self->added, self->added_bytes, text);
    const bool is_whole = ferror(text) == 0;
    const bool well = ((fclose(text) == 0 && is_whole) || lacks_memory(self)) &&
                      output_write(self->base.output, bytes, count);
    free(bytes);
    return well;
}

/* Cells that are arranged wait for the end of the table; of a live one, for that of a line. */
static bool write_page(text_writer *self, bool is_last) {
    const bool arranges = self->style->arrange != NULL;
    const bool is_live = !layout_is_known(&self->base.layout);
    if (arranges && !is_last && (!is_live || self->page.column > 0 || self->page.line < 2)) {
        return true;
    }
    if (fflush(self->page.text) != 0 || ferror(self->page.text) != 0) {
        return lacks_memory(self);
    }
    const bool well = arranges ? write_arranged(self)
                               : output_write(self->base.output, self->added, self->added_bytes);
    return well && (fseek(self->page.text, 0, SEEK_SET) == 0 || lacks_memory(self));
}

static bool begin(text_writer *self) {
    const table_frame *frame = &self->frame;
    if (self->has_begun || !frame->has_header) {
        return true;
    }
    self->has_begun = true;
    bool well = !frame->has_lead || add_made(self, frame_corner(frame), true);
    for (size_t column = 0; well && column < frame->columns; column++) {
        well = add_made(self, frame_heading(frame, &self->powers, column), !frame->is_turned);
    }
    return well && write_page(self, false);
}

static bool put_text(writer *base, const void *elements, size_t first, size_t count) {
    text_writer *self = (text_writer *)base;
    const bool is_plain = self->style->separator != 0 && !leads_with_words(&self->frame) &&
                          !has_coded_column(&self->frame);
    bool well = begin(self);
    for (size_t done = 0; well && done < count; done += self->count) {
        self->elements = (const char *)elements + done * dtype_size(base->layout.type);
        self->first = first + done;
        self->count = size_min(count - done, (size_t)PIECES * PIECE_FIELDS);
        well = is_plain ? write_pieces(self) : add_elements(self) && write_page(self, false);
    }
    return well;
}

static bool finish_text(writer *base) {
    text_writer *self = (text_writer *)base;
    const table_frame *frame = &self->frame;
    bool well = begin(self);
    const bool is_lead_alone = frame->has_lead && frame->columns == 0;
    const size_t lines = base->layout.shape[base->layout.order == ORDER_F];
    for (size_t line = 0; well && is_lead_alone && line < lines; line++) {
        well = add_lead(self, line);
    }
    if (well && self->style->end != NULL) {
        self->style->end(&self->page);
    }
    return well && write_page(self, true);
}

static void release_text(writer *base) {
    text_writer *self = (text_writer *)base;
    if (self->page.text != NULL) {
        (void)fclose(self->page.text); /* what it held has been written, or is not wanted */
    }
    for (size_t i = 0; self->page.keys != NULL && i < self->page.width; i++) {
        free(self->page.keys[i]);
    }
    free((void *)self->page.keys);
    free(self->page.widths);
    free(self->added);
}

bool text_writer_open(const writer *model, const table_style *style, writer **opened) {
    text_writer *self = writer_create(model, sizeof *self, opened);
    if (self == NULL) {
        return false;
    }
    power_table_fill(&self->powers);
    self->base.put = put_text;
    self->base.finish = finish_text;
    self->base.release = release_text;
    self->style = style;
    self->frame = frame_of(model, style->needs_header);
    table_page *page = &self->page;
    page->text = open_memstream(&self->added, &self->added_bytes);
    page->separator = style->separator;
    page->width = self->frame.columns + self->frame.has_lead;
    if (style->separator == 0) {
        page->keys = (char **)calloc(page->width + 1, sizeof *page->keys);
        page->widths = calloc(page->width + 1, sizeof *page->widths);
    }
    return (page->text != NULL &&
            (style->separator != 0 || (page->keys != NULL && page->widths != NULL))) ||
           lacks_memory(self);
}
