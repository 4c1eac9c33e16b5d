/* What a request makes of the delivered tensor, and whether its format can hold that. */
#ifndef IO_SINK_PLAN_H
#define IO_SINK_PLAN_H

#include "io/sink.h"
#include "tensor/convert.h"

typedef struct {
    sink_request request; /* with its format and rate settled */
    dtype taken_as;       /* the delivered type, or PCM of its width */
    dtype written;        /* complex for pairs */
    bool splits_pairs;
    storage_order order;
} sink_plan;

bool sink_plan_make(const char *name, const sink_request *request, const layout *delivered,
                    report *problems, sink_plan *plan);

/* The tensor as the file holds it, where pairs are reals. Its length must be known if the order
 * changes. */
layout sink_plan_layout(const sink_plan *plan, const layout *delivered);

/* From delivered elements to written ones, by way of the part. */
void sink_plan_convert(const sink_plan *plan, char *to, const char *from, size_t count,
                       convert_losses *losses);

#endif
