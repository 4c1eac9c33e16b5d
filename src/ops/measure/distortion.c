#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/arena.h"
#include "base/checked.h"
#include "ops/analysis/welch.h"
#include "ops/every.h"
#include "ops/measure/distortion_tone.h"
#include "ops/measure/pair.h"
#include "ops/table.h"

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

static const double LEAST_SINAD_DB = 3;
static const double LEAKAGE = 1e-18;   /* of an offset, as a share of its power */
static const double MOST_UNTOLD = 0.9; /* of the signal: a smaller steady part draws a warning */

typedef struct {
    band range;
    report *problems;
    stream *input;
    size_t signals;
    bool has_told_part;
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
    if (all->signals == 1) {
        (void)snprintf(name.text, sizeof name.text, "%s", all->input->name);
    } else if (names != NULL) {
        (void)snprintf(name.text, sizeof name.text, "%s: %s", all->input->name, names[signal]);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s: signal %zu", all->input->name, signal + 1);
    }
    return name;
}

static bool check_tone(const survey *all, size_t signal, const tone_reading *reading,
                       const double *row) {
    const subject name = name_signal(all, signal);
    const purity *found = &reading->found;
    const bool has_more = reading->part.to - reading->part.from > reading->size;
    const char *lengthen = has_more ? "raise --size, or give --size all" : "record for longer";
    if (reading->wanders && row[SINAD] >= LEAST_SINAD_DB) {
        return report_fail(all->problems,
                           "%s: the tone at %.6g never holds its level for long enough; record a "
                           "steady one, or list the tones with peaks",
                           name.text, row[FREQUENCY]);
    }
    if (found->is_crowded) {
        return report_fail(all->problems,
                           "%s: the tone at %.6g is too near 0 or half the rate for frames of %zu "
                           "samples; %s",
                           name.text, row[FREQUENCY], reading->size, lengthen);
    }
    if (row[SINAD] < LEAST_SINAD_DB) {
        return report_fail(
            all->problems, "%s: no tone stands out: the strongest has %.2g%% of the power; %s",
            name.text, 100 * found->tone / (found->tone + found->harmonics + found->noise),
            all->signals > 1 ? "pick the signals that have one with --channel"
            : has_more       ? "a slow one needs --size all"
                             : "list the tones with peaks");
    }
    if (found->hidden_order != 0) {
        return report_fail(all->problems,
                           "%s: harmonic %zu of the tone at %.6g aliases onto the tone or onto 0, "
                           "so it cannot be measured; keep the tone further from a half, a third "
                           "and a quarter of the rate",
                           name.text, found->hidden_order, row[FREQUENCY]);
    }
    const double slack = 1e-6 * all->range.rate / (double)reading->size;
    return (row[FREQUENCY] >= all->range.fmin - slack &&
            row[FREQUENCY] <= all->range.fmax + slack) ||
           report_fail(all->problems,
                       "%s: the strongest tone, at %.6g, is outside --fmin and --fmax; widen them, "
                       "or take it out with filter",
                       name.text, row[FREQUENCY]);
}

/* Once, since the signals of a recording mostly start and stop together. */
static void tell_part(survey *all, size_t signal, const tone_reading *reading) {
    const sample_span part = reading->part;
    const double length = (double)signals_length(&all->input->layout);
    const bool in_seconds = all->range.is_in_hertz;
    const double rate = in_seconds ? all->range.rate : 1;
    if (!all->has_told_part &&
        (reading->breaks > 0 || (double)(part.to - part.from) < MOST_UNTOLD * length)) {
        all->has_told_part = true;
        report_warn(all->problems, "%s: the steady part is measured, from %.*f to %.*f %s in%s",
                    name_signal(all, signal).text, in_seconds ? 3 : 0, (double)part.from / rate,
                    in_seconds ? 3 : 0, (double)part.to / rate, in_seconds ? "s" : "samples",
                    reading->breaks > 0 ? ", without the places where the tone breaks off" : "");
    }
}

static bool add_row(void *context, size_t signal, const tone_reading *reading) {
    survey *all = context;
    const band *range = &all->range;
    const purity found = reading->found;
    if (found.tone <= LEAKAGE * found.offset) {
        all->first_left_out = all->rows == signal ? signal : all->first_left_out;
        return true;
    }
    const double rest_db = decibels((found.harmonics + found.noise) / found.tone, 0, 10);
    const double row[COLUMNS] = {
        [SIGNAL] = (double)signal + 1,
        [FREQUENCY] = range->center + found.bin * range->rate / (double)reading->size,
        [AMPLITUDE] = ldexp(sqrt(found.tone * (range->two_sided ? 1 : 2)), reading->exponent),
        [THD] = decibels(found.harmonics / found.tone, 0, 10),
        [THDN] = rest_db,
        [SNR] = -decibels(found.noise / found.tone, 0, 10),
        [SINAD] = -rest_db,
        [SFDR] = -decibels(found.spur / found.tone, 0, 10),
        [ENOB] = (-rest_db - 1.76) / 6.02,
    };
    if (!check_tone(all, signal, reading, row)) {
        report_mark_unanswered(all->problems);
        return false;
    }
    for (size_t column = 0; column < COLUMNS; column++) {
        all->values[column * all->signals + all->rows] = row[column];
    }
    all->rows++;
    tell_part(all, signal, reading);
    return true;
}

static bool survey_signals(survey *all, const tone_request *request) {
    stream *input = all->input;
    size_t length = 0;
    if (!signals_measure(input, 1, &length)) {
        return false;
    }
    all->signals = signals_count(&input->layout);
    if (!budget_require(input->limits, size_mul(all->signals, 2 * sizeof(double[COLUMNS])),
                        "a table of %zu rows", all->signals)) {
        return false;
    }
    all->values = arena_allocate(input->limits, all->signals, sizeof(double[COLUMNS]));
    return all->values != NULL && tone_measure(input, request, add_row, all);
}

static stream *make_table(const survey *all) {
    static const char *const names[] = {"signal", "frequency", "amplitude", "thd_db", "thdn_db",
                                        "snr_db", "sinad_db",  "sfdr_db",   "enob"};
    const size_t signals = all->signals;
    if (all->rows == 0) {
        report_mark_unanswered(all->problems);
        stream_record(all->input, "the input is %s, so there is no tone to measure",
                      signals == 0 ? "empty" : "silent");
        return NULL;
    }
    if (all->rows < signals) {
        report_warn(all->problems, "%s is silent; %zu of the %zu signals have a row",
                    name_signal(all, all->first_left_out).text, all->rows, signals);
    }
    const char *units[COLUMNS] = {
        [FREQUENCY] = all->range.unit, [AMPLITUDE] = signals_common_unit(all->input)};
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
    welch asked = {0};
    if (!welch_read_options(&asked, call, opened.inputs[0])) {
        return NULL;
    }
    const band *range = &asked.range;
    const tone_request request = {.size = asked.frames.size,
                                  .precision = asked.frames.precision,
                                  .harmonics =
                                      ((const distortion_options *)call->options)->harmonics,
                                  .low = (range->fmin - range->center) / range->rate,
                                  .high = (range->fmax - range->center) / range->rate};
    survey all = {.range = *range, .input = opened.inputs[0], .problems = call->limits.report};
    return survey_signals(&all, &request) ? make_table(&all) : NULL;
}

const op distortion_op = {
    .name = "distortion",
    .summary = "THD, noise and effective bits of a test tone",
    .description =
        "A row for each signal: the strongest tone, and then THD, THD+N, SNR, SINAD and\n"
        "SFDR in dB relative to it. Harmonics and noise count between --fmin and --fmax.\n"
        "It measures the steady part of the tone, not the silence or fades about it.",
    .examples = EXAMPLES("fftk distortion scope.csv --harmonics 5",
                         "fftk generate sine --freq 997 --duration 2 --dtype pcm16 : distortion",
                         "fftk distortion scope.csv --fmin 20 --fmax 2k --json"),
    .operands = {"INPUT"},
    .joins_inputs = true,
    .takes_signals = true,
    .works_in_hertz = true,
    .writes = WRITES_TABLE,
    .options = &(const option_set)OPTION_SET(option_rows, distortion_options, .harmonics = 10),
    .shared = SHARED(EVERY_OPTION, WELCH_OPTIONS("size", "")),
    .open = open_distortion,
};
