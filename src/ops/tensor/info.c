#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "data/signals.h"
#include "formats/labels_json.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/tensor/findings.h"
#include "tensor/convert.h"
#include "tensor/copy.h"
#include "tensor/part.h"
#include "tensor/summary.h"

enum {
    BLOCK_ELEMENTS = BLOCK_BYTES / (2 * sizeof(double)),
    MOST_SIGNALS = 1024,
    MOST_NAMELESS_LINES = 16
};

/* The least and the greatest long integer are kept apart, since a double might round them. */
typedef struct {
    summary values;
    exact_integer least, greatest;
} statistics;

typedef struct {
    statistics all;
    size_t first_signal, end_signal; /* that have values in the block */
    statistics signals[MOST_SIGNALS];
    double values[BLOCK_ELEMENTS];
    uint64_t picked[BLOCK_ELEMENTS];
} block_statistics;

typedef struct {
    dtype type;     /* as read */
    size_t signals; /* that are measured apart */
    size_t length;  /* of each, if they come one after another; 0 if they are interleaved */
    statistics all;
    statistics apart[MOST_SIGNALS];
} info_work;

static const statistics no_statistics = {.least = {false, UINT64_MAX},
                                         .greatest = {true, UINT64_MAX}};

static void widen_range(statistics *range, exact_integer least, exact_integer greatest) {
    range->least = integer_less(least, range->least) ? least : range->least;
    range->greatest = integer_less(range->greatest, greatest) ? greatest : range->greatest;
}

static statistics measure(dtype type, const void *values, size_t count, double *room) {
    statistics found = no_statistics;
    if (is_whole_number(type)) {
        for (size_t i = 0; i < count; i++) {
            const exact_integer value = integer_from_bits(type.part, ((const uint64_t *)values)[i]);
            widen_range(&found, value, value);
        }
        convert(dtype_working(FFTK_DOUBLE, false), room, type, values, count, NULL);
        values = room;
    }
    found.values = summarise(values, count);
    return found;
}

enum { MEASURED_BYTES = sizeof(double) }; /* of either type that is measured */

/* A block holds whole steps of all the signals. */
static void measure_interleaved(const info_work *work, const row_block *part, const char *values,
                                block_statistics *own) {
    const size_t each = part->count / work->signals;
    copy_transposed(own->picked, each, values, work->signals, each, work->signals, MEASURED_BYTES);
    own->end_signal = work->signals;
    for (size_t i = 0; i < work->signals; i++) {
        own->signals[i] = measure(work->type, own->picked + i * each, each, own->values);
    }
}

static void measure_consecutive(const info_work *work, const row_block *part, const char *values,
                                block_statistics *own) {
    const size_t end = part->first + part->count;
    own->first_signal = part->first / work->length;
    own->end_signal = size_min(size_ceil_div(end, work->length), work->signals);
    for (size_t i = own->first_signal; i < own->end_signal; i++) {
        const size_t first = size_max(i * work->length, part->first);
        const size_t count = size_min((i + 1) * work->length, end) - first;
        own->signals[i] = count == part->count
                              ? own->all
                              : measure(work->type, values + (first - part->first) * MEASURED_BYTES,
                                        count, own->values);
    }
}

static bool measure_block(void *context, const row_block *part) {
    const info_work *work = context;
    block_statistics *own = part->scratch;
    const void *values = part->inputs[0];
    if (work->type.is_complex) {
        part_take(PART_ABS, work->type, own->values, values, part->count);
        values = own->values;
    }
    own->all = measure(work->type, values, part->count, own->values);
    own->first_signal = own->end_signal = 0;
    if (work->signals > 0) {
        (work->length > 0 ? measure_consecutive : measure_interleaved)(work, part, values, own);
    }
    return true;
}

static void merge(statistics *into, const statistics *more) {
    summary_merge(&into->values, &more->values);
    widen_range(into, more->least, more->greatest);
}

static bool gather_block(void *context, const row_block *part) {
    info_work *work = context;
    const block_statistics *own = part->scratch;
    merge(&work->all, &own->all);
    for (size_t i = own->first_signal; i < own->end_signal; i++) {
        merge(&work->apart[i], &own->signals[i]);
    }
    return true;
}

static void describe_file(findings *list, const stream *file) {
    const layout *tensor = &file->layout;
    findings_add_text(list, "format", file->origin.format_name);
    findings_add_text(list, "dtype", dtype_name(tensor->type));
    findings_add_tuple(list, "shape", tensor->shape, tensor->rank);
    if (layout_order_matters(tensor) && file->origin.format->has_either_order) {
        findings_add_text(list, "order", tensor->order == ORDER_C ? "C" : "F");
    }
    if (signals_names(file) != NULL) {
        findings_add_texts(list, "columns", signals_names(file),
                           tensor->rank == 2 ? tensor->shape[0] : 1);
    }
    const size_t time = labels_time_axis(&file->labels, tensor->rank);
    const double rate = time == NO_AXIS ? signals_rate(file) : axis_rate(&file->labels.axes[time]);
    if (rate != 0) {
        findings_add_number(list, "rate", rate);
    }
    if (rate != 0 && tensor->rank > 0) {
        findings_add_number(list, "duration",
                            (double)tensor->shape[size_min(time, tensor->rank - 1)] / rate);
    }
    if (signals_center(file) != 0) {
        findings_add_number(list, "center_frequency", signals_center(file));
    }
}

/* A line for each axis, if one has more of a label than the rate and the signals' names tell. */
static void show_axes(findings *list, const stream *file) {
    const layout *tensor = &file->layout;
    bool tells_more = false;
    for (size_t i = 0; i < tensor->rank; i++) {
        const axis_label *axis = &file->labels.axes[i];
        const bool is_plain_time = axis_is_time(axis) && axis->start == 0 && i + 1 == tensor->rank;
        tells_more = tells_more || (axis_has_coordinates(axis) && !is_plain_time);
    }
    for (size_t i = 0; tells_more && i < tensor->rank; i++) {
        const axis_label *axis = &file->labels.axes[i];
        const size_t length = tensor->shape[i];
        const char *unit = axis->unit != NULL ? axis->unit : "";
        char range[160] = "";
        if (axis_has_coordinates(axis) && length > 0) {
            const size_t lowest = axis->is_wrapped ? (length + 1) / 2 % length : 0;
            (void)snprintf(range, sizeof range, ", from %.10g to %.10g%s%.40s%s",
                           axis_coordinate(axis, length, lowest),
                           axis_coordinate(axis, length, (lowest + length - 1) % length),
                           *unit != '\0' ? " " : "", unit, axis->is_wrapped ? " in FFT order" : "");
        }
        char line[300];
        (void)snprintf(line, sizeof line, "%.80s: %zu long%s",
                       axis->name != NULL ? axis->name : "no name", length, range);
        findings_add_text(list, "axis", line);
    }
}

static exact_integer integer_of(double whole) {
    return (exact_integer){whole < 0, (uint64_t)fabs(whole)};
}

/* `type` is the one that is stored. */
static void describe_values(findings *list, dtype type, const statistics *found) {
    const summary *values = &found->values;
    if (values->finite > 0) {
        if (is_whole_number(type) && !type.is_complex) {
            const bool is_long = is_long_integer(type);
            findings_add_integer(list, "min", is_long ? found->least : integer_of(values->least));
            findings_add_integer(list, "max",
                                 is_long ? found->greatest : integer_of(values->greatest));
        } else {
            findings_add_number(list, type.is_complex ? "min_abs" : "min", values->least);
            findings_add_number(list, type.is_complex ? "max_abs" : "max", values->greatest);
        }
        findings_add_number(list, "rms", values->rms);
    }
    findings_add_count(list, "non_finite", values->non_finite);
}

/* Those that are described: none of a tensor with more axes, of a great batch, or of frames. */
static size_t count_signals(const stream *file) {
    const layout *tensor = &file->layout;
    if (tensor->rank != 2) {
        return tensor->rank == 1;
    }
    return tensor->shape[0] <= MOST_SIGNALS && !axis_has_coordinates(&file->labels.axes[0])
               ? tensor->shape[0]
               : 0;
}

static const char *label(const char *const *labels, size_t signal) {
    return labels != NULL ? labels[signal] : "";
}

static void list_signals(findings *list, const stream *file, const info_work *work) {
    const size_t count = count_signals(file);
    findings *signals = calloc(count + 1, sizeof *signals);
    list->failed |= signals == NULL;
    for (size_t i = 0; signals != NULL && i < count; i++) {
        findings_add_text(&signals[i], "name", label(signals_names(file), i));
        findings_add_text(&signals[i], "unit", signals_unit(file, i));
        describe_values(&signals[i], file->layout.type, count > 1 ? &work->apart[i] : &work->all);
    }
    if (signals != NULL && count > 0) {
        findings_add_lists(list, "signals", signals, count);
    }
    free(signals);
}

/* A person is spared the lines that tell nothing new, and long lists without names. */
static void show_signals(findings *list, const stream *file, const info_work *work) {
    const size_t count = count_signals(file);
    if (count == 1 ? *signals_unit(file, 0) == '\0'
                   : signals_names(file) == NULL && count > MOST_NAMELESS_LINES) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const summary *values = count > 1 ? &work->apart[i].values : &work->all.values;
        const char *name = label(signals_names(file), i);
        const char *unit = signals_unit(file, i);
        char number[24];
        char line[256];
        (void)snprintf(number, sizeof number, "%zu", i + 1);
        (void)snprintf(line, sizeof line,
                       values->finite > 0 ? "%.80s: %.6g to %.6g, RMS %.6g%s%.40s"
                                          : "%.80s: no finite value",
                       *name != '\0' ? name : number, values->least, values->greatest, values->rms,
                       *unit != '\0' ? " " : "", unit);
        findings_add_text(list, "signal", line);
    }
}

static void plan_work(const stream *file, info_work *work) {
    const layout *tensor = &file->layout;
    const dtype stored = tensor->type;
    work->type = is_long_integer(stored) && !stored.is_complex
                     ? stored
                     : dtype_working(FFTK_DOUBLE, stored.is_complex);
    if (tensor->rank == 2 && tensor->shape[0] != 1) {
        work->signals = tensor->shape[0] == LENGTH_UNKNOWN ? MOST_SIGNALS : count_signals(file);
        work->length = tensor->order == ORDER_C ? tensor->shape[1] : 0;
    }
    work->all = no_statistics;
    for (size_t i = 0; i < MOST_SIGNALS; i++) {
        work->apart[i] = no_statistics;
    }
}

typedef struct {
    const invocation *call;
    findings *list;
    findings *members; /* for JSON */
    size_t count;
} member_listing;

static void list_member(void *context, const stream *file, const char *name, const char *type,
                        const layout *shape) {
    member_listing *self = context;
    if (self->count == 0 && self->call->input_count > 1) {
        findings_add_text(self->list, "file", file->name);
    }
    if (self->count == 0) {
        findings_add_text(self->list, "format", file->origin.format_name);
    }
    findings *grown = realloc(self->members, (self->count + 1) * sizeof *grown);
    if (grown == NULL) {
        self->list->failed = true;
        return;
    }
    self->members = grown;
    findings *own = &grown[self->count++];
    *own = (findings){0};
    if (!call_output_options(self->call)->json) {
        char line[REPORT_LINE_BYTES + sizeof(shape_text)];
        (void)snprintf(line, sizeof line, "%.900s%s%s%s%s", name, shape != NULL ? " " : "",
                       shape != NULL ? layout_shape_text(shape).text : "", type != NULL ? " " : "",
                       type != NULL ? type : "");
        findings_add_text(self->list, "member", line);
        return;
    }
    findings_add_text(own, "name", name);
    if (type != NULL) {
        findings_add_text(own, "dtype", type);
    }
    if (shape != NULL) {
        findings_add_tuple(own, "shape", shape->shape, shape->rank);
    }
}

/* Fills an empty list, unless it fails. Of a file of several arrays, it lists those. */
static bool describe(invocation *call, const char *path, findings *list) {
    member_listing listing = {call, list, NULL, 0};
    read_request request = call_request(call, 0);
    request.takes_empty_cells = true;
    request.list_member = list_member;
    request.list_context = &listing;
    stream *input = call_open(call, path, &request);
    if (listing.count > 0 && call_output_options(call)->json) {
        findings_add_lists(list, "members", listing.members, listing.count);
    }
    free(listing.members);
    if (listing.count > 0) {
        return true;
    }
    info_work *work = input == NULL ? NULL : arena_allocate(&call->limits, 1, sizeof *work);
    if (work == NULL) {
        return false;
    }
    plan_work(input, work);
    const row_job job = {
        .inputs = {{input, work->type, 1}},
        .rows = layout_elements(&input->layout),
        .block_rows =
            BLOCK_ELEMENTS - BLOCK_ELEMENTS % (work->length == 0 ? size_max(work->signals, 1) : 1),
        .scratch.fixed = sizeof(block_statistics),
        .compute = measure_block,
        .gather = gather_block,
        .context = work,
    };
    if (!rows_run(&job, &call->limits) || !stream_finish(input)) {
        return false;
    }
    if (call->input_count > 1) {
        findings_add_text(list, "file", input->name);
    }
    describe_file(list, input);
    const bool as_json = call_output_options(call)->json;
    if (as_json) {
        findings_add_json(list, "axes", labels_public_axes(&input->labels, &input->layout));
    } else {
        show_axes(list, input);
    }
    if (input->labels.unit != NULL && *input->labels.unit != '\0') {
        findings_add_text(list, "unit", input->labels.unit);
    }
    describe_values(list, input->layout.type, &work->all);
    (as_json ? list_signals : show_signals)(list, input, work);
    return true;
}

/* It is a job of its own: its failure is told at once, so that the other inputs can go on, and
 * nothing of it stays in memory. */
static bool describe_one_of_many(const invocation *call, const char *path, findings *list) {
    report problems = {.warn = call->limits.report->warn,
                       .temporaries = call->limits.report->temporaries};
    arena lasting = {NULL};
    invocation own = *call;
    own.limits.report = &problems;
    own.limits.arena = &lasting;
    const bool done = describe(&own, path, list);
    arena_release(&lasting);
    if (atomic_load(&problems.failed)) { /* otherwise any failure is the whole command's */
        call->front->complain(NULL, problems.cause);
    }
    return done;
}

/* Each description is written at once. Kept until the end, their small allocations would lie
 * between the aligned buffers of the jobs, whose room malloc could then not use again. */
static bool show_descriptions(invocation *call) {
    const size_t count = call->input_count;
    report *problems = call->limits.report;
    output_file *file = NULL;
    size_t good = 0;
    for (size_t i = 0; i < count; i++) {
        findings list = {0};
        const char *path = call->inputs[i];
        const bool is_chained = call->previous != NULL && path_is_standard(path);
        if (!(count > 1 && !is_chained ? describe_one_of_many(call, path, &list)
                                       : describe(call, path, &list))) {
            continue;
        }
        if ((good++ == 0 && !output_open(call->output, problems, &file)) ||
            !findings_append(&list, call_output_options(call)->json, file, problems)) {
            findings_discard(&list);
            output_abandon(file);
            return false;
        }
    }
    return good > 0 && output_commit(file) && good == count;
}

const op info_op = {
    .name = "info",
    .summary = "the format, type, shape, axes and range of a tensor",
    .description =
        "The least, greatest and RMS value leave out NaN and infinity, which are counted.\n"
        "Of a complex tensor they are those of the magnitudes. The rate is in hertz and\n"
        "the duration in seconds. Each signal is also described apart. Of several inputs,\n"
        "--json writes one object a line. Of a file of several arrays, it lists those.",
    .examples =
        EXAMPLES("fftk info music.wav", "fftk info *.csv", "fftk rfft music.wav : info --json"),
    .operands = {"INPUT"},
    .takes_many = true,
    .writes = WRITES_REPORT,
    .show = show_descriptions,
};
