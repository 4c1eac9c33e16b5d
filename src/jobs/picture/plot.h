/* A picture of any real tensor, which is read once and never held. */
#ifndef JOBS_PLOT_H
#define JOBS_PLOT_H

#include "io/source.h"
#include "picture/axis.h"
#include "picture/request.h"
#include "tensor/part.h"

typedef struct {
    complex_part part;
    bool lines; /* even for a rank above 1 */
    bool has_top;
    double top;   /* of the values shown; by default the greatest */
    double range; /* below the top; 0 for down to the least */
    picture_request picture;
} plot_request;

bool plot_run(source *input, const plot_request *request, const resources *limits);

#endif
