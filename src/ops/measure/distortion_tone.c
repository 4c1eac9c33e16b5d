/* A signal comes in segments of several frames. A long tone is followed through the frames. One
 * that is too short for that lies in the loudest segment, which is kept. */
#include "ops/measure/distortion_tone.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "data/run/frames.h"
#include "ops/measure/distortion_excerpt.h"
#include "signal/kernels.h"
#include "signal/measure/tone_track.h"

enum { USUAL_SIZE = 1 << 16, MOST_SIZE = 1 << 18 }; /* to keep 20 Hz clear of the offset */

static const double LOUDER = 1.02; /* so a steady signal is copied once */

/* The power of each of its frames follows it. */
typedef struct {
    size_t samples, frames; /* that lie within the signal */
    double log_energy;      /* without an offset or a drift */
    frame_tone tones[TONE_HOPS];
} segment;

typedef struct {
    tone_track track;
    void *loudest;
    size_t first, samples; /* of that */
    double log_energy;
} signal_state;

typedef struct {
    frame_job job;
    size_t size, hop, bins;
    analyser *engine; /* NULL if the signals are one segment */
    excerpt_meter meter;
    signal_state *states; /* for the signals of a block */
    char *memory;
    size_t first_signal, signals; /* that they stand for now */
    tone_visitor visit;
    void *context;
} tone_job;

static size_t power_bytes(const tone_job *all) {
    return all->bins * dtype_size((dtype){all->job.type.part, false});
}

static size_t segment_bytes(const tone_job *all) {
    return size_round_up(sizeof(segment) + TONE_HOPS * power_bytes(all), sizeof(double));
}

static segment *segment_at(const tone_job *all, const frame_block *block, size_t signal, size_t i) {
    return (segment *)(void *)((char *)block->out +
                               (signal * block->count + i) * segment_bytes(all));
}

static const char *samples_at(const tone_job *all, const frame_block *block, size_t signal,
                              size_t i) {
    return (const char *)frame_samples(block, block->first_signal + signal) +
           i * all->job.cut.hop * dtype_size(all->job.type);
}

/* Each piece is taken about its own straight line, so that a drift does not count. */
static double energy_of(const tone_job *all, const char *samples, size_t count, int exponent) {
    const dtype type = all->job.type;
    const signal_kernels *kernels = signal_kernels_for(dtype_precision(type));
    const size_t parts = type.is_complex ? 2 : 1;
    double energy = 0;
    for (size_t done = 0; done + 1 < count; done += all->hop) {
        const size_t piece = size_min(all->hop, count - done);
        const double n = (double)piece;
        const deviations sums =
            kernels->deviate(samples + done * dtype_size(type), piece, parts, -exponent);
        energy += sums.energy;
        for (size_t part = 0; part < parts; part++) {
            const double tilt = sums.moment[part] - sums.sum[part] * (n - 1) / 2;
            energy -= sums.sum[part] * sums.sum[part] / n + 12 * tilt * tilt / (n * (n * n - 1));
        }
    }
    return fmax(energy, 0);
}

static void analyse_segment(const tone_job *all, void *room, const char *samples, segment *own) {
    const dtype type = all->job.type;
    char *power = (char *)(own + 1);
    const int scale = analyser_measure(all->engine, samples, TONE_HOPS).exponent;
    const int exponent = scale > EXPONENT_OF_SILENCE / 2 ? scale : 0;
    own->log_energy = scaling_log10(energy_of(all, samples, own->samples, exponent), 2 * exponent);
    own->frames = own->samples < all->size ? 0 : (own->samples - all->size) / all->hop + 1;
    if (own->frames > 0) {
        analyser_power(all->engine, room, samples, own->frames, exponent, power);
    }
    for (size_t i = 0; i < own->frames; i++) {
        own->tones[i] = frame_tone_of(dtype_precision(type), power + i * power_bytes(all),
                                      all->bins, type.is_complex, 2 * exponent);
    }
}

static bool analyse_block(void *context, const frame_block *block) {
    const tone_job *all = context;
    const framing *cut = &all->job.cut;
    for (size_t signal = 0; signal < block->signals; signal++) {
        for (size_t i = 0; i < block->count; i++) {
            segment *own = segment_at(all, block, signal, i);
            *own = (segment){
                .samples = size_min(cut->size, block->length - (block->first + i) * cut->hop)};
            if (all->engine != NULL) {
                analyse_segment(all, block->scratch, samples_at(all, block, signal, i), own);
            }
        }
    }
    return true;
}

/* The frames win unless the loudest segment holds a stronger tone of more energy. */
static bool read_signal(tone_job *all, signal_state *state, tone_reading *reading) {
    const frame_group *best = &state->track.best;
    tone_reading steady = {0};
    double log_energy = -INFINITY;
    tone_track_finish(&state->track);
    if (best->frames > 0) {
        steady = (tone_reading){.found = excerpt_meter_divide(&all->meter, all->engine, all->size,
                                                              best->power.values, best->frames),
                                .exponent = best->power.exponent / 2,
                                .size = all->size,
                                .part = {best->first * all->hop, best->last * all->hop + all->size},
                                .breaks = best->runs - 1};
        const size_t samples = (best->frames - 1) * all->hop + all->size;
        log_energy = scaling_log10(steady.found.tone * (double)samples, best->power.exponent);
    }
    if (best->frames > 0 && log_energy + log10(2) >= state->log_energy) {
        *reading = steady;
        return true;
    }
    if (!excerpt_measure(&all->meter, state->loudest, state->samples, reading)) {
        return false;
    }
    reading->part.from += state->first;
    reading->part.to += state->first;
    if (best->frames > 0 && reading->found.tone < reading->found.noise) {
        *reading = steady;
    }
    return true;
}

static bool visit_signals(tone_job *all) {
    for (size_t i = 0; i < all->signals; i++) {
        tone_reading reading;
        if (!read_signal(all, &all->states[i], &reading) ||
            !all->visit(all->context, all->first_signal + i, &reading)) {
            return false;
        }
    }
    return true;
}

static size_t track_bytes(const tone_job *all) {
    return TONE_TRACK_ARRAYS * all->bins * sizeof(double);
}

static size_t state_bytes(const tone_job *all) {
    const size_t samples = size_mul(all->job.cut.size, dtype_size(all->job.type));
    return size_add(track_bytes(all), size_round_up(samples, sizeof(double)));
}

static void start_signals(tone_job *all, const frame_block *block) {
    all->first_signal = block->first_signal;
    all->signals = block->signals;
    for (size_t i = 0; i < block->signals; i++) {
        char *memory = all->memory + i * state_bytes(all);
        all->states[i] = (signal_state){.loudest = memory + track_bytes(all)};
        tone_track_start(&all->states[i].track, (double *)(void *)memory, all->bins);
    }
}

static bool follow_block(void *context, const frame_block *block) {
    tone_job *all = context;
    if (block->first == 0) {
        if (!visit_signals(all)) {
            return false;
        }
        start_signals(all, block);
    }
    for (size_t signal = 0; signal < block->signals; signal++) {
        signal_state *state = &all->states[signal];
        for (size_t i = 0; i < block->count; i++) {
            const segment *own = segment_at(all, block, signal, i);
            for (size_t frame = 0; frame < own->frames; frame++) {
                tone_track_add(&state->track, dtype_precision(all->job.type),
                               (const char *)(own + 1) + frame * power_bytes(all),
                               own->tones[frame]);
            }
            if (state->samples == 0 || own->log_energy > state->log_energy + log10(LOUDER)) {
                state->first = (block->first + i) * all->job.cut.hop;
                state->samples = own->samples;
                state->log_energy = own->log_energy;
                memcpy(state->loudest, samples_at(all, block, signal, i),
                       own->samples * dtype_size(all->job.type));
            }
        }
    }
    return true;
}

static bool choose_segments(tone_job *all, const tone_request *request) {
    stream *input = all->job.input;
    size_t usual = USUAL_SIZE;
    while (usual < MOST_SIZE && (double)usual < signals_rate(input)) {
        usual *= 2;
    }
    const size_t wanted = request->size != 0 ? request->size : usual;
    const size_t longest_whole = size_mul(wanted, 2);
    size_t length = 0;
    if (!signals_measure(input, longest_whole, &length)) {
        return false;
    }
    all->size = all->meter.request.size = size_min(wanted, length);
    if (all->size < TONE_LEAST_SIZE) {
        return stream_fail(input, "%s of %zu samples is too short; it takes %d",
                           all->size == wanted ? "a --size" : "a signal", all->size,
                           TONE_LEAST_SIZE);
    }
    if (length < wanted && request->size != 0 && wanted != SIZE_MAX) {
        report_warn(input->limits->report, "%s: --size %zu is cut to the signal's %zu samples",
                    input->name, wanted, length);
    }
    all->job.cut = (framing){.size = length, .hop = length};
    if (length < longest_whole) {
        return true;
    }
    all->hop = all->size / TONE_HOPS;
    all->job.cut = (framing){.size = all->size + (TONE_HOPS - 1) * all->hop,
                             .hop = TONE_HOPS * all->hop,
                             .after = TONE_HOPS * all->hop - 1};
    window taper = {0};
    (void)window_parse(PURITY_WINDOW, &taper);
    const analyser_spec spec = {
        .type = all->job.type, .size = all->size, .hop = all->hop, .taper = &taper};
    return analyser_create(&spec, input->limits, &all->engine);
}

static bool plan(tone_job *all) {
    frame_job *job = &all->job;
    const analyser_info info =
        all->engine != NULL ? *analyser_describe(all->engine) : (analyser_info){0};
    all->bins = info.bins;
    job->out = (footprint){segment_bytes(all), 0};
    job->scratch = (footprint){0, info.room_bytes};
    job->signal_bytes = size_add(state_bytes(all), sizeof(signal_state));
    job->held_bytes =
        size_add(info.held_bytes, excerpt_meter_bytes(job->cut.size, job->type.is_complex));
    if (!frames_plan(job) || !excerpt_meter_open(&all->meter, job->cut.size)) {
        return false;
    }
    all->states = calloc(size_max(job->block_signals, 1), sizeof *all->states);
    all->memory = calloc(size_max(job->block_signals, 1), state_bytes(all));
    return (all->states != NULL && all->memory != NULL) ||
           report_no_memory(job->input->limits->report);
}

bool tone_measure(stream *input, const tone_request *request, tone_visitor visit, void *context) {
    const bool is_complex = input->layout.type.is_complex;
    tone_job all = {
        .job = {.input = input,
                .type = dtype_working(request->precision, is_complex),
                .compute = analyse_block,
                .gather = follow_block,
                .context = &all},
        .meter = {.limits = input->limits, .request = *request, .is_complex = is_complex},
        .visit = visit,
        .context = context};
    const bool well = choose_segments(&all, request) && plan(&all) && frames_run(&all.job) &&
                      visit_signals(&all) && stream_finish(input);
    frames_release(&all.job);
    excerpt_meter_release(&all.meter);
    analyser_destroy(all.engine);
    free(all.states);
    free(all.memory);
    return well;
}
