#include "ops/analysis/power_fold.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "ops/analysis/power_fold_even.h"
#include "ops/analysis/power_fold_whole.h"
#include "signal/frame_fft.h"
#include "signal/levelling.h"
#include "tensor/convert.h"

/* A block's scratch, in this order. A fold has only the buffers that it uses. */
enum { ROOM, SPECTRA_X, SPECTRA_Y, FRAME_WIDE, FRAME_NARROW, POWER_WIDE, POWER_NARROW, BUFFERS };

static const dtype DOUBLES = {SCALAR_FLOAT64, false};

static dtype real_type(const power_fold *fold) {
    return (dtype){fold->type.part, false};
}

static size_t buffer_offset(const power_fold *fold, size_t which) {
    const analyser_info *info = analyser_describe(fold->engine);
    const size_t narrow = dtype_size(real_type(fold));
    const size_t spectra = fold->is_cross ? info->batch * 2 * fold->bins * narrow : 0;
    const size_t reals = fold->levels ? fold->cut.size * (fold->type.is_complex ? 2 : 1) : 0;
    const size_t bins = fold->condense != NULL ? fold->bins : 0;
    const size_t bytes[BUFFERS] = {
        [ROOM] = info->room_bytes,       [SPECTRA_X] = spectra,
        [SPECTRA_Y] = spectra,           [FRAME_WIDE] = reals * sizeof(double),
        [FRAME_NARROW] = reals * narrow, [POWER_WIDE] = bins * sizeof(double),
        [POWER_NARROW] = bins * narrow};
    size_t offset = 0;
    for (size_t i = 0; i < which; i++) {
        offset += size_round_up(bytes[i], CACHE_LINE);
    }
    return offset;
}

static void *buffer(const power_fold *fold, void *scratch, size_t which) {
    return (char *)scratch + buffer_offset(fold, which);
}

/* Runs. */

static bool has_many_runs(const power_fold *fold) {
    return fold->stretch_end != NULL || fold->levels || fold->is_live;
}

static size_t run_bytes(const power_fold *fold) {
    return fold->parts * fold->width * dtype_size(fold->run_type);
}

static size_t totals_in(const power_fold *fold, size_t signals) {
    return fold->is_cross ? size_min(signals, 1) : signals;
}

/* The first runs of all totals lie together, so that the memory of others may stay untouched. */
run_slot fold_slot(const power_fold *fold, const frame_block *frames, size_t total, size_t run) {
    const size_t totals = totals_in(fold, frames->signals);
    const size_t runs = has_many_runs(fold) ? frames->count : fold->counts_all ? EVEN_STEPS : 1;
    const size_t place = fold->counts_all ? run * totals + total : total * runs + run;
    run_note *notes = frames->out;
    return (run_slot){notes + place, (char *)(notes + totals * runs) + place * run_bytes(fold)};
}

static const char *samples_at(const power_fold *fold, const frame_block *frames, size_t signal,
                              size_t frame) {
    return (const char *)frame_samples(frames, frames->first_signal + signal) +
           (frame - frames->first) * fold->cut.hop * dtype_size(fold->type);
}

run_start fold_start(const power_fold *fold, const frame_block *frames, size_t total, size_t frame,
                     size_t shift) {
    const size_t bytes = shift * dtype_size(fold->type);
    return (run_start){{samples_at(fold, frames, total, frame) + bytes,
                        fold->is_cross ? samples_at(fold, frames, 1, frame) + bytes : NULL}};
}

/* The samples of a frame that are the signal's own. */
typedef struct {
    size_t from, to;
} frame_part;

static frame_part own_part(const framing *cut, size_t frame, size_t length) {
    const size_t start = frame * cut->hop; /* counting the zeros before */
    return (frame_part){cut->before - size_min(start, cut->before),
                        size_min(size_add(length, cut->before) - start, cut->size)};
}

static bool is_end_frame(const power_fold *fold, const frame_block *frames, size_t frame) {
    const frame_part own = own_part(&fold->cut, frame, frames->length);
    return fold->levels && own.to - own.from < fold->cut.size;
}

static size_t stretch_end(const power_fold *fold, size_t frame) {
    return fold->stretch_end != NULL ? fold->stretch_end(fold->context, frame) : SIZE_MAX;
}

/* A live block is what has arrived, so there each frame is a run, and the blocks do not show. */
static size_t run_end(const power_fold *fold, const frame_block *frames, size_t first) {
    if (fold->is_live || is_end_frame(fold, frames, first)) {
        return first + 1;
    }
    size_t end = size_min(stretch_end(fold, first), frames->first + frames->count);
    while (is_end_frame(fold, frames, end - 1)) {
        end--;
    }
    return end;
}

/* Summing a block's runs, on any thread. */

/* Gives the exponent of the values. `scale` is that of the powers in POWER_NARROW. */
static int condense_run(const power_fold *fold, void *scratch, levelled run, frame_scale scale,
                        void *values) {
    double *power = buffer(fold, scratch, POWER_WIDE);
    const int exponent = scale.exponent + run.exponent;
    const int common = run.line > 0 ? (int)fmax(exponent, logb(run.line) + run.exponent) : exponent;
    const double line = ldexp(run.line, run.exponent - common);
    convert(DOUBLES, power, real_type(fold), buffer(fold, scratch, POWER_NARROW), fold->bins, NULL);
    if (exponent > EXPONENT_OF_SILENCE / 2) {
        scaling_apply(DOUBLES, power, power, fold->bins, 2 * (exponent - common));
    }
    const double lines = line * line + ldexp(scale.line, 2 * (exponent - common));
    fold->condense(fold->context, &(run_power){power, lines, 2 * common}, values);
    return 2 * common;
}

static void sum_power(const power_fold *fold, void *scratch, const void *samples, size_t count,
                      levelled run, run_slot slot) {
    const frame_scale scale =
        analyser_fold(fold->engine, scratch, samples, count, fold->average,
                      fold->condense != NULL ? buffer(fold, scratch, POWER_NARROW) : slot.values);
    const int exponent = scale.exponent + run.exponent;
    slot.note->exponents[0] = fold->condense != NULL
                                  ? condense_run(fold, scratch, run, scale, slot.values)
                                  : 2 * exponent;
    slot.note->is_spoilt = !scale.is_finite;
}

static void sum_end_frame(const power_fold *fold, const frame_block *frames, const char *samples,
                          size_t frame, run_slot slot) {
    const frame_part own = own_part(&fold->cut, frame, frames->length);
    const leveller how = {fold->type,    fold->cut.size,
                          fold->weights, buffer(fold, frames->scratch, FRAME_WIDE),
                          false,         fold->trend_degree};
    void *level = buffer(fold, frames->scratch, FRAME_NARROW);
    const levelled run =
        level_frame(&how, samples + own.from * dtype_size(fold->type), own.from, own.to, level);
    sum_power(fold, frames->scratch, level, 1, run, slot);
}

static void sum_scaled_cross(const power_fold *fold, void *scratch, run_start start, size_t count,
                             const int exponents[2], run_slot slot) {
    const measure_kernels *kernels = measure_kernels_for(dtype_precision(fold->type));
    const size_t batch = analyser_describe(fold->engine)->batch;
    const size_t spectrum_bytes = 2 * fold->bins * dtype_size(real_type(fold));
    char *const spectra[] = {buffer(fold, scratch, SPECTRA_X), buffer(fold, scratch, SPECTRA_Y)};
    memset(slot.values, 0, run_bytes(fold));
    for (size_t done = 0; done < count; done += batch) {
        const size_t taken = size_min(batch, count - done);
        for (size_t i = 0; i < 2; i++) {
            analyser_transform_scaled(fold->engine, scratch,
                                      start.samples[i] +
                                          done * fold->cut.hop * dtype_size(fold->type),
                                      taken, exponents[i], spectra[i]);
        }
        for (size_t at = 0; at < taken * spectrum_bytes; at += spectrum_bytes) {
            kernels->cross_add(slot.values, spectra[0] + at, spectra[1] + at, fold->bins);
        }
    }
}

/* The sums show whether the samples need a look, so ordinary ones are read only once. */
static void sum_cross(const power_fold *fold, void *scratch, run_start start, size_t count,
                      run_slot slot) {
    const size_t sum_bytes = fold->bins * dtype_size(real_type(fold));
    int exponents[2] = {0, 0};
    sum_scaled_cross(fold, scratch, start, count, exponents, slot);
    if (!analyser_lost_nothing(fold->engine, slot.values + CROSS_XX * sum_bytes) ||
        !analyser_lost_nothing(fold->engine, slot.values + CROSS_YY * sum_bytes)) {
        for (size_t i = 0; i < 2; i++) {
            exponents[i] = analyser_measure(fold->engine, start.samples[i], count).exponent;
        }
        sum_scaled_cross(fold, scratch, start, count, exponents, slot);
    }
    int *noted = slot.note->exponents;
    noted[CROSS_XX] = 2 * exponents[0];
    noted[CROSS_YY] = 2 * exponents[1];
    noted[CROSS_RE] = noted[CROSS_IM] = exponents[0] + exponents[1];
    slot.note->is_spoilt = false;
}

void fold_sum(const power_fold *fold, void *scratch, run_start start, size_t count, run_slot slot) {
    if (fold->is_cross) {
        sum_cross(fold, scratch, start, count, slot);
    } else {
        sum_power(fold, scratch, start.samples[0], count, (levelled){0}, slot);
    }
}

/* Runs of one frame are transformed together, since a batch costs no more than one frame. */
static void take_each_power(const power_fold *fold, const frame_block *frames, size_t signal) {
    const void *samples = samples_at(fold, frames, signal, frames->first);
    const frame_scale scale = analyser_measure(fold->engine, samples, frames->count);
    const run_slot slot = fold_slot(fold, frames, signal, 0);
    analyser_power(fold->engine, frames->scratch, samples, frames->count, scale.exponent,
                   slot.values);
    for (size_t run = 0; run < frames->count; run++) {
        slot.note[run] = (run_note){.exponents = {2 * scale.exponent}};
    }
    if (!scale.is_finite) {
        frames_note_non_finite(frames, frames->first_signal + signal);
    }
}

static void sum_runs(const power_fold *fold, const frame_block *frames, size_t signal) {
    for (size_t first = frames->first, run = 0; first < frames->first + frames->count; run++) {
        const size_t count = run_end(fold, frames, first) - first;
        const run_slot slot = fold_slot(fold, frames, signal, run);
        const run_start start = fold_start(fold, frames, signal, first, 0);
        if (is_end_frame(fold, frames, first)) {
            sum_end_frame(fold, frames, start.samples[0], first, slot);
        } else {
            fold_sum(fold, frames->scratch, start, count, slot);
        }
        if (slot.note->is_spoilt) {
            frames_note_non_finite(frames, frames->first_signal + signal);
        }
        first += count;
    }
    if (fold->counts_all) {
        even_sum(fold, frames, signal);
    }
}

static bool sum_block(void *context, const frame_block *frames) {
    const power_fold *fold = context;
    for (size_t i = 0; i < totals_in(fold, frames->signals); i++) {
        (fold->is_live ? take_each_power : sum_runs)(fold, frames, i);
    }
    return true;
}

/* Adding up the runs, in order. */

static void clear_total(const power_fold *fold, power_total *total) {
    for (size_t part = 0; part < fold->parts; part++) {
        scaled_sums_clear(&total->sums[part]);
    }
    total->shape = (outline){total->shape.means, fold->shape.capacity, .step = fold->shape.step};
    total->frames = 0;
    total->plain = NULL;
}

/* Hands on the totals that have frames. */
static bool visit_totals(power_fold *fold) {
    for (size_t i = 0; i < fold->total_count && fold->totals[i].frames > 0; i++) {
        power_total *total = &fold->totals[i];
        total->divisor = fold->average == AVERAGE_MAX ? 1
                         : total->plain != NULL       ? total->divisor
                                                      : (double)total->frames;
        if (!fold->visit(fold->context, total)) {
            return false;
        }
        clear_total(fold, total);
    }
    return true;
}

/* The start of a run overlaps the one before, and what follows the last frame belongs to it. */
static void extend_outline(const power_fold *fold, const frame_block *frames, size_t signal) {
    const framing *cut = &fold->cut;
    const size_t start = frames->first * cut->hop;
    const size_t known = frames->first == 0 ? cut->before : cut->size - cut->hop;
    const size_t span = framing_span(cut, frames->count);
    const size_t left = size_add(frames->length - start, cut->before);
    const size_t end = fold->counts_all && left < span + cut->hop ? left : span;
    outline_add(&fold->totals[signal].shape, dtype_precision(fold->type),
                samples_at(fold, frames, signal, frames->first) + known * dtype_size(fold->type),
                end - known);
}

void fold_add(const power_fold *fold, scaled_sums *sums, run_slot slot, int exponent) {
    const bool is_max = fold->average == AVERAGE_MAX;
    for (size_t part = 0; part < fold->parts; part++) {
        (is_max ? scaled_sums_max
                : scaled_sums_add)(&sums[part], dtype_precision(fold->run_type),
                                   slot.values + part * fold->width * dtype_size(fold->run_type),
                                   slot.note->exponents[part] + (is_max ? 0 : exponent));
    }
}

static bool add_block(void *context, const frame_block *frames) {
    power_fold *fold = context;
    bool well = frames->first > 0 || visit_totals(fold);
    size_t first = frames->first;
    for (size_t run = 0; well && first < frames->first + frames->count; run++) {
        const size_t end = run_end(fold, frames, first);
        for (size_t i = 0; i < totals_in(fold, frames->signals); i++) {
            power_total *total = &fold->totals[i];
            if (fold->counts_all) {
                even_add(fold, frames, i);
            } else {
                fold_add(fold, total->sums, fold_slot(fold, frames, i, run), 0);
            }
            if (fold->shape.capacity > 0) {
                extend_outline(fold, frames, i);
            }
            total->signal = frames->first_signal + i;
            total->first = first - total->frames;
            total->frames += end - first;
        }
        well = end < stretch_end(fold, first) || visit_totals(fold);
        first = end;
    }
    return well;
}

/* Planning. */

/* Only a sum over a whole signal of several frames is long enough to need its rounding made good,
 * and only if its terms are as exact as it is. */
static size_t sum_doubles(const power_fold *fold) {
    const bool is_long =
        fold->stretch_end == NULL && signals_length(&fold->input->layout) > fold->cut.size;
    return (is_long && dtype_precision(fold->type) == FFTK_DOUBLE ? 2 : 1) * fold->width;
}

static size_t total_doubles(const power_fold *fold) {
    return fold->parts * sum_doubles(fold) + fold->shape.capacity;
}

static bool needs_weights(const power_fold *fold) {
    return fold->counts_all || (fold->levels && fold->taper->kind != WINDOW_RECT);
}

static bool take_weights(power_fold *fold) {
    const resources *limits = fold->input->limits;
    if (!needs_weights(fold)) {
        return true;
    }
    fold->exact = window_table_borrow(limits->tables, fold->taper, fold->cut.size, DOUBLES);
    fold->weights = fold->exact != NULL ? window_table_doubles(fold->exact) : NULL;
    return fold->exact != NULL || report_no_memory(limits->report);
}

static bool hold_totals(power_fold *fold) {
    fold->total_count = totals_in(fold, fold->job.block_signals);
    fold->totals = calloc(size_max(fold->total_count, 1), sizeof *fold->totals);
    fold->memory = calloc(size_max(fold->total_count, 1), total_doubles(fold) * sizeof(double));
    if (fold->totals == NULL || fold->memory == NULL) {
        return report_no_memory(fold->input->limits->report);
    }
    double *next = fold->memory;
    for (power_total *total = fold->totals; total < fold->totals + fold->total_count; total++) {
        for (size_t part = 0; part < fold->parts; part++, next += sum_doubles(fold)) {
            double *excess = sum_doubles(fold) > fold->width ? next + fold->width : NULL;
            total->sums[part] = (scaled_sums){fold->width, next, excess, 0};
        }
        total->shape.means = next;
        next += fold->shape.capacity;
        clear_total(fold, total);
    }
    return !fold->counts_all || even_create(fold) || report_no_memory(fold->input->limits->report);
}

/* Of signals that lie one after another, since a pipe of those tells their length as a file does.
 */
static bool has_few_frames(const power_fold *fold) {
    const layout *tensor = &fold->input->layout;
    return tensor->order == ORDER_C && signals_count(tensor) > 1 &&
           2 * framing_count(&fold->cut, signals_length(tensor)) < frame_fft_batch(fold->cut.size);
}

bool power_fold_plan(power_fold *fold) {
    if (whole_fold_suits(fold)) {
        return whole_fold_plan(fold);
    }
    const analyser_spec spec = {.type = fold->type,
                                .size = fold->cut.size,
                                .hop = fold->cut.hop,
                                .taper = fold->taper,
                                .detrend = fold->detrend,
                                .levels = fold->levels && needs_weights(fold),
                                .has_few_frames = has_few_frames(fold)};
    if (!analyser_create(&spec, fold->input->limits, &fold->engine)) {
        return false;
    }
    const analyser_info *info = analyser_describe(fold->engine);
    fold->bins = info->bins;
    fold->parts = fold->is_cross ? CROSS_SUMS : 1;
    fold->width = fold->condense != NULL ? fold->width : fold->bins;
    fold->run_type = fold->condense != NULL ? DOUBLES : real_type(fold);
    fold->scratch_bytes = buffer_offset(fold, BUFFERS);
    size_t each_run = sizeof(run_note) + run_bytes(fold);
    size_t each_total = sizeof(power_total) + total_doubles(fold) * sizeof(double);
    size_t held = info->held_bytes + (needs_weights(fold) ? fold->cut.size * sizeof(double) : 0);
    framing reach = fold->cut;
    if (fold->counts_all) { /* the same frames, each with the hop that follows it */
        each_run = EVEN_STEPS * each_run + even_block_bytes();
        each_total += even_total_bytes(fold);
        held += even_held_bytes(fold);
        reach.size += reach.hop;
        reach.after += reach.hop;
    }
    const size_t sharers = fold->is_cross ? 2 : 1; /* the signals, at least, that have one total */
    fold->job = (frame_job){
        .input = fold->input,
        .type = fold->type,
        .cut = reach,
        .out = has_many_runs(fold) ? (footprint){size_ceil_div(each_run, sharers), 0}
                                   : (footprint){0, size_ceil_div(each_run, sharers)},
        .scratch = {0, fold->scratch_bytes},
        .signal_bytes = size_ceil_div(each_total, sharers),
        .held_bytes = size_add(fold->held_bytes, held),
        .needs_all_signals = fold->needs_all_signals || fold->is_cross,
        .is_live = fold->is_live,
        .compute = sum_block,
        .gather = add_block,
        .context = fold,
    };
    if (!frames_plan(&fold->job)) {
        return false;
    }
    fold->signals = fold->job.signals;
    return take_weights(fold) && hold_totals(fold);
}

bool power_fold_run(power_fold *fold) {
    if (whole_fold_suits(fold)) {
        return whole_fold_run(fold);
    }
    return frames_run(&fold->job) && visit_totals(fold) && stream_finish(fold->input);
}

void power_fold_release(power_fold *fold) {
    frames_release(&fold->job);
    analyser_destroy(fold->engine);
    even_release(fold);
    memo_return(fold->exact);
    free(fold->totals);
    free(fold->memory);
    *fold = (power_fold){0};
}
