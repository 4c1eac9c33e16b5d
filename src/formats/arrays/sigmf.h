/* SigMF recordings: raw samples, described by a JSON file beside them. */
#ifndef FORMATS_ARRAYS_SIGMF_H
#define FORMATS_ARRAYS_SIGMF_H

#include "data/sink_plan.h"
#include "data/writer.h"

/* The global field that holds what the standard ones cannot. */
#define SIGMF_LABELS "fftk:labels"

/* What core:datatype calls one part of a sample. */
typedef struct {
    const char *name;
    scalar_type type;
    bool is_unsigned; /* and read as the signed type */
} sigmf_type;

enum { SIGMF_TYPES = 8 };
extern const sigmf_type sigmf_types[SIGMF_TYPES];

bool sigmf_plan(const char *name, const layout *delivered, report *problems, sink_plan *plan);
bool sigmf_describe(const writer *data, output_file *description);

#endif
