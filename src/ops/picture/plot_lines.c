/* A line for each signal. A long one is cut into stretches, which keep their two extremes. */
#include "ops/picture/plot_lines.h"

#include <strings.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/picture/ruler.h"
#include "picture/bode.h"

enum { STRETCHES_PER_PIXEL = 8 };

/* The last three are the tables of `transfer`, `bands` and `peaks`. */
typedef enum {
    DRAWN_AS_LINES,
    DRAWN_AS_DOTS,
    DRAWN_AS_RESPONSE,
    DRAWN_AS_BANDS,
    DRAWN_AS_TONES
} drawing;

enum { BAND_EDGES = 2, RESPONSE_CURVES = 3, TONE_LEVELS = 2 };

static const double STEM_SHARE = 0.004; /* of the axis, on either side of a tone */

typedef struct {
    const plot_plan *plan;
    ruler places; /* its cells are the stretches; with none, every place is a point */
    size_t points;
    double *x, *y; /* (points), and after it (items, points) */
} line_reader;

/* Of a table: a matrix of real signals with names. */
static bool is_named(const plot_plan *plan, size_t item, const char *name) {
    const layout *tensor = &plan->input->layout;
    const char *const *names = tensor->rank == 2 ? plot_label(plan, 1 - plan->across)->names : NULL;
    return names != NULL && !tensor->type.is_complex && item < plan->items &&
           strcasecmp(names[item], name) == 0;
}

/* A line would tell of values that nobody saw: between rows of one time, as from `peaks --every`,
 * or between scattered ones, as of a light curve. A few long pauses do not make rows scattered. */
static bool is_scattered(const plot_plan *plan) {
    enum { SPREAD = 3, ODD_SHARE = 4 };
    const axis_label *label = plot_label(plan, plan->across);
    const size_t length = plot_length(plan, plan->across);
    const double *times = axis_is_time(label) && label->per == 0 ? label->values : NULL;
    size_t odd = 0;
    for (size_t i = 2; times != NULL && i < length; i++) {
        const double step = fabs(times[i] - times[i - 1]);
        const double last = fabs(times[i - 1] - times[i - 2]);
        odd += fmax(step, last) >= SPREAD * fmin(step, last);
    }
    return odd * ODD_SHARE > length;
}

static drawing drawing_of(const plot_plan *plan) {
    if (!axis_is_frequency(plot_label(plan, plan->across))) {
        return !plan->options->lines && is_scattered(plan) ? DRAWN_AS_DOTS : DRAWN_AS_LINES;
    }
    if (plan->items > BAND_EDGES && is_named(plan, 0, "low") && is_named(plan, 1, "high")) {
        return DRAWN_AS_BANDS;
    }
    if (!plan->options->lines && is_named(plan, 0, "amplitude") && is_named(plan, 1, "db")) {
        return DRAWN_AS_TONES;
    }
    return !plan->options->lines && plan->items == RESPONSE_CURVES &&
                   is_named(plan, 0, "gain_db") && is_named(plan, 1, "phase_deg") &&
                   is_named(plan, 2, "coherence")
               ? DRAWN_AS_RESPONSE
               : DRAWN_AS_LINES;
}

/* Measurements take a log axis unasked, if it has a place for them. */
static axis_scale usual_scale(const plot_plan *plan, const ruler *places, drawing kind) {
    const bool fits = places->end > 0 && ruler_coordinate(places, 0) >= 0 &&
                      ruler_coordinate(places, places->end - 1) > 0;
    const bool is_of_decay = axis_is_frequency(places->label) && is_named(plan, 0, "edt");
    return (kind == DRAWN_AS_RESPONSE || is_of_decay) && fits ? AXIS_LOG : AXIS_LINEAR;
}

/* Stretches are equally wide in the picture, so a log axis keeps its detail at the low end. */
static bool cut_into_stretches(line_reader *reader, size_t most) {
    ruler *places = &reader->places;
    const size_t count = size_ceil_div(reader->points, size_ceil_div(reader->points, most));
    const axis whole = {.scale = places->along.scale,
                        .from = ruler_coordinate(places, places->first),
                        .to = ruler_coordinate(places, places->end - 1)};
    if (!ruler_start_cells(reader->plan->input->limits, places, count)) {
        return false;
    }
    for (size_t i = 1; i < count; i++) {
        (void)ruler_cut(places, ruler_find(places, axis_value(&whole, (double)i / (double)count)));
    }
    (void)ruler_cut(places, places->end);
    reader->points = 2 * places->cells;
    return true;
}

static void note_points(void *context, const plot_run *run) {
    const line_reader *reader = context;
    for (size_t i = 0; i < run->count; i++) {
        const size_t point = ruler_rank(&reader->places, run->column + i) - reader->places.first;
        if (point < reader->points) {
            reader->y[run->item * reader->points + point] = run->values[i * run->stride];
        }
    }
}

/* A stretch is two points: its extremes, in the order in which they came. */
static void add_to_stretch(double pair[2], double value) {
    if (!isfinite(pair[0])) {
        pair[0] = pair[1] = value;
    } else if (isfinite(value) && (value > pair[0]) == (value > pair[1]) && value != pair[0] &&
               value != pair[1]) {
        /* Of the old two, the one that is farther from the new extreme stays. */
        pair[0] = (value > pair[0]) == (pair[1] < pair[0]) ? pair[1] : pair[0];
        pair[1] = value;
    }
}

/* Only the extremes of the values matter, and which of them comes first. */
static void add_all_to_stretch(double pair[2], const double *values, size_t count, size_t stride) {
    const plot_extent found = plot_extent_of(values, count, stride);
    if (!isfinite(found.least) || !isfinite(found.greatest)) {
        for (size_t i = 0; i < count; i++) {
            add_to_stretch(pair, values[i * stride]);
        }
        return;
    }
    while (*values != found.least && *values != found.greatest) {
        values += stride;
    }
    add_to_stretch(pair, *values);
    add_to_stretch(pair, *values == found.least ? found.greatest : found.least);
}

static void note_stretches(void *context, const plot_run *run) {
    line_reader *reader = context;
    for (size_t done = 0, count = 0; done < run->count; done += count) {
        const size_t stretch = ruler_cell(&reader->places, run->column + done);
        count =
            size_min(ruler_run(&reader->places, run->column + done, stretch), run->count - done);
        if (stretch != SIZE_MAX) {
            add_all_to_stretch(reader->y + run->item * reader->points + 2 * stretch,
                               run->values + done * run->stride, count, run->stride);
        }
    }
}

/* Bands are all kept, and as they are, since --part is not for their edges. */
static bool read_lines(line_reader *reader, drawing kind) {
    const plot_plan *plan = reader->plan;
    const ruler *places = &reader->places;
    const size_t most = size_mul(picture_panel_size(&plan->picture, 1).width, STRETCHES_PER_PIXEL);
    const size_t lines = plan->items;
    reader->points = places->end - places->first;
    if ((kind == DRAWN_AS_LINES || kind == DRAWN_AS_RESPONSE) && reader->points / 2 > most &&
        !cut_into_stretches(reader, most)) {
        return false;
    }
    const size_t line_bytes = size_add(size_mul(reader->points, sizeof *reader->x), sizeof(curve));
    if (size_mul(lines, line_bytes) > plan->call->limits.memory) {
        return stream_fail(plan->input,
                           "%zu lines need more than --memory; pick some with --channel", lines);
    }
    reader->x = arena_allocate(plan->input->limits, lines + 1, reader->points * sizeof *reader->x);
    if (reader->x == NULL) {
        return false;
    }
    reader->y = reader->x + reader->points;
    for (size_t i = 0; i < reader->points; i++) {
        const size_t rank =
            places->cells == 0 ? places->first + i : places->cuts[(i + 1) / 2] - i % 2;
        reader->x[i] = ruler_coordinate(places, rank);
    }
    for (size_t i = 0; i < lines * reader->points; i++) {
        reader->y[i] = NAN;
    }
    return plot_scan(plan, kind == DRAWN_AS_BANDS ? PART_WHOLE : plan->part,
                     places->cells != 0 ? note_stretches : note_points, reader);
}

/* Bars take a log axis unasked, unless a band reaches down to 0. */
static void set_edges_apart(line_set *lines) {
    const plot_plan *plan = lines->plan;
    bool fits_log = !given(plan->call, &plan->options->frequency_scale);
    for (size_t i = 0; i < lines->points; i++) {
        fits_log = fits_log && lines->y[i] > 0;
    }
    lines->x_axis.scale = fits_log ? AXIS_LOG : lines->x_axis.scale;
    lines->first_item = BAND_EDGES;
    lines->count -= BAND_EDGES;
    lines->y += BAND_EDGES * lines->points;
    part_take(plan->part, dtype_working(FFTK_DOUBLE, false), lines->y, lines->y,
              lines->count * lines->points);
}

/* Nothing lies between two tones, so each is a thin bar. Gives their left and right edges. */
static double *raise_stems(line_set *lines, const double *frequencies) {
    double *edges = arena_allocate(lines->plan->input->limits, 2 * lines->points, sizeof *edges);
    axis *along = &lines->x_axis;
    along->from = frequencies[0];
    along->to = frequencies[lines->points - 1];
    axis_ensure_span(along);
    const axis tight = *along;
    along->from = axis_value(&tight, -8 * STEM_SHARE);
    along->to = axis_value(&tight, 1 + 8 * STEM_SHARE);
    for (size_t i = 0; edges != NULL && i < lines->points; i++) {
        const double place = axis_place(&tight, frequencies[i]);
        edges[i] = axis_value(&tight, place - STEM_SHARE);
        edges[lines->points + i] = axis_value(&tight, place + STEM_SHARE);
    }
    lines->count = TONE_LEVELS;
    return edges;
}

static bool draw_curves(const line_reader *reader, drawing kind) {
    const plot_plan *plan = reader->plan;
    const bool bars = (kind == DRAWN_AS_BANDS || kind == DRAWN_AS_TONES) && !plan->options->lines;
    line_set lines = {.plan = plan,
                      .x_axis = reader->places.along,
                      .count = plan->items,
                      .points = reader->points,
                      .y = reader->y};
    if (kind == DRAWN_AS_BANDS) {
        set_edges_apart(&lines);
    }
    const double *edges = kind == DRAWN_AS_TONES ? raise_stems(&lines, reader->x) : reader->y;
    if (edges == NULL) {
        return false;
    }
    lines.curves = arena_allocate(plan->input->limits, lines.count, sizeof *lines.curves);
    for (size_t i = 0; lines.curves != NULL && i < lines.count; i++) {
        lines.curves[i] = (curve){.points = lines.points,
                                  .x = bars ? NULL : reader->x,
                                  .y = lines.y + i * lines.points,
                                  .left = bars ? edges : NULL,
                                  .right = bars ? edges + lines.points : NULL,
                                  .is_dotted = kind == DRAWN_AS_DOTS};
    }
    return lines.curves != NULL && lines_write(&lines);
}

bool plot_lines(const plot_plan *plan) {
    const invocation *call = plan->call;
    line_reader reader = {.plan = plan};
    ruler *places = &reader.places;
    const drawing kind = drawing_of(plan);
    if (kind == DRAWN_AS_RESPONSE &&
        option_given_among(call->values, "part level-scale unit") != NULL) {
        return stream_fail(plan->input,
                           "a Bode plot takes no --part, --level-scale or --unit; add --lines");
    }
    if (!ruler_open(plan->input->limits, plot_label(plan, plan->across),
                    plot_length(plan, plan->across), "Index", places) ||
        !ruler_set_scale(places,
                         given(call, &plan->options->frequency_scale)
                             ? plan->options->frequency_scale
                             : usual_scale(plan, places, kind),
                         plan->input) ||
        !read_lines(&reader, kind)) {
        return false;
    }
    return kind == DRAWN_AS_RESPONSE
               ? bode_write(
                     &(bode_plot){places->along, call_value_limits(call), reader.points, reader.x},
                     &plan->picture, &call->limits)
               : draw_curves(&reader, kind);
}
