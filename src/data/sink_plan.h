/* What a request makes of the delivered tensor, and whether its format can hold that. */
#ifndef DATA_SINK_PLAN_H
#define DATA_SINK_PLAN_H

#include "data/sink.h"
#include "tensor/convert.h"

typedef struct sink_plan {
    tensor_labels labels; /* as --part leaves them */
    sink_request request; /* with its format and rate settled */
    bool is_iq;           /* the samples of a radio, and not a result that came out complex */
    dtype taken_as;       /* the delivered type, or PCM of its width */
    dtype written;        /* complex for pairs */
    bool splits_pairs;
    storage_order order;
} sink_plan;

/* `delivered` is the layout of `source`, whose length may have become known since. */
bool sink_plan_make(const char *name, const sink_request *request, const stream *source,
                    const layout *delivered, sink_plan *plan);

/* Whether NumPy has the type. */
bool sink_plan_is_plain(dtype type);

/* The tensor as the file holds it, where pairs are reals. Its length must be known if the order
 * changes. */
layout sink_plan_layout(const sink_plan *plan, const layout *delivered);

/* From delivered elements to those of `to_type`, by way of the part. `losses` may be NULL. */
void sink_plan_convert(const sink_plan *plan, dtype to_type, void *to, const char *from,
                       size_t count, convert_losses *losses);

/* What the formats' plans share. The result is what --part leaves of the delivered type. */
dtype sink_plan_result_type(const sink_request *request, dtype delivered);

/* PCM of the width of a plain integer type, if there is such; otherwise the type itself. */
scalar_type sink_plan_pcm_like(scalar_type type);

/* Fails, because `cause` and `detail` together would drop an imaginary part. */
bool sink_plan_refuse_real(const char *name, const char *cause, const char *detail,
                           report *problems);

/* For a format that holds numbers: the type of --dtype, or else the result's. `holds` tells which
 * types it has, and NULL means all. */
bool sink_plan_choose_type(const char *name, dtype delivered, bool (*holds)(dtype type),
                           report *problems, sink_plan *plan);

/* For a format that has no use for --out-pairs. */
bool sink_plan_refuse_pairs(const char *name, dtype delivered, report *problems,
                            const sink_plan *plan);

/* For a format whose signals lie side by side, and which messages call `kind`. */
bool sink_plan_check_columns(const char *name, const char *kind, const layout *delivered,
                             report *problems);

/* For one that holds a tensor of any rank, where pairs are a last axis. */
bool sink_plan_check_rank(const char *name, const layout *delivered, report *problems,
                          const sink_plan *plan);

#endif
