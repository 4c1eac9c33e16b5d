#include "formats/text/signals.h"

#include <stdlib.h>

#include "base/checked.h"
#include "data/views/column_names.h"
#include "formats/text/axes.h"
#include "formats/text/codes.h"

/* A window of cells stands on the stack, which may be small. */
enum { CHUNK_CELLS = 2048 };

typedef struct {
    size_t *columns; /* NULL if they are all, in order */
    size_t count;
} column_picks;

typedef struct {
    file_reader base;
    spool *parts[2]; /* the second is NULL for a real table */
    column_picks picks;
    size_t slots, rows;
    size_t first_row; /* 1 below a row of coordinates */
    bool is_reversed;
    column_title bare_time; /* one that has no unit, or empty */
    const char *warning;    /* or NULL */
} signal_reader;

/* The cells of a spool, read a chunk at a time. */
typedef struct {
    const spool *store;
    size_t first, count;
    double cells[CHUNK_CELLS];
} cell_window;

/* Reading upward, the window ends with the row of the cell. */
static bool move_window(const signal_reader *self, cell_window *window, size_t cell) {
    const size_t row_end = (cell / self->slots + 1) * self->slots;
    const bool holds_rows = self->slots <= CHUNK_CELLS;
    window->first = !holds_rows         ? cell
                    : self->is_reversed ? row_end - size_min(row_end, CHUNK_CELLS)
                                        : row_end - self->slots;
    window->count = size_min(CHUNK_CELLS, self->rows * self->slots - window->first);
    return spool_read_at(window->store, window->cells, window->first * sizeof(double),
                         window->count * sizeof(double));
}

static bool gather(const signal_reader *self, const spool *store, double *out, size_t stride,
                   size_t first, size_t count) {
    cell_window window;
    window.store = store;
    window.first = window.count = 0;
    size_t row = self->first_row + first / self->picks.count;
    size_t pick = first % self->picks.count;
    for (size_t i = 0; i < count; i++) {
        const size_t cell = (self->is_reversed ? self->rows - 1 - row : row) * self->slots +
                            (self->picks.columns != NULL ? self->picks.columns[pick] : pick);
        if (cell - window.first >= window.count && !move_window(self, &window, cell)) {
            return false;
        }
        out[i * stride] = window.cells[cell - window.first];
        if (++pick == self->picks.count) {
            pick = 0;
            row++;
        }
    }
    return true;
}

static bool fetch_signals(stream *base, void *elements, size_t first, size_t count, size_t *got) {
    const signal_reader *self = base->state;
    const bool is_complex = self->parts[1] != NULL;
    *got = count;
    if (!is_complex && !self->is_reversed && self->first_row == 0 && self->picks.columns == NULL &&
        self->picks.count == self->slots) {
        return spool_read_at(self->parts[0], elements, first * sizeof(double),
                             count * sizeof(double));
    }
    return gather(self, self->parts[0], elements, is_complex ? 2 : 1, first, count) &&
           (!is_complex || gather(self, self->parts[1], (double *)elements + 1, 2, first, count));
}

/* Only now, so that a command that needs the unit, or even steps, refuses in one line. */
static bool tell_of_time(stream *base) {
    const signal_reader *self = base->state;
    if (self->warning != NULL) {
        report_warn(base->limits->report, "%s: %s", base->name, self->warning);
    }
    if (self->bare_time.text[0] != '\0') {
        report_warn(base->limits->report,
                    "%s: %s states no unit, so frequencies are in cycles per unit of it; for "
                    "hertz, give --time-unit",
                    base->name, self->bare_time.text);
    }
    return true;
}

static void release_signals(void *state) {
    signal_reader *self = state;
    spool_close(self->parts[0]);
    spool_close(self->parts[1]);
    free(self->picks.columns);
}

static column_role role_of(const table *in, size_t index) {
    return index < in->typed ? in->columns[index].role : ROLE_SIGNAL;
}

static bool pick_every_signal(const table *in, column_picks *picks) {
    picks->count = in->width;
    for (size_t i = 0; i < in->typed; i++) {
        picks->count -= in->columns[i].role != ROLE_SIGNAL;
    }
    if (picks->count == in->width && in->header.names == NULL) {
        return true;
    }
    picks->columns = calloc(size_max(picks->count, 1), sizeof *picks->columns);
    if (picks->columns == NULL) {
        return report_no_memory(in->from->limits->report);
    }
    for (size_t i = 0, count = 0; i < in->width; i++) {
        if (role_of(in, i) == ROLE_SIGNAL) {
            picks->columns[count++] = i;
        }
    }
    return true;
}

/* A counter, a frequency, or a time that only a rule found, is a signal to one who asks for it. */
static bool check_pick(const table *in, size_t index) {
    static const char *const contents[] = {[ROLE_SETTINGS] = "holds settings",
                                           [ROLE_WORDS] = "holds words",
                                           [ROLE_EMPTY] = "is empty"};
    const column_role role = role_of(in, index);
    if (role == ROLE_SIGNAL || role == ROLE_COUNTER || role == ROLE_AXIS) {
        return true;
    }
    const column_title title = table_title(in, index);
    if (role == ROLE_WORDS && in->columns[index].words > 0) {
        return table_fail(in,
                          "--column: %s holds words, such as '%s' in line %zu, and is no signal",
                          title.text, in->columns[index].word, in->columns[index].word_line);
    }
    if (role != ROLE_TIME) {
        return table_fail(in, "--column: %s %s, and is no signal", title.text, contents[role]);
    }
    if (in->columns[index].kind == HOLDS_STAMPS) {
        return table_fail(in, "--column: %s is a time column of stamps, and no signal", title.text);
    }
    return !table_forces_time(in, index) ||
           table_fail(
               in,
               "--column: %s is the time column; to read it as a signal, add --time-column none",
               title.text);
}

static bool pick_columns(table *in, column_picks *picks) {
    const read_request *request = in->from->request;
    if (request->select.channels == NULL || in->asked.rows) {
        return pick_every_signal(in, picks);
    }
    const column_list all = {(const char *const *)in->header.names,
                             (const char *const *)in->header.units, in->width};
    bool picked = columns_pick(&all, request->select.channels, in->from->tensor, &picks->columns,
                               &picks->count);
    for (size_t i = 0; picked && i < picks->count; i++) {
        picked = check_pick(in, picks->columns[i]);
    }
    in->from->form.has_picked = true;
    return picked;
}

static const column *picked_column(const table *in, const column_picks *picks, size_t pick) {
    const size_t index = picks->columns != NULL ? picks->columns[pick] : pick;
    return index < in->typed ? &in->columns[index] : NULL;
}

static const column *first_with_gap(const table *in, const column_picks *picks) {
    const column *first = NULL;
    for (size_t i = 0; i < picks->count; i++) {
        const column *own = picked_column(in, picks, i);
        if (own != NULL && own->gap_line != 0 &&
            (first == NULL || own->gap_line < first->gap_line)) {
            first = own;
        }
    }
    return first;
}

static bool refuse_gaps(const table *in, const column_picks *picks) {
    const column *first = first_with_gap(in, picks);
    if (first == NULL || in->from->request->takes_empty_cells) {
        return true;
    }
    const size_t number = (size_t)(first - in->columns) + 1;
    return first->gap[0] == '\0'
               ? table_fail(in,
                            "line %zu: column %zu is empty; --gaps fill interpolates such cells",
                            first->gap_line, number)
               : table_fail(in,
                            "line %zu: '%s' in column %zu is not a number; --gaps fill "
                            "interpolates such cells",
                            first->gap_line, first->gap, number);
}

/* Of pairs along a line, both have the coordinate of the value that they make. */
static bool label_by_first_row(table *in, const column_picks *picks, axis_label *axis) {
    const resources *limits = in->from->limits;
    const bool has_pairs = in->asked.rows && in->from->request->select.pairs;
    double *row = calloc(in->slots, sizeof *row);
    cell_store line = {0};
    bool well = (row != NULL || report_no_memory(limits->report)) &&
                cells_read(&in->cells, row, 0, 1) && cells_open(&line, 1, 0, limits);
    for (size_t i = 0; well && i < picks->count; i += has_pairs ? 2 : 1) {
        *cells_next_row(&line) = row[picks->columns[i]];
        well = cells_keep_row(&line);
    }
    const coordinate_list list = {&line, 0, WALK_DOWN, in->line_per_unit, 0};
    *axis = in->line_axis;
    well = well && cells_flush(&line) && axis_fit(&list, axis) &&
           (axis->per != 0 || has_pairs || axis_list_values(&list, limits, axis));
    in->from->form.labels_pairs = has_pairs;
    cells_close(&line);
    free(row);
    return well;
}

static bool label_axes(table *in, const column_picks *picks) {
    axis_label *axes = in->from->tensor->labels.axes;
    axis_label *columns = &axes[in->asked.rows ? 1 : 0];
    /* A stated rate is that of the signals, whichever way they run. */
    axes[in->asked.rows && in->has_axis ? 0 : 1] = in->axis;
    if (in->line_axis.name != NULL) {
        return label_by_first_row(in, picks, columns);
    }
    return in->asked.rows || in->header.names == NULL ||
           table_label_columns(in, picks->columns, picks->count, columns);
}

static bool is_identity(const column_picks *picks) {
    for (size_t i = 0; picks->columns != NULL && i < picks->count; i++) {
        if (picks->columns[i] != i) {
            return false;
        }
    }
    return true;
}

bool table_give_signals(table *in, bool *may_have_nans) {
    opened_file *from = in->from;
    static const stream_methods methods = {
        .fetch = fetch_signals, .finish = tell_of_time, .release = release_signals};
    signal_reader *self = file_wrap(from, &methods, sizeof *self);
    if (self == NULL) {
        return false;
    }
    if (!pick_columns(in, &self->picks) ||
        (in->asked.gaps == GAPS_KEEP && !refuse_gaps(in, &self->picks)) ||
        !label_axes(in, &self->picks) ||
        !table_take_out_codes(in, self->picks.columns, self->picks.count)) {
        return false;
    }
    if (axis_is_time(&in->axis) && in->axis.unit == NULL && from->request->select.rate == 0) {
        self->bare_time = table_title(in, (size_t)in->time);
    }
    self->warning = in->late_warning;
    *may_have_nans = in->has_nans || first_with_gap(in, &self->picks) != NULL;
    if (is_identity(&self->picks)) {
        free(self->picks.columns);
        self->picks.columns = NULL;
    }
    self->parts[0] = cells_take(&in->cells);
    self->parts[1] = cells_take(&in->imaginary);
    self->slots = in->slots;
    self->rows = in->cells.rows;
    self->is_reversed = in->is_falling;
    self->first_row = in->line_axis.name != NULL;
    const dtype type = {SCALAR_FLOAT64, self->parts[1] != NULL};
    const size_t rows = self->rows - self->first_row;
    const size_t count = self->picks.count;
    from->tensor->layout = in->asked.rows ? (layout){type, ORDER_C, 2, {rows, count}}
                                          : (layout){type, ORDER_F, 2, {count, rows}};
    from->tensor->access = ACCESS_ANYWHERE;
    return true;
}
