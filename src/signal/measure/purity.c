#include "signal/measure/purity.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "signal/kernels.h"

enum {
    CORE = 3,         /* bins on either side, which hold a tone's power to 0.03 dB */
    NEIGHBOURS = 96,  /* free bins that tell the noise under a lobe… */
    FARTHEST = 256,   /* …and how far off they may lie */
    SPUR_MEDIANS = 8, /* a bin above this is no noise */
    RUN = 64,         /* bins that a search passes over at once */
    NOISE_BINS = 3,   /* the window's noise bandwidth */
};

static const double FEWEST_FITTED_PERIODS = 1.5;

static ptrdiff_t lowest_bin(const purity_search *search) {
    return search->is_complex ? -(ptrdiff_t)(search->size / 2) : 0;
}

static ptrdiff_t highest_bin(const purity_search *search) {
    return (ptrdiff_t)(search->is_complex ? (search->size - 1) / 2 : search->size / 2);
}

/* Where sampling puts a frequency, in bins. */
static double alias(const purity_search *search, double bin) {
    const double nearest = remainder(bin, (double)search->size);
    return search->is_complex ? nearest : fabs(nearest);
}

static bool counts(const purity_search *search, double bin) {
    return bin >= search->low && bin <= search->high;
}

/* Whether a bin exists and belongs to no lobe yet. A complex signal's bins form a ring. */
static bool find_free(const purity_search *search, ptrdiff_t bin, size_t *index) {
    const ptrdiff_t size = (ptrdiff_t)search->size;
    if (size == 0 || (!search->is_complex && (bin < 0 || bin > size / 2))) {
        return false;
    }
    *index = (size_t)(bin >= 0 && bin < size ? bin : (bin % size + size) % size);
    return !search->taken[*index];
}

typedef struct {
    double power, moment; /* about the centre */
    size_t bins;
} lobe;

static lobe free_lobe(const purity_search *search, ptrdiff_t centre, ptrdiff_t reach) {
    lobe sum = {0};
    size_t index = 0;
    for (ptrdiff_t away = -reach; away <= reach; away++) {
        if (find_free(search, centre + away, &index)) {
            sum.power += search->power[index];
            sum.moment += search->power[index] * (double)away;
            sum.bins++;
        }
    }
    return sum;
}

static lobe take_lobe(const purity_search *search, ptrdiff_t centre) {
    const lobe sum = free_lobe(search, centre, PURITY_LOBE);
    size_t index = 0;
    for (ptrdiff_t away = -PURITY_LOBE; away <= PURITY_LOBE; away++) {
        if (find_free(search, centre + away, &index)) {
            search->taken[index] = true;
        }
    }
    return sum;
}

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The mean of the free bins about a lobe, without those of other tones. */
static double noise_near(const purity_search *search, ptrdiff_t centre) {
    double near[NEIGHBOURS + 1];
    size_t count = 0;
    size_t index = 0;
    for (ptrdiff_t away = PURITY_LOBE + 1; away <= FARTHEST && count < NEIGHBOURS; away++) {
        for (ptrdiff_t side = -1; side <= 1; side += 2) {
            if (find_free(search, centre + side * away, &index)) {
                near[count++] = search->power[index];
            }
        }
    }
    qsort(near, count, sizeof *near, rising);
    double sum = 0;
    size_t used = 0;
    for (; used < count && near[used] <= SPUR_MEDIANS * near[count / 2]; used++) {
        sum += near[used];
    }
    return used > 0 ? sum / (double)used : 0;
}

/* Whether no lobe about the RUN bins from `first` on can have more than that power. */
static bool is_too_low(const purity_search *search, ptrdiff_t first, double power) {
    if ((first >= -RUN && first < CORE) || first + RUN + CORE > highest_bin(search)) {
        return false;
    }
    const double *near = search->power + (first < 0 ? first + (ptrdiff_t)search->size : first);
    static const double ones[2 * CORE + 1] = {1, 1, 1, 1, 1, 1, 1};
    const signal_kernels *kernels = signal_kernels_for(FFTK_DOUBLE);
    double lobes[RUN];
    kernels->slide(lobes, near - CORE, ones, 2 * CORE + 1, RUN);
    return kernels->greatest(lobes, RUN, 0) < power;
}

static ptrdiff_t strongest_free(const purity_search *search, bool only_counted) {
    ptrdiff_t best = 0;
    double most = 0;
    for (ptrdiff_t bin = lowest_bin(search); bin <= highest_bin(search); bin++) {
        if (bin % RUN == 0 && is_too_low(search, bin, most)) {
            bin += RUN - 1;
            continue;
        }
        const double power =
            only_counted && !counts(search, (double)bin) ? 0 : free_lobe(search, bin, CORE).power;
        best = power > most ? bin : best;
        most = power > most ? power : most;
    }
    return best;
}

/* The noise that a lobe hides is taken to be that beside it. */
static double hidden_noise(const purity_search *search, ptrdiff_t centre, lobe taken) {
    return (double)taken.bins * noise_near(search, centre);
}

/* A harmonic that aliases onto another, or onto the tone, finds its bins taken and counts once.
 * Those of a complex signal lie on both sides. Harmonics that drown in the noise read as the
 * weakest that would show. */
static void take_harmonics(const purity_search *search, purity *found) {
    double detectable = 0;
    for (size_t order = 2; order <= search->harmonics; order++) {
        for (int sign = 1; sign >= (search->is_complex ? -1 : 1); sign -= 2) {
            const double bin = alias(search, sign * (double)order * found->bin);
            if (counts(search, bin)) {
                const lobe taken = take_lobe(search, lround(bin));
                const double noise = hidden_noise(search, lround(bin), taken);
                found->harmonics += taken.power - noise;
                found->noise += noise;
                detectable = fmax(detectable, noise * NOISE_BINS / (2 * PURITY_LOBE + 1));
            }
        }
    }
    const double lacking = fmax(detectable - found->harmonics, 0);
    found->harmonics += lacking;
    found->noise -= lacking;
}

static double strongest_spur(const purity_search *search) {
    const ptrdiff_t spur = strongest_free(search, true);
    const lobe core = free_lobe(search, spur, CORE);
    return fmax(core.power - hidden_noise(search, spur, core), core.power / 2);
}

static double free_power(const purity_search *search) {
    double sum = 0;
    const ptrdiff_t last = (ptrdiff_t)fmin(floor(search->high), (double)highest_bin(search));
    for (ptrdiff_t bin = (ptrdiff_t)fmax(ceil(search->low), (double)lowest_bin(search));
         bin <= last; bin++) {
        const size_t index = (size_t)(bin < 0 ? bin + (ptrdiff_t)search->size : bin);
        sum += search->taken[index] ? 0 : search->power[index];
    }
    return sum;
}

/* These two are the strongest harmonics of most devices, so without them the result is too good. */
static size_t find_hidden_order(const purity_search *search, double bin, double nearest) {
    for (size_t order = 2; order <= 3; order++) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            const double place = sign * (double)order * bin;
            if (fabs(alias(search, place)) < nearest ||
                fabs(alias(search, place - bin)) < nearest) {
                return order;
            }
        }
    }
    return 0;
}

purity purity_measure(const purity_search *search) {
    const size_t bins = search->is_complex ? search->size : search->size / 2 + 1;
    memset(search->taken, 0, bins * sizeof *search->taken);
    const lobe offset = take_lobe(search, 0);
    const ptrdiff_t centre = strongest_free(search, false);
    const lobe tone = take_lobe(search, centre);
    purity found = {.offset = offset.power, .tone = tone.power};
    if (tone.power == 0) {
        return found;
    }
    found.bin = (double)centre + tone.moment / tone.power;
    found.is_crowded = fabs(found.bin) < 2 * PURITY_LOBE + 1 ||
                       (!search->is_complex && centre + PURITY_LOBE / 2 > highest_bin(search));
    found.hidden_order = find_hidden_order(search, found.bin, PURITY_LOBE + CORE + 1);

    found.spur = strongest_spur(search);
    take_harmonics(search, &found);
    found.noise += counts(search, 0) ? hidden_noise(search, 0, offset) : 0;
    found.noise += counts(search, found.bin) ? hidden_noise(search, centre, tone) : 0;
    found.noise = fmax(found.noise + free_power(search), 0);
    return found;
}

/* A fit takes two samples' worth of noise for each harmonic. The fit's own noise weighs all samples
 * alike, but only the spectrum can keep to a range. */
purity purity_of_fit(const purity_search *search, const sine_fit *fit) {
    const double top = (double)search->size / 2;
    const double in_each = fit->noise / top;
    memset(search->taken, 0, (search->size / 2 + 1) * sizeof *search->taken);
    purity found = {
        .bin = alias(search, fit->periods),
        .tone = fit->powers[1],
        .noise = counts(search, 0) && counts(search, top) ? fit->noise : free_power(search),
        .spur = strongest_spur(search),
    };
    found.is_crowded = found.bin < FEWEST_FITTED_PERIODS || found.bin > top - 1;
    found.hidden_order = find_hidden_order(search, found.bin, 1);
    double detectable = 0;
    for (size_t order = 2; order <= search->harmonics; order++) {
        if (counts(search, alias(search, (double)order * found.bin)) && fit->powers[order] > 0) {
            found.harmonics += fit->powers[order] - in_each;
            found.spur = fmax(found.spur, fit->powers[order]);
            detectable = in_each;
        }
    }
    found.harmonics = fmax(found.harmonics, detectable);
    return found;
}
