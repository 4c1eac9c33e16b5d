/* A picture of any stream, by its labels. */
#ifndef OPS_PICTURE_PLOT_H
#define OPS_PICTURE_PLOT_H

#include "ops/op.h"

/* Draws a stream that nothing has read yet to the call's output, as those of picture_options.h that
 * the op takes say. `usual_title` may be NULL. */
bool plot_stream(const invocation *call, stream *input, const char *usual_title);

#endif
