#include "ops/every.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/team.h"
#include "base/turns.h"
#include "data/signals.h"
#include "data/store.h"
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

enum { MOST_WARNINGS = 32, MOST_AT_ONCE = 256, LEAST_WORKER_BYTES = 64 << 20 };

typedef struct series series;

/* The measurement of one stretch. */
typedef struct {
    series *all;
    stretch places[MOST_OPERANDS];
    char *warnings; /* lines, each ended by a 0, that wait for its turn */
    size_t warning_bytes;
} trial;

struct series {
    invocation *call;
    stretches *inputs[MOST_OPERANDS];
    table_join *rows;
    size_t given;      /* of the cells in `rows` */
    report unanswered; /* why the first stretch with no answer had none */
    uint64_t warnings[MOST_WARNINGS];
    trial trials[MOST_AT_ONCE];
    unsigned workers;
    turns order;
};

static double every_seconds(const invocation *call) {
    return ((const every_option *)options_of(call->values, &every_option_set))->seconds;
}

bool every_is_asked(const invocation *call) {
    return every_seconds(call) != 0;
}

static void keep_warning(void *context, const char *line) {
    trial *own = context;
    const size_t bytes = strlen(line) + 1;
    turns_lock(&own->all->order);
    char *grown = realloc(own->warnings, own->warning_bytes + bytes);
    if (grown != NULL) {
        memcpy(grown + own->warning_bytes, line, bytes);
        own->warnings = grown;
        own->warning_bytes += bytes;
    } else {
        (void)report_no_memory(own->all->call->limits.report);
    }
    turns_unlock(&own->all->order);
}

/* Warnings that differ only in their numbers are the same one. */
static void warn_once(series *all, const char *line, double time) {
    uint64_t hash = 1;
    for (const char *at = line; *at != '\0'; at++) {
        hash = isalpha((unsigned char)*at) && *at != 'e' ? hash * 131 + (unsigned char)*at : hash;
    }
    for (size_t i = 0; i < MOST_WARNINGS && all->warnings[i] != hash; i++) {
        if (all->warnings[i] == 0) {
            all->warnings[i] = hash;
            report_warn(all->call->limits.report, "%s (first in the stretch at %.10g s)", line,
                        time);
            return;
        }
    }
}

/* The whole input is opened as the op asks for it the first time. */
static stream *supply_stretch(invocation *part, const char *path, const read_request *request) {
    trial *own = part->supplier;
    series *all = own->all;
    const size_t which = request->role != ROLE_FIRST;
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
        own->places[which] = (*input)->now;
    }
    if (own->places[which].length == 0) {
        report_mark_unanswered(part->limits.report);
        return call_failure(part, "%s: a stretch has no samples", (*input)->input->name);
    }
    return stretches_show(*input, own->places[which], &part->limits);
}

static void measure_stretch(void *context, size_t index, unsigned worker) {
    (void)worker;
    series *all = context;
    trial *own = &all->trials[index];
    report *outer = all->call->limits.report;
    report problems = {.warn = keep_warning, .context = own, .temporaries = outer->temporaries};
    arena lasting = {NULL};
    invocation part = *all->call;
    part.limits.report = &problems;
    part.limits.arena = &lasting;
    part.limits.threads /= all->workers;
    part.limits.memory /= all->workers;
    part.opened = NULL;
    part.supply = supply_stretch;
    part.supplier = own;
    stream *table = atomic_load(&outer->failed) ? NULL : part.op->open(&part);
    const bool is_answered = table != NULL && stream_settle(table) && call_finish_inputs(&part);

    turns_wait(&all->order, index);
    if (!atomic_load(&outer->failed)) {
        const double time = own->places[0].time;
        for (size_t at = 0; at < own->warning_bytes; at += strlen(own->warnings + at) + 1) {
            warn_once(all, own->warnings + at, time);
        }
        const bool well = (is_answered || problems.is_unanswered) &&
                          table_join_add(all->rows, time, is_answered ? table : NULL);
        if (!well || !is_answered) {
            report_record(well ? &all->unanswered : outer, "%s", problems.cause);
        }
    }
    turns_pass(&all->order);
    free(own->warnings);
    arena_release(&lasting);
}

/* Stretches go side by side once an answer has opened all the inputs, if those can seek. */
static unsigned count_workers(const series *all) {
    const resources *limits = &all->call->limits;
    bool can_seek = all->rows->columns > 1;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        can_seek = can_seek && (all->inputs[i] == NULL || all->inputs[i]->held == NULL);
    }
    const size_t most = size_max(limits->memory / LEAST_WORKER_BYTES, 1);
    return can_seek ? (unsigned)size_min(limits->threads, most) : 1;
}

static bool has_ended(const series *all) {
    bool ended = false;
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        ended = ended || (all->inputs[i] != NULL && all->inputs[i]->is_last);
    }
    return ended;
}

static bool measure_next(series *all) {
    enum { EACH_WORKER = 32 };
    const unsigned workers = count_workers(all);
    const size_t most = workers > 1 ? size_min((size_t)workers * EACH_WORKER, MOST_AT_ONCE) : 1;
    size_t count = 0;
    for (; count < most && !has_ended(all); count++) {
        trial *next = &all->trials[count];
        *next = (trial){.all = all};
        for (size_t i = 0; i < MOST_OPERANDS; i++) {
            if (all->inputs[i] != NULL && !stretches_advance(all->inputs[i])) {
                return false;
            }
            next->places[i] = all->inputs[i] != NULL ? all->inputs[i]->now : (stretch){0};
        }
    }
    all->workers = (unsigned)size_min(workers, count);
    all->order = TURNS_AT_START;
    team_run(all->workers, count, measure_stretch, all);
    turns_destroy(&all->order);
    return !atomic_load(&all->call->limits.report->failed);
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
