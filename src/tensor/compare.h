/* How far elements are from their references. */
#ifndef TENSOR_COMPARE_H
#define TENSOR_COMPARE_H

#include "tensor/dtype.h"
#include "tensor/summary.h"

typedef struct {
    dtype types[2];    /* from comparison_types: of the elements, and of their references */
    bool each;         /* count the elements whose error is above atol + rtol·|reference| */
    double rtol, atol; /* rtol also serves `excess` */
    bool by_parts;     /* fill in `parts` */
    double rounding;   /* if above 0, fill in `zeros`: the relative error that is not noise,
                        * which is no more than rtol */
} comparison_rule;

/* The real and the imaginary part, each on its own. */
typedef struct {
    double error, reference; /* the greatest */
    size_t error_at;
} part_errors;

/* The elements that are 0 where their reference is not, and those that are not 0. */
typedef struct {
    size_t count, others;
    double greatest; /* reference of an element that is 0 */
    size_t greatest_at;
    double noise; /* the most by which another error is above rounding·|reference| */
    size_t noisy; /* how many are */
} zero_elements;

/* Starts zeroed. A place with a NaN or an infinity adds 0 to both summaries. */
typedef struct {
    summary errors, references; /* of magnitudes */
    size_t largest_at;          /* the first place of the greatest error */
    double excess;              /* the most by which an error is above rtol·|reference|, or 0 */
    size_t excess_at;
    size_t outside;   /* errors above what the rule allows */
    size_t unmatched; /* places with a NaN or an infinity that the other side lacks */
    size_t first_unmatched;
    part_errors parts;
    zero_elements zeros;
} comparison;

/* The types in which to compare tensors of these types, without rounding either. */
void comparison_types(dtype given, dtype reference, dtype types[2]);

/* The relative L2 error that the coarser of two types leaves room for. */
double comparison_default_l2(dtype given, dtype reference);

/* From one value of a type to the next, at this magnitude. */
double comparison_step(dtype type, double magnitude);

/* `scratch` has room for 3·count doubles. */
comparison compare(const comparison_rule *rule, const void *given, const void *reference,
                   size_t count, double *scratch);

/* `more` is of the elements that follow those of `into`. */
void comparison_merge(comparison *into, const comparison *more);

/* Relative, or absolute if every reference is 0. */
double comparison_l2(const comparison *result);

#endif
