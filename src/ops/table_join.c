#include "ops/table_join.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "formats/text/labels.h"
#include "ops/table.h"

static const char signal_column[] = "signal";

static void release_join(void *thing) {
    table_join *self = thing;
    free(self->cells);
    free((void *)self->names);
    free((void *)self->units);
    free((void *)self->words);
}

static bool grow_texts(const table_join *self, const char ***texts, size_t count, size_t wanted) {
    const char **grown = (const char **)reallocarray((void *)*texts, wanted, sizeof *grown);
    if (grown == NULL) {
        return report_no_memory(self->limits->report);
    }
    for (size_t i = count; i < wanted; i++) {
        grown[i] = NULL;
    }
    *texts = grown;
    return true;
}

static bool make_room(table_join *self, size_t rows, size_t columns) {
    if (rows <= self->room && columns == self->columns) {
        return true;
    }
    const size_t room = rows <= self->room ? self->room : size_mul(rows, 2);
    double *cells = reallocarray(self->cells, size_mul(room, columns), sizeof *cells);
    if (cells == NULL) {
        return report_no_memory(self->limits->report);
    }
    for (size_t i = columns > self->columns ? self->rows * columns : 0; i-- > 0;) {
        const size_t column = i % columns;
        cells[i] =
            column < self->columns ? cells[i / columns * self->columns + column] : EMPTY_CELL;
    }
    self->cells = cells;
    self->room = room;
    self->columns = columns;
    return true;
}

static bool add_column(table_join *self, const char *name, const char *unit) {
    const size_t last = self->columns;
    if (!grow_texts(self, &self->names, last, last + 1) ||
        !grow_texts(self, &self->units, last, last + 1)) {
        return false;
    }
    self->names[last] = arena_text(self->limits, "%s", name);
    self->units[last] = arena_text(self->limits, "%s", unit != NULL ? unit : "");
    return self->names[last] != NULL && self->units[last] != NULL &&
           make_room(self, self->rows + 1, last + 1);
}

table_join *table_join_create(const resources *limits, const char *lead, const char *unit) {
    table_join *self = arena_allocate(limits, 1, sizeof *self);
    if (self == NULL || !arena_defer(limits, release_join, self)) {
        return NULL;
    }
    self->limits = limits;
    return add_column(self, lead, unit) ? self : NULL;
}

bool table_join_reserve_words(table_join *self, size_t signals) {
    if (signals > self->word_count && !grow_texts(self, &self->words, self->word_count, signals)) {
        return false;
    }
    self->word_count = size_max(self->word_count, signals);
    return true;
}

/* A signal keeps its number, unless that stands for another name already. */
static bool encode_signal(table_join *self, const char *word, double *number) {
    char numeral[sizeof "18446744073709551615"];
    size_t place = (size_t)*number - 1;
    (void)snprintf(numeral, sizeof numeral, "%zu", place + 1);
    word = word != NULL ? word : numeral;
    while (place < self->word_count && self->words[place] != NULL &&
           strcmp(self->words[place], word) != 0) {
        place++;
    }
    if (!table_join_reserve_words(self, place + 1)) {
        return false;
    }
    if (self->words[place] == NULL) {
        self->words[place] = arena_text(self->limits, "%s", word);
    }
    *number = (double)place + 1;
    return self->words[place] != NULL;
}

/* The first of that name in which this table has nothing yet, since signals may share a name. */
static bool find_column(table_join *self, const char *name, const char *unit, const size_t *taken,
                        size_t count, size_t *found) {
    for (*found = 1; *found < self->columns; ++*found) {
        bool is_free = strcmp(self->names[*found], name) == 0;
        for (size_t i = 0; is_free && i < count; i++) {
            is_free = taken[i] != *found;
        }
        if (is_free) {
            if (unit == NULL || strcmp(self->units[*found], unit) != 0) {
                self->units[*found] = "";
            }
            return true;
        }
    }
    return add_column(self, name, unit);
}

static bool add_empty_rows(table_join *self, double lead, size_t rows) {
    if (!make_room(self, size_add(self->rows, rows), self->columns)) {
        return false;
    }
    for (size_t i = 0; i < rows * self->columns; i++) {
        self->cells[self->rows * self->columns + i] = i % self->columns == 0 ? lead : EMPTY_CELL;
    }
    self->rows += rows;
    return true;
}

/* As a first column shows it: without a unit. NULL if there is no memory. */
static const char *bare_name(const stream *table, const char *name) {
    const text_span whole = span_of(name);
    const text_span bare = looks_like_unit(unit_in_name(whole)) ? name_before_unit(whole) : whole;
    return arena_text(table->limits, "%.*s", (int)span_length(bare), bare.start);
}

static bool add_rows(table_join *self, double lead, const stream *table, const double *values,
                     size_t *places) {
    const axis_label *across = &table->labels.axes[0];
    const axis_label *down = &table->labels.axes[1];
    const size_t keys = down->name != NULL;
    const size_t columns = keys + table->layout.shape[0];
    const size_t rows = table->layout.shape[1];
    const size_t first = self->rows;
    bool well = keys == 0 || find_column(self, down->name, down->unit, places, 0, places);
    for (size_t i = keys; well && i < columns; i++) {
        well = find_column(self, across->names[i - keys],
                           across->units != NULL ? across->units[i - keys] : NULL, places, i,
                           &places[i]);
    }
    well = well && add_empty_rows(self, lead, size_max(rows, 1));
    for (size_t i = 0; well && i < columns; i++) {
        const bool is_coded = across->coded.name != NULL && i + 1 == columns;
        const bool is_signal =
            is_coded || (i < keys && strcmp(self->names[places[i]], signal_column) == 0);
        for (size_t row = 0; well && row < rows; row++) {
            double *cell = &self->cells[(first + row) * self->columns + places[i]];
            *cell = i < keys ? axis_coordinate(down, rows, row) + !axis_has_coordinates(down)
                             : values[(i - keys) * rows + row];
            const char *word = is_coded ? across->coded.words[(size_t)*cell - 1]
                               : is_signal && down->names != NULL
                                   ? bare_name(table, down->names[row])
                                   : NULL;
            self->worded = word != NULL ? self->names[places[i]] : self->worded;
            well = !is_signal || encode_signal(self, word, cell);
        }
    }
    return well;
}

bool table_join_add(table_join *self, double lead, stream *table) {
    if (table == NULL) {
        return add_empty_rows(self, lead, 1);
    }
    size_t *places = arena_allocate(table->limits, table->layout.shape[0] + 1, sizeof *places);
    void *values = NULL;
    const bool well = places != NULL && stream_learn_shape(table) &&
                      stream_reorder(table, ORDER_C) &&
                      stream_load(table, (dtype){SCALAR_FLOAT64, false}, &values) &&
                      add_rows(self, lead, table, values, places);
    free(values);
    return well;
}

axis_label table_join_columns(const table_join *self, size_t first) {
    return (axis_label){.names = self->names + first,
                        .units = self->units + first,
                        .coded = {self->worded, self->words, self->word_count}};
}

stream *table_join_finish(const table_join *self, const char *name, const char *const *words) {
    const table_spec spec = {self->columns, self->rows, self->names, self->units, true, words};
    double *values = stream_chunk(self->limits, self->rows * self->columns * sizeof *values);
    if (values == NULL) {
        return NULL;
    }
    for (size_t i = 0; i < self->rows * self->columns; i++) {
        values[i % self->columns * self->rows + i / self->columns] = self->cells[i];
    }
    stream *table = table_of(&(stream){.name = name, .limits = self->limits}, &spec, values);
    free(values);
    if (table != NULL) {
        table->labels.axes[0] = table_join_columns(self, 1);
    }
    return table;
}
