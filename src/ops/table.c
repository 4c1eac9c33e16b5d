#include "ops/table.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/text.h"
#include "data/writer.h"
#include "formats/catalog.h"
#include "formats/digits/notation.h"
#include "ops/old/deliver.h"

enum { CELL_BYTES = 32, GUTTER = 2, SHOWN_DIGITS = 6, MOST_SHOWN_DIGITS = 12 };

struct table {
    table_spec spec;
    const destination *target;
    const resources *limits;
    sink *file;
    double *values; /* in place of `file`, for the forms that are written at the end */
    size_t count;
};

bool table_open(const table_spec *spec, const destination *target, const resources *limits,
                table **opened) {
    table *results = *opened = calloc(1, sizeof *results);
    if (results == NULL) {
        return report_no_memory(limits->report);
    }
    *results = (table){.spec = *spec, .target = target, .limits = limits};
    const layout tensor = {
        dtype_working(FFTK_DOUBLE, false), ORDER_C, 2, {spec->columns, spec->rows}};
    const bool has_words = spec->words != NULL && format_is_text(target->request.format);
    if (!target->as_json && !target->for_terminal && !has_words) {
        sink_request request = target->request;
        request.column_names = spec->names;
        return old_sink_open(&(destination){.path = target->path, .request = request}, &tensor,
                             limits, &results->file);
    }
    if (!budget_require(limits, layout_bytes(&tensor), "a table of %zu rows", spec->rows)) {
        return false;
    }
    results->values = malloc(size_max(layout_bytes(&tensor), 1));
    return results->values != NULL || report_no_memory(limits->report);
}

bool table_add(table *results, const double *values, size_t count) {
    if (results->file != NULL) {
        return sink_write(results->file, values, count);
    }
    memcpy(results->values + results->count, values, count * sizeof *values);
    results->count += count;
    return true;
}

static double value_at(const table *results, size_t column, size_t row) {
    return results->values[column * results->spec.rows + row];
}

/* NULL where the cell is a number. */
static const char *word_at(const table *results, size_t column, size_t row) {
    const char *const *words = results->spec.words;
    return column == 0 && words != NULL ? words[(size_t)value_at(results, 0, row) - 1] : NULL;
}

static bool write_separated(const table *results, output_file *file) {
    const table_spec *spec = &results->spec;
    const char *separator = results->target->request.format == &csv_format ? "," : "\t";
    power_table *powers = malloc(sizeof *powers);
    if (powers == NULL) {
        return report_no_memory(results->limits->report);
    }
    power_table_fill(powers);
    bool well = true;
    for (size_t line = 0; line <= spec->rows; line++) {
        for (size_t column = 0; well && column < spec->columns; column++) {
            const char *word = line == 0 ? spec->names[column] : word_at(results, column, line - 1);
            if (word != NULL) {
                well = text_write_name(file, word);
            } else {
                char number[NUMBER_BYTES];
                const char *end =
                    print_real(number, powers, value_at(results, column, line - 1), false);
                well = output_write(file, number, (size_t)(end - number));
            }
            well = well && output_write(file, column + 1 < spec->columns ? separator : "\n", 1);
        }
    }
    free(powers);
    return well;
}

static bool write_json(const table *results, output_file *file) {
    const table_spec *spec = &results->spec;
    cJSON *list = cJSON_CreateArray();
    bool well = list != NULL;
    for (size_t row = 0; well && row < spec->rows; row++) {
        cJSON *entry = cJSON_CreateObject();
        well = cJSON_AddItemToArray(list, entry);
        for (size_t column = 0; well && column < spec->columns; column++) {
            const char *key = spec->names[column];
            const char *word = word_at(results, column, row);
            well = (word != NULL ? cJSON_AddStringToObject(entry, key, word)
                                 : cJSON_AddNumberToObject(entry, key,
                                                           value_at(results, column, row))) != NULL;
        }
    }
    char *text = well ? cJSON_Print(list) : NULL;
    cJSON_Delete(list);
    well = (text != NULL || report_no_memory(results->limits->report)) &&
           output_write(file, text, strlen(text)) && output_write(file, "\n", 1);
    cJSON_free(text);
    return well;
}

/* Row 0 is the header. A large number keeps all its whole digits, and one more. */
static const char *cell_text(const table *results, size_t column, size_t row, char *cell) {
    const char *word = row == 0 ? results->spec.names[column] : word_at(results, column, row - 1);
    if (word != NULL) {
        return word;
    }
    const double value = value_at(results, column, row - 1);
    const int whole = snprintf(NULL, 0, "%.0f", value);
    const bool is_large = whole >= SHOWN_DIGITS && whole < MOST_SHOWN_DIGITS;
    (void)snprintf(cell, CELL_BYTES, "%.*g", is_large ? whole + 1 : SHOWN_DIGITS, value);
    return cell;
}

static bool write_cell(output_file *file, const char *text, size_t width) {
    char spaces[CELL_BYTES];
    memset(spaces, ' ', sizeof spaces);
    bool well = true;
    for (size_t used = text_length(text); well && used < width; used += sizeof spaces) {
        well = output_write(file, spaces, size_min(width - used, sizeof spaces));
    }
    return well && output_write(file, text, strlen(text));
}

static bool write_aligned(const table *results, output_file *file) {
    const table_spec *spec = &results->spec;
    size_t *widths = calloc(spec->columns, sizeof *widths);
    bool well = widths != NULL || report_no_memory(results->limits->report);
    char cell[CELL_BYTES];
    for (size_t i = 0; well && i < (spec->rows + 1) * spec->columns; i++) {
        const size_t column = i % spec->columns;
        const char *text = cell_text(results, column, i / spec->columns, cell);
        widths[column] = size_max(widths[column], text_length(text) + (column > 0 ? GUTTER : 0));
    }
    for (size_t i = 0; well && i < (spec->rows + 1) * spec->columns; i++) {
        const size_t column = i % spec->columns;
        well =
            write_cell(file, cell_text(results, column, i / spec->columns, cell), widths[column]) &&
            (column + 1 < spec->columns || output_write(file, "\n", 1));
    }
    free(widths);
    return well;
}

static bool write_held(const table *results) {
    output_file *file = NULL;
    const destination *target = results->target;
    if (!output_open(target->path, results->limits->report, &file) ||
        !(target->as_json        ? write_json
          : target->for_terminal ? write_aligned
                                 : write_separated)(results, file)) {
        output_abandon(file);
        return false;
    }
    return output_commit(file);
}

bool table_finish(table *results, bool well) {
    if (results == NULL) {
        return false;
    }
    well = results->file != NULL ? sink_finish(results->file, well) : well && write_held(results);
    free(results->values);
    free(results);
    return well;
}

bool table_write(const table_spec *spec, const double *values, const destination *target,
                 const resources *limits) {
    table *results = NULL;
    const bool well = table_open(spec, target, limits, &results) &&
                      table_add(results, values, spec->columns * spec->rows);
    return table_finish(results, well);
}
