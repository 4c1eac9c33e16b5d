/* A sheet's cells become the lines of a table, so that a line's number is that of its row. */
#include "formats/workbook/xlsx.h"

#include "formats/optional.h"

#ifdef WITHOUT_EXPAT

bool xlsx_open(opened_file *from, zip_reader *archive) {
    (void)archive;
    return optional_load(LIBRARY_EXPAT, NULL, NULL, from->tensor->name, from->limits->report);
}

#else

#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/files/feed.h"
#include "formats/arrays/members.h"
#include "formats/catalog.h"
#include "formats/number.h"
#include "formats/text/cells_as_text.h"
#include "formats/text/fields.h"
#include "formats/workbook/book.h"

/* Excel's own limits. */
enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 1 << 14 };

/* A sheet that claims to be wider has, as a rule, only styles out there. */
enum { MOST_CLAIMED_COLUMNS = 64 };

/* Absent cells take no room in the file, but do in the table. */
enum { FREE_ABSENT_CELLS = 1 << 24, ABSENT_FOR_EACH_CELL = 64 };

typedef enum { CELL_NUMBER, CELL_SHARED, CELL_TEXT, CELL_BOOLEAN, CELL_ERROR } cell_type;

typedef struct {
    bool is_probe; /* it only looks for a number, and makes no text */
    bool has_number, follows_lone_number;
    size_t row, lines;    /* the number of the open row, and of the last that has ended */
    size_t column, given; /* the same of that row's cells */
    size_t width;
    size_t cells, absent_cells;

    cell_type type;
    cell_style style;
    bool has_formula;
} sheet_state;

typedef struct {
    cell_source base;
    input_file file;
    workbook book;
    sheet_state sheet;
    bool has_picked_columns;
} sheet_reader;

/* 3 for C7, and 0 for no letters. */
static size_t column_of(const char *reference) {
    size_t column = 0;
    for (; *reference >= 'A' && *reference <= 'Z' && column <= MOST_COLUMNS; reference++) {
        column = 26 * column + (size_t)(*reference - 'A' + 1);
    }
    return column;
}

static bool start_row(sheet_reader *self, const char *number) {
    sheet_state *sheet = &self->sheet;
    const size_t row = *number == '\0' ? sheet->row + 1 : xml_count(number);
    if (row <= sheet->row || row > MOST_ROWS) {
        return xml_refuse_damage(self->book.xml, "its rows are out of order, or past the last");
    }
    sheet->row = row;
    sheet->column = 0;
    return true;
}

static cell_type type_of(const char *word) {
    return *word == '\0' || *word == 'n'     ? CELL_NUMBER
           : *word == 's' && word[1] == '\0' ? CELL_SHARED
           : *word == 'b'                    ? CELL_BOOLEAN
           : *word == 'e'                    ? CELL_ERROR
                                             : CELL_TEXT;
}

static bool start_cell(sheet_reader *self, const char **attributes) {
    sheet_state *sheet = &self->sheet;
    size_t column = sheet->column + 1;
    size_t style = 0;
    sheet->type = CELL_NUMBER;
    for (; *attributes != NULL; attributes += 2) {
        const int letter = attributes[0][1] == '\0' ? attributes[0][0] : 0;
        column = letter == 'r' ? column_of(attributes[1]) : column;
        style = letter == 's' ? xml_count(attributes[1]) : style;
        sheet->type = letter == 't' ? type_of(attributes[1]) : sheet->type;
    }
    if (column <= sheet->column || column > MOST_COLUMNS || sheet->row == sheet->lines) {
        return xml_refuse_damage(self->book.xml, "its cells are out of order, or past the last");
    }
    sheet->column = column;
    sheet->style = workbook_style(&self->book, style);
    sheet->has_formula = false;
    xml_gathered(self->book.xml)->length = 0;
    return true;
}

static bool start_element(void *context, const char *name, const char **attributes) {
    sheet_reader *self = context;
    if (name[1] == '\0') {
        self->sheet.has_formula |= *name == 'f';
        return *name != 'c' || start_cell(self, attributes);
    }
    if (strcmp(name, "row") == 0) {
        return start_row(self, xml_attribute(attributes, "r"));
    }
    if (strcmp(name, "dimension") == 0) {
        const char *corner = strchr(xml_attribute(attributes, "ref"), ':');
        self->sheet.width =
            corner == NULL ? 0 : size_min(column_of(corner + 1), MOST_CLAIMED_COLUMNS);
    }
    return true;
}

static bool pad_row(sheet_reader *self, size_t width) {
    sheet_state *sheet = &self->sheet;
    for (; sheet->given < width; sheet->given++) {
        cell_add_text(&self->base, "", 0);
        sheet->absent_cells++;
    }
    return sheet->absent_cells <= FREE_ABSENT_CELLS + ABSENT_FOR_EACH_CELL * sheet->cells ||
           input_fail(self->book.file, "nearly all of the sheet is empty, up to cells that stand "
                                       "far to the right; delete those");
}

static bool give_cell(sheet_reader *self, const char *text, size_t length) {
    sheet_state *sheet = &self->sheet;
    /* Between two numbers of a lone column, an empty row is a missing sample. */
    const bool is_first_in_row = sheet->given == 0;
    const bool is_number = sheet->type == CELL_NUMBER;
    for (; sheet->lines + 1 < sheet->row; sheet->lines++) {
        if (is_number && sheet->follows_lone_number) {
            if (!pad_row(self, sheet->column - 1)) {
                return false;
            }
            sheet->given = 0;
            cell_add_text(&self->base, "NA", strlen("NA"));
        }
        cell_end_row(&self->base);
    }
    if (!pad_row(self, sheet->column - 1)) {
        return false;
    }
    cell_add_text(&self->base, text, length);
    sheet->cells++;
    sheet->given++;
    sheet->width = size_max(sheet->width, sheet->given);
    sheet->follows_lone_number = is_number && is_first_in_row;
    return sheet->type != CELL_SHARED || xml_add_growth(self->book.xml, length);
}

/* A program that writes a formula may leave its value for a spreadsheet to work out. As a word, it
 * fails only a column that is picked; but with none picked, its column would be left out. */
static bool give_bare_formula(sheet_reader *self) {
    return self->has_picked_columns
               ? give_cell(self, "formula", strlen("formula"))
               : input_fail(
                     self->book.file,
                     "the formula in row %zu, column %zu has no saved value; save the workbook "
                     "from a spreadsheet program, or pick other columns with --column",
                     self->sheet.row, self->sheet.column);
}

static bool read_days(const char *text, double *days) {
    text_span rest = span_of(text);
    text_span field;
    text_number number;
    if (next_plain_number(&rest, '\0', false, &field, &number)) {
        *days = number.parts[0];
        return true;
    }
    char *end = NULL;
    *days = strtod(text, &end);
    return *end == '\0';
}

static bool end_cell(sheet_reader *self) {
    sheet_state *sheet = &self->sheet;
    const xml_text *value = xml_gathered(self->book.xml);
    if (value->length == 0) {
        const bool lacks_value = sheet->has_formula && sheet->type == CELL_NUMBER;
        return !lacks_value || sheet->is_probe || give_bare_formula(self);
    }
    const char *text = sheet->type == CELL_SHARED
                           ? workbook_string(&self->book, xml_count(value->bytes))
                       : sheet->type == CELL_BOOLEAN ? (*value->bytes == '0' ? "FALSE" : "TRUE")
                       : sheet->type == CELL_ERROR   ? "NA"
                                                     : value->bytes;
    if (text == NULL) {
        return xml_refuse_damage(self->book.xml, "a cell names a string that it lacks");
    }
    const bool is_stamp = sheet->type == CELL_NUMBER && sheet->style != SHOWN_AS_NUMBER;
    if (sheet->is_probe) {
        sheet->has_number = sheet->has_number || (!is_stamp && word_is_number(text));
        return true;
    }
    if (is_stamp) {
        char stamp[STAMP_BYTES];
        double days = 0;
        const size_t length = read_days(text, &days) ? print_days(stamp, days, sheet->style,
                                                                  self->book.counts_from_1904)
                                                     : 0;
        if (length > 0) {
            return give_cell(self, stamp, length);
        }
    }
    return *text == '\0' ||
           give_cell(self, text, text == value->bytes ? value->length : strlen(text));
}

static bool end_element(void *context, const char *name) {
    sheet_reader *self = context;
    sheet_state *sheet = &self->sheet;
    if (name[1] == '\0') {
        return *name != 'c' || end_cell(self);
    }
    if (sheet->given == 0 || strcmp(name, "row") != 0) {
        return true;
    }
    const bool well = pad_row(self, sheet->width);
    cell_end_row(&self->base);
    sheet->lines = sheet->row;
    sheet->given = 0;
    return well;
}

static bool begin_sheet(sheet_reader *self, size_t index, bool is_probe) {
    self->sheet = (sheet_state){.is_probe = is_probe};
    return xml_begin(self->book.xml, self->book.parts[index],
                     (xml_handlers){start_element, end_element, self});
}

static bool probe_sheet(sheet_reader *self, size_t index) {
    bool well = begin_sheet(self, index, true);
    for (bool ended = false; well && !ended && !self->sheet.has_number;) {
        well = xml_advance(self->book.xml, &ended);
    }
    return well;
}

/* The first with numbers, where the hidden ones come last. If none has any, the rules for tables
 * judge the first. */
static bool find_sheet(sheet_reader *self, size_t *index) {
    const workbook *book = &self->book;
    *index = SIZE_MAX;
    for (size_t turn = 0; turn < 2 * book->sheet_count && !self->sheet.has_number; turn++) {
        const size_t each = turn % book->sheet_count;
        if (book->parts[each] != NULL && book->is_hidden[each] == (turn != each)) {
            if (!probe_sheet(self, each)) {
                return false;
            }
            *index = *index == SIZE_MAX || self->sheet.has_number ? each : *index;
        }
    }
    return *index != SIZE_MAX || input_fail(book->file, "the workbook has no sheet of cells");
}

static bool pick_sheet(sheet_reader *self, const opened_file *from, size_t *index) {
    workbook *book = &self->book;
    if (member_asked_for(from->request) == NULL) {
        return find_sheet(self, index);
    }
    for (size_t i = 0; i < book->sheet_count; i++) {
        book->names[i] = book->parts[i] != NULL ? book->names[i] : NULL;
    }
    return member_pick(from, book->names, book->sheet_count, "", index);
}

static bool read_more(cell_source *base, bool *ended) {
    sheet_reader *self = (sheet_reader *)base;
    return xml_advance_through(self->book.xml, &self->file, ended);
}

static void close_sheet(cell_source *base) {
    sheet_reader *self = (sheet_reader *)base;
    workbook_close(&self->book);
    input_close(&self->file);
    free(self);
}

bool xlsx_open(opened_file *from, zip_reader *archive) {
    from->tensor->origin.format = &xlsx_format;
    from->tensor->origin.format_name = xlsx_format.name;
    input_leave_out(&from->input, "its formulas, styles and other sheets");
    sheet_reader *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return report_no_memory(from->limits->report);
    }
    self->base.more = read_more;
    self->base.close = close_sheet;
    self->base.is_slow = true;
    self->has_picked_columns = from->request->select.channels != NULL;
    self->file.file.number = -1;
    size_t index = 0;
    if (!workbook_open(&self->book, archive) || !pick_sheet(self, from, &index) ||
        !begin_sheet(self, index, false) || !feed_read_ahead(&from->input)) {
        close_sheet(&self->base);
        return false;
    }
    return cells_open_as_text(from, &self->base, &self->file);
}

#endif
