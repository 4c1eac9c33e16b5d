/* What a tensor loses in the type that it is written in, and whether that may pass. */
#ifndef DATA_SINK_LOSSES_H
#define DATA_SINK_LOSSES_H

#include "data/sink_plan.h"

/* Starts zeroed. Many threads may add to it at once. */
typedef struct {
    atomic_size_t lost;  /* values that the type could not hold */
    atomic_size_t gross; /* elements that count toward a refusal */
    atomic_uint pixels;  /* which kinds of value a PNG was given */
} sink_losses;

/* For each run of delivered elements, with what their conversion lost. */
void sink_losses_add(sink_losses *total, const sink_plan *plan, const char *elements, size_t count,
                     const convert_losses *run);

/* Once all `elements` have come: refuses a tensor that its file would misrepresent. */
bool sink_losses_check(const sink_losses *total, const sink_plan *plan, const char *name,
                       size_t elements, report *problems);

/* Tells of the losses that the check has let pass. */
void sink_losses_warn(const sink_losses *total, const sink_plan *plan, const char *name,
                      report *problems);

#endif
