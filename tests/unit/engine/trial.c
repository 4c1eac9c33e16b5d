#include "unit/engine/trial.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fft/kind.h"

/* The filling is a NaN in both precisions, so a result that rests on a guard zone is wrong. */
enum { GUARD_BYTES = 256, LINE = 64, FILLING = 0xff };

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
    const bool in_place = where.in_place && spec->kind == FFTK_C2C;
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

void check_within(fftk_spec spec, double limit) {
    const size_t reals = input_reals(&spec);
    double *in = random_signal(reals, reals);
    long double *expected = reference_transform(&spec, in);
    /* The placements take turns, so that each length and each build meets them all. */
    size_t turn = spec.shape[0] / 2 + spec.shape[0] / 16;
    for (isa set = ISA_SCALAR; set < ISA_COUNT; set++) {
        for (int wide = 0; isa_is_tried(set) && wide <= 1; wide++, turn++) {
            setenv("FFTK_ISA", isa_name(set), 1);
            spec.precision = wide ? FFTK_DOUBLE : FFTK_SINGLE;
            void *got = guarded_run(&spec, in, (placement){turn % 4 == 1, turn % 4 == 2});
            const double error =
                error_in_epsilons(got, spec.precision, expected, output_reals(&spec));
            free(got);
            if (!(error <= limit)) {
                ck_abort_msg("%s, precision %d, kind %d, direction %d, rank %zu, shape %zu…%zu: "
                             "error %.2f epsilons, above %.2f",
                             isa_name(set), wide, spec.kind, spec.direction, spec.rank,
                             spec.shape[0], spec.shape[spec.rank - 1], error, limit);
            }
        }
    }
    unsetenv("FFTK_ISA");
    free(expected);
    free(in);
}

/* As pocketfft does, a short complex transform turns to a convolution for smaller primes. */
static bool needs_convolution(fftk_kind kind, size_t length) {
    const size_t largest_direct = kind == FFTK_C2C && length < 1300 ? 151 : 199;
    for (size_t factor = 2; factor <= largest_direct; factor++) {
        while (length % factor == 0) {
            length /= factor;
        }
    }
    return length > 1;
}

void check_transform(fftk_spec spec) {
    /* Each factor of 2 adds an independent error of about 0.3 epsilons, and a convolution doubles
     * that: pocketfft has 2.5 at 787. Each factor of 3 repeats the error of one constant, which
     * adds up: pocketfft has 1.75 at 3^9. The rest allows for chance in a few values. */
    double stages = 0;
    double threes = 0;
    for (size_t i = 0; i < (spec.axes != NULL ? spec.axis_count : spec.rank); i++) {
        const size_t length = spec.shape[spec.axes != NULL ? spec.axes[i] : i];
        stages += (needs_convolution(spec.kind, length) ? 4 : 1) * log2(2 * (double)length);
        for (size_t left = length; left > 0 && left % 3 == 0; left /= 3) {
            threes++;
        }
    }
    check_within(spec,
                 0.35 * sqrt(stages) + 0.02 * threes + 0.2 + 2 / sqrt((double)output_reals(&spec)));
}
