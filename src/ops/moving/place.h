/* Places and distances along an axis, as a user writes them: in steps, or with a unit. */
#ifndef OPS_MOVING_PLACE_H
#define OPS_MOVING_PLACE_H

#include "data/axes.h"

/* The parts of an option's value. They last as long as the job. */
typedef struct {
    size_t count;
    const char *words[MAX_RANK + 1];
} word_list;

/* NULL has no parts. Spaces round a part are dropped. */
bool words_split(const resources *limits, const char *option, const char *text, char separator,
                 word_list *list);

typedef struct {
    /* It may lie between places, or beyond the ends. On an axis in FFT order, that of a coordinate
     * counts from the lowest frequency. */
    double index;
    bool is_from_end; /* the length is yet to be added */
    bool is_coordinate;
} axis_place;

/* An index, a coordinate or a name. The bound of a range needs coordinates that are in order. */
bool place_read(const stream *input, size_t axis, const char *option, const char *word,
                bool is_bound, axis_place *place);

/* In steps. One with a unit is positive toward greater coordinates. */
bool distance_read(const stream *input, size_t axis, const char *option, const char *word,
                   double *steps, bool *has_unit);

/* The word for the axis `index` of `axes`, from a list of one for each or one for all. */
bool word_for_axis(const stream *input, const char *option, const word_list *list,
                   const axis_set *axes, size_t index, const char **word);

#endif
