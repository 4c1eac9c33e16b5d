#include "ops/analysis/stft.h"

#include "data/run/stage.h"

static void transform(const void *engine, const frame_run *run) {
    analyser_transform(engine, run->scratch, run->samples, run->count, run->out);
}

static void release(void *engine) {
    analyser_destroy(engine);
}

bool stft_stage(stream *input, const frame_options *options) {
    framing cut;
    analyser *engine = NULL;
    if (!frame_options_open(options, input, &cut, &engine)) {
        return false;
    }
    const analyser_info *info = analyser_describe(engine);
    const stage_spec spec = {
        .type = frame_options_type(options, input),
        .cut = cut,
        .result_type = dtype_working(options->precision, true),
        .steps = 1,
        .rows = info->bins,
        .scratch = {0, info->room_bytes},
        .held_bytes = info->held_bytes,
        .compute = transform,
        .release = release,
        .context = engine,
    };
    return stage_add(input, &spec);
}
