/* Opening a file of any format. */
#ifndef FORMATS_OPEN_H
#define FORMATS_OPEN_H

#include "data/reading.h"

/* A path of NULL or "-" is standard input. The stream has every option of the request applied: see
 * selection_apply, also for `time_axis`. NULL after a failure. */
stream *file_open(const char *path, const read_request *request, const resources *limits,
                  size_t *time_axis);

#endif
