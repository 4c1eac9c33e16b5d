#include "ops/measure/transfer_hits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "data/signals.h"
#include "signal/analyser.h"

/* In samples. */
enum { LEAST_CELL = 16, PIECE = 4096, LONGEST_HIT = 4096, LONGEST_EVENT = 1 << 22, RESTING = 64 };
enum { MEDIAN_CELLS = 255, LINE_ROUNDS = 5 };
enum { MOST_CELLS = 1 << 17, QUIET_CELLS = 16, EVENT_BYTES = 128 /* for each sample */ };

/* Ratios of mean squares. */
static const double LOUD = 100, AUDIBLE = 4;                  /* over a signal at rest */
static const double WEAKEST_HIT = 1e-4, NEGLIGIBLE = 1e-14;   /* of its peak */
static const double FAIR_PART = 0.01, STILL_RINGING = 0.0025; /* likewise */

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double sorted_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, rising);
    return values[count / 2];
}

static double complex mean_of(const double complex *samples, size_t count) {
    double complex sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
    }
    return sum / (double)count;
}

static double complex resting_at(const side_levels *own, double sample) {
    return own->offset + own->slope * sample;
}

/* Of how far some of the cells' means lie from the line. */
static double complex median_gap(const pair_levels *all, const side_levels *own,
                                 const double complex *means, size_t from, size_t to,
                                 double *room) {
    const size_t step = size_ceil_div(to - from, MEDIAN_CELLS);
    double parts[2];
    for (size_t part = 0; part < 2; part++) {
        size_t count = 0;
        for (size_t i = from; i < to; i += step) {
            const double complex gap =
                means[i] - resting_at(own, ((double)i + 0.5) * (double)all->cell);
            room[count++] = part == 0 ? creal(gap) : cimag(gap);
        }
        parts[part] = sorted_median(room, count);
    }
    return parts[0] + I * parts[1];
}

/* The line closes in on the medians of the two halves, which a hit does not move. */
static void level_side(const pair_levels *all, side_levels *own, const double complex *means,
                       double *room) {
    const size_t half = all->cells / 2;
    const double reach = (double)(half * all->cell);
    for (int round = 0; half > 0 && round < LINE_ROUNDS; round++) {
        const double complex early = median_gap(all, own, means, 0, half, room);
        const double complex late = median_gap(all, own, means, half, all->cells, room);
        own->slope += (late - early) / reach;
        own->offset += early - (late - early) / 2;
    }
    for (size_t i = 0; i < all->cells; i++) {
        own->levels[i] +=
            squared(means[i] - resting_at(own, ((double)i + 0.5) * (double)all->cell));
    }
    memcpy(room, own->levels, all->cells * sizeof *room);
    own->median = sorted_median(room, all->cells);
    own->floor = room[all->cells / 4];
    own->peak = room[all->cells - 1];
}

static bool read_cells(const pair_levels *all, size_t side, double complex *samples, size_t piece,
                       double complex *means) {
    for (size_t first = 0, cell = 0; first < all->length; first += piece) {
        const size_t count = size_min(piece, all->length - first);
        if (!pair_read(all->both, side, first, count, samples)) {
            return false;
        }
        for (size_t at = 0; at < count; at += all->cell, cell++) {
            const size_t own = size_min(all->cell, count - at);
            const double complex mean = mean_of(samples + at, own);
            double energy = 0;
            for (size_t i = at; i < at + own; i++) {
                energy += squared(samples[i] - mean);
            }
            means[cell] = mean;
            all->sides[side].levels[cell] = energy / (double)own;
        }
    }
    return true;
}

bool pair_levels_read(stream *both, pair_levels *levels) {
    const size_t length = signals_length(&both->layout);
    const size_t cell = LEAST_CELL * (length / LEAST_CELL / MOST_CELLS + 1);
    const size_t cells = size_ceil_div(length, cell);
    const size_t piece = size_round_up(PIECE, cell);
    *levels = (pair_levels){.both = both, .length = length, .cell = cell, .cells = cells};
    double *memory = levels->sides[0].levels = calloc((SIDES + 1) * cells, sizeof *memory);
    double complex *means = calloc(cells + piece, sizeof *means);
    bool well = (memory != NULL && means != NULL) || report_no_memory(both->limits->report);
    for (size_t side = 0; well && side < SIDES; side++) {
        levels->sides[side].levels = memory + side * cells;
        well = read_cells(levels, side, means + cells, piece, means);
        level_side(levels, &levels->sides[side], means, memory + SIDES * cells);
    }
    free(means);
    return well;
}

void pair_levels_release(pair_levels *levels) {
    free(levels->sides[0].levels);
    *levels = (pair_levels){0};
}

bool pair_levels_are_sparse(const pair_levels *levels) {
    const side_levels *own = &levels->sides[STIMULUS];
    return own->peak > LOUD * own->median && isnormal(own->peak * levels->sides[RESPONSE].peak);
}

/* The first cell from there on that is above the level, or else the number of cells. */
static size_t next_above(const pair_levels *all, size_t side, size_t cell, double level) {
    while (cell < all->cells && !(all->sides[side].levels[cell] > level)) {
        cell++;
    }
    return cell;
}

bool pair_levels_are_steady(const pair_levels *levels) {
    const side_levels *own = &levels->sides[STIMULUS];
    return own->peak <= LOUD * own->median &&
           LOUD * own->median > squared(own->slope * (double)levels->length);
}

size_t pair_levels_onset(const pair_levels *levels, size_t side) {
    const side_levels *own = &levels->sides[side];
    const size_t cell = next_above(levels, side, 0, FAIR_PART * own->peak);
    return cell < levels->cells ? cell * levels->cell : 0;
}

static double audible_level(const pair_levels *all, size_t side) {
    const side_levels *own = &all->sides[side];
    return fmax(AUDIBLE * (side == STIMULUS ? own->median : own->floor), NEGLIGIBLE * own->peak);
}

static size_t next_hit(const pair_levels *all, size_t cell) {
    const side_levels *own = &all->sides[STIMULUS];
    return next_above(all, STIMULUS, cell, fmax(LOUD * own->median, WEAKEST_HIT * own->peak));
}

/* The cell before the sound that reaches this one, and no earlier than `least`. */
static size_t sound_start(const pair_levels *all, size_t side, size_t cell, size_t least) {
    while (cell > least && all->sides[side].levels[cell] > audible_level(all, side)) {
        cell--;
    }
    return cell;
}

/* The cell after that sound. A slow wave passes through 0, so a pause must be long to end it. */
static size_t sound_end(const pair_levels *all, size_t side, size_t cell) {
    size_t last = cell;
    for (size_t i = cell; i < all->cells && i - last <= QUIET_CELLS + (last - cell) / 4; i++) {
        last = all->sides[side].levels[i] > audible_level(all, side) ? i : last;
    }
    return size_min(last + 2, all->cells);
}

/* In cells of the stimulus. The response lies `lag` cells later. */
typedef struct {
    size_t from, hits_end, to;
    size_t hits;
    bool is_long; /* one of them is no hit */
} event;

static size_t shifted(const pair_levels *all, size_t cell, ptrdiff_t lag) {
    return (ptrdiff_t)cell < -lag ? 0 : size_min((size_t)((ptrdiff_t)cell + lag), all->cells);
}

/* A hit that comes while the response to another rings belongs to the same event. The event goes on
 * for a while after the response has sunk into the noise. */
static event next_event(const pair_levels *all, size_t cell, ptrdiff_t lag) {
    size_t hit = next_hit(all, cell);
    event found = {.from = hit < all->cells ? sound_start(all, STIMULUS, hit, cell) : hit};
    while (hit < all->cells && (found.hits == 0 || hit < found.to)) {
        found.hits++;
        found.hits_end = sound_end(all, STIMULUS, hit);
        found.is_long |= (found.hits_end - hit) * all->cell > size_max(LONGEST_HIT, 4 * all->cell);
        const size_t start = shifted(all, hit, lag);
        const size_t rings = sound_end(all, RESPONSE, start) - start;
        found.to = size_max(found.to, size_max(hit + rings + rings / 2, found.hits_end) + 1);
        hit = next_hit(all, found.hits_end);
    }
    found.to = hit < all->cells ? size_max(found.hits_end, size_min(found.to, hit - 1)) : found.to;
    return found;
}

static double mean_level(const pair_levels *all, size_t side, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = from; i < to; i++) {
        sum += all->sides[side].levels[i] / (double)(to - from);
    }
    return sum;
}

/* Whether a signal ends well above its level before the cell `start`. */
static bool ends_loud(const pair_levels *all, size_t side, size_t start) {
    const size_t tail = size_min((all->cells - start) / QUIET_CELLS + 1, all->cells);
    const double last = mean_level(all, side, all->cells - tail, all->cells);
    const double before = mean_level(all, side, start - size_min(start, QUIET_CELLS), start);
    return last > STILL_RINGING * all->sides[side].peak && last > AUDIBLE * before;
}

static bool is_cut(const pair_levels *all, event one, ptrdiff_t lag) {
    const size_t start = shifted(all, one.from, lag);
    return shifted(all, one.to, lag) == all->cells &&
           (start == all->cells || ends_loud(all, RESPONSE, start));
}

static ptrdiff_t find_lag(const pair_levels *all) {
    const size_t hit = sound_start(all, STIMULUS, next_hit(all, 0), 0);
    const size_t onset = pair_levels_onset(all, RESPONSE) / all->cell;
    return (ptrdiff_t)sound_start(all, RESPONSE, onset, 0) - (ptrdiff_t)hit;
}

typedef struct {
    const pair_levels *all;
    hit_sums *hits;
    ptrdiff_t lag; /* in cells */
    analyser *engine;
    void *room;
    double complex *frame, *spectra[SIDES];
} hit_job;

/* Between the hits there is only noise, which is left out. */
static bool load_stimulus(const hit_job *job, event one) {
    const pair_levels *all = job->all;
    const size_t first = one.from * all->cell;
    const size_t count = size_min(one.hits_end * all->cell, all->length) - first;
    if (!pair_read(all->both, STIMULUS, first, count, job->frame)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        job->frame[i] -= resting_at(&all->sides[STIMULUS], (double)(first + i));
    }
    return true;
}

/* It rests where it does before the event and at its end. */
static bool load_response(const hit_job *job, event one) {
    const pair_levels *all = job->all;
    const size_t first = shifted(all, one.from, job->lag) * all->cell;
    const size_t count = size_min(shifted(all, one.to, job->lag) * all->cell, all->length) - first;
    const size_t tail = count / QUIET_CELLS + 1;
    const size_t lead = size_min(first, tail);
    double complex *samples = job->frame;
    if (!pair_read(all->both, RESPONSE, first - lead, lead, samples)) {
        return false;
    }
    const double complex before = lead > 0 ? mean_of(samples, lead) : 0;
    memset(samples, 0, lead * sizeof *samples);
    if (!pair_read(all->both, RESPONSE, first, count, samples)) {
        return false;
    }
    const double complex after = mean_of(samples + count - tail, tail);
    const double end = (double)count - (double)(tail + 1) / 2;
    const double complex slope = lead >= size_min(RESTING, tail)
                                     ? (after - before) / (end + (double)(lead + 1) / 2)
                                     : all->sides[RESPONSE].slope;
    for (size_t i = 0; i < count; i++) {
        samples[i] -= after + slope * ((double)i - end);
    }
    job->hits->noise += (double)count * all->sides[RESPONSE].floor;
    return true;
}

static bool add_event(const hit_job *job, event one) {
    hit_sums *hits = job->hits;
    for (size_t side = 0; side < SIDES; side++) {
        memset(job->frame, 0, hits->size * sizeof *job->frame);
        if (!(side == STIMULUS ? load_stimulus : load_response)(job, one)) {
            return false;
        }
        analyser_transform(job->engine, job->room, job->frame, 1, job->spectra[side]);
    }
    measure_kernels_for(FFTK_DOUBLE)
        ->cross_add(hits->sums[0].values, job->spectra[STIMULUS], job->spectra[RESPONSE],
                    hits->size);
    return true;
}

static bool open_job(hit_job *job) {
    const resources *limits = job->all->both->limits;
    const size_t size = job->hits->size;
    const analyser_spec spec = {.type = dtype_working(FFTK_DOUBLE, true),
                                .size = size,
                                .hop = size,
                                .taper = &(window){.kind = WINDOW_RECT}};
    if (!budget_require(limits, size * EVENT_BYTES, "%s: a response of %zu samples",
                        job->all->both->name, size) ||
        !analyser_create(&spec, limits, &job->engine)) {
        return false;
    }
    double *sums = job->hits->sums[0].values = calloc(CROSS_SUMS * size, sizeof *sums);
    job->room = memory_allocate(analyser_describe(job->engine)->room_bytes);
    job->frame = memory_allocate((SIDES + 1) * size * sizeof *job->frame);
    if (sums == NULL || job->room == NULL || job->frame == NULL) {
        return report_no_memory(limits->report);
    }
    for (size_t part = 0; part < CROSS_SUMS; part++) {
        job->hits->sums[part] = (scaled_sums){.count = size, .values = sums + part * size};
    }
    job->spectra[STIMULUS] = job->frame + size;
    job->spectra[RESPONSE] = job->frame + 2 * size;
    return true;
}

/* Gives the cells of the longest event that is whole, or 0. */
static size_t count_events(const pair_levels *all, ptrdiff_t lag, hit_sums *hits) {
    size_t longest = 0;
    for (event one = next_event(all, 0, lag); one.hits > 0; one = next_event(all, one.to, lag)) {
        if (one.is_long) {
            return hits->count = 0;
        }
        if (is_cut(all, one, lag)) {
            /* A burst that lasts until the end is left to frames. */
            const size_t hit = one.hits_end - one.from;
            hits->is_cut =
                hits->count == 0 && one.hits == 1 &&
                (hit <= QUIET_CELLS || shifted(all, one.hits_end + hit, lag) < all->cells);
            break;
        }
        hits->count++;
        longest = size_max(longest, size_min(one.to - one.from, all->cells));
    }
    return longest;
}

bool hits_sum(const pair_levels *levels, size_t least_size, bool as_one, hit_sums *hits) {
    hit_job job = {.all = levels, .hits = hits, .lag = as_one ? 0 : find_lag(levels)};
    *hits = (hit_sums){.size = least_size, .lag = job.lag * (ptrdiff_t)levels->cell};
    hits->count = as_one && !ends_loud(levels, STIMULUS, 0) && !ends_loud(levels, RESPONSE, 0);
    const size_t cells = as_one ? levels->cells : count_events(levels, job.lag, hits);
    const size_t longest = size_min(cells * levels->cell, levels->length);
    hits->count = longest <= LONGEST_EVENT ? hits->count : 0;
    if (hits->count == 0) {
        return true;
    }
    while (hits->size < longest) {
        hits->size *= 2;
    }
    bool well = open_job(&job);
    event one = as_one ? (event){0, cells, cells, 1, false} : next_event(levels, 0, job.lag);
    for (size_t i = 0; well && i < hits->count; i++) {
        well = add_event(&job, one);
        one = next_event(levels, one.to, job.lag);
    }
    analyser_destroy(job.engine);
    free(job.room);
    free(job.frame);
    return well;
}
