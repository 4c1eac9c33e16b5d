/* Panels one above another, with their axes, title, legend and colour bar. */
#ifndef PICTURE_FIGURE_H
#define PICTURE_FIGURE_H

#include "picture/axis.h"
#include "picture/canvas.h"

/* The nth name stands beside the nth symbol. */
typedef struct {
    const char *const *names;
    size_t count; /* MOST_SYMBOLS at most */
    bool of_bars;
} legend;

/* Where a panel is drawn, and the sizes that suit the text around it. */
typedef struct {
    canvas *on;
    box area;
    double line_width, symbol_radius;
} panel_site;

enum { MOST_Y_AXES = 8 };

typedef struct {
    axis x_axis;
    const axis *y_axes;
    size_t y_axis_count; /* one that all panels share, or one for each */
    size_t panels;
    const char *const *panel_names; /* or NULL */
    const axis *color_bar;          /* or NULL */
    legend legend;
    bool grid;
    void (*draw_panel)(const void *context, size_t panel, const panel_site *site);
    const void *context;
} figure;

/* The panels have the size that picture_panel_extent gives. */
bool figure_write(const figure *content, const picture_request *request, const resources *limits);

#endif
