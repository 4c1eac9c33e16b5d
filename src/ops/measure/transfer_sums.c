/* A frame of the response must hold what its frame of the stimulus has caused. So the two are
 * aligned, and the frames grow while that explains more. Where the first samples settle this, the
 * rest is read once. Other signals are surveyed whole, so a pipe is spooled. */
#include "ops/measure/transfer_sums.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/measure/transfer_hits.h"
#include "ops/measure/transfer_lag.h"

enum { HEAD = 1 << 17, HEAD_BLOCK = 1 << 15, SHORTEST = 16, LONGEST = 1 << 20 };
enum { LEAST_SPANS = 4, GROWTH = 4, FRAME_BYTES = 512 /* for each sample */ };

/* Shares of the response's power. */
static const double RELATED = 0.1, EXACT = 1e-7, CLOSE = 0.002, MOST_FALL = 0.01, MOST_LOST = 0.2;
static const double HELPS = 0.8;  /* of what is not explained */
static const double GROWN = 1.25; /* of the power of the first samples */
static const double ALIKE = 0.7;  /* the cosine of the angle between two spectra */

void cross_spectra_release(cross_spectra *result) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of a struct that is replaced */
    free(result->sums[0].values);
    *result = (cross_spectra){0};
}

double cross_spectra_coherence(const cross_spectra *result, size_t bin) {
    const scaled_sums *sums = result->sums;
    const double xx = sums[CROSS_XX].values[bin];
    const double yy = sums[CROSS_YY].values[bin];
    const double cross = hypot(sums[CROSS_RE].values[bin], sums[CROSS_IM].values[bin]);
    if (!(xx > 0 && yy > 0 && cross > 0)) {
        return 0;
    }
    if (result->is_of_hits && result->frames == 1) { /* one frame agrees with itself */
        return fmax(1 - result->noise / yy, 0);
    }
    return fmin(
        ldexp(cross / xx * (cross / yy),
              2 * sums[CROSS_RE].exponent - sums[CROSS_XX].exponent - sums[CROSS_YY].exponent),
        1);
}

/* Any two offsets are coherent, so the bins of one count only where there is nothing else. */
enum { OFFSET_BINS = 2 };

static size_t varying_end(const cross_spectra *result) {
    const size_t bins = result->sums[0].count;
    return bins == result->size ? bins - 1 : bins;
}

static void judge(cross_spectra *result) {
    double stimulus = 0;
    double response = 0;
    double explained = 0;
    for (size_t bin = OFFSET_BINS; bin < varying_end(result); bin++) {
        stimulus += result->sums[CROSS_XX].values[bin];
        response += result->sums[CROSS_YY].values[bin];
        explained += result->sums[CROSS_YY].values[bin] * cross_spectra_coherence(result, bin);
    }
    const double chance = result->frames > 1 ? 1 / (double)result->frames : 0;
    result->explained = response > 0 ? fmax(explained / response - chance, 0) / (1 - chance) : 0;
    result->stimulus =
        scaling_log10(stimulus / (double)result->frames, result->sums[CROSS_XX].exponent);
    result->response =
        scaling_log10(response / (double)result->frames, result->sums[CROSS_YY].exponent);
}

static bool keep_total(void *context, power_total *total) {
    cross_spectra *result = context;
    const size_t bins = total->sums->count;
    for (size_t part = 0; part < CROSS_SUMS; part++) {
        double *values = result->sums[0].values + part * bins;
        memcpy(values, total->sums[part].values, bins * sizeof *values);
        result->sums[part] = (scaled_sums){bins, values, NULL, total->sums[part].exponent};
    }
    result->frames = total->frames;
    return true;
}

/* Replaces the result, and closes the stream unless it is the input. It takes NULL. */
static bool sum_frames(const welch *asked, stream *both, size_t size, ptrdiff_t lag,
                       cross_spectra *result) {
    welch average = *asked;
    average.fold.input = both;
    average.default_size = size;
    cross_spectra_release(result);
    bool well = both != NULL && welch_plan(&average);
    if (well) {
        *result = (cross_spectra){.size = average.size, .lag = lag};
        result->sums[0].values = calloc(average.fold.bins, CROSS_SUMS * sizeof(double));
        well = (result->sums[0].values != NULL || report_no_memory(both->limits->report)) &&
               welch_run(&average, keep_total, result);
    }
    if (well) {
        judge(result);
    }
    welch_release(&average);
    stream_close(both != asked->fold.input ? both : NULL);
    return well;
}

static size_t longest_frame(const stream *both, ptrdiff_t lag) {
    const size_t spans = (signals_length(&both->layout) - (size_t)labs(lag)) / LEAST_SPANS;
    const size_t most =
        size_min(size_min(spans, LONGEST), budget_bytes(both->limits) / FRAME_BYTES);
    size_t size = SHORTEST;
    while (2 * size <= most) {
        size *= 2;
    }
    return size;
}

/* For a seekable stream. */
static bool sum_aligned(const welch *asked, stream *both, size_t size, ptrdiff_t lag,
                        cross_spectra *result) {
    return sum_frames(asked, pair_aligned(both, lag, SIZE_MAX),
                      size_min(size, longest_frame(both, lag)), lag, result);
}

/* The trial becomes the result, or is released. */
static void take_if(bool is_better, cross_spectra *trial, cross_spectra *result) {
    cross_spectra_release(is_better ? result : trial);
    if (is_better) {
        *result = *trial;
    }
}

/* A tone matches at many lags, so one is kept only if it explains more. */
static bool try_lag(const welch *asked, stream *both, ptrdiff_t lag, cross_spectra *result) {
    cross_spectra trial = {0};
    const double lost = 1 - result->explained;
    if (lag == 0 || lost < EXACT) {
        return true;
    }
    const bool well = sum_aligned(asked, both, asked->default_size, lag, &trial);
    take_if(well && trial.explained > result->explained + fmin(lost / 2, CLOSE * result->explained),
            &trial, result);
    return well;
}

/* *is_short if the longest frames that the signals allow still explain more than those before. */
static bool grow_frames(const welch *asked, stream *both, cross_spectra *result, bool *is_short) {
    const size_t longest = longest_frame(both, result->lag);
    bool well = true;
    bool helps = true;
    if (result->size == longest && longest > SHORTEST && 1 - result->explained > CLOSE) {
        cross_spectra shorter = {0};
        well = sum_aligned(asked, both, longest / GROWTH, result->lag, &shorter);
        helps = 1 - result->explained < HELPS * (1 - shorter.explained);
        cross_spectra_release(&shorter);
    }
    while (well && helps && result->size < longest && 1 - result->explained > CLOSE) {
        cross_spectra trial = {0};
        well = sum_aligned(asked, both, GROWTH * result->size, result->lag, &trial);
        helps = well && 1 - trial.explained < HELPS * (1 - result->explained);
        take_if(helps, &trial, result);
    }
    *is_short = helps && 1 - result->explained > CLOSE;
    return well;
}

static bool try_hits(const welch *asked, const pair_levels *levels, bool as_one,
                     cross_spectra *result) {
    hit_sums hits;
    const bool well =
        hits_sum(levels, size_min(asked->default_size, levels->length), as_one, &hits);
    cross_spectra trial = {.size = hits.size,
                           .frames = hits.count,
                           .lag = hits.lag,
                           .is_of_hits = true,
                           .noise = hits.noise};
    memcpy(trial.sums, hits.sums, sizeof trial.sums);
    if (well && hits.count > 0) {
        judge(&trial);
    }
    take_if(well && hits.count > 0, &trial, result);
    return well && (!hits.is_cut ||
                    stream_fail(levels->both, "it ends while the response to the hit still rings, "
                                              "so the gain would be wrong; record for longer"));
}

static bool survey_frames(const welch *asked, const pair_levels *levels, cross_spectra *result) {
    stream *both = levels->both;
    const size_t starts[SIDES] = {pair_levels_onset(levels, STIMULUS),
                                  pair_levels_onset(levels, RESPONSE)};
    const size_t leads[SIDES] = {starts[0] - size_min(starts[0], HEAD_BLOCK),
                                 starts[1] - size_min(starts[1], HEAD_BLOCK)};
    ptrdiff_t lag = 0;
    bool is_short = false;
    if (!sum_aligned(asked, both, asked->default_size, 0, result) ||
        (1 - result->explained >= EXACT &&
         !pair_find_lag(both, levels->length, 2UL * HEAD_BLOCK, leads, &lag)) ||
        !try_lag(asked, both, lag, result) || !grow_frames(asked, both, result, &is_short) ||
        (is_short && !try_hits(asked, levels, true, result))) {
        return false;
    }
    return !is_short || result->is_of_hits || 1 - result->explained < MOST_LOST ||
           stream_fail(both,
                       "the response rings for longer than frames of %zu samples, so the gain "
                       "would read low; record for longer, or until it has died away",
                       result->size);
}

static bool survey(const welch *asked, stream *both, cross_spectra *result) {
    pair_levels levels;
    const bool well =
        pair_levels_read(both, &levels) &&
        (!pair_levels_are_sparse(&levels) || try_hits(asked, &levels, false, result)) &&
        (result->is_of_hits || survey_frames(asked, &levels, result));
    pair_levels_release(&levels);
    return well;
}

typedef enum { HEAD_SETTLES, HEAD_UNRELATED, HEAD_UNCLEAR } head_verdict;

static bool judge_head(const welch *asked, stream *head, cross_spectra *result,
                       head_verdict *verdict) {
    pair_levels levels;
    bool well = pair_levels_read(head, &levels);
    const bool is_steady = well && pair_levels_are_steady(&levels);
    pair_levels_release(&levels);
    *verdict = HEAD_UNCLEAR;
    if (!is_steady) {
        return well;
    }
    ptrdiff_t lag = 0;
    bool is_short = false;
    well = pair_find_lag(head, HEAD_BLOCK, HEAD_BLOCK, (const size_t[SIDES]){0}, &lag) &&
           sum_aligned(asked, head, asked->default_size, 0, result) &&
           try_lag(asked, head, lag, result);
    if (!well || result->explained < RELATED) {
        *verdict = lag == 0 ? HEAD_UNRELATED : HEAD_UNCLEAR;
        return well;
    }
    well = grow_frames(asked, head, result, &is_short);
    const bool is_clear = result->size == asked->default_size && result->explained > 1 - MOST_LOST;
    *verdict = is_clear ? HEAD_SETTLES : HEAD_UNCLEAR;
    return well;
}

/* As they are through a delay, however long. */
static bool spectra_are_alike(const cross_spectra *result) {
    double stimulus = 0;
    double response = 0;
    double shared = 0;
    for (size_t bin = OFFSET_BINS; bin < varying_end(result); bin++) {
        stimulus += result->sums[CROSS_XX].values[bin];
        response += result->sums[CROSS_YY].values[bin];
        shared +=
            sqrt(result->sums[CROSS_XX].values[bin]) * sqrt(result->sums[CROSS_YY].values[bin]);
    }
    return shared > ALIKE * sqrt(stimulus) * sqrt(response);
}

/* The plain frames do not see the last samples. */
static bool judge_tail(stream *both, size_t size, head_verdict *verdict) {
    pair_levels levels = {0};
    stream *tail = stream_share(both);
    const size_t length = LEAST_SPANS * size;
    const bool well = tail != NULL &&
                      stream_cut(tail, signals_length(&both->layout) - length, length) &&
                      pair_levels_read(tail, &levels);
    *verdict = well && pair_levels_are_steady(&levels) ? *verdict : HEAD_UNCLEAR;
    pair_levels_release(&levels);
    stream_close(tail);
    return well;
}

/* A steady stimulus needs only the plain frames, which are quicker. */
static bool sum_long(const welch *asked, const cross_spectra *head, head_verdict verdict,
                     cross_spectra *result) {
    stream *both = asked->fold.input;
    const size_t size = asked->default_size;
    welch plain = *asked;
    plain.counts_all = false;
    if ((verdict != HEAD_SETTLES && !stream_make_seekable(both)) ||
        (verdict == HEAD_UNRELATED && !judge_tail(both, size, &verdict))) {
        return false;
    }
    if (verdict == HEAD_UNCLEAR) {
        return survey(asked, both, result);
    }
    const bool is_pipe = !stream_is_seekable(both);
    if (is_pipe) {
        pair_align_pipe(both, head->lag);
    }
    if (!sum_frames(&plain, is_pipe ? both : pair_aligned(both, head->lag, SIZE_MAX), size,
                    head->lag, result)) {
        return false;
    }
    const bool has_grown = result->stimulus > head->stimulus + log10(GROWN);
    const bool is_same = !has_grown && result->response < head->response + log10(GROWN);
    if (verdict == HEAD_SETTLES
            ? !has_grown || result->explained > head->explained - MOST_FALL
            : is_same && result->explained < RELATED && !spectra_are_alike(result)) {
        return true;
    }
    cross_spectra_release(result);
    return is_pipe ? stream_fail(both, "the stimulus changes after its first samples, so it must "
                                       "be read twice; give a file, or a later --start")
                   : survey(asked, both, result);
}

bool transfer_sum(const welch *asked, cross_spectra *result) {
    stream *both = asked->fold.input;
    size_t length = 0;
    if (!asked->counts_all) {
        return sum_frames(asked, both, asked->default_size, 0, result);
    }
    if (!signals_measure(both, HEAD + 1, &length)) {
        return false;
    }
    if (length <= HEAD) {
        return stream_make_seekable(both) && survey(asked, both, result);
    }
    cross_spectra early = {0};
    head_verdict verdict = HEAD_UNCLEAR;
    stream *head = pair_head(both, HEAD);
    bool well = head != NULL && judge_head(asked, head, &early, &verdict);
    stream_close(head);
    well = well && sum_long(asked, &early, verdict, result);
    cross_spectra_release(&early);
    return well;
}
