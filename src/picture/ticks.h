/* Round values along an axis, as many as have room. */
#ifndef PICTURE_TICKS_H
#define PICTURE_TICKS_H

#include <stddef.h>

#include "picture/axis.h"

enum { MAX_TICKS = 256, TICK_LABEL_BYTES = 40, CAPTION_BYTES = 256 };

typedef struct {
    double place;
    char label[TICK_LABEL_BYTES]; /* empty for a minor tick */
} tick;

typedef struct {
    char caption[CAPTION_BYTES]; /* the axis's name, with the unit of the labels */
    size_t count;
    tick at[MAX_TICKS];
} tick_set;

/* The room along an axis, in any one unit of length. */
typedef struct {
    double length;
    double spacing;   /* the least distance between labelled ticks */
    double character; /* what each character of a label takes; 0 where labels are stacked */
} tick_room;

void ticks_choose(const axis *along, tick_room room, tick_set *ticks);

/* Adds the tick unless its label would crowd another. */
bool ticks_add(tick_set *ticks, const tick *candidate, tick_room room);

/* For UNIT_DATES. False if the axis reaches beyond the calendar, or is too short for a clock. */
bool ticks_choose_dates(const axis *along, tick_room room, tick_set *ticks);

#endif
