#include "ops/every.h"

#include <ctype.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/signals.h"
#include "ops/inputs.h"
#include "ops/stretches.h"
#include "ops/table.h"
#include "ops/table_join.h"
#include "ops/trials.h"

typedef struct {
    double seconds;
} every_option;

static const option_row every_rows[] = {
    {POSITIVE("every", "TIME", VALUE_TIME, every_option, seconds,
              "answer for each stretch of this length, such as 1s")},
};
const option_set every_option_set = OPTION_SET(every_rows, every_option, 0);

enum { MOST_WARNINGS = 32, MOST_AT_ONCE = 256 };

typedef struct {
    invocation *call;
    stretches *inputs[MOST_OPERANDS];
    stretch places[MOST_AT_ONCE][MOST_OPERANDS]; /* of the trials in hand */
    table_join *rows;
    size_t given;      /* of the cells in `rows` */
    report unanswered; /* why the first stretch with no answer had none */
    uint64_t warnings[MOST_WARNINGS];
} series;

static double every_seconds(const invocation *call) {
    return ((const every_option *)options_of(call->values, &every_option_set))->seconds;
}

bool every_is_asked(const invocation *call) {
    return every_seconds(call) != 0;
}

/* Warnings that differ only in their numbers are the same one. */
static void warn_once(const trial *own, const char *line) {
    series *all = own->context;
    uint64_t hash = 1;
    for (const char *at = line; *at != '\0'; at++) {
        hash = isalpha((unsigned char)*at) && *at != 'e' ? hash * 131 + (unsigned char)*at : hash;
    }
    for (size_t i = 0; i < MOST_WARNINGS && all->warnings[i] != hash; i++) {
        if (all->warnings[i] == 0) {
            all->warnings[i] = hash;
            report_warn(all->call->limits.report, "%s (first in the stretch at %.10g s)", line,
                        all->places[own->index]->time);
            return;
        }
    }
}

/* The whole input is opened as the op asks for it the first time. */
static stream *supply_stretch(invocation *part, const char *path, const read_request *request) {
    const trial *own = part->supplier;
    series *all = own->context;
    const size_t which = request->role != ROLE_FIRST;
    stretch *place = &all->places[own->index][which];
    stretches **input = &all->inputs[which];
    if (*input == NULL) {
        stream *whole = call_open(all->call, path, request);
        *input = whole == NULL
                     ? NULL
                     : stretches_create(whole, every_seconds(part), call_stated_rate(part));
        if (*input == NULL || !stretches_advance(*input) ||
            !table_join_reserve_words(all->rows, signals_count(&whole->layout))) {
            return NULL;
        }
        *place = (*input)->now;
    }
    if (place->length == 0) {
        report_mark_unanswered(part->limits.report);
        return call_failure(part, "%s: a stretch has no samples", (*input)->input->name);
    }
    return stretches_show(*input, *place, &part->limits);
}

static stream *open_stretch(trial *own) {
    own->call.supply = supply_stretch;
    own->call.supplier = own;
    return own->call.op->open(&own->call);
}

static void add_stretch(const trial *own, stream *table) {
    series *all = own->context;
    const report *problems = own->call.limits.report;
    const bool well = (table != NULL || problems->is_unanswered) &&
                      table_join_add(all->rows, all->places[own->index]->time, table);
    if (!well || table == NULL) {
        report_record(well ? &all->unanswered : all->call->limits.report, "%s", problems->cause);
    }
}

/* Stretches go side by side once an answer has opened all the inputs, if those can seek. */
static size_t count_at_once(const series *all) {
    bool can_seek = all->rows->columns > 1;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        can_seek = can_seek && (all->inputs[i] == NULL || all->inputs[i]->held == NULL);
    }
    return can_seek ? MOST_AT_ONCE : 1;
}

static bool has_ended(const series *all) {
    bool ended = false;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        ended = ended || (all->inputs[i] != NULL && all->inputs[i]->is_last);
    }
    return ended;
}

static bool measure_next(series *all) {
    trials_job job = {0, open_stretch, warn_once, add_stretch, all};
    for (; job.count < count_at_once(all) && !has_ended(all); job.count++) {
        for (size_t i = 0; i < MOST_OPERANDS; i++) {
            if (all->inputs[i] != NULL && !stretches_advance(all->inputs[i])) {
                return false;
            }
            all->places[job.count][i] = all->inputs[i] != NULL ? all->inputs[i]->now : (stretch){0};
        }
    }
    return trials_run(all->call, &job);
}

static size_t cells_waiting(const series *all) {
    return all->rows->rows * all->rows->columns - all->given;
}

static bool fetch_rows(stream *self, void *elements, size_t first, size_t count, size_t *got) {
    series *all = *(series **)self->state;
    (void)first; /* only the writer reads it, which skips nothing */
    for (*got = 0; *got < count && (cells_waiting(all) > 0 || !has_ended(all));) {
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
    while (well && !has_ended(all) &&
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
