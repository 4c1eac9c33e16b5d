#include "unit/engine/trial.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/checked.h"
#include "fft/kind.h"

/* The filling is a NaN in both precisions, so a result that rests on a guard zone is wrong. */
enum { GUARD_BYTES = 256, LINE = 64, FILLING = 0xff };

enum { ENOUGH_REALS = 512, LARGEST_REPEATED = 13 };

typedef struct {
    unsigned char *block, *start;
    size_t bytes;
} guarded;

static guarded guard(size_t bytes, size_t misalignment) {
    const size_t whole = bytes + (size_t)2 * (GUARD_BYTES + LINE);
    unsigned char *block = memset(must_allocate(whole, 1), FILLING, whole);
    return (guarded){block, block + -(uintptr_t)block % LINE + GUARD_BYTES + misalignment, bytes};
}

static bool release_intact(guarded zone) {
    bool intact = true;
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        intact =
            intact && *(zone.start - 1 - i) == FILLING && zone.start[zone.bytes + i] == FILLING;
    }
    free(zone.block);
    return intact;
}

bool isa_is_tried(isa set) {
    const char *only = getenv("TEST_ISA");
    if (only == NULL || strcmp(only, isa_name(set)) != 0) {
        return only == NULL && isa_available(set);
    }
    ck_assert_msg(isa_available(set), "this processor has no %s", only);
    return true;
}

bool is_brief(void) {
    return getenv("TEST_BRIEFLY") != NULL;
}

size_t random_below(uint64_t *seed, size_t end) {
    return (size_t)((random_value(seed) + 1) / 2 * (double)end);
}

double *random_signal(size_t count, uint64_t seed) {
    double *signal = must_allocate(count, sizeof *signal);
    for (size_t i = 0; i < count; i++) {
        signal[i] = (float)random_value(&seed);
    }
    return signal;
}

static void *in_precision(const double *values, size_t count, size_t size) {
    void *copy = must_allocate(count, size);
    if (size == sizeof(double)) {
        return memcpy(copy, values, count * size);
    }
    for (size_t i = 0; i < count; i++) {
        ((float *)copy)[i] = (float)values[i];
    }
    return copy;
}

void *guarded_run(const fftk_spec *spec, const double *in, placement where) {
    const size_t size = spec->precision == FFTK_SINGLE ? sizeof(float) : sizeof(double);
    const size_t offset = where.unaligned ? size : 0;
    fftk_plan *plan = NULL;
    const fftk_status planned = fftk_plan_create(spec, &plan);
    const guarded input = guard(input_reals(spec) * size, offset);
    const guarded output = guard(output_reals(spec) * size, offset);
    const guarded work = guard(fftk_work_size(plan), offset);
    void *original = in_precision(in, input_reals(spec), size);
    memcpy(input.start, original, input.bytes);
    const bool in_place = where.in_place && !kind_is_halved(spec->kind);
    const void *from = in_place ? memcpy(output.start, original, output.bytes) : input.start;
    const fftk_status ran = fftk_execute(plan, from, output.start, work.start);
    fftk_plan_destroy(plan);

    void *result = memcpy(must_allocate(output.bytes, 1), output.start, output.bytes);
    const bool unchanged = memcmp(input.start, original, input.bytes) == 0;
    free(original);
    const int intact = release_intact(input) + release_intact(output) + release_intact(work);
    if (planned != FFTK_OK || ran != FFTK_OK || !unchanged || intact != 3) {
        ck_abort_msg("kind %d, shape %zu…%zu: status %d and %d, input %s, %d of 3 zones intact",
                     spec->kind, spec->shape[0], spec->shape[spec->rank - 1], planned, ran,
                     unchanged ? "unchanged" : "changed", intact);
    }
    return result;
}

/* The squared errors of one random signal are added to `squares`, by instruction set and precision.
 */
static void add_errors(fftk_spec spec, size_t round, double squares[ISA_COUNT][2]) {
    const size_t reals = input_reals(&spec);
    double *in = random_signal(reals, reals + (round << 16));
    long double *expected = reference_transform(&spec, in);
    /* The placements take turns, so that each length and each build meets them all. */
    size_t turn = spec.shape[0] / 2 + spec.shape[0] / 16 + round;
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        for (int wide = 0; isa_is_tried(set) && wide <= 1; wide++, turn++) {
            setenv("FFTK_ISA", isa_name(set), 1);
            spec.precision = wide ? FFTK_DOUBLE : FFTK_SINGLE;
            void *got = guarded_run(&spec, in, (placement){turn % 4 == 1, turn % 4 == 2});
            const double error =
                error_in_epsilons(got, spec.precision, expected, output_reals(&spec));
            squares[set][wide] += error * error;
            free(got);
        }
    }
    unsetenv("FFTK_ISA");
    free(expected);
    free(in);
}

void check_within(fftk_spec spec, double limit) {
    /* The error of a few values is largely chance, so a short transform gets many signals. */
    const size_t rounds = size_ceil_div(ENOUGH_REALS, output_reals(&spec));
    double squares[ISA_COUNT][2] = {0};
    for (size_t round = 0; round < rounds; round++) {
        add_errors(spec, round, squares);
    }
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        for (int wide = 0; wide <= 1; wide++) {
            const double error = sqrt(squares[set][wide] / (double)rounds);
            if (!(error <= limit)) {
                ck_abort_msg("%s, precision %d, kind %d, direction %d, rank %zu, shape %zu…%zu: "
                             "error %.2f epsilons, above %.2f",
                             isa_name(set), wide, spec.kind, spec.direction, spec.rank,
                             spec.shape[0], spec.shape[spec.rank - 1], error, limit);
            }
        }
    }
}

/* The largest prime factor that pocketfft gives a direct butterfly. */
static size_t largest_direct(bool is_halved, size_t length) {
    if (!is_halved) {
        return length < 1300 ? 151 : 199;
    }
    return length < 1300 ? 271 : length < 4096 ? 283 : 401;
}

/* What a prime factor adds to the squared error, in epsilons, after `earlier` of the same prime.
 * Each repeats the errors of the same constants, which add up. The figures are the least that
 * cover the errors measured for every instruction set. */
static double factor_variance(size_t prime, unsigned earlier) {
    switch (prime) {
    case 2:
        return 0.12;
    case 3:
        return 0.28;
    case 5:
        return 0.28 + 0.05 * earlier;
    case 7:
        return 0.34 + 0.08 * earlier;
    case 11:
    case 13:
        return 0.49 + 0.08 * earlier;
    default:
        return 0.136 * log2((double)prime);
    }
}

void check_transform(fftk_spec spec) {
    const bool is_scaled = spec.norm == FFTK_NORM_ORTHO ||
                           (spec.norm == FFTK_NORM_FORWARD) == (spec.direction == FFTK_FORWARD);
    const size_t axes = spec.axes != NULL ? spec.axis_count : spec.rank;
    double variance = is_scaled ? 0.28 : 0;
    unsigned seen[LARGEST_REPEATED + 1] = {0};
    for (size_t i = 0; i < axes; i++) {
        size_t length = spec.shape[spec.axes != NULL ? spec.axes[i] : i];
        bool is_halved = kind_is_halved(spec.kind) && i + 1 == axes;
        if (kind_is_real_to_real(spec.kind)) {
            /* A Fourier transform with twiddles on one side, or the same ones on both. */
            const unsigned type = kind_type(spec.kind);
            is_halved = type != 4 || length % 2 == 1;
            variance += is_halved ? 0.25 : 0.7;
            length = type == 1 ? kind_period(spec.kind, length) : is_halved ? length : length / 2;
        }
        size_t prime = 2;
        for (size_t left = length; left > 1; left /= prime) {
            while (left % prime != 0) {
                prime++;
            }
            variance += factor_variance(prime, prime <= LARGEST_REPEATED ? seen[prime]++ : 0);
        }
        if (prime > largest_direct(is_halved, length)) {
            variance += 0.39 * log2((double)length); /* a convolution */
        }
    }
    /* The margin is for other compilers. */
    check_within(spec, 1.07 * sqrt(variance));
}
