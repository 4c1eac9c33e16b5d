/* Where each part of a figure goes, so that none overlaps another. */
#ifndef PICTURE_ARRANGEMENT_H
#define PICTURE_ARRANGEMENT_H

#include "picture/figure.h"
#include "picture/symbol.h"
#include "picture/ticks.h"

/* The lengths that all else is made of. */
typedef struct {
    int font, title_font;
    int row, title_row; /* the height of a line of text */
    int rule, tick;     /* a rule's thickness, and how far a tick stands out */
    int beside, below;  /* from a tick to its label */
    int gap, margin;
    int bar; /* the colour bar's width */
    int key; /* a legend's line */
    double line_width, symbol_radius;
    bool cells; /* a terminal: captions cannot be turned, so they stand above their axes */
} metrics;

typedef struct {
    metrics unit;
    int width, height;
    box first_panel;
    int panel_step; /* from one panel's top to the next one's */
    box bar;
    box title; /* lines are as wide as this at most */
    point legend[MOST_SYMBOLS];
    point x_caption, bar_caption;
    point y_caption; /* of the first axis */
    tick_set x_ticks, y_ticks[MOST_Y_AXES], bar_ticks;
} arrangement;

/* `plan` starts zeroed. */
void arrange(const figure *content, canvas *on, arrangement *plan);

#endif
