/* The Fourier, cosine and sine transforms. */

#include <string.h>

#include "data/signals.h"
#include "fft/kind.h"
#include "ops/old/deliver.h"
#include "ops/old/requests.h"
#include "ops/transform/transform.h"

typedef struct {
    fftk_kind kind; /* type 2 stands for all four */
    fftk_direction direction;
    size_t axes_taken; /* 0 for any number */
} transform_variant;

static fftk_kind kind_of(const invocation *call) {
    const fftk_kind kind = ((const transform_variant *)call->op->variant)->kind;
    const unsigned type = settings_of(call)->cosine_type;
    return type == 0 ? kind : (fftk_kind)(kind - kind_type(kind) + type);
}

static transform_request request_of(const invocation *call, fftk_precision precision) {
    const transform_variant *variant = call->op->variant;
    const settings *options = settings_of(call);
    return (transform_request){
        .name = call->op->name,
        .kind = kind_of(call),
        .direction = variant->direction,
        .norm = options->norm,
        .precision = precision,
        .axes_taken = variant->axes_taken,
        .axes = {options->axes.count, options->axes.values},
        .ndim = options->ndim,
        .size_count = options->sizes.count,
        .sizes = options->sizes.values,
        .shift = options->shift,
        .centered = options->centered,
        .like_name = call->like.name,
        .like_length = call->like.length,
    };
}

static bool is_standard_input(const char *path) {
    return path == NULL || strcmp(path, "-") == 0;
}

/* DY is laid out as the output would be, and the gradient as the input is. */
static bool run_gradient(const invocation *call, stream *input) {
    const transform_variant *variant = call->op->variant;
    const settings *options = settings_of(call);
    read_request reading = side_request(call);
    const bool is_complex = kind_is_real_to_real(variant->kind) ? input->layout.type.is_complex
                                                                : variant->kind != FFTK_C2R;
    reading.select.pairs = (options->pairs || options->out_pairs) && is_complex;
    stream *output_gradient = NULL;
    if (!open_requested(call, options->grad, &reading, &output_gradient)) {
        return false;
    }
    const transform_request request =
        request_of(call, working_precision(call, input, output_gradient));
    destination target = output_target(call, signals_rate(input), ORDER_C);
    target.request.pairs = input_request(call, 0).select.pairs;
    const bool done = transform_gradient(&request, input, output_gradient, &target);
    stream_close(output_gradient);
    return done;
}

static bool run_forward(const invocation *call, stream *input) {
    const transform_request request = request_of(call, working_precision(call, input, NULL));
    const destination target = output_target(call, signals_rate(input), ORDER_C);
    return transform_run(&request, input, &target);
}

static bool run(invocation *call) {
    const transform_variant *variant = call->op->variant;
    const char *gradient = settings_of(call)->grad;
    if (gradient != NULL && is_standard_input(gradient) && is_standard_input(call->inputs[0])) {
        return report_fail(call->limits.report, "INPUT and --grad cannot both be standard input");
    }
    stream *input = NULL;
    if (!(variant->kind == FFTK_R2C ? open_real_input : open_input)(call, 0, &input)) {
        return false;
    }
    const bool done = gradient != NULL ? run_gradient(call, input) : run_forward(call, input);
    stream_close(input);
    return done;
}

#define COMMON_OPTIONS TENSOR_OPTIONS, OPTION_AXES, OPTION_SIZES, OPTION_NORM, OPTION_GRAD
#define OPTIONS_C2C COMMON_OPTIONS, OPTION_SHIFT, OPTION_CENTERED
#define OPTIONS_R2C COMMON_OPTIONS
#define OPTIONS_C2R COMMON_OPTIONS
#define OPTIONS_DCT2 COMMON_OPTIONS, OPTION_TYPE
#define OPTIONS_DST2 OPTIONS_DCT2

#define NOTES_C2C "The result is complex, with zero frequency first.\n"
#define NOTES_R2C                                                                                  \
    "The input is real. The last axis transformed gives only n/2 + 1 bins, as the\n"               \
    "others mirror them.\n"
#define NOTES_C2R                                                                                  \
    "The result is real. Along the last axis transformed, its length is\n"                         \
    "2 * (bins - 1) unless --size or --like gives it, as an odd length needs.\n"
#define NOTES_DCT2                                                                                 \
    "The result is SciPy's, and --norm ortho makes it orthonormal. Real input gives\n"             \
    "a real result; complex input has its two parts transformed.\n"
#define NOTES_DST2 NOTES_DCT2

#define AXES_1 "Transforms the last axis, or the one in --axes.\n"
#define AXES_2 "Transforms the last two axes, or the two in --axes.\n"
#define AXES_0 "Transforms all axes, or those that --axes, --ndim or --size picks.\n"

/* The list of options ends at the first OPTION_END. */
#define TRANSFORM(word, KIND, DIRECTION, axes, what, ...)                                          \
    const op word##_op = {                                                                         \
        .name = #word,                                                                             \
        .summary = (what),                                                                         \
        .description = AXES_##axes NOTES_##KIND "The default --norm is backward.",                 \
        .operands = {"INPUT"},                                                                     \
        .is_shared = true,                                                                         \
        .writes = WRITES_TENSOR,                                                                   \
        .old_options = OPTIONS(OPTIONS_##KIND, (axes) == 0 ? OPTION_NDIM : OPTION_END),            \
        .examples = EXAMPLES(__VA_ARGS__),                                                         \
        .variant = &(const transform_variant){FFTK_##KIND, FFTK_##DIRECTION, axes},                \
        .old_run = run}

TRANSFORM(fft, C2C, FORWARD, 1, "Fourier transform along one axis",
          "fftk fft z.npy -o spectrum.npy",
          "fftk fft capture.cu8 --size 4096 --shift --part db -o levels.csv",
          "fftk fft x.npy --grad z.npy -o gradient.npy");
TRANSFORM(fft2, C2C, FORWARD, 2, "Fourier transform along two axes",
          "fftk fft2 image.npy --centered --part abs -o pattern.npy");
TRANSFORM(fftn, C2C, FORWARD, 0, "Fourier transform along any axes",
          "fftk fftn volume.npy --axes 0,2 --size 64,-1 --norm ortho --shift -o centred.npy");
TRANSFORM(ifft, C2C, INVERSE, 1, "inverse of fft",
          "fftk fft x.npy | fftk ifft --part real -o back.npy");
TRANSFORM(ifft2, C2C, INVERSE, 2, "inverse of fft2",
          "fftk fft2 image.npy --centered | fftk ifft2 --centered --size 128,128 -o zoom.npy");
TRANSFORM(ifftn, C2C, INVERSE, 0, "inverse of fftn",
          "fftk ifftn volume.npy --ndim 2 --norm ortho --out-pairs -o pairs.npy");
TRANSFORM(rfft, R2C, FORWARD, 1, "transform of real input, to half a spectrum",
          "fftk rfft music.wav --part db -o spectrum.npy",
          "fftk rfft scope.csv --part abs -o amplitudes.csv");
TRANSFORM(rfft2, R2C, FORWARD, 2, "real-input transform along two axes",
          "fftk rfft2 image.npy --size 128,128 -o padded.npy");
TRANSFORM(rfftn, R2C, FORWARD, 0, "real-input transform along any axes",
          "fftk rfftn volume.npy --memory 64M -o spectrum.npy");
TRANSFORM(irfft, C2R, INVERSE, 1, "inverse of rfft",
          "fftk rfft speech.wav | fftk irfft --like speech.wav -o back.wav");
TRANSFORM(irfft2, C2R, INVERSE, 2, "inverse of rfft2",
          "fftk rfft2 image.npy | fftk irfft2 --like image.npy -o back.npy");
TRANSFORM(irfftn, C2R, INVERSE, 0, "inverse of rfftn",
          "fftk rfftn volume.npy | fftk irfftn --size 8,8,8 -o back.npy");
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
TRANSFORM(idct, DCT2, INVERSE, 1, "inverse of dct", "fftk dct x.npy | fftk idct -o back.npy");
TRANSFORM(
    idctn, DCT2, INVERSE, 0, "inverse of dctn",
    "fftk dctn image.npy --norm forward | fftk idctn --norm forward --size 32,32 -o small.npy");
TRANSFORM(dst, DST2, FORWARD, 1, "sine transform along one axis",
          "fftk dst x.npy --type 1 -o modes.npy");
TRANSFORM(dstn, DST2, FORWARD, 0, "sine transform along any axes",
          "fftk dstn volume.npy --type 1 --ndim 2 -o modes.npy");
TRANSFORM(idst, DST2, INVERSE, 1, "inverse of dst", "fftk dst x.npy | fftk idst -o back.npy");
TRANSFORM(idstn, DST2, INVERSE, 0, "inverse of dstn",
          "fftk dstn volume.npy --type 1 | fftk idstn --type 1 -o back.npy");
