#include "signal/measure/plateau.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/kernels.h"

enum { LOUD_CELLS = 96, MOST_CELLS = 256, SHORTEST_CELL = 16, FEWEST_CELLS = 3, ROUNDS = 3 };
enum { SEED_CELLS = 4, SLOW_CROSSINGS = 16, WAVE_RUN = 128 };

static const double QUIET_SHARE = 0.05; /* of the energy */
static const double SEED_SHARE = 0.2;   /* likewise */
static const double RESTING = 0.01;     /* of the swing */
static const double SIGMAS = 4.5;
static const double ROUNDING = 1e-9, MOST_WANDER = 0.01; /* of the level */

/* A cell is a whole number of periods, so harmonics do not change its level. */
typedef struct {
    size_t first, room;   /* the samples that the cells are spread over, from end to end */
    size_t length, count; /* the samples of a cell, and the cells */
    double levels[MOST_CELLS];
    double scatters[MOST_CELLS]; /* of a level, if all else in its cell were white noise */
    double complex turn;         /* of the tone's phase, from a cell to the next */
} cell_row;

static double complex sample_at(const tone_samples *tone, size_t i) {
    return tone->is_complex ? tone->samples[2 * i] + I * tone->samples[2 * i + 1]
                            : tone->samples[i];
}

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

sample_span plateau_loud_span(const tone_samples *tone) {
    const double energy = signal_kernels_for(FFTK_DOUBLE)
                              ->energy(tone->samples, tone->count * (tone->is_complex ? 2 : 1));
    sample_span loud = {0, tone->count};
    for (double sum = 0; (sum += squared(sample_at(tone, loud.from))) < QUIET_SHARE * energy;) {
        loud.from++;
    }
    for (double sum = 0; (sum += squared(sample_at(tone, loud.to - 1))) < QUIET_SHARE * energy;) {
        loud.to--;
    }
    return loud;
}

/* How many samples stay near the first, if they are more than a tone would take to pass it. */
static size_t count_resting(const double *first, ptrdiff_t step, size_t count, double low,
                            double high) {
    const double reach = RESTING * (high - low);
    size_t resting = 0;
    while (resting < count && fabs(first[(ptrdiff_t)resting * step] - *first) <= reach) {
        resting++;
    }
    const bool is_crest = fabs(*first - (high + low) / 2) > (high - low) / 4;
    return is_crest || (double)resting < 2 * RESTING * (double)count ? 0 : resting;
}

sample_span plateau_moving_span(const double *samples, size_t count) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, samples[i]);
        high = fmax(high, samples[i]);
    }
    const size_t from = count_resting(samples, 1, count, low, high);
    return (sample_span){from,
                         count - count_resting(samples + count - 1, -1, count - from, low, high)};
}

/* The cells reach well beyond the loud span. */
static void lay_cells(const tone_samples *tone, sample_span loud, double frequency, cell_row *row) {
    const size_t span = loud.to - loud.from;
    const size_t from = loud.from - size_min(loud.from, span / 2);
    const size_t room = size_min(loud.to + span / 2, tone->count) - from;
    const double period = 1 / fabs(frequency);
    const double beat = tone->is_complex ? 0 : 0.5 / fabs(0.5 - frequency); /* with its image */
    const double least = fmax(fmax((double)span / LOUD_CELLS, SHORTEST_CELL), beat);
    const double length = round(ceil(least / period) * period);
    row->length = length <= (double)room ? (size_t)length : room;
    row->count = size_min(room / row->length, MOST_CELLS);
    row->first = from;
    row->room = room;
}

static size_t cell_start(const cell_row *row, size_t cell) {
    return row->first + cell * (row->room - row->length) / (row->count - 1);
}

/* The first samples of a wave, as the factors that give the real and the imaginary part of a
 * signal's product with it. */
typedef struct {
    double factors[2][2 * WAVE_RUN];
    double complex turn;           /* over those samples */
    double complex waves, squares; /* its sum over a cell, and that of its squares */
} wave_start;

static void start_wave(size_t parts, double frequency, size_t length, wave_start *start) {
    const double complex step = cexp(-2 * M_PI * I * frequency);
    double complex wave = 1;
    start->turn = cexp(-2 * M_PI * I * remainder(frequency * WAVE_RUN, 1));
    start->waves = start->squares = 0;
    for (size_t i = 0; i < length; i++, wave *= step) {
        start->waves += wave;
        start->squares += wave * wave;
        for (size_t part = 0; i < WAVE_RUN && part < parts; part++) {
            start->factors[0][i * parts + part] = part == 0 ? creal(wave) : -cimag(wave);
            start->factors[1][i * parts + part] = part == 0 ? cimag(wave) : creal(wave);
        }
    }
}

static double complex product_with(const wave_start *start, const double *samples, size_t count,
                                   size_t parts) {
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    double complex product = 0;
    double complex wave = 1;
    for (size_t done = 0; done < count; done += WAVE_RUN, wave *= start->turn) {
        const size_t reals = size_min(WAVE_RUN, count - done) * parts;
        const filter_band both[] = {{0, reals, 0}, {0, reals, 2 * (size_t)WAVE_RUN}};
        double sums[2];
        kernels->filter(sums, samples + done * parts, both, start->factors, 2);
        product += (sums[0] + I * sums[1]) * wave;
    }
    return product;
}

/* Fits an offset and the tone to each cell, by least squares. */
static void measure_cells(const tone_samples *tone, double frequency, cell_row *row) {
    const double count = (double)row->length;
    const size_t parts = tone->is_complex ? 2 : 1;
    wave_start start;
    start_wave(parts, frequency, row->length, &start);
    const double own = count - squared(start.waves) / count;
    const double complex image =
        tone->is_complex ? 0 : start.squares - start.waves * start.waves / count;
    double complex last = 0;
    row->turn = 0;
    for (size_t cell = 0; cell < row->count; cell++) {
        const size_t first = cell_start(row, cell);
        const double *samples = tone->samples + first * parts;
        const deviations sums =
            signal_kernels_for(FFTK_DOUBLE)->deviate(samples, row->length, parts, 0);
        const double complex sum = sums.sum[0] + I * sums.sum[1];
        const double complex mean = sums.first[0] + I * sums.first[1] + sum / count;
        const double complex product =
            product_with(&start, samples, row->length, parts) - mean * start.waves;
        const double complex level =
            (own * product - image * conj(product)) / (own * own - squared(image));
        const double explained = (tone->is_complex ? 1 : 2) * creal(conj(level) * product);
        row->levels[cell] = cabs(level);
        row->scatters[cell] =
            sqrt(fmax(sums.energy - squared(sum) / count - explained, 0) / 2) / count;
        const double complex placed =
            level * cexp(-2 * M_PI * I * remainder(frequency * (double)first, 1));
        row->turn += placed * conj(last);
        last = placed;
    }
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

typedef struct {
    double middle, reach;
} level_range;

static bool holds(level_range range, double level) {
    return fabs(level - range.middle) <= range.reach;
}

/* The closest levels that hold a fair share of the energy. */
static level_range find_seed(const cell_row *row) {
    double sorted[MOST_CELLS];
    double energy = 0;
    memcpy(sorted, row->levels, row->count * sizeof *sorted);
    qsort(sorted, row->count, sizeof *sorted, rising);
    for (size_t i = 0; i < row->count; i++) {
        energy += sorted[i] * sorted[i];
    }
    level_range seed = {sorted[row->count - 1], INFINITY};
    for (size_t low = 0; low < row->count; low++) {
        double sum = 0;
        size_t end = low;
        for (; end < row->count && (sum < SEED_SHARE * energy || end - low < SEED_CELLS); end++) {
            sum += sorted[end] * sorted[end];
        }
        const level_range next = {(sorted[end - 1] + sorted[low]) / 2,
                                  (sorted[end - 1] - sorted[low]) / 2};
        if (sum >= SEED_SHARE * energy && end - low >= SEED_CELLS &&
            next.reach * seed.middle < seed.reach * next.middle) {
            seed = next;
        }
    }
    seed.reach += ROUNDING * seed.middle;
    return seed;
}

/* The range grows to hold the scatter of its own cells. Those of a fade are too sparse to lead it
 * on. Gives the least scatter that noise would cause in one of them. */
static double grow_range(const cell_row *row, level_range *range) {
    double noise = INFINITY;
    for (size_t held = 0, round = 0; round < row->count; round++) {
        double sum = 0;
        double squares = 0;
        size_t count = 0;
        for (size_t i = 0; i < row->count; i++) {
            if (holds(*range, row->levels[i])) {
                sum += row->levels[i] - range->middle;
                squares += (row->levels[i] - range->middle) * (row->levels[i] - range->middle);
                noise = fmin(noise, row->levels[i] > range->middle / 2 ? row->scatters[i] : noise);
                count++;
            }
        }
        if (count <= held) {
            break;
        }
        held = count;
        range->reach =
            fmax(range->reach + fabs(sum) / (double)count, SIGMAS * sqrt(squares / (double)count));
        range->middle += sum / (double)count;
    }
    return noise;
}

static sample_span longest_run(const cell_row *row, level_range range) {
    sample_span best = {0};
    for (size_t from = 0, i = 0; i < row->count; i++) {
        from = holds(range, row->levels[i]) ? from : i + 1;
        best = i + 1 - from > best.to - best.from ? (sample_span){from, i + 1} : best;
    }
    return best;
}

/* A quick wobble is noise or another tone, which the measurement counts. */
static bool wanders(const cell_row *row, sample_span run, double noise) {
    const size_t count = run.to - run.from;
    double mean = 0;
    double variance = 0;
    size_t crossings = 0;
    for (size_t i = run.from; i < run.to; i++) {
        mean += row->levels[i] / (double)count;
    }
    for (size_t i = run.from; i < run.to; i++) {
        variance += (row->levels[i] - mean) * (row->levels[i] - mean) / (double)count;
        crossings += i > run.from && (row->levels[i] > mean) != (row->levels[i - 1] > mean);
    }
    return sqrt(variance) > fmax(MOST_WANDER * mean, SIGMAS * noise) &&
           crossings <= size_min(count / 4 + 2, SLOW_CROSSINGS);
}

bool plateau_find(const tone_samples *tone, sample_span loud, double frequency,
                  sample_span *steady) {
    cell_row row;
    *steady = (sample_span){0, tone->count};
    for (int round = 0; round < ROUNDS; round++) {
        if (!(fabs(frequency) * (double)tone->count >= FEWEST_CELLS)) {
            return true;
        }
        lay_cells(tone, loud, frequency, &row);
        if (row.count < FEWEST_CELLS) {
            return true;
        }
        measure_cells(tone, frequency, &row);
        frequency += carg(row.turn) / (2 * M_PI * (double)(cell_start(&row, 1) - row.first));
        if (fabs(carg(row.turn)) < MOST_WANDER) {
            break;
        }
    }
    level_range range = find_seed(&row);
    const double noise = grow_range(&row, &range);
    sample_span run =
        longest_run(&row, (level_range){range.middle, fmax(range.reach, 2 * SIGMAS * noise)});
    while (run.to - run.from > SEED_CELLS && !holds(range, row.levels[run.from])) {
        run.from++;
    }
    while (run.to - run.from > SEED_CELLS && !holds(range, row.levels[run.to - 1])) {
        run.to--;
    }
    if (run.to - run.from < FEWEST_CELLS || wanders(&row, run, noise)) {
        return false;
    }
    /* The last of a fade may hide in the cell beside it. */
    const size_t guard = run.to - run.from > SEED_CELLS;
    if (run.from > 0 || row.first > 0) {
        steady->from = cell_start(&row, run.from + guard);
    }
    if (run.to < row.count || row.first + row.room < tone->count) {
        steady->to = cell_start(&row, run.to - guard - 1) + row.length;
    }
    return true;
}
