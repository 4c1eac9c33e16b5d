/* What a transform, its gradient or a shift does to a C-order tensor, axis by axis.
 *
 * The axes are independent, so an operation can be cut into parts that run one after the other. The
 * halved axis of a real transform must be on the real side of the others. A cosine or sine
 * transform takes the two parts of complex numbers separately, and its placements only pad or cut
 * the end. */
#ifndef OPS_TRANSFORM_OPERATION_H
#define OPS_TRANSFORM_OPERATION_H

#include "fft/kind.h"
#include "tensor/layout.h"
#include "tensor/placement.h"

typedef struct {
    placement before, after;
    bool transformed;
    size_t size; /* between the placements; on a halved axis, that of the real side */
} operation_axis;

typedef struct {
    fftk_kind kind; /* FFTK_C2C for a shift, too */
    fftk_direction direction;
    fftk_norm norm;
    dtype type;     /* working: complex for a Fourier kind. Any type for a shift */
    size_t halved;  /* of FFTK_R2C and FFTK_C2R */
    bool adjoint;   /* see operation_mirror_weight and operation_end_weights */
    size_t sharers; /* the size of the group that does the work; 0 without one */
    /* For transform_stream: the input is first divided by 2^input_exponent, and the result is
     * multiplied by 2^output_exponent. Of a complex one, only the real part may be kept. */
    int input_exponent, output_exponent;
    bool keeps_real_part;
    size_t rank;
    operation_axis axes[MAX_RANK];
} operation;

/* An axis that is left alone, and ones that are transformed and no more. */
operation_axis operation_idle_axis(size_t length);
operation_axis operation_plain_axis(size_t size);
operation_axis operation_halved_axis(fftk_kind kind, size_t size);
bool operation_axis_is_idle(const operation_axis *axis);

/* What takes the gradient of the output to the gradient of the input. */
operation operation_adjoint(const operation *forward);

/* A bin that stands for its mirror image too counts twice in a transform to real numbers, and once
 * in a transform from them. So the adjoint of one is the other, with this factor on those bins. */
double operation_mirror_weight(const operation *whole);

/* The kind that a cosine or sine transform computes: types 2 and 3 are each other's inverse. */
fftk_kind operation_cosine_kind(const operation *whole);

/* Factors on the first and the last value along a transformed axis. */
typedef struct {
    double first, last;
} end_weights;

/* Such a transform counts some end values once, and all others twice. These weights on its input
 * and on its output make up for that: with a gain of 2 it becomes the adjoint of its inverse, and
 * with the root of 2, orthogonal. */
end_weights operation_end_weights(const operation *whole, bool output, double gain);

/* The factor that the norm puts on a transform of this axis. */
double operation_scale(const operation *whole, size_t axis);

/* The axes from `first` up to `end`. */
operation operation_part(const operation *whole, size_t first, size_t end);

/* The axes up to `end`, and then an idle one of length `width`. */
operation operation_across(const operation *whole, size_t end, size_t width);

/* Whether the axes from `split` on may be done before the others. If not, they must come after. */
bool operation_inner_may_lead(const operation *whole, size_t split);

bool operation_is_idle(const operation *whole);
bool operation_transforms(const operation *whole);
dtype operation_input_type(const operation *whole);
dtype operation_output_type(const operation *whole);

/* The bits by which the sums of its transforms can outgrow their input. */
int operation_growth(const operation *whole);

/* These saturate. */
size_t operation_input_elements(const operation *whole);
size_t operation_output_elements(const operation *whole);
size_t operation_input_bytes(const operation *whole);
size_t operation_output_bytes(const operation *whole);
size_t operation_peak_bytes(const operation *whole); /* of the tensor, at any point */

#endif
