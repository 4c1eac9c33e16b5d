#include "ops/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/drain.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"

static bool label_rows(const resources *limits, const table_spec *spec, const double *keys,
                       axis_label *rows) {
    double *values = arena_allocate(limits, spec->rows, sizeof *values);
    const char **words = spec->words == NULL
                             ? NULL
                             : (const char **)arena_allocate(limits, spec->rows, sizeof *words);
    if (values == NULL || (spec->words != NULL && words == NULL)) {
        return false;
    }
    for (size_t row = 0; row < spec->rows; row++) {
        values[row] = keys[row];
        if (words != NULL) {
            words[row] = spec->words[(size_t)keys[row] - 1];
        }
    }
    *rows = (axis_label){.name = spec->names[0],
                         .unit = spec->units != NULL ? spec->units[0] : NULL,
                         .values = values,
                         .names = words};
    return true;
}

static bool label_columns(const resources *limits, const table_spec *spec, size_t first,
                          axis_label *columns) {
    columns->names = spec->names + first;
    if (spec->units == NULL) {
        return true;
    }
    const char **units = (const char **)arena_allocate(limits, spec->columns, sizeof *units);
    for (size_t i = first; units != NULL && i < spec->columns; i++) {
        units[i - first] = spec->units[i] != NULL ? spec->units[i] : "";
    }
    columns->units = units;
    return units != NULL;
}

stream *table_of(const stream *input, const table_spec *spec, const double *values) {
    const resources *limits = input->limits;
    const size_t keys = spec->has_key ? 1 : 0;
    const layout tensor = {{SCALAR_FLOAT64, false}, ORDER_C, 2, {spec->columns - keys, spec->rows}};
    const size_t bytes = layout_bytes(&tensor);
    stream *table = stream_create(input->name, limits);
    if (table == NULL || !label_columns(limits, spec, keys, &table->labels.axes[0]) ||
        (keys > 0 && !label_rows(limits, spec, values, &table->labels.axes[1]))) {
        return NULL;
    }
    void *cells = malloc(size_max(bytes, 1));
    if (cells == NULL) {
        (void)report_no_memory(limits->report);
        return NULL;
    }
    if (bytes > 0) {
        memcpy(cells, values + keys * spec->rows, bytes);
    }
    return stream_show_memory(table, cells, &tensor) ? table : NULL;
}

/* An axis with no names gives its number, counted from 1, unless it has only one place. */
static const char *joined_name(const stream *input, size_t signal) {
    const char *name = "";
    for (size_t which = input->layout.rank - 1; name != NULL && which-- > 0;) {
        const char *const *own = input->labels.axes[which].names;
        const size_t length = input->layout.shape[which];
        const char *gap = *name != '\0' ? " " : "";
        if (own != NULL) {
            name = arena_text(input->limits, "%s%s%s", own[signal % length], gap, name);
        } else if (length > 1) {
            name = arena_text(input->limits, "%zu%s%s", signal % length + 1, gap, name);
        }
        signal /= length;
    }
    return name;
}

bool table_signal_names(const stream *input, const char *const **names) {
    bool has_names = false;
    for (size_t which = 0; which + 1 < input->layout.rank; which++) {
        has_names = has_names || input->labels.axes[which].names != NULL;
    }
    *names = signals_names(input);
    if (*names != NULL || !has_names) {
        return true;
    }
    const size_t signals = signals_count(&input->layout);
    const char **joined = (const char **)arena_allocate(input->limits, signals, sizeof *joined);
    bool well = joined != NULL;
    for (size_t i = 0; well && i < signals; i++) {
        joined[i] = joined_name(input, i);
        well = joined[i] != NULL;
    }
    *names = joined;
    return well;
}

const char *const *table_names(const stream *input, const char *const *fixed, size_t fixed_count,
                               const char *quantity) {
    const size_t signals = signals_count(&input->layout);
    const char *const *own = NULL;
    if (!table_signal_names(input, &own)) {
        return NULL;
    }
    const char **names =
        (const char **)arena_allocate(input->limits, fixed_count + signals, sizeof *names);
    const bool numbers = own == NULL && signals > 1;
    const size_t width = (size_t)snprintf(NULL, 0, "%s_%zu", quantity, signals) + 1;
    char *numbered = arena_allocate(input->limits, numbers ? signals : 0, width);
    if (names == NULL || numbered == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < fixed_count; i++) {
        names[i] = fixed[i];
    }
    for (size_t i = 0; i < signals; i++) {
        names[fixed_count + i] = numbers ? numbered + i * width : own != NULL ? own[i] : quantity;
        if (numbers) {
            (void)snprintf(numbered + i * width, width, "%s_%zu", quantity, i + 1); /* it fits */
        }
    }
    return names;
}

typedef struct {
    stream *table;
    sink *output; /* while it is poured */
} array_view;

static bool fetch_array(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    stream *table = ((array_view *)self->state)->table;
    const axis_label *keys = &table->labels.axes[1];
    const size_t rows = self->layout.shape[1];
    const size_t early = size_min(count, rows - size_min(first, rows));
    double *values = elements;
    for (size_t i = 0; i < early; i++) {
        values[i] = axis_coordinate(keys, rows, first + i) + (axis_has_coordinates(keys) ? 0 : 1);
    }
    *got = count;
    return early == count || stream_read_at(table, self->layout.type, values + early,
                                            first + early - rows, count - early);
}

static bool put_cells(void *context, const void *elements, size_t first, size_t count) {
    const array_view *view = context;
    return sink_write_at(view->output, elements, view->table->layout.shape[1] + first, count);
}

/* So that a table that is made a column at a time is never held whole. */
static bool pour_array(stream *self, sink *output) {
    array_view *view = self->state;
    const size_t rows = self->layout.shape[1];
    double *chunk = stream_chunk(self->limits, CHUNK_BYTES);
    bool well = chunk != NULL;
    for (size_t row = 0, got = 0; well && row < rows; row += got) {
        well = fetch_array(self, chunk, row, size_min(rows - row, CHUNK_BYTES / sizeof *chunk),
                           &got) &&
               sink_write_at(output, chunk, row, got);
    }
    free(chunk);
    view->output = output;
    return well && stream_pour_through(view->table, put_cells, view);
}

static bool name_first_row(stream *array) {
    axis_label *columns = &array->labels.axes[0];
    const char *const *others = columns->names;
    const size_t count = array->layout.shape[0];
    *columns = (axis_label){0};
    if (others == NULL) {
        return true;
    }
    const char **names = (const char **)arena_allocate(array->limits, count, sizeof *names);
    for (size_t i = 0; names != NULL && i < count; i++) {
        names[i] = i == 0 ? array->labels.axes[1].name : others[i - 1];
    }
    columns->names = names;
    return names != NULL;
}

stream *table_as_array(stream *table) {
    static const stream_methods fetching = {.fetch = fetch_array};
    static const stream_methods pouring = {.pour = pour_array};
    if (table->labels.axes[1].name == NULL) {
        return table;
    }
    stream *array = stream_create(table->name, table->limits);
    if (array == NULL || !stream_learn_shape(table) || !stream_reorder(table, ORDER_C)) {
        return NULL;
    }
    array_view *view =
        stream_wrap(array, table->access == ACCESS_POURED ? &pouring : &fetching, sizeof *view);
    if (view == NULL) {
        return NULL;
    }
    view->table = table;
    array->labels = table->labels;
    array->layout = table->layout;
    array->layout.shape[0]++;
    array->access = table->access;
    return stream_keep(array, table) && name_first_row(array) ? array : NULL;
}
