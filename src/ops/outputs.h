/* What becomes of an op's result: the options for writing it, and its way to a file or to the next
 * link of a chain. */
#ifndef OPS_OUTPUTS_H
#define OPS_OUTPUTS_H

#include "data/sink.h"
#include "ops/op.h"

typedef struct {
    const char *to;
    stored_type dtype;
    storage_order order;
    complex_part part;
    bool out_pairs, json;
} output_options;

extern const option_set output_option_set;

/* Those rows of it that an op of that kind takes. */
option_use output_options_for(output_kind kind);

static inline const output_options *call_output_options(const invocation *call) {
    return options_of(call->values, &output_option_set);
}

/* Sets call->format and call->names_format, or refuses the output. */
bool call_choose_format(invocation *call, bool is_batch);

/* How the result is to be written. */
sink_request call_output_request(const invocation *call);

/* Whether the output is text that has the names and the coordinates of a result with such labels.
 */
bool call_keeps_tables(const invocation *call);

/* For an op that can make its result in either order at the same cost: the one that spares a copy.
 * `own` is that of its input. */
storage_order call_cheapest_order(const invocation *call, storage_order own);

/* The one way from a result to its file. */
bool call_write(const invocation *call, stream *result);

/* Makes the result what a pipe would have brought to the next link, and gives it to that. */
bool call_hand_on(const invocation *call, stream *result, invocation *next);

#endif
