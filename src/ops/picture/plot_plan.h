/* What the kinds of plot share: which axis of the tensor goes where, and one pass over its
 * elements, which are not held. */
#ifndef OPS_PICTURE_PLOT_PLAN_H
#define OPS_PICTURE_PLOT_PLAN_H

#include "ops/picture/captions.h"
#include "ops/picture/picture_options.h"

/* Beyond this many signals, each is a row of a heat map. */
enum { MOST_LANES = 128 };

typedef struct {
    const invocation *call;
    const picture_options *options;
    stream *input; /* it knows its length, and is not empty */
    complex_part part;
    picture_request picture;

    /* Axes of the tensor, or NO_AXIS. Lines have no `up`, and a single number no `across`. */
    size_t across, up;
    size_t colors; /* the last one, of an image that has its channels there */
    size_t items;  /* the lines or the matrices: the places of all but `across` and `up` */
} plot_plan;

/* Sets the axes and the items. */
void plot_choose_axes(plot_plan *plan);

/* They take NO_AXIS, which has one place and no label. */
size_t plot_length(const plot_plan *plan, size_t which);
const axis_label *plot_label(const plot_plan *plan, size_t which);

static inline bool plot_is_of_image_file(const plot_plan *plan) {
    return format_is_picture(plan->input->origin.format);
}

/* Elements of one item that follow one another along a side. The items count in C order. */
typedef struct {
    size_t item, row, column; /* of the first */
    bool goes_up;             /* through the rows, and not through the columns */
    const double *values;
    size_t count, stride;
} plot_run;

/* Visits all the elements, one run at a time, and those of a line in their order. */
typedef void plot_visitor(void *context, const plot_run *run);
bool plot_scan(const plot_plan *plan, complex_part part, plot_visitor *visit, void *context);

typedef struct {
    double least, greatest; /* these pass over a NaN */
    double sum;
} plot_extent;

static inline plot_extent plot_extent_of(const double *values, size_t count, size_t stride) {
    plot_extent found = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        const double value = values[i * stride];
        found.least = value < found.least ? value : found.least;
        found.greatest = value > found.greatest ? value : found.greatest;
        found.sum += value;
    }
    return found;
}

/* The unit of an item's elements, which is empty if they have none; and the one that `count` items
 * from that one on all have. */
const char *plot_unit(const plot_plan *plan, size_t item, size_t count);

/* Such as "left", "Channel 2" or "[0, 1]". It leaves out the axis `without`, which may be NO_AXIS.
 * NULL for no memory. */
const char *plot_item_name(const plot_plan *plan, size_t item, size_t without);

/* The axis of values whose own unit is that, with --part, --unit and --level-scale, and how far it
 * may reach. `name` may be NULL. False for no memory. */
bool plot_value_axis(const plot_plan *plan, const char *name, const char *unit, axis *values,
                     value_limits *limits);

bool plot_lines(const plot_plan *plan);
bool plot_heat_map(const plot_plan *plan);

#endif
