#include "data/run/headroom.h"

#include <math.h>

#include "data/run/frames.h"
#include "data/run/rows.h"
#include "data/store.h"
#include "tensor/overflow.h"

typedef struct {
    dtype type;
    double peak;
} peak_search;

static bool find_peak(void *context, const row_block *part) {
    const peak_search *search = context;
    *(double *)part->out = scaling_peak(search->type, part->inputs[0], part->count);
    return true;
}

static bool keep_peak(void *context, const row_block *part) {
    peak_search *search = context;
    const double found = *(const double *)part->out;
    search->peak = isfinite(found) ? fmax(search->peak, found) : INFINITY;
    return true;
}

bool headroom_peak(stream *input, dtype type, double *peak) {
    if (!stream_settle(input)) {
        return false;
    }
    peak_search search = {type, 0};
    const row_job job = {.inputs = {{input, type, 1}},
                         .rows = layout_elements(&input->layout),
                         .out.fixed = sizeof(double),
                         .compute = find_peak,
                         .gather = keep_peak,
                         .context = &search};
    const bool well = rows_run(&job, input->limits);
    *peak = search.peak;
    return well;
}

static bool note_non_finite(void *context, const frame_block *frames) {
    (void)context;
    for (size_t i = 0; i < frames->signals; i++) {
        frames_note_non_finite(frames, frames->first_signal + i);
    }
    return true;
}

bool headroom_warn_of_non_finite(stream *signal, dtype type) {
    frame_job search = {
        .input = signal, .type = type, .cut = {.size = 1, .hop = 1}, .compute = note_non_finite};
    const bool well = frames_plan(&search) && frames_run(&search);
    frames_release(&search);
    return well;
}

bool headroom_restore(dtype type, void *results, size_t count, int exponent, report *problems) {
    if (exponent > 0 && scaling_excess(type, scaling_peak(type, results, count), exponent) > 0) {
        return headroom_refuse(type, problems);
    }
    scaling_apply(type, results, results, count, exponent);
    return true;
}

bool headroom_ran_out(dtype result_type, const void *results, size_t result_count, dtype type,
                      const void *samples, size_t count) {
    return overflow_happened() && !isfinite(scaling_peak(result_type, results, result_count)) &&
           isfinite(scaling_peak(type, samples, count));
}

bool headroom_refuse(dtype type, report *problems) {
    return report_fail(problems, "the result is too large for %s; %s", dtype_name(type),
                       dtype_precision(type) == FFTK_DOUBLE ? "scale the input down with mul"
                                                            : "give --precision double");
}
