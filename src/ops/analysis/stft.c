#include "data/run/stage.h"
#include "ops/analysis/frame_options.h"
#include "ops/inputs.h"

static void transform(const void *engine, const frame_run *run) {
    analyser_transform(engine, run->scratch, run->samples, run->count, run->out);
}

static void release(void *engine) {
    analyser_destroy(engine);
}

static bool label_spectra(stream *spectra, const framing *cut, const transform_record *record) {
    axis_label *frames = signals_axis(spectra);
    axis_label *bins = frames - 1;
    *frames = axis_of_frames(&record->original, cut);
    frames->record = record;
    if (!axis_of_frequency(spectra->limits, &record->original, cut->size, bins)) {
        return false;
    }
    bins->is_wrapped = record->two_sided && axis_has_coordinates(bins);
    bins->start = record->two_sided ? bins->start : 0;
    return true;
}

static stream *open_spectra(invocation *call) {
    stream *signal = call_input(call, 0);
    frame_options options = {0};
    framing cut;
    analyser *engine = NULL;
    transform_record *record = NULL;
    if (signal == NULL || !call_frame_options(call, signal, signals_rate(signal), &options) ||
        !frame_options_open(&options, signal, &cut, &engine, &record)) {
        return NULL;
    }
    const analyser_info *info = analyser_describe(engine);
    const stage_spec spec = {
        .type = frame_options_type(&options, signal),
        .cut = cut,
        .result_type = dtype_working(options.precision, true),
        .steps = 1,
        .rows = info->bins,
        .scratch = {0, info->room_bytes},
        .held_bytes = info->held_bytes,
        .input_length = &record->length,
        .compute = transform,
        .release = release,
        .context = engine,
    };
    call->usual_order = ORDER_F;
    return stage_add(signal, &spec) && label_spectra(signal, &cut, record) ? signal : NULL;
}

const op stft_op = {
    .name = "stft",
    .summary = "short-time Fourier transform",
    .description = "Writes (..., bins, frames), unscaled, as librosa does. The size is 2048, the\n"
                   "window hann, and the hop a quarter of the window. The output is in Fortran\n"
                   "order, and with --to raw each frame is written once its samples have come.",
    .examples =
        EXAMPLES("fftk stft speech.wav -o frames.npy",
                 "fftk stft music.wav -n 512 --hop 128 --part db -o levels.npy",
                 "fftk stft --from cu8 -n 256 --part power --to raw < capture.cu8 > power.raw"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .writes = WRITES_TENSOR,
    .shared = SHARED({&frame_option_set, NULL}, RESAMPLE_OPTION, PRECISION_OPTION),
    .open = open_spectra,
};
