#include "formats/text/write/styles.h"

#include <cJSON.h>

#include "base/checked.h"
#include "base/text.h"
#include "formats/text/fields.h"
#include "formats/text/text.h"

enum { CELL_BYTES = 64, GUTTER = 2, SHOWN_DIGITS = 6, MOST_SHOWN_DIGITS = 12 };

static bool ends_line(const table_page *page) {
    return page->column + 1 == page->width;
}

/* A word stays text: a spreadsheet takes none for a formula, and no reader for a comment. */
static void print_word(FILE *text, const char *word) {
    const char *quote = strpbrk(word, ",;\"'#") != NULL || *word == '%' ? "\"" : "";
    (void)fprintf(text, "%s%s", quote, name_is_formula(span_of(word)) ? "'" : "");
    for (const char *at = word; *at != '\0'; at++) {
        (void)fwrite(*at == '"' ? "\"\"" : at, 1, *at == '"' ? 2 : 1, text);
    }
    (void)fputs(quote, text);
}

static bool add_separated(table_page *page, const table_cell *cell) {
    if (cell->is_word) {
        print_word(page->text, cell->text);
    } else {
        (void)fputs(cell->text, page->text);
    }
    (void)fputc(ends_line(page) ? '\n' : page->separator, page->text);
    return true;
}

const table_style tab_style = {.separator = '\t', .add = add_separated};
const table_style comma_style = {.separator = ',', .add = add_separated};

/* A list with an object for each row. What is not finite is null. */
static bool add_json(table_page *page, const table_cell *cell) {
    cJSON *item = cell->is_word ? cJSON_CreateString(cell->text) : cJSON_CreateNumber(cell->value);
    char *printed = item != NULL ? cJSON_PrintUnformatted(item) : NULL;
    cJSON_Delete(item);
    if (printed == NULL || page->line == 0) {
        page->keys[page->column] = page->line == 0 ? printed : page->keys[page->column];
        return printed != NULL;
    }
    const char *before = page->column > 0 ? "," : page->line > 1 ? ", {" : "[{";
    (void)fprintf(page->text, "%s\n\t\t%s:\t%s%s", before, page->keys[page->column], printed,
                  ends_line(page) ? "\n\t}" : "");
    cJSON_free(printed);
    return true;
}

static void end_json(table_page *page) {
    (void)fputs(page->line > 1 ? "]\n" : "[]\n", page->text);
}

const table_style json_style = {.needs_header = true, .add = add_json, .end = end_json};

/* A large number keeps all its whole digits, and one more. Each cell ends with a null. */
static bool add_aligned(table_page *page, const table_cell *cell) {
    char number[CELL_BYTES] = "";
    if (!cell->is_word && !cell_is_empty(cell->value)) {
        const int whole = snprintf(NULL, 0, "%.0f", cell->value);
        const bool is_large = whole >= SHOWN_DIGITS && whole < MOST_SHOWN_DIGITS;
        (void)snprintf(number, sizeof number, "%.*g", is_large ? whole + 1 : SHOWN_DIGITS,
                       cell->value);
    }
    const char *shown = cell->is_word ? cell->text : number;
    page->widths[page->column] = size_max(page->widths[page->column], text_length(shown));
    (void)fwrite(shown, 1, strlen(shown) + 1, page->text);
    return true;
}

static void arrange_aligned(const table_page *page, const char *added, size_t bytes, FILE *text) {
    size_t column = 0;
    for (const char *cell = added; cell < added + bytes; cell += strlen(cell) + 1) {
        const size_t spaces = page->widths[column] - text_length(cell) + (column > 0 ? GUTTER : 0);
        column = (column + 1) % page->width;
        (void)fprintf(text, "%*s%s%s", (int)spaces, "", cell, column == 0 ? "\n" : "");
    }
}

const table_style aligned_style = {.add = add_aligned, .arrange = arrange_aligned};
