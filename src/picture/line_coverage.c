/* Such a line covers one span of any upright cut. A pixel's share of ink is the mean over a few
 * cuts through its column. */
#include "picture/line_coverage.h"

#include <math.h>

enum { CUTS = 4, OPAQUE = 256 };

typedef struct {
    double top, bottom;
} span;

static void widen(span *covered, double middle, double reach) {
    covered->top = middle - reach < covered->top ? middle - reach : covered->top;
    covered->bottom = middle + reach > covered->bottom ? middle + reach : covered->bottom;
}

/* Adds what the pen covers of the cut at x when it stands `share` of the way from a to b. */
static void add_pen(span *covered, double x, point a, point b, double share, double radius) {
    const double within = share < 0 ? 0 : share > 1 ? 1 : share;
    const double aside = a.x + within * (b.x - a.x) - x;
    const double square = radius * radius - aside * aside;
    if (square >= 0) {
        widen(covered, a.y + within * (b.y - a.y), sqrt(square));
    }
}

/* The pen reaches farthest where the cut meets an edge of the stroke, or else at an end. */
static void add_segment(span *covered, double x, point a, point b, double radius) {
    const point way = {b.x - a.x, b.y - a.y};
    if (way.x < 1e-9) {
        add_pen(covered, x, a, b, 0, radius);
        add_pen(covered, x, a, b, 1, radius);
        return;
    }
    const double aside = (1 - 1e-9) * radius * way.y / sqrt(way.x * way.x + way.y * way.y);
    add_pen(covered, x, a, b, (x - a.x - aside) / way.x, radius);
    add_pen(covered, x, a, b, (x - a.x + aside) / way.x, radius);
}

/* changes[row] is by how much that row's share of ink exceeds that of the row above. */
static void add_edge(const pixel_sheet *sheet, double y, float weight) {
    const double within = y < 0 ? 0 : y > sheet->height ? sheet->height : y;
    const int row = (int)within;
    const float below = (float)(within - row);
    sheet->changes[row] += weight * (1 - below);
    sheet->changes[row + 1] += weight * below;
}

static color blend(color under, color ink, uint32_t share) {
    const uint32_t red_blue = (ink & 0xff00ff) * share + (under & 0xff00ff) * (OPAQUE - share);
    const uint32_t green = (ink & 0xff00) * share + (under & 0xff00) * (OPAQUE - share);
    return ((red_blue + 0x800080) >> 8 & 0xff00ff) | ((green + 0x8000) >> 8 & 0xff00);
}

static void ink_column(const pixel_sheet *sheet, int column, span all, color ink) {
    const int first = (int)fmin(fmax(all.top, 0), sheet->height);
    const int last = (int)fmin(fmax(all.bottom, 0), sheet->height) + 1;
    float share = 0.5F; /* so that it is rounded */
    for (int row = first; row <= last; row++) {
        share += sheet->changes[row];
        sheet->changes[row] = 0;
        if (share >= 1 && row < sheet->height) {
            color *pixel = sheet->pixels + (size_t)row * sheet->stride + (size_t)column;
            *pixel = blend(*pixel, ink, (uint32_t)share);
        }
    }
}

void line_cover(const pixel_sheet *sheet, const point *points, size_t count, stroke style) {
    const double radius = style.width / 2;
    const float weight = (float)(style.opacity * OPAQUE / CUTS);
    const int end = (int)fmin(points[count - 1].x + radius + 1, sheet->width);
    size_t first = 0; /* the first segment that is not yet behind the pen ends at this point */
    for (int column = (int)fmax(points[0].x - radius, 0); column < end; column++) {
        span all = {INFINITY, -INFINITY};
        for (int cut = 0; cut < CUTS; cut++) {
            const double x = column + (cut + 0.5) / CUTS;
            span covered = {INFINITY, -INFINITY};
            while (first < count && points[first].x < x - radius) {
                first++;
            }
            for (size_t i = first; i < count && points[i - (i > 0)].x <= x + radius; i++) {
                add_segment(&covered, x, points[i - (i > 0)], points[i], radius);
            }
            if (covered.top < covered.bottom) {
                add_edge(sheet, covered.top, weight);
                add_edge(sheet, covered.bottom, -weight);
                widen(&all, covered.top, 0);
                widen(&all, covered.bottom, 0);
            }
        }
        if (all.top < all.bottom) {
            ink_column(sheet, column, all, style.ink);
        }
    }
}
