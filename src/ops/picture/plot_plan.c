#include "ops/picture/plot_plan.h"

#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "data/run/rows.h"
#include "picture/heat_map.h"

/* A tensor with a shorter side than this is taken for a stack of narrow matrices. */
enum { LEAST_IMAGE_SIDE = 8 };

/* Beside an axis with a label, this many places of one without are taken for signals. */
enum { MOST_PLAIN_SIGNALS = 8 };

/* Runs along a shorter side would cost more than their elements. */
enum { SHORTEST_RUN = 16 };

enum { DEPTH_DB = 120 };

size_t plot_length(const plot_plan *plan, size_t which) {
    return which != NO_AXIS ? plan->input->layout.shape[which] : 1;
}

const axis_label *plot_label(const plot_plan *plan, size_t which) {
    static const axis_label none = {0};
    return which != NO_AXIS ? &plan->input->labels.axes[which] : &none;
}

/* The claim of an axis to a side of the picture, from the weakest up. */
typedef enum {
    CLAIM_NONE,
    CLAIM_SIGNALS,
    CLAIM_PLAIN,
    CLAIM_MEASURE,
    CLAIM_FREQUENCY,
    CLAIM_TIME
} claim;

static claim claim_of(const axis_label *label) {
    if (axis_is_time(label) || axis_is_frequency(label)) {
        return axis_is_time(label) ? CLAIM_TIME : CLAIM_FREQUENCY;
    }
    if (caption_lists_signals(label)) {
        return CLAIM_SIGNALS;
    }
    return axis_is_labelled(label) ? CLAIM_MEASURE : CLAIM_PLAIN;
}

/* The last axis with the strongest claim, of those that are still free and long enough. */
static size_t strongest_axis(const plot_plan *plan, size_t least_length, claim *strength) {
    size_t best = NO_AXIS;
    *strength = CLAIM_NONE;
    for (size_t which = 0; which < plan->input->layout.rank; which++) {
        const claim own = claim_of(plot_label(plan, which));
        if (which != plan->across && which != plan->colors && own >= *strength &&
            plot_length(plan, which) >= least_length) {
            best = which;
            *strength = own;
        }
    }
    return best;
}

/* As most programs hold an image: grey, colour, or colour and a fourth plane. */
static bool has_channels_last(const plot_plan *plan) {
    const layout *tensor = &plan->input->layout;
    if (tensor->rank < 3 || plot_is_of_image_file(plan)) {
        return false;
    }
    const size_t *sides = tensor->shape + tensor->rank - 3;
    const axis_label *labels = plot_label(plan, tensor->rank - 3);
    return size_min(sides[0], sides[1]) >= LEAST_IMAGE_SIDE && !axis_is_labelled(&labels[2]) &&
           !axis_is_time(&labels[0]) && !axis_is_time(&labels[1]) &&
           (sides[2] == 1 || sides[2] == COLOR_PLANES || sides[2] == COLOR_PLANES + 1);
}

static size_t count_items(const plot_plan *plan) {
    return layout_elements(&plan->input->layout) / plot_length(plan, plan->across) /
           plot_length(plan, plan->up);
}

/* Time runs across. So does a frequency, unless it can rise beside something else. */
static void choose_by_labels(plot_plan *plan, bool wants_map) {
    claim first = CLAIM_NONE;
    claim second = CLAIM_NONE;
    const size_t least_length = wants_map ? 1 : 2;
    const size_t longer = strongest_axis(plan, least_length, &first);
    plan->across = first > CLAIM_SIGNALS ? longer : strongest_axis(plan, 1, &first);
    const size_t next = strongest_axis(plan, least_length, &second);
    const size_t signals = count_items(plan);
    const bool has_signals = second == CLAIM_PLAIN ? signals <= MOST_PLAIN_SIGNALS
                                                   : second < CLAIM_PLAIN && signals <= MOST_LANES;
    if (plan->options->lines || next == NO_AXIS || (has_signals && !wants_map)) {
        return;
    }
    const bool turns = first == CLAIM_FREQUENCY && second < first && second > CLAIM_SIGNALS;
    plan->up = turns ? plan->across : next;
    plan->across = turns ? next : plan->across;
}

void plot_choose_axes(plot_plan *plan) {
    const size_t rank = plan->input->layout.rank;
    const bool lines = plan->options->lines;
    plan->across = plan->up = NO_AXIS;
    plan->colors = !lines && has_channels_last(plan) ? rank - 1 : NO_AXIS;
    const size_t sides = size_min(rank, plan->colors);
    bool has_labels = false;
    for (size_t which = 0; which < sides; which++) {
        has_labels = has_labels || axis_is_labelled(plot_label(plan, which));
    }
    if (has_labels && plan->colors == NO_AXIS && !plot_is_of_image_file(plan)) {
        choose_by_labels(plan,
                         option_given_among(plan->call->values, "colormap origin square") != NULL);
    } else {
        plan->across = sides > 0 ? sides - 1 : NO_AXIS;
        plan->up = sides > 1 && !lines ? sides - 2 : NO_AXIS;
    }
    plan->items = count_items(plan);
}

/* Counts through a tensor in stored order. The last index is that of NO_AXIS. */
typedef struct {
    const layout *tensor;
    size_t index[MAX_RANK + 1], item_step[MAX_RANK + 1];
    size_t item;
} odometer;

static odometer odometer_for(const plot_plan *plan, size_t without) {
    odometer at = {.tensor = &plan->input->layout};
    size_t step = 1;
    for (size_t i = at.tensor->rank; i-- > 0;) {
        if (i != plan->across && i != plan->up && i != without) {
            at.item_step[i] = step;
            step *= at.tensor->shape[i];
        }
    }
    return at;
}

static void set_place(odometer *at, size_t element) {
    at->item = 0;
    for (size_t stored = at->tensor->rank; stored-- > 0;) {
        const size_t i = layout_stored_axis(at->tensor, stored);
        at->index[i] = element % at->tensor->shape[i];
        at->item += at->item_step[i] * at->index[i];
        element /= at->tensor->shape[i];
    }
}

static void advance(odometer *at) {
    const layout *tensor = at->tensor;
    for (size_t digit = 0; digit < tensor->rank; digit++) {
        const size_t i = tensor->order == ORDER_F ? digit : tensor->rank - 1 - digit;
        at->item += at->item_step[i];
        if (++at->index[i] < tensor->shape[i]) {
            return;
        }
        at->item -= at->item_step[i] * at->index[i];
        at->index[i] = 0;
    }
}

typedef struct {
    const plot_plan *plan;
    complex_part part;
    dtype type;
    plot_visitor *visit;
    void *context;
    odometer at;
    size_t along;  /* the axis of the runs */
    size_t stride; /* along it */
} scanner;

/* The side that is stored innermost, unless it is short and the other is longer. */
static void choose_runs(scanner *self) {
    const plot_plan *plan = self->plan;
    const layout *tensor = &plan->input->layout;
    self->along = NO_AXIS;
    self->stride = 1;
    size_t stride = 1;
    for (size_t stored = tensor->rank; stored-- > 0;) {
        const size_t i = layout_stored_axis(tensor, stored);
        const size_t best = self->along == NO_AXIS ? 0 : tensor->shape[self->along];
        if ((i == plan->across || i == plan->up) &&
            best < size_min(tensor->shape[i], SHORTEST_RUN)) {
            self->along = i;
            self->stride = stride;
        }
        stride *= tensor->shape[i];
    }
}

static bool take_part(void *context, const row_block *work) {
    const scanner *self = context;
    part_take(self->part, self->type, work->inputs[0], work->inputs[0], work->count);
    return true;
}

/* A sheet is the elements of all the places along the runs, and of the axes within that one. */
static bool visit_runs(void *context, const row_block *work) {
    scanner *self = context;
    const plot_plan *plan = self->plan;
    const size_t sheet = self->stride * plot_length(plan, self->along);
    for (size_t done = 0; done < work->count;) {
        const size_t first = work->first + done;
        const size_t count = size_min(work->count - done, sheet - first % sheet);
        set_place(&self->at, first);
        for (size_t i = 0; i < size_min(count, self->stride); i++, advance(&self->at)) {
            const plot_run run = {.item = self->at.item,
                                  .row = self->at.index[plan->up],
                                  .column = self->at.index[plan->across],
                                  .goes_up = plan->up != NO_AXIS && self->along == plan->up,
                                  .values = (const double *)work->inputs[0] + done + i,
                                  .count = size_ceil_div(count - i, self->stride),
                                  .stride = self->stride};
            self->visit(self->context, &run);
        }
        done += count;
    }
    return true;
}

bool plot_scan(const plot_plan *plan, complex_part part, plot_visitor *visit, void *context) {
    stream *input = plan->input;
    scanner self = {.plan = plan,
                    .part = part,
                    .type = dtype_working(FFTK_DOUBLE, input->layout.type.is_complex),
                    .visit = visit,
                    .context = context,
                    .at = odometer_for(plan, NO_AXIS)};
    choose_runs(&self);
    const row_job job = {.inputs = {{input, self.type, 1}},
                         .rows = layout_elements(&input->layout),
                         .compute = take_part,
                         .gather = visit_runs,
                         .context = &self};
    return rows_run(&job, input->limits) && stream_finish(input);
}

/* The header of a table of results has no units, but names such as gain_db and amplitude_db_2. */
static const char *unit_or_hint(const char *unit, const char *name) {
    if (unit != NULL && unit[0] != '\0') {
        return unit;
    }
    if (name != NULL && strcmp(name, "db") == 0) {
        return "dB";
    }
    const char *mark = name != NULL ? strstr(name, "_db") : NULL;
    return mark != NULL && (mark[3] == '\0' || mark[3] == '_') ? "dB" : "";
}

static const char *unit_at(const plot_plan *plan, const axis_label *label, size_t place) {
    return unit_or_hint(label->units != NULL ? label->units[place] : plan->input->labels.unit,
                        label->names != NULL ? label->names[place] : NULL);
}

const char *plot_unit(const plot_plan *plan, size_t item, size_t count) {
    const odometer at = odometer_for(plan, NO_AXIS);
    for (size_t which = 0; which < at.tensor->rank; which++) {
        const axis_label *label = plot_label(plan, which);
        if (label->units == NULL && (label->names == NULL || at.item_step[which] == 0)) {
            continue;
        }
        /* Along a side of the picture, an item has all of them. */
        const size_t step = at.item_step[which];
        const size_t length = at.tensor->shape[which];
        const size_t first = step != 0 ? item / step : 0;
        const size_t last = step != 0 ? (item + count - 1) / step : length - 1;
        const char *unit = unit_at(plan, label, first % length);
        for (size_t i = first; i <= last; i++) {
            unit = strcmp(unit, unit_at(plan, label, i % length)) == 0 ? unit : "";
        }
        return unit;
    }
    return unit_or_hint(plan->input->labels.unit, plan->input->labels.name);
}

const char *plot_item_name(const plot_plan *plan, size_t item, size_t without) {
    const odometer at = odometer_for(plan, without);
    const resources *limits = plan->input->limits;
    layout items = {.rank = 0};
    bool has_labels = false;
    const char *name = "";
    for (size_t which = 0; name != NULL && which < at.tensor->rank; which++) {
        if (at.item_step[which] != 0) {
            const size_t length = at.tensor->shape[which];
            const axis_label *label = plot_label(plan, which);
            name =
                arena_text(limits, "%s%s%s", name, items.rank > 0 ? ", " : "",
                           caption_place(label, length, item / at.item_step[which] % length).text);
            has_labels = has_labels || axis_is_labelled(label);
            items.shape[items.rank++] = length;
        }
    }
    return has_labels || items.rank < 2 || name == NULL
               ? name
               : arena_text(limits, "%s", caption_index(&items, items.rank, item).text);
}

static bool is_decibels(const char *unit) {
    return strncmp(unit, "dB", 2) == 0;
}

/* Where the values are in dB already, --unit names what they are relative to. */
bool plot_value_axis(const plot_plan *plan, const char *name, const char *unit, axis *values,
                     value_limits *limits) {
    static const char *const names[] = {
        [PART_WHOLE] = "Value",   [PART_REAL] = "Real part", [PART_IMAG] = "Imaginary part",
        [PART_ABS] = "Magnitude", [PART_POWER] = "Power",    [PART_DB] = "Level",
        [PART_PHASE] = "Phase",   [PART_CONJ] = "Value"};
    const complex_part part = plan->part;
    const char *shown = part == PART_PHASE            ? "rad"
                        : plan->options->unit != NULL ? plan->options->unit
                                                      : unit;
    const bool in_decibels =
        part == PART_DB || (part == PART_WHOLE && (is_decibels(unit) || is_decibels(shown)));
    const caption_text caption = caption_quantity(
        name != NULL && part == PART_WHOLE ? name : names[in_decibels ? PART_DB : part],
        part == PART_POWER ? MEASURE_POWER : MEASURE_AMPLITUDE, shown[0] != '\0' ? shown : NULL,
        in_decibels && (part == PART_DB || !is_decibels(shown)));
    *values = (axis){.name = arena_text(plan->input->limits, "%s", caption.text),
                     .scale = plan->options->level_scale};
    *limits = call_value_limits(plan->call);
    limits->is_power = part == PART_POWER;
    limits->depth = in_decibels && values->scale == AXIS_LINEAR ? DEPTH_DB : 0;
    return values->name != NULL;
}
