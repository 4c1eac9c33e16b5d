#include "ops/analysis/pieces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/stage.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"

enum { RUN = 1024 };
static const double LONGEST_PIECE = 0x1p32;

typedef struct {
    size_t piece, sample_bytes;
} padding;

static size_t padded_length(const void *context, size_t samples) {
    const padding *job = context;
    return size_round_up(samples, job->piece);
}

/* Frames beyond the end come as zeros. */
static void copy_samples(const void *context, const frame_run *run) {
    const padding *job = context;
    memcpy(run->out, run->samples, run->steps * job->sample_bytes);
}

bool pieces_stage(stream *input, double seconds, dtype type) {
    report *problems = input->limits->report;
    const double samples = round(seconds * signals_rate(input));
    if (samples < 1 || samples > LONGEST_PIECE) {
        return report_fail(problems, "--chunk: %.10g s is %s at %.10g Hz", seconds,
                           samples < 1 ? "less than a sample" : "too long", signals_rate(input));
    }
    if (input->layout.rank + 2 > MAX_RANK) {
        return report_fail(problems, "%s: the result's rank would be more than %d", input->name,
                           MAX_RANK);
    }
    const size_t piece = (size_t)samples;
    padding *job = malloc(sizeof *job);
    if (job == NULL) {
        return report_no_memory(problems);
    }
    *job = (padding){piece, dtype_size(type)};
    const stage_spec spec = {.type = type,
                             .cut = framing_padded(RUN, RUN, PAD_NONE),
                             .result_type = type,
                             .steps = RUN,
                             .length = padded_length,
                             .compute = copy_samples,
                             .release = free,
                             .context = job};
    if (!stage_add(input, &spec) || !stream_learn_shape(input) || !stream_reorder(input, ORDER_C)) {
        return false;
    }
    layout cut = input->layout;
    cut.order = ORDER_C;
    cut.shape[cut.rank - 1] /= piece;
    cut.shape[cut.rank++] = piece;
    tensor_labels labels = input->labels;
    axis_label *pieces = &labels.axes[cut.rank - 2];
    pieces[1] = (axis_label){
        .name = pieces->name, .unit = pieces->unit, .span = pieces->span, .per = pieces->per};
    pieces->name = "piece";
    pieces->span *= samples;
    pieces->record = NULL;
    const bool well = stream_reshape(input, &cut);
    input->labels = labels;
    return well;
}
