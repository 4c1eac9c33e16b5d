/* The one change, if there is one, that turns a reference into the tensor that differs from it. */
#ifndef OPS_TENSOR_DIFF_CAUSE_H
#define OPS_TENSOR_DIFF_CAUSE_H

#include "ops/tensor/diff_evidence.h"
#include "ops/tensor/diff_verdict.h"

typedef struct {
    const char *name; /* NULL if none fits */
    double factor[2]; /* of a scale, and otherwise 0 */
    size_t axis_count;
    size_t axes[MAX_RANK]; /* along which the elements are reversed or shifted */
} diff_cause;

/* `all` compares the inputs as they are stored, even if their shapes differ. */
bool cause_find(const evidence *kept, const diff_standard *standard, const comparison *all,
                diff_cause *found);

#endif
