#include "data/run/frames_non_finite.h"

#include <math.h>
#include <stdio.h>

#include "base/checked.h"

enum { PHRASE_BYTES = 128 };

static bool is_finite_at(const void *samples, dtype type, size_t index) {
    const size_t last = type.is_complex ? 1 : 0;
    const size_t at = index * (last + 1);
    const float *singles = samples;
    const double *doubles = samples;
    return dtype_precision(type) == FFTK_SINGLE
               ? isfinite(singles[at]) && isfinite(singles[at + last])
               : isfinite(doubles[at]) && isfinite(doubles[at + last]);
}

/* Blocks finish in any order, so the least place wins. */
static void keep_earliest(frame_job *job, size_t place) {
    size_t known = atomic_load(&job->non_finite);
    while ((known == 0 || place < known) &&
           !atomic_compare_exchange_weak(&job->non_finite, &known, place)) {
    }
}

/* Padding is left out, and so are the samples between frames that lie far apart. */
void frames_note_non_finite(const frame_block *frames, size_t signal) {
    frame_job *job = frames->job;
    const void *samples = frame_samples(frames, signal);
    const ptrdiff_t start = framing_start(&job->cut, frames->first);
    const size_t known = atomic_load(&job->non_finite);
    const size_t end = size_min(frames->length, known == 0 ? SIZE_MAX : known / job->signals + 1);
    for (size_t i = start < 0 ? (size_t)-start : 0; i < framing_span(&job->cut, frames->count);
         i++) {
        const size_t sample = (size_t)(start + (ptrdiff_t)i);
        if (sample >= end) {
            return;
        }
        if (!is_finite_at(samples, job->type, i) && i % job->cut.hop < job->cut.size) {
            keep_earliest(job, 1 + sample * job->signals + signal);
            return;
        }
    }
}

bool frames_warn_of_non_finite(const frame_job *job) {
    const size_t place = atomic_load(&job->non_finite);
    if (!stream_finish(job->input)) {
        return false;
    }
    if (place == 0 || job->input->is_spoilt) {
        return true;
    }
    job->input->is_spoilt = true;
    const stream *info = job->input;
    const size_t sample = (place - 1) / job->signals;
    const size_t signal = (place - 1) % job->signals;
    char whose[PHRASE_BYTES] = "";
    char when[PHRASE_BYTES] = "";
    if (job->signals > 1) {
        (void)snprintf(whose, sizeof whose, " of signal %zu", signal + 1);
    }
    if (signals_rate(info) != 0) {
        (void)snprintf(when, sizeof when, " (at %.10g s)",
                       signals_start(info) + (double)sample / signals_rate(info));
    }
    report_warn(
        job->input->limits->report,
        "%s: the sample at index %zu%s%s is a NaN or an infinity, which spoils every result "
        "that it has a part in",
        info->name, sample, whose, when);
    return true;
}
