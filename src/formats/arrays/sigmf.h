/* SigMF recordings: raw samples, described by a JSON file beside them. */
#ifndef FORMATS_ARRAYS_SIGMF_H
#define FORMATS_ARRAYS_SIGMF_H

#include "tensor/dtype.h"

/* What core:datatype calls one part of a sample. */
typedef struct {
    const char *name;
    scalar_type type;
    bool is_unsigned; /* and read as the signed type */
} sigmf_type;

enum { SIGMF_TYPES = 8 };
extern const sigmf_type sigmf_types[SIGMF_TYPES];

#endif
