#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/store.h"
#include "data/views/view.h"
#include "ops/analysis/welch.h"
#include "ops/measure/pair.h"
#include "ops/table.h"
#include "signal/kernels.h"
#include "signal/measure/purity.h"

typedef struct {
    size_t harmonics;
} distortion_options;

enum { MOST_HARMONICS = 10000 };

static const option_row option_rows[] = {
    {POSITIVE("harmonics", "K", VALUE_COUNT, distortion_options, harmonics,
              "the highest harmonic that counts as distortion (default 10)"),
     .most = MOST_HARMONICS},
};

enum { SIGNAL, FREQUENCY, AMPLITUDE, THD, THDN, SNR, SINAD, SFDR, ENOB, COLUMNS };

/* The window is narrow, so frames overlap much. The size keeps 20 Hz clear of the offset. */
enum { LEAST_SIZE = 8 * PURITY_LOBE, USUAL_SIZE = 1 << 16, MOST_SIZE = 1 << 18, HOPS = 8 };

/* On more samples than this, a window reads the noise well enough. */
enum { LONGEST_FITTED = 1 << 15 };

static const double LEAST_SINAD_DB = 3;
static const double LEAKAGE = 1e-18; /* of an offset, as a share of its power */

typedef struct {
    welch average;
    const distortion_options *options;
    report *problems;
    stream *input;
    double *samples; /* of one signal, if signals may be fitted… */
    void *room;      /* …and the analyser's room, for what a fit leaves */
    bool *taken;
    double *values; /* (COLUMNS, signals), of which `rows` are filled */
    size_t rows;
    size_t first_left_out;
} survey;

typedef struct {
    char text[REPORT_LINE_BYTES / 2];
} subject;

static subject name_signal(const survey *all, size_t signal) {
    subject name;
    const char *const *names = signals_names(all->input);
    if (all->average.fold.signals == 1) {
        (void)snprintf(name.text, sizeof name.text, "%s", all->input->name);
    } else if (names != NULL) {
        (void)snprintf(name.text, sizeof name.text, "%s: %s", all->input->name, names[signal]);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s: signal %zu", all->input->name, signal + 1);
    }
    return name;
}

static bool check_tone(const survey *all, size_t signal, const purity *found, const double *row) {
    const subject name = name_signal(all, signal);
    const bool has_more = signals_length(&all->input->layout) > all->average.size;
    if (found->is_crowded) {
        return report_fail(all->problems,
                           "%s: the tone at %.6g is too near 0 or half the rate for frames of %zu "
                           "samples; %s",
                           name.text, row[FREQUENCY], all->average.size,
                           has_more ? "raise --size, or give --size all" : "record for longer");
    }
    if (row[SINAD] < LEAST_SINAD_DB) {
        return report_fail(
            all->problems, "%s: no tone stands out: the strongest has %.2g%% of the power; %s",
            name.text, 100 * found->tone / (found->tone + found->harmonics + found->noise),
            all->average.fold.signals > 1 ? "pick the signals that have one with --channel"
            : has_more                    ? "a slow one needs --size all"
                                          : "list the tones with peaks");
    }
    return welch_keeps(&all->average, row[FREQUENCY]) ||
           report_fail(all->problems,
                       "%s: the strongest tone, at %.6g, is outside --fmin and --fmax; widen them, "
                       "or take it out with filter",
                       name.text, row[FREQUENCY]);
}

static double bin_of(const welch *average, double frequency) {
    return (frequency - average->range.center) * (double)average->size / average->range.rate;
}

static void to_mean_squares(const welch *average, double *power) {
    const double scale =
        (double)average->size * analyser_describe(average->fold.engine)->window_energy;
    for (size_t bin = 0; bin < average->fold.bins; bin++) {
        power[bin] *= analyser_sides(average->fold.engine, bin) / scale;
    }
}

/* Replaces what the window found, if the signal is short or its tone slow. */
static bool fit_signal(const survey *all, power_total *total, const purity_search *search,
                       purity *found) {
    const size_t size = all->average.size;
    if (!stream_read_at(all->input, dtype_working(FFTK_DOUBLE, false), all->samples,
                        total->signal * size, size)) {
        return false;
    }
    signal_kernels_for(FFTK_DOUBLE)
        ->scale(all->samples, all->samples, size, -total->sums->exponent / 2);
    sine_fit fit = {0};
    double slow_power = 0;
    sine_fit_slow(all->samples, size, &fit.periods, &slow_power);
    const bool is_slow = slow_power > found->tone;
    if (slow_power == 0 || (size > LONGEST_FITTED && !is_slow && !found->is_crowded)) {
        return true;
    }
    fit.periods = is_slow ? fit.periods : found->bin;
    if (!sine_fit_run(all->samples, size, search->harmonics, &fit)) {
        return report_no_memory(all->problems);
    }
    analyser_power(all->average.fold.engine, all->room, all->samples, 1, 0, total->sums->values);
    to_mean_squares(&all->average, total->sums->values);
    *found = purity_of_fit(search, &fit);
    return true;
}

static bool add_row(void *context, power_total *total) {
    survey *all = context;
    const welch *average = &all->average;
    const purity_search search = {.power = total->sums->values,
                                  .taken = all->taken,
                                  .size = average->size,
                                  .is_complex = average->range.two_sided,
                                  .harmonics = all->options->harmonics,
                                  .low = bin_of(average, average->range.fmin),
                                  .high = bin_of(average, average->range.fmax)};
    to_mean_squares(average, total->sums->values);
    purity found = purity_measure(&search);
    if (all->samples != NULL && found.offset + found.tone > 0 &&
        !fit_signal(all, total, &search, &found)) {
        return false;
    }
    if (found.tone <= LEAKAGE * found.offset) {
        all->first_left_out = all->rows == total->signal ? total->signal : all->first_left_out;
        return true;
    }
    const double rest_db = decibels((found.harmonics + found.noise) / found.tone, 0, 10);
    const double row[COLUMNS] = {
        [SIGNAL] = (double)total->signal + 1,
        [FREQUENCY] = welch_frequency(average, found.bin),
        [AMPLITUDE] =
            ldexp(sqrt(found.tone * (average->range.two_sided ? 1 : 2)), total->sums->exponent / 2),
        [THD] = decibels(found.harmonics / found.tone, 0, 10),
        [THDN] = rest_db,
        [SNR] = -decibels(found.noise / found.tone, 0, 10),
        [SINAD] = -rest_db,
        [SFDR] = -decibels(found.spur / found.tone, 0, 10),
        [ENOB] = (-rest_db - 1.76) / 6.02,
    };
    if (!check_tone(all, total->signal, &found, row)) {
        return false;
    }
    for (size_t column = 0; column < COLUMNS; column++) {
        all->values[column * average->fold.signals + all->rows] = row[column];
    }
    all->rows++;
    return true;
}

/* Real signals of one frame can be fitted. Each is then read a second time. */
static bool prepare_fits(survey *all, size_t size) {
    const layout *tensor = &all->input->layout;
    size_t length = 0;
    if (!signals_measure(all->input, size + 1, &length)) {
        return false;
    }
    if (length > size || size > FIT_MOST_SAMPLES || tensor->type.is_complex ||
        all->average.frames.precision != FFTK_DOUBLE ||
        all->options->harmonics > size_min(FIT_MOST_HARMONICS, size / 4)) {
        return true;
    }
    if (!budget_require(all->input->limits, size * sizeof *all->samples, "%s: a fit to %zu samples",
                        all->input->name, size)) {
        return false;
    }
    all->samples = arena_allocate(all->input->limits, size, sizeof *all->samples);
    return all->samples != NULL && stream_reorder(all->input, ORDER_C) && stream_settle(all->input);
}

static bool plan_survey(survey *all) {
    stream *input = all->input;
    welch *average = &all->average;
    size_t size = USUAL_SIZE;
    while (size < MOST_SIZE && (double)size < signals_rate(input)) {
        size *= 2;
    }
    const size_t wanted = average->frames.size != 0 ? average->frames.size : size;
    if (!signals_measure(input, wanted, &size)) {
        return false;
    }
    if (size < LEAST_SIZE) {
        return stream_fail(input, "%s of %zu samples is too short; it takes %d",
                           size == wanted ? "a --size" : "a signal", size, LEAST_SIZE);
    }
    average->default_size = size;
    average->frames.hop = size / HOPS;
    average->frames.window = PURITY_WINDOW;
    const power_fold *fold = &average->fold;
    if (!prepare_fits(all, size) || !welch_plan(average) ||
        !budget_require(input->limits, size_mul(fold->signals, 2 * sizeof(double[COLUMNS])),
                        "a table of %zu rows", fold->signals)) {
        return false;
    }
    all->room = memory_allocate(analyser_describe(fold->engine)->room_bytes);
    all->taken = arena_allocate(input->limits, fold->bins, sizeof *all->taken);
    all->values = arena_allocate(input->limits, fold->signals, sizeof(double[COLUMNS]));
    return (all->room != NULL && all->taken != NULL && all->values != NULL) ||
           report_no_memory(all->problems);
}

static stream *make_table(const survey *all) {
    static const char *const names[] = {"signal", "frequency", "amplitude", "thd_db", "thdn_db",
                                        "snr_db", "sinad_db",  "sfdr_db",   "enob"};
    const size_t signals = all->average.fold.signals;
    if (all->rows == 0) {
        stream_record(all->input, "the input is %s, so there is no tone to measure",
                      signals == 0 ? "empty" : "silent");
        return NULL;
    }
    if (all->rows < signals) {
        report_warn(all->problems, "%s is silent; %zu of the %zu signals have a row",
                    name_signal(all, all->first_left_out).text, all->rows, signals);
    }
    const char *units[COLUMNS] = {
        [FREQUENCY] = all->average.range.unit, [AMPLITUDE] = signals_common_unit(all->input)};
    for (size_t column = 1; column < COLUMNS; column++) {
        memmove(all->values + column * all->rows, all->values + column * signals,
                all->rows * sizeof *all->values);
        units[column] = column >= THD && column <= SFDR ? "dB" : units[column];
    }
    const table_spec spec = {.columns = COLUMNS,
                             .rows = all->rows,
                             .names = names,
                             .units = units,
                             .has_key = true,
                             .words = signals_names(all->input)};
    return table_of(all->input, &spec, all->values);
}

static stream *open_distortion(invocation *call) {
    pair opened;
    if (!pair_open(call, true, &opened)) {
        return NULL;
    }
    survey all = {
        .options = call->options, .input = opened.inputs[0], .problems = call->limits.report};
    stream *table = welch_read_options(&all.average, call, all.input) && plan_survey(&all) &&
                            welch_run(&all.average, add_row, &all)
                        ? make_table(&all)
                        : NULL;
    free(all.room);
    welch_release(&all.average);
    return table;
}

const op distortion_op = {
    .name = "distortion",
    .summary = "THD, noise and effective bits of a test tone",
    .description =
        "A row for each signal: the strongest tone, and then THD, THD+N, SNR, SINAD and\n"
        "SFDR in dB relative to it. Harmonics and noise count between --fmin and --fmax.\n"
        "The tone must last for the whole input; cut it with --start and --duration.",
    .examples = EXAMPLES("fftk distortion scope.csv --harmonics 5",
                         "fftk generate sine --freq 997 --duration 2 --dtype pcm16 : distortion",
                         "fftk distortion scope.csv --fmin 20 --fmax 2k --json"),
    .operands = {"INPUT"},
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, distortion_options, .harmonics = 10),
    .shared = SHARED(WELCH_OPTIONS("size", "")),
    .open = open_distortion,
};
