/* Draws the curves or the bars of one panel of a chart. */
#ifndef PICTURE_CHART_PANEL_H
#define PICTURE_CHART_PANEL_H

#include "picture/chart.h"
#include "picture/figure.h"

static inline bool chart_panel_has_bars(const chart_panel *panel) {
    return panel->count > 0 && panel->curves[0].left != NULL;
}

/* Its axis names the curves, so they need no symbols. */
static inline bool chart_panel_has_lanes(const chart_panel *panel) {
    return panel->y_axis.names != NULL;
}

/* Both axes have their ends. */
void chart_panel_draw(const chart_panel *panel, const axis *x_axis, const panel_site *site);

#endif
