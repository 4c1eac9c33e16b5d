/* What a transform, its gradient or a shift does to a C-order tensor, axis by axis.
 *
 * The axes are independent, so a recipe can be cut into parts that run one after the other. The
 * halved axis of a real transform must be on the real side of the others. */
#ifndef JOBS_TRANSFORM_RECIPE_H
#define JOBS_TRANSFORM_RECIPE_H

#include "tensor/layout.h"
#include "tensor/placement.h"

typedef struct {
    placement before, after;
    bool transformed;
    size_t size; /* between the placements; on a halved axis, that of the real side */
} recipe_axis;

typedef struct {
    fftk_kind kind; /* FFTK_C2C for a shift, too */
    fftk_direction direction;
    fftk_norm norm;
    dtype type;    /* the complex working type; any type for a shift */
    size_t halved; /* of FFTK_R2C and FFTK_C2R */
    bool adjoint;  /* of a real transform: see recipe_mirror_weight */
    size_t rank;
    recipe_axis axes[MAX_RANK];
} recipe;

/* An axis that is left alone, and one that is transformed and no more. */
recipe_axis recipe_idle_axis(size_t length);
recipe_axis recipe_plain_axis(size_t size);
bool recipe_axis_is_idle(const recipe_axis *axis);

/* What takes the gradient of the output to the gradient of the input. */
recipe recipe_adjoint(const recipe *forward);

/* A bin that stands for its mirror image too counts twice in a transform to real numbers, and once
 * in a transform from them. So the adjoint of one is the other, with this factor on those bins. */
double recipe_mirror_weight(const recipe *whole);

/* The axes from `first` up to `end`. */
recipe recipe_part(const recipe *whole, size_t first, size_t end);

/* The axes up to `end`, and then an idle one of length `width`. */
recipe recipe_across(const recipe *whole, size_t end, size_t width);

/* Whether the axes from `split` on may be done before the others. If not, they must come after. */
bool recipe_inner_may_lead(const recipe *whole, size_t split);

bool recipe_is_idle(const recipe *whole);
bool recipe_transforms(const recipe *whole);
dtype recipe_input_type(const recipe *whole);
dtype recipe_output_type(const recipe *whole);

/* These saturate. */
size_t recipe_input_elements(const recipe *whole);
size_t recipe_output_elements(const recipe *whole);
size_t recipe_peak_bytes(const recipe *whole); /* of the tensor, at any stage */

#endif
