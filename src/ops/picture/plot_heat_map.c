/* A panel for each matrix. A pixel shows the greatest of its elements, so that no peak is lost. In
 * a photograph, where that would wipe out thin dark lines, it shows their mean. */
#include <stdlib.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/picture/plot_plan.h"
#include "ops/picture/ruler.h"
#include "picture/heat_map.h"

/* One side of the panels. A cell is the places that lie in one pixel, and it may fill several. */
typedef struct {
    ruler places;
    size_t pixels;
    size_t *shown; /* for each pixel, a cell that is not beyond it; or SIZE_MAX for none */
} side;

typedef struct {
    const plot_plan *plan;
    picture_request picture;
    side across, up;
    size_t planes; /* the matrices in a panel: 3 for red, green and blue, or else 1 */
    size_t panels;
    bool has_alpha, takes_mean;
    double *levels;
    axis values;
    value_span span;
} pixel_grid;

/* Whoever asks for a colour map, or for another scale, gets the three colours apart. */
static bool keeps_colors(const plot_plan *plan) {
    return !given(plan->call, &plan->options->colors) &&
           plan->options->level_scale == AXIS_LINEAR && plan->part != PART_DB &&
           plan->part != PART_PHASE;
}

/* A fourth plane of whole numbers is alpha, which is left out. One of floats is data. */
static void count_panels(pixel_grid *grid) {
    const plot_plan *plan = grid->plan;
    const bool has_planes_first = plot_is_of_image_file(plan) && plan->up > 0;
    const size_t channels = plot_length(plan, has_planes_first ? plan->up - 1 : plan->colors);
    grid->has_alpha = plan->colors != NO_AXIS && channels > COLOR_PLANES &&
                      dtype_kind(plan->input->layout.type) == KIND_INTEGER;
    grid->planes =
        (channels == COLOR_PLANES || grid->has_alpha) && keeps_colors(plan) ? COLOR_PLANES : 1;
    grid->panels =
        (grid->has_alpha ? plan->items / channels * COLOR_PLANES : plan->items) / grid->planes;
    grid->takes_mean = grid->planes > 1 || plot_is_of_image_file(plan);
}

/* The largest panel of square pixels within the lengths that were given, or else within the
 * default ones. There, every element gets the same whole number of pixels if it has several. */
static void make_square(picture_request *picture, size_t panels, panel_size elements) {
    const panel_size room = picture_panel_extent(picture, panels);
    const double across = (double)room.width / (double)elements.width;
    const double down = (double)room.height / (double)elements.height;
    const bool has_width = picture->width != 0;
    const bool has_height = picture->height != 0;
    double scale = has_width == has_height ? fmin(across, down) : has_width ? across : down;
    if (picture_is_on_terminal(picture)) {
        scale = fmin(scale, across);
    } else if (!has_width && !has_height && scale >= 2) {
        scale = floor(scale);
    }
    picture->width = size_max(1, (size_t)round(scale * (double)elements.width));
    picture->height = size_max(1, (size_t)round(scale * (double)elements.height));
}

static void choose_size(pixel_grid *grid) {
    const plot_plan *plan = grid->plan;
    picture_request *picture = &grid->picture;
    const panel_size elements = {plot_length(plan, plan->across), plot_length(plan, plan->up)};
    const bool one_to_one = picture->bare && !picture_is_on_terminal(picture);
    const bool sized = picture->width != 0 || picture->height != 0;
    const bool looks_square = plot_is_of_image_file(plan) || plan->colors != NO_AXIS ||
                              (elements.width == elements.height && !one_to_one &&
                               !axis_is_time(plot_label(plan, plan->across)));
    const bool square =
        plan->options->square || (looks_square && (picture->width == 0 || picture->height == 0));
    if (square && (sized || !one_to_one)) {
        make_square(picture, grid->panels, elements);
    } else if (one_to_one) {
        picture->width = picture->width != 0 ? picture->width : elements.width;
        picture->height = picture->height != 0 ? picture->height : elements.height;
    }
}

/* Half a step beyond the outermost places, since each stands at the middle of its cell. */
static void set_ends(ruler *places) {
    const axis_label *label = places->label;
    axis *along = &places->along;
    const size_t last = places->end - 1;
    axis outer = *along;
    if (places->first == last) {
        const double half = label->per != 0 ? fabs(label->span / label->per) / 2 : 0.5;
        const double only = ruler_coordinate(places, last);
        along->from = along->scale == AXIS_LOG ? only / 2 : only - half;
        along->to = along->scale == AXIS_LOG ? only * 2 : only + half;
    } else {
        outer.from = ruler_coordinate(places, places->first);
        outer.to = ruler_coordinate(places, places->first + 1);
        along->from = axis_value(&outer, -0.5);
        outer.from = ruler_coordinate(places, last - 1);
        outer.to = ruler_coordinate(places, last);
        along->to = axis_value(&outer, 1.5);
    }
    axis_ensure_span(along);
}

static double place_of(const ruler *places, size_t rank) {
    return axis_place(&places->along, ruler_coordinate(places, rank));
}

/* For a pixel with no place of its own, after `cells` cells: that of the nearer of its neighbours.
 * Far into a gap in a list of times it has none, since nothing was recorded there. */
static size_t nearest_cell(const ruler *places, double middle) {
    const size_t next = places->cuts[places->cells];
    if (next == places->first || next == places->end) {
        return size_max(places->cells, 1) - 1;
    }
    const bool looks_back = middle - place_of(places, next - 1) < place_of(places, next) - middle;
    const size_t near = looks_back ? next - 1 : next;
    const size_t beyond =
        looks_back ? size_max(near, places->first + 1) - 1 : size_min(near + 1, places->end - 1);
    const double usual_step = fmax(fabs(place_of(places, near) - place_of(places, beyond)),
                                   1 / (double)(places->end - places->first));
    const bool in_gap =
        axis_is_time(places->label) && fabs(middle - place_of(places, near)) > 2 * usual_step;
    return in_gap ? SIZE_MAX : places->cells - looks_back;
}

static void cut_by_coordinates(side *self) {
    ruler *places = &self->places;
    const double pixels = (double)self->pixels;
    for (size_t i = 0; i < self->pixels; i++) {
        const size_t end =
            i + 1 == self->pixels
                ? places->end
                : ruler_find(places, axis_value(&places->along, (double)(i + 1) / pixels));
        self->shown[i] = ruler_cut(places, end) ? places->cells - 1
                                                : nearest_cell(places, ((double)i + 0.5) / pixels);
    }
}

/* A pixel has the places that begin in it, or else the one that covers it. */
static void cut_evenly(side *self) {
    ruler *places = &self->places;
    for (size_t i = 0; i < self->pixels; i++) {
        (void)ruler_cut(places, size_ceil_div(size_mul(i + 1, places->length), self->pixels));
        self->shown[i] = places->cells - 1;
    }
}

/* `by_index` gives every place the same room, whatever its coordinate. */
static bool lay_side(const plot_plan *plan, size_t which, const char *plain_name, bool by_index,
                     side *self) {
    const resources *limits = plan->input->limits;
    const axis_label *label = plot_label(plan, which);
    ruler *places = &self->places;
    const bool is_asked =
        axis_is_frequency(label) && given(plan->call, &plan->options->frequency_scale);
    self->shown = arena_allocate(limits, self->pixels, sizeof *self->shown);
    if (self->shown == NULL ||
        !ruler_open(limits, label, plot_length(plan, which), plain_name, places) ||
        !ruler_set_scale(places,
                         is_asked ? plan->options->frequency_scale : ruler_natural_scale(places),
                         plan->input) ||
        !ruler_start_cells(limits, places, self->pixels)) {
        return false;
    }
    set_ends(places);
    const bool is_even = (by_index && !is_asked) ||
                         (places->along.scale == AXIS_LINEAR && places->label->values == NULL);
    (is_even ? cut_evenly : cut_by_coordinates)(self);
    return true;
}

/* The span is the caller's own, so that it stays in registers. */
static inline void add_to_cell(const pixel_grid *grid, value_span *span, double *cell,
                               const double *values, size_t count, size_t stride) {
    const plot_extent found = plot_extent_of(values, count, stride);
    if (grid->takes_mean) {
        *cell += found.sum;
    } else if (found.least <= found.greatest) {
        *cell = *cell > found.greatest ? *cell : found.greatest;
    }
    if (found.least >= span->least && found.greatest <= span->greatest) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        value_span_add(span, &grid->values, values[i * stride]);
    }
}

/* The cells gather at the start of their matrix, until spread_cells. */
static void note_run(void *context, const plot_run *run) {
    pixel_grid *grid = context;
    size_t matrix = run->item;
    if (grid->has_alpha) {
        if (matrix % (COLOR_PLANES + 1) == COLOR_PLANES) {
            return;
        }
        matrix -= matrix / (COLOR_PLANES + 1);
    }
    const size_t line = run->goes_up ? ruler_cell(&grid->across.places, run->column)
                                     : ruler_cell(&grid->up.places, run->row);
    if (line == SIZE_MAX) {
        return;
    }
    const size_t width = grid->across.pixels;
    double *cells =
        grid->levels + matrix * grid->up.pixels * width + line * (run->goes_up ? 1 : width);
    const size_t step = run->goes_up ? width : 1;
    ruler *along = run->goes_up ? &grid->up.places : &grid->across.places;
    const size_t stride = run->stride;
    const double *values = run->values;
    value_span span = grid->span;
    size_t place = run->goes_up ? run->row : run->column;
    for (const size_t end = place + run->count; place < end;) {
        size_t cell = ruler_cell(along, place);
        size_t count = size_min(ruler_run(along, place, cell), end - place);
        /* Places in order go on from one cell into the next. */
        for (;; count = size_min(along->cuts[++cell + 1], end) - place) {
            if (cell != SIZE_MAX) {
                add_to_cell(grid, &span, cells + cell * step, values, count, stride);
            }
            place += count;
            if (place == end) {
                break;
            }
            values += count * stride;
            if (along->is_shuffled || cell == SIZE_MAX || cell + 1 == along->cells) {
                break;
            }
        }
    }
    grid->span = span;
}

static double places_in(const side *self, size_t cell) {
    return (double)(self->places.cuts[cell + 1] - self->places.cuts[cell]);
}

/* In place, from the end, where no cell has been overwritten yet. */
static void spread_cells(const pixel_grid *grid, double *matrix) {
    const size_t width = grid->across.pixels;
    for (size_t row = grid->up.pixels; row-- > 0;) {
        const size_t y = grid->up.shown[row];
        for (size_t column = width; column-- > 0;) {
            const size_t x = grid->across.shown[column];
            double level = y == SIZE_MAX || x == SIZE_MAX ? NAN : matrix[y * width + x];
            if (grid->takes_mean && !isnan(level)) {
                level /= places_in(&grid->across, x) * places_in(&grid->up, y);
            }
            matrix[row * width + column] = level;
        }
    }
}

static bool fill_pixels(pixel_grid *grid) {
    const size_t matrices = grid->panels * grid->planes;
    const size_t area = grid->across.pixels * grid->up.pixels;
    for (size_t i = 0; !grid->takes_mean && i < matrices * area; i++) {
        grid->levels[i] = NAN;
    }
    if (!plot_scan(grid->plan, grid->plan->part, note_run, grid)) {
        return false;
    }
    for (size_t i = 0; i < matrices; i++) {
        spread_cells(grid, grid->levels + i * area);
    }
    return true;
}

/* Colours run from 0 to 1 or from 0 to 255, unless the values go further. */
static value_span span_of_colors(value_span span, const stream *input) {
    const bool of_bytes = span.greatest > 1 || input->origin.type.part == SCALAR_UINT8;
    return (value_span){fmin(span.least, 0), fmax(span.greatest, of_bytes ? UINT8_MAX : 1)};
}

static const char *const *name_panels(const pixel_grid *grid) {
    const plot_plan *plan = grid->plan;
    const size_t color_axis = plan->colors != NO_AXIS ? plan->colors : plan->up - 1;
    const bool merges =
        grid->planes > 1 || (plan->colors != NO_AXIS && plot_length(plan, plan->colors) == 1);
    const char **names =
        (const char **)arena_allocate(plan->input->limits, grid->panels, sizeof *names);
    for (size_t i = 0; names != NULL && i < grid->panels; i++) {
        const size_t item = grid->has_alpha && !merges ? i + i / COLOR_PLANES : i;
        names[i] = plot_item_name(plan, item, merges ? color_axis : NO_AXIS);
        names = names[i] != NULL ? names : NULL;
    }
    return names;
}

static bool draw(const pixel_grid *grid, const value_limits *limits) {
    const plot_plan *plan = grid->plan;
    const axis_label *rows = grid->up.places.label;
    const bool upward = given(plan->call, &plan->options->origin)
                            ? plan->options->origin == ORIGIN_BOTTOM
                            : axis_is_labelled(rows) && !caption_lists_signals(rows) &&
                                  plan->colors == NO_AXIS && !plot_is_of_image_file(plan);
    heat_map map = {
        .x_axis = grid->across.places.along,
        .y_axis = grid->up.places.along,
        .level_axis = grid->values,
        .panels = grid->panels,
        .names = grid->panels > 1 ? name_panels(grid) : NULL,
        .levels = grid->levels,
        .bottom_row_first = upward,
        .in_color = grid->planes > 1,
    };
    if (!upward) {
        map.y_axis.from = grid->up.places.along.to;
        map.y_axis.to = grid->up.places.along.from;
    }
    value_limits_fit(limits, map.in_color ? span_of_colors(grid->span, plan->input) : grid->span, 0,
                     &map.level_axis);
    return (grid->panels == 1 || map.names != NULL) &&
           heat_map_write(&map, &grid->picture, &plan->call->limits);
}

bool plot_heat_map(const plot_plan *plan) {
    pixel_grid grid = {.plan = plan, .picture = plan->picture, .span = value_span_empty()};
    if (plot_is_of_image_file(plan) && plan->part == PART_WHOLE &&
        !given(plan->call, &plan->options->colors)) {
        grid.picture.colors = COLORMAP_GRAY;
    }
    count_panels(&grid);
    choose_size(&grid);
    const panel_size size = picture_panel_size(&grid.picture, grid.panels);
    grid.across.pixels = size.width;
    grid.up.pixels = size.height;
    const bool one_to_one = grid.picture.bare && !picture_is_on_terminal(&grid.picture);
    value_limits limits;
    const bool well =
        heat_map_allocate_planes(&grid.picture, grid.panels, grid.planes, &plan->call->limits,
                                 &grid.levels) &&
        lay_side(plan, plan->across, "Column", one_to_one && plan->picture.width == 0,
                 &grid.across) &&
        lay_side(plan, plan->up, "Row", one_to_one && plan->picture.height == 0, &grid.up) &&
        plot_value_axis(plan, plan->input->labels.name, plot_unit(plan, 0, plan->items),
                        &grid.values, &limits) &&
        fill_pixels(&grid) && draw(&grid, &limits);
    free(grid.levels);
    return well;
}
