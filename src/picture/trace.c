/* The path is kept in places along the axes: the panel is the square from 0 to 1. */
#include "picture/trace.h"

#include <math.h>
#include <stdlib.h>

enum { STRIPS_PER_PIXEL = 2 };

/* A line to a point this far off is upright where it leaves the panel. */
static const double FAR = 1e6;

/* Lets a value that is an end of its axis show in spite of rounding. */
static const double SLACK = 1e-9;

bool trace_open(trace *line, const picture_request *request) {
    const double fineness = fmax(1, picture_fineness(request));
    line->strips = (size_t)ceil(line->area.width * STRIPS_PER_PIXEL * fineness);
    const size_t most = 2 * (line->strips + 3); /* a strip at 1, and one beyond each side */
    line->path = calloc(2 * most, sizeof *line->path);
    line->piece = line->path != NULL ? line->path + most : NULL;
    return line->path != NULL;
}

void trace_close(trace *line) {
    free(line->path);
}

typedef struct {
    double number;
    bool has_points;
    point highest, lowest;
} strip;

/* A strip in which no point has a value is a gap. */
static void end_strip(trace *line, const strip *last) {
    if (!last->has_points) {
        line->path[line->count++] = (point){last->number / (double)line->strips, NAN};
        return;
    }
    const bool falls = last->highest.x <= last->lowest.x;
    line->path[line->count++] = falls ? last->highest : last->lowest;
    if (last->highest.y != last->lowest.y) {
        line->path[line->count++] = falls ? last->lowest : last->highest;
    }
}

static double place_within_reach(const axis *along, double value) {
    return axis_has_place(along, value) ? fmin(fmax(axis_place(along, value), -FAR), FAR)
           : isfinite(value)            ? -FAR
                                        : NAN;
}

/* The line comes in from the last point before the axis, and leaves for the first one after. */
static bool matters(const axis *along, const curve *data, size_t i) {
    return axis_has_place(along, data->x[i]) && (i == 0 || !(data->x[i - 1] > along->to)) &&
           (i + 1 == data->points || !(data->x[i + 1] < along->from));
}

void trace_follow(trace *line, const curve *data) {
    const double strips = (double)line->strips;
    strip now = {.number = -INFINITY};
    line->count = 0;
    for (size_t i = 0; i < data->points; i++) {
        if (!matters(line->x_axis, data, i)) {
            continue;
        }
        const point at = {place_within_reach(line->x_axis, data->x[i]),
                          place_within_reach(line->y_axis, data->y[i])};
        const double number = at.x < 0 ? -1 : at.x > 1 ? strips + 1 : floor(at.x * strips);
        if (number > now.number) {
            if (isfinite(now.number)) {
                end_strip(line, &now);
            }
            now = (strip){.number = number};
        }
        if (!isnan(at.y)) {
            now.highest = !now.has_points || at.y > now.highest.y ? at : now.highest;
            now.lowest = !now.has_points || at.y < now.lowest.y ? at : now.lowest;
            now.has_points = true;
        }
    }
    if (isfinite(now.number)) {
        end_strip(line, &now);
    }
}

/* The shares of a segment's length between which it is in the panel. */
typedef struct {
    double first, last;
} visible_part;

static visible_part narrow(visible_part part, double from, double to) {
    if (from >= -SLACK && from <= 1 + SLACK && to >= -SLACK && to <= 1 + SLACK) {
        return part;
    }
    if (from == to) {
        return (visible_part){1, 0};
    }
    const double at_0 = (-SLACK - from) / (to - from);
    const double at_1 = (1 + SLACK - from) / (to - from);
    return (visible_part){fmax(part.first, fmin(at_0, at_1)), fmin(part.last, fmax(at_0, at_1))};
}

/* The segment that ends at path[i]. After a gap, that is the point alone. */
typedef struct {
    point from, to;
    visible_part part;
} segment;

static bool find_segment(const trace *line, size_t i, segment *found) {
    const point to = line->path[i];
    const point from = i > 0 && !isnan(line->path[i - 1].y) ? line->path[i - 1] : to;
    if (isnan(to.y)) {
        return false;
    }
    *found = (segment){from, to, narrow(narrow((visible_part){0, 1}, from.x, to.x), from.y, to.y)};
    return found->part.first <= found->part.last;
}

/* Kept just inside the area, so that a terminal's dots stay off the frame. */
static double inside(double place) {
    return place < 1e-6 ? 1e-6 : place > 1 - 1e-6 ? 1 - 1e-6 : place;
}

static point pixel_at(const trace *line, const segment *way, double share) {
    const double across = inside(way->from.x + share * (way->to.x - way->from.x));
    const double up = inside(way->from.y + share * (way->to.y - way->from.y));
    return (point){line->area.x + across * line->area.width,
                   line->area.y + (1 - up) * line->area.height};
}

static void draw_piece(const trace *line, size_t count, canvas *on, stroke style) {
    if (count > 0) {
        style.width *= count == 1 ? 3 : 1;
        on->kind->line(on, line->piece, count, style);
    }
}

void trace_draw(const trace *line, canvas *on, stroke style) {
    size_t count = 0;
    for (size_t i = 0; i < line->count; i++) {
        segment way;
        const bool shows = find_segment(line, i, &way);
        if (shows && count == 0 && way.part.first > 0) {
            line->piece[count++] = pixel_at(line, &way, way.part.first);
        }
        if (shows) {
            line->piece[count++] = pixel_at(line, &way, way.part.last);
        }
        if (!shows || way.part.last < 1) {
            draw_piece(line, count, on, style);
            count = 0;
        }
    }
    draw_piece(line, count, on, style);
}

bool trace_find(const trace *line, double share, point *found) {
    if (line->count == 0) {
        return false;
    }
    const double left = inside(line->path[0].x);
    const double x = left + share * (inside(line->path[line->count - 1].x) - left);
    for (size_t i = 0; i < line->count; i++) {
        segment way;
        if (line->path[i].x >= x && find_segment(line, i, &way)) {
            const double run = way.to.x - way.from.x;
            const double wanted = run > 0 ? (x - way.from.x) / run : 0;
            *found = pixel_at(line, &way, fmin(fmax(wanted, way.part.first), way.part.last));
            return true;
        }
    }
    return false;
}
