/* The options of every command that draws. */
#ifndef OPS_PICTURE_PICTURE_OPTIONS_H
#define OPS_PICTURE_PICTURE_OPTIONS_H

#include "ops/op.h"
#include "picture/request.h"
#include "picture/value_limits.h"

typedef struct {
    size_t width, height, dpi;
    const char *title, *labels, *unit;
    bool bare;
    colormap colors;
    double max, range;
    axis_scale frequency_scale, level_scale;
    bool lines, square;
    picture_origin origin;
} picture_options;

extern const option_set picture_option_set;

/* For an op's `shared` list: the options that all pictures have, and any of "max range colormap
 * freq-scale level-scale unit labels lines square origin". */
#define PICTURE_OPTIONS(more)                                                                      \
    { &picture_option_set, "width height title bare dpi " more }

static inline const picture_options *call_picture_options(const invocation *call) {
    return options_of(call->values, &picture_option_set);
}

/* Where the call's picture goes, and how it looks. `usual_title` may be NULL. */
picture_request call_picture(const invocation *call, const char *usual_title);

/* --max and --range. */
value_limits call_value_limits(const invocation *call);

/* For an op that writes a table or a picture: refuses the options of the one that it does not. */
bool call_check_picture_options(const invocation *call);

#endif
