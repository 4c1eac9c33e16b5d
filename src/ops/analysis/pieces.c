#include "ops/analysis/pieces.h"

#include <math.h>

#include "base/checked.h"
#include "data/signals.h"
#include "data/store.h"
#include "data/views/view.h"

static const double LONGEST_PIECE = 0x1p32;

bool pieces_cut(stream *input, double seconds) {
    report *problems = input->limits->report;
    const double samples = round(seconds * signals_rate(input));
    if (!signals_require_time_unit(input, "--chunk")) {
        return false;
    }
    if (samples < 1 || samples > LONGEST_PIECE) {
        return report_fail(problems, "--chunk: %.10g s is %s at %.10g Hz", seconds,
                           samples < 1 ? "less than a sample" : "too long", signals_rate(input));
    }
    if (input->layout.rank + 2 > MAX_RANK) {
        return report_fail(problems, "%s: the result's rank would be more than %d", input->name,
                           MAX_RANK);
    }
    const size_t piece = (size_t)samples;
    size_t length = 0;
    /* Signals that are computed side by side would be computed again for each of them. */
    const bool spools = input->layout.order == ORDER_F && signals_count(&input->layout) > 1;
    if (!(spools ? stream_spool(input) : stream_learn_shape(input)) ||
        !signals_measure(input, SIZE_MAX, &length) ||
        !stream_pad(input, input->layout.rank - 1, 0, size_round_up(length, piece) - length) ||
        !stream_reorder(input, ORDER_C)) {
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
