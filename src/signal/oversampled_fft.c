#include "signal/oversampled_fft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "base/checked.h"
#include "base/memory.h"
#include "base/team.h"
#include "signal/scaling.h"
#include "tensor/convert.h"

enum { BESSEL_TERMS = 72 };

static const long double PI = 3.141592653589793238462643383279502884L;
static const dtype DOUBLES = {SCALAR_FLOAT64, false};

static dtype bin_type(const oversampled_fft *self) {
    return (dtype){self->spec.type.part, true};
}

static size_t results_bytes(const oversampled_fft *self) {
    return (OVERSAMPLED_RUN + TWIDDLE_SPAN) * dtype_size(bin_type(self));
}

/* With no shift of the frequencies, the second half of a period may stand before 0 instead. */
static bool wraps(const oversampled_spec *spec) {
    return spec->length == spec->period && spec->twice_b == 0;
}

/* The window's error falls under the rounding of each precision at these ratios. */
oversampled_fft oversampled_plan(const oversampled_spec *spec) {
    const bool is_double = dtype_precision(spec->type) == FFTK_DOUBLE;
    const size_t least = 2 * spec->length + (is_double ? spec->length / 4 : 0);
    oversampled_fft self = {.spec = *spec,
                            .fft = matrix_fft_plan(spec->type, matrix_fft_good_size(least)),
                            .taps = is_double ? DOUBLE_TAPS : SINGLE_TAPS,
                            .origin = wraps(spec) ? 0 : spec->length / 2};
    const size_t bins = OVERSAMPLED_RUN * (self.fft.size / spec->period + 1) + 2 * self.fft.rows;
    self.matrix_bytes = size_mul(self.fft.rows, self.fft.pitch);
    self.room_bytes =
        results_bytes(&self) + (bins + 2 * (size_t)DOUBLE_TAPS) * dtype_size(bin_type(&self));
    return self;
}

/* The samples that stand before 0. */
static size_t early_samples(const oversampled_fft *self) {
    return self->spec.length / 2;
}

static long double beta_of(const oversampled_fft *self) {
    const long double edge =
        (long double)self->taps * (1 - 0.5L * self->spec.length / self->fft.size);
    return PI * sqrtl(edge * edge - 0.8L);
}

/* The window's transform at sample `n` from the middle, over taps·e^β / 2. */
static long double response_at(const oversampled_fft *self, long double n) {
    const long double beta = beta_of(self);
    const long double z = PI * self->taps * n / self->fft.size;
    const long double rest = sqrtl(beta * beta - z * z);
    return expl(-z * z / (beta + rest)) / rest;
}

static long double taper_at(const void *context, long double place) {
    const oversampled_fft *self = context;
    return self->least_response / response_at(self, place - early_samples(self));
}

/* Its transform is the inverse of the taper. */
static long double window_at(const void *context, long double t) {
    const oversampled_fft *self = context;
    const long double beta = beta_of(self);
    const long double u = beta * beta * (0.25L - t * t / (self->taps * self->taps));
    long double bessel = 1;
    for (unsigned k = BESSEL_TERMS; k > 0; k--) {
        bessel = 1 + bessel * (u / (k * k));
    }
    return 2 * bessel / (self->taps * expl(beta) * self->least_response);
}

static size_t window_terms(const oversampled_fft *self) {
    return self->taps == DOUBLE_TAPS ? MOST_TERMS : SINGLE_TERMS;
}

static void fit_piece(void *context, size_t piece, unsigned worker) {
    (void)worker;
    const oversampled_fft *self = context;
    double terms[MOST_TERMS * DOUBLE_TAPS] = {0};
    for (size_t tap = 0; tap < self->taps; tap++) {
        curve_fit(window_at, self, (piece + 0.5L) / WINDOW_PIECES + 0.5L * self->taps - 1 - tap,
                  1.0L / WINDOW_PIECES, window_terms(self),
                  terms + 2 * tap % self->taps + 2 * tap / self->taps, DOUBLE_TAPS);
    }
    const dtype type = {self->spec.type.part, false};
    const size_t count = window_terms(self) * DOUBLE_TAPS;
    convert(type, (char *)self->window + piece * count * dtype_size(type), DOUBLES, terms, count,
            NULL);
}

/* The phase of y[k] is that of a root of order 4·period, whose power grows by this step. */
static uint64_t phase_step(const oversampled_fft *self) {
    return 2 * (2 * (uint64_t)self->origin + self->spec.twice_a);
}

bool oversampled_create(oversampled_fft *self, const resources *limits) {
    const dtype type = {self->spec.type.part, false};
    self->kernels = whole_kernels_for(dtype_precision(type));
    self->window =
        memory_allocate(WINDOW_PIECES * window_terms(self) * DOUBLE_TAPS * dtype_size(type));
    self->fine = memory_allocate(2 * dtype_size(type) * TWIDDLE_SPAN);
    self->taper = memory_allocate(sizeof *self->taper);
    if (self->window == NULL || self->fine == NULL || self->taper == NULL ||
        !roots_create(&self->roots, 4 * self->spec.period)) {
        return report_no_memory(limits->report);
    }
    self->least_response = response_at(self, 0.5L * self->spec.length + 1);
    long_curve_fit(self->taper, taper_at, self, self->spec.length);
    team_run(limits->threads, WINDOW_PIECES, fit_piece, self);
    double fine[2 * TWIDDLE_SPAN];
    for (size_t i = 0; i < TWIDDLE_SPAN; i++) {
        const root value =
            roots_offset(&self->roots, (size_t)(i * phase_step(self) % self->roots.order), 1);
        fine[i] = value.re;
        fine[TWIDDLE_SPAN + i] = value.im;
    }
    convert(type, self->fine, DOUBLES, fine, 2 * (size_t)TWIDDLE_SPAN, NULL);
    return matrix_fft_create(&self->fft, limits);
}

void oversampled_release(oversampled_fft *self) {
    matrix_fft_release(&self->fft);
    roots_destroy(&self->roots);
    free(self->window);
    free(self->fine);
    free(self->taper);
}

void oversampled_put(const oversampled_fft *self, char *matrix, const void *samples, size_t first,
                     size_t count) {
    const matrix_fft *fft = &self->fft;
    const size_t length = self->spec.length;
    const size_t size = dtype_size(fft->type);
    for (size_t done = 0; done < count;) {
        const size_t from_left = (first + done + early_samples(self) - self->origin) % length;
        const size_t place = (from_left + fft->size - early_samples(self)) % fft->size;
        const size_t run =
            size_min(size_min(count - done, fft->length - place % fft->length), length - from_left);
        long_curve_apply(self->taper, fft->type,
                         matrix + place / fft->length * fft->pitch + place % fft->length * size,
                         (const char *)samples + done * size, from_left, run);
        done += run;
    }
}

typedef struct {
    const oversampled_fft *self;
    char *matrix, *rooms;
    int exponent;
} transforming;

static void pad_row(void *context, size_t row, unsigned worker) {
    (void)worker;
    const transforming *job = context;
    const matrix_fft *fft = &job->self->fft;
    const size_t size = dtype_size(fft->type);
    const size_t start = row * fft->length;
    const size_t from = size_max(start, job->self->spec.length - early_samples(job->self));
    const size_t to = size_min(start + fft->length, fft->size - early_samples(job->self));
    char *own = job->matrix + row * fft->pitch;
    if (from < to) {
        memset(own + (from - start) * size, 0, (to - from) * size);
    }
    scaling_apply(fft->type, own, own, fft->length, -job->exponent);
}

static void finish_row(void *context, size_t index, unsigned worker) {
    const transforming *job = context;
    const matrix_fft *fft = &job->self->fft;
    const matrix_row row = matrix_fft_row(fft, index, job->rooms + worker * fft->room_bytes);
    matrix_row_keep(&row, job->matrix);
}

bool oversampled_transform(const oversampled_fft *self, char *matrix, int exponent,
                           const resources *limits) {
    const matrix_fft *fft = &self->fft;
    const unsigned workers =
        budget_team(limits, self->matrix_bytes, fft->room_bytes, fft->bin_rows, false).workers;
    transforming job = {self, matrix, memory_allocate(workers * fft->room_bytes), exponent};
    if (job.rooms == NULL) {
        return report_no_memory(limits->report);
    }
    team_run(limits->threads, fft->rows, pad_row, &job);
    matrix_fft_columns(fft, FFTK_FORWARD, matrix);
    team_run(workers, fft->bin_rows, finish_row, &job);
    free(job.rooms);
    return true;
}

/* The samples were moved so that their middle is at 0, and this moves them back. */
static void turn(const oversampled_fft *self, void *results, size_t first, size_t count,
                 double gain) {
    const oversampled_spec *spec = &self->spec;
    root exact[OVERSAMPLED_RUN / TWIDDLE_SPAN];
    root coarse[OVERSAMPLED_RUN / TWIDDLE_SPAN];
    const size_t spans = size_ceil_div(count, TWIDDLE_SPAN);
    for (size_t i = 0; i < spans; i++) {
        const uint64_t twice_k = 2 * (uint64_t)(first + i * TWIDDLE_SPAN) + spec->twice_b;
        const uint64_t power =
            twice_k * (phase_step(self) / 2) + (spec->turns ? 3 * (uint64_t)spec->period : 0);
        exact[i] = root_scaled(roots_get(&self->roots, (size_t)(power % self->roots.order)), gain);
    }
    convert(bin_type(self), coarse, (dtype){SCALAR_FLOAT64, true}, exact, spans, NULL);
    self->kernels->twiddle(results, results,
                           &(row_twiddles){coarse, self->fine, spans * TWIDDLE_SPAN});
}

/* The fraction of number / unit, in 2^−64, by long division. */
static uint64_t fraction_of(uint64_t number, uint64_t unit) {
    uint64_t fraction = 0;
    for (size_t digit = 0; digit < 4; digit++) {
        number = number % unit << 16;
        fraction = fraction << 16 | number / unit;
    }
    return fraction;
}

void *oversampled_get(const oversampled_fft *self, const char *matrix, size_t first, size_t count,
                      double gain, char *room) {
    const uint64_t size = self->fft.size;
    const uint64_t unit = 2 * (uint64_t)self->spec.period;
    const uint64_t start = (2 * (uint64_t)first + self->spec.twice_b) * size;
    const size_t rounded = size_round_up(count, TWIDDLE_SPAN);
    const size_t reach = (size_t)((start % unit + 2 * size * rounded) / unit) + DOUBLE_TAPS;
    const char *bins =
        matrix_fft_bins(&self->fft, matrix, (ptrdiff_t)(start / unit + 1 - self->taps / 2), reach,
                        room + results_bytes(self));
    const bool turns = phase_step(self) != 0 || self->spec.turns;
    const size_t bytes = dtype_size(bin_type(self));
    sampling at = {self->window, (size_t)(2 * size / unit), fraction_of(2 * size, unit), 0,
                   turns ? 1 : gain};
    for (size_t done = 0; done < count; done += TWIDDLE_SPAN) {
        const uint64_t place = start % unit + 2 * size * done;
        at.fraction = fraction_of(place, unit);
        self->kernels->sample(room + done * bytes, bins + place / unit * bytes, &at);
    }
    if (turns) {
        turn(self, room, first, count, gain);
    }
    return room;
}
