/* Running a transform between guard zones, and judging it by the reference. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include <stdbool.h>

#include "fft/isa.h"
#include "unit/engine/reference.h"

/* Each set that the processor has; or only the one that TEST_ISA names, which spares an emulator
 * what other runs show. */
bool isa_is_tried(isa set);

/* Whether TEST_BRIEFLY is set, which asks for fewer lengths: for emulators and sanitizers. */
bool is_brief(void);

size_t random_below(uint64_t *seed, size_t end);

/* `count` values that a float holds exactly, so that one reference serves both precisions. */
double *random_signal(size_t count, uint64_t seed);

typedef struct {
    bool in_place;  /* where the kind allows it */
    bool unaligned; /* the buffers have only the alignment of a real */
} placement;

/* The result in the spec's precision, which the caller frees. Fails the test if the input changes,
 * or anything outside the output and the work does. */
void *guarded_run(const fftk_spec *spec, const double *in, placement where);

/* In each precision and instruction set, the error is at most `limit` epsilons. */
void check_within(fftk_spec spec, double limit);

/* The same with the limit that the spec's lengths allow. */
void check_transform(fftk_spec spec);

/* ThreadSanitizer cannot follow a child that starts threads. */
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define __SANITIZE_THREAD__ 1 /* NOLINT(bugprone-reserved-identifier): as GCC has it */
#endif
#endif
#ifdef __SANITIZE_THREAD__
enum { CHILD_MAY_START_THREADS = 0 };
#else
enum { CHILD_MAY_START_THREADS = 1 };
#endif

#endif
