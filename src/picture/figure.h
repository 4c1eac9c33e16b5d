/* Panels one above another, with their axes, title, legend and colour bar. */
#ifndef PICTURE_FIGURE_H
#define PICTURE_FIGURE_H

#include "picture/axis.h"
#include "picture/canvas.h"

typedef struct {
    const char *name;
    color ink;
} legend_entry;

enum { MOST_LEGEND_ENTRIES = 10 };

typedef struct {
    axis x_axis, y_axis;
    size_t panels;
    const char *const *panel_names; /* or NULL */
    const axis *color_bar;          /* or NULL */
    const legend_entry *legend;
    size_t legend_entries;
    bool grid;
    /* `line_width` suits the size of the text. */
    void (*draw_panel)(const void *context, canvas *on, size_t panel, box area, double line_width);
    const void *context;
} figure;

/* The panels have the size that picture_panel_size gives. */
bool figure_write(const figure *content, const picture_request *request, const resources *limits);

#endif
