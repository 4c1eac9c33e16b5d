/* What the reader and the writer of MATLAB's files share. */
#ifndef FORMATS_SCIENCE_MATLAB_H
#define FORMATS_SCIENCE_MATLAB_H

#include "data/sink_plan.h"
#include "data/writer.h"

bool matlab_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan);
bool matlab_create(const writer *model, writer **opened);

/* The numbers that the format gives a class of arrays, and the type of its elements; 0 if none. */
typedef struct {
    unsigned char class_number, type_number;
} matlab_type;
extern const matlab_type matlab_types[SCALAR_COUNT];

#endif
