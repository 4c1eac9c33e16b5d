/* The Fourier, cosine and sine transforms, and their gradients. */

#include <string.h>

#include "data/store.h"
#include "ops/inputs.h"
#include "ops/outputs.h"
#include "ops/transform/execute.h"
#include "ops/transform/packed.h"
#include "ops/transform/resolve.h"

static const choice norms[] = {{"backward", FFTK_NORM_BACKWARD},
                               {"ortho", FFTK_NORM_ORTHO},
                               {"forward", FFTK_NORM_FORWARD},
                               {0}};
static const choice cosine_types[] = {{"1", 1}, {"2", 2}, {"3", 3}, {"4", 4}, {0}};

static const option_row rows[] = {
    {CHOICE("type", cosine_types, transform_options, cosine_type,
            "which cosine or sine transform (default 2)")},
    {VALUE("axes", "LIST", VALUE_AXES, transform_options, axes,
           "the axes to work along; negative ones count from the end"),
     .letters = "a", .alias = "axis"},
    {POSITIVE("ndim", "K", VALUE_COUNT, transform_options, ndim, "work along the last K axes"),
     .most = MAX_RANK},
    {POSITIVE("size", "LIST", VALUE_LENGTHS, transform_options, sizes,
              "cut or zero-pad each axis to this length; -1 is its default"),
     .letters = "ns"},
    {CHOICE("norm", norms, transform_options, norm,
            "which direction is scaled (default backward)")},
    {FLAG("shift", transform_options, shift, "the spectrum has frequency zero at its centre")},
    {FLAG("centered", transform_options, centered,
          "input and output both have their origin at the centre")},
    {FLAG("packed", transform_options, packed,
          "the spectrum is N reals: DC, Nyquist, and then the pairs")},
    {VALUE("grad", "DY", VALUE_INPUT, transform_options, gradient,
           "write the input's gradient, given the output's gradient DY")},
};
static const option_set transform_option_set =
    OPTION_SET(rows, transform_options, .cosine_type = 2);

static stream *open_input(invocation *call) {
    static const ptrdiff_t last = -1;
    const transform_variant *variant = call->op->variant;
    const axis_list *axes = &((const transform_options *)call->options)->axes;
    read_request request = call_request(call, 0);
    request.select.pairs &= variant->kind != FFTK_R2C;
    request.select.is_result_rate = variant->direction == FFTK_INVERSE;
    /* A rate is that of the axis transformed, unless an option takes the last one for time. */
    if (request.select.rate != 0 &&
        option_given_among(call->values, "channel mono start duration") == NULL) {
        request.select.axis = axes->count == 1 ? axes->values : &last;
    }
    return call_open(call, call->inputs[0], &request);
}

/* --rate or --like gives the rate of the signal that an inverse makes of a spectrum. */
static void state_rate(const invocation *call, const stream *input, const operation *inverse,
                       tensor_labels *labels) {
    const double rate = call_stated_rate(call);
    if (rate == 0 || labels_time_axis(&input->labels, inverse->rank) != NO_AXIS) {
        return;
    }
    size_t time = labels_time_axis(labels, inverse->rank);
    for (size_t axis = inverse->rank; time == NO_AXIS && axis-- > 0;) {
        time = inverse->axes[axis].transformed ? axis : NO_AXIS;
    }
    selection_set_rate(input, &labels->axes[time], rate);
}

static stream *carry_out(const invocation *call, stream *self, const operation *asked,
                         const tensor_labels *labels) {
    if (!transform_stream(self, asked, call_cheapest_order(call, self->layout.order))) {
        return NULL;
    }
    self->labels = *labels;
    return self;
}

static bool check_output_gradient(const invocation *call, const operation *forward,
                                  const stream *found) {
    layout wanted = {.rank = forward->rank};
    for (size_t axis = 0; axis < forward->rank; axis++) {
        wanted.shape[axis] = forward->axes[axis].after.to_length;
    }
    if (found->layout.rank != wanted.rank ||
        memcmp(found->layout.shape, wanted.shape, wanted.rank * sizeof *wanted.shape) != 0) {
        return stream_fail(found, "--grad needs the output's shape %s, not %s",
                           layout_shape_text(&wanted).text, layout_shape_text(&found->layout).text);
    }
    return operation_output_type(forward).is_complex || !found->layout.type.is_complex ||
           stream_fail(found, "the output of %s is real, so --grad cannot be complex (%s)",
                       call->op->name, dtype_name(found->layout.type));
}

/* DY is laid out as the output would be. Of the input, the values do not matter. */
static stream *open_gradient(invocation *call, stream *input, const char *path) {
    const fftk_kind kind = ((const transform_variant *)call->op->variant)->kind;
    const bool is_complex =
        kind_is_real_to_real(kind) ? input->layout.type.is_complex : kind != FFTK_C2R;
    read_request request = call_side_request(call);
    request.select.pairs =
        is_complex && option_given_among(call->values, "pairs out-pairs") != NULL;
    stream *gradient = call_open(call, path, &request);
    operation forward;
    tensor_labels unused;
    if (gradient == NULL || !(stream_is_seekable(input) || stream_skip(input, SIZE_MAX)) ||
        !resolve_transform(call, input, call_precision(call, input, gradient), &forward, &unused) ||
        !stream_learn_shape(gradient) || !check_output_gradient(call, &forward, gradient)) {
        return NULL;
    }
    operation backward = operation_adjoint(&forward);
    backward.keeps_real_part =
        operation_input_type(&forward).is_complex && !input->layout.type.is_complex;
    return stream_finish(input) ? carry_out(call, gradient, &backward, &input->labels) : NULL;
}

static bool unpack_input(const invocation *call, stream *input) {
    axis_set axes;
    return resolve_axes(call, input, &axes) &&
           spectrum_unpack(input, axes.values[0], call_precision(call, input, NULL));
}

static stream *carry_out_packed(const invocation *call, stream *input, const operation *asked,
                                const tensor_labels *labels) {
    const size_t size = asked->axes[asked->halved].size;
    if (size % 2 != 0) {
        return call_failure(call, "--packed needs an even length, not %zu; give --size", size);
    }
    return carry_out(call, input, asked, labels) != NULL && spectrum_pack(input, asked->halved)
               ? input
               : NULL;
}

static stream *open_transform(invocation *call) {
    const transform_options *options = call->options;
    const bool is_inverse =
        ((const transform_variant *)call->op->variant)->direction == FFTK_INVERSE;
    if (options->packed && !call_refuse(call, "grad", "cannot be given with --packed")) {
        return NULL;
    }
    stream *input = open_input(call);
    if (input != NULL && options->gradient != NULL) {
        return open_gradient(call, input, options->gradient);
    }
    operation asked;
    tensor_labels labels;
    if (input == NULL || (options->packed && is_inverse && !unpack_input(call, input)) ||
        !resolve_transform(call, input, call_precision(call, input, NULL), &asked, &labels)) {
        return NULL;
    }
    if (is_inverse) {
        state_rate(call, input, &asked, &labels);
    }
    return (options->packed && !is_inverse ? carry_out_packed : carry_out)(call, input, &asked,
                                                                           &labels);
}

#define OPTIONS_C2C " shift centered"
#define OPTIONS_R2C ""
#define OPTIONS_C2R ""
#define OPTIONS_DCT2 " type"
#define OPTIONS_DST2 OPTIONS_DCT2
#define OPTIONS_1 ""
#define OPTIONS_2 ""
#define OPTIONS_0 " ndim"

#define NOTES_C2C "The result is complex, with zero frequency first.\n"
#define NOTES_R2C                                                                                  \
    "The input is real. The last axis transformed gives only n/2 + 1 bins, as the\n"               \
    "others mirror them.\n"
#define NOTES_C2R                                                                                  \
    "The result is real. Along the last axis transformed, its length comes from\n"                 \
    "--size, --like or the input's labels. Without them it is 2 * (bins - 1).\n"
#define NOTES_DCT2                                                                                 \
    "The result is SciPy's, and --norm ortho makes it orthonormal. Real input gives\n"             \
    "a real result; complex input has its two parts transformed.\n"
#define NOTES_DST2 NOTES_DCT2

#define AXES_1 "Transforms the last axis, or the one in --axes.\n"
#define AXES_2 "Transforms the last two axes, or the two in --axes.\n"
#define AXES_0 "Transforms all axes, or those that --axes, --ndim or --size picks.\n"

#define TRANSFORM(...) TRANSFORM_WITH("", __VA_ARGS__)
#define TRANSFORM_WITH(more_options, word, KIND, DIRECTION, axes, what, ...)                       \
    const op word##_op = {                                                                         \
        .name = #word,                                                                             \
        .summary = (what),                                                                         \
        .description = AXES_##axes NOTES_##KIND "The default --norm is backward.",                 \
        .examples = EXAMPLES(__VA_ARGS__),                                                         \
        .operands = {"INPUT"},                                                                     \
        .is_shared = true,                                                                         \
        .writes = WRITES_TENSOR,                                                                   \
        .options = &transform_option_set,                                                          \
        .own = "axes size norm grad" OPTIONS_##KIND OPTIONS_##axes more_options,                   \
        .shared = SHARED(PRECISION_OPTION),                                                        \
        .variant = &(const transform_variant){FFTK_##KIND, FFTK_##DIRECTION, axes},                \
        .open = open_transform}

TRANSFORM(fft, C2C, FORWARD, 1, "Fourier transform along one axis",
          "fftk fft z.npy -o spectrum.npy",
          "fftk fft capture.cu8 --size 4096 --shift --part db -o levels.csv",
          "fftk fft x.npy --grad z.npy -o gradient.npy");
TRANSFORM(fft2, C2C, FORWARD, 2, "Fourier transform along two axes",
          "fftk fft2 image.npy --centered --part abs -o pattern.npy");
TRANSFORM(fftn, C2C, FORWARD, 0, "Fourier transform along any axes",
          "fftk fftn volume.npy --axes 0,2 --size 64,-1 --norm ortho --shift -o centred.npy");
TRANSFORM(ifft, C2C, INVERSE, 1, "inverse of fft", "fftk fft x.npy : ifft --part real -o back.npy");
TRANSFORM(ifft2, C2C, INVERSE, 2, "inverse of fft2",
          "fftk fft2 image.npy --centered : ifft2 --centered --size 128,128 -o zoom.npy");
TRANSFORM(ifftn, C2C, INVERSE, 0, "inverse of fftn",
          "fftk ifftn volume.npy --ndim 2 --norm ortho --out-pairs -o pairs.npy");
TRANSFORM_WITH(" packed", rfft, R2C, FORWARD, 1, "transform of real input, to half a spectrum",
               "fftk rfft music.wav --part db -o spectrum.npy",
               "fftk rfft scope.csv --part abs -o amplitudes.csv",
               "fftk rfft speech.wav --size 256 --packed -o spectrum.h");
TRANSFORM(rfft2, R2C, FORWARD, 2, "real-input transform along two axes",
          "fftk rfft2 image.npy --size 128,128 -o padded.npy");
TRANSFORM(rfftn, R2C, FORWARD, 0, "real-input transform along any axes",
          "fftk rfftn volume.npy --memory 64M -o spectrum.npy");
TRANSFORM_WITH(" packed", irfft, C2R, INVERSE, 1, "inverse of rfft",
               "fftk rfft speech.wav : irfft -o back.wav",
               "fftk rfft speech.wav --to npy | fftk irfft --like speech.wav -o back.wav");
TRANSFORM(irfft2, C2R, INVERSE, 2, "inverse of rfft2",
          "fftk rfft2 image.npy : irfft2 --like image.npy -o back.npy");
TRANSFORM(irfftn, C2R, INVERSE, 0, "inverse of rfftn",
          "fftk rfftn volume.npy : irfftn --size 8,8,8 -o back.npy");
TRANSFORM(hfft, C2R, FORWARD, 1, "transform of half a Hermitian signal, to a real spectrum",
          "fftk hfft z.npy --size 127 -o spectrum.npy");
TRANSFORM(hfft2, C2R, FORWARD, 2, "Hermitian-input transform along two axes",
          "fftk hfft2 z.npy -o spectrum.npy");
TRANSFORM(hfftn, C2R, FORWARD, 0, "Hermitian-input transform along any axes",
          "fftk hfftn z.npy --axes 1,0 -o spectrum.npy");
TRANSFORM(ihfft, R2C, INVERSE, 1, "inverse of hfft", "fftk ihfft x.npy -o half.npy");
TRANSFORM(ihfft2, R2C, INVERSE, 2, "inverse of hfft2", "fftk ihfft2 image.npy -o half.npy");
TRANSFORM(ihfftn, R2C, INVERSE, 0, "inverse of hfftn",
          "fftk ihfftn volume.npy --norm ortho -o half.npy");
TRANSFORM(dct, DCT2, FORWARD, 1, "cosine transform along one axis",
          "fftk dct x.npy --norm ortho -o coefficients.npy",
          "fftk dct x.npy --type 4 --size 256 -o coefficients.npy");
TRANSFORM(dctn, DCT2, FORWARD, 0, "cosine transform along any axes",
          "fftk dctn image.npy --norm ortho -o coefficients.npy");
TRANSFORM(idct, DCT2, INVERSE, 1, "inverse of dct", "fftk dct x.npy : idct -o back.npy");
TRANSFORM(idctn, DCT2, INVERSE, 0, "inverse of dctn",
          "fftk dctn image.npy --norm forward : idctn --norm forward --size 32,32 -o small.npy");
TRANSFORM(dst, DST2, FORWARD, 1, "sine transform along one axis",
          "fftk dst x.npy --type 1 -o modes.npy");
TRANSFORM(dstn, DST2, FORWARD, 0, "sine transform along any axes",
          "fftk dstn volume.npy --type 1 --ndim 2 -o modes.npy");
TRANSFORM(idst, DST2, INVERSE, 1, "inverse of dst", "fftk dst x.npy : idst -o back.npy");
TRANSFORM(idstn, DST2, INVERSE, 0, "inverse of dstn",
          "fftk dstn volume.npy --type 1 : idstn --type 1 -o back.npy");
