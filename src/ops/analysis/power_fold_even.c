/* A window that took every place along a signal, also those that reach past its ends, would give
 * all samples the same weight. EVEN_STEPS places to a hop come within 0.01 dB of that. They are
 * costly, and they cut a steady tone off at the ends, so they are taken only where the samples'
 * moments show that the plain frames are no fair sample: within each block, and for the whole. */
#include "ops/analysis/power_fold_even.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "base/memory.h"
#include "signal/kernels.h"
#include "signal/levelling.h"
#include "signal/moments.h"

enum {
    STEP_EXPONENT = -2, /* 2^this is 1 / EVEN_STEPS */
    PIECES = 16,        /* of a hop, whose samples count as having one weight */
    REACH = 3,          /* the hops that a frame touches, at any of its places */
};

/* Between these, a sum of squares has lost nothing, in either precision. */
static const double LEAST_ENERGY = 0x1p-60;
static const double MOST_ENERGY = 0x1p100;

/* A signal as the plain frames see it, as it is, and as those frames see it at all their places. */
enum { PLAIN, FLAT, STEPPED, VIEWS };

typedef struct {
    moments views[VIEWS];
    bunching bursts; /* if the fold seeks them */
} survey;

typedef struct {
    survey signals[2]; /* of the total */
    bool is_stepped;   /* the runs after the first are there too */
} block_note;

typedef struct {
    survey signals[2];
    /* Of the blocks that were stepped: their plain frames, and all their frames, weighed. */
    scaled_sums replaced[CROSS_SUMS], stepped[CROSS_SUMS];
    bool has_steps;
    char *heads; /* the first frame's samples, of each signal */
} even_total;

struct even_fold {
    size_t span, hop; /* the samples under the window, and from one frame to the next */
    const signal_kernels *kernels;
    size_t pieces, edges[PIECES + 1];
    double weights[VIEWS][REACH][PIECES];
    even_total *totals;
    char *memory, *heads;

    /* For the frames at the ends. */
    char *room, *frames[2];
    run_note note;
    char *values;
    leveller level;
};

static size_t members(const power_fold *fold) {
    return fold->is_cross ? 2 : 1;
}

static size_t span_of(const framing *cut) {
    return cut->size - cut->before - cut->after;
}

static size_t step_at(size_t hop, size_t step) {
    return step / EVEN_STEPS * hop + step % EVEN_STEPS * hop / EVEN_STEPS;
}

/* The notes lie at the end of a block's result. */
static block_note *note_of(const power_fold *fold, const frame_block *frames, size_t total) {
    return (block_note *)(void *)fold_slot(fold, frames, 0, EVEN_STEPS).values + total;
}

/* The samples of one of a total's signals, from the start of a frame's window. */
static const char *own_samples(const power_fold *fold, const frame_block *frames, size_t total,
                               size_t member, size_t frame) {
    return fold_start(fold, frames, total, frame, fold->cut.before).samples[member];
}

static bool is_last(const power_fold *fold, const frame_block *frames) {
    return frames->length != LENGTH_UNKNOWN &&
           frames->first + frames->count == framing_count(&fold->cut, frames->length);
}

/* Judging a block, on any thread. */

/* The samples of one signal in a block. */
typedef struct {
    const power_fold *fold;
    const frame_block *frames;
    const char *samples;
    size_t count, sample_bytes;
    int exponent;
    bool is_last;
} stretch;

/* Of the pieces from `piece` up to `end` of a hop. They have no samples beyond the signal's end. */
static inline moments measure_pieces(const stretch *all, size_t hop, size_t piece, size_t end) {
    const even_fold *even = all->fold->even;
    const size_t from = hop * even->hop + even->edges[piece];
    const size_t to = size_min(hop * even->hop + even->edges[end], all->count);
    if (from >= to) {
        return (moments){.exponent = all->exponent};
    }
    const deviations found =
        even->kernels->deviate(all->samples + from * all->sample_bytes, to - from,
                               all->fold->type.is_complex ? 2 : 1, -all->exponent);
    return moments_of(&found, to - from, (double)(all->frames->first * even->hop + from),
                      all->exponent);
}

static void weigh_in_views(const stretch *all, const moments *sums, size_t hop, size_t piece,
                           size_t end, moments views[VIEWS]) {
    for (size_t view = 0; view < VIEWS; view++) {
        double weight = 0;
        for (size_t back = 0; back < REACH && back <= hop; back++) {
            for (size_t i = piece; hop - back < all->frames->count && i < end; i++) {
                weight += all->fold->even->weights[view][back][i];
            }
        }
        moments_weigh(&views[view], sums,
                      view == FLAT && all->is_last ? 1
                      : end - piece == 2           ? weight / 2
                                                   : weight);
    }
}

/* Hops with frames on either side all have the same weights, and Hann's then vary so little that
 * pieces can go in pairs. Gives the first hop after those. */
static size_t view_inner_hops(const stretch *all, moments views[VIEWS]) {
    enum { FIRST = REACH - 1 };
    moments pairs[PIECES / 2] = {0};
    for (size_t hop = FIRST; hop < all->frames->count; hop++) {
        for (size_t piece = 0; piece < PIECES; piece += 2) {
            const moments sums = measure_pieces(all, hop, piece, piece + 2);
            moments_weigh(&pairs[piece / 2], &sums, 1);
        }
    }
    for (size_t piece = 0; piece < PIECES; piece += 2) {
        weigh_in_views(all, &pairs[piece / 2], FIRST, piece, piece + 2, views);
    }
    return all->frames->count;
}

static void view_block(const power_fold *fold, const frame_block *frames, const char *samples,
                       int exponent, survey *seen) {
    const even_fold *even = fold->even;
    const stretch all = {fold,
                         frames,
                         samples,
                         size_min(frames->length - frames->first * even->hop,
                                  frames->count * even->hop + even->span),
                         dtype_size(fold->type),
                         exponent,
                         is_last(fold, frames)};
    const bool has_inner = frames->count >= REACH && even->pieces == PIECES &&
                           fold->taper->kind == WINDOW_HANN && !fold->seeks_bursts;
    *seen = (survey){0};
    for (size_t view = 0; view < VIEWS; view++) {
        seen->views[view].exponent = exponent;
    }
    for (size_t hop = 0; hop * even->hop < all.count; hop++) {
        hop = has_inner && hop == REACH - 1 ? view_inner_hops(&all, seen->views) : hop;
        for (size_t piece = 0; piece < even->pieces; piece++) {
            const moments sums = measure_pieces(&all, hop, piece, piece + 1);
            weigh_in_views(&all, &sums, hop, piece, piece + 1, seen->views);
            if (fold->seeks_bursts && (hop < frames->count || all.is_last)) {
                bunching_add_piece(&seen->bursts, &sums);
            }
        }
    }
}

/* Ordinary samples are read once. */
static void judge_signal(const power_fold *fold, const frame_block *frames, size_t total,
                         size_t member, survey *seen) {
    const char *samples = own_samples(fold, frames, total, member, frames->first);
    view_block(fold, frames, samples, 0, seen);
    const double energy = seen->views[FLAT].xx + seen->views[STEPPED].xx;
    if (!(energy > LEAST_ENERGY && energy < MOST_ENERGY)) {
        const double peak =
            scaling_peak(fold->type, samples, frames->count * fold->even->hop + fold->even->span);
        if (!isfinite(peak)) {
            frames_note_non_finite(frames, frames->first_signal + total + member);
        } else if (peak > 0) {
            view_block(fold, frames, samples, ilogb(peak), seen);
        }
    }
}

static bool is_fair(const power_fold *fold, const survey *signals, size_t truth) {
    bool is_so = true;
    for (size_t i = 0; is_so && i < members(fold); i++) {
        is_so = moments_agree(signals[i].views[PLAIN], signals[i].views[truth],
                              fold->detrend != DETREND_NONE) &&
                !bunching_is_strong(&signals[i].bursts);
    }
    return is_so;
}

/* The steps after a signal's last frame belong to its end. */
static size_t frames_to_step(const power_fold *fold, const frame_block *frames) {
    return frames->count - (is_last(fold, frames) ? 1 : 0);
}

void even_sum(const power_fold *fold, const frame_block *frames, size_t total) {
    block_note *note = note_of(fold, frames, total);
    for (size_t i = 0; i < members(fold); i++) {
        judge_signal(fold, frames, total, i, &note->signals[i]);
    }
    const size_t count = frames_to_step(fold, frames);
    const bool is_whole = frames->first == 0 && is_last(fold, frames);
    note->is_stepped = is_whole ? !is_fair(fold, note->signals, FLAT)
                                : count == 0 || !is_fair(fold, note->signals, STEPPED);
    for (size_t step = 1; note->is_stepped && count > 0 && step < EVEN_STEPS; step++) {
        fold_sum(fold, frames->scratch,
                 fold_start(fold, frames, total, frames->first, step_at(fold->even->hop, step)),
                 count, fold_slot(fold, frames, total, step));
    }
}

/* Adding up, in order. */

/* Its memory is touched only for a signal that needs it. */
static scaled_sums *stepped_sums(const power_fold *fold, even_total *state) {
    for (size_t part = 0; !state->has_steps && part < fold->parts; part++) {
        scaled_sums_clear(&state->replaced[part]);
        scaled_sums_clear(&state->stepped[part]);
    }
    state->has_steps = true;
    return state->stepped;
}

/* A frame whose window has `count` samples of each signal, from its place `from` on. */
static void add_end_frame(const power_fold *fold, even_total *state, const char *const samples[2],
                          size_t from, size_t count) {
    even_fold *even = fold->even;
    const run_slot slot = {&even->note, even->values};
    const size_t first = fold->cut.before + from;
    int exponents[2] = {0};
    for (size_t i = 0; i < members(fold); i++) {
        exponents[i] =
            level_frame(&even->level, samples[i], first, first + count, even->frames[i]).exponent;
    }
    fold_sum(fold, even->room, (run_start){{even->frames[0], even->frames[1]}}, 1, slot);
    int *noted = even->note.exponents;
    noted[CROSS_XX] += 2 * exponents[0];
    if (fold->is_cross) {
        noted[CROSS_YY] += 2 * exponents[1];
        noted[CROSS_RE] = noted[CROSS_IM] += exponents[0] + exponents[1];
    }
    fold_add(fold, stepped_sums(fold, state), slot, STEP_EXPONENT);
}

static void add_ends(const power_fold *fold, const frame_block *frames, size_t total) {
    const even_fold *even = fold->even;
    even_total *state = &even->totals[total];
    const size_t size = dtype_size(fold->type);
    const size_t last = frames->first + frames->count - 1;
    const char *samples[2] = {NULL, NULL};
    for (size_t i = 0; i < members(fold); i++) {
        samples[i] = frames->first == 0 ? own_samples(fold, frames, total, i, 0)
                                        : state->heads + i * even->span * size;
    }
    for (size_t step = 0; step < 2 * (size_t)EVEN_STEPS; step++) {
        const size_t early = 2 * even->hop - step_at(even->hop, step);
        if (early < even->span) {
            add_end_frame(fold, state, samples, early, even->span - early);
        }
    }
    const size_t left = frames->length - last * even->hop;
    for (size_t step = note_of(fold, frames, total)->is_stepped ? 1 : EVEN_STEPS;
         step_at(even->hop, step) < left; step++) {
        const size_t late = step_at(even->hop, step);
        for (size_t i = 0; i < members(fold); i++) {
            samples[i] = own_samples(fold, frames, total, i, last) + late * size;
        }
        add_end_frame(fold, state, samples, 0, size_min(left - late, even->span));
    }
}

static void merge(const power_fold *fold, scaled_sums *sums, const scaled_sums *terms) {
    for (size_t part = 0; part < fold->parts; part++) {
        (fold->average == AVERAGE_MAX ? scaled_sums_max : scaled_sums_add)(
            &sums[part], FFTK_DOUBLE, terms[part].values, terms[part].exponent);
    }
}

static void settle(power_fold *fold, const frame_block *frames, size_t index) {
    power_total *total = &fold->totals[index];
    even_total *state = &fold->even->totals[index];
    if (!is_fair(fold, state->signals, FLAT)) {
        add_ends(fold, frames, index);
        merge(fold, state->replaced, total->sums);
        merge(fold, total->sums, stepped_sums(fold, state));
        total->plain = state->replaced;
        total->divisor = (double)frames->length / (double)fold->even->hop;
    } else if (state->has_steps) {
        merge(fold, total->sums, state->replaced);
    }
    memset(state->signals, 0, sizeof state->signals);
    state->has_steps = false;
}

void even_add(power_fold *fold, const frame_block *frames, size_t total) {
    const block_note *note = note_of(fold, frames, total);
    even_total *state = &fold->even->totals[total];
    const size_t head_bytes = fold->even->span * dtype_size(fold->type);
    for (size_t i = 0; i < members(fold); i++) {
        survey *seen = &state->signals[i];
        moments_add(&seen->views[PLAIN], note->signals[i].views[PLAIN]);
        moments_add(&seen->views[FLAT], note->signals[i].views[FLAT]);
        bunching_add(&seen->bursts, note->signals[i].bursts);
        if (frames->first == 0 && !is_last(fold, frames)) {
            memcpy(state->heads + i * head_bytes, own_samples(fold, frames, total, i, 0),
                   head_bytes);
        }
    }
    const size_t runs = frames_to_step(fold, frames) > 0 ? EVEN_STEPS : 1;
    for (size_t run = 0; note->is_stepped && run < runs; run++) {
        fold_add(fold, stepped_sums(fold, state), fold_slot(fold, frames, total, run),
                 STEP_EXPONENT);
    }
    fold_add(fold, note->is_stepped ? state->replaced : fold->totals[total].sums,
             fold_slot(fold, frames, total, 0), 0);
    if (is_last(fold, frames)) {
        settle(fold, frames, total);
    }
}

/* Planning. */

size_t even_block_bytes(void) {
    return sizeof(block_note);
}

static size_t sums_bytes(const power_fold *fold) {
    return fold->parts * fold->width * sizeof(double);
}

static size_t frame_bytes(const power_fold *fold, dtype type) {
    return size_round_up(fold->cut.size * dtype_size(type), CACHE_LINE);
}

size_t even_total_bytes(const power_fold *fold) {
    return sizeof(even_total) + 2 * sums_bytes(fold) +
           members(fold) * frame_bytes(fold, fold->type);
}

size_t even_held_bytes(const power_fold *fold) {
    return fold->scratch_bytes + members(fold) * frame_bytes(fold, fold->type) +
           frame_bytes(fold, dtype_working(FFTK_DOUBLE, fold->type.is_complex)) + sums_bytes(fold);
}

/* The mean square of the window over each piece, with the frame at each of its places. */
static void weigh_pieces(even_fold *even, const double *weights) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    even->pieces = size_min(PIECES, even->hop);
    for (size_t piece = 0; piece <= even->pieces; piece++) {
        even->edges[piece] = piece * even->hop / even->pieces;
    }
    for (size_t i = 0; i < REACH * even->pieces; i++) {
        const size_t hop = i / even->pieces;
        const size_t piece = i % even->pieces;
        const size_t count = even->edges[piece + 1] - even->edges[piece];
        even->weights[FLAT][hop][piece] = hop == 0 ? 1 : 0;
        for (size_t step = 0; step < EVEN_STEPS; step++) {
            const size_t start = hop * even->hop + even->edges[piece];
            const size_t late = step_at(even->hop, step);
            const size_t from = size_min(start - size_min(start, late), even->span);
            const size_t to = size_min(start + count - size_min(start + count, late), even->span);
            const double mean = kernels->energy(weights + from, to - from) / (double)count;
            even->weights[PLAIN][hop][piece] += step == 0 ? mean : 0;
            even->weights[STEPPED][hop][piece] += mean;
        }
    }
}

bool even_create(power_fold *fold) {
    even_fold *even = calloc(1, sizeof *even);
    fold->even = even;
    if (even == NULL) {
        return false;
    }
    const size_t count = size_max(fold->total_count, 1);
    const size_t each_head = members(fold) * frame_bytes(fold, fold->type);
    even->span = span_of(&fold->cut);
    even->hop = fold->cut.hop;
    even->kernels = signal_kernels_for(dtype_precision(fold->type));
    even->totals = calloc(count, sizeof *even->totals);
    even->memory = malloc(size_mul(count, 2 * sums_bytes(fold)));
    even->heads = malloc(size_mul(count, each_head));
    even->room = memo_borrow_room(fold->input->limits->tables, even_held_bytes(fold));
    if (even->totals == NULL || even->memory == NULL || even->heads == NULL || even->room == NULL) {
        return false;
    }
    double *next = (double *)(void *)even->memory;
    for (size_t i = 0; i < count; i++) {
        even->totals[i].heads = even->heads + i * each_head;
        for (size_t part = 0; part < fold->parts; part++, next += 2 * fold->width) {
            even->totals[i].replaced[part] = (scaled_sums){fold->width, next, NULL, 0};
            even->totals[i].stepped[part] = (scaled_sums){fold->width, next + fold->width, NULL, 0};
        }
    }
    even->frames[0] = even->room + fold->scratch_bytes;
    even->frames[1] = even->frames[0] + frame_bytes(fold, fold->type);
    even->values = even->room + even_held_bytes(fold) - sums_bytes(fold);
    /* The two signals of a cross spectrum are levelled alike, or their ratio would change. */
    even->level = (leveller){fold->type,      fold->cut.size,
                             fold->weights,   (double *)(void *)(even->frames[0] + each_head),
                             !fold->is_cross, 1};
    weigh_pieces(even, fold->weights + fold->cut.before);
    return true;
}

void even_release(power_fold *fold) {
    if (fold->even != NULL) {
        free(fold->even->totals);
        free(fold->even->memory);
        free(fold->even->heads);
        memo_return(fold->even->room);
        free(fold->even);
    }
}
