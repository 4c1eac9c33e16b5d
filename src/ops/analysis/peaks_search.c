#include "ops/analysis/peaks_search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "signal/peak_bursts.h"
#include "signal/slow_tones.h"

enum {
    SLOW_BINS = 8,    /* the default window spreads an offset over nearly this many */
    FITTED_BINS = 11, /* slow tones are fitted with their neighbours */
    ROW_BYTES = 128,  /* about what a listed peak takes, here and in a table */
};

/* In bins: two peaks this near are one tone, or one is what is left of the other. */
static const double SAME_TONE = 2;
static const double AGREEMENT = 1e-3;

typedef struct {
    const peaks_request *request;
    const welch *average;
    peak_list *list;
    size_t wanted; /* in one list */
    main_lobe lobe;
    peak *found, *room;
    unsigned char *marks;
    listed_peak *pool; /* of the signals so far, and then of the one in hand */
    size_t pooled;
    double slow_rms; /* the greatest of the list's signals */
} peaks_job;

static size_t length_of(const peaks_job *job) {
    return signals_length(&job->average->fold.input->layout);
}

/* Where the window has found a slow tone well, its figures stand. Returns the new count. */
static size_t merge_slow(peak *found, size_t count, peak *slow, size_t slow_count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const peak seen = found[i];
        bool is_apart = true;
        for (peak *tone = slow; tone < slow + slow_count; tone++) {
            is_apart = is_apart && fabs(seen.bin - tone->bin) >= SAME_TONE;
            *tone = fabs(seen.bin / tone->bin - 1) < AGREEMENT &&
                            fabs(seen.amplitude / tone->amplitude - 1) < 10 * AGREEMENT
                        ? seen
                        : *tone;
        }
        found[kept] = seen;
        kept += is_apart;
    }
    memcpy(found + kept, slow, slow_count * sizeof *slow);
    return kept + slow_count;
}

static bool add_slow(peaks_job *job, power_total *total, size_t *count) {
    const welch *average = job->average;
    const double size = (double)average->size;
    const scaled_sums *power = total->sums;
    const double fast = welch_mean_square(average, power->values, FITTED_BINS);
    const slow_search search = {length_of(job), FITTED_BINS / size,
                                ldexp(sqrt(fast), power->exponent / 2),
                                average->fold.detrend == DETREND_LINEAR};
    slow_part part;
    if (!slow_tones_find(&total->shape, &search, average->fold.input->limits->report, &part)) {
        return false;
    }
    peak slow[MOST_SLOW_TONES] = {0};
    size_t slow_count = 0;
    for (const slow_tone *tone = part.tones; tone < part.tones + part.count; tone++) {
        slow[slow_count] = (peak){tone->frequency * size, tone->amplitude};
        slow_count += tone->frequency * size < SLOW_BINS;
    }
    *count = merge_slow(job->found, *count, slow, slow_count);
    job->slow_rms = fmax(job->slow_rms, part.drift_rms);
    return true;
}

static peak_search search_in(const peaks_job *job, const scaled_sums *power) {
    const welch *average = job->average;
    return (peak_search){power->values,
                         power->exponent / 2,
                         fabs(analyser_describe(average->fold.engine)->window_sum),
                         average->size,
                         average->range.two_sided,
                         &job->lobe};
}

static bool is_in_band(const void *average, double bin) {
    return welch_keeps(average, welch_frequency(average, bin));
}

/* Slow tones may replace the lowest peaks, and --spacing may put out any number. */
static size_t find_in_spectrum(const peaks_job *job, const power_total *total) {
    const peak_search search = search_in(job, total->sums);
    if (total->plain == NULL) {
        const peak_quota quota = {job->request->spacing > 0 ? SIZE_MAX : FITTED_BINS, job->wanted,
                                  is_in_band, job->average};
        return peaks_find_strongest(&search, &quota, job->found);
    }
    const analyser_info *info = analyser_describe(job->average->fold.engine);
    const double size = (double)search.size;
    return bursts_find(
        &(burst_search){search, search_in(job, total->plain),
                        size * info->window_energy / (info->window_sum * info->window_sum),
                        size / (double)length_of(job), job->room, job->marks},
        job->found);
}

/* Slow tones are fitted to the whole signal, which tells them apart more finely than the bins. */
static bool is_apart(const peaks_job *job, const listed_peak *a, const listed_peak *b) {
    const band *range = &job->average->range;
    const double bin = range->rate / (double)job->average->size;
    const bool is_slow = !range->two_sided && a->frequency < SLOW_BINS * bin;
    const double same = is_slow ? range->rate / (double)length_of(job) / 2 : SAME_TONE * bin;
    const double distance = fabs(a->frequency - b->frequency);
    return distance >= job->request->spacing && (a->signal == b->signal || distance >= same);
}

/* Adds a peak to `count` stronger ones, unless it is too near one. Returns the new count. */
static size_t admit(const peaks_job *job, listed_peak *rows, size_t count, listed_peak row,
                    bool may_be_near) {
    for (size_t i = 0; may_be_near && i < count; i++) {
        if (!is_apart(job, &rows[i], &row)) {
            return count;
        }
    }
    rows[count] = row;
    return count + 1;
}

static size_t take_strongest(const peaks_job *job, size_t found, size_t signal, listed_peak *rows) {
    size_t count = 0;
    for (size_t i = 0; i < found; i++) {
        job->found[count] = job->found[i];
        count += is_in_band(job->average, job->found[i].bin);
    }
    found = count;
    count = 0;
    for (peaks_heap(job->found, found); found > 0 && count < job->wanted; found--) {
        const peak tone = peaks_take_strongest(job->found, found);
        count =
            admit(job, rows, count,
                  (listed_peak){signal, welch_frequency(job->average, tone.bin), tone.amplitude},
                  job->request->spacing > 0);
    }
    return count;
}

/* Of several signals that have the same tone, the strongest stands for all. */
static void merge_pool(peaks_job *job, size_t added) {
    const listed_peak *old = job->pool;
    const listed_peak *own = job->pool + job->pooled;
    const listed_peak *const ends[] = {own, own + added};
    listed_peak *merged = job->list->rows;
    size_t count = 0;
    while ((old < ends[0] || own < ends[1]) && count < job->wanted) {
        const bool takes_old =
            own == ends[1] || (old < ends[0] && old->amplitude >= own->amplitude);
        count = admit(job, merged, count, takes_old ? *old++ : *own++, job->pooled > 0);
    }
    memcpy(job->pool, merged, count * sizeof *merged);
    job->pooled = count;
    job->list->count = size_min(count, job->request->count);
}

/* What the band leaves out has no weight. */
static void judge_list(peaks_job *job, const listed_peak *rows, size_t count) {
    const double strongest = count > 0 ? rows->amplitude : 0;
    job->list->is_outweighed |= job->slow_rms > 0.8 * strongest && !(job->average->range.fmin > 0);
    job->slow_rms = 0;
}

static bool take_signal(void *context, power_total *total) {
    peaks_job *job = context;
    peak_list *list = job->list;
    size_t found = find_in_spectrum(job, total);
    if (total->shape.capacity > 0 && !add_slow(job, total, &found)) {
        return false;
    }
    listed_peak *rows = job->request->each ? list->rows + list->count : job->pool + job->pooled;
    const size_t count = take_strongest(job, found, total->signal, rows);
    if (job->request->each) {
        list->count += count;
        judge_list(job, rows, count);
        return true;
    }
    merge_pool(job, count);
    if (total->signal + 1 == job->average->fold.signals) {
        judge_list(job, list->rows, list->count);
    }
    return true;
}

/* One strong peak may put two weaker ones out of a shared list, so that is kept twice as long. */
static bool make_room(peaks_job *job) {
    const welch *average = job->average;
    const resources *limits = average->fold.input->limits;
    const size_t bins = average->fold.bins;
    const size_t most = 2 * peaks_most(bins) + MOST_SLOW_TONES;
    const bool each = job->request->each;
    job->wanted = size_min(size_mul(job->request->count, each ? 1 : 2), most);
    const size_t rows = size_mul(job->wanted, each ? average->fold.signals : 1);
    if (each && !budget_require(limits, size_mul(rows, ROW_BYTES), "a list of %zu peaks", rows)) {
        return false;
    }
    job->found = malloc(size_mul(most + peaks_most(bins), sizeof *job->found));
    job->marks = malloc(bins);
    job->pool = calloc(2 * job->wanted, sizeof *job->pool);
    job->list->rows = calloc(size_max(rows, 1), sizeof *job->list->rows);
    if (job->found == NULL || job->marks == NULL || job->pool == NULL || job->list->rows == NULL ||
        !main_lobe_measure(&job->lobe, limits->tables, &average->taper, average->size)) {
        return report_no_memory(limits->report);
    }
    job->room = job->found + most;
    return true;
}

bool peaks_measure(welch *average, const peaks_request *request, peak_list *list) {
    peaks_job job = {.request = request, .average = average, .list = list};
    const bool well =
        welch_plan(average) && make_room(&job) && welch_run(average, take_signal, &job);
    free(job.found);
    free(job.marks);
    free(job.pool);
    return well;
}
