#include "ops/analysis/power_fold.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "tensor/convert.h"

/* A block's result is a note for each run of each signal, and then their values. */
typedef struct {
    int exponents[CROSS_SUMS];
    double first_energy;
} run_note;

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
    const size_t reals = fold->levels_ends ? fold->cut.size * (fold->type.is_complex ? 2 : 1) : 0;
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

static void *buffer(const power_fold *fold, const frame_block *frames, size_t which) {
    return (char *)frames->scratch + buffer_offset(fold, which);
}

/* Runs. */

static bool has_many_runs(const power_fold *fold) {
    return fold->stretch_end != NULL || fold->levels_ends || fold->is_live;
}

static size_t run_bytes(const power_fold *fold) {
    return fold->parts * fold->width * dtype_size(fold->run_type);
}

static size_t totals_in(const power_fold *fold, size_t signals) {
    return fold->is_cross ? size_min(signals, 1) : signals;
}

typedef struct {
    run_note *note;
    char *values;
} run_slot;

static run_slot slot_of(const power_fold *fold, const frame_block *frames, size_t total,
                        size_t run) {
    const size_t runs = has_many_runs(fold) ? frames->count : 1;
    run_note *notes = frames->out;
    char *values = (char *)(notes + totals_in(fold, frames->signals) * runs);
    return (run_slot){notes + total * runs + run, values + (total * runs + run) * run_bytes(fold)};
}

static const char *samples_at(const power_fold *fold, const frame_block *frames, size_t signal,
                              size_t frame) {
    return (const char *)frame_samples(frames, frames->first_signal + signal) +
           (frame - frames->first) * fold->cut.hop * dtype_size(fold->type);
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
    return fold->levels_ends && own.to - own.from < fold->cut.size;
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

/* A frame without its offset, which it had as that magnitude in bin 0. Both stand for 2^exponent
 * times as much. */
typedef struct {
    const void *samples;
    double offset;
    int exponent;
} levelled;

static levelled level_frame(const power_fold *fold, const frame_block *frames, const void *samples,
                            frame_part own) {
    const dtype wide_type = dtype_working(FFTK_DOUBLE, fold->type.is_complex);
    const size_t parts = wide_type.is_complex ? 2 : 1;
    const size_t size = fold->cut.size;
    double *wide = buffer(fold, frames, FRAME_WIDE);
    void *narrow = buffer(fold, frames, FRAME_NARROW);
    const int exponent = scaling_excess(fold->type, scaling_peak(fold->type, samples, size),
                                        scaling_growth(size) + 2);
    convert(wide_type, wide, fold->type, samples, size, NULL);
    scaling_apply(wide_type, wide, wide, size, -exponent);
    double offset = 0;
    for (size_t part = 0; part < parts; part++) {
        const double base = wide[own.from * parts + part];
        double energy = 0;
        double sum = 0;
        for (size_t i = own.from; i < own.to; i++) {
            energy += fold->weights[i] * fold->weights[i];
            sum += fold->weights[i] * fold->weights[i] * (wide[i * parts + part] - base);
        }
        const double mean = base + (energy > 0 ? sum / energy : 0);
        for (size_t i = own.from; i < own.to; i++) {
            wide[i * parts + part] -= mean;
        }
        offset = hypot(offset, mean * sqrt(energy * (double)size));
    }
    convert(fold->type, narrow, wide_type, wide, size, NULL);
    return (levelled){narrow, offset, exponent};
}

/* Gives the exponent of the values. `exponent` is that of the magnitudes in POWER_NARROW. */
static int condense_run(const power_fold *fold, const frame_block *frames, const levelled *run,
                        int exponent, void *values) {
    double *power = buffer(fold, frames, POWER_WIDE);
    const int common =
        run->offset > 0 ? (int)fmax(exponent, logb(run->offset) + run->exponent) : exponent;
    const double offset = ldexp(run->offset, run->exponent - common);
    convert(DOUBLES, power, real_type(fold), buffer(fold, frames, POWER_NARROW), fold->bins, NULL);
    if (exponent > EXPONENT_OF_SILENCE / 2) {
        scaling_apply(DOUBLES, power, power, fold->bins, 2 * (exponent - common));
    }
    fold->condense(fold->context, &(run_power){power, offset * offset, 2 * common}, values);
    return 2 * common;
}

static void sum_power(const power_fold *fold, const frame_block *frames, size_t signal,
                      size_t first, size_t count, run_slot slot) {
    levelled run = {samples_at(fold, frames, signal, first), 0, 0};
    if (fold->notes_first_energy && first == 0) {
        slot.note->first_energy = analyser_plain_energy(fold->engine, frames->scratch, run.samples);
    }
    if (is_end_frame(fold, frames, first)) {
        run = level_frame(fold, frames, run.samples, own_part(&fold->cut, first, frames->length));
    }
    const frame_scale scale =
        analyser_fold(fold->engine, frames->scratch, run.samples, count, fold->average,
                      fold->condense != NULL ? buffer(fold, frames, POWER_NARROW) : slot.values);
    const int exponent = scale.exponent + run.exponent;
    slot.note->exponents[0] = fold->condense != NULL
                                  ? condense_run(fold, frames, &run, exponent, slot.values)
                                  : 2 * exponent;
    if (!scale.is_finite) {
        frames_note_non_finite(frames, frames->first_signal + signal);
    }
}

static void sum_cross(const power_fold *fold, const frame_block *frames, size_t first, size_t count,
                      run_slot slot) {
    const measure_kernels *kernels = measure_kernels_for(dtype_precision(fold->type));
    const size_t batch = analyser_describe(fold->engine)->batch;
    const size_t spectrum_bytes = 2 * fold->bins * dtype_size(real_type(fold));
    char *const spectra[] = {buffer(fold, frames, SPECTRA_X), buffer(fold, frames, SPECTRA_Y)};
    int exponents[2];
    for (size_t i = 0; i < 2; i++) {
        exponents[i] =
            analyser_measure(fold->engine, samples_at(fold, frames, i, first), count).exponent;
    }
    memset(slot.values, 0, run_bytes(fold));
    for (size_t done = 0; done < count; done += batch) {
        const size_t taken = size_min(batch, count - done);
        for (size_t i = 0; i < 2; i++) {
            analyser_transform_scaled(fold->engine, frames->scratch,
                                      samples_at(fold, frames, i, first + done), taken,
                                      exponents[i], spectra[i]);
        }
        for (size_t at = 0; at < taken * spectrum_bytes; at += spectrum_bytes) {
            kernels->cross_add(slot.values, spectra[0] + at, spectra[1] + at, fold->bins);
        }
    }
    int *noted = slot.note->exponents;
    noted[CROSS_XX] = 2 * exponents[0];
    noted[CROSS_YY] = 2 * exponents[1];
    noted[CROSS_RE] = noted[CROSS_IM] = exponents[0] + exponents[1];
}

/* Runs of one frame are transformed together, since a batch costs no more than one frame. */
static void take_each_power(const power_fold *fold, const frame_block *frames, size_t signal) {
    const void *samples = samples_at(fold, frames, signal, frames->first);
    const frame_scale scale = analyser_measure(fold->engine, samples, frames->count);
    const run_slot slot = slot_of(fold, frames, signal, 0);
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
        const run_slot slot = slot_of(fold, frames, signal, run);
        slot.note->first_energy = 0;
        if (fold->is_cross) {
            sum_cross(fold, frames, first, count, slot);
        } else {
            sum_power(fold, frames, signal, first, count, slot);
        }
        first += count;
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
    total->first_energy = 0;
}

/* Hands on the totals that have frames. */
static bool visit_totals(power_fold *fold) {
    for (size_t i = 0; i < fold->total_count && fold->totals[i].frames > 0; i++) {
        power_total *total = &fold->totals[i];
        total->divisor = fold->average == AVERAGE_MEAN ? (double)total->frames : 1;
        if (!fold->visit(fold->context, total)) {
            return false;
        }
        clear_total(fold, total);
    }
    return true;
}

/* The start of a run overlaps the one before. */
static void extend_outline(const power_fold *fold, power_total *total, const char *samples,
                           size_t count) {
    const size_t known = total->frames == 0 ? 0 : fold->cut.size - fold->cut.hop;
    outline_add(&total->shape, dtype_precision(fold->type),
                samples + known * dtype_size(fold->type), framing_span(&fold->cut, count) - known);
}

static void add_run(const power_fold *fold, power_total *total, run_slot slot) {
    for (size_t part = 0; part < fold->parts; part++) {
        (fold->average == AVERAGE_MEAN ? scaled_sums_add : scaled_sums_max)(
            &total->sums[part], dtype_precision(fold->run_type),
            slot.values + part * fold->width * dtype_size(fold->run_type),
            slot.note->exponents[part]);
    }
    total->first_energy += slot.note->first_energy;
}

static bool add_block(void *context, const frame_block *frames) {
    power_fold *fold = context;
    bool well = frames->first > 0 || visit_totals(fold);
    size_t first = frames->first;
    for (size_t run = 0; well && first < frames->first + frames->count; run++) {
        const size_t end = run_end(fold, frames, first);
        for (size_t i = 0; i < totals_in(fold, frames->signals); i++) {
            power_total *total = &fold->totals[i];
            add_run(fold, total, slot_of(fold, frames, i, run));
            if (fold->shape.capacity > 0) {
                extend_outline(fold, total, samples_at(fold, frames, i, first), end - first);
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

/* Only a sum over a whole signal is long enough to need its rounding made good. */
static size_t sum_doubles(const power_fold *fold) {
    return (fold->stretch_end == NULL ? 2 : 1) * fold->width;
}

static size_t total_doubles(const power_fold *fold) {
    return fold->parts * sum_doubles(fold) + fold->shape.capacity;
}

static bool hold_totals(power_fold *fold) {
    fold->total_count = totals_in(fold, fold->job.block_signals);
    fold->totals = calloc(size_max(fold->total_count, 1), sizeof *fold->totals);
    fold->memory = calloc(size_max(fold->total_count, 1), total_doubles(fold) * sizeof(double));
    fold->weights = fold->levels_ends ? calloc(fold->cut.size, sizeof *fold->weights) : NULL;
    if (fold->totals == NULL || fold->memory == NULL ||
        (fold->levels_ends && fold->weights == NULL)) {
        return report_no_memory(fold->input->limits->report);
    }
    if (fold->levels_ends) {
        window_fill(fold->taper, fold->cut.size, fold->weights);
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
    return true;
}

bool power_fold_plan(power_fold *fold) {
    const analyser_spec spec = {fold->type, fold->cut.size, fold->cut.hop, fold->taper,
                                fold->detrend};
    if (!analyser_create(&spec, fold->input->limits, &fold->engine)) {
        return false;
    }
    const analyser_info *info = analyser_describe(fold->engine);
    fold->bins = info->bins;
    fold->parts = fold->is_cross ? CROSS_SUMS : 1;
    fold->width = fold->condense != NULL ? fold->width : fold->bins;
    fold->run_type = fold->condense != NULL ? DOUBLES : real_type(fold);
    const size_t each_run = sizeof(run_note) + run_bytes(fold);
    const size_t each_total = sizeof(power_total) + total_doubles(fold) * sizeof(double);
    const size_t sharers = fold->is_cross ? 2 : 1; /* the signals, at least, that have one total */
    fold->job = (frame_job){
        .input = fold->input,
        .type = fold->type,
        .cut = fold->cut,
        .out = has_many_runs(fold) ? (footprint){size_ceil_div(each_run, sharers), 0}
                                   : (footprint){0, size_ceil_div(each_run, sharers)},
        .scratch = {0, buffer_offset(fold, BUFFERS)},
        .signal_bytes = size_ceil_div(each_total, sharers),
        .held_bytes = size_add(fold->held_bytes, info->held_bytes) +
                      (fold->levels_ends ? fold->cut.size * sizeof *fold->weights : 0),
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
    return hold_totals(fold);
}

bool power_fold_run(power_fold *fold) {
    return frames_run(&fold->job) && visit_totals(fold) && stream_finish(fold->input);
}

void power_fold_release(power_fold *fold) {
    frames_release(&fold->job);
    analyser_destroy(fold->engine);
    free(fold->weights);
    free(fold->totals);
    free(fold->memory);
    *fold = (power_fold){0};
}
