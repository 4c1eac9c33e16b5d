#include "ops/every.h"

#include <ctype.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/inputs.h"
#include "ops/stretches.h"
#include "ops/table.h"
#include "ops/table_join.h"

typedef struct {
    double seconds;
} every_option;

static const option_row every_rows[] = {
    {POSITIVE("every", "TIME", VALUE_TIME, every_option, seconds,
              "answer for each stretch of this length, such as 1s")},
};
const option_set every_option_set = OPTION_SET(every_rows, every_option, 0);

enum { MOST_WARNINGS = 32 };

typedef struct {
    invocation *call;
    stretches *inputs[MOST_OPERANDS];
    table_join *rows;
    size_t given; /* of the cells in `rows` */
    bool has_ended;
    report unanswered; /* why the first stretch with no answer had none */
    _Atomic uint64_t warnings[MOST_WARNINGS];
} series;

static double every_seconds(const invocation *call) {
    return ((const every_option *)options_of(call->values, &every_option_set))->seconds;
}

bool every_is_asked(const invocation *call) {
    return every_seconds(call) != 0;
}

/* Warnings that differ only in their numbers are the same one. */
static void warn_once(void *context, const char *line) {
    series *all = context;
    uint64_t hash = 1;
    for (const char *at = line; *at != '\0'; at++) {
        hash = isalpha((unsigned char)*at) && *at != 'e' ? hash * 131 + (unsigned char)*at : hash;
    }
    for (size_t i = 0; i < MOST_WARNINGS; i++) {
        uint64_t known = 0;
        if (atomic_compare_exchange_strong(&all->warnings[i], &known, hash)) {
            report_warn(all->call->limits.report, "%s (first in the stretch at %.10g s)", line,
                        all->inputs[0] != NULL ? all->inputs[0]->time : 0);
        }
        if (known == 0 || known == hash) {
            return;
        }
    }
}

/* The whole input is opened as the op asks for it the first time. */
static stream *supply_stretch(invocation *part, const char *path, const read_request *request) {
    series *all = part->supplier;
    stretches **input = &all->inputs[request->role != ROLE_FIRST];
    if (*input == NULL) {
        stream *whole = call_open(all->call, path, request);
        *input = whole == NULL
                     ? NULL
                     : stretches_create(whole, every_seconds(part), call_stated_rate(part));
        if (*input == NULL || !stretches_advance(*input) ||
            !table_join_reserve_words(all->rows, signals_count(&whole->layout))) {
            return NULL;
        }
    }
    if ((*input)->length == 0) {
        report_mark_unanswered(part->limits.report);
        return call_failure(part, "%s: a stretch has no samples", (*input)->input->name);
    }
    return stretches_show(*input, &part->limits);
}

static bool measure_next(series *all) {
    const invocation *call = all->call;
    report *outer = call->limits.report;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        if (all->inputs[i] != NULL && !stretches_advance(all->inputs[i])) {
            return false;
        }
    }
    report problems = {.warn = warn_once, .context = all, .temporaries = outer->temporaries};
    arena lasting = {NULL};
    invocation part = *call;
    part.limits.report = &problems;
    part.limits.arena = &lasting;
    part.opened = NULL;
    part.supply = supply_stretch;
    part.supplier = all;
    stream *table = call->op->open(&part);
    const bool is_answered = table != NULL && call_finish_inputs(&part);
    const bool well = (is_answered || problems.is_unanswered) && !atomic_load(&outer->failed) &&
                      table_join_add(all->rows, all->inputs[0]->time, is_answered ? table : NULL);
    arena_release(&lasting);
    if (!well || !is_answered) {
        report_record(well ? &all->unanswered : outer, "%s", problems.cause);
    }
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        all->has_ended = all->has_ended || (all->inputs[i] != NULL && all->inputs[i]->is_last);
    }
    return well;
}

static size_t cells_waiting(const series *all) {
    return all->rows->rows * all->rows->columns - all->given;
}

static bool fetch_rows(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    series *all = *(series **)self->state;
    (void)first; /* only the writer reads it, which skips nothing */
    for (*got = 0; *got < count && (cells_waiting(all) > 0 || !all->has_ended);) {
        if (cells_waiting(all) == 0) {
            all->given = all->rows->rows = 0;
            if (!measure_next(all)) {
                return false;
            }
            if (all->rows->columns != self->layout.shape[0]) {
                return stream_fail(self, "--every: the stretches differ in their columns");
            }
        }
        const size_t run = size_min(count - *got, cells_waiting(all));
        memcpy((double *)elements + *got, all->rows->cells + all->given, run * sizeof(double));
        all->given += run;
        *got += run;
    }
    return true;
}

static size_t rows_ready(const stream *self) {
    return cells_waiting(*(series **)self->state);
}

static stream *let_flow(series *all, const char *name) {
    static const stream_methods methods = {.fetch = fetch_rows, .ready = rows_ready};
    stream *table = stream_create(name, &all->call->limits);
    series **state =
        table == NULL ? NULL : (series **)stream_wrap(table, &methods, sizeof(series *));
    if (state == NULL) {
        return NULL;
    }
    *state = all;
    table->layout =
        (layout){{SCALAR_FLOAT64, false}, ORDER_F, 2, {all->rows->columns, LENGTH_UNKNOWN}};
    table->labels.axes[0] = table_join_columns(all->rows, 0);
    table->access = ACCESS_IN_ORDER;
    return table;
}

static bool is_live(const series *all) {
    return all->inputs[0]->held != NULL;
}

stream *every_open(invocation *call, bool flows) {
    if (!every_is_asked(call)) {
        return call->op->open(call);
    }
    series *all = arena_allocate(&call->limits, 1, sizeof *all);
    if (all == NULL || !call_refuse(call, "axes", "and --every cannot both be given")) {
        return NULL;
    }
    all->call = call;
    all->rows = table_join_create(&call->limits, "time", "s");
    bool well = all->rows != NULL;
    /* The first answer tells the columns. A file's first rows also tell their widths on a screen.
     */
    enum { FIRST_ROWS = 1000 };
    while (well && !all->has_ended &&
           (!flows || all->rows->columns == 1 || all->rows->rows == 0 ||
            (!is_live(all) && all->rows->rows < FIRST_ROWS))) {
        well = measure_next(all);
    }
    if (!well) {
        return NULL;
    }
    if (all->rows->columns == 1) {
        report_mark_unanswered(call->limits.report);
        return call_failure(call, "%s", all->unanswered.cause);
    }
    const char *name = all->inputs[0]->input->name;
    return flows ? let_flow(all, name) : table_join_finish(all->rows, name, NULL);
}
